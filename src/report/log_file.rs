//! `--logfile`: a line for each trial, as libtest writes it.

use std::collections::BTreeMap;

use super::{Destination, Reporter, libtest_word};
use crate::diagnostic::Problem;
use crate::result::{RunResult, TrialResult};

pub(crate) struct LogFile {
    destination: Destination,
    /// The keys are the trials' numbers.
    lines: BTreeMap<usize, String>,
}

impl LogFile {
    pub fn new(destination: Destination) -> Self {
        Self { destination, lines: BTreeMap::new() }
    }
}

impl Reporter for LogFile {
    fn trial_ended(&mut self, trial: &TrialResult) {
        let line = format!("{} {}\n", libtest_word(trial.status), trial.info.name);
        self.lines.insert(trial.info.number, line);
    }

    fn run_ended(&mut self, _: &RunResult) -> Result<(), Problem> {
        self.destination.write(self.lines.values().cloned().collect::<String>().as_bytes())
    }
}
