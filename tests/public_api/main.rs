//! Uses every public item as a user's crate does. What is here is promised: add, but never change.

mod since_0_2;
mod since_0_3_comparing;
mod since_0_3_runs;

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::fmt::Debug;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::time::Duration;

use gherkin_trials::proptest::prelude::*;
use gherkin_trials::{Cleanup, Factory, Hook, StepArgument, StepFn, StepResult};
use gherkin_trials::{DocString, Error, Json, Pattern, Rows, Steps, Suite, Table};
use gherkin_trials::{Feature, Outcome, Scenario, Step};
use gherkin_trials::{assume, classify, collect, cover, defer, note, observe, regex, sized};

#[derive(Default)]
struct World {
    counter: AtomicU32,
    steps_begun: usize,
}

struct Global(u8);
struct PerFeature(Arc<Global>);

#[derive(Debug, PartialEq, serde::Deserialize)]
struct Row {
    name: String,
}

fn main() -> ExitCode {
    let _: Suite<World> = Suite::new(Path::new("unused")).ide_index("unused.rs");
    let suite: Suite<World> = with_factory(world)
        .features(String::from("fixtures/public_api/more.feature"))
        .timeout(Duration::from_secs(60))
        .tags("not @by_expression")
        .include_tags(["api"])
        .exclude_tags(vec![String::from("@by_list")])
        .scenario_name("Uses *")
        .parameter_type("colour", "red|green")
        .given("a {colour} step", |_: &mut World, colour: String| assert_eq!(colour, "red"))
        .when(regex(r"an optional( group)?"), async |_: &mut World, group: Option<String>| {
            assert_eq!(group, None)
        })
        .then("a table:", table)
        .step(String::from("it fails"), |_: &mut World| Err("as it should"))
        .steps(Steps::default().steps(more_steps()))
        .generator(|| any::<u8>().prop_map(Json))
        .named_generator("grown", || sized(|size: usize| 0..=size))
        .column_generator("seven", || Just(7))
        .global_fixture(async || Ok::<_, Infallible>(Global(7)))
        .feature_fixture(|feature: &Feature| feature.fixture::<Global>().map(PerFeature))
        .teardown(|global: &Global| assert_eq!(global.0, 7));
    let suite = since_0_2::extend(since_0_3_runs::extend(suite));
    assert!(format!("{suite:?}").contains("an optional"));
    with_hooks(suite, |outcome: &Outcome| assert!(!outcome.is_failed())).run()
}

fn with_factory<M>(factory: impl Factory<fn(&Scenario), World, M>) -> Suite<World> {
    Suite::with_world("fixtures/public_api/all.feature", factory)
}

fn world(scenario: &Scenario) -> Result<World, Error> {
    let (feature, flags): (&Feature, &BTreeMap<String, String>) =
        (scenario.feature(), scenario.flags());
    assert_eq!((feature.name(), feature.tags()), ("The public API", vec!["@api"]));
    assert!(scenario.name().starts_with("Uses ") && scenario.line() > 2);
    assert!(scenario.file() == feature.file() && scenario.file().is_file());
    assert!(scenario.has_tag("api") && scenario.tags().contains(&"@api"));
    assert_eq!(scenario.flag("on"), flags.get("on").map(String::as_str));
    assert!(scenario.fixture::<u8>().is_err_and(|error| error.to_string().contains("`u8`")));
    assert_eq!(scenario.fixture::<PerFeature>()?.0.0, 7);
    Ok(World::default())
}

fn with_hooks<M>(suite: Suite<World>, after_all: impl Hook<fn(&Outcome), M>) -> Suite<World> {
    suite
        .before_all(|| {})
        .after_all(after_all)
        .before_feature(async |_: &Feature| {})
        .after_feature(|_: &Feature, outcome: &Outcome| assert_eq!(*outcome, Outcome::Passed))
        .before_scenario(|world: &mut World, _: &Scenario| assert_eq!(world.steps_begun, 0))
        .before_scenario_tagged("@never", |_: &mut World, _: &Scenario| Err("it ran"))
        .after_scenario_tagged("@never", |_: &mut World, _: &Scenario, _: &Outcome| Err("it ran"))
        .after_scenario(|_: &mut World, _: &Scenario, outcome: &Outcome| match outcome {
            Outcome::Failed { message, .. } => assert_eq!(message, "as it should"),
            other => assert!(matches!(other, Outcome::Passed | Outcome::Discarded)),
        })
        .before_step(|world: &mut World, _: &Step| world.steps_begun += 1)
        .after_step(|world: &mut World, step: &Step, _: &Outcome| {
            assert!(world.steps_begun > 0 && step.line() > 3 && !step.text().contains('<'));
            assert!(["Given", "When", "Then", "And"].contains(&step.keyword()));
        })
}

fn table(_: &mut World, table: Table) -> Result<(), Error> {
    let rows: &[Vec<String>] = table.rows();
    assert_eq!(table.transposed().rows(), [rows.concat()]);
    assert_eq!(table.by_header()[0]["name"], "Ada");
    assert_eq!(table.deserialize::<Row>()?, [Row { name: "Ada".into() }]);
    Ok(())
}

fn more_steps() -> Steps<World> {
    fn define<M>(pattern: Pattern, function: impl StepFn<World, M>) -> Steps<World> {
        Steps::new().step(pattern, function)
    }
    fn clean_up<M>(cleanup: impl Cleanup<M>) -> impl StepResult {
        defer(cleanup);
    }
    fn noted<A: StepArgument<M> + Debug, M>(_: &mut World, argument: A) {
        note(format!("{argument:?}"));
    }
    define("a note of {uuid}".into(), noted::<uuid::Uuid, _>)
        .parameter_type("digit", r"\d")
        .given("a clean-up", |_: &mut World| clean_up(async || {}))
        .when("I add {digit}", |world: &World, amount: u32| {
            observe(world.counter.fetch_add(amount, SeqCst))
        })
        .then("typed rows:", |_: &mut World, Rows(rows): Rows<Row>| assert_eq!(rows.len(), 1))
        .then("a text:", |_: &mut World, text: DocString| {
            assert_eq!(
                (text.media_type(), &*text, text.to_string().len()),
                (Some("json"), "{}", 2)
            );
        })
        .step(
            "the values {json}, {int} and {int}",
            |_: &mut World, Json(byte): Json<u8>, size: usize, seven: u8| {
                assume(byte > 0);
                classify(size > 5, "large");
                collect(seven);
                cover(50, size <= 10, "within the size");
            },
        )
}

const _: () = {
    const fn is_shareable<T: Debug + Send + Sync>() {}
    const fn is_an_error<T: std::error::Error + Clone + Send + Sync>() {}
    is_shareable::<(Suite<World>, Steps<World>, Pattern, Table, DocString, Rows<u8>, Json<u8>)>();
    is_shareable::<(Feature, Scenario, Step, Outcome)>();
    is_an_error::<Error>();
};
