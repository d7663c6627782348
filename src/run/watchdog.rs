//! Runs attempts on a thread of their own, so that the run can go on if one hangs.
//!
//! An async step is cancelled at its deadline and torn down as usual. A sync step cannot be, so
//! its thread is left behind with the world, and the deferred clean-ups run on another.
//!
//! A thread costs far more than a cheap sample, so one watched thread may make many attempts. It
//! only notes which one is under way, and the watching thread wakes when that could be overdue.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::attempt_state::{AttemptState, Scope};
use super::panic::catch_own;
use super::runner::RunSettings;
use super::threads::thread_builder;
use super::trace::{Stage, Trace};
use crate::result::{Failure, FailureKind};
use crate::sync::lock;

/// The time that a cancelled async step gets to return before its thread counts as hung.
const GRACE: Duration = Duration::from_millis(300);
/// The wait when the deadline has passed while none of the user's code is running.
const BETWEEN_CALLS: Duration = Duration::from_millis(1);

/// What a watched thread shares with the thread that watches it.
#[derive(Default)]
pub(crate) struct Watch {
    under_way: Mutex<Option<Arc<AttemptState>>>,
    is_given_up: AtomicBool,
}

impl Watch {
    /// Calls `work` on this thread as the attempt of `state`, and returns its trace.
    pub(super) fn attempt(&self, state: &Arc<AttemptState>, work: impl FnOnce()) -> Trace {
        *lock(&self.under_way) = Some(Arc::clone(state));
        if let Err(failure) = catch_own(|| state.enter(work)) {
            state.fail_at_latest_call(failure);
        }
        *lock(&self.under_way) = None;
        std::mem::take(&mut state.lock().trace)
    }

    /// Says whether the last attempt was reported as hung. Its thread must then do nothing more.
    pub fn is_given_up(&self) -> bool {
        self.is_given_up.load(Ordering::SeqCst)
    }

    /// Returns how long the attempt under way, or else the next, cannot be overdue.
    fn time_left(&self, timeout: Option<Duration>) -> Duration {
        match lock(&self.under_way).as_ref().and_then(|state| state.deadline.as_ref()) {
            Some(deadline) => deadline.time_left(GRACE).unwrap_or(BETWEEN_CALLS),
            None => timeout.unwrap_or(Duration::MAX),
        }
    }

    fn give_up_if_hung(&self) -> Option<Trace> {
        // While this is locked, an attempt that returns after all cannot go on to the next.
        let under_way = lock(&self.under_way);
        let trace = abandon_if_hung(under_way.as_ref()?)?;
        self.is_given_up.store(true, Ordering::SeqCst);
        Some(trace)
    }
}

/// Runs `work` on a new thread. Each attempt that it makes under the watch has `timeout`.
///
/// Fails with the trace of the attempt that hung, or of one for which no thread could start.
pub(super) fn watch<T: Send + 'static>(
    timeout: Option<Duration>,
    work: impl FnOnce(&Watch) -> T + Send + 'static,
) -> Result<T, Box<Trace>> {
    let watch = Arc::new(Watch::default());
    let theirs = Arc::clone(&watch);
    let (report, reported) = mpsc::channel();
    // `work` drops what it holds before it returns, so a trial's locks are free when it ends.
    let thread = thread_builder().spawn(move || drop(report.send(work(&theirs))));
    let thread = thread.map_err(|error| unfit(format!("cannot start a thread: {error}")))?;
    loop {
        match reported.recv_timeout(watch.time_left(timeout)) {
            Ok(output) => return Ok(output),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                return Err(unfit("the attempt's thread ended without a result".into()));
            }
        }
        if let Some(trace) = watch.give_up_if_hung() {
            return Err(Box::new(trace));
        }
    }
}

fn unfit(cause: String) -> Box<Trace> {
    let failure = Box::new((Stage::WORLD_FACTORY, Failure::new(FailureKind::Unfit, cause)));
    Box::new(Trace { failure: Some(failure), ..Trace::default() })
}

fn abandon_if_hung(state: &AttemptState) -> Option<Trace> {
    let deadline =
        state.deadline.as_ref().filter(|deadline| deadline.time_left(GRACE).is_none())?;
    #[cfg(unix)]
    super::output::catch_up();
    let mut record = state.lock();
    let stage: Stage = *record.running.first()?;
    let message = format!(
        "timed out after {}; it cannot be cancelled, so its thread keeps the world and no further \
         after-scenario hook runs",
        humantime::format_duration(deadline.limit)
    );
    record.fail(Box::new((stage, Failure::new(FailureKind::Hung, message))));
    record.is_abandoned = true;
    let mut trace = std::mem::take(&mut record.trace);
    drop(record);
    state.activity.note_abandoned_step();
    let cleaned = clean_up_elsewhere(state);
    trace.later_failures.extend(cleaned.later_failures);
    trace.notes.extend(cleaned.notes);
    trace.attachments.extend(cleaned.attachments);
    trace.calls.extend(cleaned.calls);
    Some(trace)
}

/// Gives up on an attempt's thread, and runs what it deferred on another.
pub(super) fn clean_up_elsewhere(state: &AttemptState) -> Trace {
    let deferred = {
        let mut record = state.lock();
        record.is_abandoned = true;
        std::mem::take(&mut record.deferred)
    };
    if deferred.is_empty() {
        return Trace::default();
    }
    let settings = RunSettings { has_backtraces: true, ..state.settings };
    let cleaning = AttemptState::new(Scope::Scenario, settings, &state.activity);
    cleaning.lock().deferred = deferred;
    cleaning.lock().is_tearing_down = true;
    let clean_up = move |watch: &Watch| watch.attempt(&cleaning, || cleaning.clean_up());
    watch(settings.timeout, clean_up).unwrap_or_else(|trace| *trace)
}
