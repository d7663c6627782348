//! The exact order of fixtures, hooks, steps and teardown, with a failure at each point.

use crate::process::faults;
use crate::support::Package;

const OPEN: &str = "before_all before_feature global feature world before";
const STEP: &str = "before_step step after_step";
const DEFERRED: &str = "last_deferred first_deferred drop_world";
const CLOSE: &str = "after_feature end_feature after_all end_global";
const CLOSE_FAILED: &str = "after_feature (failed) end_feature after_all (failed) end_global";

fn package(body: &str) -> Package {
    Package::with(body).env("SPECIMEN", "lifecycle")
}

fn one_step() -> Package {
    package("Scenario: S\n* a step that defers")
}

#[test]
fn all_runs_in_order_when_nothing_fails() {
    let ran = one_step().run(&[]).passes();
    assert_eq!(ran.said().join(" "), format!("{OPEN} {STEP} after {DEFERRED} {CLOSE}"));
}

#[test]
fn teardown_follows_a_failure_at_any_point() {
    let failed = "(failed)";
    let passed = format!("{OPEN} {STEP} after {DEFERRED}");
    let late = format!("{passed} after_feature end_feature after_all {failed} end_global");
    for (point, order) in [
        ("before_all", format!("before_all after_all {failed}")),
        (
            "before_feature",
            format!("before_all before_feature after_feature {failed} after_all {failed}"),
        ),
        (
            "global",
            format!("before_all before_feature global after_feature {failed} after_all {failed}"),
        ),
        (
            "feature",
            format!(
                "before_all before_feature global feature \
                 after_feature {failed} after_all {failed} end_global"
            ),
        ),
        ("world", format!("before_all before_feature global feature world {CLOSE_FAILED}")),
        ("before", format!("{OPEN} after {failed} drop_world {CLOSE_FAILED}")),
        (
            "before_step",
            format!(
                "{OPEN} before_step after_step {failed} after {failed} drop_world {CLOSE_FAILED}"
            ),
        ),
        ("step", format!("{OPEN} {STEP} {failed} after {failed} {DEFERRED} {CLOSE_FAILED}")),
        ("after_step", format!("{OPEN} {STEP} after {failed} {DEFERRED} {CLOSE_FAILED}")),
        ("after", format!("{passed} {CLOSE_FAILED}")),
        ("last_deferred", format!("{passed} {CLOSE_FAILED}")),
        ("drop_world", format!("{passed} {CLOSE_FAILED}")),
        ("after_feature", late.clone()),
        ("end_feature", late),
        ("after_all", format!("{passed} {CLOSE}")),
        ("end_global", format!("{passed} {CLOSE}")),
    ] {
        let ran =
            one_step().env("FAIL_AT", point).run(&[]).fails().shows(&format!("{point} broke"));
        assert_eq!(ran.said().join(" "), order, "failing at {point}");
    }
}

#[test]
fn a_teardown_error_does_not_hide_the_first_failure() {
    let ran = one_step().env("FAIL_AT", "step,after,first_deferred,end_global").run(&[]).fails();
    insta::assert_snapshot!(ran.report());
}

#[test]
fn nothing_is_built_for_a_listing_a_dry_run_or_an_ignored_trial() {
    for arguments in [&["--list"][..], &["--dry-run"], &["--steps"], &["--tags", "@other"]] {
        assert_eq!(one_step().run(arguments).passes().said(), [""; 0]);
    }
}

#[test]
fn fixtures_are_built_once_when_threads_race() {
    let four = "Scenario: S\n* a step passes\n".repeat(4);
    let package = package(&four).file("features/y.feature", format!("Feature: Y\n{four}"));
    let ran = package.run(&["--test-threads=8"]).passes();
    let count = |point| ran.said().iter().filter(|said| **said == point).count();
    assert_eq!(
        ["global", "feature", "world", "end_feature", "end_global"].map(count),
        [1, 2, 8, 2, 1]
    );
    assert_eq!(ran.said().last(), Some(&"end_global"));
}

#[test]
fn a_feature_is_torn_down_when_its_last_selected_trial_ends() {
    let package = package("Scenario: A\n* a step passes\nScenario: Left out\n* a step passes");
    let ran = package
        .file("features/y.feature", "Feature: Y\nScenario: B\n* a step passes")
        .run(&["--skip", "Left"]);
    assert!(ran.passes().said().join(" ").contains("end_feature before_feature feature world"));
}

#[test]
fn a_failed_fixture_fails_only_the_trials_that_need_it() {
    let package = package(
        "Scenario: A\n* a step passes\nScenario: B\n* a step passes\n\
         @alone\nScenario: C\n* a step passes",
    );
    let ran = package.env("FAIL_AT", "global").run(&[]).fails().shows("1 passed; 2 failed");
    assert_eq!(ran.stdout.matches("global broke").count(), 2);
    assert_eq!(ran.said().iter().filter(|said| **said == "global").count(), 1);
}

#[test]
fn a_tagged_hook_runs_for_its_scenarios_alone() {
    let order = |tags| {
        package(&format!("{tags}\nScenario: S\n* a step passes")).run(&[]).passes().said().join(" ")
    };
    assert!(
        order("@db").contains("before before_db before_step other_step after_step after_db after ")
    );
    assert!(!order("@db @fast").contains("before_db") && !order("@other").contains("_db"));
}

#[test]
fn each_attempt_gets_its_own_world_and_hooks() {
    let ran = package("@nonFlaky(2)\nScenario: S\n* a step that defers").run(&[]).passes();
    let attempt = format!("{STEP} after {DEFERRED}");
    assert_eq!(ran.said().join(" "), format!("{OPEN} {attempt} world before {attempt} {CLOSE}"));
}

#[test]
fn clean_ups_run_after_a_timeout() {
    let order = |step| {
        package(&format!("@timeout(500ms)\nScenario: S\n* a step that defers\n* {step}"))
            .run(&[])
            .fails()
            .said()
            .join(" ")
    };
    assert!(
        order("an async step hangs")
            .ends_with(&format!("after (failed) {DEFERRED} {CLOSE_FAILED}"))
    );
    assert!(
        order("a step hangs").ends_with(&format!("last_deferred first_deferred {CLOSE_FAILED}"))
    );
}

#[test]
fn a_global_fixture_outlives_the_one_that_uses_it_and_a_circle_is_an_error() {
    let ran = faults("Scenario: S\n* a step passes").run(&[]).passes();
    assert_eq!(ran.said().join(" "), "before_all server after after_all end_client end_server");
    let circles = faults(&"@circle\nScenario: S\n* a step passes\n".repeat(2));
    circles.run(&["--test-threads=2"]).fails().shows("needs the fixture that asks for it");
}

#[test]
fn a_fixture_that_is_registered_twice_stops_the_suite() {
    let ran = Package::numbered(1).env("SPECIMEN", "fixture twice").run(&[]).fails();
    ran.shows("are both a `u8`").shows("wrap one in a type of its own").lacks("running");
}
