//! The builder that a test target's `main` uses.

mod running;

use std::any::Any;
use std::fmt::{self, Display};
use std::panic::Location;
use std::path::Path;

use proptest::strategy::Strategy;

use crate::diagnostic::Problem;
use crate::feature::TagExpression;
use crate::harness::Settings;
use crate::result::HookKind;
use crate::run::{Factory, Feature, Hook, Outcome, Scenario, Step};
use crate::run::{Fixtures, Hooks, Registered, WorldFactory, world_factory};
use crate::sample::GeneratorKey;
use crate::step::{Pattern, RustType, StepFn, Steps, World};

/// Feature files, and the code that runs them on a world of type `W`.
///
/// Each run of a scenario and each sample of a property gets a fresh world, which need not be
/// `Send`, `Clone` or `Debug`. A mistake in what a method is given stops [`run`](Self::run) at
/// start-up, with its place.
#[must_use = "a suite does nothing until it is `run`"]
pub struct Suite<W> {
    steps: Steps<W>,
    world: WorldFactory,
    hooks: Hooks,
    fixtures: Fixtures,
    show_world: Option<fn(&World) -> String>,
    settings: Settings,
}

/// # Making a suite
impl<W: 'static> Suite<W> {
    /// A suite of the `.feature` files under a folder, or of one file.
    ///
    /// A relative path starts at `CARGO_MANIFEST_DIR` as it is when the tests run, or else at the
    /// working directory.
    pub fn new(features: impl AsRef<Path>) -> Self
    where
        W: Default,
    {
        Self::with_world(features, |_: &Scenario| W::default())
    }

    /// As [`new`](Self::new), with a factory that makes each world from its [`Scenario`].
    ///
    /// The factory is sync or async, and returns `W` or `Result<W, E>`.
    ///
    /// ```
    /// # use gherkin_trials::{Scenario, Suite};
    /// struct Shop { has_new_prices: bool }
    ///
    /// let suite = Suite::<Shop>::with_world("tests/features", |scenario: &Scenario| Shop {
    ///     has_new_prices: scenario.flag("prices") == Some("new"),
    /// });
    /// ```
    pub fn with_world<M>(
        features: impl AsRef<Path>,
        factory: impl Factory<fn(&Scenario), W, M>,
    ) -> Self {
        let suite = Self {
            steps: Steps::new(),
            world: world_factory(factory),
            hooks: Hooks::default(),
            fixtures: Fixtures::default(),
            show_world: None,
            settings: Settings::default(),
        };
        suite.features(features)
    }

    /// Adds another folder or file of features.
    pub fn features(mut self, path: impl AsRef<Path>) -> Self {
        self.settings.sources.features.push(path.as_ref().to_owned());
        self
    }

    /// Keeps a problem, with the caller's place, for start-up.
    #[track_caller]
    fn accept<T>(&mut self, parsed: Result<T, Problem>) -> Option<T> {
        let place = Location::caller();
        let placed = |it: Problem| Problem { message: format!("{place}: {}", it.message), ..it };
        parsed.map_err(|problem| self.settings.problems.push(placed(problem))).ok()
    }
}

