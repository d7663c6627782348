//! Real runs of cargo-nextest.

use std::process::Command;

use crate::support::{Package, ROOT, Ran, cargo, property};

fn nextest(package: &Package, subcommand: &str) -> Command {
    let mut command = cargo(&["nextest", subcommand, "--test", "specimen", "--color=never"]);
    command.env("GHERKIN_FEATURES", package.path("features")).env("GHERKIN_NO_REPLAY", "1");
    command.env("TMPDIR", package.path("")).env("RUST_BACKTRACE", "0");
    command
}

fn ran(command: &mut Command) -> Ran {
    command.output().unwrap().into()
}

fn mixed() -> Package {
    let plain = "Scenario: Good\n* a step passes\n@slow\nScenario: Slow\n* a step passes\n\
                 @ignore\nScenario: Later\n* a step panics\n";
    Package::with(&(plain.to_owned() + &property("@property(seed=1)", "* <a> is less than 5", "a")))
}

#[test]
fn a_name_that_runs_nothing_is_no_pass() {
    let package = mixed().env("NEXTEST", "1");
    package
        .run(&["--exact", "x::Gone", "--nocapture"])
        .fails()
        .shows("no trial to run is named `x::Gone`");
    package.run(&["--exact", "x::Later", "--nocapture"]).fails();
    package.run(&["--exact", "x::Good", "--nocapture"]).passes();
}

#[test]
#[ignore = "needs cargo-nextest"]
fn nextest_runs_filters_skips_and_reports() {
    let package = mixed().file("features/y.feature", "not Gherkin");
    let all = ran(nextest(&package, "run").arg("--no-fail-fast").env("GHERKIN_TAGS", "not @slow"));
    let all = all
        .shows("3 tests run: 1 passed, 2 failed, 2 skipped")
        .shows("Falsified after")
        .shows("y.feature:1");
    assert_eq!(all.code, Some(100));
    ran(nextest(&package, "run").arg("Good")).passes().shows("1 test run: 1 passed");
    ran(nextest(&package, "run").arg("--run-ignored=only")).shows("1 test run: 0 passed, 1 failed");
}

#[test]
#[ignore = "needs cargo-nextest"]
fn every_process_writes_its_own_junit_and_nextests_has_our_report() {
    let package = mixed();
    let config = format!("[profile.default.junit]\npath = {:?}", package.path("nextest.xml"));
    package.write("nextest.toml", config);
    let mut command = nextest(&package, "run");
    command.arg("--no-fail-fast").arg("--config-file").arg(package.path("nextest.toml"));
    ran(command.env("GHERKIN_JUNIT", package.path("out/all.xml"))).shows("3 tests run");
    assert_eq!(package.files_in("out").len(), 3);
    assert!(package.read("nextest.xml").contains("Minimal counterexample"));
}

#[test]
#[ignore = "needs cargo-nextest"]
fn partitions_run_each_trial_exactly_once() {
    let package = Package::numbered(12);
    let mut said: Vec<u8> = Vec::new();
    for part in ["hash:1/3", "hash:2/3", "hash:3/3"] {
        let ran =
            ran(nextest(&package, "run").args(["--partition", part, "--success-output=final"]))
                .passes();
        said.extend(
            ran.stderr
                .lines()
                .filter_map(|it| it.trim().strip_prefix("said: ")?.parse::<u8>().ok()),
        );
    }
    said.sort_unstable();
    assert_eq!(said, (0..12).collect::<Vec<_>>());
}

#[test]
#[ignore = "needs cargo-nextest"]
fn serial_trials_exclude_each_other_with_no_configuration() {
    let package = Package::with(&"@serial(db)\nScenario: S\n* I hold lease alone\n".repeat(6));
    ran(nextest(&package, "run").arg("--test-threads=6")).passes().shows("6 passed");
}

#[test]
#[ignore = "needs cargo-nextest"]
fn an_archive_runs_from_another_folder() {
    let package = Package::with("Scenario: Only here\n* a step passes");
    let archive = package.path("tests.tar.zst");
    ran(nextest(&package, "archive").arg("--archive-file").arg(&archive)).passes();
    package.write("Cargo.toml", std::fs::read(format!("{ROOT}/Cargo.toml")).unwrap());
    let mut command = Command::new("cargo-nextest");
    command
        .args(["nextest", "run", "--color=never", "--workspace-remap", ".", "--archive-file"])
        .arg(&archive);
    command.env_clear().envs(std::env::vars().filter(|(name, _)| name == "PATH"));
    ran(command.current_dir(package.path(""))).passes().shows("x::Only here");
}

#[test]
#[ignore = "needs cargo-nextest"]
fn an_editor_runs_a_stub_through_nextest() {
    let mut command = cargo(&["nextest", "run", "--color=never", "--test", "shop"]);
    command.args(["-E", "test(/^scenarios::checkout::an_unknown_item_is_refused$/)"]);
    ran(command.env("GHERKIN_IDE_NAMES", "1")).passes().shows("1 test run: 1 passed");
}
