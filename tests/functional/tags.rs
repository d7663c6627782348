//! Retries, expected failures, timeouts and `@serial`.

use std::time::{Duration, Instant};

use crate::process::faults;
use crate::support::{Package, Ran};

fn run(tags: &str, steps: &str) -> Ran {
    Package::with(&format!("{tags}\nScenario: S\n* I count my steps\n* {steps}")).run(&[])
}

#[test]
fn a_retry_passes_on_the_first_success_with_a_fresh_world_each_time() {
    for tag in ["@retry(4)", "@flaky(4)"] {
        let ran = run(tag, "the first 2 runs fail")
            .passes()
            .shows("passed on attempt 3")
            .shows("attempt 2: not yet");
        assert_eq!(ran.said(), ["1"; 3]);
    }
    assert_eq!(
        run("@retry(2)", "a step panics").fails().shows("failed all 2 attempts").said().len(),
        2
    );
}

#[test]
fn non_flaky_needs_every_attempt() {
    assert_eq!(run("@nonFlaky(3)", "a step passes").passes().said().len(), 3);
    run("@nonFlaky(5)", "run 3 fails").fails().shows("failed on attempt 3, after 2 passed");
}

#[test]
fn a_set_up_error_is_not_retried() {
    assert_eq!(run("@retry(3)", "the byte 300").fails().said().len(), 1);
    assert!(run("@retry(3)", "nothing").fails().said().is_empty());
}

#[test]
fn a_property_retries_each_sample() {
    let package = Package::with_property(
        "@property(samples=5) @retry(2)",
        "* the byte <a>\n* every other run fails",
        "a",
    );
    assert_eq!(package.run(&[]).passes().shows("5 needed a retry").said().len(), 10);
}

#[test]
fn an_expected_failure_passes_only_when_a_step_fails() {
    run("@expectedFailure", "a step panics").passes();
    run("@expectedFailure", "a step passes").fails().shows("expected to fail, but all passed");
    run("@expectedFailure", "nothing").fails().shows("undefined step");
    run("@expectedFailure", "the byte 300").fails();
    let package = Package::with_property("@property @expectedFailure", "* <a> is less than 5", "a");
    package.run(&[]).passes().shows("as expected");
    assert!(package.records().is_empty() && package.list(&["--exclude-should-panic"]).is_empty());
}

#[test]
fn a_timeout_fails_a_hung_step_by_name_and_the_run_goes_on() {
    for step in ["a step hangs", "an async step hangs"] {
        let package = Package::with(&format!(
            "@timeout(200ms)\nScenario: A\n* {step}\nScenario: B\n* a step passes"
        ));
        package
            .run(&[])
            .fails()
            .shows(&format!("✗ * {step}"))
            .shows("timed out after 200ms")
            .shows("1 passed");
    }
}

#[test]
fn a_timeout_comes_from_the_option_the_tag_or_the_suite() {
    let package = Package::with(
        "Scenario: A\n* an async step hangs\n@timeout(300ms)\nScenario: B\n* an async step hangs",
    );
    let package = package.env("SPECIMEN", "defaults");
    package.run(&[]).fails().shows("after 200ms").shows("after 300ms");
    package.run(&["--timeout", "100ms"]).fails().shows("after 100ms").lacks("after 300ms");
}

#[test]
fn a_timeout_in_a_property_shows_the_samples_values() {
    let package = Package::with_property(
        "@property @timeout(500ms)",
        "* a step hangs from 9 on <a>",
        "a: 0..=9",
    );
    assert_eq!(package.run(&[]).fails().shows("✗ * a step hangs from 9 on 9").minimal(), ["9"]);
}

#[test]
fn a_serial_trial_waits_on_its_thread_while_a_later_trial_runs() {
    // Trials start in order, so the second has started by the time that the third frees the first.
    for (first, second) in [("@serial(db)", "@serial(db)"), ("@serial", "@serial(db)")] {
        let package = faults(&format!(
            "{first}\nScenario: A\n* I wait for the file other\n* I say A\n\
             {second}\nScenario: B\n* I say B\n\
             Scenario: C\n* I run as C for 100 ms\n* I create the folder other"
        ));
        let ran = package.run(&["--test-threads=3"]).passes();
        let said: Vec<_> = ran.said().into_iter().filter(|it| ["A", "B"].contains(it)).collect();
        assert_eq!(said, ["A", "B"]);
    }
}

