//! `--step-map`.

use serde_json::{Value, json};

use crate::support::{Package, ROOT, property};

fn map() -> Value {
    let body = "Scenario: S\nGiven I say \"it ran\"\n* nobody wrote this\n\
                * a vague step is ambiguous\n\
                Scenario Outline: O\n* a step <ends>\n\
                Examples:\n| ends |\n| passes |\n| panics |\n";
    let generated = property("@property", "* a step <ends>", "ends: one_of(passes, panics)");
    let package = Package::with(&(body.to_owned() + &generated));
    package.run(&["--step-map", "out/map.json"]).passes().lacks("it ran");
    package.read("out/map.json").parse().unwrap()
}

#[test]
fn each_line_leads_to_its_definitions_or_says_that_it_has_none() {
    let map = map();
    let brief =
        |it: &Value| json!([it["line"], it["status"], it["definitions"].as_array().unwrap().len()]);
    let steps: Value = map["steps"].as_array().unwrap().iter().map(brief).collect();
    let wanted = json!([
        [3, "defined", 1],
        [4, "undefined", 0],
        [5, "ambiguous", 2],
        [7, "defined", 2],
        [14, "generated", 0]
    ]);
    assert_eq!(steps, wanted);
    let place = &map["steps"][0]["definitions"][0];
    let code =
        std::fs::read_to_string(format!("{ROOT}/{}", place["file"].as_str().unwrap())).unwrap();
    let line = code.lines().nth(place["line"].as_u64().unwrap() as usize - 1).unwrap();
    assert!(line.contains("I say {string}"), "{line}");
    let unused = map["unused"].to_string();
    assert!(unused.contains("a step hangs") && !unused.contains("I say {string}"), "{unused}");
}

#[test]
fn all_that_version_1_holds_is_still_written() {
    let stored = std::fs::read_to_string(format!("{ROOT}/fixtures/step-map/v1.json")).unwrap();
    let (stored, map) = (stored.parse::<Value>().unwrap(), map());
    assert_eq!(map["version"], stored["version"]);
    for field in ["file", "line", "text", "status", "definitions/0/pattern", "definitions/0/file"] {
        let pointer = format!("/steps/0/{field}");
        assert_eq!(map.pointer(&pointer).unwrap(), stored.pointer(&pointer).unwrap());
    }
    let fields =
        |map: &Value| Vec::from_iter(map["unused"][0].as_object().unwrap().keys().cloned());
    assert!(fields(&stored).iter().all(|field| fields(&map).contains(field)));
}

#[test]
fn a_file_that_cannot_be_read_fails_it() {
    let package = Package::numbered(1).file("features/y.feature", "not Gherkin");
    package.run(&["--step-map", "map.json"]).fails().shows("y.feature:1");
}
