//! The IDE index, and the command lines of editors.

use crate::support::{Package, Ran};

const INDEX: &str = "tests/scenarios.rs";

fn indexed() -> Package {
    let body = "Scenario: One\n* I print half a line\nScenario: One more\n* a step panics";
    Package::with(body).env("SPECIMEN", "indexed")
}

/// The name and the outcome of each trial's last event.
fn outcomes(ran: &Ran) -> Vec<String> {
    let events =
        ran.events().into_iter().filter(|it| it["type"] == "test" && it["event"] != "started");
    events
        .map(|it| format!("{} {}", it["name"].as_str().unwrap(), it["event"].as_str().unwrap()))
        .collect()
}

#[test]
fn any_titles_give_an_index_that_compiles() {
    let package = Package::empty().env("SPECIMEN", "indexed").file(
        "features/mod/2 fast.feature",
        "Feature: */ \"Odd\" \u{202e}\nScenario: fn\n* a step passes\n\
         Scenario: FN!\n* a step passes\n\
         Scenario: Größe 中文\n* a step passes\nScenario: ?\n* a step passes\n\
         Scenario: Same\n* a step passes\n\
         Rule: Same\n@flags(on)\nScenario: Row\n* the byte <n>\nExamples:\n|n|\n|1|",
    );
    package.run(&[]).passes().shows("rewrote the IDE index");
    insta::assert_snapshot!(package.read(INDEX));
    let mut rustc = std::process::Command::new("rustc");
    rustc.args(["--test", "--edition=2024", "--emit=metadata", "-Dwarnings", INDEX]);
    Ran::from(rustc.current_dir(package.path("")).output().unwrap()).passes();
}

#[test]
fn a_stale_index_is_rewritten_by_a_run_and_fails_in_ci() {
    let package = indexed();
    package.list(&[]);
    assert!(!package.path(INDEX).exists());
    package.run(&["--skip=more"]).passes();
    package.write(INDEX, package.read(INDEX).replace('\n', "\r\n"));
    let package = package.env("CI", "true");
    package.run(&["--skip=more"]).passes();
    package.edit("features/x.feature", "One more", "Two more");
    package.run(&["--skip=more"]).fails().shows("tests/scenarios.rs is stale");
    assert!(package.read(INDEX).contains("fn one_more"));
    let package = package.env("CI", "false");
    package.run(&["--skip=more"]).passes();
    assert!(package.read(INDEX).contains("fn two_more"));
}

#[test]
fn a_file_that_is_not_an_index_is_never_replaced() {
    let package = indexed().file(INDEX, "fn mine() {}");
    package.run(&["--skip=more"]).fails().shows("did not write");
    assert_eq!(package.read(INDEX), "fn mine() {}");
}

#[test]
fn rust_analyzers_explorer_runs_one_stub_or_one_module() {
    let run =
        |path| indexed().run(&[path, "-Z", "unstable-options", "--format=json", "--nocapture"]);
    assert_eq!(outcomes(&run("scenarios::x::one").passes()), ["scenarios::x::one ok"]);
    let ran = run("scenarios::x").fails();
    assert_eq!(outcomes(&ran), ["scenarios::x::one ok", "scenarios::x::one_more failed"]);
    assert!(ran.events()[4]["stdout"].as_str().unwrap().contains("✗ * a step panics"));
}

#[test]
fn the_command_lines_of_other_editors_work() {
    let package = indexed();
    let lens = ["scenarios::x::one", "--exact", "--nocapture", "--include-ignored"];
    package.run(&lens).passes().shows("1 passed");
    let zed = ["--nocapture", "--include-ignored", "one_more"];
    package.run(&zed).fails().shows("0 passed; 1 failed");
    let rust_rover =
        package.run(&["-Z", "unstable-options", "--format=json", "--show-output"]).fails();
    assert!(rust_rover.events()[2]["stdout"].as_str().unwrap().contains("✓ * I print half a line"));
    let neotest = package.env("GHERKIN_IDE_NAMES", "1");
    assert_eq!(
        neotest.list(&["--format", "terse"]),
        ["scenarios::x::one", "scenarios::x::one_more"]
    );
}

#[test]
fn a_stub_of_a_file_that_broke_shows_why() {
    let package =
        indexed().file("features/x.feature", "Feature: X\nScenario: One\n* a step passes\noops");
    package.run(&["scenarios::x::one", "--format=json"]).fails().shows("x.feature:4");
}

#[test]
fn json_is_one_event_a_line_in_order_whatever_steps_print() {
    let package = Package::with(&"Scenario: \"S\" \\\n* I print half a line\n".repeat(20));
    let events = package.run(&["--format=json", "--test-threads=4"]).passes().events();
    assert_eq!(
        (events.len(), &events[0]["test_count"], &events[41]["passed"]),
        (42, &20.into(), &20.into())
    );
    for name in package.list(&[]) {
        let of_trial: Vec<_> =
            events.iter().filter(|it| it["name"] == *name).map(|it| &it["event"]).collect();
        assert_eq!(of_trial, ["started", "ok"]);
    }
    assert_eq!(package.run(&["--list", "--format=json"]).events()[1]["start_line"], 2);
}
