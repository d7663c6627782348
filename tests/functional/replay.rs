//! Failure records.

use serde_json::{Value, json};

use crate::support::Package;

const FEATURE: &str = "features/x.feature";
const REPLAYED: &str = "[replayed from failure store]";

fn failing(tags: &str) -> Package {
    Package::with_property(tags, "* the digits <a>\n* <a> is less than 50", "a: 0..=999")
}

fn recorded() -> (Package, std::path::PathBuf) {
    let package = failing("@property(seed=42)");
    package.run(&[]).fails().lacks(REPLAYED).shows("stored: .gherkin-trials/failures/specimen-x-p");
    let [record] = package.records().try_into().unwrap();
    (package, record)
}

#[test]
fn a_failure_is_stored_and_tried_first() {
    let (package, record) = recorded();
    let record: Value = package.read(record).parse().unwrap();
    assert_eq!((&record["formatVersion"], &record["seed"]), (&json!(1), &json!(42)));
    assert_eq!(
        (&record["shrunkValues"], &record["generatorLabels"]),
        (&json!({ "a": "50" }), &json!({ "a": "0..=999" }))
    );
    assert!(
        ["scenarioId", "bodyHash", "sampleIndex", "timestamp"]
            .iter()
            .all(|key| !record[key].is_null())
    );
    package.edit(FEATURE, "* the", "# A remark\n\n    * the");
    assert_eq!(package.run(&[]).fails().shows(REPLAYED).said(), ["50"]);
}

#[test]
fn a_record_that_passes_goes_and_a_full_batch_runs() {
    let package = Package::with_property("@property", "* the byte <a>\n* run 25 fails", "a");
    package.run(&[]).fails();
    assert_eq!(package.records().len(), 1);
    assert_eq!(package.run(&["--samples=10"]).passes().said().len(), 10 + 10);
    assert!(package.records().is_empty());
}

#[test]
fn a_record_of_other_steps_is_kept_with_a_warning() {
    let (package, _) = recorded();
    package.edit(FEATURE, "than 50", "than 5000");
    package.run(&[]).passes().shows("fits no trial").shows("with a=50");
    assert_eq!(package.records().len(), 1);
}

#[test]
fn an_unreadable_or_newer_record_is_kept_and_hides_no_verdict() {
    for text in ["{ half", r#"{ "formatVersion": 2 }"#, "[]"] {
        let (package, record) = recorded();
        package.write(&record, text);
        package.run(&[]).fails().shows("warning: cannot use the failure record").shows("Falsified");
        assert_eq!(package.read(&record), text);
    }
}

#[test]
fn a_folder_that_cannot_be_written_hides_no_verdict() {
    let package = failing("@property").file(".gherkin-trials", "a file is in the way");
    package.run(&[]).fails().shows("warning: cannot write the failure record").shows("Falsified");
}

#[test]
fn without_replay_nothing_is_read_or_written() {
    let (package, record) = recorded();
    let before = package.read(&record);
    package.run(&["--no-replay", "--seed=1"]).fails().lacks(REPLAYED);
    package.run(&["--dry-run"]).passes();
    assert_eq!(package.read(&record), before);
    let package = failing("@property(replay=false)");
    package.run(&[]).fails();
    assert!(package.records().is_empty());
}

#[test]
fn each_variant_has_its_own_record_whatever_runs_beside_it() {
    let package = failing("@property @flags(k=a) @flags(k=A)");
    for ran in package.run_at_once(4, &["--test-threads=2"]) {
        ran.fails().lacks("warning");
    }
    assert_eq!(package.records().len(), 2);
}

#[test]
fn a_failure_is_stored_before_shrinking_can_kill_the_process() {
    let steps = "* the process dies if <a> is 0\n* a step panics";
    let package = Package::with_property("@property(seed=1)", steps, "a: 0..=1000");
    assert_eq!((package.run(&[]).code, package.records().len()), (Some(9), 1));
}
