//! Hands the selected entries to libtest-mimic as trials, and sees each from start to verdict.

use std::process::ExitCode;
use std::sync::{Arc, Mutex};
use std::thread;

use anstream::ColorChoice;
use libtest_mimic::{Arguments, ColorSetting, Completion, Failed, FormatSetting, Trial};

use super::discovery::{Entry, Subject};
use super::execute::{Executor, Manner};
use super::options::{Format, Ignored, Options};
use super::reporters;
use crate::diagnostic::Problem;
use crate::report::{Reporter, text};
use crate::result::{RunInfo, RunResult, ScenarioInfo, Status, Timing, Totals};
use crate::result::{TrialInfo, TrialResult};
use crate::run::{FeatureTier, GlobalTier, SerialLock, install_panic_hook};
use crate::sync::lock;

/// No trial has a control character in its name.
const FILTERED_OUT: &str = "\0";
const NOWHERE: &str = if cfg!(windows) { "NUL" } else { "/dev/null" };

struct Session {
    executor: Executor,
    reporters: Mutex<Vec<Box<dyn Reporter>>>,
    totals: Mutex<Totals>,
    global: Arc<GlobalTier>,
    manner: Manner,
}

struct Job {
    /// Its place in the order of the files.
    number: usize,
    entry: Entry,
    reason_to_skip: Option<String>,
    /// Set for a case that is to run.
    tier: Option<Arc<FeatureTier>>,
}

pub(super) fn run(
    executor: Executor,
    entries: Vec<Entry>,
    filtered_out: usize,
) -> Result<ExitCode, Problem> {
    let global = GlobalTier::new(&executor.engine);
    let options = &executor.options;
    let mut jobs = jobs(entries, options, &global);
    if options.is_nextest && jobs.iter().all(|job| job.reason_to_skip.is_some()) {
        let message = format!("no trial to run is named `{}`", options.filters.join("`, `"));
        return Err(
            Problem::new(message).help("if a feature file changed during the run, run again")
        );
    }
    if let Some(seed) = options.shuffle_seed {
        fastrand::Rng::with_seed(seed).shuffle(&mut jobs);
        executor.terminal.err(&format!("shuffle seed: {seed}"));
    }
    let arguments = arguments(options, jobs.len());
    let (clock, mut reporters) = (Timing::start(), reporters::open(&executor)?);
    let manner = Manner {
        is_detailed: reporters.iter().any(|reporter| reporter.wants_details()),
        is_alone: arguments.test_threads == Some(1) && options.format == Format::Pretty,
    };
    let info = RunInfo { trials: jobs.len() };
    reporters.iter_mut().try_for_each(|reporter| reporter.run_started(&info))?;
    install_panic_hook();
    let totals = Mutex::new(Totals { filtered_out, ..Totals::default() });
    let session =
        Arc::new(Session { executor, reporters: reporters.into(), totals, global, manner });
    let trial = |job: Job| {
        let session = Arc::clone(&session);
        Trial::ignorable_test(job.entry.name.clone(), move || session.trial(&job))
    };
    // libtest-mimic takes one filter, so ours are applied already; these only make up its count.
    let stand_ins = (0..filtered_out).map(|_| Trial::test(FILTERED_OUT, || Ok(())));
    let conclusion =
        libtest_mimic::run(&arguments, jobs.into_iter().map(trial).chain(stand_ins).collect());
    let result = RunResult { totals: *lock(&session.totals), timing: clock() };
    lock(&session.reporters).iter_mut().try_for_each(|reporter| reporter.run_ended(&result))?;
    Ok(conclusion.exit_code())
}

fn jobs(entries: Vec<Entry>, options: &Options, global: &Arc<GlobalTier>) -> Vec<Job> {
    let mut jobs: Vec<Job> = Vec::with_capacity(entries.len());
    let mut latest: Option<Arc<FeatureTier>> = None;
    for (number, entry) in entries.into_iter().enumerate() {
        let reason_to_skip = match options.ignored {
            _ if options.benchmarks_only => Some("not a benchmark".to_owned()),
            Ignored::Skip => entry.reason_to_ignore.clone(),
            Ignored::Include | Ignored::Only => None,
        };
        let tier = entry.case().filter(|_| reason_to_skip.is_none()).map(|case| {
            latest.take_if(|tier| !tier.is_of(&case.document));
            let tier = latest.get_or_insert_with(|| FeatureTier::new(global, &case.document));
            tier.expect_trial();
            global.expect_trial();
            Arc::clone(tier)
        });
        jobs.push(Job { number, entry, reason_to_skip, tier });
    }
    jobs
}

