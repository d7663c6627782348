//! Step functions of every shape, behind one signature.
//!
//! The world's type is erased too, so the engine is compiled once and not in each user's crate.

use std::any::{Any, TypeId};
use std::fmt::{Debug, Display};
use std::pin::{Pin, pin};
use std::str::FromStr;

use super::argument::{ArgumentKind, Inputs, Required, StepArgument};
use super::doc_string::DocString;
use super::error::CallError;
use super::reflection::Reflection;
use super::table::Table;

/// What a step, hook or clean-up may return: `()`, or `Result<(), E>` where `E: Display`.
///
/// The trait is sealed.
#[diagnostic::on_unimplemented(
    message = "a step or hook cannot return `{Self}`",
    note = "return `()`, or `Result<(), E>` with `E: Display`"
)]
pub trait StepResult {
    #[doc(hidden)]
    fn into_result(self) -> Result<(), CallError>;
}

impl StepResult for () {
    fn into_result(self) -> Result<(), CallError> {
        Ok(())
    }
}

impl<E: Display> StepResult for Result<(), E> {
    fn into_result(self) -> Result<(), CallError> {
        self.map_err(CallError::returned)
    }
}

/// Names the never type on stable Rust, for closures such as `|_: &mut W| todo!()`.
pub trait Returns {
    type Output;
}

impl<T> Returns for fn() -> T {
    type Output = T;
}

impl StepResult for <fn() -> ! as Returns>::Output {
    fn into_result(self) -> Result<(), CallError> {
        self
    }
}

/// A function or closure, sync or async, that can define a step for the world `W`.
///
/// It takes `&mut W`, then up to ten [`StepArgument`]s: one for each parameter of its pattern,
/// then the step's table or doc string if it wants them. It returns a [`StepResult`]. If `W` is
/// `Sync` it may take `&W`, which lets `@commands(threads=2)` call it from several threads.
///
/// The trait is sealed, and `Marker` is always inferred.
#[diagnostic::on_unimplemented(
    message = "this is not a step function for the world `{W}`",
    note = "write the type of every argument: `|world: &mut {W}, count: u32| ...`",
    note = "after the world, each is `FromStr` (so `String`, not `&str`), `Table`, `Rows<T>` or \
            `DocString`",
    note = "the `T` of `Rows<T>` and `Json<T>` needs `#[derive(serde::Deserialize)]`",
    note = "it returns `()`, or `Result<(), E>` with `E: Display`; a missing `;` is a common cause",
    note = "it must be `Fn + Send + Sync + 'static`; taking `&{W}` needs `{W}: Sync`"
)]
pub trait StepFn<W, Marker>: Send + Sync + 'static {
    /// For each argument after the world, whether a parameter of the pattern fills it.
    #[doc(hidden)]
    const ARE_PARAMETERS: &[bool];
    #[doc(hidden)]
    fn erase(self) -> Function;
}

pub(crate) type World = dyn Any;
/// Proves that the world can be shared between threads.
pub(crate) type ShareWorld = fn(&World) -> &(dyn Any + Sync);

/// Polls a future on the calling thread, until it ends or its step is cancelled.
pub(crate) type Executor = fn(Pin<&mut dyn Future<Output = ()>>);

fn finish_async<T>(future: impl Future<Output = T>, executor: Executor) -> Result<T, CallError> {
    let mut output = None;
    executor(pin!(async { output = Some(future.await) }));
    output.ok_or(CallError::TimedOut)
}

fn finish_blocking<T>(output: T, _: Executor) -> Result<T, CallError> {
    Ok(output)
}

type Called = Result<(), CallError>;
type ExclusiveBody = dyn Fn(&mut World, &Inputs, Executor) -> Called + Send + Sync;
type SharedBody = dyn Fn(&World, &Inputs, Executor) -> Called + Send + Sync;

#[doc(hidden)]
pub struct Function {
    pub(super) arguments: Vec<Argument>,
    pub(super) body: Body,
    pub(super) identity: Option<TypeId>,
}

impl Function {
    /// A function that makes its own arguments: `captures`, and perhaps the whole step.
    pub fn new<W: 'static>(
        captures: &[fn() -> Argument],
        takes_step: bool,
        body: impl Fn(&mut W, &Inputs) -> Called + Send + Sync + 'static,
    ) -> Self {
        let mut arguments: Vec<_> = captures.iter().map(|capture| capture()).collect();
        if takes_step {
            let below = [Argument::of::<Table, _>(), Argument::of::<DocString, _>()];
            arguments.extend(below.map(|it| Argument { check: |_, _| Ok(()), ..it }));
        }
        let body = move |world: &mut World, inputs: &Inputs, _| body(downcast_world(world), inputs);
        Self { arguments, body: Body::Exclusive(Box::new(body)), identity: None }
    }
}

/// A named function, or a closure that captures nothing, is the only value of its type.
fn identity<F: 'static>() -> Option<TypeId> {
    (size_of::<F>() == 0).then(TypeId::of::<F>)
}

