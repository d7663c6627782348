//! The trials of one run, each from its start to its reports.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{mem, thread};

use libtest_mimic::{Completion, Failed};

use super::discovery::{Entry, Subject};
use super::execute::{Executor, Manner};
use super::file_locks::FileLocks;
use super::fuzzing::Fuzzing;
use super::job::{Job, Phase};
use super::options::Format;
use super::turns::Turns;
use super::warnings::apply_strict;
use super::{describe, reporters};
use crate::diagnostic::Problem;
use crate::interrupt;
use crate::report::{self, Reporters, text};
use crate::result::{OriginKind, RunInfo, Status, Timing, Totals, TrialInfo, TrialResult};
use crate::run::{Activity, GlobalTier, catch_own};
use crate::sync::lock;

/// How long a step that outlived its timeout may keep standard output or error locked.
const FOR_STREAMS: Duration = Duration::from_secs(3);

pub(super) struct Session {
    pub executor: Executor,
    /// In the order in which they start.
    pub jobs: Vec<Job>,
    pub global: Arc<GlobalTier>,
    pub threads: usize,
    pub filtered_out: usize,
    manner: Manner,
    /// The test target's name, if a report documents the suite.
    owner: Option<String>,
    turns: Arc<Turns>,
    clock: Box<dyn Fn() -> Timing + Send + Sync>,
    ledger: Mutex<Ledger>,
}

struct Ledger {
    reporters: Reporters,
    /// The reports of failures, by the numbers of their trials, in case the run is cut short.
    failures: BTreeMap<usize, String>,
}

impl Session {
    pub fn open(
        executor: Executor,
        entries: Vec<Entry>,
        filtered_out: usize,
    ) -> Result<Self, Problem> {
        let (global, options) = (GlobalTier::new(&executor.engine), &executor.options);
        let mut reporters = reporters::open(options, &executor.paths)?;
        reporters.extend(executor.tally.clone().map(|tally| Box::new(tally) as _));
        reporters.extend(executor.fuzzing.as_ref().and_then(Fuzzing::reporter));
        let suite = reporters.documents_the_suite().then(|| {
            let kind = if options.dry_run { OriginKind::DryRun } else { OriginKind::Run };
            let origin = describe::origin(kind, options, &executor.project);
            describe::suite(origin, &executor.engine, &entries, &executor.project)
        });
        let owner = suite.as_ref().map(|suite| suite.origin.owner());
        let info = RunInfo { trials: entries.len(), filtered_out, suite, warnings: Vec::new() };
        let mut jobs = Job::all(entries, options, &global);
        if options.is_nextest && jobs.iter().all(|job| job.reason_to_skip.is_some()) {
            let message = format!("no trial to run is named `{}`", options.filters.join("`, `"));
            let help = "if a feature file changed during the run, run again";
            return Err(Problem::new(message).help(help));
        }
        let cores = || thread::available_parallelism().map_or(1, usize::from);
        let threads = match jobs.len() {
            0 | 1 => 1,
            trials => options.threads.unwrap_or_else(cores).min(trials),
        };
        if let Some(seed) = options.shuffle_seed {
            fastrand::Rng::with_seed(seed).shuffle(&mut jobs);
            executor.terminal.err(&format!("shuffle seed: {seed}"));
        } else {
            jobs.sort_by_key(|job| job.rank(threads));
        }
        let manner = Manner {
            is_detailed: reporters.wants_details(),
            is_alone: threads == 1 && options.format == Format::Pretty,
        };
        reporters.start(&info)?;
        let ledger = Mutex::new(Ledger { reporters, failures: BTreeMap::new() });
        let (turns, clock) = (Turns::of(&jobs), Box::new(Timing::start()));
        Ok(Self {
            executor,
            jobs,
            global,
            threads,
            filtered_out,
            manner,
            owner,
            turns,
            clock,
            ledger,
        })
    }

    /// Runs and reports one job. Once the run is being cut short, what it returns means nothing.
    pub fn trial(&self, index: usize) -> Result<Completion, Failed> {
        let job = &self.jobs[index];
        let activity = Activity::new(&job.entry.name);
        let mut trial = TrialResult::new(self.info(job, self.manner.is_detailed));
        {
            let mut phase = lock(&job.phase);
            if interrupt::cause().is_some() {
                return Err(Failed::without_message());
            }
            *phase = Phase::Running(Arc::clone(&activity));
            self.announce(&trial);
        }
        activity.enter(|| self.run(index, &activity, &mut trial));
        let mut phase = lock(&job.phase);
        let is_ours = matches!(mem::replace(&mut *phase, Phase::Reported), Phase::Running(_));
        let report = if is_ours { self.report(job, &mut trial, true) } else { None };
        drop(phase);
        if activity.has_abandoned_step() {
            self.turns.abandon(index);
            if !report::are_streams_free_within(FOR_STREAMS) {
                let name = &job.entry.name;
                interrupt::request(format!(
                    "a step of `{name}` timed out while it held the lock of standard output or \
                     error"
                ));
            }
        }
        match trial.status {
            Status::Passed => Ok(Completion::Completed),
            Status::Skipped => Ok(Completion::Ignored { reason: trial.reason_to_skip }),
            Status::Failed | Status::Error => Err(report.unwrap_or_default().into()),
        }
    }