fn arguments(options: &Options, trials: usize) -> Arguments {
    let cores = || thread::available_parallelism().map_or(1, usize::from);
    let threads = if trials > 1 { options.threads.unwrap_or_else(cores).min(trials) } else { 1 };
    Arguments {
        test_threads: Some(threads),
        skip: vec![FILTERED_OUT.into()],
        exact: true,
        format: (options.format != Format::Pretty).then_some(FormatSetting::Terse),
        logfile: matches!(options.format, Format::Json | Format::Junit).then(|| NOWHERE.into()),
        color: Some(match options.color {
            ColorChoice::Auto => ColorSetting::Auto,
            ColorChoice::Never => ColorSetting::Never,
            ColorChoice::Always | ColorChoice::AlwaysAnsi => ColorSetting::Always,
        }),
        ..Arguments::default()
    }
}

impl Session {
    fn trial(&self, job: &Job) -> Result<Completion, Failed> {
        let (entry, clock) = (&job.entry, Timing::start());
        let mut trial = TrialResult::new(self.info(job, self.manner.is_detailed));
        lock(&self.reporters).iter_mut().for_each(|reporter| reporter.trial_started(&trial.info));
        // Held through the teardown, which under nextest is the other half of what is serial.
        let mut serial = None;
        if let Err(problems) = self.perform(job, &mut serial, &mut trial) {
            trial.problems = problems;
        }
        if let Some(tier) = &job.tier {
            let ended = tier.end_trial(trial.status.is_failure());
            trial.add_teardown(ended);
            trial.add_teardown(self.global.end_trial(trial.status.is_failure()));
        }
        trial.timing = clock();
        if trial.status.is_failure() {
            trial.info = self.info(job, true);
            trial.rerun = Some(self.executor.rerun(entry, &trial));
        }
        lock(&self.totals).count(trial.status);
        lock(&self.reporters).iter_mut().for_each(|reporter| reporter.trial_ended(&trial));
        match trial.status {
            Status::Passed => Ok(Completion::Completed),
            Status::Skipped => Ok(Completion::Ignored { reason: trial.reason_to_skip }),
            Status::Failed | Status::Error => {
                Err(text::report(&trial, self.executor.options.verbose).into())
            }
        }
    }

    fn info(&self, Job { number, entry, .. }: &Job, is_detailed: bool) -> TrialInfo {
        let path = entry.path().filter(|_| is_detailed);
        TrialInfo {
            number: *number,
            name: entry.name.clone(),
            stub: entry.stub.clone(),
            file: path.map(|path| self.executor.project.portable(path)),
            scenario: entry.case().filter(|_| is_detailed).map(ScenarioInfo::of),
        }
    }

    fn perform(
        &self,
        job: &Job,
        serial: &mut Option<SerialLock>,
        trial: &mut TrialResult,
    ) -> Result<(), Vec<Problem>> {
        let options = &self.executor.options;
        trial.reason_to_skip.clone_from(&job.reason_to_skip);
        if options.fail_fast && lock(&self.totals).failed > 0 {
            trial.reason_to_skip.get_or_insert("--fail-fast".into());
        }
        if trial.reason_to_skip.is_some() {
            trial.status = Status::Skipped;
            return Ok(());
        }
        let prepared = match &job.entry.subject {
            Subject::Case { case, .. } => self.executor.prepare(case)?,
            Subject::BrokenFile { problem, .. } => return Err(vec![problem.clone()]),
            Subject::BrokenFolders(problems) => return Err(problems.clone()),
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
        *serial = Some(prepared.exclude_others().map_err(|problem| vec![problem])?);
        self.executor.run(prepared, tier, self.manner, trial);
        Ok(())
    }
}
