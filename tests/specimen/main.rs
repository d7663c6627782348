//! The suites that the functional tests run. `SPECIMEN` picks one; each reads `features/`.

mod arguments;
#[path = "../../benches/finding/bugs.rs"]
mod bugs;
mod comparing;
mod derived;
mod evidence;
mod faults;
#[path = "../../benches/finding/steps.rs"]
mod finding;
mod findings;
mod general;
mod generated;
mod guest;
mod lifecycle;
mod shrinking;

use std::process::ExitCode;
use std::time::Duration;

use general::World;
use gherkin_trials::{Feature, Suite, regex};

fn main() -> ExitCode {
    let general = || general::suite().steps(arguments::steps());
    match std::env::var("SPECIMEN").as_deref() {
        Ok("comparing") => general().steps(comparing::steps()).run(),
        Ok("lifecycle") => lifecycle::suite().run(),
        Ok("shrinking") => shrinking::suite("features").run(),
        Ok("finding") => finding::suite("features").run(),
        Ok("findings") => findings::suite().run(),
        Ok("derived") => derived::suite().run(),
        Ok("generated") => generated::suite().run(),
        Ok("generator twice") => general().named_generator("small", || 0..9).run(),
        Ok("guest") => guest::run(),
        Ok("faults") => faults::suite().run(),
        Ok("three threads") => general().test_threads(3).run(),
        Ok("run and exit") => general().run_and_exit(),
        Ok("dropped code") => {
            let _ = general().run();
            general::say("after the run");
            ExitCode::SUCCESS
        }
        Ok("inside tokio") => {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
            runtime.unwrap().block_on(async { faults::suite().run() })
        }
        Ok("mistakes") => mistakes().run(),
        Ok("fixture twice") => general()
            .global_fixture(|| Ok::<_, String>(1_u8))
            .feature_fixture(|_: &Feature| Ok::<_, String>(2_u8))
            .run(),
        Ok("indexed") => general().ide_index("tests/scenarios.rs").run(),
        Ok("two folders") => general().features("more").run(),
        Ok("defaults") => general()
            .tags("not @wip")
            .exclude_tags(["slow"])
            .timeout(Duration::from_millis(200))
            .run(),
        Ok("earlier panic hook") => {
            std::panic::set_hook(Box::new(|_| eprintln!("the earlier hook")));
            general().run()
        }
        Ok(name) => evidence::run(name).expect("SPECIMEN names a suite"),
        Err(_) => general().run(),
    }
}

fn mistakes() -> Suite<World> {
    Suite::new("features")
        .step("a step passes", |_: &mut World| {})
        .given("twice", |_: &mut World| {})
        .step("twice", |_: &mut World| {})
        .given("an (unclosed optional", |_: &mut World| {})
        .given(regex("an (unclosed group"), |_: &mut World| {})
        .given("an unknown {colour}", |_: &mut World, _: String| {})
        .given("too few {int} and {int}", |_: &mut World, _: i32| {})
}
