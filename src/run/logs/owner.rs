//! Whose log a line belongs in.

use std::sync::{Arc, Weak};

use super::Lines;
use crate::run::activity::running_attempts;
use crate::run::attempt_state::{AttemptState, current};
use crate::run::evidence::log_for_outer_hook;
use crate::run::trace::Stage;

/// The attempt that runs on this thread, or that spawned the task that does.
pub(super) fn attempt_of_this_thread() -> Option<Arc<AttemptState>> {
    let own = current().map(|(attempt, _)| attempt);
    #[cfg(feature = "tokio")]
    let own = own.or_else(crate::run::runtime::spawner_of_this_task);
    own
}

/// `of_span` is the attempt that opened the span around the event, if one did.
pub(super) fn record(line: String, of_span: Option<Weak<AttemptState>>) {
    if let Some((attempt, stage)) = current() {
        return add(&attempt, Some(stage), line);
    }
    let Some(line) = log_for_outer_hook(line) else { return };
    if let Some(attempt) = attempt_of_this_thread().or_else(|| of_span?.upgrade()) {
        return add(&attempt, None, line);
    }
    for attempt in running_attempts() {
        attempt.lock().trace.logs.get_or_insert_default().outside.push(line.clone());
    }
}

/// Without a `stage`, it goes to what the attempt is running now.
fn add(attempt: &AttemptState, stage: Option<Stage>, line: String) {
    let mut shared = attempt.lock();
    let latest = shared.latest.map(|(stage, _)| stage);
    let stage = shared.step_of_hook.or(stage).or(latest).unwrap_or(Stage::WORLD_FACTORY);
    let logs = &mut shared.trace.logs.get_or_insert_default().of_stages;
    let index = logs.iter().rposition(|(known, _)| *known == stage).unwrap_or_else(|| {
        logs.push((stage, Lines::default()));
        logs.len() - 1
    });
    logs[index].1.push(line);
}
