//! The settings of a run.

use std::borrow::Cow;
use std::fmt::{self, Debug, Display};
use std::marker::PhantomData;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use clap::Args;
use gherkin::tagexpr::TagOperation;
use gherkin::{Feature, Rule, Scenario};
use gherkin_trials::Suite;
use gherkin_trials::proptest::strategy::Strategy;
use gherkin_trials::unstable::is_language;
#[cfg(feature = "tracing")]
use tracing_subscriber::fmt as fmt_layer;

use crate::cli::{self, Opts};
use crate::event::{self, ScenarioFinished};
use crate::retry::RetryOptions;
use crate::stage::{After, Before, LocalBoxFuture, Shared, Stage};
#[cfg(feature = "tracing")]
use crate::tracing::CollectorWriter;
use crate::writer::{Basic, Repeat, Summarize, Summary};
use crate::{Event, ScenarioType, World, Writer, parser, runner};

pub(crate) type Question<T> = Box<dyn Fn(&Feature, Option<&Rule>, &Scenario) -> T>;
type RetryQuestion =
    Box<dyn Fn(&Feature, Option<&Rule>, &Scenario, &runner::basic::Cli) -> Option<RetryOptions>>;

pub(crate) type OptsOf<W, Wr, Cli> =
    Opts<parser::basic::Cli, runner::basic::Cli, <Wr as Writer<W>>::Cli, Cli>;

/// A run of the steps of the world `W`, on the feature files at a path of type `I`.
///
/// [`World::cucumber`] makes one. `Wr` is its writer, and `Cli` has the suite's own flags.
#[must_use = "nothing happens until it is run and awaited"]
pub struct Builder<W, I, Wr: Writer<W> = Summary<W>, Cli: Args = cli::Empty> {
    pub(crate) parts: Parts<W>,
    pub(crate) writer: Wr,
    /// If these are not given, they are read when the run starts.
    pub(crate) options: Option<OptsOf<W, Wr, Cli>>,
    input: PhantomData<fn(I)>,
}

/// The name that cucumber-rs has for a [`Builder`], with its parameters.
///
/// The parser `P` and the runner `R` make no difference, since the engine is both. So
/// `Cucumber<W, I>` is short for `Cucumber<W, parser::Basic, I>`.
pub type Cucumber<W, P, I = P, R = runner::Basic<W>, Wr = Summary<W>, Cli = cli::Empty> =
    Builder<W, <(PhantomData<(P, R)>, I) as Pair>::Second, Wr, Cli>;

/// A type alias must use all its parameters, and this trait lets it ignore some.
#[doc(hidden)]
pub trait Pair {
    type Second;
}

impl<First, Second> Pair for (First, Second) {
    type Second = Second;
}

/// Holds the parts of a builder that do not depend on the types of its writer and its options.
pub(crate) struct Parts<W> {
    pub suite: Suite<Stage<W>>,
    /// Set when the run starts.
    pub shared: Arc<OnceLock<Arc<Shared<W>>>>,
    pub before: Option<Box<Before<W>>>,
    pub after: Option<Box<After<W>>>,
    pub settings: Settings,
}

#[derive(Default)]
pub(crate) struct Settings {
    pub undefined: Undefined,
    pub repeats_failures: bool,
    pub has_default_options: bool,
    /// These settings apply unless a flag overrides them.
    pub running: runner::basic::Cli,
    pub language: Option<String>,
    pub which_scenario: Option<Question<ScenarioType>>,
    pub retry_options: Option<RetryQuestion>,
}

/// What becomes of a scenario that reaches an undefined step.
#[derive(Default)]
pub(crate) enum Undefined {
    #[default]
    IsSkipped,
    FailsUnlessAllowed,
    FailsIf(Question<bool>),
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

impl<W: World, I> Builder<W, I> {
    pub(crate) fn new() -> Self {
        let shared = Arc::<OnceLock<_>>::default();
        let once_started = Arc::clone(&shared);
        let suite = Suite::with_world("", async move |scenario: &gherkin_trials::Scenario| {
            Stage::new(once_started.wait(), scenario).await
        });
        let parts =
            Parts { suite, shared, before: None, after: None, settings: Settings::default() };
        Self { parts, writer: Summarize::new(Basic::stdout()), options: None, input: PhantomData }
    }
}

/// # Settings
impl<W: World, I, Wr: Writer<W>, Cli: Args> Builder<W, I, Wr, Cli> {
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
        if self.parts.before.replace(Box::new(hook)).is_none() {
            self.parts.suite = self.parts.suite.before_scenario(Stage::before);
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
        if self.parts.after.replace(Box::new(hook)).is_none() {
            self.parts.suite = self.parts.suite.after_scenario(Stage::after);
        }
        self
    }

