//! Wraps the suite's world for the engine, so that its code runs in the caller's tokio runtime.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt::{self, Debug};
use std::panic::{self, AssertUnwindSafe};
use std::pin::Pin;
use std::sync::Arc;

use futures_lite::FutureExt;
use gherkin::{Feature, Rule, Scenario};
use gherkin_trials::unstable::{CallError, Place, clean_up, has_unbound_step};
use gherkin_trials::{Cleanup, Outcome};
use tokio::runtime::{EnterGuard, Handle};

use crate::World;
use crate::event::{Location, ScenarioFinished, StepError, info};
use crate::tree::{Branch, Features};

/// What a hook returns.
pub type LocalBoxFuture<'a, T> = Pin<Box<dyn Future<Output = T> + 'a>>;

#[rustfmt::skip]
pub type Before<W> = dyn for<'a> Fn(
        &'a Feature,
        Option<&'a Rule>,
        &'a Scenario,
        &'a mut W,
    ) -> LocalBoxFuture<'a, ()>
    + Send
    + Sync;

pub type After<W> = dyn for<'a> Fn(
        &'a Feature,
        Option<&'a Rule>,
        &'a Scenario,
        &'a ScenarioFinished,
        Option<&'a mut W>,
    ) -> LocalBoxFuture<'a, ()>
    + Send
    + Sync;

thread_local! {
    static FLAGS: RefCell<BTreeMap<String, String>> = RefCell::default();
}

/// What all scenarios of a run share.
pub struct Shared<W> {
    pub runtime: Option<Handle>,
    pub before: Option<Box<Before<W>>>,
    pub after: Option<Box<After<W>>>,
    pub features: Features,
}

impl<W> Shared<W> {
    fn enter(&self) -> Option<EnterGuard<'_>> {
        self.runtime.as_ref().map(Handle::enter)
    }

    async fn call_after(&self, branch: Branch, ending: ScenarioFinished, world: Option<&mut W>) {
        let _entered = self.enter();
        if let Some(after) = &self.after {
            after(&branch.feature, branch.rule(), &branch.scenario, &ending, world).await;
        }
    }
}

pub struct Stage<W> {
    /// This is an `Option` only so that it can be dropped inside the runtime.
    world: Option<W>,
    shared: Arc<Shared<W>>,
    progress: Progress,
}

/// Records how far a scenario has come, so that the `after` hook can be told what failed.
#[derive(Clone, Copy)]
enum Progress {
    InBeforeHook,
    InStep(Place),
    /// The engine is between two steps, or before the first.
    AtNextStep,
}

impl<W: World> Stage<W> {
    pub async fn new(
        shared: &Arc<Shared<W>>,
        scenario: &gherkin_trials::Scenario,
    ) -> Result<Self, String> {
        FLAGS.with_borrow_mut(|flags| flags.clone_from(scenario.flags()));
        let _entered = shared.enter();
        let made = async { W::new().await.map_err(|error| format!("{error:#}")) };
        let (cause, payload) = match AssertUnwindSafe(made).catch_unwind().await {
            Ok(Ok(world)) => {
                let shared = Arc::clone(shared);
                return Ok(Self { world: Some(world), shared, progress: Progress::AtNextStep });
            }
            Ok(Err(cause)) => (cause, None),
            Err(payload) => ("making the world panicked".to_owned(), Some(payload)),
        };
        // The engine calls no hook without a world, but cucumber-rs does.
        if shared.after.is_some() {
            // Without a `before` hook, cucumber-rs makes the world as a part of the first step.
            let ending = match shared.before {
                Some(_) => ScenarioFinished::BeforeHookFailed(info(&cause)),
                None => ScenarioFinished::StepFailed(None, None, info(&cause).into()),
            };
            shared.call_after(shared.features.branch(scenario), ending, None).await;
        }
        payload.map_or(Err(cause), |payload| panic::resume_unwind(payload))
    }

    pub fn step(
        &mut self,
        place: Place,
        call: impl FnOnce(&mut W) -> Result<(), CallError>,
    ) -> Result<(), CallError> {
        self.progress = Progress::InStep(place);
        let _entered = self.shared.enter();
        call(self.world.as_mut().expect("the world stays until it is dropped"))?;
        self.progress = Progress::AtNextStep;
        Ok(())
    }

    pub async fn before(&mut self, scenario: &gherkin_trials::Scenario) {
        let (branch, _entered) = (self.shared.features.branch(scenario), self.shared.enter());
        if let (Some(before), Some(world)) = (&self.shared.before, &mut self.world) {
            self.progress = Progress::InBeforeHook;
            before(&branch.feature, branch.rule(), &branch.scenario, world).await;
            self.progress = Progress::AtNextStep;
        }
    }

    pub async fn after(&mut self, scenario: &gherkin_trials::Scenario, outcome: &Outcome) {
        let failed = |place, error| ScenarioFinished::StepFailed(None, place, error);
        let ending = match outcome {
            Outcome::Passed => ScenarioFinished::StepPassed,
            Outcome::Failed { message, .. } => match self.progress {
                Progress::InBeforeHook => ScenarioFinished::BeforeHookFailed(info(message)),
                Progress::InStep(place) => failed(Some(Location::of(place)), info(message).into()),
                Progress::AtNextStep if has_unbound_step(scenario) => {
                    failed(None, StepError::AmbiguousMatch(message.clone()))
                }
                Progress::AtNextStep => failed(None, info(message).into()),
            },
            _ => ScenarioFinished::StepSkipped,
        };
        let branch = self.shared.features.branch(scenario);
        self.shared.call_after(branch, ending, self.world.as_mut()).await;
    }
}

/// Reports show the suite's own world, and nothing of its wrapping.
impl<W: Debug> Debug for Stage<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.world.iter().try_for_each(|world| world.fmt(f))
    }
}

impl<W> Drop for Stage<W> {
    fn drop(&mut self) {
        let _entered = self.shared.enter();
        self.world = None;
    }
}

/// The value of a key in the scenario's `@flags` tag, for a step, a hook or the making of a world.
///
/// A bare key has the value `"true"`.
pub fn flag(key: &str) -> Option<String> {
    FLAGS.with_borrow(|flags| flags.get(key).cloned())
}

/// Runs `cleanup` when the scenario ends, as [`gherkin_trials::defer`] does, in the same runtime.
#[track_caller]
pub fn defer<M>(cleanup: impl Cleanup<M>) {
    let runtime = Handle::try_current().ok();
    gherkin_trials::defer(move || {
        let _entered = runtime.as_ref().map(Handle::enter);
        clean_up(cleanup)
    });
}
