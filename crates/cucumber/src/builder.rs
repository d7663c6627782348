//! The settings of a run.

use std::borrow::Cow;
use std::fmt::{self, Debug, Display};
use std::marker::PhantomData;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use gherkin::tagexpr::TagOperation;
use gherkin::{Feature, Rule, Scenario};
use gherkin_trials::Suite;
use gherkin_trials::proptest::strategy::Strategy;
use gherkin_trials::unstable::is_language;

use crate::World;
use crate::event::ScenarioFinished;
use crate::retry::Retries;
use crate::stage::{After, Before, LocalBoxFuture, Shared, Stage};

pub(crate) type Question<T> = Box<dyn Fn(&Feature, Option<&Rule>, &Scenario) -> T>;

/// A run of the steps of the world `W`, on the feature files at a path of type `I`.
///
/// [`World::cucumber`] makes one.
#[must_use = "nothing happens until it is run and awaited"]
pub struct Cucumber<W, I> {
    pub(crate) suite: Suite<Stage<W>>,
    /// Set when the run starts.
    pub(crate) shared: Arc<OnceLock<Arc<Shared<W>>>>,
    pub(crate) before: Option<Box<Before<W>>>,
    pub(crate) after: Option<Box<After<W>>>,
    pub(crate) settings: Settings,
    input: PhantomData<fn(I)>,
}

#[derive(Default)]
pub(crate) struct Settings {
    pub undefined: Undefined,
    pub most_at_once: Option<usize>,
    pub retries: Retries,
    pub fails_fast: bool,
    pub language: Option<String>,
    pub ignores_flags: bool,
    pub which_scenario: Option<Question<ScenarioType>>,
}

/// What becomes of a scenario with an undefined step.
#[derive(Default)]
pub(crate) enum Undefined {
    #[default]
    Ignored,
    FailsUnlessAllowed,
    FailsIf(Question<bool>),
}

/// Whether a scenario may run beside others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ScenarioType {
    /// It runs alone.
    Serial,
    /// It may wait while others run.
    Concurrent,
}

/// No dialect of Gherkin has this code.
#[derive(Clone, Debug)]
pub struct UnsupportedLanguageError(pub Cow<'static, str>);

impl Display for UnsupportedLanguageError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "unknown language `{}`", self.0)
    }
}

impl std::error::Error for UnsupportedLanguageError {}

/// # Settings
impl<W: World + Debug, I: AsRef<Path>> Cucumber<W, I> {
    pub(crate) fn new() -> Self {
        let shared = Arc::<OnceLock<_>>::default();
        let once_started = Arc::clone(&shared);
        let suite = Suite::with_world("", async move |scenario: &gherkin_trials::Scenario| {
            Stage::new(once_started.wait(), scenario).await
        });
        // A suite may install a subscriber of its own at any time.
        #[cfg(feature = "tracing")]
        let suite = suite.log_level("off");
        let settings = Settings::default();
        Self { suite, shared, before: None, after: None, settings, input: PhantomData }
    }

