//! Factories of every shape, for fixtures and for the world.

use std::fmt::Display;

use super::executor::block_on;
use super::fixture::GlobalFixtures;
use super::metadata::Scenario;
use crate::step::{Async, Blocking, CallError, World};

/// A function or closure, sync or async, that takes the arguments of `Signature` and builds a `T`.
///
/// A fixture's factory returns `Result<T, E>` where `E: Display`. A world factory may also return
/// the bare world. A global fixture's takes nothing, or [`&GlobalFixtures`](GlobalFixtures).
///
/// The trait is sealed, and `Marker` is always inferred.
#[diagnostic::on_unimplemented(
    message = "this is not a factory with the arguments of `{Signature}`",
    note = "write the type of its argument, and return `Result<T, E>` with `E: Display`",
    note = "in a closure that uses `?`, name the error: `Ok::<_, Box<dyn Error>>(value)`"
)]
pub trait Factory<Signature: Subject, T, Marker>: Send + Sync + 'static {
    #[doc(hidden)]
    fn build(&self, subject: &Signature::Subject) -> Result<T, CallError>;
}

/// What a factory of this signature is given.
pub trait Subject {
    type Subject;
}

impl Subject for fn() {
    type Subject = GlobalFixtures;
}

impl<A> Subject for fn(&A) {
    type Subject = A;
}

macro_rules! factories {
    ($Style:ident $Fn:ident $finish:ident) => {
        impl<F, T, E: Display> Factory<fn(), T, ($Style, E)> for F
        where
            F: $Fn() -> Result<T, E> + Send + Sync + 'static,
        {
            fn build(&self, _: &GlobalFixtures) -> Result<T, CallError> {
                $finish(self())?.map_err(CallError::returned)
            }
        }

        impl<F, T, E: Display> Factory<fn(), T, ($Style, E, GlobalFixtures)> for F
        where
            F: $Fn(&GlobalFixtures) -> Result<T, E> + Send + Sync + 'static,
        {
            fn build(&self, others: &GlobalFixtures) -> Result<T, CallError> {
                $finish(self(others))?.map_err(CallError::returned)
            }
        }

        impl<F, A, T, E: Display> Factory<fn(&A), T, ($Style, E)> for F
        where
            F: $Fn(&A) -> Result<T, E> + Send + Sync + 'static,
        {
            fn build(&self, subject: &A) -> Result<T, CallError> {
                $finish(self(subject))?.map_err(CallError::returned)
            }
        }

        impl<F, W> Factory<fn(&Scenario), W, $Style> for F
        where
            F: $Fn(&Scenario) -> W + Send + Sync + 'static,
        {
            fn build(&self, scenario: &Scenario) -> Result<W, CallError> {
                $finish(self(scenario))
            }
        }
    };
}

factories!(Blocking Fn Ok);
factories!(Async AsyncFn block_on);

pub(crate) type WorldFactory =
    Box<dyn Fn(&Scenario) -> Result<Box<World>, CallError> + Send + Sync>;

pub(crate) fn world_factory<W: 'static, M>(
    factory: impl Factory<fn(&Scenario), W, M>,
) -> WorldFactory {
    Box::new(move |scenario| Ok(Box::new(factory.build(scenario)?)))
}
