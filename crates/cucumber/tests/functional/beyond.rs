//! What a cucumber-rs suite gains, and where it is told more than before.

use std::fs;

use crate::support::{FAILS, PASSES, Package, Ran};

fn run(body: &str) -> Ran {
    Package::with("", body).run(&[])
}

#[test]
fn a_property_takes_its_columns_types_from_the_steps_and_shrinks() {
    let steps = "Given <n> is even\nWhen I take <n> cents\nThen it holds less than 99";
    let ran = run(&format!("@property(seed=1)\nScenario: P\n{steps}\nExamples:\n| n |")).fails();
    ran.shows("it holds 100").shows("1 step failed");
}

#[test]
fn an_outline_with_a_doc_string_or_in_another_language_is_blessed() {
    let take = "I take <n> cents\n  \"\"\"\n  a note\n  \"\"\"";
    for [feature, outline, when, then, examples] in [
        ["Feature", "Scenario Outline", "When", "Then", "Examples"],
        ["# language: fr\nFonctionnalité", "Plan du scénario", "Quand", "Alors", "Exemples"],
    ] {
        let steps = format!("{when} {take}\n{then} it holds less than 99");
        let text =
            format!("{feature}: X\n@property(seed=1)\n{outline}: P\n{steps}\n{examples}:\n| n |\n");
        let package = Package::with("", "");
        package.write("features/x.feature", &text);
        package.run(&["--bless"]).fails().shows("kept as a regression");
        let blessed = fs::read_to_string(package.folder.path().join("features/x.feature"));
        assert_eq!(blessed.unwrap(), format!("{text}\n{examples}:\n| n  |\n| 99 |\n"));
    }
}

#[test]
fn the_step_of_a_sample_has_its_values() {
    let steps = "Then the step with <n> is told so:\n| <n> |";
    run(&format!("@property(seed=1)\nScenario: P\n{steps}\nExamples:\n| n |"))
        .passes()
        .shows("1 passed");
}

#[test]
fn commands_find_a_sequence() {
    let steps = "When I take <n> cents\nThen it holds less than 300";
    let ran = run(&format!("@property(seed=1) @commands\nScenario: P\n{steps}\nExamples:\n| n |"));
    ran.fails().shows("it holds 300");
}

#[test]
fn each_flags_tag_is_a_run() {
    let ran = run("@flags(mode=a) @flags(other)\nScenario: S\nThen the flag is told").passes();
    assert_eq!(ran.said(), ["Some(\"a\")", "None"]);
}

#[test]
fn a_deferred_clean_up_has_the_runtime() {
    assert_eq!(run("Scenario: S\nGiven a clean-up needs tokio").passes().said(), ["cleaned up"]);
}

