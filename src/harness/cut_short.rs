//! Ends a run before its trials have: teardown for a bounded time, then the reports.

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};
use std::{mem, thread};

use super::exit_guard;
use super::job::{Job, Phase};
use super::options::Format;
use super::session::Session;
use crate::diagnostic::Problem;
use crate::report::text;
use crate::result::{Status, TrialResult};
use crate::run::{Activity, Running, thread_builder};
use crate::sync::lock;

const CUT_SHORT: &str = "the run was cut short";
/// How long a sync step gets to return. An async one is cancelled at once.
const FOR_STEPS: Duration = Duration::from_secs(1);
/// For all of it; less than nextest and `docker stop` wait before they kill.
const FOR_TEARDOWN: Duration = Duration::from_secs(8);
const POLL: Duration = Duration::from_millis(10);

/// A job that its own thread will not report, and what it is doing if it has started.
type Unfinished = (usize, Option<Arc<Activity>>);

pub(super) fn cut_short(session: &Arc<Session>, cause: &str) {
    let started = Instant::now();
    let is_worth_waiting_for = |job: &Job| match &*lock(&job.phase) {
        Phase::Running(activity) if !activity.is_stuck() => {
            started.elapsed() < if activity.is_tearing_down() { FOR_TEARDOWN } else { FOR_STEPS }
        }
        _ => false,
    };
    while session.jobs.iter().any(is_worth_waiting_for) {
        thread::sleep(POLL);
    }
    let unfinished = take_over(session);
    let result = |(index, activity): &Unfinished| {
        unfinished_trial(session, &session.jobs[*index], activity.as_deref(), cause)
    };
    let mut trials: Vec<_> = unfinished.iter().map(result).collect();
    let is_torn_down = tear_down(session, &unfinished, &mut trials, started + FOR_TEARDOWN);
    let mut never_started = 0;
    for (mut trial, (index, activity)) in trials.into_iter().zip(unfinished) {
        let is_untouched =
            activity.is_none() && trial.teardown.iter().all(|it| it.failure.is_none());
        never_started += usize::from(is_untouched && trial.status.is_failure());
        if activity.is_none() {
            session.announce(&trial);
        }
        session.report(&session.jobs[index], &mut trial, !is_untouched);
    }
    let Session { executor, .. } = &**session;
    if matches!(executor.options.format, Format::Pretty | Format::Terse) {
        executor.terminal.out(&session.failures_so_far());
    }
    let mut problems = session.end().err().unwrap_or_default();
    let totals = session.totals();
    let mut summary = Problem::new(format!("{CUT_SHORT}: {cause}")).help(format!(
        "{} passed; {} failed; {never_started} never started; {} ignored",
        totals.passed,
        totals.failed - never_started,
        totals.ignored
    ));
    if !is_torn_down {
        summary =
            summary.help(format!("teardown was given up after {}s", started.elapsed().as_secs()));
    }
    // The parent of a worker process shows what the worker printed, and has a summary of its own.
    if crate::property::Assignment::of_this_process().is_none() {
        problems.push(summary);
    }
    executor.terminal.err(&text::errors(&problems));
}

fn take_over(session: &Session) -> Vec<Unfinished> {
    let take =
        |(index, job): (usize, &Job)| match mem::replace(&mut *lock(&job.phase), Phase::Reported) {
            Phase::Waiting => Some((index, None)),
            Phase::Running(activity) => Some((index, Some(activity))),
            Phase::Reported => None,
        };
    session.jobs.iter().enumerate().filter_map(take).collect()
}

fn unfinished_trial(
    session: &Session,
    job: &Job,
    activity: Option<&Activity>,
    cause: &str,
) -> TrialResult {
    let mut trial = TrialResult::new(session.info(job, true));
    if let Some(reason) = &job.reason_to_skip {
        trial.skip(reason.clone());
        return trial;
    }
    let (when, line) = match activity.map(Activity::running) {
        None => ("before this trial started".to_owned(), None),
        Some(None) => ("during this trial".to_owned(), None),
        Some(Some(Running::Step { line })) => ("in this step".to_owned(), Some(line)),
        Some(Some(Running::Hook(hook))) => (format!("in {hook}"), None),
    };
    let message = format!("{CUT_SHORT} {when}: {cause}");
    trial.status = Status::Error;
    let problem = match job.entry.case() {
        Some(case) => case.document.source.problem(line.unwrap_or(case.line()), message),
        None => Problem::new(message),
    };
    let sample = activity.and_then(|activity| activity.sample_under_way(exit_guard::is_ending()));
    trial.problems.push(sample.into_iter().flat_map(|it| it.lines).fold(problem, Problem::help));
    trial
}

/// Says whether it ended in time. It runs on a thread of its own, which may be left behind.
fn tear_down(
    session: &Arc<Session>,
    unfinished: &[Unfinished],
    trials: &mut [TrialResult],
    deadline: Instant,
) -> bool {
    let (session, unfinished, (ended, results)) =
        (Arc::clone(session), unfinished.to_vec(), mpsc::channel());
    let (has_started, start) = mpsc::channel();
    let work = move || {
        has_started.send(()).ok();
        for (index, activity) in unfinished {
            let mut hooks = activity.map(|activity| activity.abandon()).unwrap_or_default();
            hooks.extend(session.jobs[index].leave_tiers(&session.global, true));
            ended.send(hooks).ok();
        }
    };
    thread_builder().spawn(work).ok();
    // After a stack overflow, the standard library lets no thread start.
    if exit_guard::has_aborted() && start.recv_timeout(FOR_STEPS).is_err() {
        return false;
    }
    trials.iter_mut().all(|trial| {
        let left = deadline.saturating_duration_since(Instant::now());
        results.recv_timeout(left).map(|hooks| trial.add_teardown(hooks)).is_ok()
    })
}
