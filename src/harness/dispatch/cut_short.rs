//! Ends a run before its trials have ended, after a signal, an `exit`, an abort or the like.
//!
//! The aim is to tear down and write complete reports, although any step may hang or hold a lock.
//! By now no new step starts and async steps are cancelled, so most trials end by themselves. The
//! others get a grace period, and are then abandoned. Their deferred clean-ups and the fixtures'
//! teardown run on a separate thread, which can be abandoned too. Each unfinished trial is reported
//! as an error that names its step, and the process ends. Every one of these waits is bounded.

use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use super::Dispatcher;
use super::board::Unfinished;
use super::job::Job;
use crate::diagnostic::Problem;
use crate::harness::process::{self, Guard};
use crate::harness::status::FAILURE;
use crate::interrupt::Cause;
use crate::report::{text, write_to_stderr};
use crate::result::{Meta, TestStepResult, TrialResult, Unstarted, UnstartedTrial};
use crate::run::{Activity, Running, ShrinkCrash, TrialTag, thread_builder};
use crate::sync::{lock, try_lock};

const CUT_SHORT: &str = "the run was cut short";
/// A sync step cannot be cancelled, so it gets this long to return.
const TIME_FOR_STEPS: Duration = Duration::from_secs(1);
/// This is less than nextest and `docker stop` wait before they kill a process.
const TIME_FOR_TEARDOWN: Duration = Duration::from_secs(8);
/// The aborting thread waits only five seconds, and the reports need some of them.
const TIME_FOR_TEARDOWN_AFTER_ABORT: Duration = Duration::from_secs(3);
/// Shrinking stops after this long, and the next run resumes it from the failure record.
const TIME_TO_SHRINK_CRASHES: Duration = Duration::from_secs(10);
/// The `timeout` command signals both the process and its group, which must count as one signal.
const BETWEEN_SIGNALS: Duration = Duration::from_millis(100);
/// Further unstarted trials are reported by name alone, so that the reports are written in time.
const MAX_UNSTARTED_IN_FULL: usize = 500;
const POLL: Duration = Duration::from_millis(10);

/// Prints the scenario and step of an abort. The heap may be corrupt or locked, so this runs first,
/// does not allocate, and gives up if the board stays locked.
pub(super) fn name_what_aborted(dispatcher: &Dispatcher, culprit: Option<TrialTag>) {
    let try_board = |_| {
        try_lock(&dispatcher.board).or_else(|| {
            thread::sleep(POLL);
            None
        })
    };
    let Some(board) = (0..100).find_map(try_board) else { return };
    let is_known = board.running().any(|(_, activity)| Some(activity.tag) == culprit);
    let suspects = board.running().filter(|(_, it)| !is_known || Some(it.tag) == culprit);
    for (index, activity) in suspects {
        if is_known {
            activity.mark_as_ending_the_process();
        }
        let Some(case) = dispatcher.jobs[index].entry.case() else { continue };
        if dispatcher.executor.invocation.options.host.assignment().is_none() {
            let source = &case.document.source;
            let line = activity.latest_step_line().unwrap_or(case.line());
            write_to_stderr(format_args!(
                "\nerror: the process aborted during `{}`, at {}:{line}: {}\n",
                activity.trial,
                source.shown,
                source.line(line).trim()
            ));
        }
    }
}

