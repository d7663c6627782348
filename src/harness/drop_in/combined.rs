//! Gives all the runs of one `main` one report of each kind, and one total.
//!
//! No run can know whether another will follow. So the results of all are kept, and the report
//! files are written again from them when a run ends. With many runs that would take quadratic
//! time, so a run that adds little leaves the writing to a later one, or to the end of the process.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::{Duration, SystemTime};

use crate::cli::{Options, Project, ReportFormat};
use crate::diagnostic::Problem;
use crate::harness::invocation::Invocation;
use crate::harness::reports::{ReportPaths, describe, open_files};
use crate::interrupt;
use crate::report::{Reporter, Terminal, text};
use crate::result::{OriginKind, RunInfo, RunResult, SuiteInfo, Timing, Totals};
use crate::result::{TrialInfo, TrialResult, Unstarted};
use crate::sync::lock;

/// The files are rewritten once the results have grown by a quarter.
const GROWTH_THAT_IS_WRITTEN: usize = 4;

static COMBINED: Mutex<Option<Combined>> = Mutex::new(None);

struct Combined {
    paths: ReportPaths,
    terminal: Terminal,
    /// Standard output is for people, so the total goes there.
    shows_total: bool,
    /// This has the first run's origin, and the files and steps of all runs.
    suite: SuiteInfo,
    /// The keys are the number of the run and the number of the trial in it.
    results: BTreeMap<(usize, usize), TrialResult>,
    totals: Totals,
    /// The totals that the files show, once they have been written.
    written: Option<Totals>,
    ended_runs: usize,
    end: SystemTime,
}

/// One run's part in the combined reports.
#[derive(Clone)]
pub(super) struct Share {
    run: usize,
    keeps_results: bool,
}

/// Adds a run. The first one claims the files `reports`, which may fail.
pub(super) fn join(
    reports: BTreeMap<ReportFormat, PathBuf>,
    invocation: &Invocation,
) -> (Share, Option<Problem>) {
    let share = Share { run: invocation.suite_number, keeps_results: !reports.is_empty() };
    let mut problem = None;
    lock(&COMBINED).get_or_insert_with(|| {
        let options = Options { reports, ..Options::default() };
        let paths;
        (paths, problem) =
            ReportPaths::claim(&Invocation { options, project: Project::current(), ..*invocation });
        Combined {
            paths,
            terminal: invocation.terminal,
            shows_total: invocation.options.format.is_for_people(),
            suite: SuiteInfo::empty(describe::origin(kind_of(&invocation.options), invocation)),
            results: BTreeMap::new(),
            totals: Totals::default(),
            written: None,
            ended_runs: 0,
            end: SystemTime::now(),
        }
    });
    (share, problem)
}

fn kind_of(options: &Options) -> OriginKind {
    if options.dry_run { OriginKind::DryRun } else { OriginKind::Run }
}

/// Writes what is not yet written and prints the total. Says whether the process may pass.
pub(super) fn finish() -> bool {
    let Some(mut combined) = lock(&COMBINED).take() else { return true };
    let is_behind = combined.written.is_some_and(|written| written != combined.totals);
    let written = if is_behind { combined.write() } else { Ok(()) };
    if let Err(problem) = &written {
        combined.terminal.err(&text::errors(std::slice::from_ref(problem)));
    }
    // Only Unix can suppress a run's own total. Elsewhere a single run has printed it already.
    let is_unshown = combined.ended_runs > usize::from(!cfg!(unix));
    // A run that is cut short prints a summary of its own.
    if combined.shows_total && is_unshown && !interrupt::is_requested() {
        combined.terminal.out(&text::total(combined.totals, combined.duration()));
    }
    written.is_ok()
}

impl Share {
    /// Records a run that could not start, or the reports would show only the earlier runs' passes.
    pub fn add_failed_start(&self, problems: &[Problem]) {
        let name = format!("[start-up of run {}]", self.run);
        let mut trial = TrialResult::new(TrialInfo { name, ..TrialInfo::new(0) });
        trial.reject(problems.iter().cloned());
        self.add(&trial);
        // The process has shown `problems`, and fails anyway.
        with_combined(|combined| combined.write().ok());
    }

    fn add(&self, trial: &TrialResult) {
        with_combined(|combined| {
            combined.totals.count(trial.status);
            if self.keeps_results {
                combined.results.insert((self.run, trial.info.number), trial.clone());
            }
        });
    }
}

fn with_combined<T>(change: impl FnOnce(&mut Combined) -> T) -> Option<T> {
    lock(&COMBINED).as_mut().map(change)
}

impl Reporter for Share {
    fn wants_details(&self) -> bool {
        self.keeps_results
    }

    fn documents_the_suite(&self) -> bool {
        self.keeps_results
    }

    fn run_started(&mut self, run: &RunInfo) -> Result<(), Problem> {
        with_combined(|combined| {
            combined.totals.filtered_out += run.filtered_out;
            let (all, new) = (&mut combined.suite, &run.suite);
            add_new(&mut all.sources, &new.sources, |source| source.file.clone());
            add_new(&mut all.definitions, &new.definitions, Clone::clone);
            add_new(&mut all.parameter_types, &new.parameter_types, Clone::clone);
            add_new(&mut all.hooks, &new.hooks, Clone::clone);
        });
        Ok(())
    }

    fn trial_ended(&mut self, trial: &TrialResult) {
        self.add(trial);
    }

    fn trials_never_started(&mut self, unstarted: &Unstarted) {
        unstarted.summaries().for_each(|(summary, _)| self.add(&summary));
    }

    fn run_ended(&mut self, _: &RunResult) -> Result<(), Problem> {
        let ended = with_combined(|combined| {
            combined.ended_runs += 1;
            combined.end = SystemTime::now();
            if combined.is_due() { combined.write() } else { Ok(()) }
        });
        ended.unwrap_or(Ok(()))
    }
}

fn add_new<T: Clone, K: Eq + std::hash::Hash>(all: &mut Vec<T>, new: &[T], key: fn(&T) -> K) {
    let known: HashSet<_> = all.iter().map(key).collect();
    all.extend(new.iter().filter(|item| !known.contains(&key(item))).cloned());
}

impl Combined {
    /// Says whether to rewrite the files. The first failure always does, in case the process is
    /// killed.
    fn is_due(&self) -> bool {
        let count = |totals: Totals| totals.passed + totals.failed + totals.ignored;
        self.written.is_none_or(|written| {
            (written.failed == 0 && self.totals.failed > 0)
                || (count(self.totals) - count(written)) * GROWTH_THAT_IS_WRITTEN >= count(written)
                || interrupt::is_requested()
        })
    }

    fn duration(&self) -> Duration {
        self.end.duration_since(self.suite.origin.start).unwrap_or_default()
    }

    fn write(&mut self) -> Result<(), Problem> {
        self.written = Some(self.totals);
        let owner = self.suite.origin.owner();
        let renumbered = self.results.values().enumerate().map(|(number, trial)| {
            let mut trial = trial.clone();
            trial.info.number = number;
            trial.info.owner.clone_from(&owner);
            trial
        });
        let run = RunInfo {
            filtered_out: self.totals.filtered_out,
            ..RunInfo::new(self.suite.clone(), self.results.len())
        };
        let timing = Timing { start: self.suite.origin.start, duration: self.duration() };
        let replayed = open_files(&self.paths).replay(&run, renumbered, timing);
        replayed.map(drop).map_err(|mut problems| problems.remove(0))
    }
}
