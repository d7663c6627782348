//! The state that one attempt shares with its other threads and with its watchdog.
//!
//! Every call of a step or a hook goes through here, to be timed, caught and recorded. A hook of
//! the feature or the process belongs to no attempt, but gets a state of its own for the same ends.

use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};
use std::time::Duration;

use super::activity::Activity;
use super::deadline::Deadline;
use super::panic::catch;
use super::runner::RunSettings;
use super::script::Position;
use super::this_thread;
use super::trace::{FailureAt, Stage, Trace};
use crate::result::{Attachment, Failure, FailureKind, HookKind, Timing};
use crate::step::{CallError, Place};
use crate::sync::lock;

pub(super) type Deferred = Box<dyn FnOnce() -> Result<(), CallError> + Send>;
pub(super) type Work<'a> = &'a mut dyn FnMut() -> Result<(), CallError>;

pub(super) struct AttemptState {
    record: Mutex<AttemptRecord>,
    pub scope: Scope,
    pub deadline: Option<Deadline>,
    pub settings: RunSettings,
    pub activity: Arc<Activity>,
    /// Counts the starts and ends of polls of its futures, so it is odd during a poll.
    pub poll_edges: AtomicU64,
    /// It gets an id when [`current`](super::current) first asks for one.
    pub id: OnceLock<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scope {
    Scenario,
    /// The call is of a hook or a fixture's teardown that several scenarios share.
    Shared,
}

#[derive(Default)]
pub(super) struct AttemptRecord {
    pub trace: Trace,
    pub deferred: Vec<(Place, Deferred)>,
    /// A race is being replayed in a serial order, and its preconditions are decided already.
    pub ignores_assumptions: bool,
    /// What was called last, with its line if it is a step.
    pub latest: Option<(Stage, usize)>,
    /// While step hooks run, this is their step. It gets what they attach and log.
    pub step_of_hook: Option<Stage>,
    /// What is running now on any thread. It is kept only if there is a deadline.
    pub running: Vec<Stage>,
    /// The steps are over, so a failure no longer ends them.
    pub is_tearing_down: bool,
    /// The attempt has been reported while its thread was still running.
    pub is_abandoned: bool,
}

impl AttemptState {
    pub fn new(scope: Scope, settings: RunSettings, activity: &Arc<Activity>) -> Arc<Self> {
        let state = Arc::new(Self {
            record: Mutex::default(),
            scope,
            deadline: settings.timeout.map(Deadline::after),
            settings,
            activity: Arc::clone(activity),
            poll_edges: AtomicU64::new(0),
            id: OnceLock::new(),
        });
        activity.add_attempt(&state);
        state
    }

    pub fn lock(&self) -> MutexGuard<'_, AttemptRecord> {
        lock(&self.record)
    }

    /// Runs `work` on this thread as a part of the attempt.
    pub fn enter<T>(self: &Arc<Self>, work: impl FnOnce() -> T) -> T {
        this_thread::with_attempt(self, work)
    }

    pub fn call_hook(&self, stage: Stage, work: Work) -> Result<(), FailureAt> {
        self.lock().latest = Some((stage, 0));
        self.call(stage, work)
    }

    pub fn call_step(&self, position: Position, line: usize, work: Work) -> Result<(), FailureAt> {
        let stage = Stage::Step(position);
        self.activity.set_latest_step_line(line);
        let mut record = self.lock();
        record.latest = Some((stage, line));
        record.trace.reached = Some(position);
        drop(record);
        self.call(stage, work)
    }

    fn call(&self, stage: Stage, work: Work) -> Result<(), FailureAt> {
        this_thread::set_stage(stage);
        let clock = if self.settings.is_detailed { Some(Timing::start()) } else { None };
        let result = match &self.deadline {
            None => catch(self.settings.has_backtraces, work),
            Some(deadline) => self.call_before(deadline, stage, work),
        };
        if let Some(clock) = clock {
            self.lock().trace.calls.push((stage, clock()));
        }
        #[cfg(unix)]
        super::output::end_call(&self.activity, result.is_err());
        result.map_err(|failure| Box::new((stage, failure)))
    }

    fn call_before(&self, deadline: &Deadline, stage: Stage, work: Work) -> Result<(), Failure> {
        self.lock().running.push(stage);
        let is_late = || deadline.time_left(Duration::ZERO).is_none();
        let result = catch(self.settings.has_backtraces, || {
            work()?;
            if is_late() { Err(CallError::TimedOut) } else { Ok(()) }
        });
        self.lock().running.retain(|running| *running != stage);
        result.map_err(|mut failure| {
            if failure.kind == FailureKind::TimedOut {
                let limit = humantime::format_duration(deadline.limit);
                failure.message = format!("timed out after {limit}");
            }
            failure
        })
    }

    /// Calls a piece of teardown. It gets the whole timeout anew, and its failure is only recorded,
    /// so that the rest of the teardown still runs.
    pub fn call_teardown(&self, stage: Stage, work: Work) {
        if let Some(deadline) = &self.deadline {
            deadline.restart();
        }
        let Err(failed) = self.call_hook(stage, work) else { return };
        let (stage, mut failure) = *failed;
        let trace = &mut self.lock().trace;
        match failure.kind {
            FailureKind::Skipped => {
                trace.failure.get_or_insert(Box::new((stage, failure)));
                return;
            }
            // It is too late to discard the sample, so the `assume` is a mistake.
            FailureKind::Discarded => failure.kind = FailureKind::Unfit,
            _ => {}
        }
        trace.later_failures.push((stage, failure));
    }

    /// Records a failure of our own code, which is shown at what was called last.
    pub fn fail_at_latest_call(&self, failure: Failure) {
        let mut record = self.lock();
        let stage = record.latest_stage();
        record.fail(Box::new((stage, failure)));
    }

    /// Runs the deferred clean-ups, the last one first.
    pub fn clean_up(&self) {
        loop {
            // This is a statement of its own, so that the lock is free while the clean-up runs.
            let Some((place, cleanup)) = self.lock().deferred.pop() else { return };
            let mut cleanup = Some(cleanup);
            let stage = Stage::Hook(HookKind::Deferred, Some(place));
            self.call_teardown(stage, &mut || cleanup.take().map_or(Ok(()), |cleanup| cleanup()));
        }
    }
}

impl AttemptRecord {
    pub fn latest_stage(&self) -> Stage {
        self.latest.map_or(Stage::WORLD_FACTORY, |(stage, _)| stage)
    }

    /// Returns the step or hook under which a log line or an attachment stands. A thread that is
    /// not the attempt's own has no `caller`.
    pub fn stage_for_evidence(&self, caller: Option<Stage>) -> Stage {
        self.step_of_hook.or(caller).unwrap_or(self.latest_stage())
    }

    pub fn add_note(&mut self, caller: Option<Stage>, note: String) {
        let stage = caller.unwrap_or(self.latest_stage());
        self.trace.notes.push((stage, note));
    }

    pub fn add_attachment(&mut self, caller: Option<Stage>, attachment: Attachment) {
        let stage = self.stage_for_evidence(caller);
        self.trace.attachments.push((stage, attachment));
    }

    /// Skips a command, and puts back what it took from the pools.
    pub fn skip(&mut self, group: usize) {
        self.trace.skipped_groups.push(group);
        self.trace.pools.give_back(group);
    }

    pub fn fail(&mut self, failure: FailureAt) {
        if self.trace.failure.is_some() || self.is_tearing_down {
            self.trace.later_failures.push(*failure);
        } else {
            self.trace.failure = Some(failure);
        }
    }
}
