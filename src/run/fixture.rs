//! Fixtures: typed values that are built on first need.

use std::any::{Any, TypeId};
use std::fmt;
use std::panic::Location;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use super::deadline::off_the_clock;
use super::factory::Factory;
use super::hook::{Hook, Registered, call_outside_scenario};
use super::metadata::Feature;
use super::panic::{catch, leave};
use super::this_thread;
use super::thread_facts::with_tag;
use super::trace::{Stage, Trace};
use crate::diagnostic::Problem;
use crate::result::{Failure, FailureKind, HookKind};
use crate::step::{CallError, Error, Place, RustType};
use crate::sync::lock;

/// The other global fixtures, for the factory of one that needs them.
///
/// ```
/// # use gherkin_trials::{Error, GlobalFixtures, Suite};
/// struct Server { port: u16 }
/// struct Client { address: String }
///
/// let suite = Suite::<()>::new("tests/features")
///     .global_fixture(|| Ok::<_, Error>(Server { port: 4000 }))
///     .global_fixture(|others: &GlobalFixtures| {
///         let port = others.fixture::<Server>()?.port;
///         Ok::<_, Error>(Client { address: format!("127.0.0.1:{port}") })
///     });
/// ```
pub struct GlobalFixtures {
    store: Arc<FixtureStore>,
    /// The index of the recipe whose factory was given this, if one was.
    building: Option<usize>,
}

impl GlobalFixtures {
    pub(super) fn of(store: &Arc<FixtureStore>) -> Self {
        Self { store: Arc::clone(store), building: None }
    }

    /// The global fixture of type `T`, built now if this is its first use. It is torn down after
    /// the one that asks for it.
    ///
    /// # Errors
    ///
    /// If the suite has no such fixture, building it failed, or it needs the one that asks.
    pub fn fixture<T: Any + Send + Sync>(&self) -> Result<Arc<T>, Error> {
        self.store.get(Asker::Global(self)).unwrap_or_else(|| {
            let name = RustType::of::<T>().name();
            Err(Error::new(match (self.store.is_for_listing, self.building) {
                (true, _) => {
                    format!("`ignore_if` runs for a listing too, so it cannot use `{name}`")
                }
                (_, Some(_)) => format!("the suite has no global fixture of type `{name}`"),
                (_, None) => format!(
                    "the suite has no fixture of type `{name}`; add one with `.global_fixture` or \
                     `.feature_fixture`"
                ),
            }))
        })
    }
}

impl fmt::Debug for GlobalFixtures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GlobalFixtures").finish_non_exhaustive()
    }
}