/// # Steps
impl<W: 'static> Suite<W> {
    /// Defines a `Given` step, which also serves the `And` and `But` steps after a `Given`.
    ///
    /// `pattern` is a Cucumber Expression, or a [`regex`](crate::regex()). `function` is sync or
    /// async, and takes `&mut W` and then an argument for each parameter; see [`StepFn`]. The step
    /// fails if it panics or returns `Err`.
    #[track_caller]
    pub fn given<M>(self, pattern: impl Into<Pattern>, function: impl StepFn<W, M>) -> Self {
        Self { steps: self.steps.given(pattern, function), ..self }
    }

    /// Defines a `When` step, as [`given`](Self::given) does.
    #[track_caller]
    pub fn when<M>(self, pattern: impl Into<Pattern>, function: impl StepFn<W, M>) -> Self {
        Self { steps: self.steps.when(pattern, function), ..self }
    }

    /// Defines a `Then` step, as [`given`](Self::given) does.
    #[track_caller]
    pub fn then<M>(self, pattern: impl Into<Pattern>, function: impl StepFn<W, M>) -> Self {
        Self { steps: self.steps.then(pattern, function), ..self }
    }

    /// Defines a step for any keyword.
    #[track_caller]
    pub fn step<M>(self, pattern: impl Into<Pattern>, function: impl StepFn<W, M>) -> Self {
        Self { steps: self.steps.step(pattern, function), ..self }
    }

    /// Adds a set of definitions from another module or crate.
    pub fn steps(self, steps: Steps<W>) -> Self {
        Self { steps: self.steps.steps(steps), ..self }
    }

    /// Lets expressions use `{name}` for the text that `regex` matches.
    ///
    /// The step function gets the whole text through `FromStr`, whatever groups `regex` has.
    #[track_caller]
    pub fn parameter_type(self, name: impl Into<String>, regex: impl Into<String>) -> Self {
        Self { steps: self.steps.parameter_type(name, regex), ..self }
    }
}

/// # Generators
///
/// Each takes a function that makes a proptest strategy. A value reaches its step as text, so its
/// `Display` must give what the argument's `FromStr` reads. A column takes the first that applies:
/// its header's, its [column's](Self::column_generator), its [type's](Self::generator), a built-in.
impl<W: 'static> Suite<W> {
    /// Generates the columns that fill an argument of the strategy's type.
    #[track_caller]
    pub fn generator<S>(mut self, factory: impl Fn() -> S + Send + Sync + 'static) -> Self
    where
        S: Strategy<Value: Display + 'static> + 'static,
    {
        self.settings.generators.add(GeneratorKey::Type(RustType::of::<S::Value>()), factory);
        self
    }

    /// Generates the columns whose header names it: `amount: small`.
    #[track_caller]
    pub fn named_generator<S>(
        mut self,
        name: impl Into<String>,
        factory: impl Fn() -> S + Send + Sync + 'static,
    ) -> Self
    where
        S: Strategy<Value: Display + 'static> + 'static,
    {
        self.settings.generators.add(GeneratorKey::Name(name.into()), factory);
        self
    }

    /// Generates every column called `column`.
    #[track_caller]
    pub fn column_generator<S>(
        mut self,
        column: impl Into<String>,
        factory: impl Fn() -> S + Send + Sync + 'static,
    ) -> Self
    where
        S: Strategy<Value: Display + 'static> + 'static,
    {
        self.settings.generators.add(GeneratorKey::Column(column.into()), factory);
        self
    }
}

/// # Fixtures
///
/// A fixture is known by its type. It is built when [`Scenario::fixture`] or [`Feature::fixture`]
/// first asks for it, once even if threads race. A factory is sync or async and returns a `Result`.
impl<W: 'static> Suite<W> {
    /// Adds a fixture that the whole process shares. Under nextest a process is one trial.
    ///
    /// The factory takes nothing, or [`&GlobalFixtures`](crate::GlobalFixtures) to use others.
    #[track_caller]
    pub fn global_fixture<T: Any + Send + Sync, M>(
        mut self,
        factory: impl Factory<fn(), T, M>,
    ) -> Self {
        self.fixtures.add_global(factory);
        self
    }

    /// Adds a fixture that the trials of one feature file share. It may use the global ones.
    #[track_caller]
    pub fn feature_fixture<T: Any + Send + Sync, M>(
        mut self,
        factory: impl Factory<fn(&Feature), T, M>,
    ) -> Self {
        self.fixtures.add_per_feature(factory);
        self
    }

    /// Runs `teardown` on the fixture of type `T`, if it was built, before it is dropped.
    ///
    /// Use it for what `Drop` cannot do: to await, or to fail the run.
    #[track_caller]
    pub fn teardown<T: Any, M>(mut self, teardown: impl Hook<fn(&T), M>) -> Self {
        self.fixtures.add_teardown(teardown);
        self
    }
}

