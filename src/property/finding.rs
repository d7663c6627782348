//! The failures that a run of a property has found, each ready for the report.
//!
//! A run ends at its first failure, unless `--keep-going` asks for each different one. Two failures
//! are the same if they have the same origin: the same step, and the same place in the code.

use super::minimise::Shrunk;
use super::prepared::PreparedProperty;
use super::regression::regression;
use super::run_sample::{FailingSample, FailureOrigin};
use super::tally::Tally;
use super::trial::PropertyTrial;
use super::verdict::Verdict;
use crate::diagnostic::Problem;
use crate::interrupt;
use crate::plan::Seed;
use crate::result::{AttemptResult, Conclusion, OtherFailure, Status};

const MAX_FINDINGS: usize = 20;
/// Each timeout costs its time, and may leave a thread behind.
const MAX_TIMEOUTS: usize = 10;

pub(crate) struct Finding {
    /// The seed of the run that found it, which is an earlier one for a record.
    pub(super) seed: Seed,
    /// How many samples that run had tried before.
    pub(super) index: u64,
    pub(super) status: Status,
    pub(super) conclusion: Conclusion,
    /// The steps of its sample, unless that ended its process.
    pub(super) attempts: Vec<AttemptResult>,
    pub(super) problems: Vec<Problem>,
}

impl Finding {
    /// Describes a sample that could not be run, which says nothing about the code under test.
    pub(super) fn of_broken(
        property: &PreparedProperty,
        seed: Seed,
        index: u64,
        failing: &FailingSample,
    ) -> Self {
        Self {
            seed,
            index,
            status: Status::Error,
            conclusion: Conclusion::Broken {
                sample: property.sample_info(&failing.sample),
                explanation: failing.origin.explanation(),
            },
            attempts: failing.run.results(&property.bound, &failing.script),
            problems: Vec::new(),
        }
    }

    pub(super) fn of_shrunk(
        trial: &PropertyTrial,
        seed: Seed,
        index: u64,
        shrunk: &Shrunk,
    ) -> Self {
        let property = &*trial.property;
        let FailingSample { sample, script, run, origin } = &shrunk.minimal;
        let mut found = property.counterexample(sample, &shrunk.original, shrunk.shrinking);
        found.path = shrunk.path.iter().map(|sample| property.sample_info(sample)).collect();
        found.explanation = origin.explanation();
        found.regression = regression(property, script, &run.trace, trial.registry());
        found.others = shrunk.others.iter().map(|other| met_on_the_way(property, other)).collect();
        let is_of_teardown = matches!(origin, FailureOrigin::Teardown(_));
        Self {
            seed,
            index,
            status: if is_of_teardown { Status::Error } else { Status::Failed },
            conclusion: Conclusion::Falsified(Box::new(found)),
            attempts: run.results(&property.bound, script),
            problems: Vec::new(),
        }
    }

    /// Makes it the verdict of its trial.
    pub fn verdict(self, trial: &PropertyTrial, mut tally: Tally) -> Verdict {
        tally.passed = self.index;
        let verdict = Verdict::new(trial, self.seed, tally, self.status, self.conclusion);
        Verdict { attempts: self.attempts, problems: self.problems, ..verdict }
    }
}

fn met_on_the_way(property: &PreparedProperty, failing: &FailingSample) -> OtherFailure {
    let FailingSample { sample, script, run, origin } = failing;
    let first = run.trace.failures().next().map(|(_, failure)| failure.summary());
    OtherFailure {
        sample: property.sample_info(sample),
        summary: origin.explanation().or(first).unwrap_or_default(),
        commands: property.command_lines(script, &run.trace.skipped_groups),
        regression: None,
        record: None,
        blessed: None,
        shrinking: None,
    }
}

#[derive(Default)]
pub(crate) struct Findings {
    all: Vec<Finding>,
    origins: Vec<FailureOrigin>,
    timeouts: usize,
}

impl Findings {
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Says whether the run should stop looking for failures.
    pub fn are_enough(&self, trial: &PropertyTrial) -> bool {
        let Some(last) = self.all.last() else { return false };
        !trial.settings.keeps_going
            || matches!(last.conclusion, Conclusion::Broken { .. })
            || self.all.len() >= MAX_FINDINGS
            || self.timeouts >= MAX_TIMEOUTS
            || interrupt::is_requested()
    }

    /// Takes note of `failing`, and says whether it is the first failure at its origin.
    pub fn is_new(&mut self, failing: &FailingSample) -> bool {
        self.timeouts += usize::from(failing.has_timed_out());
        let is_new = !self.origins.iter().any(|known| known.is_like(&failing.origin));
        self.origins.extend(is_new.then(|| failing.origin.clone()));
        is_new
    }

    pub(super) fn push(&mut self, finding: Finding) {
        self.all.push(finding);
    }

    /// Returns the verdict on the first finding, which lists the others too.
    pub fn verdict_or_pass(self, trial: &PropertyTrial, tally: Tally) -> Verdict {
        let mut all = self.all.into_iter();
        let Some(mut first) = all.next() else { return Verdict::passed(trial, tally) };
        for other in all {
            first.conclusion.add_failures(other.conclusion, &other.attempts);
        }
        first.verdict(trial, tally)
    }
}
