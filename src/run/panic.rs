//! Catches panics, so that each is reported once and under its step.
//!
//! Catching a panic gives only its payload. Its place and backtrace are known only to the panic
//! hook, which leaves them with the trial for the catcher to pick up.

use std::any::Any;
use std::backtrace::{Backtrace, BacktraceStatus};
use std::panic::{self, AssertUnwindSafe, PanicHookInfo};
use std::sync::{Arc, Mutex};
use std::thread::{self, ThreadId};

use super::backtrace::users_frames;
use super::deadline::off_the_clock;
use super::runtime::{self, in_runtime};
use super::stray;
use super::this_thread::{self, Catching};
use crate::interrupt::{self, Cause};
use crate::result::{Failure, FailureKind};
use crate::step::CallError;
use crate::sync::lock;

/// The user's code may catch any number of panics itself, so a trial keeps only the latest.
const MAX_SEEN_PANICS: usize = 16;

type Hook = dyn Fn(&PanicHookInfo) + Send + Sync;

/// Our panic hook, while any run needs it.
static INSTALLED: Mutex<Option<Installation>> = Mutex::new(None);

struct Installation {
    runs: usize,
    previous: Arc<Box<Hook>>,
    /// Tells our hook from one that the code under test has set since.
    address: usize,
}

/// Keeps our panic hook installed. Panics that we do not report still reach the previous hook.
pub(crate) struct PanicHook(());

impl PanicHook {
    pub fn install() -> Self {
        let install = || {
            let previous = Arc::new(panic::take_hook());
            let next = Arc::clone(&previous);
            let hook: Box<Hook> = Box::new(move |info| on_panic(info, &**next));
            let address = address_of(&*hook);
            panic::set_hook(hook);
            Installation { runs: 0, previous, address }
        };
        lock(&INSTALLED).get_or_insert_with(install).runs += 1;
        Self(())
    }
}

impl Drop for PanicHook {
    fn drop(&mut self) {
        let mut installed = lock(&INSTALLED);
        installed.iter_mut().for_each(|installation| installation.runs -= 1);
        // A thread that is unwinding may not change the hook.
        let Some(ours) = installed.take_if(|it| it.runs == 0 && !thread::panicking()) else {
            return;
        };
        let present = panic::take_hook();
        if address_of(&*present) != ours.address {
            return panic::set_hook(present);
        }
        drop(present);
        Arc::into_inner(ours.previous).into_iter().for_each(panic::set_hook);
    }
}

fn address_of(hook: &Hook) -> usize {
    std::ptr::from_ref(hook).addr()
}

fn on_panic(info: &PanicHookInfo, previous: &Hook) {
    let mut failure = Failure::new(FailureKind::Failed, message(info.payload()));
    failure.place = info.location().map(ToString::to_string);
    match (this_thread::catching(), this_thread::activity()) {
        (Catching::ForReport { wants_backtrace }, Some(activity)) => {
            let backtrace = wants_backtrace.then(Backtrace::capture);
            let backtrace = backtrace.filter(|trace| trace.status() == BacktraceStatus::Captured);
            activity.panics.add(SeenPanic { thread: thread::current().id(), failure, backtrace });
            // Nothing catches it then, and on Windows no signal lets us report it.
            if cfg!(panic = "abort") {
                previous(info);
            }
        }
        (Catching::ForReport { .. }, None) => previous(info),
        // Waiting for the unwinding to end would let further trials start.
        (Catching::ToEndTheRun, _) => interrupt::request(Cause::RunnerFailed(failure.summary())),
        (Catching::Nothing, _) => {
            previous(info);
            if lock(&INSTALLED).is_some() {
                stray::observe(&failure);
            }
        }
    }
}

struct SeenPanic {
    thread: ThreadId,
    failure: Failure,
    backtrace: Option<Backtrace>,
}

/// The panics of one trial that the hook has seen, and that have not been reported.
#[derive(Default)]
pub(super) struct SeenPanics(Mutex<Vec<SeenPanic>>);

impl SeenPanics {
    fn add(&self, panic: SeenPanic) {
        let mut seen = lock(&self.0);
        if seen.len() == MAX_SEEN_PANICS {
            seen.remove(0);
        }
        seen.push(panic);
    }