/// The handle through which a fixture is asked for. The fixture's factory is given that handle.
#[derive(Clone, Copy)]
pub(super) enum Asker<'a> {
    Global(&'a GlobalFixtures),
    Feature(&'a Feature),
}

type Value = Arc<dyn Any + Send + Sync>;
type BuildFrom<Subject> = Box<dyn Fn(&Subject) -> Result<Value, CallError> + Send + Sync>;
type Teardown = Registered<fn(&Value)>;

enum Build {
    Global(BuildFrom<GlobalFixtures>),
    PerFeature(BuildFrom<Feature>),
}

struct Recipe {
    rust_type: RustType,
    place: Place,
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
        self.add::<T>(Build::Global(Box::new(move |others| Ok(Arc::new(factory.build(others)?)))));
    }

    #[track_caller]
    pub fn add_per_feature<T: Any + Send + Sync, M>(
        &mut self,
        factory: impl Factory<fn(&Feature), T, M>,
    ) {
        self.add::<T>(Build::PerFeature(Box::new(move |it| Ok(Arc::new(factory.build(it)?)))));
    }

    #[track_caller]
    fn add<T: Any>(&mut self, build: Build) {
        self.recipes.push(Recipe {
            rust_type: RustType::of::<T>(),
            place: Location::caller(),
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

    /// Finds fixtures of the same type, and teardowns that are for no fixture.
    pub fn check(&self) -> Vec<Problem> {
        let first_of = |id| self.recipes.iter().position(|recipe| recipe.rust_type.id == id);
        let mut problems = Vec::new();
        for (index, Recipe { rust_type, place, .. }) in self.recipes.iter().enumerate() {
            if let Some(first) = first_of(rust_type.id).filter(|&first| first < index) {
                let name = rust_type.name();
                let first = self.recipes[first].place;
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

/// The fixtures of one tier: the process's, or one feature file's.
#[derive(Default)]
pub(super) struct FixtureStore {
    fixtures: Arc<Fixtures>,
    /// Says for each recipe how building it went. The value itself is in `built`.
    attempts: Vec<OnceLock<Result<(), Failure>>>,
    built: Mutex<Vec<(usize, Value)>>,
    /// Each pair says that the first global fixture has asked for the second.
    needs: Mutex<Vec<(usize, usize)>>,
    is_closed: AtomicBool,
    is_for_listing: bool,
}

impl FixtureStore {
    pub fn new(fixtures: &Arc<Fixtures>) -> Self {
        let attempts = fixtures.recipes.iter().map(|_| OnceLock::new()).collect();
        Self { fixtures: Arc::clone(fixtures), attempts, ..Self::default() }
    }

    pub fn for_listing() -> Self {
        Self { is_for_listing: true, ..Self::default() }
    }

    /// Returns `None` if the asker's tier has no fixture of type `T`.
    pub fn get<T: Any + Send + Sync>(&self, asker: Asker) -> Option<Result<Arc<T>, Error>> {
        let is_wanted = |recipe: &Recipe| recipe.rust_type.id == TypeId::of::<T>();
        let index = self.fixtures.recipes.iter().position(is_wanted)?;
        let value = match (&self.fixtures.recipes[index].build, asker) {
            (Build::Global(_), Asker::Global(&GlobalFixtures { building: Some(asker), .. }))
                if self.closes_a_circle(asker, index) =>
            {
                Err(self.error(index, "needs the fixture that asks for it"))
            }
            (Build::Global(build), Asker::Global(GlobalFixtures { store, .. })) => {
                let others = GlobalFixtures { store: Arc::clone(store), building: Some(index) };
                self.value(index, &|| build(&others))
            }
            // Two feature fixtures that asked for each other would wait for ever.
            (Build::PerFeature(_), Asker::Feature(_)) if this_thread::is_building_fixture() => {
                Err(self.error(index, "is a feature fixture; those can use only global fixtures"))
            }
            (Build::PerFeature(build), Asker::Feature(feature)) => {
                self.value(index, &|| build(feature))
            }
            _ => return None,
        };
        value.map(|value| value.downcast().ok()).transpose()
    }

    /// Says whether `wanted` needs `asker`, and otherwise notes that `asker` needs `wanted`. This
    /// comes before any wait, so that two threads cannot deadlock either.
    fn closes_a_circle(&self, asker: usize, wanted: usize) -> bool {
        fn reaches(from: usize, to: usize, needs: &[(usize, usize)]) -> bool {
            from == to || needs.iter().any(|&(a, b)| a == from && reaches(b, to, needs))
        }
        let mut needs = lock(&self.needs);
        let is_circle = reaches(wanted, asker, &needs);
        if !is_circle && !needs.contains(&(asker, wanted)) {
            needs.push((asker, wanted));
        }
        is_circle
    }

    fn error(&self, index: usize, cause: &str) -> Error {
        let Recipe { rust_type, place, .. } = &self.fixtures.recipes[index];
        Error::new(format!("the fixture `{}` of {place} {cause}", rust_type.name()))
    }

    fn value(
        &self,
        index: usize,
        build: &dyn Fn() -> Result<Value, CallError>,
    ) -> Result<Value, Error> {
        let build_once = || {
            if self.is_closed.load(Ordering::SeqCst) {
                return Ok(());
            }
            // A thread that the factory starts serves many trials, and is not the asking one's.
            let value = with_tag(None, || this_thread::with_fixture(|| catch(false, build)))?;
            lock(&self.built).push((index, value));
            Ok(())
        };
        // Only a wait stops the clock; a step that asks in a loop must still run out of time.
        let once = &self.attempts[index];
        match once.get().unwrap_or_else(|| off_the_clock(|| once.get_or_init(build_once))) {
            Ok(()) => {}
            Err(skip) if skip.kind == FailureKind::Skipped => leave(skip.clone()),
            Err(failure) => {
                return Err(self.error(index, &format!("failed: {}", failure.summary())));
            }
        }
        let built = lock(&self.built);
        let value = built.iter().find(|(built, _)| *built == index).map(|(_, it)| Arc::clone(it));
        value.ok_or_else(|| self.error(index, "has been torn down"))
    }

    /// Tears down and drops what was built, in the reverse order of building.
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
