//! Decides whether a trial passed.

use crate::diagnostic::Problem;
use crate::plan::Case;
use crate::property::{Ending, Flaw};
use crate::report::{Finding, Verdict};

/// The verdict, and its reason if the finding does not show one.
pub(super) fn decide(case: Option<&Case>, finding: &Finding) -> (Verdict, Option<Problem>) {
    let (verdict, has_only_a_failed_step) = match finding {
        Finding::Skipped(_) => return (Verdict::Ignored, None),
        Finding::Checked => return (Verdict::Passed, None),
        Finding::Problems(_) | Finding::Unopened(_) => return (Verdict::Error, None),
        Finding::Scenario { run, .. } => match &run.trace {
            trace if trace.is_pass() => (Verdict::Passed, false),
            trace if trace.failure.as_ref().is_some_and(|it| it.failed_step().is_some()) => {
                (Verdict::Failed, trace.only_failed_step().is_some())
            }
            _ => (Verdict::Error, false),
        },
        Finding::Property(result) => match &result.ending {
            Ending::Passed => (Verdict::Passed, false),
            Ending::Falsified(found) if !matches!(found.minimal.flaw, Flaw::Teardown(_)) => {
                (Verdict::Failed, found.minimal.run.trace.later_failures.is_empty())
            }
            Ending::Unsound(_) => (Verdict::Failed, false),
            Ending::Falsified(_) | Ending::Broken(_) => (Verdict::Error, false),
        },
    };
    let expecting = case.filter(|case| matches!(&*case.directives, Ok(it) if it.expects_failure));
    match expecting {
        Some(_) if has_only_a_failed_step => (Verdict::Passed, None),
        Some(case) if verdict == Verdict::Passed => (Verdict::Failed, Some(unexpected_pass(case))),
        _ => (verdict, None),
    }
}

fn unexpected_pass(case: &Case) -> Problem {
    let tag = case.tags().into_iter().rfind(|tag| tag.name() == "expectedFailure");
    let line = tag.map_or(case.line(), |tag| tag.line);
    let problem = case.document.source.problem(line, "a step was expected to fail, but all passed");
    problem.help("if the fault is mended, remove `@expectedFailure`")
}
