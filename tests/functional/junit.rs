//! JUnit XML, read back with another parser than wrote it.

use roxmltree::{Document, Node};

use crate::support::{Package, property};

fn named<'a>(document: &'a Document, tag: &'a str) -> Vec<Node<'a, 'a>> {
    document.descendants().filter(|node| node.has_tag_name(tag)).collect()
}

fn child<'a>(case: Node<'a, 'a>, tag: &str) -> Option<Node<'a, 'a>> {
    case.children().find(|node| node.has_tag_name(tag))
}

/// `passed`, `failure`, `error` or `skipped` for each case.
pub fn verdicts(xml: &str) -> Vec<&'static str> {
    let verdict = |case: Node| {
        let mut kinds = ["failure", "error", "skipped"].into_iter();
        kinds.find(|tag| child(case, tag).is_some()).unwrap_or("passed")
    };
    named(&Document::parse(xml).unwrap(), "testcase").into_iter().map(verdict).collect()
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
    assert_eq!(verdicts(&xml), ["passed", "failure", "error", "skipped", "error"]);
    let attributes = ["name", "classname", "file"].map(|key| cases[1].attribute(key).unwrap());
    assert_eq!(attributes, ["x::Bad", "X", "features/x.feature"]);
    for time in document.descendants().filter_map(|node| node.attribute("time")) {
        assert!(time.parse::<f64>().is_ok() && time.find('.') == Some(time.len() - 4), "{time}");
    }
    let skips: Vec<_> =
        named(&document, "testsuite").iter().map(|it| it.attribute("skipped").unwrap()).collect();
    assert_eq!(skips, ["1", "0"]);
    assert_eq!(child(cases[1], "failure").unwrap().attribute("message"), Some("it broke"));
    assert!(child(cases[0], "system-out").unwrap().text().unwrap().contains("✓ * a step passes"));
}

#[test]
fn tags_earlier_attempts_and_attachments_are_where_jenkins_and_gitlab_look() {
    let package = Package::with(
        "@retry(2) @screenshot\nScenario: Flaky\n* the first 1 runs fail\n\
         @retry(2)\nScenario: Broken\n* a step panics",
    );
    let mut command = package.command(&["--junit=out/r.xml"]);
    command
        .env("SPECIMEN", "evidence")
        .env("CI_PROJECT_DIR", package.path("").canonicalize().unwrap());
    command.output().unwrap();
    let xml = package.read("out/r.xml");
    let document = Document::parse(&xml).unwrap();
    let cases = named(&document, "testcase");
    let parts = |case: Node| case.children().map(|it| it.tag_name().name().to_owned()).collect();
    let parts: Vec<Vec<_>> = cases.iter().copied().map(parts).collect();
    assert_eq!(parts[0], ["properties", "flakyFailure", "system-out"]);
    assert_eq!(parts[1], ["properties", "failure", "rerunFailure", "system-out"]);
    let tags = child(cases[0], "properties").unwrap().children();
    assert_eq!(
        Vec::from_iter(tags.flat_map(|it| it.attribute("value"))),
        ["@retry(2)", "@screenshot"]
    );
    assert!(
        child(cases[0], "flakyFailure").unwrap().attribute("message").unwrap().contains("not yet")
    );
    let output = child(cases[0], "system-out").unwrap().text().unwrap();
    let first = output.split_once("\n[[ATTACHMENT|").unwrap().1.split_once("]]").unwrap().0;
    assert!(first.starts_with("out") && first.ends_with("-screen.png"), "{first}");
    assert!(std::fs::read(package.path(first)).unwrap().starts_with(b"\x89PNG"));
    package.run(&["--junit=out/r.xml"]);
    assert_eq!(package.files_in("out"), [package.path("out/r.xml")]);
}

#[test]
fn a_dry_run_passes_nothing() {
    let plain = "Scenario: Good\n* a step panics\nScenario: Undefined\n* nothing\n";
    let package =
        Package::with(&(plain.to_owned() + &property("@property", "* the byte <a>", "a")));
    package.run(&["--junit=r.xml", "--dry-run"]).fails();
    assert_eq!(verdicts(&package.read("r.xml")), ["skipped", "error", "skipped"]);
    assert!(!package.read("r.xml").contains("samples passed"));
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
            "[property] 500 samples passed, seed=42, covering all 256 cases — generators: a (u8)",
            "[counterexample] a=5 (i64)"
        ]
    );
    let failure = named(&document, "failure")[0];
    let message = failure.attribute("message").unwrap();
    assert!(message.starts_with("Falsified after "), "{message}");
    assert!(message.contains("(seed=42) Minimal counterexample: a=5 (i64) "), "{message}");
    assert!(message.ends_with("It fails when a is 5 or more."), "{message}");
    assert_eq!(failure.attribute("type"), Some("AssertionError"));
}