    /// Fails a scenario with an undefined step, unless it has the tag `@allow.skipped`.
    ///
    /// Without this, the steps from there on are skipped.
    pub fn fail_on_skipped(mut self) -> Self {
        self.parts.settings.undefined = Undefined::FailsUnlessAllowed;
        self
    }

    /// Fails a scenario with an undefined step if `fails` says so.
    pub fn fail_on_skipped_with(
        mut self,
        fails: impl Fn(&Feature, Option<&Rule>, &Scenario) -> bool + 'static,
    ) -> Self {
        self.parts.settings.undefined = Undefined::FailsIf(Box::new(fails));
        self
    }

    /// Limits the scenarios that are under way at once, under nextest too. The default is 64.
    pub fn max_concurrent_scenarios(mut self, most: impl Into<Option<usize>>) -> Self {
        self.parts.settings.running.concurrency = Some(most.into().unwrap_or(usize::MAX));
        self
    }

    /// Says which scenarios run alone, in place of the tag `@serial`.
    pub fn which_scenario(
        mut self,
        which: impl Fn(&Feature, Option<&Rule>, &Scenario) -> ScenarioType + 'static,
    ) -> Self {
        self.parts.settings.which_scenario = Some(Box::new(which));
        self
    }

    /// Retries a failed scenario up to this many times. A scenario's `@retry(n)` tag overrides it.
    pub fn retries(mut self, retries: impl Into<Option<usize>>) -> Self {
        self.parts.settings.running.retry = retries.into();
        self
    }

    /// Waits this long before each retry.
    pub fn retry_after(mut self, delay: impl Into<Option<Duration>>) -> Self {
        self.parts.settings.running.retry_after = delay.into();
        self
    }

    /// Of the scenarios without a `@retry` tag, retries only those that match.
    pub fn retry_filter(mut self, tags: impl Into<Option<TagOperation>>) -> Self {
        self.parts.settings.running.retry_tag_filter = tags.into();
        self
    }

    /// Starts no scenario after the first that fails.
    pub fn fail_fast(mut self) -> Self {
        self.parts.settings.running.fail_fast = true;
        self
    }

    /// Decides how each scenario is retried, in place of the `@retry` tags and the other settings.
    pub fn retry_options<F>(mut self, options: F) -> Self
    where
        F: Fn(&Feature, Option<&Rule>, &Scenario, &runner::basic::Cli) -> Option<RetryOptions>,
        F: 'static,
    {
        self.parts.settings.retry_options = Some(Box::new(options));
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
        self.parts.settings.language = Some(code.into_owned());
        Ok(self)
    }

    /// Shows what a scenario logs through `tracing`, from `INFO` up, in its report.
    ///
    /// The run then installs the global subscriber, which it otherwise leaves to the suite.
    #[cfg(feature = "tracing")]
    pub fn init_tracing(mut self) -> Self {
        self.parts.suite = self.parts.suite.log_level("info");
        self
    }

    /// Installs the global subscriber that `configure` makes of a layer. That layer writes events
    /// in the given format, and shows them in the reports of their scenarios.
    ///
    /// # Panics
    ///
    /// If there is a global subscriber already.
    #[cfg(feature = "tracing")]
    pub fn configure_and_init_tracing<Format, Fields, Sub, Configure, Out>(
        self,
        fields: Fields,
        format: Format,
        configure: Configure,
    ) -> Self
    where
        Fields: for<'a> fmt_layer::FormatFields<'a> + 'static,
        Format: fmt_layer::FormatEvent<Sub, Fields> + 'static,
        Sub: tracing::Subscriber + for<'a> tracing_subscriber::registry::LookupSpan<'a>,
        Out: tracing::Subscriber + Send + Sync + 'static,
        Configure: FnOnce(fmt_layer::Layer<Sub, Fields, Format, CollectorWriter>) -> Out,
    {
        let layer = fmt_layer::layer().with_ansi(false).fmt_fields(fields).event_format(format);
        tracing_subscriber::util::SubscriberInitExt::init(configure(
            layer.with_writer(CollectorWriter),
        ));
        self
    }
}

/// # The writer and the command line
impl<W: World, I, Wr: Writer<W>, Cli: Args> Builder<W, I, Wr, Cli> {
    /// Replaces the [writer](crate::writer).
    ///
    /// Call this first. As in cucumber-rs, it undoes `fail_on_skipped`, the `repeat` methods,
    /// `with_cli` and `with_default_cli`.
    pub fn with_writer<New: Writer<W>>(self, writer: New) -> Builder<W, I, New, Cli> {
        let mut parts = self.parts;
        parts.settings.undefined = Undefined::IsSkipped;
        parts.settings.repeats_failures = false;
        parts.settings.has_default_options = false;
        Builder { parts, writer, options: None, input: PhantomData }
    }

