//! `--messages`. `.ci/reports` checks the streams against the schema and the official formatter.

use serde_json::json;

use super::{Stream, mixed, with_evidence};
use crate::support::{Package, property};

#[test]
fn each_step_has_its_status_and_an_undefined_one_its_snippet() {
    let steps = ["a step passes", "a step panics", "I skip", "I am pending", "nobody wrote this"];
    let steps = steps.into_iter().chain(["a vague step is ambiguous"]);
    let body: String = steps.map(|it| format!("Scenario: S\n* {it}\n* a step passes\n")).collect();
    let stream = Stream::of_run(&with_evidence(&body), &[]);
    let wanted = "PASSED PASSED FAILED SKIPPED SKIPPED SKIPPED PENDING SKIPPED \
                  UNDEFINED SKIPPED AMBIGUOUS SKIPPED";
    assert_eq!(stream.statuses().join(" "), wanted);
    assert!(stream.texts("suggestion", "/snippets/0/code")[0].contains("nobody wrote this"));
    assert_eq!(stream.all("testRunFinished")[0]["success"], false);
}

#[test]
fn threads_and_shuffling_do_not_change_the_stream() {
    let stream =
        |arguments| Stream::of_run(&mixed(), arguments).comparable(&["timestamp", "duration"]);
    assert_eq!(stream(&[]), stream(&["--test-threads=4", "--shuffle-seed=1"]));
}

#[test]
fn a_retry_is_a_further_attempt_at_one_test_case() {
    let package = with_evidence("@retry(3)\nScenario: S\n* the first 1 runs fail");
    let stream = Stream::of_run(&package, &[]);
    assert_eq!((stream.all("testCase").len(), stream.statuses()), (1, vec!["FAILED", "PASSED"]));
    let retried: Vec<_> =
        stream.all("testCaseFinished").iter().map(|it| &it["willBeRetried"]).collect();
    assert_eq!(retried, [true, false]);
}

#[test]
fn text_is_attached_as_it_is_and_an_image_in_base64() {
    let stream = Stream::of_run(&mixed(), &["--exact", "x::Good", "x::Bad"]).standard();
    assert_eq!(stream.texts("attachment", "/fileName"), ["start", "reply", "screen", "end"]);
    assert_eq!(stream.texts("attachment", "/body")[1..3], ["hello", "iVBORw0KGgo="]);
}

#[test]
fn a_property_is_one_test_case_with_its_counterexample_and_its_summary() {
    let package =
        with_evidence(&property("@property(seed=1)", "* <a> is less than 5", "a: 0..=99"));
    let stream = Stream::of_run(&package, &[]).standard();
    assert_eq!(stream.texts("pickle", "/steps/0/text"), ["5 is less than 5"]);
    assert_eq!(stream.statuses(), ["FAILED"]);
    let summary = stream.texts("attachment", "/body")[1];
    assert!(summary.contains("Falsified after") && summary.contains("0..=99"), "{summary}");
}

#[test]
fn a_property_that_passes_has_the_steps_of_one_sample() {
    let package = with_evidence(&property("@property", "* <a> is less than 5", "a: 3..=3"));
    let stream = Stream::of_run(&package, &[]).standard();
    assert_eq!(stream.texts("pickle", "/steps/0/text"), ["3 is less than 5"]);
    assert_eq!(stream.statuses(), ["PASSED"]);
    assert!(stream.texts("attachment", "/body")[1].contains("samples passed"));
}

#[test]
fn a_failure_that_no_step_has_still_fails_its_test_case() {
    let package = with_evidence("@expectedFailure\nScenario: S\n* a step passes");
    let stream = Stream::of_run(&package, &[]);
    assert_eq!(stream.statuses(), ["PASSED", "FAILED"]);
    package.edit("features/x.feature", "passes", "panics");
    assert_eq!(Stream::of_run(&package, &[]).statuses(), ["PASSED"]);
}

#[test]
fn a_file_that_does_not_parse_is_a_parse_error() {
    let package = with_evidence("Scenario: S\n* a step passes\n| a |\n| b | c |");
    let stream = Stream::of_run(&package, &[]);
    let place = json!({ "uri": "features/x.feature", "location": { "line": 5 } });
    assert_eq!(stream.all("parseError")[0]["source"], place);
    assert_eq!(stream.all("testRunFinished")[0]["success"], false);
}

#[test]
fn a_report_that_cannot_be_written_stops_the_run_before_its_first_trial() {
    let package = Package::with("Scenario: S\n* I say \"it ran\"").file("file", "");
    for flag in ["--messages", "--html", "--junit", "--step-map"] {
        let ran = package.run(&[flag, "file/report"]).fails();
        ran.shows("cannot write file/report").lacks("it ran");
    }
    let ran = package.run(&["--html", "report", "--messages", "report"]).fails();
    ran.shows("another report goes to the same file").lacks("it ran");
}
