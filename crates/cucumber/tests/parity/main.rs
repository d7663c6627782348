//! A suite that compiles unchanged against cucumber-rs 0.23 and against this crate.
//!
//! Both must say what `transcript.txt` holds. `PARITY` picks the way to run.

mod flags;
mod steps;
mod writers;

use std::env;
use std::panic::AssertUnwindSafe;
use std::time::Duration;

use cucumber::event::{Retries, ScenarioFinished, StepError};
use cucumber::feature::Ext as _;
use cucumber::gherkin::{Feature, Rule, Scenario};
use cucumber::runner::basic::RetryOptions;
use cucumber::writer::Stats as _;
use cucumber::{World as _, WriterExt as _};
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

/// No runner promises an order for scenarios that are under way at once.
macro_rules! in_order {
    ($world:ty) => {
        <$world as cucumber::World>::cucumber().max_concurrent_scenarios(1)
    };
}

pub(crate) use in_order;

macro_rules! with_hooks {
    ($world:ty) => {
        in_order!($world)
            .before(|_, _, scenario, _| {
                async { assert!(!has_tag(scenario, "bad.before"), "the hook fails") }.boxed_local()
            })
            .after(|feature, rule, scenario, ending, world| {
                Box::pin(async move {
                    tell(feature, rule, scenario, ending, world.is_some());
                    assert!(!has_tag(scenario, "bad.after"), "the hook fails");
                })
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
        ScenarioFinished::StepFailed(.., StepError::AmbiguousMatch(_)) => "was ambiguous",
        ScenarioFinished::StepFailed(..) => "failed",
        ScenarioFinished::BeforeHookFailed(_) => "failed early",
        // Here a scenario whose first step is undefined may be ignored, and then has no hooks.
        ScenarioFinished::StepSkipped if scenario.steps.len() == 1 => return,
        ScenarioFinished::StepSkipped => "was skipped",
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

macro_rules! told {
    ($run:expr, $features:literal) => {
        writers::tell(&$run.with_writer(writers::diary()).run($features).await)
    };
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

/// Their steps block the thread, and would see each other if they ran side by side.
async fn joined() {
    let run = || Shop::cucumber().run("features/static.feature");
    let (first, second) = futures_lite::future::zip(run(), run()).await;
    say(format!("{} {}", first.passed_steps(), second.passed_steps()));
}

fn expand(file: &str) {
    let feature = Feature::parse_path(file, Default::default()).unwrap();
    say(format!("{} {}", feature.count_scenarios(), feature.count_steps()));
    let feature = feature.expand_examples().unwrap();
    say(format!("{} {}", feature.count_scenarios(), feature.count_steps()));
    for row in &feature.rules[0].scenarios {
        tell(&feature, None, row, &ScenarioFinished::StepPassed, false);
    }
    let misnamed = "Feature: F\nScenario Outline: S\nGiven <a>\nExamples:\n| b |\n| 1 |\n";
    let error =
        Feature::parse(misnamed, Default::default()).unwrap().expand_examples().unwrap_err();
    say(format!("{} {:?}", error.name, error.pos));
}

async fn without_tokio(mode: &str) {
    let run = with_hooks!(Shop);
    match mode {
        "steps" => counted!(run.run("features/steps.feature")),
        "undefined" => counted!(run.run("features/undefined.feature")),
        "undefined fails" => counted!(run.fail_on_skipped().run("features/undefined.feature")),
        "retry tags" => told!(run, "features/retry.feature"),
        "retries" => {
            let run = in_order!(Shop).retries(2).retry_after(Duration::ZERO);
            told!(run, "features/retry.feature");
        }
        "fail fast" => run.fail_fast().run_and_exit("features/retry.feature").await,
        "caught" => {
            let ended = AssertUnwindSafe(run.run_and_exit("features/retry.feature")).catch_unwind();
            say(format!("{:?}", ended.await.unwrap_err().downcast_ref::<String>()));
        }
        "turns" => counted!(Shop::cucumber().run("features/turns.feature")),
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
        "no world, no before" => told!(in_order!(Broken), "features/choice.feature"),
        "retry options" => {
            let twice = RetryOptions { retries: Retries::initial(2), after: None };
            let run = in_order!(Shop)
                .retry_options(move |_, _, it, _| it.tags.is_empty().then_some(twice));
            told!(run, "features/retry.feature");
        }
        "events" => told!(run, "features/steps.feature"),
        "hooks" => told!(run, "features/hooks.feature"),
        "odd files" => told!(in_order!(Shop), "features/odd"),
        "scenarios" => {
            let counts = in_order!(Shop).run("features/undefined.feature").await;
            say(format!("{:?}", counts.scenarios_stats()));
        }
        "failing writer" => {
            let run = in_order!(Shop).with_writer(writers::diary().fail_on_skipped());
            writers::tell(run.run("features/undefined.feature").await.inner_writer());
        }
        "repeated" => {
            let run = in_order!(Shop).with_writer(writers::diary()).repeat_skipped();
            writers::tell(run.run("features/undefined.feature").await.inner_writer());
        }
        "repeated failures" => {
            let run = in_order!(Shop).with_writer(writers::diary()).repeat_failed();
            let writer = run.run("features/undefined.feature").await;
            writers::tell(&writer);
        }
        "reports" => writers::reports().await,
        "libtest" => writers::libtest_or_basic().await,
        "replaced" => writers::replaced().await,
        "own flags" => flags::own_flags().await,
        "made in code" => flags::made_in_code().await,
        "joined" => joined().await,
        "expanded" => expand("features/steps.feature"),
        _ => unreachable!("`PARITY` names a way to run"),
    }
}