pub(super) fn cut_short(dispatcher: &Arc<Dispatcher>, mut guard: Guard, cause: &Cause) -> ! {
    let started = Instant::now();
    let (status, time_for_teardown) = match cause {
        // Shells give this status to a process that a signal has ended.
        Cause::Signal { number, .. } => (128 + number, TIME_FOR_TEARDOWN),
        Cause::Abort => (FAILURE, TIME_FOR_TEARDOWN_AFTER_ABORT),
        _ => (FAILURE, TIME_FOR_TEARDOWN),
    };
    if !matches!(cause, Cause::Abort) {
        process::end_at_the_latest(status);
        thread::sleep(BETWEEN_SIGNALS);
    }
    guard.stop_handling_signals();
    wait_for_running_trials(dispatcher, started, time_for_teardown);

    let unfinished = lock(&dispatcher.board).take_unfinished();
    let result = |job| unfinished_trial(dispatcher, job, cause, guard.has_crashed());
    let mut unstarted = 0;
    let mut trials = Vec::new();
    let mut crashes = Vec::new();
    for job in &unfinished {
        unstarted += usize::from(job.activity.is_none());
        let is_in_full = job.activity.is_some() || unstarted <= MAX_UNSTARTED_IN_FULL;
        let (trial, shrink) = is_in_full.then(|| result(job)).unzip();
        crashes.extend(shrink.flatten().map(|shrink| (trials.len(), shrink)));
        trials.push(trial.map(Box::new));
    }
    let teardowns = tear_down(dispatcher, unfinished.clone(), started + time_for_teardown);
    let given_up_after = (teardowns.len() < trials.len()).then(|| started.elapsed());
    for ((trial, job), hooks) in trials.iter_mut().zip(&unfinished).zip(teardowns) {
        if !hooks.is_empty() {
            trial.get_or_insert_with(|| Box::new(result(job).0)).add_teardown(hooks);
        }
    }
    // This comes after the teardown, since the worker processes set up fixtures of their own.
    let share = TIME_TO_SHRINK_CRASHES / crashes.len().max(1) as u32;
    for (index, shrink) in crashes {
        process::wait_longer(share);
        if let Some(trial) = &mut trials[index] {
            trial.property = shrink(share);
        }
    }

    let never_started = report(dispatcher, &unfinished, trials, cause);
    summarise(dispatcher, cause, never_started, given_up_after);
    guard.end_process(status)
}

fn wait_for_running_trials(dispatcher: &Dispatcher, since: Instant, time_for_teardown: Duration) {
    let is_worth_waiting_for = |activity: &Activity| {
        let limit = if activity.is_tearing_down() { time_for_teardown } else { TIME_FOR_STEPS };
        !activity.is_ending_the_process() && since.elapsed() < limit
    };
    while lock(&dispatcher.board).running().any(|(_, activity)| is_worth_waiting_for(activity)) {
        thread::sleep(POLL);
    }
}

/// Builds the result of an unfinished job, and a closure that shrinks its sample if that crashed.
fn unfinished_trial(
    dispatcher: &Dispatcher,
    Unfinished { index, activity }: &Unfinished,
    cause: &Cause,
    has_crashed: bool,
) -> (TrialResult, Option<ShrinkCrash>) {
    let job = &dispatcher.jobs[*index];
    let mut trial = TrialResult::new(dispatcher.executor.describe(job.number, &job.entry));
    if let Some(reason) = &job.reason_to_skip {
        trial.skip(reason.clone());
        return (trial, None);
    }
    let (when, line) = match activity.as_deref().map(Activity::running) {
        None => ("before this trial started".to_owned(), None),
        Some(None) => ("during this trial".to_owned(), None),
        Some(Some(Running::Step { line })) => ("in this step".to_owned(), Some(line)),
        Some(Some(Running::Hook(hook))) => (format!("in {hook}"), None),
    };
    let message = format!("{CUT_SHORT} {when}: {cause}");
    let mut problem = match job.entry.case() {
        Some(case) => case.document.source.problem(line.unwrap_or(case.line()), message),
        None => Problem::new(message),
    };
    if let Some(activity) = activity {
        if matches!(cause, Cause::Abort) {
            let panics = activity.unreported_panics().into_iter();
            problem.help.extend(panics.map(|panic| format!("it had panicked with: {panic}")));
        }
        let output = activity.output_so_far();
        if !output.is_empty() {
            problem.help.push(format!("it had printed:\n{}", output.join("\n")));
        }
    }
    let sample = activity.as_ref().and_then(|activity| activity.sample_under_way(has_crashed));
    problem.help.extend(sample.iter().flat_map(|sample| sample.lines.iter().cloned()));
    trial.reject([problem]);
    let seed = sample.as_ref().map(|sample| sample.seed.as_str());
    trial.rerun = Some(dispatcher.executor.rerun(&job.entry, seed));
    (trial, sample.and_then(|sample| sample.shrink))
}

