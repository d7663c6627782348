//! `--merge`.

use std::fs;
use std::process::Command;

use regex::Regex;

use super::{Stream, mixed, with_evidence};
use crate::support::{Package, ROOT, Ran, cargo};

pub const REPORTS: [&str; 4] =
    ["--junit=j.xml", "--html=p.html", "--messages=m.ndjson", "--cucumber-json=c.json"];

pub fn merge(package: &Package) -> Ran {
    package.run(&[&["--merge", "in"], &REPORTS[..]].concat())
}

/// The four reports, without their times.
fn reports(package: &Package) -> [String; 4] {
    let times = concat!(
        r#"time(stamp)?="[^"]*"|<i>[^<]*s</i>|<span id="when">[^<]*|"duration":\d+"#,
        r#"|"start_timestamp":"[^"]*"|ATTACHMENT\|.*j\.attachments"#
    );
    let timeless = |file| Regex::new(times).unwrap().replace_all(&package.read(file), "").into();
    let stream = Stream::parse(&package.read("m.ndjson")).comparable(&["timestamp", "duration"]);
    [
        timeless("j.xml"),
        timeless("p.html"),
        timeless("c.json"),
        stream.iter().map(|it| format!("{it}\n")).collect(),
    ]
}

#[track_caller]
fn assert_same(merged: [String; 4], single: [String; 4]) {
    for (merged, single) in merged.iter().zip(&single) {
        let [merged, single] = [merged, single].map(|it| it.split(['<', '\n']).collect::<Vec<_>>());
        merged.iter().zip(&single).for_each(|(merged, single)| assert_eq!(merged, single));
        assert_eq!(merged.len(), single.len());
    }
}

/// As nextest starts a process, in the run `run`.
pub fn process(package: &Package, run: &str, attempt: &str, trial: &str) -> Command {
    let mut command = package.command(&["--exact", trial, "--messages", &format!("in/{run}/")]);
    command.envs([("NEXTEST", "1"), ("NEXTEST_RUN_ID", run), ("NEXTEST_ATTEMPT", attempt)]);
    command
}

#[test]
fn shards_give_the_reports_of_a_single_run() {
    let package = mixed();
    package.run(&REPORTS).fails();
    let single = reports(&package);
    for (shard, names) in package.list(&[]).chunks(4).enumerate() {
        let names = names.iter().map(String::as_str);
        let file = format!("in/{}.ndjson", 9 - shard);
        package.run(&["--messages", &file, "--exact"].into_iter().chain(names).collect::<Vec<_>>());
    }
    merge(&package).fails().shows("4 passed; 5 failed; 2 ignored").shows("---- x::Bad ----");
    assert_same(reports(&package), single.clone());
    fs::remove_dir_all(package.path("in")).unwrap();
    package.write("in/merged.ndjson", package.read("m.ndjson"));
    merge(&package).fails();
    assert_same(reports(&package), single);
}

#[test]
fn shards_that_are_cut_by_tags_count_each_trial_once() {
    let package = with_evidence("@a\nScenario: A\n* a step panics\nScenario: B\n* a step passes");
    package.run(&["--tags", "@a", "--messages", "in/1.ndjson"]);
    package.run(&["--tags", "not @a", "--messages", "in/2.ndjson"]);
    merge(&package).fails().shows("1 passed; 1 failed; 0 ignored");
}

#[test]
#[cfg(unix)]
fn a_trial_that_never_ended_is_an_error_unless_a_retry_passed() {
    let package = with_evidence("Scenario: S\n* nextest's first attempt dies");
    process(&package, "run", "1", "x::S").output().unwrap();
    merge(&package).fails().shows("began and never ended").shows("0 passed; 1 failed");
    assert!(package.read("j.xml").contains("<error"));
    assert_eq!(Stream::parse(&package.read("m.ndjson")).statuses(), ["SKIPPED", "FAILED"]);
    process(&package, "run", "2", "x::S").output().unwrap();
    merge(&package).passes().shows("passed on attempt 2").shows("1 passed; 0 failed");
    assert!(package.read("p.html").contains("1 flaky"));
    let stream = Stream::parse(&package.read("m.ndjson"));
    assert_eq!(stream.statuses(), ["SKIPPED", "FAILED", "PASSED", "PASSED"]);
}

#[test]
fn an_undefined_step_is_still_that_after_a_retry() {
    let package = with_evidence("Scenario: S\n* nobody wrote this");
    for attempt in ["1", "2"] {
        process(&package, "run", attempt, "x::S").output().unwrap();
    }
    merge(&package).fails().shows("undefined step").shows("0 passed; 1 failed");
    assert!(package.read("p.html").contains(">Undefined</span>"));
    assert_eq!(Stream::parse(&package.read("m.ndjson")).statuses()[2], "UNDEFINED");
}