/// # Hooks
///
/// Before-hooks run in the order in which they were added, and after-hooks in reverse. After-hooks
/// run after failures too. No hook runs for a listing, a dry run or an ignored trial.
impl<W: 'static> Suite<W> {
    /// Runs before the first trial of the process.
    #[track_caller]
    pub fn before_all<M>(mut self, hook: impl Hook<fn(), M>) -> Self {
        self.hooks.before_all.push(Registered::new(HookKind::BeforeAll, hook.erase()));
        self
    }

    /// Runs after the last trial of the process, before the global fixtures are torn down.
    #[track_caller]
    pub fn after_all<M>(mut self, hook: impl Hook<fn(&Outcome), M>) -> Self {
        self.hooks.after_all.push(Registered::new(HookKind::AfterAll, hook.erase()));
        self
    }

    /// Runs before the first trial of each feature file.
    #[track_caller]
    pub fn before_feature<M>(mut self, hook: impl Hook<fn(&Feature), M>) -> Self {
        self.hooks.before_feature.push(Registered::new(HookKind::BeforeFeature, hook.erase()));
        self
    }

    /// Runs after the last trial of each feature file, before its fixtures are torn down.
    #[track_caller]
    pub fn after_feature<M>(mut self, hook: impl Hook<fn(&Feature, &Outcome), M>) -> Self {
        self.hooks.after_feature.push(Registered::new(HookKind::AfterFeature, hook.erase()));
        self
    }

    /// Runs on each fresh world, so once for each attempt and each sample.
    #[track_caller]
    pub fn before_scenario<M>(self, hook: impl Hook<fn(&mut W, &Scenario), M>) -> Self {
        self.before_scenario_tagged("", hook)
    }

    /// As [`before_scenario`](Self::before_scenario), for those that match a tag expression.
    #[track_caller]
    pub fn before_scenario_tagged<M>(
        mut self,
        tags: &str,
        hook: impl Hook<fn(&mut W, &Scenario), M>,
    ) -> Self {
        let tags = self.accept(TagExpression::parse(tags));
        self.hooks
            .before_scenario
            .push(Registered::new(HookKind::BeforeScenario, hook.erase()).only_for(tags));
        self
    }

    /// Runs on each world after its steps, before the [deferred](crate::defer) clean-ups.
    #[track_caller]
    pub fn after_scenario<M>(self, hook: impl Hook<fn(&mut W, &Scenario, &Outcome), M>) -> Self {
        self.after_scenario_tagged("", hook)
    }

    /// As [`after_scenario`](Self::after_scenario), for those that match a tag expression.
    #[track_caller]
    pub fn after_scenario_tagged<M>(
        mut self,
        tags: &str,
        hook: impl Hook<fn(&mut W, &Scenario, &Outcome), M>,
    ) -> Self {
        let tags = self.accept(TagExpression::parse(tags));
        self.hooks
            .after_scenario
            .push(Registered::new(HookKind::AfterScenario, hook.erase()).only_for(tags));
        self
    }

    /// Runs before each step, except those that `@commands(threads=N)` runs at the same time.
    #[track_caller]
    pub fn before_step<M>(mut self, hook: impl Hook<fn(&mut W, &Step), M>) -> Self {
        self.hooks.before_step.push(Registered::new(HookKind::BeforeStep, hook.erase()));
        self
    }

    /// Runs after each step that [`before_step`](Self::before_step) runs before.
    #[track_caller]
    pub fn after_step<M>(mut self, hook: impl Hook<fn(&mut W, &Step, &Outcome), M>) -> Self {
        self.hooks.after_step.push(Registered::new(HookKind::AfterStep, hook.erase()));
        self
    }
}

impl<W> fmt::Debug for Suite<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Suite");
        fields.field("features", &self.settings.sources.features).field("steps", &self.steps);
        fields.finish_non_exhaustive()
    }
}
