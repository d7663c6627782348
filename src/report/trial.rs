//! The text of one trial's result.

use super::page::{BOLD, Page, plain};
use super::property::{explain, falsified, labelled_values};
use super::result::{Finding, TrialResult};
use super::tree::{Tree, attempts, describe};
use crate::diagnostic::Problem;
use crate::property::{Ending, Evidence};
use crate::run::{Failure, Stage, Trace};

impl TrialResult<'_> {
    /// The whole report, ending in the command that runs the trial again if one is given.
    pub fn report(&self, rerun: Option<&str>) -> String {
        let mut page = Page::default();
        if let Some(case) = self.case {
            page.headings(case);
        }
        match (&self.finding, self.case) {
            (Finding::Problems(problems), _) => page.errors(problems),
            (Finding::Unopened(failure), _) => page.outside_failure(failure),
            (Finding::Scenario { program, script, run }, _) => {
                let shows_notes = self.verdict.is_failure();
                Tree { program, script, run, shows_notes }.write(&mut page);
            }
            (Finding::Property(result), Some(case)) => page.property(case, result),
            _ => {}
        }
        self.teardown.iter().for_each(|failure| page.outside_failure(failure));
        page.errors(self.objection.as_slice());
        if let Some(rerun) = rerun {
            page.gap();
            page.labelled(0, BOLD, "rerun", rerun);
        }
        page.finish()
    }

    /// What is worth telling of a pass, if anything is.
    pub fn summary(&self) -> Option<String> {
        let mut page = Page::default();
        match &self.finding {
            Finding::Scenario { run, .. } if run.attempts > 1 => page.add(0, attempts(run)),
            Finding::Property(result) => match &result.ending {
                Ending::Falsified(found) => {
                    page.add(0, format!("{}, as expected", falsified(result, found)));
                }
                _ => page.tally(0, result),
            },
            _ => return None,
        }
        Some(page.finish())
    }

    /// Why it failed, in a line or two and without colours.
    pub(super) fn cause(&self) -> String {
        let cause = match &self.finding {
            Finding::Problems(problems) => problems.first().map(of_problem),
            Finding::Unopened(failure) => Some(of_failure(failure)),
            Finding::Scenario { run, .. } => of_trace(&run.trace),
            Finding::Property(result) => match &result.ending {
                Ending::Passed => None,
                Ending::Falsified(found) => {
                    let values = labelled_values(&result.property, &found.minimal.sample);
                    Some(format!("{}\nMinimal counterexample: {values}", falsified(result, found)))
                }
                Ending::Broken(evidence) => {
                    let Evidence { run, flaw, .. } = &**evidence;
                    of_trace(&run.trace).or_else(|| explain(*flaw))
                }
                Ending::Unsound(problems) => problems.first().map(of_problem),
            },
            Finding::Skipped(_) | Finding::Checked => None,
        };
        let cause = cause.or_else(|| self.objection.as_ref().map(of_problem));
        plain(&cause.or_else(|| self.teardown.first().map(of_failure)).unwrap_or_default())
    }
}

fn of_problem(problem: &Problem) -> String {
    match &problem.excerpt {
        Some(excerpt) => format!("{}:{}: {}", excerpt.file, excerpt.line, problem.message),
        None => problem.message.clone(),
    }
}

fn of_trace(trace: &Trace) -> Option<String> {
    trace.failure.as_deref().or(trace.later_failures.first()).map(of_failure)
}

fn of_failure(Failure { stage, fault }: &Failure) -> String {
    match stage {
        Stage::Step(_) => fault.message.clone(),
        _ => format!("{} failed: {}", describe(*stage), fault.message),
    }
}
