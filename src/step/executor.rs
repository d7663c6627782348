//! Runs users' futures on smol, up to the deadline of the current thread if it has one.

use std::cell::RefCell;
use std::pin::{Pin, pin};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::error::CallError;
use crate::sync::lock;

/// How often a paused deadline is looked at again.
const PAUSE_POLL: Duration = Duration::from_millis(50);

thread_local! {
    static DEADLINE: RefCell<Option<Arc<Deadline>>> = const { RefCell::new(None) };
}

#[derive(Debug)]
pub(crate) struct Deadline {
    pub limit: Duration,
    /// `None` while paused.
    at: Mutex<Option<Instant>>,
}

impl Deadline {
    pub fn after(limit: Duration) -> Arc<Self> {
        Arc::new(Self { limit, at: Mutex::new(Some(Instant::now() + limit)) })
    }

    /// Makes this the deadline of the calling thread, which must exist for this work alone.
    pub fn adopt(self: &Arc<Self>) {
        DEADLINE.set(Some(Arc::clone(self)));
    }

    pub fn restart(&self) {
        *lock(&self.at) = Some(Instant::now() + self.limit);
    }

    /// How long to wait before asking again; `None` once it has passed by more than `grace`.
    pub fn wait(&self, grace: Duration) -> Option<Duration> {
        match *lock(&self.at) {
            Some(at) => (at + grace).checked_duration_since(Instant::now()),
            None => Some(PAUSE_POLL),
        }
    }

    async fn passed(&self) {
        while let Some(wait) = self.wait(Duration::ZERO) {
            smol::Timer::after(wait).await;
        }
    }
}

/// Runs `work` without charging its time to the current thread's deadline.
pub(crate) fn off_the_clock<T>(work: impl FnOnce() -> T) -> T {
    let Some(deadline) = DEADLINE.take() else { return work() };
    let paused = Instant::now();
    let at = lock(&deadline.at).take();
    let output = work();
    *lock(&deadline.at) = at.map(|at| at + paused.elapsed());
    DEADLINE.set(Some(deadline));
    output
}

pub(crate) fn block_on<T>(future: impl Future<Output = T>) -> Result<T, CallError> {
    let mut output = None;
    drive(pin!(async { output = Some(future.await) }));
    output.ok_or(CallError::TimedOut)
}

/// Not generic, so that the executor is compiled once and not for each step.
fn drive(future: Pin<&mut dyn Future<Output = ()>>) {
    match DEADLINE.with_borrow(Clone::clone) {
        Some(deadline) => smol::block_on(smol::future::or(future, deadline.passed())),
        None => smol::block_on(future),
    }
}

/// Runs `work` where tokio's sockets, timers and `spawn` find a runtime.
///
/// One runtime serves the process, so what a fixture connects or spawns outlives its scenario.
#[cfg(feature = "tokio")]
pub(crate) fn in_runtime<T>(work: impl FnOnce() -> T) -> T {
    use std::sync::LazyLock;
    use tokio::runtime::Runtime;

    static RUNTIME: LazyLock<Runtime> =
        LazyLock::new(|| Runtime::new().expect("the tokio runtime could not be started"));
    let _entered = RUNTIME.enter();
    work()
}

#[cfg(not(feature = "tokio"))]
pub(crate) fn in_runtime<T>(work: impl FnOnce() -> T) -> T {
    work()
}
