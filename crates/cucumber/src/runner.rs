//! How scenarios run. The engine runs them, so a runner of your own cannot take its place.

pub use self::basic::{Basic, ScenarioType};

/// The options of the running.
pub mod basic {
    use std::marker::PhantomData;
    use std::time::Duration;

    use clap::builder::RangedU64ValueParser;
    use gherkin::tagexpr::TagOperation;
    use gherkin::{Feature, Rule, Scenario};

    use crate::codegen::LocalBoxFuture;
    use crate::event::ScenarioFinished;
    pub use crate::retry::RetryOptions;

    /// Stands for the runner where a suite spells out the type [`Cucumber`](crate::Cucumber).
    #[derive(Debug)]
    pub struct Basic<W, Which = WhichScenarioFn, Before = BeforeHookFn<W>, After = AfterHookFn<W>>(
        PhantomData<(W, Which, Before, After)>,
    );

    /// Whether a scenario may run beside others.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub enum ScenarioType {
        /// It runs alone.
        Serial,
        /// It may wait while others run.
        Concurrent,
    }

    /// A function for [`which_scenario`](crate::Builder::which_scenario).
    pub type WhichScenarioFn = fn(&Feature, Option<&Rule>, &Scenario) -> ScenarioType;

    /// A function for [`before`](crate::Builder::before).
    pub type BeforeHookFn<W> = for<'a> fn(
        &'a Feature,
        Option<&'a Rule>,
        &'a Scenario,
        &'a mut W,
    ) -> LocalBoxFuture<'a, ()>;

    /// A function for [`after`](crate::Builder::after).
    pub type AfterHookFn<W> = for<'a> fn(
        &'a Feature,
        Option<&'a Rule>,
        &'a Scenario,
        &'a ScenarioFinished,
        Option<&'a mut W>,
    ) -> LocalBoxFuture<'a, ()>;

    /// The flags that say how scenarios run. They win over the builder's settings.
    #[derive(clap::Args, Clone, Debug, Default)]
    #[group(skip)]
    pub struct Cli {
        /// Have this many scenarios under way at once.
        #[arg(short, long, value_name = "N", global = true)]
        #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
        pub concurrency: Option<usize>,
        /// Start no scenario after the first that fails.
        #[arg(long, visible_alias = "ff", global = true)]
        pub fail_fast: bool,
        /// Run a scenario that failed again, up to N times.
        #[arg(long, value_name = "N", global = true)]
        pub retry: Option<usize>,
        /// Wait before each retry, as in 2s.
        #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration, global = true)]
        pub retry_after: Option<Duration>,
        /// Retry only the tags that match.
        #[arg(long, value_name = "EXPR", global = true)]
        #[arg(value_parser = |text: &str| text.trim().parse::<TagOperation>())]
        pub retry_tag_filter: Option<TagOperation>,
    }
}
