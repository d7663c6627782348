//! The trait of a report format, and the type that takes a set of formats through a run.

use crate::diagnostic::Problem;
use crate::result::{RunInfo, RunResult, Timing, Totals, TrialInfo, TrialResult, Unstarted};

/// One format of report.
///
/// # The order of calls
///
/// `run_started` comes first and `run_ended` last, once each. Between them, every trial gets
/// `trial_started` and later `trial_ended`. Trials that run in parallel overlap, but two calls
/// never do. Only a property's pickle may differ between the two. A run that is cut short may also
/// report many trials at once, through `trials_never_started` alone.
pub(crate) trait Reporter: Send {
    /// Whether it shows the scenario, steps and times of a plain pass, which cost time to keep.
    fn wants_details(&self) -> bool {
        false
    }

    /// Whether it also needs the suite's files and code, and a pickle for each trial.
    fn documents_the_suite(&self) -> bool {
        false
    }

    /// An error stops the run before its first trial.
    fn run_started(&mut self, _run: &RunInfo) -> Result<(), Problem> {
        Ok(())
    }

    fn trial_started(&mut self, _trial: &TrialInfo) {}

    fn trial_ended(&mut self, trial: &TrialResult);

    /// A format that spends more than a few microseconds on a trial should summarise these.
    fn trials_never_started(&mut self, unstarted: &Unstarted) {
        for trial in unstarted.results() {
            self.trial_started(&trial.info);
            self.trial_ended(&trial);
        }
    }

    /// An error fails the run.
    fn run_ended(&mut self, run: &RunResult) -> Result<(), Problem>;
}

/// Passes each event of a run to every reporter, and counts the trials.
#[derive(Default)]
pub(crate) struct Reporters {
    reporters: Vec<Box<dyn Reporter>>,
    totals: Totals,
}

impl Reporters {
    pub fn of(reporter: impl Reporter + 'static) -> Self {
        let mut reporters = Self::default();
        reporters.add(reporter);
        reporters
    }

    pub fn add(&mut self, reporter: impl Reporter + 'static) {
        self.reporters.push(Box::new(reporter));
    }

    /// See [`Reporter::wants_details`].
    pub fn wants_details(&self) -> bool {
        self.reporters.iter().any(|reporter| reporter.wants_details())
    }

    /// See [`Reporter::documents_the_suite`].
    pub fn documents_the_suite(&self) -> bool {
        self.reporters.iter().any(|reporter| reporter.documents_the_suite())
    }

    pub fn start(&mut self, run: &RunInfo) -> Result<(), Problem> {
        self.totals.filtered_out = run.filtered_out;
        self.reporters.iter_mut().try_for_each(|reporter| reporter.run_started(run))
    }

    pub fn trial_started(&mut self, trial: &TrialInfo) {
        self.reporters.iter_mut().for_each(|reporter| reporter.trial_started(trial));
    }

    pub fn trial_ended(&mut self, trial: &TrialResult) {
        self.totals.count(trial.status);
        self.reporters.iter_mut().for_each(|reporter| reporter.trial_ended(trial));
    }

    pub fn trials_never_started(&mut self, unstarted: &Unstarted) {
        unstarted.trials.iter().for_each(|trial| self.totals.count(trial.status()));
        self.reporters.iter_mut().for_each(|reporter| reporter.trials_never_started(unstarted));
    }

    /// Returns the counts of the trials that have ended so far.
    pub fn totals(&self) -> Totals {
        self.totals
    }

    /// Ends every report, even after one that cannot be written. Later calls reach no reporter.
    pub fn end(&mut self, timing: Timing) -> Result<Totals, Vec<Problem>> {
        let result = RunResult { totals: self.totals, timing };
        let reporters = self.reporters.drain(..);
        let problems: Vec<_> = reporters.filter_map(|mut it| it.run_ended(&result).err()).collect();
        if problems.is_empty() { Ok(self.totals) } else { Err(problems) }
    }

    /// Reports a whole run whose results are known already.
    pub fn replay(
        mut self,
        run: &RunInfo,
        trials: impl IntoIterator<Item = TrialResult>,
        timing: Timing,
    ) -> Result<Totals, Vec<Problem>> {
        self.start(run).map_err(|problem| vec![problem])?;
        for trial in trials {
            self.trial_started(&trial.info);
            self.trial_ended(&trial);
        }
        self.end(timing)
    }
}

impl Extend<Box<dyn Reporter>> for Reporters {
    fn extend<T: IntoIterator<Item = Box<dyn Reporter>>>(&mut self, reporters: T) {
        self.reporters.extend(reporters);
    }
}
