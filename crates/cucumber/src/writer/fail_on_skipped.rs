//! Turns an undefined step into a failure.

use gherkin::{Feature, Rule, Scenario};

use super::{Arbitrary, Needs, Normalized, Stats, Told, Writer};
use super::{deref_to_writer, stats_of, values_to_writer};
use crate::event::{self, Step, StepError};

/// A function that says whether a skipped step fails its scenario.
pub type SkipFn = fn(&Feature, Option<&Rule>, &Scenario) -> bool;

/// Fails the scenarios that have an undefined step, in the writer's events and in the test results.
#[derive(Clone, Copy, Debug)]
pub struct FailOnSkipped<Wr, F = SkipFn> {
    writer: Wr,
    fails: F,
}

impl<Wr> FailOnSkipped<Wr> {
    /// Fails those without the tag `@allow.skipped`.
    pub fn new(writer: Wr) -> Self {
        Self::with(writer, lacks_the_tag as SkipFn)
    }

    /// Fails those for which `fails` holds.
    pub const fn with<F>(writer: Wr, fails: F) -> FailOnSkipped<Wr, F>
    where
        F: Fn(&Feature, Option<&Rule>, &Scenario) -> bool,
    {
        FailOnSkipped { writer, fails }
    }
}

fn lacks_the_tag(feature: &Feature, rule: Option<&Rule>, scenario: &Scenario) -> bool {
    !crate::tag::all_of(feature, rule, scenario).any(|tag| tag == "allow.skipped")
}

deref_to_writer!(FailOnSkipped<Wr, F>);

impl<Wr> From<Wr> for FailOnSkipped<Wr> {
    fn from(writer: Wr) -> Self {
        Self::new(writer)
    }
}

impl<W, Wr: Writer<W>, F> Writer<W> for FailOnSkipped<Wr, F>
where
    F: Fn(&Feature, Option<&Rule>, &Scenario) -> bool,
{
    type Cli = Wr::Cli;

    /// The engine has usually failed the step already. It has not if a user's writer wraps this
    /// one.
    async fn handle_event(&mut self, event: Told<W>, cli: &Self::Cli) {
        let change = |event| as_failure(&event, &self.fails).unwrap_or(event);
        self.writer.handle_event(event.map(|event| event.map(change)), cli).await;
    }

    fn add_needs<'a>(&'a self, cli: &Self::Cli, needs: &mut Needs<'a>) {
        needs.fails_if_skipped.push(&self.fails);
        self.writer.add_needs(cli, needs);
    }
}

fn as_failure<W>(
    event: &event::Cucumber<W>,
    fails: impl Fn(&Feature, Option<&Rule>, &Scenario) -> bool,
) -> Option<event::Cucumber<W>> {
    let skip = event.of_scenario().filter(|it| it.event.is_skip())?;
    let mut failure = skip.event.clone();
    if let event::Scenario::Background(_, step) | event::Scenario::Step(_, step) = &mut failure {
        *step = Step::Failed(None, None, None, StepError::NotFound);
    }
    fails(skip.feature, skip.rule.map(AsRef::as_ref), skip.scenario).then(|| {
        let (feature, scenario) = (skip.feature.clone(), skip.scenario.clone());
        event::Cucumber::scenario(
            feature,
            skip.rule.cloned(),
            scenario,
            failure.with_retries(skip.retries),
        )
    })
}

impl<W, V, Wr: Arbitrary<W, V>, F> Arbitrary<W, V> for FailOnSkipped<Wr, F>
where
    Self: Writer<W>,
{
    values_to_writer!();
}

impl<W, Wr: Stats<W>, F> Stats<W> for FailOnSkipped<Wr, F>
where
    Self: Writer<W>,
{
    stats_of!(writer);
}

impl<Wr: Normalized, F> Normalized for FailOnSkipped<Wr, F> {}
