//! Runs an attempt on a thread of its own, so that the run can go on if it hangs.
//!
//! An async step is cancelled at its deadline and torn down as usual. A sync step cannot be, so
//! its thread is left behind with the world, and the deferred clean-ups run on another.

use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use super::attempt_state::{AttemptState, Scope};
use super::panic::catch_own;
use super::runner::RunSettings;
use super::threads::thread_builder;
use super::trace::{Stage, Trace};
use crate::result::{Failure, FailureKind};

/// The time that a cancelled async step gets to return before its thread counts as hung.
const GRACE: Duration = Duration::from_millis(300);
/// The wait when the deadline has passed while none of the user's code is running.
const BETWEEN_CALLS: Duration = Duration::from_millis(1);

pub(super) fn watch(
    state: Arc<AttemptState>,
    work: impl FnOnce(&Arc<AttemptState>) + Send + 'static,
) -> Trace {
    let (report, reported) = mpsc::channel();
    let theirs = Arc::clone(&state);
    let spawned = thread_builder().spawn(move || {
        let result = catch_own(|| theirs.enter(|| work(&theirs)));
        // The trial's locks must be free by the time that it is seen to end.
        drop(theirs);
        report.send(result).ok();
    });
    let unfit = |cause: String| Err(Failure::new(FailureKind::Unfit, cause));
    let result = loop {
        if let Err(error) = &spawned {
            break unfit(format!("cannot start a thread for the attempt: {error}"));
        }
        let wait = state.deadline.as_ref().map_or(Some(Duration::MAX), |it| it.time_left(GRACE));
        match reported.recv_timeout(wait.unwrap_or(BETWEEN_CALLS)) {
            Ok(result) => break result,
            Err(RecvTimeoutError::Disconnected) => {
                break unfit("the attempt's thread ended without a result".into());
            }
            Err(RecvTimeoutError::Timeout) => {}
        }
        if let Some(trace) = abandon_if_hung(&state) {
            return trace;
        }
    };
    if let Err(failure) = result {
        state.fail_at_latest_call(failure);
    }
    std::mem::take(&mut state.lock().trace)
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
    watch(cleaning, |state| state.clean_up())
}