/// Returns the teardown of each job, for as many of them as ended by the deadline.
fn tear_down(
    dispatcher: &Arc<Dispatcher>,
    unfinished: Vec<Unfinished>,
    deadline: Instant,
) -> Vec<Vec<TestStepResult>> {
    let (ended, results) = mpsc::channel();
    let dispatcher = Arc::clone(dispatcher);
    let work = move || {
        for Unfinished { index, activity } in unfinished {
            let mut hooks = activity.map(|activity| activity.abandon()).unwrap_or_default();
            hooks.extend(dispatcher.jobs[index].leave_tiers(&dispatcher.global, true));
            ended.send(hooks).ok();
        }
    };
    // After a stack overflow no thread can start, so the wait below just runs to its deadline.
    thread_builder().spawn(work).ok();
    let next = || results.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok();
    std::iter::from_fn(next).collect()
}

/// Gives the trials to the reporters, and returns how many of them should have run and never did.
///
/// A job that has no result among `trials` is reported in brief.
fn report(
    dispatcher: &Dispatcher,
    unfinished: &[Unfinished],
    trials: Vec<Option<Box<TrialResult>>>,
    cause: &Cause,
) -> usize {
    let mut board = lock(&dispatcher.board);
    let mut never_started = 0;
    let mut in_brief = Vec::new();
    for (trial, Unfinished { index, activity }) in trials.into_iter().zip(unfinished) {
        let Some(mut trial) = trial else {
            in_brief.push(&dispatcher.jobs[*index]);
            continue;
        };
        let entry = &dispatcher.jobs[*index].entry;
        let has_news = activity.is_some() || trial.teardown.iter().any(|it| it.failure.is_some());
        never_started += usize::from(!has_news && trial.status.is_failure());
        dispatcher.executor.complete(entry, &mut trial);
        let text = has_news.then(|| dispatcher.executor.text_of_failure(&trial)).flatten();
        match activity {
            Some(_) => board.report(&trial, text.as_deref()),
            None => board.report_unstarted(&trial, text.as_deref()),
        }
    }
    if !in_brief.is_empty() {
        never_started += in_brief.iter().filter(|job| job.reason_to_skip.is_none()).count();
        board.report_in_brief(&unstarted(dispatcher, &in_brief, cause));
    }
    never_started
}

fn unstarted(dispatcher: &Dispatcher, jobs: &[&Job], cause: &Cause) -> Unstarted {
    let project = &dispatcher.executor.invocation.project;
    let mut trials = Vec::with_capacity(jobs.len());
    let path = |job: &Job| job.entry.path().map(|path| path.as_os_str().to_owned());
    for of_file in jobs.chunk_by(|a, b| path(a) == path(b)) {
        let file = of_file[0].entry.path().map(|path| project.portable(path));
        trials.extend(of_file.iter().map(|job| UnstartedTrial {
            number: job.number,
            name: job.entry.name.clone(),
            name_in_suite: None,
            stub: job.entry.stub.clone(),
            file: file.clone(),
            reason_to_skip: job.reason_to_skip.clone(),
            is_left_out: job.entry.is_left_out,
        }));
    }
    Unstarted {
        message: format!("{CUT_SHORT} before this trial started: {cause}"),
        owner: dispatcher.executor.manner.owner.clone().unwrap_or_default(),
        meta: Meta::new(),
        trials,
    }
}

/// Prints the failures, ends the reports, and says what became of the run.
fn summarise(
    dispatcher: &Dispatcher,
    cause: &Cause,
    never_started: usize,
    teardown_given_up_after: Option<Duration>,
) {
    let invocation = &dispatcher.executor.invocation;
    let mut board = lock(&dispatcher.board);
    if invocation.options.format.is_for_people() {
        invocation.terminal.out(&board.failures_so_far());
    }
    let mut problems = board.end().err().unwrap_or_default();
    let totals = board.totals();
    let mut summary = Problem::new(format!("{CUT_SHORT}: {cause}")).help(format!(
        "{} passed; {} failed; {never_started} never started; {} ignored",
        totals.passed,
        totals.failed - never_started,
        totals.ignored
    ));
    if let Some(time) = teardown_given_up_after {
        summary = summary.help(format!("teardown was given up after {}s", time.as_secs()));
    }
    // A worker prints no summary, since its parent would show that as output of the tested code.
    if invocation.options.host.assignment().is_none() {
        problems.push(summary);
        invocation.terminal.err(&text::errors(&problems));
    }
}
