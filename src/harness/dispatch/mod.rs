//! Runs the jobs of a run, and decides how the run ends.
//!
//! Three kinds of thread take part. libtest-mimic's threads each take the next trial and run it,
//! which calls [`Dispatcher::run_trial`]. Their stacks are small and cannot be enlarged, so the
//! trial borrows a step thread with a large one for the user's code. The thread that started the
//! run runs none of this. It sits in the loop of [`Dispatcher::run`] and turns all that happens
//! into an [`Event`], so it is free to act even if every step hangs.
//!
//! A run ends in one of two ways. Either libtest-mimic returns, or something requests an early end
//! with a typed [`Cause`]: a signal, `exit`, an abort or a closed pipe. In the second case the
//! loop takes the unfinished jobs away from their threads, and `cut_short.rs` reports them and
//! ends the process. A job is reported by whoever removes it from the [`Board`], so exactly once.

mod board;
mod cut_short;
mod exclusion;
mod job;
mod libtest;
#[cfg(unix)]
mod relay;
mod start_order;
mod step_threads;
mod watch;

use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use self::board::Board;
use self::cut_short::cut_short;
use self::exclusion::Exclusions;
use self::job::Job;
use self::start_order::StartOrder;
use self::step_threads::StepThreads;
use self::watch::Watch;
use super::process::Guard;
use super::trial::Executor;
use crate::diagnostic::Problem;
use crate::interrupt::{self, Cause};
#[cfg(unix)]
use crate::report::Redirection;
use crate::report::Reporters;
use crate::result::{Status, Timing, Totals, TrialResult};
use crate::run::{Activity, GlobalTier, PanicHook, Permit, catch_runner, thread_builder};
use crate::select::TrialEntry;
use crate::sync::lock;

/// Signal handlers can only set a flag, so the loop polls at this interval.
const TICK: Duration = Duration::from_millis(25);

/// Waits until a trial may start. The trial holds the permit whenever it is not waiting.
pub(super) type Admission = Box<dyn Fn() -> Arc<dyn Permit> + Send + Sync>;

/// How the trials of a run share the process.
pub(super) struct Schedule {
    /// This many trials may be under way at once.
    pub threads: usize,
    pub fails_fast: bool,
    pub handles_signals: bool,
    #[cfg_attr(not(unix), expect(dead_code))]
    pub captures_output: bool,
    /// The final line with the counts is suppressed, on systems where that is possible.
    #[cfg_attr(not(unix), expect(dead_code))]
    pub omits_total: bool,
    /// Without this, the trials that are under way run in parallel.
    pub admission: Option<Admission>,
}

pub(super) struct Dispatcher {
    executor: Executor,
    schedule: Schedule,
    /// The jobs are in the order in which they start.
    jobs: Vec<Job>,
    /// The names of the trials that the filters left out.
    filtered_out: Vec<String>,
    global: Arc<GlobalTier>,
    start_order: StartOrder,
    exclusions: Arc<Exclusions>,
    step_threads: StepThreads,
    board: Mutex<Board>,
}

enum Event {
    /// Time has passed, and nothing else has happened.
    Tick,
    TrialsEnded,
    Interrupted(&'static Cause),
}

/// What libtest-mimic is told of a trial.
enum Verdict {
    Passed,
    Ignored { reason: Option<String> },
    Failed { report: String },
}

impl Dispatcher {
    /// The `reporters` have been started already.
    pub fn new(
        executor: Executor,
        schedule: Schedule,
        entries: Vec<TrialEntry>,
        filtered_out: Vec<String>,
        reporters: Reporters,
    ) -> Self {
        let global = GlobalTier::new(&executor.engine);
        let options = &executor.invocation.options;
        let mut jobs = Job::all(entries, options, &global);
        if let Some(seed) = options.shuffle_seed {
            Job::shuffle(&mut jobs, seed);
            executor.invocation.terminal.err(&format!("shuffle seed: {seed}"));
        } else {
            jobs.sort_by_key(|job| job.rank(schedule.threads));
        }
        Self {
            start_order: StartOrder::of(jobs.len()),
            exclusions: Exclusions::of(&jobs),
            step_threads: StepThreads::default(),
            board: Mutex::new(Board::new(jobs.len(), reporters)),
            executor,
            schedule,
            jobs,
            filtered_out,
            global,
        }
    }

    /// Runs the trials and ends the reports. If the run is cut short, this ends the process.
    pub fn run(self) -> Result<Totals, Vec<Problem>> {
        let guard = Guard::begin(self.schedule.handles_signals);
        let _hook = PanicHook::install();
        #[cfg(unix)]
        let _capture = self.schedule.captures_output.then(start_capture).transpose()?;
        let dispatcher = Arc::new(self);
        let ended = dispatcher.start_trials().map_err(|problem| vec![problem])?;
        let mut watch = Watch::default();
        loop {
            match dispatcher.next_event(&ended, &guard) {
                Event::Tick => watch.look(&dispatcher),
                Event::TrialsEnded => return dispatcher.end(),
                Event::Interrupted(cause) => cut_short(&dispatcher, guard, cause),
            }
        }
    }

