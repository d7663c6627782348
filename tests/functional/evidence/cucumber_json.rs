//! `--cucumber-json`. `.ci/reports` checks it against the official schema.

use serde_json::{Value, json};

use super::{mixed, with_evidence};
use crate::support::Package;

fn features(package: &Package) -> Value {
    package.run(&["--cucumber-json", "c.json"]);
    package.read("c.json").parse().unwrap()
}

/// Those of the global hooks are left out.
fn statuses(element: &Value) -> String {
    let steps = ["before", "steps", "after"].into_iter().filter_map(|it| element[it].as_array());
    let is_global = |step: &Value| step["match"]["location"].to_string().contains("_all hook");
    let statuses = steps
        .flatten()
        .filter(|step| !is_global(step))
        .map(|step| step["result"]["status"].as_str().unwrap());
    statuses.collect::<Vec<_>>().join(" ")
}

#[test]
fn each_trial_is_a_scenario_after_its_background() {
    let features = features(&mixed());
    let feature = features.as_array().unwrap().iter().find(|it| it["name"] == "X").unwrap();
    assert_eq!(feature["uri"], "features/x.feature");
    let elements = feature["elements"].as_array().unwrap();
    let mut scenarios = Vec::new();
    for pair in elements.chunks(2) {
        assert_eq!([&pair[0]["type"], &pair[1]["type"]], ["background", "scenario"]);
        scenarios.push(format!("{}: {}", pair[1]["name"].as_str().unwrap(), statuses(&pair[1])));
    }
    let wanted = [
        "Good: passed",
        "Bad: failed skipped passed",
        "Later: skipped",
        "Skips: skipped",
        "Unknown: undefined",
        "Row 2 [a=2]: failed",
        "Row 2 [a=1]: failed",
        "Row 1 [a=2]: passed",
        "Row 1 [a=1]: passed",
    ];
    assert_eq!(scenarios, wanted);
    let good = &elements[1]["steps"][0];
    assert_eq!(good["doc_string"]["value"], "hello");
    assert_eq!(good["match"]["arguments"][1], json!({ "val": "text/plain", "offset": 20 }));
    let embedding = json!({ "name": "reply", "mime_type": "text/plain", "data": "aGVsbG8=" });
    assert_eq!(good["embeddings"], json!([embedding]));
    let bad = &elements[3];
    assert_eq!(bad["tags"], json!([{ "name": "@screenshot" }]));
    assert!(bad["steps"][0]["result"]["error_message"].as_str().unwrap().starts_with("it broke"));
}

#[test]
fn a_trial_is_its_last_attempt_and_says_that_it_was_retried() {
    let features = features(&with_evidence("@retry(2)\nScenario: S\n* the first 1 runs fail"));
    let [scenario] = &features[0]["elements"].as_array().unwrap()[..] else { panic!("{features}") };
    assert_eq!(statuses(scenario), "passed");
    assert!(scenario["steps"][0]["output"][0].as_str().unwrap().starts_with("passed on attempt 2"));
}

#[test]
fn a_failure_that_no_step_has_is_still_a_failure() {
    let package = with_evidence("@expectedFailure\nScenario: S\n* a step passes");
    let features = features(&package.file("features/y.feature", "not Gherkin"));
    let of_features = [0, 1].map(|index| statuses(&features[index]["elements"][0]));
    assert_eq!(of_features, ["passed failed", "failed"]);
}