    /// Calls `hook` on each fresh world, before the first step. It replaces an earlier one.
    #[track_caller]
    pub fn before<F>(mut self, hook: F) -> Self
    where
        F: for<'a> Fn(
            &'a Feature,
            Option<&'a Rule>,
            &'a Scenario,
            &'a mut W,
        ) -> LocalBoxFuture<'a, ()>,
        F: Send + Sync + 'static,
    {
        if self.before.replace(Box::new(hook)).is_none() {
            self.suite = self.suite.before_scenario(Stage::before);
        }
        self
    }

    /// Calls `hook` after each scenario, however it ended. It replaces an earlier one.
    ///
    /// The world is `None` if it could not be made.
    #[track_caller]
    pub fn after<F>(mut self, hook: F) -> Self
    where
        F: for<'a> Fn(
            &'a Feature,
            Option<&'a Rule>,
            &'a Scenario,
            &'a ScenarioFinished,
            Option<&'a mut W>,
        ) -> LocalBoxFuture<'a, ()>,
        F: Send + Sync + 'static,
    {
        if self.after.replace(Box::new(hook)).is_none() {
            self.suite = self.suite.after_scenario(Stage::after);
        }
        self
    }

    /// Fails a scenario with an undefined step, unless it has the tag `@allow.skipped`.
    ///
    /// Without this, such a scenario is listed as ignored.
    pub fn fail_on_skipped(mut self) -> Self {
        self.settings.undefined = Undefined::FailsUnlessAllowed;
        self
    }

    /// Fails a scenario with an undefined step if `fails` says so.
    pub fn fail_on_skipped_with(
        mut self,
        fails: impl Fn(&Feature, Option<&Rule>, &Scenario) -> bool + 'static,
    ) -> Self {
        self.settings.undefined = Undefined::FailsIf(Box::new(fails));
        self
    }

    /// Limits the scenarios that are under way at once, under nextest too. The default is 64.
    pub fn max_concurrent_scenarios(mut self, most: impl Into<Option<usize>>) -> Self {
        self.settings.most_at_once = Some(most.into().unwrap_or(usize::MAX));
        self
    }

    /// Says which scenarios run alone, in place of the tag `@serial`.
    pub fn which_scenario(
        mut self,
        which: impl Fn(&Feature, Option<&Rule>, &Scenario) -> ScenarioType + 'static,
    ) -> Self {
        self.settings.which_scenario = Some(Box::new(which));
        self
    }

    /// Runs a scenario that failed again, up to this many times. Its `@retry(n)` wins.
    pub fn retries(mut self, retries: impl Into<Option<usize>>) -> Self {
        self.settings.retries.count = retries.into();
        self
    }

    /// Waits this long before each retry.
    pub fn retry_after(mut self, delay: impl Into<Option<Duration>>) -> Self {
        self.settings.retries.delay = delay.into();
        self
    }

    /// Of the scenarios without a `@retry` tag, retries only those that match.
    pub fn retry_filter(mut self, tags: impl Into<Option<TagOperation>>) -> Self {
        self.settings.retries.filter = tags.into();
        self
    }

    /// Starts no scenario after the first that fails.
    pub fn fail_fast(mut self) -> Self {
        self.settings.fails_fast = true;
        self
    }

    /// Shows the failures again after the last scenario, as every run does.
    pub fn repeat_failed(self) -> Self {
        self
    }

    /// Sets the language of the files that have no `# language:` line.
    ///
    /// # Errors
    ///
    /// If no dialect has this code.
    pub fn language(
        mut self,
        code: impl Into<Cow<'static, str>>,
    ) -> Result<Self, UnsupportedLanguageError> {
        let code = code.into();
        if !is_language(&code) {
            return Err(UnsupportedLanguageError(code));
        }
        self.settings.language = Some(code.into_owned());
        Ok(self)
    }

    /// Leaves a command line that has cucumber-rs's flags, or unknown ones, to the program.
    ///
    /// One with only those of libtest and gherkin-trials is still read, since nextest needs that.
    pub fn with_default_cli(mut self) -> Self {
        self.settings.ignores_flags = true;
        self
    }

    /// Shows what a scenario logs through `tracing`, from `INFO` up, in its report.
    #[cfg(feature = "tracing")]
    pub fn init_tracing(self) -> Self {
        Self { suite: self.suite.log_level("info"), ..self }
    }
}

/// # Beyond cucumber-rs
impl<W: World + Debug, I: AsRef<Path>> Cucumber<W, I> {
    /// Generates the columns for arguments of the strategy's type; see [`Suite::generator`].
    #[track_caller]
    pub fn generator<S>(self, factory: impl Fn() -> S + Send + Sync + 'static) -> Self
    where
        S: Strategy<Value: Display + 'static> + 'static,
    {
        Self { suite: self.suite.generator(factory), ..self }
    }

    /// Generates the columns whose header names it; see [`Suite::named_generator`].
    #[track_caller]
    pub fn named_generator<S>(
        self,
        name: impl Into<String>,
        factory: impl Fn() -> S + Send + Sync + 'static,
    ) -> Self
    where
        S: Strategy<Value: Display + 'static> + 'static,
    {
        Self { suite: self.suite.named_generator(name, factory), ..self }
    }

    /// Generates the columns of this name; see [`Suite::column_generator`].
    #[track_caller]
    pub fn column_generator<S>(
        self,
        column: impl Into<String>,
        factory: impl Fn() -> S + Send + Sync + 'static,
    ) -> Self
    where
        S: Strategy<Value: Display + 'static> + 'static,
    {
        Self { suite: self.suite.column_generator(column, factory), ..self }
    }

    /// Keeps a file of stubs, so that editors show the scenarios; see [`Suite::ide_index`].
    pub fn ide_index(self, path: impl AsRef<Path>) -> Self {
        Self { suite: self.suite.ide_index(path), ..self }
    }
}

impl<W, I> Debug for Cucumber<W, I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cucumber").finish_non_exhaustive()
    }
}
