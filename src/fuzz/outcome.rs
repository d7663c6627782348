//! Merges the results of the workers of one search into one result.

use super::pace::SearchProgress;
use super::terms::SearchEnd;
use crate::diagnostic::Problem;
use crate::property::{Ending, Isolation, Launcher, PropertyTrial, Tally, Verdict, WorkerExit};
use crate::result::{Conclusion, PropertyResult, Status, TrialResult};

#[derive(Default)]
pub(super) struct SearchOutcome {
    results: Vec<TrialResult>,
    /// This holds a verdict for each distinct crash or hang of a worker.
    crashes: Vec<Verdict>,
    /// These are the signatures of those crashes, by which duplicates are recognised.
    known_crashes: Vec<String>,
    /// This describes a worker that exited without a result and without a sample to blame.
    lost: Option<String>,
    runs: u64,
}

pub(super) fn is_pass(exit: &WorkerExit) -> bool {
    matches!(exit, WorkerExit::Reported(result) if result.status == Status::Passed)
}

pub(super) fn failed(message: String) -> SearchEnd {
    SearchEnd::Failed(Problem::new(message))
}

impl SearchOutcome {
    /// Takes in the `exits` of one round and shrinks its new crashes. Says whether it had any crash.
    pub fn add(
        &mut self,
        exits: Vec<WorkerExit>,
        progress: &[SearchProgress],
        trial: &PropertyTrial,
        launcher: &dyn Fn() -> Launcher,
    ) -> bool {
        self.runs += progress.iter().map(|worker| worker.runs).sum::<u64>();
        let mut has_crashed = false;
        for exit in exits {
            match exit {
                WorkerExit::Reported(result) => self.results.push(*result),
                WorkerExit::Lost { status, output } => {
                    self.lost = Some(format!("ended without a result ({status}):\n{output}"));
                }
                WorkerExit::Stopped { sample, ending } => {
                    has_crashed = true;
                    let is_wanted = trial.settings.keeps_going || self.crashes.is_empty();
                    if !is_wanted || self.known_crashes.contains(&signature(&ending)) {
                        continue;
                    }
                    self.known_crashes.push(signature(&ending));
                    let isolation = Isolation::new(trial, launcher());
                    match isolation.examine_new(&sample, self.runs.saturating_sub(1), ending) {
                        Some(found) => self.crashes.push(found.verdict(trial, Tally::default())),
                        None => self.lost = Some("ended, and left no readable journal".into()),
                    }
                }
            }
        }
        has_crashed
    }

    pub fn has_find(&self) -> bool {
        !self.crashes.is_empty() || self.results.iter().any(is_falsified)
    }

    /// Returns the result of the search. A failure outranks a crash, then an error, then a pass.
    ///
    /// Errors rank low, since a worker that was stopped before its first sample also reports one.
    pub fn end(self) -> SearchEnd {
        let (failures, mut others): (Vec<_>, Vec<_>) =
            self.results.into_iter().partition(is_falsified);
        let mut failures = failures.into_iter();
        if let Some(mut first) = failures.next() {
            // Only the worker that crashed could name the step in which it did.
            first.problems.extend(self.crashes.iter().flat_map(|it| it.problems.clone()));
            let crashes = self.crashes.into_iter();
            let of_failures = failures.filter_map(|it| Some((it.property?, it.attempts)));
            let further = of_failures.chain(crashes.map(|it| (it.result, it.attempts)));
            if let Some(property) = &mut first.property {
                further.for_each(|(it, ran)| property.conclusion.add_failures(it.conclusion, &ran));
            }
            return SearchEnd::Reported(Box::new(first));
        }
        let mut crashes = self.crashes.into_iter();
        if let Some(mut first) = crashes.next() {
            crashes.for_each(|it| {
                first.result.conclusion.add_failures(it.result.conclusion, &it.attempts)
            });
            return SearchEnd::Crashed(Box::new(first));
        }
        if let Some(lost) = self.lost {
            return failed(format!("the instrumented copy {lost}"));
        }
        others.sort_by_key(|result| result.status == Status::Passed);
        let mut others = others.into_iter();
        let Some(mut first) = others.next() else {
            return failed("the search was interrupted".into());
        };
        if let (Status::Passed, Some(sum)) = (first.status, &mut first.property) {
            others.filter_map(|other| other.property).for_each(|other| add_samples(sum, other));
        }
        if let Some(reason) = first.reason_to_skip.take() {
            let message = format!("nothing was searched, since the trial was skipped: {reason}");
            first.reject([Problem::new(message)]);
        }
        SearchEnd::Reported(Box::new(first))
    }
}

fn is_falsified(result: &TrialResult) -> bool {
    let conclusion = result.property.as_ref().map(|property| &property.conclusion);
    result.status.is_failure() && matches!(conclusion, Some(Conclusion::Falsified(_)))
}

/// Returns the key that deduplicates crashes: the exit status and the step. All hangs share a key.
fn signature(ending: &Ending) -> String {
    let Ending::Died { status, problems, .. } = ending else { return String::new() };
    let step = problems.first().and_then(|problem| problem.excerpt.as_ref());
    format!("{status} {:?}", step.map(|excerpt| excerpt.line))
}

fn add_samples(sum: &mut PropertyResult, other: PropertyResult) {
    sum.passed += other.passed;
    sum.discarded += other.discarded;
    sum.retried += other.retried;
    for (ours, theirs) in sum.commands.iter_mut().zip(other.commands) {
        ours.ran += theirs.ran;
        ours.skipped += theirs.skipped;
    }
    for (label, count) in other.distribution {
        match sum.distribution.iter_mut().find(|(known, _)| *known == label) {
            Some((_, known)) => *known += count,
            None => sum.distribution.push((label, count)),
        }
    }
    sum.distribution.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
}
