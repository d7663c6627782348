//! Uses every public item. Lines are only ever added, so a release cannot break an earlier suite.

mod since_0_3;

use std::str::FromStr;
use std::time::Duration;

use cucumber::codegen::{LocalBoxFuture, Regex, anyhow};
use cucumber::event::{Info, Location, ScenarioFinished, StepError};
use cucumber::gherkin::tagexpr::TagOperation;
use cucumber::gherkin::{Feature, Rule, Scenario, Step};
use cucumber::proptest::prelude::Just;
use cucumber::tag::Ext as _;
use cucumber::writer::{Counts, Stats, Summary};
use cucumber::{Cucumber, Json, Parameter, ScenarioType, UnsupportedLanguageError, World};
use cucumber::{assume, attach, classify, collect, cover, defer, flag, note, observe};
use cucumber::{given, pending, produce, skip, then, when};

const FEATURES: &str = "tests/parity/features/plain.feature";

#[derive(Debug, Default, World)]
struct Plain;

#[given(expr = "{word} matches {word}")]
async fn matches(_: &mut Plain, text: String, regex: String) -> anyhow::Result<()> {
    let compiled: LocalBoxFuture<'_, _> = Box::pin(async { Regex::new(&regex) });
    anyhow::ensure!(compiled.await?.is_match(&text));
    Ok(())
}

#[derive(Debug, World)]
#[world(init = Self::new)]
struct Generic<T: Default + 'static>(T);

impl<T: Default> Generic<T> {
    fn new() -> Self {
        Self(T::default())
    }
}

#[derive(Debug, World)]
#[world(init = later)]
struct Borrowing<'a: 'static>(&'a str);

async fn later() -> Borrowing<'static> {
    Borrowing("")
}

#[derive(Debug)]
struct ByHand;

impl World for ByHand {
    type Error = std::convert::Infallible;

    async fn new() -> Result<Self, Self::Error> {
        Ok(Self)
    }
}

#[derive(Parameter)]
#[param(name = "number", regex = "one|two")]
struct Number;

impl FromStr for Number {
    type Err = ();

    fn from_str(_: &str) -> Result<Self, ()> {
        Ok(Self)
    }
}

#[given(expr = "plain {number}")]
fn speaks(_: &mut Plain, _: Number, step: &Step) {
    assume(flag("absent").is_none());
    classify(true, &step.value);
    collect(1);
    cover(1, true, "all");
    note("a note");
    observe(1);
    produce("pool", 1);
    attach("a file", "text/plain", "text");
    defer(|| {});
}

#[when(regex = "^(.*)$")]
async fn leaves(_: &mut Generic<u8>, Json(skips): Json<bool>) -> Result<(), String> {
    if skips { skip("skipped") } else { pending("pending") }
}

#[then("a literal")]
fn borrows<'a>(world: &mut Borrowing<'a>, #[step] _whole: &Step) {
    let _: &'a str = world.0;
}

fn any(_: &Feature, _: Option<&Rule>, _: &Scenario) -> bool {
    true
}

fn describe(ending: &ScenarioFinished) -> Option<&Info> {
    match ending {
        ScenarioFinished::StepPassed | ScenarioFinished::StepSkipped => None,
        ScenarioFinished::BeforeHookFailed(info) => Some(info),
        ScenarioFinished::StepFailed(_, place, error) => {
            note(format!(
                "{:?}",
                place.map(|Location { path, line, column }| (path, line, column))
            ));
            match error {
                StepError::NotFound | StepError::AmbiguousMatch(_) => None,
                StepError::Panic(info) => Some(info),
            }
        }
    }
}

fn configured() -> Result<Cucumber<Plain, &'static str>, UnsupportedLanguageError> {
    Plain::cucumber()
        .before(|_, _, _, _: &mut Plain| Box::pin(async {}))
        .after(|_, _, _, ending, _| Box::pin(async { assert!(describe(ending).is_none()) }))
        .fail_on_skipped()
        .fail_on_skipped_with(any)
        .max_concurrent_scenarios(None)
        .max_concurrent_scenarios(2)
        .which_scenario(|_, _, _| [ScenarioType::Serial, ScenarioType::Concurrent][1])
        .retries(1)
        .retry_after(Duration::ZERO)
        .retry_filter("@a".parse().ok())
        .fail_fast()
        .repeat_failed()
        .with_default_cli()
        .generator(|| Just(1))
        .named_generator("sized", || cucumber::sized(|size| 0..=size))
        .column_generator("one", || Just(1))
        .language("en")
}

fn has_passed<W: cucumber::codegen::WorldInventory>(stats: &impl Stats<W>) -> bool {
    !stats.execution_has_failed()
}

fn check(summary: &Summary<Plain>) {
    assert!(has_passed(summary));
    let Counts { passed, skipped, failed, retried, .. } = *summary.scenarios_stats();
    assert_eq!((skipped, failed, retried), (0, 0, 0));
    assert_eq!([summary.passed_steps(), summary.steps_stats().total()], [passed; 2]);
    assert_eq!([summary.skipped_steps(), summary.failed_steps(), summary.retried_steps()], [0; 3]);
    assert_eq!([summary.parsing_errors(), summary.hook_errors()], [0; 2]);
    assert!(!cucumber::StatsWriter::execution_has_failed(summary));
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    assert_eq!((Number::NAME, Number::REGEX), ("number", "one|two"));
    let _: anyhow::Result<Plain> = Plain::new().await;
    let _: (cucumber::runner::ScenarioType, Option<cucumber::step::Location>) =
        (ScenarioType::Serial, None::<Location>);
    let expression: TagOperation = "@a and not (@b or @c)".parse()?;
    assert!(expression.eval(["a"]) && !expression.eval(["a", "c"]));
    let _ = ByHand::cucumber::<&str>().ide_index("unused.rs");
    #[cfg(feature = "tracing")]
    let _ = ByHand::cucumber::<&str>().init_tracing();
    Plain::run(FEATURES).await;
    Plain::filter_run(FEATURES, any).await;
    configured()?.run_and_exit(FEATURES).await;
    configured()?.filter_run_and_exit(FEATURES, any).await;
    check(&configured()?.run(FEATURES).await);
    check(&configured()?.filter_run(FEATURES, any).await);
    #[cfg(feature = "tracing")]
    let _ = since_0_3::log_in_own_format(Plain::cucumber());
    since_0_3::check().await?;
    Ok(())
}
