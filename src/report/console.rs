//! What a person reads besides libtest-mimic's own lines: remarks on passes, times, warnings
//! and the snippets for undefined steps.
//!
//! They are kept until the run ends, so that parallel trials never interleave.

use std::collections::{BTreeMap, HashSet};

use super::{Reporter, Terminal, text};
use crate::diagnostic::Problem;
use crate::result::{RunResult, Status, TrialResult, Unstarted};
use crate::step::Snippets;

#[derive(Default)]
pub(crate) struct Console {
    terminal: Terminal,
    /// This is off when a program reads standard output.
    shows_remarks: bool,
    is_verbose: bool,
    shows_times: bool,
    /// The keys are the trials' numbers.
    kept: BTreeMap<usize, TrialRemarks>,
    snippets: Snippets,
}

struct TrialRemarks {
    remark: Option<String>,
    warnings: Vec<Problem>,
}

impl Console {
    pub fn new(terminal: Terminal, is_verbose: bool, shows_times: bool) -> Self {
        Self { terminal, shows_remarks: true, is_verbose, shows_times, ..Self::default() }
    }

    pub fn warnings_only(terminal: Terminal) -> Self {
        Self { terminal, ..Self::default() }
    }

    fn remark(&self, trial: &TrialResult) -> Option<String> {
        let remark = text::remark(trial, self.is_verbose);
        let is_timed = self.shows_times || (self.is_verbose && remark.is_some());
        let time = (is_timed && trial.status != Status::Skipped)
            .then(|| format!(" <{}>", text::seconds(trial.timing.duration)));
        let name = &trial.info.name;
        match remark {
            Some(remark) => {
                Some(format!("---- {name}{} ----\n{remark}\n", time.unwrap_or_default()))
            }
            None => time.map(|time| format!("{name}{time}")),
        }
    }
}

impl Reporter for Console {
    fn wants_details(&self) -> bool {
        self.is_verbose
    }

    fn trial_ended(&mut self, trial: &TrialResult) {
        trial.snippets.iter().for_each(|snippet| self.snippets.add(trial.info.number, snippet));
        let remark = if self.shows_remarks { self.remark(trial) } else { None };
        if remark.is_some() || !trial.warnings.is_empty() {
            let warnings = trial.warnings.clone();
            self.kept.insert(trial.info.number, TrialRemarks { remark, warnings });
        }
    }

    /// They have no remarks and no warnings.
    fn trials_never_started(&mut self, _: &Unstarted) {}

    fn run_ended(&mut self, _: &RunResult) -> Result<(), Problem> {
        // Every row of an outline repeats the warnings of its steps, so each is shown once.
        let mut shown = HashSet::new();
        for TrialRemarks { remark, warnings } in self.kept.values() {
            remark.iter().for_each(|remark| self.terminal.out(remark));
            for warning in warnings.iter().map(text::warning) {
                if shown.insert(warning.clone()) {
                    self.terminal.err(&warning);
                }
            }
        }
        if let Some((sentence, code)) = self.snippets.block() {
            let print = if self.shows_remarks { Terminal::out } else { Terminal::err };
            print(self.terminal, &format!("{sentence}\n\n{code}\n"));
        }
        Ok(())
    }
}