#[doc(hidden)]
pub struct Argument {
    pub(super) kind: ArgumentKind,
    pub(super) is_optional: bool,
    /// This is the type of a row, if the argument is `Rows<T>`.
    pub(super) row: Option<Reflection>,
    /// Makes the argument and drops it, to find an unfit text without running the step.
    pub(super) check: fn(&Inputs, usize) -> Result<(), String>,
}

#[doc(hidden)]
impl Argument {
    fn of<A: StepArgument<Marker>, Marker>() -> Self {
        Self {
            kind: A::kind(),
            is_optional: A::IS_OPTIONAL,
            row: A::ROW,
            check: |inputs, index| A::extract(inputs, index).map(drop),
        }
    }

    pub fn parsed<T: FromStr<Err: Debug> + 'static>() -> Self {
        Self::of::<T, Required>()
    }
}

pub(super) enum Body {
    Exclusive(Box<ExclusiveBody>),
    Shared(Box<SharedBody>, ShareWorld),
}

const ONE_WORLD: &str = "a suite's steps, hooks and world factory share one world type";

pub(crate) fn downcast_world<W: 'static>(world: &mut World) -> &mut W {
    world.downcast_mut().expect(ONE_WORLD)
}

fn shared_world<W: 'static>(world: &World) -> &W {
    world.downcast_ref().expect(ONE_WORLD)
}

pub struct Blocking;
pub struct Async;
pub struct Exclusive;
pub struct Shared;

macro_rules! step_fn {
    ($($index:tt $A:ident $M:ident)*) => {
        step_fn!(@style Blocking Fn finish_blocking, $($index $A $M)*);
        step_fn!(@style Async AsyncFn finish_async, $($index $A $M)*);
    };
    (@style $Style:ident $Fn:ident $finish:ident, $($index:tt $A:ident $M:ident)*) => {
        impl<W: 'static, F, R: StepResult, $($A: StepArgument<$M>, $M,)*>
            StepFn<W, ($Style, Exclusive, R, $(($A, $M),)*)> for F
        where
            F: $Fn(&mut W, $($A),*) -> R + Send + Sync + 'static,
        {
            const ARE_PARAMETERS: &[bool] = &[$($A::IS_PARAMETER),*];

            fn erase(self) -> Function {
                let body = move |world: &mut World, _inputs: &Inputs, executor| -> Called {
                    let output = self(
                        downcast_world(world),
                        $($A::extract(_inputs, $index).map_err(CallError::Unfit)?),*
                    );
                    $finish(output, executor)?.into_result()
                };
                Function {
                    arguments: vec![$(Argument::of::<$A, $M>()),*],
                    body: Body::Exclusive(Box::new(body)),
                    identity: identity::<F>(),
                }
            }
        }

        impl<W: Sync + 'static, F, R: StepResult, $($A: StepArgument<$M>, $M,)*>
            StepFn<W, ($Style, Shared, R, $(($A, $M),)*)> for F
        where
            F: $Fn(&W, $($A),*) -> R + Send + Sync + 'static,
        {
            const ARE_PARAMETERS: &[bool] = &[$($A::IS_PARAMETER),*];

            fn erase(self) -> Function {
                let body = move |world: &World, _inputs: &Inputs, executor| -> Called {
                    let output = self(
                        shared_world(world),
                        $($A::extract(_inputs, $index).map_err(CallError::Unfit)?),*
                    );
                    $finish(output, executor)?.into_result()
                };
                Function {
                    arguments: vec![$(Argument::of::<$A, $M>()),*],
                    body: Body::Shared(Box::new(body), |world| shared_world::<W>(world)),
                    identity: identity::<F>(),
                }
            }
        }
    };
}

step_fn!();
step_fn!(0 A0 M0);
step_fn!(0 A0 M0 1 A1 M1);
step_fn!(0 A0 M0 1 A1 M1 2 A2 M2);
step_fn!(0 A0 M0 1 A1 M1 2 A2 M2 3 A3 M3);
step_fn!(0 A0 M0 1 A1 M1 2 A2 M2 3 A3 M3 4 A4 M4);
step_fn!(0 A0 M0 1 A1 M1 2 A2 M2 3 A3 M3 4 A4 M4 5 A5 M5);
step_fn!(0 A0 M0 1 A1 M1 2 A2 M2 3 A3 M3 4 A4 M4 5 A5 M5 6 A6 M6);
step_fn!(0 A0 M0 1 A1 M1 2 A2 M2 3 A3 M3 4 A4 M4 5 A5 M5 6 A6 M6 7 A7 M7);
step_fn!(0 A0 M0 1 A1 M1 2 A2 M2 3 A3 M3 4 A4 M4 5 A5 M5 6 A6 M6 7 A7 M7 8 A8 M8);
step_fn!(0 A0 M0 1 A1 M1 2 A2 M2 3 A3 M3 4 A4 M4 5 A5 M5 6 A6 M6 7 A7 M7 8 A8 M8 9 A9 M9);

pub(super) const MAX_ARGUMENTS: usize = 10;
