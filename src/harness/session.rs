//! Hands the selected entries to libtest-mimic as trials, and sees each from start to verdict.

use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Instant;

use anstream::ColorChoice;
use libtest_mimic::{Arguments, ColorSetting, Completion, Failed, FormatSetting, Trial};

use super::discovery::{Entry, Subject};
use super::execute::Executor;
use super::options::{Format, Ignored, Options};
use super::output::Output;
use super::verdict::decide;
use crate::diagnostic::Problem;
use crate::report::{Finding, TrialResult, Verdict, events};
use crate::run::{FeatureTier, GlobalTier, SerialLock, install_panic_hook};

/// No trial has a control character in its name.
const FILTERED_OUT: &str = "\0";
const NOWHERE: &str = if cfg!(windows) { "NUL" } else { "/dev/null" };

struct Session {
    executor: Executor,
    output: Output,
    global: Arc<GlobalTier>,
    has_failed: AtomicBool,
    /// Only one trial runs at a time, after its name is printed.
    is_one_by_one: bool,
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
        executor.console.err(&format!("shuffle seed: {seed}"));
    }
    let arguments = arguments(options, jobs.len());
    let is_one_by_one = arguments.test_threads == Some(1) && options.format == Format::Pretty;
    let (started, output) = (Instant::now(), Output::open(options, jobs.len())?);
    install_panic_hook();
    let has_failed = AtomicBool::new(false);
    let session = Arc::new(Session { executor, output, global, has_failed, is_one_by_one });
    let trial = |job: Job| {
        let session = Arc::clone(&session);
        Trial::ignorable_test(job.entry.name.clone(), move || session.trial(&job))
    };
    // libtest-mimic takes one filter, so ours are applied already; these only make up its count.
    let stand_ins = (0..filtered_out).map(|_| Trial::test(FILTERED_OUT, || Ok(())));
    let conclusion =
        libtest_mimic::run(&arguments, jobs.into_iter().map(trial).chain(stand_ins).collect());
    let totals = events::Totals {
        passed: conclusion.num_passed,
        failed: conclusion.num_failed,
        ignored: conclusion.num_ignored,
        filtered_out: conclusion.num_filtered_out,
    };
    session.output.close(&session.executor, &totals, started.elapsed())?;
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
        let (entry, started) = (&job.entry, Instant::now());
        self.output.started(entry);
        // Held through the teardown, which under nextest is the other half of what is serial.
        let mut lock = None;
        let finding = self.find(job, &mut lock).unwrap_or_else(Finding::Problems);
        let (mut verdict, objection) = decide(entry.case(), &finding);
        let mut teardown = Vec::new();
        if let Some(tier) = &job.tier {
            teardown = tier.end_trial(verdict.is_failure());
            teardown.extend(self.global.end_trial(verdict.is_failure() || !teardown.is_empty()));
        }
        if !teardown.is_empty() && !verdict.is_failure() {
            verdict = Verdict::Error;
        }
        self.has_failed.fetch_or(verdict.is_failure(), Ordering::SeqCst);
        let (name, case, time) = (&entry.name, entry.case(), started.elapsed());
        let result = TrialResult { name, case, finding, objection, teardown, verdict, time };
        let report = verdict
            .is_failure()
            .then(|| result.report(Some(&self.executor.rerun(entry, &result.finding))));
        self.output.ended(&self.executor, job.number, entry, &result, report.as_deref());
        match (report, result.finding) {
            (Some(report), _) => Err(report.into()),
            (None, Finding::Skipped(reason)) => Ok(Completion::ignored_with(reason)),
            (None, _) => Ok(Completion::Completed),
        }
    }

    fn find(&self, job: &Job, lock: &mut Option<SerialLock>) -> Result<Finding, Vec<Problem>> {
        let options = &self.executor.options;
        if let Some(reason) = &job.reason_to_skip {
            return Ok(Finding::Skipped(reason.clone()));
        }
        if options.fail_fast && self.has_failed.load(Ordering::SeqCst) {
            return Ok(Finding::Skipped("--fail-fast".into()));
        }
        let prepared = match &job.entry.subject {
            Subject::Case { case, .. } => self.executor.prepare(case)?,
            Subject::BrokenFile { problem, .. } => return Err(vec![problem.clone()]),
            Subject::BrokenFolders(problems) => return Err(problems.clone()),
            Subject::StaleIndex(index) => {
                return index.rewrite().map(|()| Finding::Checked).map_err(|problem| vec![problem]);
            }
        };
        let Some(tier) = job.tier.as_ref().filter(|_| !options.dry_run) else {
            return Ok(Finding::Checked);
        };
        *lock = Some(prepared.exclude_others().map_err(|problem| vec![problem])?);
        Ok(self.executor.run(prepared, &job.entry.name, tier, self.is_one_by_one))
    }
}
