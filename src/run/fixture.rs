//! Fixtures and the world factory: typed values that are built on first need.

use std::any::{Any, TypeId};
use std::cell::Cell;
use std::fmt::Display;
use std::panic::Location;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use super::attempt_state::with_attempt;
use super::hook::{Hook, Registered, call_outside_scenario};
use super::metadata::{Feature, Scenario};
use super::panic::catch;
use super::trace::{Stage, Trace};
use crate::diagnostic::Problem;
use crate::result::HookKind;
use crate::step::executor::{block_on, off_the_clock};
use crate::step::{Async, Blocking, CallError, Error, Place, RustType, World};
use crate::sync::lock;

/// A function or closure, sync or async, that takes the arguments of `Signature` and builds a `T`.
///
/// A fixture's factory returns `Result<T, E>` where `E: Display`. A world factory may also return
/// the bare world.
///
/// The trait is sealed, and `Marker` is always inferred.
#[diagnostic::on_unimplemented(
    message = "this is not a factory with the arguments of `{Signature}`",
    note = "write the type of its argument, and return `Result<T, E>` with `E: Display`",
    note = "in a closure that uses `?`, name the error: `Ok::<_, Box<dyn std::error::Error>>(value)`"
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
    type Subject = ();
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
            fn build(&self, (): &()) -> Result<T, CallError> {
                $finish(self())?.map_err(CallError::returned)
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

type Value = Arc<dyn Any + Send + Sync>;
type Build = Box<dyn Fn(&Feature) -> Result<Value, CallError> + Send + Sync>;
type Teardown = Registered<fn(&Value)>;

struct Recipe {
    rust_type: RustType,
    place: Place,
    is_global: bool,
    build: Build,
}

/// How a suite builds and tears down its fixtures.
#[derive(Default)]
pub(crate) struct Fixtures {
    recipes: Vec<Recipe>,
    teardowns: Vec<(RustType, Teardown)>,
}

impl Fixtures {
    #[track_caller]
    pub fn add_global<T: Any + Send + Sync, M>(&mut self, factory: impl Factory<fn(), T, M>) {
        self.add::<T>(true, Box::new(move |_| Ok(Arc::new(factory.build(&())?))));
    }

    #[track_caller]
    pub fn add_per_feature<T: Any + Send + Sync, M>(
        &mut self,
        factory: impl Factory<fn(&Feature), T, M>,
    ) {
        self.add::<T>(false, Box::new(move |feature| Ok(Arc::new(factory.build(feature)?))));
    }

    #[track_caller]
    fn add<T: Any>(&mut self, is_global: bool, build: Build) {
        self.recipes.push(Recipe {
            rust_type: RustType::of::<T>(),
            place: Location::caller(),
            is_global,
            build,
        });
    }

    #[track_caller]
    pub fn add_teardown<T: Any, M>(&mut self, teardown: impl Hook<fn(&T), M>) {
        let teardown = teardown.erase();
        let erased = move |value: &Value| value.downcast_ref().map_or(Ok(()), &teardown);
        self.teardowns.push((
            RustType::of::<T>(),
            Teardown::new(HookKind::FixtureTeardown, Box::new(erased)),
        ));
    }

    pub fn check(&self) -> Vec<Problem> {
        let first_of = |id| self.recipes.iter().position(|recipe| recipe.rust_type.id == id);
        let mut problems = Vec::new();
        for (index, Recipe { rust_type, place, .. }) in self.recipes.iter().enumerate() {
            if let Some(first) = first_of(rust_type.id).filter(|&first| first < index) {
                let (name, first) = (rust_type.name(), self.recipes[first].place);
                let message = format!("the fixtures at {first} and {place} are both a `{name}`");
                problems.push(Problem::new(message).help("wrap one in a type of its own"));
            }
        }
        for (rust_type, teardown) in &self.teardowns {
            if let (None, Stage::Hook(_, Some(place))) = (first_of(rust_type.id), teardown.stage) {
                let message = format!(
                    "the teardown at {place} is for `{}`, which is no fixture",
                    rust_type.name()
                );
                problems.push(
                    Problem::new(message)
                        .help("take a reference to the type that the fixture returns"),
                );
            }
        }
        problems
    }
}

thread_local! {
    static IS_BUILDING: Cell<bool> = const { Cell::new(false) };
}

/// The fixtures of one tier: the process's, or one feature file's.
pub(super) struct Store {
    fixtures: Arc<Fixtures>,
    is_global: bool,
    /// One for each recipe. It holds how building went; `built` owns the value.
    attempts: Vec<OnceLock<Result<(), Error>>>,
    built: Mutex<Vec<(usize, Value)>>,
    is_closed: AtomicBool,
}

impl Store {
    pub fn new(fixtures: &Arc<Fixtures>, is_global: bool) -> Self {
        Self {
            fixtures: Arc::clone(fixtures),
            is_global,
            attempts: fixtures.recipes.iter().map(|_| OnceLock::new()).collect(),
            built: Mutex::default(),
            is_closed: AtomicBool::new(false),
        }
    }

    /// `None` if this tier has no fixture of type `T`.
    pub fn get<T: Any + Send + Sync>(&self, feature: &Feature) -> Option<Result<Arc<T>, Error>> {
        let is_wanted = |recipe: &Recipe| {
            recipe.is_global == self.is_global && recipe.rust_type.id == TypeId::of::<T>()
        };
        let index = self.fixtures.recipes.iter().position(is_wanted)?;
        self.value(index, feature).map(|value| value.downcast().ok()).transpose()
    }

    fn value(&self, index: usize, feature: &Feature) -> Result<Value, Error> {
        let Recipe { rust_type, place, build, .. } = &self.fixtures.recipes[index];
        let error = |cause: &str| {
            Error::new(format!("the fixture `{}` of {place} {cause}", rust_type.name()))
        };
        if !self.is_global && IS_BUILDING.get() {
            // Two that asked for each other would wait for ever.
            return Err(error("is a feature fixture; those can use only global fixtures"));
        }
        let build_once = || {
            if self.is_closed.load(Ordering::SeqCst) {
                return Ok(());
            }
            let was_building = IS_BUILDING.replace(true);
            // It outlives the scenario that happens to ask first, so it is no part of that one.
            let value = with_attempt(None, || catch(false, || build(feature)));
            IS_BUILDING.set(was_building);
            let value =
                value.map_err(|failure| error(&format!("failed: {}", failure.summary())))?;
            lock(&self.built).push((index, value));
            Ok(())
        };
        off_the_clock(|| self.attempts[index].get_or_init(build_once).clone())?;
        let built = lock(&self.built);
        let value = built.iter().find(|(built, _)| *built == index);
        value.map(|(_, value)| Arc::clone(value)).ok_or_else(|| error("has been torn down"))
    }

    /// Tears down and drops what was built, last first.
    pub fn close(&self, trace: &mut Trace) {
        self.is_closed.store(true, Ordering::SeqCst);
        let built = std::mem::take(&mut *lock(&self.built));
        for (index, value) in built.into_iter().rev() {
            let Recipe { rust_type, place, .. } = &self.fixtures.recipes[index];
            let teardowns = self.fixtures.teardowns.iter().rev();
            for (_, teardown) in teardowns.filter(|(of, _)| of.id == rust_type.id) {
                teardown.call(trace, |teardown| teardown(&value));
            }
            call_outside_scenario(Stage::Hook(HookKind::FixtureDrop, Some(place)), trace, || {
                drop(value);
                Ok(())
            });
        }
    }
}
