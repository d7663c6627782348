//! Counts a run as cucumber-rs's summary does.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use crate::diagnostic::Problem;
use crate::report::Reporter;
use crate::result::{RunResult, Status, TrialResult};
use crate::sync::lock;

/// How many scenarios, or steps, ended in each way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// Those that passed.
    pub passed: usize,
    /// Those that were undefined, or called `skip`.
    pub skipped: usize,
    /// Those that failed in the last attempt.
    pub failed: usize,
    /// Those that failed in an earlier attempt.
    pub retried: usize,
}

impl Counts {
    /// All but the retries.
    pub const fn total(&self) -> usize {
        self.passed + self.skipped + self.failed
    }
}

#[derive(Clone, Debug, Default)]
#[doc(hidden)]
pub struct Tally {
    pub scenarios: Counts,
    pub steps: Counts,
    pub failed_hooks: usize,
    /// Counts the files and folders that could not be read.
    pub unreadable: usize,
    pub has_failed: bool,
    /// The steps of a pass cost time to keep.
    counts_steps: bool,
    /// The names of the trials that are ignored because they have an undefined step.
    undefined: HashSet<String>,
}

impl Tally {
    pub(super) fn new(counts_steps: bool) -> Self {
        Self { counts_steps, ..Self::default() }
    }

    pub(super) fn expect_undefined(&mut self, trials: impl Iterator<Item = String>) {
        self.undefined.extend(trials);
    }

    fn count(&mut self, trial: &TrialResult) {
        let is_undefined = self.undefined.contains(&trial.info.name);
        match trial.status {
            Status::Passed => self.scenarios.passed += 1,
            Status::Skipped if is_undefined || trial.skip_at_run_time().is_some() => {
                self.scenarios.skipped += 1;
                self.steps.skipped += 1;
            }
            Status::Skipped => {}
            _ if trial.info.scenario.is_none() => self.unreadable += 1,
            Status::Failed | Status::Error => {
                self.scenarios.failed += 1;
                // An undefined or ambiguous step fails before any attempt.
                self.steps.failed += usize::from(trial.attempts.is_empty());
            }
        }
        self.scenarios.retried += usize::from(trial.attempts.len() > 1);
        for (index, attempt) in trial.attempts.iter().enumerate() {
            let is_last = index + 1 == trial.attempts.len();
            for step in &attempt.steps {
                match (step.step().is_some(), step.status) {
                    (true, Status::Passed) => self.steps.passed += 1,
                    (_, Status::Passed | Status::Skipped) => {}
                    (true, _) if is_last => self.steps.failed += 1,
                    (true, _) => self.steps.retried += 1,
                    (false, _) => self.failed_hooks += 1,
                }
            }
        }
    }
}

impl Reporter for Arc<Mutex<Tally>> {
    fn wants_details(&self) -> bool {
        lock(self).counts_steps
    }

    fn trial_ended(&mut self, trial: &TrialResult) {
        lock(self).count(trial);
    }

    fn run_ended(&mut self, _: &RunResult) -> Result<(), Problem> {
        Ok(())
    }
}
