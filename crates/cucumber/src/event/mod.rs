//! Defines the events that a [`Writer`](crate::Writer) receives, and the outcome that the
//! [`after`](crate::Builder::after) hook receives.
//!
//! # The order of events
//!
//! [`Cucumber::Started`] comes first and [`Cucumber::Finished`] last. Between them come the
//! features, rules and scenarios in the order of the files, each from its `Started` to its
//! `Finished`, and none overlaps another. A scenario's events come together once it has ended, and
//! [`Event::at`] says when each really happened. A listing sends no event.

mod ending;
mod envelope;

use std::fmt::{self, Display};
use std::sync::Arc;

use regex::CaptureLocations;

pub(crate) use self::ending::info;
pub use self::ending::{Info, Location, ScenarioFinished, StepError};
pub use self::envelope::{Event, Metadata, Source};

/// An event of a run of the world `W`.
#[derive(Debug)]
pub enum Cucumber<W> {
    /// The run starts.
    Started,
    /// Something happened in this feature.
    Feature(Source<gherkin::Feature>, Feature<W>),
    /// The files have been read, and this much of them is selected.
    ParsingFinished {
        /// The features that have a selected scenario.
        features: usize,
        /// The rules that have one.
        rules: usize,
        /// The scenarios. Each row of an outline is one.
        scenarios: usize,
        /// Their steps, without those of the backgrounds.
        steps: usize,
        /// The files and folders that could not be read.
        parser_errors: usize,
    },
    /// The run has ended.
    Finished,
}

/// An event of a feature.
#[derive(Debug)]
pub enum Feature<W> {
    /// Its first scenario follows.
    Started,
    /// Something happened in this rule.
    Rule(Source<gherkin::Rule>, Rule<W>),
    /// Something happened in this scenario, which is in no rule.
    Scenario(Source<gherkin::Scenario>, RetryableScenario<W>),
    /// Its last scenario has ended.
    Finished,
}

/// An event of a rule.
#[derive(Debug)]
pub enum Rule<W> {
    /// Its first scenario follows.
    Started,
    /// Something happened in this scenario.
    Scenario(Source<gherkin::Scenario>, RetryableScenario<W>),
    /// Its last scenario has ended.
    Finished,
}

/// An event of one attempt of a scenario.
#[derive(Debug)]
pub struct RetryableScenario<W> {
    /// What happened.
    pub event: Scenario<W>,
    /// Which attempt this is, if the scenario may be retried.
    pub retries: Option<Retries>,
}

/// An event of a scenario. Of a property, these are the events of the sample that its report shows.
#[derive(Debug)]
pub enum Scenario<W> {
    /// An attempt starts.
    Started,
    /// Something happened in a hook.
    Hook(HookType, Hook<W>),
    /// Something happened in this step of a background.
    Background(Source<gherkin::Step>, Step<W>),
    /// Something happened in this step of the scenario itself.
    Step(Source<gherkin::Step>, Step<W>),
    /// The step under way logged this line.
    Log(String),
    /// The attempt has ended.
    Finished,
}

/// An event of a step. The steps after one that did not pass have none.
///
/// The capture locations are always empty. The world is always `None`, since it lives and ends on
/// the scenario's own thread.
#[derive(Debug)]
pub enum Step<W> {
    /// It starts.
    Started,
    /// It is undefined, or called [`skip`](crate::skip).
    Skipped,
    /// It passed, and is defined here.
    Passed(CaptureLocations, Option<Location>),
    /// It failed, and is defined here.
    Failed(Option<CaptureLocations>, Option<Location>, Option<Arc<W>>, StepError),
}

/// An event of a hook.
#[derive(Debug)]
pub enum Hook<W> {
    /// It starts.
    Started,
    /// It returned.
    Passed,
    /// It panicked. The world is always `None`.
    Failed(Option<Arc<W>>, Info),
}

/// Which hook an event is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HookType {
    /// The one of [`before`](crate::Builder::before).
    Before,
    /// The one of [`after`](crate::Builder::after).
    After,
}

