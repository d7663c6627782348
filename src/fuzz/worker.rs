//! Runs the search in a worker process, in place of random sampling, and returns its verdict.

use super::corpus_view::CorpusView;
use super::pace::{Pace, SearchProgress};
use super::progress::least_covered;
use super::search::Search;
use super::solver::Setbacks;
use super::tester::{Outcome, Tester};
use crate::diagnostic::Problem;
use crate::property::{Assignment, Driver, FailingSample, PreparedProperty, SampleRunner};
use crate::property::{Findings, SearchTask, Survivor, Tally, Verdict, examine_new, replay};
use crate::result::Status;
use crate::sample::{Sample, Sampler};

/// Replays the property's stored failures, and then searches. It deletes none of those records.
pub(crate) fn search(
    driver: &Driver,
    assignment: &'static Assignment,
    task: &SearchTask,
) -> Verdict {
    if let Some(own_crates) = &task.own_crates {
        gherkin_trials_coverage::map_code(own_crates);
    }
    let trial = &driver.trial;
    let mut runs = SearchRuns::new(driver);
    replay(driver, &mut runs.findings);
    let mut pace = Pace::new(assignment, task.time);
    let mut undrawn = None;
    while !task.time.is_zero() && !runs.findings.are_enough(trial) {
        undrawn = search_until_a_failure(&mut runs, &mut pace, assignment.number, task.round);
        pace.publish();
        let Some(failing) = runs.failure.take() else { break };
        // Several workers may find one bug, and only the first reports it.
        let claim = trial.settings.keeps_going.then(|| format!("{:?}", failing.origin));
        if pace.claim_failure(claim.as_deref()) {
            examine_new(driver, failing, pace.progress.runs - 1, &mut runs.findings);
        } else if claim.is_none() {
            return Verdict::passed(trial, runs.tally);
        }
    }
    let SearchRuns { tally, findings, .. } = runs;
    match undrawn.or_else(|| why_void(&trial.property, &tally, &pace.progress)) {
        Some(problem) if findings.is_empty() => {
            Verdict::unsound(trial, tally, Status::Error, vec![problem])
        }
        _ => findings.verdict_or_pass(trial, tally),
    }
}

/// Searches from the corpus on, until the time is up or `runs` has a new failure.
///
/// Returns the problem of a generator that failed, which ends the search too.
fn search_until_a_failure(
    runs: &mut SearchRuns,
    pace: &mut Pace,
    worker: usize,
    round: u64,
) -> Option<Problem> {
    let Driver { trial, guide, corpus, .. } = runs.driver;
    let space = &trial.property.space;
    // Each worker, each restart after a failure and each round must take a way of its own.
    let offsets = [worker as u64, pace.progress.runs << 8, round << 44];
    let seed = offsets.into_iter().fold(trial.seed.bits(), u64::wrapping_add);
    let setbacks = if round == 0 { Setbacks::default() } else { Setbacks::after_a_crash() };
    let mut test = |sample: &Sample| runs.run(sample);
    let mut tester = Tester::new(pace, &mut test);
    // Two workers could each take the other's entry for the redundant one, so only one prunes.
    let mut corpus = CorpusView::new(corpus, worker == 0);
    let sampler = Sampler::new(space, guide.clone());
    let pressed = Search::new(space, sampler, &mut tester, &mut corpus, seed, setbacks).run();
    pressed.warnings(&trial.property).into_iter().for_each(|warning| trial.warn(warning));
    tester.pace.progress.least_covered = least_covered(&tester.feedback);
    corpus.warning.into_iter().for_each(|warning| trial.warn(warning));
    tester.undrawn.map(|undrawn| undrawn.problem(&trial.property.case))
}

/// Runs and counts the samples that the search proposes.
struct SearchRuns<'a> {
    driver: &'a Driver,
    /// This runner is used until a sample passes, whose steps the reports then show.
    detailed: SampleRunner<'a>,
    quick: SampleRunner<'a>,
    tally: Tally,
    findings: Findings,
    /// The failure that has ended the search, and is yet to be examined.
    failure: Option<FailingSample>,
}

impl<'a> SearchRuns<'a> {
    fn new(driver: &'a Driver) -> Self {
        let property = &driver.trial.property;
        Self {
            driver,
            detailed: SampleRunner::searching(property, driver.runner.clone()),
            quick: SampleRunner::searching(property, driver.runner.for_sampling()),
            tally: Tally::new(property),
            findings: Findings::default(),
            failure: None,
        }
    }

    fn run(&mut self, sample: &Sample) -> Outcome {
        let runner = if self.tally.passed == 0 { &mut self.detailed } else { &mut self.quick };
        match self.driver.journaled(sample, || runner.run(sample)) {
            Ok(run) => {
                let is_discarded = run.trace.is_discarded();
                self.tally.count(Survivor::of(runner, run, (0, 0)));
                if is_discarded { Outcome::Discarded } else { Outcome::Ran }
            }
            Err(failing) if self.findings.is_new(&failing) => {
                self.failure = Some(*failing);
                Outcome::EndsTheSearch
            }
            Err(_) if self.findings.are_enough(&self.driver.trial) => Outcome::EndsTheSearch,
            Err(_) => {
                self.tally.failed += 1;
                Outcome::Ran
            }
        }
    }
}

/// Returns why this run does not count as a search, such as every sample being discarded.
fn why_void(
    property: &PreparedProperty,
    tally: &Tally,
    progress: &SearchProgress,
) -> Option<Problem> {
    if tally.passed + tally.failed == 0 {
        let message = format!("the search passed no sample, and discarded {}", tally.discarded);
        let help = "narrow the generators so that `assume` holds more often";
        return Some(property.problem(message).help(help));
    }
    if progress.reached == 0 {
        let help = "only the crates of the workspace are instrumented, and only in this process";
        return Some(property.problem("the search saw no coverage".into()).help(help));
    }
    None
}
