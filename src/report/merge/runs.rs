//! The files of one call of `cargo test` or nextest, with what they repeat kept once.

use std::collections::{BTreeMap, HashSet};
use std::time::SystemTime;

use crate::diagnostic::Problem;
use crate::report::{Stream, text};
use crate::result::{AttemptResult, Origin, OriginKind, Status, SuiteInfo};
use crate::result::{TestStepResult, TrialInfo, TrialResult};

pub(super) struct RunFiles {
    /// Of its earliest process.
    pub origin: Origin,
    pub files: usize,
    /// By their owners.
    pub targets: BTreeMap<String, TargetFiles>,
    /// An error for each of its files that lost more than the ends of trials.
    pub faults: Vec<TrialResult>,
    /// `cargo nextest list` leaves a listing too, and runs nothing.
    pub has_run: bool,
    pub is_dry: bool,
}

pub(super) struct TargetFiles {
    pub suite: SuiteInfo,
    source_files: HashSet<String>,
    /// The feature files in their order, from the process that knew the most of them.
    pub order: Vec<String>,
    /// By name, then by stress iteration and attempt.
    pub trials: BTreeMap<String, BTreeMap<(u32, u32), TrialResult>>,
    /// What nextest's listing said.
    pub ignored: Vec<TrialResult>,
    pub runnable: usize,
}

impl RunFiles {
    pub fn of(origin: &Origin) -> Self {
        let (targets, faults) = Default::default();
        Self { origin: origin.clone(), files: 0, targets, faults, has_run: false, is_dry: false }
    }

    pub fn add(&mut self, file: &str, mut suite: SuiteInfo, stream: Stream) {
        let Stream { planned, ended, unended, fault, .. } = stream;
        let (origin, sources) = (suite.origin.clone(), std::mem::take(&mut suite.sources));
        self.files += 1;
        self.origin.start = self.origin.start.min(origin.start);
        // The trials that never ended say as much, and nextest may have retried them.
        let is_told = !unended.is_empty() && ended.len() + unended.len() >= planned;
        self.faults.extend(fault.filter(|_| !is_told).map(|fault| faulty_file(file, &fault)));
        let target = self.targets.entry(origin.owner()).or_insert_with(|| TargetFiles::of(suite));
        if sources.len() > target.order.len() {
            target.order = sources.iter().map(|source| source.file.clone()).collect();
        }
        let new = sources.into_iter().filter(|it| target.source_files.insert(it.file.clone()));
        target.suite.sources.extend(new);
        if let OriginKind::Listing { runnable } = origin.kind {
            (target.ignored, target.runnable) = (ended, runnable);
            return;
        }
        self.has_run = true;
        self.is_dry |= origin.kind == OriginKind::DryRun;
        let unended = unended.into_values().map(|(info, start)| never_ended(info, start, file));
        for trial in ended.into_iter().chain(unended) {
            let processes = target.trials.entry(trial.info.name.clone()).or_default();
            processes.insert((origin.iteration, origin.attempt), trial);
        }
    }

    pub fn trials(&self) -> impl Iterator<Item = &TrialResult> {
        let of_names = self.targets.values().flat_map(|target| target.trials.values());
        of_names.filter_map(|processes| processes.values().next_back())
    }
}

impl TargetFiles {
    fn of(suite: SuiteInfo) -> Self {
        let (source_files, order, trials, ignored) = Default::default();
        Self { suite, source_files, order, trials, ignored, runnable: 0 }
    }
}

/// A trial counts by its last attempt; of stress iterations, by the first that failed.
pub(super) fn as_one(processes: BTreeMap<(u32, u32), TrialResult>) -> Option<TrialResult> {
    let mut iterations = BTreeMap::new();
    for ((iteration, _), mut trial) in processes {
        if let Some(earlier) = iterations.remove(&iteration) {
            add_retried(earlier, &mut trial);
        }
        iterations.insert(iteration, trial);
    }
    let decisive = |shown: TrialResult, next| if shown.status.is_failure() { shown } else { next };
    iterations.into_values().reduce(decisive)
}

/// Puts the attempts of an earlier process before those of `trial`.
fn add_retried(earlier: TrialResult, trial: &mut TrialResult) {
    let cause = text::cause(&earlier);
    let TrialResult { set_up, mut attempts, teardown, status, timing, .. } = earlier;
    // Every process but the first was given those before it, of which the last is its own.
    let mut last = attempts.pop().unwrap_or_else(|| AttemptResult::new(1, status, Vec::new()));
    last.status = status;
    last.steps = [set_up, last.steps, teardown].concat();
    if status.is_failure() && last.failed_steps().next().is_none() {
        last.steps.push(TestStepResult::of_runner(cause));
    }
    attempts.push(last);
    if trial.attempts.is_empty() {
        trial.attempts.push(AttemptResult::new(1, trial.status, Vec::new()));
    }
    attempts.append(&mut trial.attempts);
    attempts.iter_mut().zip(1..).for_each(|(attempt, number)| attempt.number = number);
    trial.attempts = attempts;
    trial.timing.start = timing.start;
    trial.timing.duration += timing.duration;
}

fn never_ended(info: TrialInfo, start: SystemTime, file: &str) -> TrialResult {
    let mut trial = TrialResult::new(info);
    trial.timing.start = start;
    let help = format!("its process crashed or was killed, or {file} was copied too early");
    trial.reject([Problem::new("this trial began and never ended").help(help)]);
    trial
}

pub(super) fn faulty_file(file: &str, fault: &str) -> TrialResult {
    let help = "run its trials again, or remove it if it is of no run that you mean to merge";
    error(format!("[{file}]"), vec![Problem::new(format!("{file} {fault}")).help(help)])
}

/// A trial that stands for what is wrong with the merge.
pub(super) fn error(name: String, problems: Vec<Problem>) -> TrialResult {
    let trial = TrialResult::new(TrialInfo { name, ..TrialInfo::new(0) });
    TrialResult { status: Status::Error, problems, ..trial }
}
