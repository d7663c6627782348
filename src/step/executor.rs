//! Runs users' futures on smol, up to the thread's deadline or until the run is cut short.

use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use smol::future::{or, pending};

use super::baton;
use super::error::CallError;
use crate::interrupt;
use crate::sync::lock;

/// How often a paused deadline is looked at again.
const PAUSE_POLL: Duration = Duration::from_millis(50);

thread_local! {
    static DEADLINE: RefCell<Option<Arc<Deadline>>> = const { RefCell::new(None) };
    static IS_SHIELDED: Cell<bool> = const { Cell::new(false) };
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

#[doc(hidden)]
pub fn block_on<T>(future: impl Future<Output = T>) -> Result<T, CallError> {
    let mut output = None;
    drive(pin!(async { output = Some(future.await) }));
    output.ok_or(CallError::TimedOut)
}

/// Not generic, so that the executor is compiled once and not for each step.
fn drive(mut future: Pin<&mut dyn Future<Output = ()>>) {
    let (deadline, is_shielded) = (DEADLINE.with_borrow(Clone::clone), IS_SHIELDED.get());
    let passed = async {
        match &deadline {
            Some(deadline) => deadline.passed().await,
            None => pending().await,
        }
    };
    let interrupted =
        async { if is_shielded { pending().await } else { interrupt::requested().await } };
    let in_turns = poll_fn(|context| {
        baton::take_back();
        let progress = future.as_mut().poll(context);
        if progress.is_pending() {
            baton::put_down();
        }
        progress
    });
    smol::block_on(or(in_turns, or(passed, interrupted)));
    baton::take_back();
}

/// Runs teardown, whose futures are not cancelled when the run is cut short.
pub(crate) fn shielded<T>(work: impl FnOnce() -> T) -> T {
    let outer = IS_SHIELDED.replace(true);
    let output = work();
    IS_SHIELDED.set(outer);
    output
}