    /// Removes this thread's panics, and returns the last that has `message`. The others are panics
    /// that the step caught itself.
    fn take(&self, message: &str) -> Option<SeenPanic> {
        let thread = thread::current().id();
        let mut seen = lock(&self.0);
        let own = seen.extract_if(.., |panic| panic.thread == thread);
        own.filter(|panic| panic.failure.message == message).last()
    }

    /// It does not wait for the lock, which a thread that has aborted may hold.
    pub fn summaries(&self) -> Vec<String> {
        let Ok(seen) = self.0.try_lock() else { return Vec::new() };
        seen.iter().map(|panic| panic.failure.summary()).collect()
    }
}

fn message(payload: &(dyn Any + Send)) -> &str {
    let owned = payload.downcast_ref::<String>().map(String::as_str);
    owned.or(payload.downcast_ref::<&str>().copied()).unwrap_or("a panic without a message")
}

/// Leaves the user's code without a panic's message or backtrace, as `assume` and `skip` do.
#[track_caller]
pub(super) fn leave(failure: Failure) -> ! {
    let can_be_caught = cfg!(panic = "unwind") && this_thread::catching() != Catching::Nothing;
    assert!(
        can_be_caught,
        "{}; a step or hook can be left only on its own thread, and not with `panic = \"abort\"`",
        failure.message
    );
    panic::resume_unwind(Box::new(failure))
}

/// Calls the user's code. With `wants_backtrace`, a panic has one if `RUST_BACKTRACE` asks for it.
pub(crate) fn catch<T>(
    wants_backtrace: bool,
    work: impl FnOnce() -> Result<T, CallError>,
) -> Result<T, Failure> {
    match catching(Catching::ForReport { wants_backtrace }, || in_runtime(work)) {
        Ok(Ok(output)) => Ok(output),
        Ok(Err(CallError::Returned(message))) => Err(Failure::new(FailureKind::Failed, message)),
        Ok(Err(CallError::Unfit(message))) => Err(Failure::new(FailureKind::Unfit, message)),
        Ok(Err(CallError::TimedOut)) => {
            Err(interruption().unwrap_or_else(|| Failure::new(FailureKind::TimedOut, "timed out")))
        }
        Err(failure) => Err(*failure),
    }
}

/// Calls our own code, whose panic is an error of the trial and no fault of the code under test.
pub(crate) fn catch_own<T>(work: impl FnOnce() -> T) -> Result<T, Failure> {
    catching(Catching::ForReport { wants_backtrace: true }, work).map_err(|failure| {
        let message = format!("a panic outside any step or hook: {}", failure.message);
        Failure { kind: FailureKind::Unfit, message, ..*failure }
    })
}

/// Calls the test runner, whose panic cuts the run short.
pub(crate) fn catch_runner(work: impl FnOnce()) {
    if let Err(failure) = catching(Catching::ToEndTheRun, work) {
        interrupt::request(Cause::RunnerFailed(failure.summary()));
    }
}

fn catching<T>(catching: Catching, work: impl FnOnce() -> T) -> Result<T, Box<Failure>> {
    this_thread::with_catching(catching, || match panic::catch_unwind(AssertUnwindSafe(work)) {
        Ok(output) => Ok(output),
        Err(payload) => Err(Box::new(failure_of(payload))),
    })
}

/// If the run is being cut short, returns the failure of whatever would start now.
pub(super) fn interruption() -> Option<Failure> {
    let cause = interrupt::cause()?;
    Some(Failure::new(FailureKind::Interrupted, format!("the run was cut short: {cause}")))
}

fn failure_of(payload: Box<dyn Any + Send>) -> Failure {
    let payload = match payload.downcast::<Failure>() {
        Ok(left) => return *left,
        Err(payload) => payload,
    };
    let message = message(&*payload).to_owned();
    // A payload is the user's code too, and may panic when it is dropped.
    panic::catch_unwind(AssertUnwindSafe(|| drop(payload))).unwrap_or_else(std::mem::forget);
    let seen = this_thread::activity().and_then(|activity| activity.panics.take(&message));
    let Some(SeenPanic { mut failure, backtrace, .. }) = seen else {
        return Failure::new(FailureKind::Failed, message);
    };
    // Looking up the names of the frames is slow.
    let frames = backtrace.map(|backtrace| off_the_clock(|| users_frames(&backtrace)));
    failure.backtrace = frames.filter(|frames| !frames.is_empty());
    runtime::add_hint(&mut failure);
    failure
}