    fn run(&self, index: usize, activity: &Activity, trial: &mut TrialResult) {
        let (job, clock) = (&self.jobs[index], Timing::start());
        let turn = self.turns.take(index);
        match catch_own(|| self.perform(index, activity, trial)) {
            Ok(Ok(())) => {}
            Ok(Err(problems)) => trial.reject(problems),
            Err(panic) => {
                let help = "unless your own code raised it, please report it with the feature file";
                trial.reject([Problem::new(panic.summary()).help(help)]);
            }
        }
        // Held through the teardown, which under nextest is the other half of what is serial.
        if turn.is_some() {
            activity.hold(turn);
        }
        let is_strict = self.executor.options.is_strict;
        let judge_warnings = |trial: &mut TrialResult| {
            // Inside a `#[test]`, they may as well be those of other tests.
            if self.executor.options.host_test.is_none() {
                trial.warnings.extend(activity.take_stray_panics());
            }
            if is_strict {
                apply_strict(trial);
            }
        };
        judge_warnings(trial);
        trial.add_teardown(job.leave_tiers(&self.global, trial.status.is_failure()));
        judge_warnings(trial);
        trial.timing = clock();
    }

    fn perform(
        &self,
        index: usize,
        activity: &Activity,
        trial: &mut TrialResult,
    ) -> Result<(), Vec<Problem>> {
        let (job, options) = (&self.jobs[index], &self.executor.options);
        let is_too_late = || options.fail_fast && self.totals().failed > 0;
        if let Some(reason) = &job.reason_to_skip {
            trial.skip(reason.clone());
            return Ok(());
        }
        if !options.dry_run {
            self.turns.wait(index).map_err(|problem| vec![problem])?;
        }
        if is_too_late() {
            trial.skip("--fail-fast".into());
            return Ok(());
        }
        let prepared = match &job.entry.subject {
            Subject::Case { case, .. } => self.executor.prepare(case, trial)?,
            Subject::BrokenFile { problem, .. } => return Err(vec![problem.clone()]),
            Subject::Problems(problems) => return Err(problems.clone()),
            Subject::StaleIndex(index) => {
                index.rewrite().map_err(|problem| vec![problem])?;
                trial.status = Status::Passed;
                return Ok(());
            }
        };
        let Some(tier) = job.tier.as_ref().filter(|_| !options.dry_run) else {
            trial.status = Status::Passed;
            return Ok(());
        };
        if self.executor.delegate(&prepared, trial) {
            return Ok(());
        }
        self.exclude_other_processes(job, activity).map_err(|problem| vec![problem])?;
        self.executor.run(prepared, tier, self.manner, trial);
        Ok(())
    }

    fn exclude_other_processes(&self, job: &Job, activity: &Activity) -> Result<(), Problem> {
        let Executor { options, project, .. } = &self.executor;
        let Some(directives) = job.directives() else { return Ok(()) };
        let mut locks = FileLocks::default();
        if options.is_nextest {
            let entered = locks.enter_suite(directives.is_exclusive, project);
            // A trial that asks for nothing must not need a folder that can be written.
            entered
                .or_else(|problem| if directives.is_exclusive { Err(problem) } else { Ok(()) })?;
        }
        locks.enter_groups(&directives.serial, project)?;
        activity.hold(locks);
        Ok(())
    }

    pub fn info(&self, Job { number, entry, .. }: &Job, is_detailed: bool) -> TrialInfo {
        let Executor { engine, project, .. } = &self.executor;
        let mut info = describe::trial(*number, entry, is_detailed, project);
        if let Some(owner) = &self.owner {
            info.owner.clone_from(owner);
            info.pickle = entry.case().map(|case| describe::pickle(case, engine, None));
        }
        info
    }

    pub fn announce(&self, trial: &TrialResult) {
        lock(&self.ledger).reporters.trial_started(&trial.info);
    }

    /// Adds what only a failure or a sample needs, and takes away the logs that are not shown.
    fn complete(&self, job: &Job, trial: &mut TrialResult) {
        let Executor { engine, options, .. } = &self.executor;
        if trial.status.is_failure() {
            if !self.manner.is_detailed {
                trial.info = self.info(job, true);
            }
            trial.rerun = Some(self.executor.rerun(&job.entry, trial));
        } else if !options.verbose || trial.property.is_some() {
            trial.drop_logs();
        }
        if let (Some(case), Some(_)) = (job.entry.case(), &trial.property)
            && let Some(pickle) = &mut trial.info.pickle
        {
            *pickle = describe::pickle(case, engine, trial.attempts.last());
        }
    }

    /// Gives the text of a failure that `is_shown` on the console.
    pub fn report(&self, job: &Job, trial: &mut TrialResult, is_shown: bool) -> Option<String> {
        self.complete(job, trial);
        let report = (is_shown && trial.status.is_failure())
            .then(|| text::report(trial, self.executor.options.verbose));
        let mut ledger = lock(&self.ledger);
        ledger.reporters.trial_ended(trial);
        if let Some(report) = &report {
            ledger
                .failures
                .insert(job.number, format!("---- {} ----\n{report}\n\n", trial.info.name));
        }
        report
    }

    pub fn totals(&self) -> Totals {
        lock(&self.ledger).reporters.totals()
    }

    /// As libtest-mimic would have printed them at the end.
    pub fn failures_so_far(&self) -> String {
        let failures: String = lock(&self.ledger).failures.values().map(String::as_str).collect();
        if failures.is_empty() {
            failures
        } else {
            format!("\n\nfailures:\n\n{}\n", failures.trim_end())
        }
    }

    /// Ends every report, even if one cannot be written.
    pub fn end(&self) -> Result<Totals, Vec<Problem>> {
        lock(&self.ledger).reporters.end((self.clock)())
    }
}
