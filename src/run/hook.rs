//! Hooks and clean-ups of every shape, behind plain signatures.

use std::panic::Location;

use super::attempt_state::{AttemptState, Scope};
use super::executor::block_on;
use super::metadata::{Feature, Outcome, Scenario, Step};
use super::runner::RunSettings;
use super::this_thread;
use super::thread_facts::with_tag;
use super::trace::{Stage, Trace};
use crate::feature::TagExpression;
use crate::result::HookKind;
use crate::step::{Async, Blocking, CallError, Place, StepResult, World, downcast_world};

type Called = Result<(), CallError>;

/// A function or closure, sync or async, with the arguments of `Signature`.
///
/// It returns a [`StepResult`]. Write the types of a closure's arguments:
/// `|world: &mut Till, scenario: &Scenario| ...`.
///
/// The trait is sealed, and `Marker` is always inferred.
#[diagnostic::on_unimplemented(
    message = "this is not a hook with the arguments of `{Signature}`",
    note = "write the type of every argument, and return `()` or `Result<(), E>` with `E: Display`"
)]
pub trait Hook<Signature: Erased, Marker>: Send + Sync + 'static {
    #[doc(hidden)]
    fn erase(self) -> Box<Signature::Function>;
}

/// Maps a hook's signature to the trait object that stands for it.
pub trait Erased {
    type Function: ?Sized;
}

macro_rules! hook {
    ($($W:ident $world:ident)?; $($A:ident $argument:ident)*) => {
        impl<$($W,)? $($A),*> Erased for fn($(&mut $W,)? $(&$A),*) {
            type Function = dyn Fn($(hook!(@erased $W),)? $(&$A),*) -> Called + Send + Sync;
        }
        hook!(@style Blocking Fn Ok, $($W $world)?; $($A $argument)*);
        hook!(@style Async AsyncFn block_on, $($W $world)?; $($A $argument)*);
    };
    (@erased $W:ident) => { &mut World };
    (
        @style $Style:ident $Fn:ident $finish:ident,
        $($W:ident $world:ident)?; $($A:ident $argument:ident)*
    ) => {
        impl<F, R: StepResult, $($W: 'static,)? $($A),*>
            Hook<fn($(&mut $W,)? $(&$A),*), ($Style, R)> for F
        where
            F: $Fn($(&mut $W,)? $(&$A),*) -> R + Send + Sync + 'static,
        {
            fn erase(self) -> Box<<fn($(&mut $W,)? $(&$A),*) as Erased>::Function> {
                Box::new(move |$($world,)? $($argument),*| {
                    $finish(self($(downcast_world($world),)? $($argument),*))?.into_result()
                })
            }
        }
    };
}

hook!(;);
hook!(; A a);
hook!(; A a B b);
hook!(W world; A a);
hook!(W world; A a B b);

/// A closure without arguments, sync or async, that [`defer`](crate::defer) runs once.
///
/// It returns a [`StepResult`]. The trait is sealed, and `Marker` is always inferred.
#[diagnostic::on_unimplemented(
    message = "this is not a clean-up",
    note = "pass `move || ...` or `async move || ...`, which returns `()` or \
            `Result<(), E>` and is `Send`"
)]
pub trait Cleanup<Marker>: Send + 'static {
    #[doc(hidden)]
    fn call(self) -> Called;
}

impl<F: FnOnce() -> R + Send + 'static, R: StepResult> Cleanup<(Blocking, R)> for F {
    fn call(self) -> Called {
        self().into_result()
    }
}

impl<F: AsyncFnOnce() -> R + Send + 'static, R: StepResult> Cleanup<(Async, R)> for F {
    fn call(self) -> Called {
        block_on(self())?.into_result()
    }
}

/// A hook, with the place where the suite added it.
pub(crate) struct Registered<Signature: Erased> {
    pub(super) function: Box<Signature::Function>,
    pub(super) stage: Stage,
    /// Limits a scenario hook to some scenarios.
    pub(super) tags: Option<TagExpression>,
}

impl<Signature: Erased> Registered<Signature> {
    #[track_caller]
    pub fn new(kind: HookKind, function: Box<Signature::Function>) -> Self {
        let place: Place = Location::caller();
        Self { function, stage: Stage::Hook(kind, Some(place)), tags: None }
    }

    pub fn only_for(self, tags: Option<TagExpression>) -> Self {
        Self { tags, ..self }
    }

    /// Calls a hook that runs outside any scenario.
    pub(super) fn call(
        &self,
        trace: &mut Trace,
        call: impl FnOnce(&Signature::Function) -> Called,
    ) {
        call_outside_scenario(self.stage, trace, || call(&self.function));
    }
}

/// Calls a hook of the feature or the process, and adds what happened to `trace`.
pub(super) fn call_outside_scenario(
    stage: Stage,
    trace: &mut Trace,
    work: impl FnOnce() -> Called,
) {
    let activity = this_thread::activity().unwrap_or_default();
    let settings = RunSettings { is_detailed: true, has_backtraces: true, ..Default::default() };
    let state = AttemptState::new(Scope::Shared, settings, &activity);
    state.lock().trace = std::mem::take(trace);
    let mut work = Some(work);
    let call = || state.call_hook(stage, &mut || work.take().map_or(Ok(()), |work| work()));
    // A thread that the hook starts serves many trials, and is not this one's.
    let result = with_tag(None, || state.enter(call));
    *trace = std::mem::take(&mut state.lock().trace);
    trace.later_failures.extend(result.err().map(|failed| *failed));
}

// The world's type is erased, so any type serves to name the signatures.
type BeforeHook<Subject> = Registered<fn(&mut (), &Subject)>;
type AfterHook<Subject> = Registered<fn(&mut (), &Subject, &Outcome)>;
type AfterFeatureHook = Registered<fn(&Feature, &Outcome)>;

/// Before-hooks run in the order of their registration, after-hooks in reverse.
#[derive(Default)]
pub(crate) struct Hooks {
    pub before_all: Vec<Registered<fn()>>,
    pub after_all: Vec<Registered<fn(&Outcome)>>,
    pub before_feature: Vec<Registered<fn(&Feature)>>,
    pub after_feature: Vec<AfterFeatureHook>,
    pub before_scenario: Vec<BeforeHook<Scenario>>,
    pub after_scenario: Vec<AfterHook<Scenario>>,
    pub before_step: Vec<BeforeHook<Step>>,
    pub after_step: Vec<AfterHook<Step>>,
}
