//! What a supervisor asks of one process of the instrumented copy, and how that one answers.

use std::path::PathBuf;
use std::time::Duration;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use crate::atomic_file::write_atomically;
use crate::diagnostic::Problem;
use crate::harness::options::{Format, Ignored, Options, variable};
use crate::harness::report_paths::ReportPaths;
use crate::report::Reporter;
use crate::result::{RunResult, TrialResult};
use crate::sample::domain::Sample;

/// Names the file of an assignment.
pub(super) const VARIABLE: &str = "GHERKIN_TRIALS_ASSIGNMENT";

#[derive(Clone, Serialize, Deserialize)]
pub(in crate::harness) struct Assignment {
    pub trial: String,
    /// Shared by the processes of one search.
    pub folder: PathBuf,
    pub worker: usize,
    pub time: Duration,
    /// As [`Instrumented`](super::build::Instrumented) has them.
    pub own_crates: Option<Vec<String>>,
    /// In place of a search: only to see whether this ends the process.
    pub only: Option<Sample>,
}

impl Assignment {
    pub fn of_this_process() -> Option<Self> {
        serde_json::from_slice(&fs::read(variable(VARIABLE)?).ok()?).ok()
    }

    pub fn write(&self) -> io::Result<PathBuf> {
        let path = self.folder.join(format!("assignment-{}", self.worker));
        fs::write(&path, serde_json::to_vec(self)?).map(|()| path)
    }

    pub fn result_file(&self) -> PathBuf {
        self.folder.join(format!("result-{}", self.worker))
    }

    /// The process has its supervisor's options. It runs one trial of those, and writes no report.
    pub fn narrow(&self, options: &mut Options) {
        (options.filters, options.exact) = (vec![self.trial.clone()], true);
        (options.skips, options.ignored) = (Vec::new(), Ignored::Include);
        options.reports = ReportPaths::default();
        options.format = Format::Terse;
    }
}

impl Reporter for Assignment {
    fn wants_details(&self) -> bool {
        true
    }

    /// The supervisor reports a result that does not arrive.
    fn trial_ended(&mut self, trial: &TrialResult) {
        if trial.info.name == self.trial
            && let Ok(json) = serde_json::to_vec(trial)
        {
            write_atomically(&self.result_file(), &json).ok();
        }
    }

    fn run_ended(&mut self, _: &RunResult) -> Result<(), Problem> {
        Ok(())
    }
}
