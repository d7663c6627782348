//! Runs that are part of a `#[test]`, whose command line is libtest's.

use std::time::Duration;

use cucumber::{StatsWriter as _, World, given};

const FEATURES: &str = "tests/parity/features/plain.feature";

#[derive(Debug, Default, World)]
struct Waits;

#[given(regex = "^plain")]
async fn waits(_: &mut Waits) {
    tokio::spawn(tokio::time::sleep(Duration::from_millis(1))).await.unwrap();
}

#[derive(Debug, Default, World)]
struct Fails;

#[given(expr = "plain {word}")]
fn fails(_: &mut Fails, word: String) {
    assert_eq!(word, "one");
}

#[tokio::test]
async fn each_run_has_all_its_scenarios_on_one_thread_of_tokio() {
    for _ in 0..2 {
        assert_eq!(Waits::cucumber().run(FEATURES).await.scenarios_stats().passed, 2);
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn each_run_has_all_its_scenarios_on_several() {
    assert_eq!(Waits::cucumber().with_default_cli().run(FEATURES).await.passed_steps(), 2);
}

#[test]
#[should_panic = "1 step failed"]
fn a_failed_scenario_fails_the_test() {
    futures_lite::future::block_on(Fails::run(FEATURES));
}

#[test]
#[should_panic = "1 parsing error"]
fn a_missing_folder_fails_the_test() {
    futures_lite::future::block_on(Fails::run("nowhere"));
}