#[test]
fn different_serial_groups_run_together() {
    let scenario =
        |group| format!("@serial({group}) @timeout(30s)\nScenario: S\n* I meet 2 trials\n");
    Package::with(&["a", "b"].map(scenario).concat()).run(&["--test-threads=2"]).passes();
}

fn turns(scenarios: &[(&str, &str)]) -> Package {
    let scenario =
        |(tags, step): &(&str, &str)| format!("{tags}\nScenario: S\n* I run as {step}\n");
    faults(&scenarios.iter().map(scenario).collect::<String>())
}

fn company(ran: &Ran) -> Vec<&str> {
    ran.said().into_iter().filter(|said| said.contains(" beside ")).collect()
}

#[test]
fn serial_trials_run_in_the_order_of_their_file() {
    let steps: Vec<_> = (0..12).map(|n| format!("{n} for 2 ms")).collect();
    let package = turns(&steps.iter().map(|step| ("@serial(db)", &**step)).collect::<Vec<_>>());
    let expected: Vec<_> = (0..12).map(|n| format!("{n} beside 0")).collect();
    assert_eq!(company(&package.run(&["--test-threads=6"]).passes()), expected);
}

#[test]
fn an_exclusive_trial_runs_beside_no_other() {
    let plain = ("", "plain for 50 ms");
    let package = turns(&[plain, ("@exclusive", "alone for 50 ms"), plain, plain]);
    for order in ["--nocapture", "--shuffle-seed=1", "--shuffle-seed=2"] {
        let ran = package.run(&["--test-threads=4", order]).passes();
        let mut from_its_start =
            company(&ran).into_iter().skip_while(|it| !it.starts_with("alone"));
        assert_eq!(from_its_start.next(), Some("alone beside 0"));
        assert_eq!(from_its_start.next().unwrap_or("plain beside 0"), "plain beside 0");
    }
}

#[test]
fn a_step_that_outlives_its_timeout_keeps_its_turn() {
    let next = ("@serial", "next for 1 ms");
    let ran = turns(&[("@serial @timeout(300ms)", "slow for 1500 ms"), next]).run(&[]).fails();
    assert_eq!(company(&ran), ["slow beside 0", "next beside 0"]);
    let ran = turns(&[("@serial @timeout(300ms)", "hung for 600000 ms"), next]).run(&[]).fails();
    assert_eq!(company(&ran.shows("whose step timed out and is still running")), ["hung beside 0"]);
}

#[test]
fn a_retry_waits_for_its_delay() {
    let started = Instant::now();
    run("@retry(3, delay=400ms)", "the first 2 runs fail").passes();
    assert!(started.elapsed() >= Duration::from_millis(800));
}

#[test]
fn a_dead_process_leaves_no_lock() {
    let package = Package::with(
        "@serial\nScenario: A\n* the process dies if 1 is 1\n@serial\nScenario: B\n* a step passes",
    );
    assert_eq!(package.run(&["A"]).code, Some(9));
    package.run(&["B"]).passes();
}

#[test]
fn a_bad_argument_of_our_tags_fails_only_its_scenario() {
    for (tag, message) in [
        ("@property(sample=5)", "samples=100"),
        ("@property(samples=0)", "1 or more"),
        ("@property(seed=1, seed=2)", "given twice"),
        ("@property @commands(min=1)", "max=20"),
        ("@retry(x)", "@retry(3)"),
        ("@timeout(5)", "@timeout(5s)"),
        ("@flags()", "names no flag"),
    ] {
        let other = "@jira(A-1, x=) @Retry(x)\nScenario: Other\n* a step passes";
        let package =
            Package::with(&format!("{tag}\nScenario: S\n* the byte <a>\nExamples:\n|a|\n{other}"));
        package.run(&[]).fails().shows(message).shows("x.feature:2").shows("1 passed; 1 failed");
    }
}
