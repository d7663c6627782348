//! Gives each property its share of the time, watches its workers, and collects their results.

use std::process;
use std::sync::Mutex;
use std::time::{Duration, Instant};
use std::{io, thread};

use super::build::{Instrumented, instrumented_copy};
use super::outcome::{SearchOutcome, failed, is_pass};
use super::pace::{SearchProgress, request_stop};
use super::progress::ProgressLine;
use super::terms::{SearchEnd, SearchTerms, TestTarget};
use crate::diagnostic::Problem;
use crate::interrupt;
use crate::property::{Launcher, PropertyTrial, SearchTask, Task};
use crate::property::{WorkerExit, WorkerProcess};
use crate::sync::lock;

/// A sample that runs for longer is a hang, unless its scenario has a timeout of its own.
const PATIENCE: Duration = Duration::from_secs(10);
const POLL: Duration = Duration::from_millis(20);
/// This is shorter than the time for which an interrupted run waits for a trial.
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

/// Holds the exits of workers that were started together. After an interrupt, some may be missing.
struct Round {
    exits: Vec<WorkerExit>,
    progress: Vec<SearchProgress>,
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
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let wanted = self.workers.max(trial.settings.workers);
        let workers = if terms.runs_alone { 1 } else { wanted.min(cores) };
        let rounded = Duration::from_millis(time.as_millis() as u64);
        let plural = if workers == 1 { "" } else { "s" };
        (terms.print)(&format!("fuzzing for {rounded:?} with {workers} worker{plural}"));

        let started = Instant::now();
        let end = self.search_in_rounds(trial, terms, workers, time);
        budget.time -= started.elapsed().min(time);
        budget.properties = budget.properties.saturating_sub(1);
        end.unwrap_or_else(|error| failed(format!("cannot run the instrumented copy: {error}")))
    }

    /// A crash ends a round. Under `--keep-going`, the next starts from the corpus with new workers.
    ///
    /// A worker that crashes cannot report the failures that it has stored. The next round replays
    /// them, so one more round follows a crash even if the time is up.
    fn search_in_rounds(
        &self,
        trial: &PropertyTrial,
        terms: &SearchTerms,
        workers: usize,
        time: Duration,
    ) -> io::Result<SearchEnd> {
        let launcher = || Launcher {
            binary: self.copy.binary.clone(),
            folder: self.copy.folder.join(format!("search-{}", process::id())),
            trial: trial.name.clone(),
            patience: (!terms.has_timeout).then_some(PATIENCE),
        };
        let deadline = Instant::now() + time;
        let mut line = ProgressLine::new(terms.print);
        let mut outcome = SearchOutcome::default();
        let mut task = SearchTask { time, round: 0, own_crates: self.copy.own_crates.clone() };
        loop {
            let is_last = task.time.is_zero();
            let round = watch(&launcher(), workers, &task, &mut line)?;
            let has_crashed = outcome.add(round.exits, &round.progress, trial, &launcher);
            task.time = deadline.saturating_duration_since(Instant::now());
            task.round += 1;
            let goes_on = has_crashed && trial.settings.keeps_going && !is_last;
            if !goes_on || interrupt::is_requested() {
                line.show(&round.progress);
                // A search that ended early at a failure has too little coverage to judge the
                // generators by.
                if task.time.is_zero() || !outcome.has_find() {
                    line.show_least_covered(&round.progress);
                }
                return Ok(outcome.end());
            }
        }
    }
}

/// Starts the workers and waits for them. Once one has anything but a pass, the others are stopped.
fn watch(
    launcher: &Launcher,
    count: usize,
    task: &SearchTask,
    line: &mut ProgressLine,
) -> io::Result<Round> {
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
            worker.news().iter().for_each(|news| line.show_news(news));
        }
        if interrupt::is_requested() {
            interrupted.get_or_insert_with(Instant::now);
        }
        if interrupted.is_some() || exits.iter().flatten().any(|it| !is_pass(it)) {
            request_stop(&launcher.folder);
        } else if line.is_due() && exits.iter().all(Option::is_none) {
            line.show(&progress_of(&workers));
        }
    }
    Ok(Round { exits: exits.into_iter().flatten().collect(), progress: progress_of(&workers) })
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
