//! Tracks the state of each job of a run, and notifies the reporters when it changes.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::diagnostic::Problem;
use crate::interrupt;
use crate::report::Reporters;
use crate::result::{Timing, Totals, TrialInfo, TrialResult, Unstarted};
use crate::run::Activity;

/// Jobs are known here by their indexes in the order of starting.
pub(super) struct Board {
    /// The thread that sets a job's flag reports that job, so that it is reported exactly once.
    is_taken: Vec<bool>,
    /// The jobs that have a thread, with what each is doing.
    running: BTreeMap<usize, Arc<Activity>>,
    reporters: Reporters,
    /// The text of each failure by its trial's number, in case the run is cut short.
    failures: BTreeMap<usize, String>,
    clock: Box<dyn Fn() -> Timing + Send>,
}

/// Stands for a job that was still running, or had not started, when the run was cut short.
#[derive(Clone)]
pub(super) struct Unfinished {
    pub index: usize,
    /// A job that never started has none.
    pub activity: Option<Arc<Activity>>,
}

impl Board {
    pub fn new(jobs: usize, reporters: Reporters) -> Self {
        Self {
            is_taken: vec![false; jobs],
            running: BTreeMap::new(),
            reporters,
            failures: BTreeMap::new(),
            clock: Box::new(Timing::start()),
        }
    }

    /// Returns `None` if the job may not start, because the run is being cut short.
    pub fn start(
        &mut self,
        index: usize,
        activity: &Arc<Activity>,
        info: &TrialInfo,
    ) -> Option<()> {
        if interrupt::is_requested() {
            return None;
        }
        self.running.insert(index, Arc::clone(activity));
        self.reporters.trial_started(info);
        Some(())
    }

    /// Reports a job that its own thread has run. Returns `None` if it was taken away meanwhile.
    pub fn finish(&mut self, index: usize, trial: &TrialResult, text: Option<&str>) -> Option<()> {
        if std::mem::replace(&mut self.is_taken[index], true) {
            return None;
        }
        self.report(trial, text);
        Some(())
    }

    /// Notes that the job's thread has left it.
    pub fn forget(&mut self, index: usize) {
        self.running.remove(&index);
    }

    pub fn running(&self) -> impl Iterator<Item = (usize, &Arc<Activity>)> {
        self.running.iter().map(|(index, activity)| (*index, activity))
    }

    /// Takes every job that has not been reported, so that no thread can report it any more.
    pub fn take_unfinished(&mut self) -> Vec<Unfinished> {
        let mut unfinished = Vec::new();
        for (index, is_taken) in self.is_taken.iter_mut().enumerate() {
            if !std::mem::replace(is_taken, true) {
                unfinished.push(Unfinished { index, activity: self.running.get(&index).cloned() });
            }
        }
        unfinished
    }

    /// Reports a trial that has started. `text` is what the console shows of a failure.
    pub fn report(&mut self, trial: &TrialResult, text: Option<&str>) {
        self.reporters.trial_ended(trial);
        if let Some(text) = text {
            let name = &trial.info.name;
            self.failures.insert(trial.info.number, format!("---- {name} ----\n{text}\n\n"));
        }
    }

    /// Reports a trial that no thread has started.
    pub fn report_unstarted(&mut self, trial: &TrialResult, text: Option<&str>) {
        self.reporters.trial_started(&trial.info);
        self.report(trial, text);
    }

    pub fn report_in_brief(&mut self, unstarted: &Unstarted) {
        self.reporters.trials_never_started(unstarted);
    }

    pub fn totals(&self) -> Totals {
        self.reporters.totals()
    }

    /// Returns the failures as libtest-mimic would have printed them at the end.
    pub fn failures_so_far(&self) -> String {
        let failures: String = self.failures.values().map(String::as_str).collect();
        if failures.is_empty() {
            return failures;
        }
        format!("\n\nfailures:\n\n{}\n", failures.trim_end())
    }

    pub fn end(&mut self) -> Result<Totals, Vec<Problem>> {
        self.reporters.end((self.clock)())
    }
}
