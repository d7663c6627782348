//! The files that writers and flags ask for, from one run and from several.

use std::fs;

use serde_json::Value;

use crate::support::{FAILS, PASSES, Package};

/// Returns the name of each test case, and whether it passed.
fn cases(junit: &str) -> Vec<(String, bool)> {
    let document = roxmltree::Document::parse(junit).unwrap();
    let cases = document.descendants().filter(|node| node.has_tag_name("testcase"));
    let has_failed = |it: roxmltree::Node| it.has_tag_name("failure") || it.has_tag_name("error");
    cases.map(|it| (it.attribute("name").unwrap().into(), !it.children().any(has_failed))).collect()
}

#[test]
fn teed_writers_each_get_the_whole_run() {
    let undefined = "Scenario: C\nThen it holds less than 1\nWhen I pay 3\n";
    let package = Package::with("files", &format!("{PASSES}@retry\n{FAILS}{undefined}"));
    package.write("features/y.feature", "Feature: Y\nScenario: S\nGiven x\nstray");
    package.run(&[]).fails().shows("1 passed; 3 failed").shows("2 steps failed, 1 parsing error");

    let verdicts: Vec<_> = cases(&package.read("run.xml")).into_iter().map(|it| it.1).collect();
    assert_eq!(verdicts, [true, false, false, false]);
    let json: Value = package.read("run.json").parse().unwrap();
    let status = |scenario: usize| &json[0]["elements"][scenario]["steps"][1]["result"]["status"];
    assert_eq!([status(1), status(2)], ["failed", "undefined"]);
    let last_event: Value = package.read("run.events").lines().last().unwrap().parse().unwrap();
    assert_eq!([&last_event["passed"], &last_event["failed"]], [1, 3]);

    let text = package.read("run.txt");
    assert_eq!(text.matches("Scenario: B").count(), 1, "{text}");
    for part in ["Scenario: A", "cents: 7", "y.feature:4", "scenarios: 1 passed; 2 failed"] {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}

#[test]
fn a_run_that_cannot_start_is_red_in_a_writers_report() {
    let package = Package::with("files", PASSES);
    package.run(&["--tgas", "@a"]).fails().shows("did you mean `--tags`");
    assert_eq!(cases(&package.read("run.xml")), [("[run]".to_owned(), false)]);
}

#[test]
#[cfg(unix)]
fn a_report_on_standard_output_has_it_to_itself() {
    let output = Package::with("json", PASSES).command(&[]).output().unwrap();
    let json: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(json[0]["elements"][0]["name"], "A");
}

#[test]
fn all_runs_of_a_main_have_one_report_of_each_kind_and_one_total() {
    let package = Package::with("many runs", PASSES);
    package.write("more/y.feature", &format!("Feature: Y\n{FAILS}"));
    let flags = ["--junit=r/j.xml", "--html=r/h.html", "--cucumber-json=r/c.json", "--messages=m/"];
    let ran = package.run(&flags).fails().shows("test result: FAILED. 20 passed; 1 failed");
    if cfg!(unix) {
        assert_eq!(ran.text.matches("test result").count(), 1, "{}", ran.text);
    }
    let files = |folder| fs::read_dir(package.folder.path().join(folder)).unwrap().count();
    assert_eq!([files("r"), files("m")], [3, 1]);
    let cases = cases(&package.read("r/j.xml"));
    assert_eq!((cases.len(), cases.iter().filter(|it| it.1).count()), (21, 20));
    assert!(package.read("r/c.json").contains("it holds 7"));
    package.run(&["--merge", "m"]).fails().shows("20 passed; 1 failed");
}

#[test]
fn a_later_run_that_passes_is_in_the_report_too() {
    let package = Package::with("many runs", PASSES);
    package.write("more/y.feature", &format!("Feature: Y\n{PASSES}"));
    package.run(&["--junit", "j.xml"]).passes();
    assert_eq!(cases(&package.read("j.xml")).len(), 21);
}

#[test]
#[cfg(unix)]
fn joined_runs_print_whole_lines() {
    let package = Package::with("joined", &"Scenario: A\nGiven a clean-up needs tokio\n".repeat(9));
    let ran = package.run(&[]).passes().shows("18 passed");
    let lines = ran.text.lines().filter(|line| line.contains(" ... "));
    assert_eq!(
        lines.filter(|it| it.matches("test ").count() == 1 && it.ends_with(" ok")).count(),
        18
    );
}