    /// The channel that it returns is closed when libtest-mimic has run the last trial.
    fn start_trials(self: &Arc<Self>) -> Result<Receiver<()>, Problem> {
        let (is_running, ended) = mpsc::channel();
        let dispatcher = Arc::clone(self);
        let waiting = thread::current();
        let run_trials = move || {
            catch_runner(|| libtest::run(&dispatcher));
            dispatcher.step_threads.join();
            drop(dispatcher);
            drop(is_running);
            waiting.unpark();
        };
        match thread_builder().name("trials".into()).spawn(run_trials) {
            Ok(_) => Ok(ended),
            Err(error) => Err(Problem::new(format!("cannot start a thread for trials: {error}"))),
        }
    }

    /// Waits for one tick. A channel's own wait would allocate, and an abort may have left the
    /// allocator locked.
    fn next_event(&self, ended: &Receiver<()>, guard: &Guard) -> Event {
        thread::park_timeout(TICK);
        let has_ended = ended.try_recv() == Err(TryRecvError::Disconnected);
        if let Some(cause) = guard.signalled() {
            if matches!(cause, Cause::Abort) {
                cut_short::name_what_aborted(self, guard.aborted_in());
            }
            interrupt::request(cause);
        }
        match interrupt::cause() {
            Some(cause) => Event::Interrupted(cause),
            None if has_ended => Event::TrialsEnded,
            None => Event::Tick,
        }
    }

    fn end(&self) -> Result<Totals, Vec<Problem>> {
        let mut board = lock(&self.board);
        if let Some(trial) = self.executor.judge_unowned_panics(self.jobs.len()) {
            board.report_unstarted(&trial, None);
        }
        board.end()
    }

    /// Runs the job at `index`, on one of libtest-mimic's threads.
    ///
    /// Once the run is being cut short this never returns, so libtest-mimic prints nothing more.
    fn run_trial(self: &Arc<Self>, index: usize) -> Verdict {
        let admit = || self.schedule.admission.as_ref().map(|admit| admit());
        let permit = self.start_order.in_turn(index, admit);
        let dispatcher = Arc::clone(self);
        let lent_permit = permit.clone();
        let verdict = self.step_threads.run(move || dispatcher.run_job(index, lent_permit));
        // The step thread is idle again by now, so the trial that is admitted next reuses it.
        drop(permit);
        match verdict.flatten() {
            Some(verdict) if !interrupt::is_requested() => verdict,
            _ => loop {
                thread::park();
            },
        }
    }

    /// Runs and reports a job, on a step thread. Returns `None` if the run is being cut short.
    fn run_job(&self, index: usize, permit: Option<Arc<dyn Permit>>) -> Option<Verdict> {
        let job = &self.jobs[index];
        let activity = Activity::new(&job.entry.name);
        let info = self.executor.describe(job.number, &job.entry);
        lock(&self.board).start(index, &activity, &info)?;
        let verdict = activity.enter(permit, || {
            let mut trial = self.perform(index, &activity, TrialResult::new(info));
            self.executor.complete(&job.entry, &mut trial);
            let report = self.executor.text_of_failure(&trial);
            lock(&self.board).finish(index, &trial, report.as_deref())?;
            if activity.has_abandoned_step() {
                self.exclusions.abandon(index);
            }
            // What a step printed without a line end belongs before the verdict.
            activity.flush_stdout();
            Some(match trial.status {
                Status::Passed => Verdict::Passed,
                Status::Skipped => Verdict::Ignored { reason: trial.reason_to_skip },
                Status::Failed | Status::Error => Verdict::Failed { report: report? },
            })
        });
        lock(&self.board).forget(index);
        verdict
    }

    fn perform(&self, index: usize, activity: &Activity, blank: TrialResult) -> TrialResult {
        let job = &self.jobs[index];
        let clock = Timing::start();
        // The claim lasts until the teardown has ended, and any step that timed out has returned.
        activity.hold(self.exclusions.claim(index));
        let mut trial = blank;
        match self.wait_to_run(index) {
            Ok(None) => trial = self.executor.run(&job.entry, job.tier.as_deref(), activity, trial),
            Ok(Some(reason_to_skip)) => trial.skip(reason_to_skip),
            Err(problem) => trial.reject([problem]),
        }
        // The after-hooks are told whether the trial failed, so warnings are judged before them.
        self.executor.judge_warnings(activity, &mut trial);
        trial.add_teardown(job.leave_tiers(&self.global, trial.status.is_failure()));
        self.executor.judge_warnings(activity, &mut trial);
        trial.timing = clock();
        trial
    }

    /// Waits for the trials that exclude this one. Returns the reason to skip it, if it has one.
    fn wait_to_run(&self, index: usize) -> Result<Option<String>, Problem> {
        if let Some(reason) = &self.jobs[index].reason_to_skip {
            return Ok(Some(reason.clone()));
        }
        if !self.executor.invocation.options.dry_run {
            self.exclusions.wait(index)?;
        }
        let is_too_late = self.schedule.fails_fast && lock(&self.board).totals().failed > 0;
        Ok(is_too_late.then(|| "--fail-fast".to_owned()))
    }
}

/// Sends both streams to the steps' reports, until what it returns is dropped.
#[cfg(unix)]
fn start_capture() -> Result<Redirection, Vec<Problem>> {
    crate::run::capture_pipe().and_then(Redirection::of_both).map_err(|error| {
        vec![Problem::new(format!("cannot capture output: {error}")).help("pass `--nocapture`")]
    })
}
