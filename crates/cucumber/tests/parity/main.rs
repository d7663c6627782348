//! A suite that compiles unchanged against cucumber-rs 0.23 and against this crate.
//!
//! Both must say what `transcript.txt` holds. `PARITY` picks the way to run.

mod steps;

use std::env;
use std::panic::AssertUnwindSafe;
use std::time::Duration;

use cucumber::World as _;
use cucumber::event::ScenarioFinished;
use cucumber::gherkin::{Feature, Rule, Scenario};
use cucumber::writer::Stats as _;
use futures_lite::FutureExt as _;
use steps::{Broken, Plain, Shop, say};

fn main() {
    say("before the run");
    match env::var("PARITY").as_deref() {
        Ok("one thread") => on_one_thread(),
        Ok("many threads") => on_many_threads(),
        Ok(mode) => futures_lite::future::block_on(without_tokio(mode)),
        Err(_) => futures_lite::future::block_on(several_runs()),
    }
    say("after the run");
}

macro_rules! with_hooks {
    ($world:ty) => {
        <$world>::cucumber()
            .before(|_, _, scenario, _| {
                async { assert!(!has_tag(scenario, "bad.before"), "the hook fails") }.boxed_local()
            })
            .after(|feature, rule, scenario, ending, world| {
                Box::pin(async move { tell(feature, rule, scenario, ending, world.is_some()) })
            })
    };
}

fn has_tag(scenario: &Scenario, tag: &str) -> bool {
    scenario.tags.iter().any(|own| own == tag)
}

fn tell(
    feature: &Feature,
    rule: Option<&Rule>,
    scenario: &Scenario,
    ending: &ScenarioFinished,
    has_world: bool,
) {
    let verdict = match ending {
        ScenarioFinished::StepPassed => "passed",
        ScenarioFinished::StepFailed(..) => "failed",
        ScenarioFinished::BeforeHookFailed(_) => "failed early",
        // Here a scenario with an undefined step does not start.
        ScenarioFinished::StepSkipped => return,
    };
    say(format!("{} {verdict}", scenario.name));
    if has_tag(scenario, "told") {
        let Scenario { keyword, tags, position, description, steps, examples, .. } = scenario;
        say(format!("{keyword} {tags:?} {position:?} {description:?} {has_world}"));
        say(format!("{:?}", Vec::from_iter(steps.iter().map(|it| &it.value))));
        for block in examples {
            let rows = block.table.as_ref().map(|table| &table.rows);
            say(format!("{} {:?} {:?} {rows:?}", block.keyword, block.name, block.tags));
        }
        let file = feature.path.as_ref().and_then(|path| path.file_name());
        say(format!("{} {:?} {file:?} {:?}", feature.name, feature.tags, feature.description));
        say(format!("{:?}", rule.map(|rule| (&rule.name, &rule.tags, rule.scenarios.len()))));
    }
}

macro_rules! counted {
    ($run:expr) => {{
        let counts = $run.await;
        let failures = (counts.failed_steps(), counts.retried_steps(), counts.hook_errors());
        let steps = (counts.passed_steps(), counts.skipped_steps());
        say(format!("{steps:?} {failures:?} {}", counts.execution_has_failed()));
    }};
}

#[tokio::main(flavor = "current_thread")]
async fn on_one_thread() {
    counted!(with_hooks!(Shop).run("features/tokio.feature"));
}

#[tokio::main]
async fn on_many_threads() {
    with_hooks!(Shop).run_and_exit("./features/tokio.feature").await;
}

async fn several_runs() {
    Plain::run("features/plain.feature").await;
    Plain::filter_run("features/plain.feature", |_, _, it| it.name == "One").await;
}

async fn without_tokio(mode: &str) {
    let run = with_hooks!(Shop);
    match mode {
        "steps" => counted!(run.run("features/steps.feature")),
        "undefined" => counted!(run.run("features/undefined.feature")),
        "undefined fails" => counted!(run.fail_on_skipped().run("features/undefined.feature")),
        "retry tags" => counted!(run.run("features/retry.feature")),
        "retries" => {
            let run = run.retries(2).retry_after(Duration::from_millis(5));
            counted!(run.run("features/retry.feature"));
        }
        "fail fast" => {
            run.max_concurrent_scenarios(1).fail_fast().run_and_exit("features/retry.feature").await
        }
        "caught" => {
            let ended = AssertUnwindSafe(run.run_and_exit("features/retry.feature")).catch_unwind();
            say(format!("{:?}", ended.await.unwrap_err().downcast_ref::<String>()));
        }
        "turns" => counted!(run.run("features/turns.feature")),
        "filter" => {
            let is_a = |_: &Feature, _: Option<&Rule>, it: &Scenario| has_tag(it, "a");
            run.filter_run_and_exit("features/choice.feature", is_a).await;
        }
        "default cli" => counted!(run.with_default_cli().run("features/choice.feature")),
        "language" => {
            let run = run.language("fr").unwrap();
            counted!(run.filter_run("features/french.txt", |_, _, _| true));
        }
        "no world" => counted!(with_hooks!(Broken).run("features/choice.feature")),
        _ => unreachable!("`PARITY` names a way to run"),
    }
}
