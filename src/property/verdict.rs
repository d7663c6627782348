//! What a property's run comes to, as plain data for its trial.

use super::bless::bless;
use super::minimise::Shrunk;
use super::prepared::PreparedProperty;
use super::regression::regression;
use super::run_sample::{FailingSample, FailureOrigin};
use super::tally::Tally;
use super::trial::PropertyTrial;
use crate::diagnostic::Problem;
use crate::plan::{Case, Seed};
use crate::result::{AttemptResult, Conclusion, Counterexample, OtherFailure};
use crate::result::{PropertyResult, Status};

pub(crate) struct Verdict {
    pub status: Status,
    pub result: PropertyResult,
    /// The steps of the sample that reports show.
    pub attempts: Vec<AttemptResult>,
    pub problems: Vec<Problem>,
    pub warnings: Vec<Problem>,
}

impl Verdict {
    pub(super) fn new(
        trial: &PropertyTrial,
        seed: Seed,
        tally: Tally,
        status: Status,
        conclusion: Conclusion,
    ) -> Self {
        Self {
            status,
            result: trial.property.result(seed, tally, conclusion),
            attempts: Vec::new(),
            problems: Vec::new(),
            warnings: trial.take_warnings(),
        }
    }

    pub fn passed(trial: &PropertyTrial, mut tally: Tally) -> Self {
        let attempts = std::mem::take(&mut tally.attempts);
        Self { attempts, ..Self::new(trial, trial.seed, tally, Status::Passed, Conclusion::Passed) }
    }

    /// No sample failed, but the run proves too little, for these `reasons`.
    pub fn unsound(
        trial: &PropertyTrial,
        tally: Tally,
        status: Status,
        reasons: Vec<Problem>,
    ) -> Self {
        Self::new(trial, trial.seed, tally, status, Conclusion::Unsound(reasons))
    }

    /// A sample could not be run, which says nothing about the code under test.
    pub(super) fn broken(
        trial: &PropertyTrial,
        seed: Seed,
        tally: Tally,
        failing: &FailingSample,
    ) -> Self {
        let conclusion = Conclusion::Broken {
            sample: trial.property.sample_info(&failing.sample),
            explanation: failing.origin.explanation(),
        };
        let attempts = failing.run.results(&trial.property.bound, &failing.script);
        Self { attempts, ..Self::new(trial, seed, tally, Status::Error, conclusion) }
    }

    /// `record` is the path of the file in which the counterexample is stored.
    pub(super) fn falsified(
        trial: &PropertyTrial,
        seed: Seed,
        tally: Tally,
        shrunk: &Shrunk,
        record: Option<String>,
    ) -> Self {
        let property = &*trial.property;
        let FailingSample { sample, script, run, origin } = &shrunk.minimal;
        let mut regression = regression(property, script, &run.trace, trial.registry());
        if let Some(regression) = &mut regression {
            regression.is_faithful &= !shrunk.has_varying_picks;
        }
        let conclusion = Conclusion::Falsified(Box::new(Counterexample {
            minimal: property.sample_info(sample),
            original: property.sample_info(&shrunk.original),
            shrinking: shrunk.shrinking,
            path: shrunk.path.iter().map(|sample| property.sample_info(sample)).collect(),
            explanation: origin.explanation(),
            regression,
            record,
            blessed: None,
            original_commands: Vec::new(),
            bytes_as_text: Vec::new(),
            what_matters: None,
            is_resumed: false,
            others: shrunk.others.iter().map(|other| other_failure(property, other)).collect(),
        }));
        let is_of_teardown = matches!(origin, FailureOrigin::Teardown(_));
        let status = if is_of_teardown { Status::Error } else { Status::Failed };
        let attempts = run.results(&property.bound, script);
        Self { attempts, ..Self::new(trial, seed, tally, status, conclusion) }
    }

    /// Writes the counterexample, if there is one, into the feature file of `case`.
    pub fn bless(&mut self, case: &Case) {
        let Conclusion::Falsified(counterexample) = &mut self.result.conclusion else { return };
        match bless(case, counterexample) {
            Ok(place) => counterexample.blessed = Some(place),
            Err(warning) => self.warnings.push(warning),
        }
    }
}

fn other_failure(property: &PreparedProperty, failing: &FailingSample) -> OtherFailure {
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
