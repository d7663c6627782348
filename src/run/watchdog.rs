//! Runs an attempt on a thread of its own, so that the run can go on if it hangs.
//!
//! An async step is cancelled at its deadline and torn down as usual. A sync step cannot be, so
//! its thread is left behind with the world, and the deferred clean-ups run on another.

use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use super::attempt_state::AttemptState;
use super::result::{Cause, Failure, Fault, Stage, Trace};

/// The time that a cancelled async step gets to return before its thread counts as hung.
const GRACE: Duration = Duration::from_millis(300);
/// The wait when the deadline has passed while none of the user's code is running.
const BETWEEN_CALLS: Duration = Duration::from_millis(1);
/// As the main thread has, so that a timeout does not change how deep a step may recurse.
const STACK_BYTES: usize = 8 << 20;

pub(super) fn watch(
    journal: Arc<AttemptState>,
    work: impl FnOnce(&Arc<AttemptState>) + Send + 'static,
) -> Trace {
    let (alive, ended) = mpsc::channel::<()>();
    let theirs = Arc::clone(&journal);
    let spawned = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        theirs.enter(|| work(&theirs));
        drop(alive);
    });
    if let Err(error) = spawned {
        let fault =
            Fault::new(Cause::Unfit, format!("cannot start a thread for the timeout: {error}"));
        journal.state().fail(Box::new(Failure { stage: Stage::World, fault }));
    }
    while let Some(deadline) = &journal.deadline
        && ended.recv_timeout(deadline.wait(GRACE).unwrap_or(BETWEEN_CALLS))
            == Err(RecvTimeoutError::Timeout)
    {
        if deadline.wait(GRACE).is_none()
            && let Some(trace) = abandon(&journal, deadline.limit)
        {
            return trace;
        }
    }
    std::mem::take(&mut journal.state().trace)
}

fn abandon(journal: &AttemptState, limit: Duration) -> Option<Trace> {
    let mut state = journal.state();
    let stage = *state.running.first()?;
    let message = format!(
        "timed out after {}; it cannot be cancelled, so its thread keeps the world and no further \
         after-scenario hook runs",
        humantime::format_duration(limit)
    );
    state.fail(Box::new(Failure { stage, fault: Fault::new(Cause::Hung, message) }));
    state.is_abandoned = true;
    let mut trace = std::mem::take(&mut state.trace);
    let deferred = std::mem::take(&mut state.deferred);
    drop(state);
    if !deferred.is_empty() {
        let tidying = AttemptState::new(Some(limit), true);
        tidying.state().deferred = deferred;
        tidying.state().is_tearing_down = true;
        let tidied = watch(tidying, |journal| journal.clean_up());
        trace.later_failures.extend(tidied.later_failures);
        trace.notes.extend(tidied.notes);
    }
    Some(trace)
}