impl Display for HookType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// The place of an attempt among those of its scenario.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Retries {
    /// The attempts that came before it.
    pub current: usize,
    /// The attempts that may still follow.
    pub left: usize,
}

impl Retries {
    /// Describes a first attempt.
    pub const fn initial(left: usize) -> Self {
        Self { current: 0, left }
    }

    /// Describes the next attempt, if one is left.
    pub fn next_try(self) -> Option<Self> {
        Some(Self { current: self.current + 1, left: self.left.checked_sub(1)? })
    }
}

impl<W> Cucumber<W> {
    /// Puts the event of a scenario inside those of its rule and its feature.
    pub fn scenario(
        feature: impl Into<Source<gherkin::Feature>>,
        rule: Option<impl Into<Source<gherkin::Rule>>>,
        scenario: impl Into<Source<gherkin::Scenario>>,
        event: RetryableScenario<W>,
    ) -> Self {
        let event = match rule {
            Some(rule) => Feature::Rule(rule.into(), Rule::Scenario(scenario.into(), event)),
            None => Feature::Scenario(scenario.into(), event),
        };
        Self::Feature(feature.into(), event)
    }

    /// Takes apart what [`scenario`](Self::scenario) has put together.
    pub(crate) fn of_scenario(&self) -> Option<OfScenario<'_, W>> {
        let Self::Feature(feature, event) = self else { return None };
        let (rule, scenario, event) = match event {
            Feature::Rule(rule, Rule::Scenario(scenario, event)) => (Some(rule), scenario, event),
            Feature::Scenario(scenario, event) => (None, scenario, event),
            _ => return None,
        };
        Some(OfScenario { feature, rule, scenario, event: &event.event, retries: event.retries })
    }
}

pub(crate) struct OfScenario<'a, W> {
    pub feature: &'a Source<gherkin::Feature>,
    pub rule: Option<&'a Source<gherkin::Rule>>,
    pub scenario: &'a Source<gherkin::Scenario>,
    pub event: &'a Scenario<W>,
    pub retries: Option<Retries>,
}

impl<W> Scenario<W> {
    /// Says of which attempt the event is.
    pub const fn with_retries(self, retries: Option<Retries>) -> RetryableScenario<W> {
        RetryableScenario { event: self, retries }
    }

    pub(crate) fn of_step(&self) -> Option<(&Source<gherkin::Step>, &Step<W>)> {
        match self {
            Self::Background(step, event) | Self::Step(step, event) => Some((step, event)),
            _ => None,
        }
    }

    pub(crate) fn is_failure(&self) -> bool {
        matches!(self, Self::Hook(_, Hook::Failed(..)))
            || matches!(self.of_step(), Some((_, Step::Failed(..))))
    }

    pub(crate) fn is_skip(&self) -> bool {
        matches!(self.of_step(), Some((_, Step::Skipped)))
    }
}

/// `#[derive(Clone)]` would ask for `W: Clone`, though an event only shares its world.
macro_rules! clone_for_any_world {
    ($($name:ident { $($variant:ident $(($($field:ident),*))? $({$($named:ident),*})?),* })*) => {$(
        impl<W> Clone for $name<W> {
            fn clone(&self) -> Self {
                match self {$(
                    Self::$variant $(($($field),*))? $({$($named),*})? => {
                        Self::$variant $(($($field.clone()),*))? $({$($named: *$named),*})?
                    }
                )*}
            }
        }
    )*};
}

clone_for_any_world! {
    Cucumber {
        Started,
        Feature(feature, event),
        ParsingFinished { features, rules, scenarios, steps, parser_errors },
        Finished
    }
    Feature { Started, Rule(rule, event), Scenario(scenario, event), Finished }
    Rule { Started, Scenario(scenario, event), Finished }
    Scenario {
        Started, Hook(hook, event), Background(step, event), Step(step, event), Log(line), Finished
    }
    Step { Started, Skipped, Passed(captures, place), Failed(captures, place, world, error) }
    Hook { Started, Passed, Failed(world, info) }
}

impl<W> Clone for RetryableScenario<W> {
    fn clone(&self) -> Self {
        self.event.clone().with_retries(self.retries)
    }
}
