//! One run of a test binary.

use serde::{Deserialize, Serialize};

use super::{Status, SuiteInfo, Timing};
use crate::diagnostic::Problem;

/// What is known before the first trial.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct RunInfo {
    pub trials: usize,
    pub filtered_out: usize,
    /// It has only its origin, unless a report documents the suite.
    pub suite: SuiteInfo,
    /// A merge warns here when it may not have all the results.
    pub warnings: Vec<Problem>,
}

impl RunInfo {
    pub fn new(suite: SuiteInfo, trials: usize) -> Self {
        Self { trials, filtered_out: 0, suite, warnings: Vec::new() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct RunResult {
    pub totals: Totals,
    pub timing: Timing,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Totals {
    pub passed: usize,
    pub failed: usize,
    pub ignored: usize,
    pub filtered_out: usize,
}

impl Totals {
    pub fn count(&mut self, status: Status) {
        match status {
            Status::Passed => self.passed += 1,
            Status::Failed | Status::Error => self.failed += 1,
            Status::Skipped => self.ignored += 1,
        }
    }
}
