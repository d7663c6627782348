//! What `@expectedFailure` makes of a trial's status.

use crate::diagnostic::Problem;
use crate::plan::Case;
use crate::result::{Conclusion, FailureKind, Status, TestStepResult, TrialResult};

/// Passes a trial in which only the code under test failed, and fails one that passed.
pub(super) fn expect_failure(case: &Case, trial: &mut TrialResult) {
    let conclusion = trial.property.as_ref().map(|property| &property.conclusion);
    let is_unsound = matches!(conclusion, Some(Conclusion::Unsound(_)));
    let steps = trial.attempts.last().map_or(&[][..], |attempt| &attempt.steps);
    let is_pending = |step: &TestStepResult| {
        step.failure.as_ref().is_some_and(|it| it.kind == FailureKind::Pending)
    };
    let has_error = steps.iter().any(|step| step.status == Status::Error || is_pending(step));
    match trial.status {
        Status::Failed if !is_unsound && !has_error => trial.status = Status::Passed,
        Status::Passed => {
            trial.status = Status::Failed;
            trial.problems.push(unexpected_pass(case));
        }
        _ => {}
    }
}

fn unexpected_pass(case: &Case) -> Problem {
    let tag = case.tags().into_iter().rfind(|tag| tag.name() == "expectedFailure");
    let line = tag.map_or(case.line(), |tag| tag.line);
    let problem = case.document.source.problem(line, "a step was expected to fail, but all passed");
    problem.help("if the fault is mended, remove `@expectedFailure`")
}