#[test]
fn a_stress_iteration_that_failed_is_not_hidden_by_a_later_one() {
    let package = with_evidence("Scenario: S\n* nextest's first attempt fails");
    for (iteration, attempt) in [("1", "1"), ("2", "2")] {
        let mut process = process(&package, "run", attempt, "x::S");
        process.env("NEXTEST_STRESS_CURRENT", iteration).output().unwrap();
    }
    merge(&package).fails().shows("0 passed; 1 failed");
}

#[test]
fn a_file_that_is_cut_off_anywhere_is_an_error() {
    let package = Package::numbered(2);
    package.run(&["--messages", "in/all.ndjson"]).passes();
    let whole = package.read("in/all.ndjson");
    let line_ends = whole.trim_end().match_indices('\n').map(|(at, _)| at + 1).rev().take(16);
    for length in line_ends.chain([0, 1, whole.len() / 2, whole.len() - 3]) {
        package.write("in/all.ndjson", &whole[..length]);
        // A file that ends inside its last trial is that trial's error.
        let says_so = |text: String| text.contains("is cut off") || text.contains("never ended");
        assert!(says_so(merge(&package).fails().shows("all.ndjson").all()));
        assert!(package.read("j.xml").contains("<error") && says_so(package.read("p.html")));
    }
    package.write("in/all.ndjson", format!("\u{feff}{}", whole.replace('\n', "\r\n")));
    merge(&package).passes().shows("2 passed");
}

#[test]
fn a_suite_that_could_not_start_is_an_error() {
    let package = Package::numbered(1);
    package.run(&["--messages", "in/1.ndjson"]).passes();
    for (mistake, cause) in [
        (["--tags", "("], "cannot use `--tags`"),
        (["--html", "features/x.feature/p.html"], "cannot write"),
    ] {
        package.run(&[&["--messages", "in/2.ndjson"], &mistake[..]].concat()).fails();
        merge(&package).fails().shows("[start-up]").shows(cause).shows("1 passed; 1 failed");
    }
}

/// As nextest lists the test target of the package `name`, in the run `run`.
pub fn list(package: &Package, run: &str, name: &str) {
    let mut command = package.command(&["--list", "--messages", &format!("in/{run}/")]);
    command.envs([("NEXTEST", "1"), ("NEXTEST_RUN_ID", run), ("CARGO_PKG_NAME", name)]);
    Ran::from(command.output().unwrap()).passes();
}

#[test]
fn a_target_that_was_listed_and_never_ran_is_missed() {
    let package = Package::numbered(1);
    list(&package, "empty shard", "");
    process(&package, "run", "1", "x::S0").output().unwrap();
    merge(&package).passes().lacks("warning");
    list(&package, "died", "other");
    merge(&package).passes().shows("only 0 of the 1 trials of other::specimen");
    package.run(&["--merge", "in", "--strict"]).fails();
}

#[test]
fn an_ignored_trial_that_ran_does_not_stand_in_for_a_missing_one() {
    let body = "Scenario: A\n* a step panics\n@ignore\nScenario: B\n* a step passes";
    let package = with_evidence(body);
    list(&package, "run", "");
    process(&package, "run", "1", "x::B").arg("--ignored").output().unwrap();
    merge(&package).passes().shows("1 passed").shows("only 0 of the 1 trials");
}

#[test]
fn a_dry_run_is_no_run() {
    let package = with_evidence("Scenario: S\n* a step panics");
    package.run(&["--messages", "in/1.ndjson"]).fails();
    package.run(&["--messages", "in/2.ndjson", "--dry-run"]).passes();
    merge(&package).fails().shows("it is a dry run").shows("0 passed; 1 failed");
    fs::remove_file(package.path("in/1.ndjson")).unwrap();
    merge(&package).fails().shows("holds the messages of no run");
}

#[test]
fn packages_with_the_same_paths_and_names_stay_apart() {
    let package = Package::empty();
    for (name, step) in [("a", "a step passes"), ("b", "a step panics")] {
        package.write("features/x.feature", format!("Feature: X\nScenario: S\n* {step}"));
        package.command(&["--messages", "in/"]).env("CARGO_PKG_NAME", name).output().unwrap();
    }
    merge(&package).fails().shows("1 passed; 1 failed");
    let (junit, stream) = (package.read("j.xml"), Stream::parse(&package.read("m.ndjson")));
    assert!(junit.contains("\"a::specimen::x::S\"") && junit.contains("\"b::specimen::x::S\""));
    assert_eq!(stream.texts("pickle", "/uri"), ["features/x.feature", "b/features/x.feature"]);
}

