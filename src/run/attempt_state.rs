//! What one attempt's steps, its threads and its watchdog share.

use std::cell::{Cell, RefCell};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use super::activity::Activity;
use super::panic::catch;
use super::pools::Pools;
use super::runner::RunSettings;
use super::script::Position;
use super::trace::{FailureAt, Stage, Trace};
use crate::result::{Failure, FailureKind, HookKind, Timing};
use crate::step::executor::{Deadline, shielded};
use crate::step::{CallError, Place};
use crate::sync::lock;

pub(super) type Deferred = Box<dyn FnOnce() -> Result<(), CallError> + Send>;
pub(super) type Work<'a> = &'a mut dyn FnMut() -> Result<(), CallError>;

pub(super) struct AttemptState {
    shared: Mutex<Shared>,
    pub deadline: Option<Arc<Deadline>>,
    pub settings: RunSettings,
    pub activity: Arc<Activity>,
}

#[derive(Default)]
pub(super) struct Shared {
    pub trace: Trace,
    pub deferred: Vec<(Place, Deferred)>,
    pub pools: Pools,
    /// A race is being replayed in a serial order, with its preconditions already decided.
    pub ignores_assumptions: bool,
    /// What was called last, and its line if it is a step.
    pub latest: Option<(Stage, usize)>,
    /// While step hooks run: their step, which gets what they attach.
    pub step_of_hook: Option<Stage>,
    /// What is running now, on any thread. Kept only for a watchdog.
    pub running: Vec<Stage>,
    /// The steps are over, so a failure no longer ends them.
    pub is_tearing_down: bool,
    /// The watchdog has reported this attempt and moved on.
    pub is_abandoned: bool,
}

thread_local! {
    static CURRENT: RefCell<Option<Arc<AttemptState>>> = const { RefCell::new(None) };
    static STAGE: Cell<Stage> = const { Cell::new(Stage::WORLD_FACTORY) };
}

impl AttemptState {
    pub fn new(settings: RunSettings, activity: &Arc<Activity>) -> Arc<Self> {
        let deadline = settings.timeout.map(Deadline::after);
        let shared = Mutex::new(Shared::default());
        let state = Arc::new(Self { shared, deadline, settings, activity: Arc::clone(activity) });
        activity.add_attempt(&state);
        state
    }

    pub fn lock(&self) -> MutexGuard<'_, Shared> {
        lock(&self.shared)
    }

    /// Runs `work` with this as the attempt that [`with_current`] finds on this thread.
    pub fn enter<T>(self: &Arc<Self>, work: impl FnOnce() -> T) -> T {
        if let Some(deadline) = &self.deadline {
            deadline.adopt();
        }
        with_attempt(Some(Arc::clone(self)), work)
    }

    /// Calls a hook, within the deadline.
    pub fn call(&self, stage: Stage, work: Work) -> Result<(), FailureAt> {
        self.lock().latest = Some((stage, 0));
        self.call_as(stage, work)
    }

    pub fn call_step(&self, position: Position, line: usize, work: Work) -> Result<(), FailureAt> {
        let (stage, mut shared) = (Stage::Step(position), self.lock());
        (shared.latest, shared.trace.reached) = (Some((stage, line)), Some(position));
        drop(shared);
        self.call_as(stage, work)
    }

    fn call_as(&self, stage: Stage, work: Work) -> Result<(), FailureAt> {
        STAGE.with(|current| current.set(stage));
        let clock = if self.settings.is_detailed { Some(Timing::start()) } else { None };
        let result = match &self.deadline {
            None => catch(self.settings.has_backtraces, work),
            Some(deadline) => self.call_before(deadline, stage, work),
        };
        if let Some(clock) = clock {
            self.lock().trace.calls.push((stage, clock()));
        }
        match result {
            Ok(()) => Ok(()),
            Err(failure) => Err(Box::new((stage, failure))),
        }
    }

    fn call_before(&self, deadline: &Deadline, stage: Stage, work: Work) -> Result<(), Failure> {
        self.lock().running.push(stage);
        let is_late = || deadline.wait(Duration::ZERO).is_none();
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

    /// As [`call`](Self::call), but for teardown: with time of its own, and recording a failure.
    pub fn call_to_tidy(&self, stage: Stage, work: Work) {
        if let Some(deadline) = &self.deadline {
            deadline.restart();
        }
        let Err(mut failed) = shielded(|| self.call(stage, work)) else { return };
        let (trace, (_, failure)) = (&mut self.lock().trace, &mut *failed);
        match failure.kind {
            FailureKind::Skipped => {
                trace.failure.get_or_insert(failed);
                return;
            }
            FailureKind::Discarded => failure.kind = FailureKind::Unfit,
            _ => {}
        }
        trace.later_failures.push(*failed);
    }

    /// For a failure of our own, which is shown at what was called last.
    pub fn fail_where_it_stands(&self, failure: Failure) {
        let mut shared = self.lock();
        let stage = shared.latest.map_or(Stage::WORLD_FACTORY, |(stage, _)| stage);
        shared.fail(Box::new((stage, failure)));
    }

    /// Runs the deferred clean-ups, last first.
    pub fn clean_up(&self) {
        loop {
            // Popped in a statement of its own, so that the lock is free while it runs.
            let Some((place, cleanup)) = self.lock().deferred.pop() else { return };
            let mut cleanup = Some(cleanup);
            let stage = Stage::Hook(HookKind::Deferred, Some(place));
            self.call_to_tidy(stage, &mut || cleanup.take().map_or(Ok(()), |cleanup| cleanup()));
        }
    }
}

impl Shared {
    pub fn skip(&mut self, group: usize) {
        self.trace.skipped_groups.push(group);
        self.pools.give_back(group);
    }

    pub fn fail(&mut self, failure: FailureAt) {
        if self.trace.failure.is_some() || self.is_tearing_down {
            self.trace.later_failures.push(*failure);
        } else {
            self.trace.failure = Some(failure);
        }
    }
}

pub(super) fn with_attempt<T>(attempt: Option<Arc<AttemptState>>, work: impl FnOnce() -> T) -> T {
    CURRENT.with(|current| {
        let outer = current.replace(attempt);
        let output = work();
        current.replace(outer);
        output
    })
}

/// Edits the state of the attempt that this thread is running, if it is running one.
pub(super) fn with_current<T>(edit: impl FnOnce(&mut Shared, Stage) -> T) -> Option<T> {
    CURRENT.with_borrow(|attempt| {
        let mut shared = attempt.as_ref()?.lock();
        Some(edit(&mut shared, STAGE.get()))
    })
}

/// The attempt that this thread is running, and where it stands. Safe as the thread ends.
#[cfg(feature = "tracing")]
pub(super) fn current() -> Option<(Arc<AttemptState>, Stage)> {
    let attempt = CURRENT.try_with(|attempt| attempt.borrow().clone()).unwrap_or(None);
    attempt.map(|attempt| (attempt, STAGE.get()))
}