#[test]
fn an_undefined_step_is_the_reason_to_ignore_and_has_a_snippet() {
    let package = Package::with("", &format!("Scenario: S\nWhen I pay 3\n{PASSES}"));
    let ran = package.run(&[]).passes().shows("1 passed; 0 failed; 1 ignored");
    ran.shows("undefined step `I pay 3` at ").shows("x.feature:3");
    package.run(&["--list", "--ignored"]).passes().shows("x::S: test\n\n1 test");
    for flag in ["--ignored", "--strict"] {
        let ran = package.run(&[flag]).fails().shows(r#"#[cucumber::when(expr = "I pay {int}")]"#);
        ran.shows("(_world: &mut Till, _number: i64)");
    }
}

#[test]
fn a_malformed_retry_tag_fails_its_scenario() {
    run(&format!("@retry(two)\n{PASSES}")).fails().shows("x.feature:3").shows("`@retry(2)`");
}

#[test]
fn a_failure_names_the_attribute_and_with_vv_the_world() {
    let package = Package::with("", FAILS);
    package.run(&["-vv"]).fails().shows("cents: 7").shows("tests/specimen.rs:");
    assert!(!package.run(&[]).fails().text.contains("cents: 7"));
    package.run(&["--steps"]).passes().shows("tests/specimen.rs:");
}

#[test]
fn a_failure_that_nothing_reads_is_warned_of() {
    Package::with("json", FAILS).run(&[]).passes().shows("call `run_and_exit`");
    assert!(!Package::with("json", PASSES).run(&[]).passes().text.contains("warning"));
    Package::with("result unread", FAILS).run(&[]).passes().shows("call `run_and_exit`");
}

#[test]
fn a_run_that_cannot_start_and_a_failed_merge_fail_whoever_reads_the_result() {
    let package = Package::with("result unread", FAILS);
    package.run(&["--tgas", "@a"]).fails().shows("main ends");
    package.run(&["--messages", "m/"]).passes();
    package.run(&["--merge", "m"]).fails().shows("1 failed");
}

#[test]
fn a_mistake_in_a_file_is_not_taken_for_an_undefined_step() {
    let misnamed = "Scenario: S\nWhen I take <cents> cents\nExamples:\n| n |\n| 1 |";
    run(misnamed).fails().shows("x.feature:3").shows("`<cents>` names no column");
    let unsampled = "@commands(max=3)\nScenario: S\nWhen I take <n> cents\nExamples:\n| n |";
    run(unsampled).fails().shows("it needs `@property`");
}

#[test]
fn expected_failure_is_only_a_label() {
    run(&format!("@expectedFailure\n{FAILS}")).fails();
    run(&format!("@expectedFailure\n{PASSES}")).passes();
}

#[test]
fn a_selection_is_warned_of_if_no_run_matches_it() {
    let package = Package::with("two folders", PASSES);
    package.write("more/y.feature", &format!("Feature: Y\n@b\n{}", PASSES.replace(": A", ": B")));
    for selection in [&["y::B"][..], &["x::A"], &["-n", "B"], &["--tags", "@b"]] {
        package.run(&[selection, &["--strict"]].concat()).passes().shows("1 passed");
    }
    for (selection, cause) in
        [(&["z::"][..], "no trial's name"), (&["-n", "Z"], "`--name` matches")]
    {
        package.run(selection).passes().shows(cause);
        package.run(&[selection, &["--strict"]].concat()).fails().shows(cause);
    }
}

#[test]
fn each_run_has_its_own_step_map() {
    let package = Package::with("two folders", PASSES);
    package.write("more/y.feature", &format!("Feature: Y\n{FAILS}"));
    package.run(&["--step-map", "maps/steps.json"]).passes();
    let maps = fs::read_dir(package.folder.path().join("maps")).unwrap();
    let maps: Vec<_> = maps.map(|it| fs::read_to_string(it.unwrap().path()).unwrap()).collect();
    for file in ["x.feature", "y.feature"] {
        assert_eq!(maps.iter().filter(|map| map.contains(file)).count(), 1, "{maps:?}");
    }
}

#[test]
fn the_default_command_line_still_takes_libtests_arguments() {
    let package = Package::with("default cli", &format!("{PASSES}{FAILS}"));
    package.run(&["--exact", "x::A"]).passes().shows("1 passed");
    package.run(&["--url", "x::A"]).fails().shows("left to the program").shows("1 failed");
    package.run(&["-v", "--list"]).fails().shows("left to the program");
}

#[test]
fn two_writers_with_the_same_flags_run_on_the_default_command_line() {
    let package = Package::with("two consoles", PASSES);
    package.run(&["--exact", "x::A"]).passes().shows("1 passed");
    assert!(package.read("run.txt").contains("Scenario: A"));
    package.run(&["--help"]).passes().shows("--color");
}

#[test]
fn twice_verbose_shows_the_world_under_a_failure() {
    Package::with("", FAILS).run(&["-vv"]).fails().shows("The world after the failure:");
}

#[test]
fn test_threads_lets_sync_steps_run_side_by_side() {
    let body = "Scenario: A\nGiven another step comes\nScenario: B\nGiven another step comes";
    Package::with("", body).run(&["--test-threads=2"]).passes().shows("2 passed");
}

#[test]
fn bad_values_of_flags_are_refused() {
    let package = Package::with("", PASSES);
    for flags in [&["-c", "0"][..], &["--retry"], &["--retry-after=1"], &["-i", "*.none"]] {
        package.run(flags).fails().shows("error: ").shows("`--help` lists the options");
    }
    package.run(&["--help"]).passes().shows("--retry-after <TIME>").shows("--junit");
}

#[test]
#[cfg(feature = "tracing")]
fn init_tracing_puts_logs_in_the_report() {
    let body = "Scenario: S\nGiven a warning is logged\nThen it holds less than 0";
    Package::with("tracing", body).run(&[]).fails().shows("the drawer is open");
    assert!(!run(body).fails().text.contains("the drawer is open"));
}

#[test]
#[cfg(feature = "tracing")]
fn a_log_format_of_the_suites_own_is_kept() {
    let body = "Scenario: S\nGiven a warning is logged\nThen it holds less than 0";
    Package::with("own log format", body).run(&[]).fails().shows("WARN the drawer is open");
}

#[test]
fn only_init_tracing_takes_the_global_subscriber() {
    let body = "Scenario: S\nGiven the suite installs its own subscriber";
    Ran::of(Package::with("", body).command(&[]).env("RUST_LOG", "debug")).passes();
    #[cfg(feature = "tracing")]
    Package::with("tracing", body).run(&[]).fails().shows("already been set");
}

#[test]
fn the_steps_before_an_undefined_one_run() {
    run(&format!("{FAILS}When I pay 3")).fails().shows("it holds 7");
    let package = Package::with("repeat skipped", &format!("{PASSES}When I pay 3"));
    package.run(&["--list", "--ignored"]).passes().shows("0 tests");
    let ran = package.run(&[]).passes().shows("0 passed; 0 failed; 1 ignored");
    ran.shows("skipped: features/x.feature:4: When I pay 3").shows(r#"(expr = "I pay {int}")"#);
    package.run(&["--strict"]).fails().shows("x.feature:4").shows("1 step failed");
}

#[test]
fn the_suites_flags_work_beside_cucumber_rss_and_libtests_and_ours() {
    let package = Package::with("own flags", &format!("@a\n{PASSES}@a @b\n{FAILS}"));
    let flags = ["--shop", "there", "-t", "@a", "--skip", "B", "-c1", "--junit", "j.xml", "x::"];
    assert_eq!(package.run(&flags).passes().shows("1 passed").said(), ["there"]);
    assert!(package.read("j.xml").contains("x::A"));
    package.run(&["-t", "@a", "--tags", "not b"]).passes().shows("left out by --tags");
    package.run(&["--format", "json"]).fails().shows(r#""event":"failed""#);
    let ran = package.run(&["--shop=secret", "-c1"]).fails().shows("x::B  # needs the same --shop");
    assert!(!ran.text.lines().any(|line| line.contains("rerun") && line.contains("secret")));
    package.run(&["--shpo", "there"]).fails().shows("'--shop'");
    package.run(&["--help"]).passes().shows("Where the till stands").shows("--junit");
}