    /// Shows the failures again after the last scenario. The console always does.
    pub fn repeat_failed(mut self) -> Self {
        self.parts.settings.repeats_failures = true;
        self
    }

    /// Lists the steps that were skipped, after the last scenario.
    pub fn repeat_skipped(self) -> Builder<W, I, Repeat<W, Wr>, Cli> {
        let Self { parts, writer, options, input } = self;
        Builder { parts, writer: Repeat::skipped(writer), options, input }
    }

    /// Gives the writer the events that `filter` chooses again, after the last scenario.
    pub fn repeat_if<F>(self, filter: F) -> Builder<W, I, Repeat<W, Wr, F>, Cli>
    where
        F: Fn(&parser::Result<Event<event::Cucumber<W>>>) -> bool,
    {
        let Self { parts, writer, options, input } = self;
        Builder { parts, writer: Repeat::new(writer, filter), options, input }
    }

    /// Uses options that the suite has [read](crate::cli) or made itself.
    ///
    /// The flags of libtest and the engine are still read from the command line, since nextest
    /// needs that. A command line with unknown flags is left to the program.
    pub fn with_cli<Custom: Args>(
        self,
        options: Opts<parser::basic::Cli, runner::basic::Cli, Wr::Cli, Custom>,
    ) -> Builder<W, I, Wr, Custom> {
        let Self { mut parts, writer, input, .. } = self;
        parts.settings.has_default_options = false;
        Builder { parts, writer, options: Some(options), input }
    }

    /// Ignores the command line if it has cucumber-rs's flags or unknown ones, so the program can
    /// read it.
    ///
    /// A command line with only the flags of libtest and the engine is still read, since nextest
    /// needs that.
    pub fn with_default_cli(mut self) -> Self
    where
        Opts<parser::basic::Cli, runner::basic::Cli, Wr::Cli, Cli>: Default,
    {
        self.options = Some(Opts::default());
        self.parts.settings.has_default_options = true;
        self
    }
}

/// # Beyond cucumber-rs
impl<W: World, I, Wr: Writer<W>, Cli: Args> Builder<W, I, Wr, Cli> {
    /// Generates the columns for arguments of the strategy's type; see [`Suite::generator`].
    #[track_caller]
    pub fn generator<S>(mut self, factory: impl Fn() -> S + Send + Sync + 'static) -> Self
    where
        S: Strategy<Value: Display + 'static> + 'static,
    {
        self.parts.suite = self.parts.suite.generator(factory);
        self
    }

    /// Generates the columns whose header names it; see [`Suite::named_generator`].
    #[track_caller]
    pub fn named_generator<S>(
        mut self,
        name: impl Into<String>,
        factory: impl Fn() -> S + Send + Sync + 'static,
    ) -> Self
    where
        S: Strategy<Value: Display + 'static> + 'static,
    {
        self.parts.suite = self.parts.suite.named_generator(name, factory);
        self
    }

    /// Generates the columns of this name; see [`Suite::column_generator`].
    #[track_caller]
    pub fn column_generator<S>(
        mut self,
        column: impl Into<String>,
        factory: impl Fn() -> S + Send + Sync + 'static,
    ) -> Self
    where
        S: Strategy<Value: Display + 'static> + 'static,
    {
        self.parts.suite = self.parts.suite.column_generator(column, factory);
        self
    }

    /// Keeps a file of stubs, so that editors show the scenarios; see [`Suite::ide_index`].
    pub fn ide_index(mut self, path: impl AsRef<Path>) -> Self {
        self.parts.suite = self.parts.suite.ide_index(path);
        self
    }
}

impl<W, I, Wr: Writer<W>, Cli: Args> Debug for Builder<W, I, Wr, Cli> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cucumber").finish_non_exhaustive()
    }
}