#[test]
fn a_merge_never_destroys_or_recounts_what_it_reads() {
    let package = Package::numbered(2);
    package.run(&["--messages", "in/a.ndjson"]).passes();
    let ran = package.run(&["--merge", "in", "--messages", "in/a.ndjson"]);
    ran.fails().shows("one of the files to merge");
    package.run(&["--merge", "in", "--messages", "in/"]).passes().shows("2 passed");
    merge(&package).passes().shows("2 passed");
}

#[test]
fn nothing_to_merge_is_no_pass() {
    let package = Package::numbered(1);
    merge(&package).fails().shows("cannot merge");
    package.write("in/readme.txt", "");
    merge(&package).fails().shows("holds the messages of no run");
    package.write("in/other.ndjson", "{\"meta\":{}}\n{\"testRunFinished\":{}}\n");
    merge(&package).fails().shows("other.ndjson was not written by gherkin-trials");
}

#[test]
fn a_stream_of_each_version_opens_whole_and_a_newer_one_is_refused() {
    ["v1", "v2"].into_iter().for_each(check_stored_stream);
}

fn check_stored_stream(version: &str) {
    let stored = fs::read_to_string(format!("{ROOT}/fixtures/messages/{version}.ndjson")).unwrap();
    let package = Package::empty().file("in/old.ndjson", &stored);
    merge(&package).fails().shows("9 passed; 2 failed; 2 ignored").lacks("[old.ndjson]");
    assert!(package.read("j.xml").contains(r#"name="tag" value="@smoke""#));
    let page = package.read("p.html");
    for text in ["Falsified", "generous tip", "data:image/svg", "1 flaky", "asking for approval"] {
        assert!(page.contains(text), "{text}");
    }
    assert_eq!(
        Stream::parse(&package.read("m.ndjson")).statuses(),
        Stream::parse(&stored).statuses()
    );
    package.write("in/old.ndjson", stored.replace(&format!("trials.{version}+"), "trials.v999+"));
    merge(&package).fails().shows("needs a newer gherkin-trials");
}

fn nextest(package: &Package, shard: &str, arguments: &[&str]) {
    let mut command = cargo(&["nextest", "run", "--test", "specimen", "--no-fail-fast"]);
    command.env("GHERKIN_MESSAGES", package.path(format!("in/{shard}/")));
    command.env("GHERKIN_FEATURES", package.path("features")).env("GHERKIN_NO_REPLAY", "1");
    command.env("SPECIMEN", "evidence").env("TMPDIR", package.path("")).env("RUST_BACKTRACE", "0");
    Ran::from(command.args(arguments).output().unwrap()).shows("Summary");
}

#[test]
#[ignore = "needs cargo-nextest"]
fn nextests_partitions_give_the_reports_of_a_single_run() {
    let package = mixed();
    let mut single = package.command(&REPORTS);
    single.env("CARGO_MANIFEST_DIR", ROOT).env("CARGO_PKG_NAME", "gherkin-trials");
    single.env("PWD", ROOT).env("GHERKIN_FEATURES", package.path("features")).output().unwrap();
    let single = reports(&package);
    nextest(&package, "1", &["--partition", "count:1/2"]);
    let ran = package.run(&["--merge", "in", "--strict"]).fails();
    ran.shows("of the 10 trials of gherkin-trials::specimen").shows("[warnings]");
    nextest(&package, "2", &["--partition", "count:2/2"]);
    merge(&package).fails().shows("4 passed; 5 failed; 2 ignored").lacks("warning");
    // Only a run that cargo has started can name cargo's features in its rerun lines.
    let features = Regex::new(r" --features [\w-]+|  # needs the same cargo features").unwrap();
    let without_features = |report: String| features.replace_all(&report, "").into_owned();
    assert_same(reports(&package).map(without_features), single.map(without_features));
}

#[test]
#[ignore = "needs cargo-nextest"]
fn nextests_retries_become_attempts_and_its_next_run_replaces_them() {
    let body = "Scenario: A\n* nextest's first attempt fails\nScenario: B\n* a step panics\n";
    let package = with_evidence(body);
    nextest(&package, "1", &["--retries", "2"]);
    merge(&package).fails().shows("1 passed; 1 failed").shows("failed all 3 attempts");
    let stream = Stream::parse(&package.read("m.ndjson"));
    assert_eq!(stream.statuses(), ["FAILED", "PASSED", "FAILED", "FAILED", "FAILED"]);
    package.write("features/x.feature", "Feature: X\nScenario: A\n* a step passes");
    nextest(&package, "1", &[]);
    merge(&package).passes().shows("1 passed; 0 failed").lacks("left out");
}
