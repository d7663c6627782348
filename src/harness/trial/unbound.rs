//! Runs a cucumber-rs scenario up to its first undefined or ambiguous step.

use std::sync::Arc;

use crate::plan::{Case, WhenUnbound};
use crate::result::{FailureKind, TestStepResult, TrialResult};
use crate::run::BoundScenario;
use crate::step::{BoundStep, Registry};

/// Binds the steps that can be bound. Returns `None` unless the scenario is to run like that.
pub(super) fn bind(case: &Case, registry: &Registry) -> Option<Arc<BoundScenario>> {
    case.unbound_step().filter(|unbound| unbound.then != WhenUnbound::Ignore)?;
    let bound = BoundScenario::bind(case, |planned| {
        let bound = BoundStep::literal(planned.clone(), registry, &case.document.source);
        Ok(bound.unwrap_or_else(|_| BoundStep::unbound(planned)))
    });
    bound.ok()
}

/// Fails a scenario that has stopped at an undefined step, if its suite allows none.
pub(super) fn fail_if_reached(trial: &mut TrialResult, case: &Case, registry: &Registry) {
    let Some(unbound) = case.unbound_step().filter(|it| it.then == WhenUnbound::Fail) else {
        return;
    };
    let is_the_stop = |result: &TestStepResult| {
        result.step().is_some_and(|step| step.line == unbound.line)
            && result.failure.as_ref().is_some_and(|it| it.kind == FailureKind::Skipped)
    };
    if trial.attempts.last().is_some_and(|attempt| attempt.steps.iter().any(is_the_stop)) {
        trial.reason_to_skip = None;
        trial.reject(BoundScenario::literal(case, registry).err().into_iter().flatten());
    }
}
