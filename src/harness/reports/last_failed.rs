//! Keeps the log of failures that `--last-failed` reads up to date.

use std::collections::HashSet;

use crate::diagnostic::Problem;
use crate::harness::invocation::Invocation;
use crate::report::Reporter;
use crate::result::{RunResult, Status, TrialResult};
use crate::select::{FailureLog, Selection};

pub(in crate::harness) struct RememberFailures {
    log: FailureLog,
    run: String,
    passed: HashSet<String>,
    /// A skip says nothing about a trial, so it keeps the state that it had before this run.
    skipped: HashSet<String>,
    /// These trials have failed before, and are no longer in the suite.
    vanished: Vec<String>,
}

impl RememberFailures {
    /// Marks the trials that are about to run as failed, until this run says otherwise.
    pub fn begin(selection: &Selection, run: &str, invocation: &Invocation) -> Self {
        let log = invocation.failure_log();
        let runnable = selection.entries.iter();
        let runnable = runnable.filter(|entry| entry.reason_to_skip(&invocation.options).is_none());
        log.add(run, runnable.map(|entry| entry.name.as_str()));
        Self {
            log,
            run: run.to_owned(),
            passed: HashSet::new(),
            skipped: HashSet::new(),
            vanished: selection.vanished.clone(),
        }
    }
}

impl Reporter for RememberFailures {
    fn trial_ended(&mut self, trial: &TrialResult) {
        match trial.status {
            Status::Passed => self.passed.insert(trial.info.name.clone()),
            Status::Skipped => self.skipped.insert(trial.info.name.clone()),
            Status::Failed | Status::Error => return,
        };
    }

    fn run_ended(&mut self, _: &RunResult) -> Result<(), Problem> {
        self.passed.extend(self.vanished.drain(..));
        let is_own_skip = |run: &str, trial: &str| run == self.run && self.skipped.contains(trial);
        self.log.retain(|run, trial| !self.passed.contains(trial) && !is_own_skip(run, trial));
        Ok(())
    }
}
