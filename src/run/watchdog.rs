//! Runs an attempt on a thread of its own, so that the run can go on if it hangs.
//!
//! An async step is cancelled at its deadline and torn down as usual. A sync step cannot be, so
//! its thread is left behind with the world, and the deferred clean-ups run on another.

use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use super::attempt_state::AttemptState;
use super::runner::RunSettings;
use super::trace::{Stage, Trace};
use crate::result::{Failure, FailureKind};

/// The time that a cancelled async step gets to return before its thread counts as hung.
const GRACE: Duration = Duration::from_millis(300);
/// The wait when the deadline has passed while none of the user's code is running.
const BETWEEN_CALLS: Duration = Duration::from_millis(1);
/// As the main thread has, so that a timeout does not change how deep a step may recurse.
const STACK_BYTES: usize = 8 << 20;

pub(super) fn watch(
    state: Arc<AttemptState>,
    work: impl FnOnce(&Arc<AttemptState>) + Send + 'static,
) -> Trace {
    let (alive, ended) = mpsc::channel::<()>();
    let theirs = Arc::clone(&state);
    let spawned = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        theirs.enter(|| work(&theirs));
        drop(alive);
    });
    if let Err(error) = spawned {
        let failure = Failure::new(
            FailureKind::Unfit,
            format!("cannot start a thread for the timeout: {error}"),
        );
        state.lock().fail(Box::new((Stage::WORLD_FACTORY, failure)));
    }
    while let Some(deadline) = &state.deadline
        && ended.recv_timeout(deadline.wait(GRACE).unwrap_or(BETWEEN_CALLS))
            == Err(RecvTimeoutError::Timeout)
    {
        if deadline.wait(GRACE).is_none()
            && let Some(trace) = abandon(&state, deadline.limit)
        {
            return trace;
        }
    }
    std::mem::take(&mut state.lock().trace)
}

fn abandon(state: &AttemptState, limit: Duration) -> Option<Trace> {
    let mut shared = state.lock();
    let stage = *shared.running.first()?;
    let message = format!(
        "timed out after {}; it cannot be cancelled, so its thread keeps the world and no further \
         after-scenario hook runs",
        humantime::format_duration(limit)
    );
    shared.fail(Box::new((stage, Failure::new(FailureKind::Hung, message))));
    shared.is_abandoned = true;
    let mut trace = std::mem::take(&mut shared.trace);
    let deferred = std::mem::take(&mut shared.deferred);
    drop(shared);
    if !deferred.is_empty() {
        let tidying = AttemptState::new(RunSettings { has_backtraces: true, ..state.settings });
        tidying.lock().deferred = deferred;
        tidying.lock().is_tearing_down = true;
        let tidied = watch(tidying, |state| state.clean_up());
        trace.later_failures.extend(tidied.later_failures);
        trace.notes.extend(tidied.notes);
    }
    Some(trace)
}
