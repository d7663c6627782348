//! The running record of one attempt, shared by its steps, its threads and its watchdog.

use std::cell::{Cell, RefCell};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use super::panic::catch;
use super::result::{Cause, Failure, Stage, Trace};
use crate::step::executor::Deadline;
use crate::step::{CallError, Place};
use crate::sync::lock;

pub(super) type Deferred = Box<dyn FnOnce() -> Result<(), CallError> + Send>;

pub(super) struct AttemptState {
    state: Mutex<State>,
    pub deadline: Option<Arc<Deadline>>,
    wants_backtrace: bool,
}

#[derive(Default)]
pub(super) struct State {
    pub trace: Trace,
    pub deferred: Vec<(Place, Deferred)>,
    /// What is running now, on any thread. Kept only for a watchdog.
    pub running: Vec<Stage>,
    /// The steps are over, so a failure no longer ends them.
    pub is_tearing_down: bool,
    /// The watchdog has reported this attempt and moved on.
    pub is_abandoned: bool,
}

thread_local! {
    static CURRENT: RefCell<Option<Arc<AttemptState>>> = const { RefCell::new(None) };
    static STAGE: Cell<Stage> = const { Cell::new(Stage::World) };
}

impl AttemptState {
    pub fn new(limit: Option<Duration>, wants_backtrace: bool) -> Arc<Self> {
        let deadline = limit.map(Deadline::after);
        Arc::new(Self { state: Mutex::default(), deadline, wants_backtrace })
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    /// Runs `work` with this as the journal that [`with_current`] finds on this thread.
    pub fn enter<T>(self: &Arc<Self>, work: impl FnOnce() -> T) -> T {
        if let Some(deadline) = &self.deadline {
            deadline.adopt();
        }
        with_attempt(Some(Arc::clone(self)), work)
    }

    /// Calls users' code as `stage`, within the deadline.
    pub fn call(
        &self,
        stage: Stage,
        work: &mut dyn FnMut() -> Result<(), CallError>,
    ) -> Result<(), Box<Failure>> {
        STAGE.set(stage);
        let Some(deadline) = &self.deadline else {
            return catch(self.wants_backtrace, work)
                .map_err(|fault| Box::new(Failure { stage, fault }));
        };
        self.state().running.push(stage);
        let is_late = || deadline.wait(Duration::ZERO).is_none();
        let result = catch(self.wants_backtrace, || {
            work()?;
            if is_late() { Err(CallError::TimedOut) } else { Ok(()) }
        });
        self.state().running.retain(|running| *running != stage);
        result.map_err(|mut fault| {
            if fault.cause == Cause::TimedOut {
                fault.message =
                    format!("timed out after {}", humantime::format_duration(deadline.limit));
            }
            Box::new(Failure { stage, fault })
        })
    }

    /// As [`call`](Self::call), but for teardown: with time of its own, and recording a failure.
    pub fn call_to_tidy(&self, stage: Stage, work: &mut dyn FnMut() -> Result<(), CallError>) {
        if let Some(deadline) = &self.deadline {
            deadline.restart();
        }
        if let Err(mut failure) = self.call(stage, work) {
            if failure.fault.cause == Cause::Discarded {
                failure.fault.cause = Cause::Unfit;
            }
            self.state().trace.later_failures.push(*failure);
        }
    }

    /// Runs the deferred clean-ups, last first.
    pub fn clean_up(&self) {
        loop {
            // Popped in a statement of its own, so that the lock is free while it runs.
            let Some((place, cleanup)) = self.state().deferred.pop() else { return };
            let mut cleanup = Some(cleanup);
            let stage = Stage::Hook("deferred clean-up", place);
            self.call_to_tidy(stage, &mut || cleanup.take().map_or(Ok(()), |cleanup| cleanup()));
        }
    }
}

impl State {
    pub fn fail(&mut self, failure: Box<Failure>) {
        if self.trace.failure.is_some() || self.is_tearing_down {
            self.trace.later_failures.push(*failure);
        } else {
            self.trace.failure = Some(failure);
        }
    }
}

pub(super) fn with_attempt<T>(journal: Option<Arc<AttemptState>>, work: impl FnOnce() -> T) -> T {
    let outer = CURRENT.replace(journal);
    let output = work();
    CURRENT.set(outer);
    output
}

/// Edits the record of the scenario that this thread is running, if it is running one.
pub(super) fn with_current<T>(edit: impl FnOnce(&mut State, Stage) -> T) -> Option<T> {
    CURRENT.with_borrow(|journal| Some(edit(&mut journal.as_ref()?.state(), STAGE.get())))
}
