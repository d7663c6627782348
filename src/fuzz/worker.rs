//! What a worker process does in place of a batch of samples: it searches, and judges the search.

use super::corpus_view::CorpusView;
use super::pace::{Pace, SearchProgress};
use super::search::Search;
use super::tester::Tester;
use crate::diagnostic::Problem;
use crate::property::{Assignment, Driver, FailingSample, PreparedProperty, SampleRunner};
use crate::property::{SearchTask, Survivor, Tally, Verdict, replay};
use crate::result::Status;
use crate::sample::{Sample, Sampler};

/// Replays the property's records, and then searches. It drops no record.
pub(crate) fn search(
    driver: &Driver,
    assignment: &'static Assignment,
    task: &SearchTask,
) -> Verdict {
    if let Some(own_crates) = &task.own_crates {
        gherkin_trials_coverage::map_code(own_crates);
    }
    if let Err(verdict) = replay(driver) {
        return *verdict;
    }
    let trial = &driver.trial;
    let property = &trial.property;
    let mut pace = Pace::new(assignment, task.time);
    let mut runs = SearchRuns::new(driver);
    let mut test = |sample: &Sample| runs.survives(sample);
    let mut tester = Tester::new(&mut pace, &mut test);
    let mut corpus = CorpusView::new(&driver.corpus);
    let sampler = Sampler::new(&property.space, driver.guide.clone());
    let own_seed = trial.seed.bits().wrapping_add(assignment.number as u64);
    Search::new(&property.space, sampler, &mut tester, &mut corpus, own_seed).run();
    let undrawn = tester.undrawn.take().map(|undrawn| undrawn.problem(&property.case));
    pace.publish();
    corpus.warning.into_iter().for_each(|warning| trial.warn(warning));
    let SearchRuns { tally, failure, .. } = runs;
    match failure {
        Some(failing) if pace.claim_failure() => driver.conclude(failing, trial.seed, tally),
        // Another worker was first, and reports its own failure.
        Some(_) => Verdict::passed(trial, tally),
        None => match undrawn.or_else(|| why_void(property, &tally, &pace.progress)) {
            Some(problem) => Verdict::unsound(trial, tally, Status::Error, vec![problem]),
            None => Verdict::passed(trial, tally),
        },
    }
}

/// Runs and counts the samples that the search proposes.
struct SearchRuns<'a> {
    driver: &'a Driver,
    /// This runner is used until a sample passes, whose steps the reports then show.
    detailed: SampleRunner<'a>,
    quick: SampleRunner<'a>,
    tally: Tally,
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
            failure: None,
        }
    }

    fn survives(&mut self, sample: &Sample) -> bool {
        let runner = if self.tally.passed == 0 { &mut self.detailed } else { &mut self.quick };
        match self.driver.journaled(sample, || runner.run(sample)) {
            Ok(run) => self.tally.count(Survivor::of(runner, run, (0, 0))),
            Err(failing) => self.failure = Some(*failing),
        }
        self.failure.is_none()
    }
}

/// Returns why this run does not count as a search, such as every sample being discarded.
fn why_void(
    property: &PreparedProperty,
    tally: &Tally,
    progress: &SearchProgress,
) -> Option<Problem> {
    if tally.passed == 0 {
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
