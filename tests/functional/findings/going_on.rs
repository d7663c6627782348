//! `--keep-going`, small spaces, and shrinking that is slow or needs further processes.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use super::package;
use crate::support::Package;

const SLOW: &str = "* <all> sums to under 5000, slowly";
const AMOUNTS: &str = "all: list(0..=1000, len=0..=40)";
const MINIMUM: &str = "[1000,1000,1000,1000,1000]";

#[test]
fn keep_going_reports_stores_and_blesses_each_different_failure_once() {
    for workers in [1, 3] {
        let tag = format!("@property(workers={workers})");
        let package = package(&tag, "* <n> meets three bugs", "n: 0..=1000");
        package.run(&[]).fails().lacks("Another failure,");
        assert_eq!(package.records().len(), 1);
        for _ in ["found", "replayed"] {
            let ran = package.run(&["--keep-going"]).fails().shows("--keep-going\n");
            assert_eq!(ran.stdout.matches("Another failure, with n=").count(), 2);
            ran.shows("| 100 |").shows("| 400 |").shows("| 700 |");
            assert_eq!(package.records().len(), 3);
        }
        package.run(&["--keep-going", "--bless"]).fails();
        assert_eq!(package.list(&[]).len(), 4);
    }
}

#[test]
fn each_case_of_a_small_property_is_among_its_samples() {
    let small = package("@property(samples=6)", "* I see <a> <b>", "a: 1..=3 | b: bool");
    let ran = small.run(&[]).passes().shows("all 6 cases");
    assert_eq!(BTreeSet::from_iter(ran.said()).len(), 6);
    small.run(&["--samples=5"]).passes().lacks("cases");
    let dependent = package("@property", "* I see <a> <b>", "a: 0..=11 | b: 0..=<a>");
    let ran = dependent.run(&[]).passes().shows("all 78 cases");
    assert_eq!((ran.said().len(), BTreeSet::from_iter(ran.said()).len()), (100, 78));
}

#[test]
fn a_failure_is_told_at_once_and_shrinking_shows_progress_in_a_pipe() {
    let package = package("@property", SLOW, AMOUNTS).env("WAIT", "1100");
    let mut command = package.command(&[]);
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    let told =
        lines.any(|line| line.contains("falsified by all=[") && line.ends_with("; shrinking"));
    let progressed = lines.any(|line| line.contains("shrinking, ") && line.contains(" run"));
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(told && progressed);
}

#[test]
fn shrinking_that_runs_out_of_time_is_not_blessed_and_goes_on_in_the_next_run() {
    let package = package("@property(maxShrinkTime=50ms)", SLOW, AMOUNTS).env("WAIT", "60");
    let before = package.read("features/x.feature");
    package.run(&["--bless"]).fails().shows("raise `maxShrinkTime`").shows("not fully shrunk");
    assert_eq!(package.read("features/x.feature"), before);
    package.edit("features/x.feature", "(maxShrinkTime=50ms)", "");
    let package = package.env("WAIT", "0");
    package
        .run(&["--bless"])
        .fails()
        .shows("[replayed from")
        .shows("Minimal counterexample, after");
    assert!(package.read("features/x.feature").contains(MINIMUM));
    assert_eq!(package.records().len(), 1);
}

#[test]
fn a_sample_that_exits_is_shrunk_before_the_run_ends_and_then_ends_no_other() {
    let package = package("@property", "* <n> exits from 345 on", "n: 0..=100000");
    let ran = package.run(&[]).shows("the process ended (exit");
    assert_eq!(ran.code, Some(3));
    // On a slow machine the ending process has too little time, and leaves the rest to this run.
    assert_eq!(package.run(&[]).fails().shows("[replayed from").minimal(), ["345"]);
    assert_eq!(package.records().len(), 1);
}

#[cfg(unix)]
#[test]
fn a_sample_that_kills_the_process_outright_is_shrunk_by_the_next_run() {
    let package = package("@property", "* <n> is killed from 345 on", "n: 0..=100000");
    assert_eq!(package.run(&[]).code, None);
    assert_eq!(package.run(&[]).fails().shows("SIGKILL").minimal(), ["345"]);
}

#[test]
fn a_sample_that_hangs_past_its_timeout_is_shrunk() {
    let steps = "* a step hangs from 3 on <a>";
    let package = Package::with_property("@property @timeout(1s)", steps, "a: 0..=9999");
    assert_eq!(package.run(&[]).fails().shows("timed out after 1s").minimal(), ["3"]);
}
