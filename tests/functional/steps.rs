//! Matching and running steps.

use crate::support::Package;

#[test]
fn panics_and_errors_fail_sync_and_async_steps_and_skip_the_rest() {
    for (step, message) in [
        ("a step panics", "it broke"),
        ("a step returns an error", "it was refused"),
        ("an async step panics", "it broke later"),
        ("an async step returns an error", "it was refused later"),
    ] {
        let package = Package::with(&format!(
            "Scenario: S\nGiven an async step passes\nAnd {step}\nThen I say \"late\""
        ));
        let ran =
            package.run(&[]).fails().shows("at tests/specimen/general.rs:").lacks("panicked at");
        assert_eq!((ran.all().matches(message).count(), ran.said().len()), (1, 0));
    }
}

#[test]
fn each_scenario_has_a_fresh_world_and_its_backgrounds() {
    let package = Package::with(
        "Background:\n* I count my steps\nScenario: A\n* I count my steps\n\
         Rule: R\nBackground:\n* I count my steps\nScenario: B\n* I count my steps",
    );
    assert_eq!(package.run(&[]).passes().said(), ["1", "2", "1", "2", "3"]);
}

#[test]
fn and_takes_the_keyword_before_it_and_a_star_takes_any() {
    Package::with(
        "Scenario: S\nGiven a step passes\nBut only a given\nThen a step passes\n* only a given",
    )
    .run(&[])
    .passes();
    Package::with("Scenario: S\nThen a step passes\nAnd only a given")
        .run(&[])
        .fails()
        .shows("defined for another keyword");
}

#[test]
fn an_undefined_step_fails_before_any_step_runs() {
    let ran =
        Package::with("Scenario: S\nGiven I say \"early\"\nWhen a step pases").run(&[]).fails();
    assert!(ran.shows("x.feature:4").shows("step `a step passes` at").said().is_empty());
}

#[test]
fn undefined_steps_get_one_snippet_each_at_the_end_of_the_run() {
    let scenario = |count| format!("Scenario: S\nWhen I buy {count} figs:\n|a|\n");
    let ran = Package::with(&[scenario("3"), scenario("1.5")].concat()).run(&[]).fails();
    let block = "1 step is undefined. Paste this snippet into the suite's builder:\n\n\
        .when(\"I buy {float} figs:\", |_world: &mut World, _decimal: f64, _table: \
        gherkin_trials::Table| {\n    gherkin_trials::pending(\"not yet written\")\n})";
    assert!(ran.stdout.trim_end().ends_with(block), "{}", ran.stdout);
    assert_eq!(ran.stdout.matches("pending").count(), 1);
}

#[test]
fn a_property_whose_columns_all_have_generators_gets_snippets_too() {
    let package =
        Package::with_property("@property", "When I buy <n> figs\nThen I eat <n>", "n: 0..=9");
    package
        .run(&[])
        .fails()
        .shows("I buy {int} figs")
        .shows("\"I eat {int}\", |_world: &mut World, _n: i64|");
}

#[test]
fn an_ambiguous_step_names_every_candidate() {
    let ran = Package::with("Scenario: S\n* a vague step is ambiguous").run(&[]).fails();
    ran.shows("`a {word} step is ambiguous` at tests/").shows("`a vague step is {word}` at tests/");
}

#[test]
fn bad_definitions_stop_the_suite_at_start_up_but_not_one_trial() {
    let package = Package::with("Scenario: S\n* a step passes").env("SPECIMEN", "mistakes");
    for arguments in [&[][..], &["--list"]] {
        let ran =
            package.run(arguments).fails().shows("defined twice").shows("`{colour}` is unknown");
        let ran = ran.shows("has 2 parameter(s), but its function takes 1");
        assert_eq!(ran.stderr.matches("tests/specimen/main.rs:").count(), 6, "{}", ran.stderr);
        assert_eq!(ran.stdout, "");
    }
    package.run(&["--exact", "x::S"]).passes();
}

#[test]
fn a_panic_elsewhere_reaches_the_earlier_hook() {
    let run = |step| {
        Package::with(&format!("Scenario: S\n* {step}"))
            .env("SPECIMEN", "earlier panic hook")
            .run(&[])
    };
    run("another thread panics").passes().shows("the earlier hook");
    run("a step panics").fails().lacks("the earlier hook");
}

#[test]
fn a_backtrace_shows_on_request_and_only_the_users_frames() {
    let package = Package::with("Scenario: S\n* a step panics");
    package.run(&[]).fails().lacks("backtrace");
    let ran = package.env("RUST_BACKTRACE", "1").run(&[]).fails();
    ran.shows("backtrace:").shows("specimen::general::suite").lacks("gherkin_trials::");
}

#[test]
fn notes_show_only_for_the_run_that_failed() {
    Package::with("Scenario: S\n* I note \"psst\"")
        .run(&["--verbose"])
        .passes()
        .shows("✓")
        .lacks("note: psst");
    let package = Package::with_property(
        "@property",
        "* I note \"is <a>\"\n* <a> is less than 50",
        "a: 0..=99",
    );
    assert_eq!(package.run(&[]).fails().shows("note: is 50").all().matches("note: ").count(), 1);
}

#[test]
fn a_dry_run_checks_everything_and_runs_nothing() {
    let package = Package::with_property("@property", "* the byte <a>\n* a step panics", "a");
    assert!(package.run(&["--dry-run"]).passes().said().is_empty());
    assert!(package.records().is_empty());
    Package::with("Scenario: S\n* the byte 256")
        .run(&["--dry-run"])
        .fails()
        .shows("not a valid `u8`");
    Package::with("Scenario: S\n* nothing").run(&["--dry-run"]).fails().shows("undefined step");
    Package::with_property("@property", "* the address <a>", "a")
        .run(&["--dry-run"])
        .fails()
        .shows("no generator");
}

#[test]
fn steps_lists_each_definition_with_its_uses() {
    let package = Package::with(
        "Scenario: A\n* the byte 1\n* the byte 2\n@property\nScenario: B\n* the byte <n>\n\
         Examples:\n|n|",
    );
    let ran = package.run(&["--steps"]).passes();
    let line = |pattern| ran.stdout.lines().find(|line| line.contains(pattern)).unwrap();
    assert!(
        line("`the byte {int}`").starts_with("3 uses")
            && line("`the byte").contains("arguments.rs:")
    );
    assert!(line("`a step passes`").starts_with("unused") && ran.said().is_empty());
}

#[test]
fn one_function_for_two_keywords_is_not_ambiguous_under_a_star() {
    assert_eq!(Package::with("Scenario: S\n* a wave").run(&[]).passes().said(), ["a wave"]);
    Package::with("Scenario: S\n* a nod").run(&[]).fails().shows("ambiguous");
}

#[test]
fn an_undefined_step_names_the_regex_that_matches_a_part_of_it() {
    let ran = Package::with("Scenario: S\n* all the digits 12 are here").run(&[]).fails();
    ran.shows("must match the whole step").shows(r"regex `the digits (\d+)`");
}