#[test]
fn any_text_stays_text() {
    let package = Package::with(
        "Scenario: <a> & \"b\" ]]> \u{1b}\0\u{ffff}\n\
         * a step panics with \"]]> <x/> \\u0000\\u0007\\uffff\\u001b[31m red\"",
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
    package
        .run(&["--junit", "out/all.xml"])
        .fails()
        .shows("cannot write out/all.xml")
        .lacks("running");
}

#[test]
fn a_report_option_without_its_path_overwrites_nothing() {
    let package = Package::with("Scenario: S\n* a step passes");
    let before = package.read("features/x.feature");
    for option in ["--junit", "--html", "--messages", "--step-map", "--logfile"] {
        package.run(&[option, "features/x.feature"]).fails().shows("would overwrite");
        package.run(&[option, "features/x.feature:2"]).fails().shows("would overwrite");
        package.run(&[option, "--strict"]).fails().shows("it needs a path");
    }
    assert_eq!(package.read("features/x.feature"), before);
}

#[test]
#[cfg(unix)]
fn a_report_never_follows_a_link_to_a_feature_file() {
    let package = Package::with("Scenario: S\n* a step passes").file("out/readme", "");
    let before = package.read("features/x.feature");
    for link in ["link", "out/specimen.html"] {
        std::os::unix::fs::symlink(package.path("features/x.feature"), package.path(link)).unwrap();
    }
    for option in ["--junit", "--html", "--messages", "--cucumber-json", "--step-map", "--logfile"]
    {
        package.run(&[option, "link"]).fails().shows("it is a link").shows("x.feature");
    }
    package.run(&["--html", "out/"]).fails().shows("it is a link");
    assert_eq!(package.read("features/x.feature"), before);
}

#[test]
fn equal_titles_get_names_of_their_own() {
    let pays = "Scenario: Pays\n* a step passes\n";
    let package = Package::with(&format!("{pays}{pays}Rule: Cash\n{pays}"));
    package.write("features/y.feature", format!("Feature: X\n{pays}"));
    let xml = package.run(&["--format=junit"]).passes().stdout;
    let document = Document::parse(&xml).unwrap();
    let names: Vec<_> =
        named(&document, "testcase").iter().map(|it| it.attribute("name").unwrap()).collect();
    assert_eq!(names, ["x::Pays", "x::Pays (2)", "x::Cash::Pays", "y::Pays"]);
}

#[test]
fn no_earlier_report_survives_a_run_that_cannot_start() {
    for (specimen, option) in [("mistakes", "--nocapture"), ("faults", "--no-such-option")] {
        let package = Package::numbered(1).file("r.xml", "green").env("SPECIMEN", specimen);
        package.run(&["--list", "--junit=r.xml"]);
        assert!(package.path("r.xml").exists());
        package.run(&[option, "--junit=r.xml"]).fails();
        assert!(!package.path("r.xml").exists());
    }
}

#[test]
fn a_run_of_nextest_keeps_each_of_its_files_and_none_of_an_earlier_run() {
    let package = Package::numbered(2).file("out/r.xml", "green").file("out/r.mine.xml", "mine");
    let process = |run: &str, iteration: &str, name: &str| {
        let mut command = package.command(&["--exact", name, "--junit=out/r.xml"]);
        command.env("NEXTEST", "1").env("NEXTEST_RUN_ID", run);
        assert!(
            command.env("NEXTEST_STRESS_CURRENT", iteration).output().unwrap().status.success()
        );
        package.files_in("out").len() - 1
    };
    assert_eq!(
        [process("a", "0", "x::S0"), process("a", "0", "x::S1"), process("a", "1", "x::S0")],
        [1, 2, 3]
    );
    assert_eq!(process("b", "0", "x::S1"), 1);
    package.run(&["--junit=out/r.xml"]).passes();
    assert_eq!((package.files_in("out").len(), package.read("out/r.mine.xml")), (2, "mine".into()));
}

#[test]
fn a_step_that_changes_the_folder_moves_no_report() {
    let package = crate::process::faults("Scenario: S\n* I enter another folder\n* a step panics");
    package.run(&["--junit=r.xml", "--logfile=log"]).fails();
    assert_eq!(
        (verdicts(&package.read("r.xml")), package.read("log")),
        (vec!["failure"], "failed x::S\n".into())
    );
}
