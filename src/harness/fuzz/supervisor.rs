//! Gives each property its share of the time, watches its workers, and takes over their result.

use std::path::PathBuf;
use std::process::{self, ExitStatus};
use std::sync::Mutex;
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use super::assignment::Assignment;
use super::build::Instrumented;
use super::child::{Child, ChildExit};
use super::progress::ProgressLine;
use crate::diagnostic::Problem;
use crate::fuzz::{Crash, request_stop};
use crate::harness::execute::Executor;
use crate::interrupt;
use crate::plan::Directives;
use crate::property::PreparedProperty;
use crate::result::{PropertyResult, Status, TrialResult};
use crate::sample::domain::Sample;
use crate::sync::lock;

/// A sample that runs for longer is a hang, unless its scenario has a timeout of its own.
const PATIENCE: Duration = Duration::from_secs(10);
const POLL: Duration = Duration::from_millis(20);
/// Less than an interrupted run waits for a trial.
const AFTER_INTERRUPT: Duration = Duration::from_millis(700);

pub(in crate::harness) struct Supervisor {
    copy: Instrumented,
    workers: usize,
    /// The time that is left, and the properties that have yet to get their share.
    left: Mutex<(Duration, u32)>,
}

/// The search of one property.
struct Watch<'a> {
    copy: &'a Instrumented,
    assignment: Assignment,
    patience: Option<Duration>,
}

impl Supervisor {
    pub(super) fn new(
        copy: Instrumented,
        time: Duration,
        properties: usize,
        workers: usize,
    ) -> Self {
        Self { copy, workers, left: Mutex::new((time, properties as u32)) }
    }

    pub fn search(
        &self,
        executor: &Executor,
        property: &PreparedProperty,
        directives: &Directives,
        trial: &mut TrialResult,
    ) {
        let mut left = lock(&self.left);
        let (time, folder) = (left.0 / left.1.max(1), self.folder());
        let (name, own_crates) = (trial.info.name.clone(), self.copy.own_crates.clone());
        let assignment =
            Assignment { trial: name, folder, worker: 0, time, own_crates, only: None };
        let patience = executor.timeout_of(directives).is_none().then_some(PATIENCE);
        let watch = Watch { copy: &self.copy, assignment, patience };
        let workers = self.workers_for(directives);
        let (shown, plural) =
            (Duration::from_millis(time.as_millis() as u64), if workers == 1 { "" } else { "s" });
        executor.terminal.err(&format!("fuzzing for {shown:?} with {workers} worker{plural}"));
        let started = Instant::now();
        let exits = watch.run(workers, ProgressLine::new(executor.terminal));
        *left = (left.0 - started.elapsed().min(time), left.1.saturating_sub(1));
        match exits {
            Ok((exits, runs)) => {
                watch.conclude(exits, runs, executor, (property, directives), trial)
            }
            Err(error) => {
                trial.reject([Problem::new(format!("cannot run the instrumented copy: {error}"))])
            }
        }
        fs::remove_dir_all(&watch.assignment.folder).ok();
    }

    fn folder(&self) -> PathBuf {
        self.copy.target_folder.join(format!("search-{}", process::id()))
    }

    fn workers_for(&self, directives: &Directives) -> usize {
        if directives.is_exclusive || !directives.serial.is_empty() {
            return 1;
        }
        let cores = thread::available_parallelism().map_or(1, usize::from);
        self.workers.max(directives.property.workers).min(cores)
    }
}

