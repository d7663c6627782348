//! What the calling thread is doing.
//!
//! Functions such as `note` and `assume` take no world, and the panic hook and the log layer are
//! called from anywhere. They all find their trial, attempt and step in this one thread-local.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use super::activity::Activity;
use super::attempt_state::AttemptState;
use super::trace::Stage;

thread_local! {
    static THIS_THREAD: ThisThread = const {
        ThisThread {
            activity: RefCell::new(None),
            permit: RefCell::new(None),
            attempt: RefCell::new(None),
            stage: Cell::new(Stage::WORLD_FACTORY),
            catching: Cell::new(Catching::Nothing),
            is_building_fixture: Cell::new(false),
        }
    };
}

struct ThisThread {
    activity: RefCell<Option<Arc<Activity>>>,
    permit: RefCell<Option<Arc<dyn Permit>>>,
    attempt: RefCell<Option<Arc<AttemptState>>>,
    /// The step or hook that this thread called last.
    stage: Cell<Stage>,
    catching: Cell<Catching>,
    is_building_fixture: Cell<bool>,
}

/// Says who catches a panic of this thread, and so what the panic hook does with it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Catching {
    /// The thread is the user's own.
    Nothing,
    /// A trial catches it, and reports it with its place.
    ForReport { wants_backtrace: bool },
    /// The test runner catches it, and the run ends.
    ToEndTheRun,
}

/// The right to run, in a suite whose trials take turns and overlap only while they wait.
pub(crate) trait Permit: Send + Sync {
    /// Lets another trial run. It does nothing if the permit is released already.
    fn release(&self);
    /// Waits until this trial may run again. It does nothing if the permit is held already.
    fn reacquire(&self);
}

/// Runs `work` as a part of a trial. It must not unwind.
pub(super) fn with_trial<T>(
    activity: &Arc<Activity>,
    permit: Option<Arc<dyn Permit>>,
    work: impl FnOnce() -> T,
) -> T {
    THIS_THREAD.with(|thread| {
        thread.activity.replace(Some(Arc::clone(activity)));
        thread.permit.replace(permit);
        let output = work();
        thread.activity.take();
        thread.permit.take();
        output
    })
}

/// Runs `work` as a part of an attempt.
pub(super) fn with_attempt<T>(attempt: &Arc<AttemptState>, work: impl FnOnce() -> T) -> T {
    THIS_THREAD.with(|thread| {
        let outer = thread.attempt.replace(Some(Arc::clone(attempt)));
        let output = work();
        thread.attempt.replace(outer);
        output
    })
}

/// Runs a fixture's factory. A fixture outlives the attempt that first asks for it, so the factory
/// is a part of that attempt's trial but not of the attempt.
pub(super) fn with_fixture<T>(factory: impl FnOnce() -> T) -> T {
    THIS_THREAD.with(|thread| {
        let attempt = thread.attempt.take();
        let asking_trial = attempt.as_ref().map(|attempt| Arc::clone(&attempt.activity));
        let own_trial = thread.activity.replace(asking_trial.or_else(activity));
        let was_building = thread.is_building_fixture.replace(true);
        let output = factory();
        thread.is_building_fixture.set(was_building);
        thread.activity.replace(own_trial);
        thread.attempt.replace(attempt);
        output
    })
}

pub(super) fn with_catching<T>(catching: Catching, work: impl FnOnce() -> T) -> T {
    THIS_THREAD.with(|thread| {
        let outer = thread.catching.replace(catching);
        let output = work();
        thread.catching.set(outer);
        output
    })
}

pub(super) fn set_stage(stage: Stage) {
    THIS_THREAD.with(|thread| thread.stage.set(stage));
}

// The functions below may be called while the thread ends, when its thread-locals are gone.

pub(super) fn activity() -> Option<Arc<Activity>> {
    let of_attempt = || call().map(|(attempt, _)| Arc::clone(&attempt.activity));
    THIS_THREAD.try_with(|thread| thread.activity.borrow().clone()).ok()?.or_else(of_attempt)
}

/// Returns the attempt that this thread is running, and the step or hook that it is in.
pub(super) fn call() -> Option<(Arc<AttemptState>, Stage)> {
    let call = |thread: &ThisThread| Some((thread.attempt.borrow().clone()?, thread.stage.get()));
    THIS_THREAD.try_with(call).ok()?
}

pub(super) fn permit() -> Option<Arc<dyn Permit>> {
    THIS_THREAD.try_with(|thread| thread.permit.borrow().clone()).ok()?
}

pub(super) fn catching() -> Catching {
    THIS_THREAD.try_with(|thread| thread.catching.get()).unwrap_or(Catching::Nothing)
}

pub(super) fn is_building_fixture() -> bool {
    THIS_THREAD.try_with(|thread| thread.is_building_fixture.get()).unwrap_or(false)
}

pub(super) fn is_tearing_down() -> bool {
    THIS_THREAD.try_with(|thread| thread.stage.get().is_teardown()).unwrap_or(false)
}

/// Lets the other trials of a suite that takes turns run while this one waits.
pub(crate) fn while_waiting<T>(wait: impl FnOnce() -> T) -> T {
    let Some(permit) = permit() else { return wait() };
    permit.release();
    let output = wait();
    permit.reacquire();
    output
}
