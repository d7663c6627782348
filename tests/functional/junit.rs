//! JUnit XML, read back with another parser than wrote it.

use roxmltree::{Document, Node};

use crate::support::{Package, property};

fn named<'a>(document: &'a Document, tag: &'a str) -> Vec<Node<'a, 'a>> {
    document.descendants().filter(|node| node.has_tag_name(tag)).collect()
}

fn child<'a>(case: Node<'a, 'a>, tag: &str) -> Option<Node<'a, 'a>> {
    case.children().find(|node| node.has_tag_name(tag))
}

#[test]
fn failures_errors_and_skips_are_told_apart_in_a_suite_for_each_feature() {
    let package = Package::with(
        "Scenario: Good\n* a step passes\nScenario: Bad\n* a step panics\n\
         Scenario: Undefined\n* nothing\n@ignore\nScenario: Later\n* a step passes",
    );
    package.write("features/y.feature", "not Gherkin");
    package.run(&["--junit", "out/all.xml", "--shuffle", "--color=always"]).fails();
    let xml = package.read("out/all.xml");
    let document = Document::parse(&xml).unwrap();
    let suites: Vec<_> = named(&document, "testsuite")
        .iter()
        .map(|it| ["name", "tests", "failures", "errors"].map(|key| it.attribute(key).unwrap()))
        .collect();
    assert_eq!(suites, [["X", "4", "1", "1"], ["features/y.feature", "1", "0", "1"]]);
    let cases = named(&document, "testcase");
    let kind = |case: &Node| {
        ["failure", "error", "skipped"].into_iter().find(|tag| child(*case, tag).is_some())
    };
    let kinds: Vec<_> = cases.iter().map(kind).collect();
    assert_eq!(kinds, [None, Some("failure"), Some("error"), Some("skipped"), Some("error")]);
    let attributes = ["name", "classname", "file"].map(|key| cases[1].attribute(key).unwrap());
    assert_eq!(attributes, ["x::Bad", "X", "features/x.feature"]);
    assert!(cases[1].attribute("time").unwrap().parse::<f64>().unwrap() > 0.0);
    assert_eq!(child(cases[1], "failure").unwrap().attribute("message"), Some("it broke"));
    assert!(child(cases[0], "system-out").unwrap().text().unwrap().contains("✓ * a step passes"));
}

#[test]
fn a_propertys_seed_is_in_its_output_and_not_in_its_name() {
    let tag = "@property(samples=500, seed=42)";
    let package = Package::with(
        &(property(tag, "* the byte <a>", "a") + &property(tag, "* <a> is less than 5", "a")),
    );
    let xml = package.run(&["--format", "junit"]).fails().stdout;
    let document = Document::parse(&xml).unwrap();
    let names: Vec<_> =
        named(&document, "testcase").iter().map(|it| it.attribute("name").unwrap()).collect();
    assert_eq!(names, ["x::P [property]", "x::P [property] (2)"]);
    let first_lines: Vec<_> = named(&document, "system-out")
        .iter()
        .map(|it| it.text().unwrap().lines().next().unwrap())
        .collect();
    assert_eq!(
        first_lines,
        [
            "[property] 500 samples passed, seed=42 — generators: a (u8)",
            "[counterexample] a=5 (i64)"
        ]
    );
    let failure = named(&document, "failure")[0];
    let message = failure.attribute("message").unwrap();
    assert!(
        message.starts_with("Falsified after ")
            && message.ends_with("(seed=42) Minimal counterexample: a=5 (i64)")
    );
    assert_eq!(failure.attribute("type"), Some("AssertionError"));
}

#[test]
fn any_text_stays_text() {
    let package = Package::with(
        "Scenario: <a> & \"b\" ]]> \u{1b}\0\u{ffff}\n* a step panics with \"]]> <x/> \\u0000\\u0007\\uffff\\u001b[31m red\"",
    );
    package.run(&["--junit=out/"]).fails();
    let xml = package.read("out/specimen.xml");
    let document = Document::parse(&xml).unwrap();
    assert!(
        named(&document, "testcase")[0]
            .attribute("name")
            .unwrap()
            .starts_with("x::<a> & \"b\" ]]>")
    );
    assert!(named(&document, "failure")[0].text().unwrap().contains("    ]]> <x/> "));
}

#[test]
fn a_report_that_cannot_be_written_fails_the_run() {
    let package = Package::with("Scenario: S\n* a step passes").file("out", "");
    package.run(&["--junit", "out/all.xml"]).fails().shows("cannot write out/all.xml");
}
