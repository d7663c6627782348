//! Holds the outcome of a property's run, as plain data for its trial.

use super::bless::bless;
use super::tally::Tally;
use super::trial::PropertyTrial;
use crate::diagnostic::Problem;
use crate::plan::{Case, Seed};
use crate::result::{AttemptResult, Conclusion, PropertyResult, Status};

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

    /// Writes each failure that was found into the feature file of `case`.
    pub fn bless(&mut self, case: &Case) {
        let Conclusion::Falsified(found) = &mut self.result.conclusion else { return };
        let mut write = |shrinking, regression| {
            bless(case, shrinking, regression).map_err(|warning| self.warnings.push(warning)).ok()
        };
        found.blessed = write(found.shrinking, found.regression.as_ref());
        for other in &mut found.others {
            if let Some(shrinking) = other.shrinking {
                other.blessed = write(shrinking, other.regression.as_ref());
            }
        }
    }
}
