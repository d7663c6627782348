//! Reading and expanding, against the Cucumber project's test data and files as people type them.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::{Case, PlannedStep, Role, Shape};
use crate::feature::{Tag, TagExpression};
use crate::testing::{cases_of, files_in, official, yaml};

/// The scenarios of a file in the form of `expected.json`, or the line of its error.
pub(super) fn reading(text: &str) -> Value {
    let cases = match cases_of(text) {
        Ok(cases) => cases,
        Err(problem) => return json!({ "error_line": problem.excerpt.unwrap().line }),
    };
    // Cucumber drops a block without rows, where we list it as ignored.
    let mut cases: Vec<_> =
        cases.iter().filter(|it| matches!(it.shape, Shape::Plain | Shape::Row { .. })).collect();
    cases.dedup_by_key(|case| case.line());
    json!({ "scenarios": cases.into_iter().map(scenario).collect::<Value>() })
}

fn scenario(case: &Case) -> Value {
    let tags: Vec<_> = case.headings().flat_map(|it| &it.tags).map(|tag| &tag.text).collect();
    let steps: Value = case.steps().iter().map(step).collect();
    json!({ "name": case.title(), "line": case.line(), "tags": tags, "steps": steps })
}

fn step(PlannedStep { step, role, .. }: &PlannedStep) -> Value {
    let kind = match role {
        Role::Given => "Context",
        Role::When => "Action",
        Role::Then => "Outcome",
        Role::Any => "Unknown",
    };
    let rows: Value = step.table.iter().map(|row| json!(row.cells)).collect();
    without_nulls(json!({
        "text": step.text,
        "type": kind,
        "line": step.line,
        "table": (!step.table.is_empty()).then_some(rows),
        "doc": step.doc.as_ref().map(|doc| &doc.content),
        "media": step.doc.as_ref().and_then(|doc| doc.media_type.as_ref()),
    }))
}

fn without_nulls(mut object: Value) -> Value {
    object.as_object_mut().unwrap().retain(|_, value| !value.is_null());
    object
}

fn messages(feature: &Path, kind: &str) -> Vec<Value> {
    let text =
        fs::read_to_string(feature.with_extension(format!("feature.{kind}.ndjson"))).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn each(list: &Value, map: impl Fn(&Value) -> Value) -> Value {
    list.as_array().map_or(Value::Null, |items| items.iter().map(map).collect())
}

fn line_of_node(tree: &Value, id: &Value) -> Option<Value> {
    match tree {
        Value::Object(node) if node.get("id") == Some(id) => Some(node["location"]["line"].clone()),
        Value::Object(node) => node.values().find_map(|child| line_of_node(child, id)),
        Value::Array(children) => children.iter().find_map(|child| line_of_node(child, id)),
        _ => None,
    }
}

fn official_scenario(pickle: &Value, tree: &Value) -> Value {
    let step = |step: &Value| {
        let cells = |row: &Value| each(&row["cells"], |cell| cell["value"].clone());
        without_nulls(json!({
            "text": step["text"],
            "type": step["type"],
            "line": line_of_node(tree, &step["astNodeIds"][0]),
            "table": each(&step["argument"]["dataTable"]["rows"], cells),
            "doc": step["argument"]["docString"]["content"],
            "media": step["argument"]["docString"]["mediaType"],
        }))
    };
    json!({
        "name": pickle["name"],
        "line": pickle["location"]["line"],
        "tags": each(&pickle["tags"], |tag| tag["name"].clone()),
        "steps": each(&pickle["steps"], step),
    })
}

#[test]
#[ignore = "needs the Cucumber project's test data in ../shared"]
fn the_official_good_files_give_the_official_scenarios() {
    let files = files_in(&official("gherkin/good"), "feature");
    assert_eq!(files.len(), 50);
    for file in files {
        let (tree, pickles) = (json!(messages(&file, "ast")), messages(&file, "pickles"));
        let scenarios: Value =
            pickles.iter().map(|it| official_scenario(&it["pickle"], &tree)).collect();
        let text = fs::read_to_string(&file).unwrap();
        assert_eq!(reading(&text), json!({ "scenarios": scenarios }), "{}", file.display());
    }
}

#[test]
#[ignore = "needs the Cucumber project's test data in ../shared"]
fn the_official_bad_files_are_refused_on_the_official_line() {
    let files = files_in(&official("gherkin/bad"), "feature");
    assert_eq!(files.len(), 12);
    for file in files {
        let line = &messages(&file, "errors")[0]["parseError"]["source"]["location"]["line"];
        let text = fs::read_to_string(&file).unwrap();
        assert_eq!(reading(&text), json!({ "error_line": line }), "{}", file.display());
    }
}

#[test]
fn ordinary_files_read_as_their_authors_meant() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/ordinary-files");
    let expected: Value =
        fs::read_to_string(folder.join("expected.json")).unwrap().parse().unwrap();
    let expected = expected.as_object().unwrap();
    assert_eq!(expected.len(), files_in(&folder, "feature").len());
    for (name, expected) in expected {
        assert_eq!(reading(&fs::read_to_string(folder.join(name)).unwrap()), *expected, "{name}");
    }
}

fn holds(expression: &str, tags: &[&str]) -> bool {
    let tags: Vec<_> =
        tags.iter().map(|&text| Tag { text: text.into(), line: 1, column: 1 }).collect();
    TagExpression::parse(expression).unwrap().matches(&tags.iter().collect::<Vec<_>>())
}

#[test]
#[ignore = "needs the Cucumber project's test data in ../shared"]
fn tag_expressions_pass_the_official_cases() {
    let cases = |name: &str| yaml(&official("tag-expressions").join(name)).into_vec().unwrap();
    for case in cases("errors.yml") {
        assert!(TagExpression::parse(case["expression"].as_str().unwrap()).is_err(), "{case:?}");
    }
    for case in cases("evaluations.yml") {
        for test in case["tests"].as_vec().unwrap() {
            let tags: Vec<_> =
                test["variables"].as_vec().unwrap().iter().filter_map(|it| it.as_str()).collect();
            let result = holds(case["expression"].as_str().unwrap(), &tags);
            assert_eq!(Some(result), test["result"].as_bool(), "{case:?}");
        }
    }
    // Nothing prints an expression, so its official grouping is checked by truth table.
    let names = ["a", "b", "c", "d", "e", "f", "a()"];
    for case in cases("parsing.yml") {
        for set in 0..1 << names.len() {
            let tags: Vec<_> =
                (0..names.len()).filter(|bit| set >> bit & 1 == 1).map(|bit| names[bit]).collect();
            let [typed, grouped] =
                ["expression", "formatted"].map(|key| holds(case[key].as_str().unwrap(), &tags));
            assert_eq!(typed, grouped, "{case:?} with {tags:?}");
        }
    }
}

#[test]
fn a_tags_name_matches_it_whatever_its_arguments() {
    assert!(holds("@flags and not @slow", &["@flags(a=1)"]));
    assert!(holds("@flags(a=1, b=2)", &["@flags(a=1,b=2)"]));
    assert!(!holds("@flags(a=2)", &["@flags(a=1)"]));
}
