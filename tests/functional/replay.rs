//! Failure records.

use serde_json::{Value, json};

use crate::business_data::generated;
use crate::support::{Package, property};

const FEATURE: &str = "features/x.feature";
const REPLAYED: &str = "[replayed from failure store]";

fn failing(tags: &str) -> Package {
    Package::with_property(tags, "* the digits <a>\n* <a> is less than 50", "a: 0..=999")
}

fn recorded() -> (Package, std::path::PathBuf) {
    let package = failing("@property(seed=42, explain=false)");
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

fn flaky(tags: &str) -> Package {
    let package = generated(tags, "* <n> fails after its good calls", "n: 0..=1000");
    package.run(&[]).fails();
    package
}

#[test]
fn a_record_goes_only_after_ten_replays_and_a_batch_have_passed() {
    flaky("@property").env("GOOD_CALLS", "9").run(&["--samples=1"]).fails().shows(REPLAYED);
    let package = flaky("@property").env("GOOD_CALLS", "10");
    let [first] = package.records().try_into().unwrap();
    package.run(&[]).fails().lacks(REPLAYED);
    assert!(package.records().len() == 2 && first.exists());
    let package = package.env("MENDED", "1");
    let ran = package.run(&["--strict"]).passes().shows("100 samples passed");
    assert_eq!(ran.stdout.matches(".json, which now passes: n=701").count(), 2);
    assert!(package.records().is_empty());
}

#[test]
fn a_kept_record_stays_as_a_regression() {
    let package = flaky("@property(replay=keep)").env("MENDED", "1");
    package.run(&[]).passes().lacks("dropped");
    let mut unmended = package.command(&[]);
    crate::support::Ran::from(unmended.env_remove("MENDED").output().unwrap())
        .fails()
        .shows(REPLAYED);
}

#[test]
fn a_record_follows_its_scenario() {
    let nested = "features/deep/y.feature";
    let edits: [fn(&Package); 4] = [
        |_| {},
        |package| package.edit(FEATURE, "Outline: P", "Outline: A new title"),
        |package| package.edit(FEATURE, "Examples:", "Examples:\n| n: 0..=9 |\nExamples:"),
        |package| {
            package.write("features/deep/y.feature", package.read(FEATURE));
            package.write(FEATURE, "Feature: X\nScenario: S\n* 1 is odd");
        },
    ];
    for edit in edits {
        let package = flaky("@property");
        edit(&package);
        package.run(&[]).fails().shows(REPLAYED).lacks("warning");
        let file = if package.path(nested).exists() { nested } else { FEATURE };
        package.run(&["--features", file]).fails().shows(REPLAYED);
        assert_eq!(package.records().len(), 1);
        let package = package.env("MENDED", "1");
        package.run(&[]).passes().shows("which now passes");
        assert!(package.records().is_empty());
    }
}

#[test]
fn twin_scenarios_keep_their_own_records() {
    let outline = property("@property", "* <a> is less than 50", "a: 0..=999");
    let package = Package::with(&[outline.clone(), outline.replace(": P", ": Q")].concat());
    package.write("features/y.feature", format!("Feature: Y\n{outline}"));
    package.run(&[]).fails().lacks(REPLAYED);
    assert_eq!(package.records().len(), 3);
}

#[test]
fn a_twin_that_passes_leaves_the_record_of_one_that_fails() {
    let block = |tag: &&str| format!("@property @{tag}\nExamples:\n| n: 0..=9 |\n");
    let outline = |tags: &[&str]| {
        let blocks: String = tags.iter().map(block).collect();
        format!("Scenario Outline: P\n* <n> finds nothing open\n{blocks}")
    };
    let check = |package: Package| {
        package.run(&["--tags", "@sound", "--strict"]).passes().lacks("dropped");
        package.run(&[]).fails().shows(REPLAYED).shows("1 passed; 1 failed").lacks("dropped");
        assert_eq!(package.records().len(), 1);
        let package = package.env("MENDED", "1");
        package.run(&[]).passes().shows("which now passes");
        assert!(package.records().is_empty());
    };
    let stored = |body: &str| {
        let package = Package::with(body).env("SPECIMEN", "generated");
        package.run(&[]).fails();
        package
    };
    check(stored(&outline(&["broken", "sound"])));
    check(stored(&outline(&["sound", "broken"])));
    let renumbered = stored(&outline(&["broken"]));
    renumbered.write(FEATURE, format!("Feature: X\n{}", outline(&["sound", "broken"])));
    check(renumbered);
    let moved = stored(&outline(&["broken"]));
    std::fs::rename(moved.path(FEATURE), moved.path("features/z.feature")).unwrap();
    check(moved.file("features/a.feature", format!("Feature: A\n{}", outline(&["sound"]))));
}

#[test]
fn after_a_new_title_no_twin_with_the_same_tags_drops_the_record() {
    for file in [FEATURE, "features/twin.feature"] {
        let package = flaky("@property");
        let twin = package.read(FEATURE).replace("Outline: P", "Outline: Twin");
        package.edit(FEATURE, "Outline: P", "Outline: A new title");
        if file == FEATURE {
            let (_, outline) = twin.split_once('\n').unwrap();
            package.write(file, format!("{}\n{outline}", package.read(FEATURE)));
        } else {
            package.write(file, twin);
        }
        package.run(&["A new title"]).fails().shows(REPLAYED);
        let package = package.env("MENDED", "1");
        package.run(&["Twin"]).passes().shows("1 passed").lacks("dropped");
        assert_eq!(package.records().len(), 1);
    }
}

#[test]
fn a_new_tag_does_not_keep_a_record_for_ever() {
    let package = flaky("@property");
    package.edit(FEATURE, "@property", "@property @smoke");
    package.run(&[]).fails().shows(REPLAYED);
    package.env("MENDED", "1").run(&[]).passes().shows("which now passes");
}

#[test]
fn only_a_whole_run_warns_of_a_record_that_fits_no_trial() {
    let (package, record) = recorded();
    package.write(FEATURE, "Feature: X\nScenario: S\n* a step passes");
    package.run(&["x::S"]).passes().lacks("warning");
    package.run(&["--strict"]).fails().shows("fits no trial").shows("[warnings]");
    assert!(record.exists());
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
    for text in ["{ half", r#"{ "formatVersion": 99 }"#, "[]"] {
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
#[cfg(unix)]
fn a_failure_and_the_smaller_sample_that_ends_the_process_are_both_shown_and_stored() {
    let steps = "* the process dies if <a> is 0\n* a step panics";
    let package = Package::with_property("@property(seed=1)", steps, "a: 0..=1000");
    let ran = package.run(&[]).shows("(seed=1) had failed, with a=").shows("was trying a=0\n");
    assert_eq!((ran.code, package.records().len()), (Some(9), 2));
    let crash = package.records().into_iter().find(|it| package.read(it).contains("endsProcess"));
    std::fs::remove_file(crash.unwrap()).unwrap();
    package.run(&[]).shows("shrinking was trying a=0");
}
