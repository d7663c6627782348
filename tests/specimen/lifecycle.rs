//! A suite with every fixture and hook. Each says its name, and panics if `FAIL_AT` has it.

use std::convert::Infallible;

use gherkin_trials::{Error, Feature, Outcome, Scenario, Step, Suite, defer};

use crate::general::say;

struct Global;
struct PerFeature;
pub struct World;

fn reach(point: &str) {
    say(point);
    let fails = std::env::var("FAIL_AT").unwrap_or_default().split(',').any(|it| it == point);
    assert!(!fails, "{point} broke");
}

fn reach_after(point: &str, outcome: &Outcome) {
    reach(point);
    if outcome.is_failed() {
        say("(failed)");
    }
}

impl Drop for World {
    fn drop(&mut self) {
        reach("drop_world");
    }
}

pub fn suite() -> Suite<World> {
    let world = |scenario: &Scenario| {
        if !scenario.has_tag("alone") {
            scenario.fixture::<PerFeature>()?;
        }
        reach("world");
        Ok::<_, Error>(World)
    };
    Suite::<World>::with_world("features", world)
        .global_fixture(async || {
            smol::Timer::after(std::time::Duration::from_millis(20)).await;
            reach("global");
            Ok::<_, Infallible>(Global)
        })
        .feature_fixture(|feature: &Feature| {
            feature.fixture::<Global>()?;
            reach("feature");
            Ok::<_, Error>(PerFeature)
        })
        .teardown(async |_: &Global| reach("end_global"))
        .teardown(|_: &PerFeature| reach("end_feature"))
        .before_all(|| reach("before_all"))
        .after_all(|outcome: &Outcome| reach_after("after_all", outcome))
        .before_feature(|_: &Feature| reach("before_feature"))
        .after_feature(|_: &Feature, outcome: &Outcome| reach_after("after_feature", outcome))
        .before_scenario(async |_: &mut World, _: &Scenario| reach("before"))
        .before_scenario_tagged("@db and not @fast", |_: &mut World, _: &Scenario| {
            reach("before_db")
        })
        .after_scenario(|_: &mut World, _: &Scenario, outcome: &Outcome| {
            reach_after("after", outcome)
        })
        .after_scenario_tagged("@db", |_: &mut World, _: &Scenario, _: &Outcome| reach("after_db"))
        .before_step(|_: &mut World, _: &Step| reach("before_step"))
        .after_step(|_: &mut World, _: &Step, outcome: &Outcome| reach_after("after_step", outcome))
        .step("a step that defers", |_: &mut World| {
            defer(|| reach("first_deferred"));
            defer(async || reach("last_deferred"));
            reach("step");
        })
        .step("a step passes", |_: &mut World| reach("other_step"))
        .step("a step hangs", |_: &mut World| {
            std::thread::sleep(std::time::Duration::from_secs(600))
        })
        .step("an async step hangs", async |_: &mut World| smol::future::pending::<()>().await)
}
