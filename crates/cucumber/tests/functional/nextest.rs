//! A `main` with prints and several runs, as nextest calls it.

use std::process::{Command, Stdio};

use crate::support::{FEATURES, Package, ROOT, Ran, cargo};

const BODY: &str = "Scenario: A\nThen it holds less than 1\n\
                    @other\nScenario: B\nThen it holds less than 0";

fn as_nextest(package: &Package, arguments: &[&str]) -> Command {
    let mut command = package.command(arguments);
    command.env("NEXTEST", "1");
    command
}

#[test]
fn the_listing_has_every_run_and_nothing_that_main_prints_after_one() {
    let package = Package::with("two runs", BODY);
    let list = |more: &[&str]| {
        let arguments = [&["--list", "--format", "terse"], more].concat();
        String::from_utf8(as_nextest(&package, &arguments).output().unwrap().stdout).unwrap()
    };
    assert_eq!(list(&[]), "x::A: test\nx::B: test\nx::A [run 2]: test\nx::B [run 2]: test\n");
    assert_eq!(list(&["--ignored"]), "x::B: test\nx::A [run 2]: test\n");
}

#[test]
fn a_name_runs_one_trial_of_one_run_or_fails() {
    let package = Package::with("two runs", BODY);
    let exact = |name| as_nextest(&package, &["--exact", name, "--nocapture"]);
    Ran::of(&mut exact("x::A")).passes().shows("1 passed").shows("main ends");
    Ran::of(&mut exact("x::B [run 2]")).fails().shows("test x::B [run 2] ... FAILED");
    Ran::of(&mut exact("x::C [run 2]")).fails().shows("no trial to run is named");
    Ran::of(exact("x::B [run 2]").env("STOP", "1")).fails().shows("ended after 1 run(s)");
    package.run(&[]).fails().shows("test x::A ").shows("1 step failed");
}

#[test]
fn a_failure_that_main_drops_fails_the_process() {
    let package = Package::with("result unread", BODY);
    Ran::of(&mut as_nextest(&package, &["--exact", "x::B"])).fails().shows("main ends");
}

#[test]
fn serial_and_a_limit_of_one_hold_between_processes() {
    for (specimen, tag) in [("one at a time", ""), ("", "@serial")] {
        let step = "Given nothing else has the drawer";
        let body = format!("{tag}\nScenario: A\n{step}\nScenario: B\n{step}");
        let package = Package::with(specimen, &body);
        let children = [("x::A", "0"), ("x::B", "1")].map(|(name, slot)| {
            let mut command = as_nextest(&package, &["--exact", name]);
            command.env("NEXTEST_TEST_GLOBAL_SLOT", slot).stdout(Stdio::null()).spawn().unwrap()
        });
        assert_eq!(children.map(|mut child| child.wait().unwrap().success()), [true; 2]);
    }
}

#[test]
#[ignore = "it needs cargo-nextest"]
fn nextest_runs_a_main_with_prints_and_two_runs() {
    let package = Package::with("two runs", BODY);
    let mut nextest =
        cargo(ROOT, &["nextest", "run", FEATURES, "--test=specimen", "--no-fail-fast"]);
    nextest.env("SPECIMEN", "two runs").env("GHERKIN_FEATURES", package.folder.path());
    Ran::of(&mut nextest).fails().shows("2 tests run: 1 passed, 1 failed, 2 skipped");
}

#[test]
fn a_writers_file_says_what_to_use_instead() {
    let package = Package::with("files", BODY);
    let listing = as_nextest(&package, &["--list", "--format", "terse"]).output().unwrap();
    assert_eq!(listing.stdout, b"x::A: test\nx::B: test\n");
    let files = |name| {
        Ran::of(&mut as_nextest(&package, &["--exact", name])).shows("GHERKIN_MESSAGES");
        ["run.xml", "run.json", "run.events"].map(|file| package.read(file))
    };
    // All processes write the same file, so they must write the same text.
    let of_first = files("x::A");
    assert_eq!(of_first, files("x::B"));
    for text in of_first.into_iter().chain([package.read("run.txt")]) {
        assert!(text.contains("GHERKIN_MESSAGES") && !text.contains("x::"), "{text}");
    }
}

#[test]
fn a_suite_with_its_own_flags_takes_nextests() {
    let package = Package::with("own flags", BODY);
    let listing = as_nextest(&package, &["--list", "--format", "terse"]).output().unwrap();
    assert_eq!(listing.stdout, b"x::A: test\nx::B: test\n");
    let ran = Ran::of(&mut as_nextest(&package, &["--exact", "x::A", "--nocapture"])).passes();
    assert!(!ran.shows("1 passed").text.contains("warning"));
}
