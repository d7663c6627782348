//! Decides which attempt a log line belongs to.

use std::sync::{Arc, Weak};

use crate::run::activity::running_attempts;
use crate::run::attempt_state::{AttemptState, Scope};
use crate::run::this_thread;

/// Returns the attempt that runs on this thread, or that spawned the task that does.
pub(super) fn attempt_of_this_thread() -> Option<Arc<AttemptState>> {
    let own = this_thread::call().map(|(attempt, _)| attempt);
    #[cfg(feature = "tokio")]
    let own = own.or_else(crate::run::runtime::spawner_of_this_task);
    own
}

/// `of_span` is the attempt that opened a span around the event, if one did.
pub(super) fn record(line: String, of_span: Option<Weak<AttemptState>>) {
    if let Some(attempt) = attempt_of_this_thread().or_else(|| of_span?.upgrade()) {
        let caller = this_thread::call().map(|(_, stage)| stage);
        let mut record = attempt.lock();
        let stage = record.stage_for_evidence(caller);
        record.trace.logs.get_or_insert_default().of_stage(stage).push(line);
        return;
    }
    for attempt in running_attempts().iter().filter(|it| it.scope == Scope::Scenario) {
        attempt.lock().trace.logs.get_or_insert_default().outside.push(line.clone());
    }
}
