//! Decides which attempt a log line belongs to.

use std::sync::Arc;

use super::spans::Owners;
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

/// Returns the attempt that the calling code works for, given the `owners` of the spans around it.
pub(super) fn owner(owners: Owners) -> Option<Arc<AttemptState>> {
    match owners.named {
        Some(named) => named.upgrade(),
        None => attempt_of_this_thread().or_else(|| owners.opener?.upgrade()),
    }
}

pub(super) fn record(line: String, owners: Owners) {
    if let Some(attempt) = owner(owners) {
        let own_call = this_thread::call().filter(|(own, _)| Arc::ptr_eq(own, &attempt));
        let caller = own_call.map(|(_, stage)| stage);
        let mut record = attempt.lock();
        let stage = record.stage_for_evidence(caller);
        record.trace.logs.get_or_insert_default().of_stage(stage).push(line);
        return;
    }
    for attempt in running_attempts().iter().filter(|it| it.scope == Scope::Scenario) {
        attempt.lock().trace.logs.get_or_insert_default().outside.push(line.clone());
    }
}

/// Keeps a line that a cucumber-rs suite has formatted itself.
#[cfg(feature = "__drop-in")]
pub fn record_log(line: &str) {
    record(crate::text::shorten(line, super::MAX_LINE_LENGTH), Owners::default());
}
