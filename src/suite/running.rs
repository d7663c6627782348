//! The builder's methods that say what runs and how, and those that run it.

use std::any::type_name;
use std::fmt::Debug;
use std::mem::needs_drop;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use super::Suite;
use crate::diagnostic::Problem;
use crate::feature::{Conventions, TagExpression};
use crate::harness::{self, Settings};
use crate::plan::checked_timeout;
use crate::run::{Engine, Scenario};
use crate::step::Registry;

/// # Running
impl<W: 'static> Suite<W> {
    /// Keeps a Rust file of empty `#[test]` stubs at `path`, so that editors show the scenarios.
    ///
    /// Declare it at the root of the test target under its own name: `mod scenarios;` for
    /// `tests/bdd/scenarios.rs`. A run rewrites a stale file, or fails if `CI` is set.
    pub fn ide_index(mut self, path: impl AsRef<Path>) -> Self {
        self.settings.sources.ide_index = Some(path.as_ref().to_owned());
        self
    }

    /// Limits each run of a scenario, and each sample, that has no `@timeout` of its own.
    #[track_caller]
    pub fn timeout(mut self, limit: Duration) -> Self {
        self.settings.timeout = self.accept(checked_timeout(limit).ok_or_else(|| {
            Problem::new(format!("a timeout of {limit:?} is not above zero and up to a week"))
        }));
        self
    }

    /// Sets the default of `--test-threads`, which is otherwise the number of cores.
    ///
    /// Raise it for a suite whose scenarios mostly wait. nextest has its own setting.
    #[track_caller]
    pub fn test_threads(mut self, threads: usize) -> Self {
        let checked = Some(threads).filter(|threads| *threads > 0);
        self.settings.test_threads =
            self.accept(checked.ok_or_else(|| Problem::new("`test_threads` needs 1 or more")));
        self
    }

    /// Hides what a passing scenario prints, and shows what a failing one prints under its steps.
    ///
    /// That includes the output of child processes. `--nocapture` turns it off, and `--show-output`
    /// shows the output of passes too. It has no effect on systems other than Unix.
    pub fn capture_output(mut self) -> Self {
        self.settings.captures_output = true;
        self
    }

    /// Shows the world under each failure, as the failing step left it.
    pub fn show_world(mut self) -> Self
    where
        W: Debug,
    {
        self.show_world =
            Some(|world| world.downcast_ref().map(|it: &W| format!("{it:#?}")).unwrap_or_default());
        self
    }

    /// With `false`, leaves SIGINT, SIGTERM and SIGHUP to code under test that handles them itself.
    ///
    /// By default such a signal ends the run, after the teardown and with its reports.
    pub fn handle_signals(mut self, handles_them: bool) -> Self {
        self.settings.leaves_signals = !handles_them;
        self
    }

    /// Sets the default of `--log-level`: a level such as `"debug"`, or a list as in `RUST_LOG`.
    #[cfg(feature = "tracing")]
    pub fn log_level(mut self, level: impl Into<String>) -> Self {
        self.settings.log_level = Some(level.into());
        self
    }

    /// Reads the command line and the `GHERKIN_*` variables, and does what they ask.
    ///
    /// Return the code from `main`: it is 101 if a trial failed or the suite could not start. A run
    /// that is cut short, as by Ctrl-C, ends the process once its reports are written.
    #[must_use = "return this from `main`, or call `run_and_exit`; else failures look like passes"]
    pub fn run(self) -> ExitCode {
        self.run_for_status().into()
    }

    /// As [`run`](Self::run), and then ends the process. For a `main` that returns nothing.
    pub fn run_and_exit(self) -> ! {
        std::process::exit(self.run_for_status().into())
    }

    fn run_for_status(self) -> u8 {
        let (engine, settings) = self.into_parts(Conventions::NATIVE, type_name::<W>());
        harness::run(engine, settings)
    }

    /// `world_type` is the type that the user's steps take, for suggested definitions.
    pub(crate) fn into_parts(
        self,
        conventions: Conventions,
        world_type: &'static str,
    ) -> (Engine, Settings) {
        let Self { steps, world, hooks, fixtures, show_world, settings } = self;
        #[cfg(feature = "macros")]
        let steps = steps.with_attributes();
        let registry = Registry::new(steps.definitions, world_type, conventions);
        let fixtures = Arc::new(fixtures);
        (
            Engine {
                conventions,
                registry,
                world,
                world_needs_drop: needs_drop::<W>(),
                show_world,
                hooks,
                fixtures,
            },
            settings,
        )
    }
}

/// # What runs by default
///
/// What these leave out is listed as ignored. All but `ignore_if` set the default of the option of
/// the same name. A second call of `tags` or `scenario_name` replaces the first; the others add up.
impl<W: 'static> Suite<W> {
    /// Runs the scenarios that match a tag expression, such as `"not (@slow or @wip)"`.
    #[track_caller]
    pub fn tags(mut self, expression: &str) -> Self {
        self.settings.sources.criteria.tags = self.accept(TagExpression::parse(expression));
        self
    }

    /// Runs the scenarios that have one of these tags. The `@` is optional.
    pub fn include_tags(mut self, tags: impl IntoIterator<Item: Into<String>>) -> Self {
        let known = self.settings.sources.criteria.include_tags.get_or_insert_default();
        known.extend(tags.into_iter().map(Into::into));
        self
    }

    /// Runs the scenarios that have none of these tags. The `@` is optional.
    pub fn exclude_tags(mut self, tags: impl IntoIterator<Item: Into<String>>) -> Self {
        let known = self.settings.sources.criteria.exclude_tags.get_or_insert_default();
        known.extend(tags.into_iter().map(Into::into));
        self
    }

    /// Lists a scenario as ignored when `reason` gives one. Several such functions add up.
    ///
    /// It runs for a listing too, so it should be quick, print nothing, and give the same answer
    /// in every process of a run. It cannot use fixtures.
    ///
    /// ```
    /// # use gherkin_trials::{Scenario, Suite};
    /// let suite = Suite::<()>::new("tests/features").ignore_if(|scenario: &Scenario| {
    ///     let lacks_database = scenario.has_tag("db") && std::env::var("DATABASE_URL").is_err();
    ///     lacks_database.then(|| "DATABASE_URL is not set".to_owned())
    /// });
    /// ```
    pub fn ignore_if(
        mut self,
        reason: impl Fn(&Scenario) -> Option<String> + Send + Sync + 'static,
    ) -> Self {
        self.settings.sources.ignore_if.push(Box::new(reason));
        self
    }

    /// Runs the scenarios whose whole title matches `glob`, which may hold `*` and `?`.
    pub fn scenario_name(mut self, glob: impl Into<String>) -> Self {
        self.settings.sources.criteria.scenario_name = Some(glob.into());
        self
    }
}
