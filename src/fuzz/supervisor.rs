//! Gives each property its share of the time, watches its workers, and takes over their result.

use std::process;
use std::sync::Mutex;
use std::time::{Duration, Instant};
use std::{io, thread};

use super::build::{Instrumented, instrumented_copy};
use super::pace::{SearchProgress, request_stop};
use super::progress::ProgressLine;
use super::terms::{SearchEnd, SearchTerms, TestTarget};
use crate::diagnostic::Problem;
use crate::interrupt;
use crate::property::{Crash, Launcher, PropertyTrial, SearchTask, Task};
use crate::property::{WorkerExit, WorkerProcess};
use crate::result::{PropertyResult, Status, TrialResult};
use crate::sync::lock;

/// A sample that runs for longer is a hang, unless its scenario has a timeout of its own.
const PATIENCE: Duration = Duration::from_secs(10);
const POLL: Duration = Duration::from_millis(20);
/// This is less than an interrupted run waits for a trial.
const MAX_WAIT_AFTER_INTERRUPT: Duration = Duration::from_millis(700);

pub(crate) struct Supervisor {
    copy: Instrumented,
    workers: usize,
    /// It stays locked during a search, so that properties take turns.
    budget: Mutex<Budget>,
}

struct Budget {
    time: Duration,
    /// How many properties have yet to get their share of the time.
    properties: u32,
}

/// How the workers of one search ended. After an interrupt, some may be missing.
struct Exits {
    exits: Vec<WorkerExit>,
    /// How many samples they ran in all.
    runs: u64,
}

impl Supervisor {
    /// Builds the instrumented copy. The `properties` will share `time`, and each gets `workers`.
    pub fn build(
        test: &TestTarget,
        time: Duration,
        properties: usize,
        workers: usize,
    ) -> Result<Self, Problem> {
        let budget = Mutex::new(Budget { time, properties: properties as u32 });
        Ok(Self { copy: instrumented_copy(test)?, workers, budget })
    }

    pub fn search(&self, trial: &PropertyTrial, terms: &SearchTerms) -> SearchEnd {
        let mut budget = lock(&self.budget);
        let time = budget.time / budget.properties.max(1);
        let launcher = Launcher {
            binary: self.copy.binary.clone(),
            folder: self.copy.target_folder.join(format!("search-{}", process::id())),
            trial: trial.name.clone(),
            patience: (!terms.has_timeout).then_some(PATIENCE),
        };
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let wanted = self.workers.max(trial.settings.workers);
        let workers = if terms.runs_alone { 1 } else { wanted.min(cores) };
        let rounded = Duration::from_millis(time.as_millis() as u64);
        let plural = if workers == 1 { "" } else { "s" };
        (terms.print)(&format!("fuzzing for {rounded:?} with {workers} worker{plural}"));

        let started = Instant::now();
        let task = SearchTask { time, own_crates: self.copy.own_crates.clone() };
        let exits = watch(&launcher, workers, &task, ProgressLine::new(terms.print));
        budget.time -= started.elapsed().min(time);
        budget.properties = budget.properties.saturating_sub(1);
        match exits {
            Ok(exits) => conclude(exits, trial, &launcher),
            Err(error) => failed(format!("cannot run the instrumented copy: {error}")),
        }
    }
}

/// Starts the workers and waits for them. Once one has anything but a pass, the others are stopped.
fn watch(
    launcher: &Launcher,
    count: usize,
    task: &SearchTask,
    mut line: ProgressLine,
) -> io::Result<Exits> {
    launcher.clear_folder()?;
    let workers = (0..count).map(|number| launcher.start(number, Task::Search(task.clone())));
    let mut workers = workers.collect::<io::Result<Vec<_>>>()?;
    let mut exits: Vec<Option<WorkerExit>> = workers.iter().map(|_| None).collect();
    let mut interrupted: Option<Instant> = None;
    while exits.iter().any(Option::is_none)
        && interrupted.is_none_or(|since| since.elapsed() < MAX_WAIT_AFTER_INTERRUPT)
    {
        thread::sleep(POLL);
        for (worker, exit) in workers.iter_mut().zip(&mut exits).filter(|(_, it)| it.is_none()) {
            *exit = worker.poll()?;
        }
        if interrupt::is_requested() {
            interrupted.get_or_insert_with(Instant::now);
        }
        if interrupted.is_some() || exits.iter().flatten().any(|it| rank(it) != Rank::Pass) {
            request_stop(&launcher.folder);
        } else if line.is_due() && exits.iter().all(Option::is_none) {
            line.show(&progress_of(&workers));
        }
    }
    let progress = progress_of(&workers);
    line.show(&progress);
    let runs = progress.iter().map(|worker| worker.runs).sum();
    Ok(Exits { exits: exits.into_iter().flatten().collect(), runs })
}