impl Watch<'_> {
    fn start(&self, assignments: impl Iterator<Item = Assignment>) -> io::Result<Vec<Child>> {
        fs::remove_dir_all(&self.assignment.folder).ok();
        fs::create_dir_all(&self.assignment.folder)?;
        assignments.map(|assignment| Child::start(&self.copy.binary, assignment)).collect()
    }

    /// How the workers ended, and their runs in all. After an interrupt, some may be missing.
    fn run(&self, workers: usize, mut line: ProgressLine) -> io::Result<(Vec<ChildExit>, u64)> {
        let numbered = (0..workers).map(|worker| Assignment { worker, ..self.assignment.clone() });
        let mut children = self.start(numbered)?;
        let mut exits: Vec<Option<ChildExit>> = children.iter().map(|_| None).collect();
        let mut interrupted: Option<Instant> = None;
        let progress =
            |children: &[Child]| children.iter().map(|it| it.progress).collect::<Vec<_>>();
        while exits.iter().any(Option::is_none)
            && interrupted.is_none_or(|it| it.elapsed() < AFTER_INTERRUPT)
        {
            thread::sleep(POLL);
            for (child, exit) in children.iter_mut().zip(&mut exits).filter(|(_, it)| it.is_none())
            {
                *exit = child.poll(self.patience)?;
            }
            interrupted = interrupted.or_else(|| interrupt::cause().map(|_| Instant::now()));
            if interrupted.is_some() || exits.iter().flatten().any(|it| !it.is_pass()) {
                request_stop(&self.assignment.folder);
            } else if exits.iter().all(Option::is_none) {
                line.show_now_and_then(&progress(&children));
            }
        }
        line.show(&progress(&children));
        Ok((
            exits.into_iter().flatten().collect(),
            children.iter().map(|it| it.progress.runs).sum(),
        ))
    }

    fn conclude(
        &self,
        mut exits: Vec<ChildExit>,
        runs: u64,
        executor: &Executor,
        (property, directives): (&PreparedProperty, &Directives),
        trial: &mut TrialResult,
    ) {
        exits.sort_by_key(ChildExit::urgency);
        let mut exits = exits.into_iter();
        let (sample, explanation, status) = match exits.next() {
            Some(ChildExit::Reported(result)) => return adopt(*result, exits, trial),
            Some(ChildExit::Crashed { sample, status, output, problems }) => {
                trial.problems.extend(problems);
                let explanation = format!("the process ended ({status})\n{output}");
                (sample, explanation.trim_end().to_owned(), Some(status))
            }
            Some(ChildExit::Hung(sample)) => {
                let explanation =
                    format!("the steps hung for {PATIENCE:?}; `@timeout` sets another limit");
                (sample, explanation, None)
            }
            Some(ChildExit::Lost { status, output }) => {
                let message =
                    format!("the instrumented copy ended without a result ({status}):\n{output}");
                return trial.reject([Problem::new(message)]);
            }
            None => return trial.reject([Problem::new("the search was interrupted")]),
        };
        let settings = executor.property_settings(directives);
        let records = executor.records(property, &settings, trial);
        let repeats = &mut |sample: &Sample| status.is_some() && self.crash_of(sample) == status;
        let timeout = status.is_none().then_some(PATIENCE);
        let crash = Crash { sample, index: runs.saturating_sub(1), explanation, timeout, repeats };
        crash.report(property, &settings, records.as_ref(), &executor.engine.registry, trial);
        executor.bless_if_asked(property, directives, trial);
    }

    /// How `sample` ends a process of its own, if it does.
    fn crash_of(&self, sample: &Sample) -> Option<ExitStatus> {
        let alone = Assignment { only: Some(sample.clone()), ..self.assignment.clone() };
        let mut child = self.start([alone].into_iter()).ok()?.pop()?;
        while interrupt::cause().is_none() {
            match child.poll(self.patience).ok()? {
                Some(ChildExit::Crashed { status, .. }) => return Some(status),
                Some(_) => break,
                None => thread::sleep(POLL / 10),
            }
        }
        None
    }
}

/// `result` is the one that decides, and `others` add their samples to a pass.
fn adopt(
    mut result: TrialResult,
    others: impl Iterator<Item = ChildExit>,
    trial: &mut TrialResult,
) {
    if let (Status::Passed, Some(property)) = (result.status, &mut result.property) {
        let others = others
            .filter_map(|it| if let ChildExit::Reported(it) = it { it.property } else { None });
        others.for_each(|other| add(property, other));
    }
    *trial = TrialResult { info: trial.info.clone(), timing: trial.timing, ..result };
    if let Some(reason) = trial.reason_to_skip.take() {
        trial.reject([Problem::new(format!(
            "nothing was searched, since the trial was skipped: {reason}"
        ))]);
    }
}

fn add(sum: &mut PropertyResult, other: PropertyResult) {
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
