//! Gives the references of a step, such as `<order#2>`, their values as the step starts.

use super::attempt::Attempt;
use super::script::Position;
use super::trace::{FailureAt, Stage};
use crate::result::{Failure, FailureKind};

/// Returns `values`, followed by those of the references of the step at `position`.
///
/// A suite that produces nothing under a name may have such a text for its own reasons, so then
/// the text stays. A number past the pool's end can only be a mistake.
pub(super) fn fill_references(
    attempt: &Attempt,
    position: Position,
    values: &[String],
) -> Result<Vec<String>, FailureAt> {
    let scenario = &attempt.runner.bound;
    let step = &scenario.steps[attempt.script.step_at(position)];
    let mut record = attempt.state.lock();
    let pools = &record.trace.pools;
    for reference in step.references() {
        let pool = &reference.pool;
        let count = pools.count(pool);
        if count == 0 {
            let message =
                format!("`{reference}` stays as it is typed, since no {pool} was produced");
            let warning = scenario.document.source.problem(step.planned.step.line, message);
            let help = format!("have an earlier step call `produce({pool:?}, ...)`");
            attempt.state.activity.warn_once(warning.help(help));
        } else if count < reference.number.get() {
            let message = format!(
                "`{reference}` has no value, since the last {pool} so far is `<{pool}#{count}>`\n\
                 help: the values that steps give to `produce({pool:?}, ...)` are counted from 1"
            );
            let failure = Failure::new(FailureKind::Unfit, message);
            return Err(Box::new((Stage::Step(position), failure)));
        }
    }
    let values = step.with_produced(values, |reference| pools.value(reference)).into_owned();
    record.trace.referred.insert(position, values.clone());
    Ok(values)
}