fn progress_of(workers: &[WorkerProcess]) -> Vec<SearchProgress> {
    let of_worker = |worker: &WorkerProcess| {
        let published = SearchProgress::of(&worker.assignment);
        // A worker that died could not publish its last runs, but its journal counted them.
        let runs = if worker.has_reported() { published.runs } else { worker.runs };
        SearchProgress { runs, ..published }
    };
    workers.iter().map(of_worker).collect()
}

/// Of several workers' exits, the one that comes first in this order decides the trial.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Failure,
    Crash,
    Lost,
    /// This comes late, since a worker that was stopped before its first sample has an error too.
    Error,
    Pass,
}

fn rank(exit: &WorkerExit) -> Rank {
    match exit {
        WorkerExit::Reported(result) if result.status == Status::Failed => Rank::Failure,
        WorkerExit::Reported(result) if result.status == Status::Passed => Rank::Pass,
        WorkerExit::Reported(_) => Rank::Error,
        WorkerExit::Stopped { .. } => Rank::Crash,
        WorkerExit::Lost { .. } => Rank::Lost,
    }
}

fn conclude(
    Exits { mut exits, runs }: Exits,
    trial: &PropertyTrial,
    launcher: &Launcher,
) -> SearchEnd {
    exits.sort_by_key(rank);
    let mut exits = exits.into_iter();
    match exits.next() {
        Some(WorkerExit::Reported(result)) => SearchEnd::Reported(joined(result, exits)),
        Some(WorkerExit::Stopped { sample, ending }) => {
            match Crash::new(trial, &sample, runs.saturating_sub(1), ending) {
                Some(crash) => SearchEnd::Crashed(Box::new(crash.verdict(trial, launcher))),
                None => failed("a sample ended the instrumented copy, and its journal too".into()),
            }
        }
        Some(WorkerExit::Lost { status, output }) => {
            failed(format!("the instrumented copy ended without a result ({status}):\n{output}"))
        }
        None => failed("the search was interrupted".into()),
    }
}

fn failed(message: String) -> SearchEnd {
    SearchEnd::Failed(Problem::new(message))
}

/// Returns the `deciding` result. If it is a pass, the samples of the `others` are added to it.
fn joined(
    mut deciding: Box<TrialResult>,
    others: impl Iterator<Item = WorkerExit>,
) -> Box<TrialResult> {
    if let (Status::Passed, Some(sum)) = (deciding.status, &mut deciding.property) {
        for other in others {
            if let WorkerExit::Reported(other) = other
                && let Some(other) = other.property
            {
                add_samples(sum, other);
            }
        }
    }
    if let Some(reason) = deciding.reason_to_skip.take() {
        let message = format!("nothing was searched, since the trial was skipped: {reason}");
        deciding.reject([Problem::new(message)]);
    }
    deciding
}

fn add_samples(sum: &mut PropertyResult, other: PropertyResult) {
    sum.passed += other.passed;
    sum.discarded += other.discarded;
    sum.retried += other.retried;
    for (ours, theirs) in sum.commands.iter_mut().zip(other.commands) {
        ours.ran += theirs.ran;
        ours.skipped += theirs.skipped;
    }
    for (label, count) in other.distribution {
        match sum.distribution.iter_mut().find(|(known, _)| *known == label) {
            Some((_, known)) => *known += count,
            None => sum.distribution.push((label, count)),
        }
    }
    sum.distribution.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
}
