//! What the attributes and derives expand to. **Unstable**, but for [`anyhow`], [`Regex`],
//! [`LocalBoxFuture`], [`IntoWorldResult`] and [`WorldInventory`]: cucumber-rs has those here too,
//! and suites use them.

use std::any::TypeId;
use std::convert::Infallible;
use std::fmt::Display;
use std::pin::Pin;

pub use anyhow;
pub use regex::Regex;

pub use gherkin_trials::unstable::{Argument, Attribute, PatternSyntax, Role, submit};
use gherkin_trials::unstable::{CallError, Function, Inputs, block_on};

pub use crate::Parameter;
use crate::World;
pub use crate::stage::LocalBoxFuture;
use crate::stage::Stage;

type Called = Result<(), CallError>;

/// The bound that cucumber-rs asks of a function that runs any world. Every world has it here.
pub trait WorldInventory: World {}

impl<W: World> WorldInventory for W {}

/// A world, or a `Result` of one.
pub trait IntoWorldResult: Sized {
    type World: World;
    type Error;

    fn into_world_result(self) -> Result<Self::World, Self::Error>;
}

impl<W: World> IntoWorldResult for W {
    type World = W;
    type Error = Infallible;

    fn into_world_result(self) -> Result<W, Infallible> {
        Ok(self)
    }
}

impl<W: World, E> IntoWorldResult for Result<W, E> {
    type World = W;
    type Error = E;

    fn into_world_result(self) -> Self {
        self
    }
}

pub fn world_id<W: World>() -> TypeId {
    TypeId::of::<Stage<W>>()
}

/// Generic over the world alone, so that a suite compiles it once and not for each step.
#[track_caller]
pub fn function<W: World>(
    captures: &[fn() -> Argument],
    takes_step: bool,
    call: fn(&mut W, &Inputs) -> Called,
) -> Function {
    let place = std::panic::Location::caller();
    Function::new(captures, takes_step, move |stage: &mut Stage<W>, inputs| {
        stage.step(place, |world| call(world, inputs))
    })
}

pub fn wait<T>(step: Pin<&mut dyn Future<Output = T>>) -> Result<T, CallError> {
    block_on(step)
}

pub fn step_result(output: impl StepOutput) -> Called {
    output.into_result()
}

#[diagnostic::on_unimplemented(
    message = "a step cannot return `{Self}`",
    note = "return `()`, or a `Result` whose error is `Display`"
)]
pub trait StepOutput {
    fn into_result(self) -> Called;
}

impl StepOutput for () {
    fn into_result(self) -> Called {
        Ok(())
    }
}

impl<T, E: Display> StepOutput for Result<T, E> {
    fn into_result(self) -> Called {
        self.map(drop).map_err(CallError::returned)
    }
}

/// What the function of `#[world(init = ...)]` may return. `Marker` keeps the four kinds apart.
#[diagnostic::on_unimplemented(
    message = "the `init` function of `{W}` cannot return `{Self}`",
    note = "return the world, or a `Result` of it whose error is `Display`; it may be async"
)]
pub trait Init<W, Marker> {
    fn into_world(self) -> impl Future<Output = anyhow::Result<W>>;
}

pub struct Bare;
pub struct Fallible;
pub struct Async<Marker>(Marker);

impl<W> Init<W, Bare> for W {
    async fn into_world(self) -> anyhow::Result<W> {
        Ok(self)
    }
}

impl<W, E: Display> Init<W, Fallible> for Result<W, E> {
    async fn into_world(self) -> anyhow::Result<W> {
        self.map_err(|error| anyhow::anyhow!("{error:#}"))
    }
}

impl<W, Marker, F: Future<Output: Init<W, Marker>>> Init<W, Async<Marker>> for F {
    async fn into_world(self) -> anyhow::Result<W> {
        self.await.into_world().await
    }
}
