//! Captured output, live steps, `--last-failed` and the world of a failure.

use crate::guest::guest;
use crate::support::{Package, Ran};

const FAILS: &str = "* a step panics with \"it broke\"";

/// Returns each text that the specimen printed in angle brackets, in the order of the output.
fn printed(text: &str) -> Vec<&str> {
    text.lines().filter_map(|line| Some(line.split_once('<')?.1.split_once('>')?.0)).collect()
}

#[cfg(unix)]
mod capture {
    use super::*;

    fn noisy() -> Package {
        guest(&format!(
            "Scenario: Pass\n* I print \"of the pass\"\n\
             Scenario: Fail\n* I print \"out\"\n* I print \"err\" as an error\n\
             * a child prints \"child\"\n* I print \"open\" with no end\n{FAILS}"
        ))
    }

    #[test]
    fn output_is_hidden_for_a_pass_and_stands_under_its_step_for_a_failure() {
        let package = noisy().env("CAPTURES", "1");
        let package = package.env("PRINTS_AFTER_RUN", "1");
        let reports =
            ["--junit=r.xml", "--messages=r.ndjson", "--html=r.html", "--cucumber-json=r.json"];
        let ran = package.run(&reports).fails();
        assert_eq!(printed(&ran.all()), ["out", "err", "child", "open"]);
        let lines: Vec<_> = ran.stdout.lines().collect();
        for text in ["out", "err", "child", "open"] {
            let at = lines.iter().position(|line| line.ends_with(&format!("<{text}>"))).unwrap();
            assert!(lines[at - 1].contains(&format!("\"{text}\"")), "{}", ran.stdout);
        }
        assert!(ran.stdout.ends_with("printed after the run\n"));
        for report in ["r.xml", "r.ndjson", "r.html", "r.json"].map(|file| package.read(file)) {
            let holds = |text| {
                report.contains(&format!("{text}>")) || report.contains(&format!("{text}&gt;"))
            };
            assert!(holds("child") && !holds("of the pass"), "{report}");
        }
    }

    #[test]
    fn the_options_turn_capture_on_and_off_and_show_the_output_of_passes() {
        let is_hidden = |ran: Ran| !ran.all().contains("<of the pass>");
        assert!(!is_hidden(noisy().run(&[])));
        assert!(is_hidden(noisy().run(&["--capture"]).shows("--capture")));
        assert!(is_hidden(noisy().run(&["--capture", "--format=json"])));
        assert!(!is_hidden(noisy().run(&["--nocapture", "--capture"])));
        let package = noisy().env("CAPTURES", "1");
        assert!(!is_hidden(package.run(&["--no-capture"])));
        assert!(!is_hidden(package.run(&["--show-output"])));
        assert!(!is_hidden(package.env("GHERKIN_CAPTURE", "0").run(&[])));
    }

    #[test]
    fn a_property_shows_only_the_output_of_its_minimal_counterexample() {
        let property = "@property\nScenario Outline: P\n* I print <n> and need it under 500\n\
                        Examples:\n| n: 0..=100000 |";
        let ran = guest(property).run(&["--capture"]).fails();
        assert_eq!(printed(&ran.all()), ["500"]);
    }

    #[test]
    fn a_line_of_unknown_origin_stands_under_each_failure_that_was_running() {
        let waits = format!("* I create the file NAME\n* I wait for the file over\n{FAILS}\n");
        let [a, b] = ["A", "B"].map(|it| format!("Scenario: {it}\n{}", waits.replace("NAME", it)));
        let prints = "Scenario: C\n* I wait for the file A\n* I wait for the file B\n\
                      * I print \"whose\"\n* I create the file over";
        let ran = guest(&(a + &b + prints)).run(&["--capture", "--test-threads=3"]).fails();
        assert_eq!(ran.stdout.matches("Printed meanwhile").count(), 2);
        assert_eq!(printed(&ran.all()), ["whose", "whose"]);
    }

    #[test]
    fn a_flood_keeps_both_ends_and_blocks_no_step() {
        let steps = "* I print 50000 lines\n* I print 3000000 bytes that are no text";
        let ran = guest(&format!("Scenario: S\n{steps}\n{FAILS}")).run(&["--capture"]).fails();
        assert!(ran.stdout.len() < 20_000);
        ran.shows("<line 1>").shows("49800 lines left out").shows("<line 50000>");
    }

    #[test]
    fn nothing_is_lost_at_a_timeout_a_signal_or_an_abort() {
        for (tag, step) in [
            ("@timeout(2s)", "I wait for the file never"),
            ("", "I raise SIGTERM\n* I wait for the file never"),
            ("", "I abort"),
        ] {
            let package = guest(&format!("{tag}\nScenario: S\n* I print \"last\"\n* {step}"));
            let ran = package.run(&["--capture"]).shows("<last>");
            assert_ne!(ran.code, Some(0));
        }
    }

    #[test]
    fn a_shared_hook_has_its_output_and_notes_in_the_report() {
        let package = guest("Scenario: S\n* a step passes").env("HOOKS_SPEAK", "1");
        let ran = package.run(&["--capture"]).fails();
        assert!(ran.report().contains("printed before all") && ran.stderr.is_empty());
        assert!(ran.report().contains("noted before all"));
    }

    #[test]
    #[ignore = "waits for a minute"]
    fn a_trial_that_has_run_for_a_minute_says_where_it_is_and_what_it_printed() {
        use std::io::{BufRead, BufReader};
        use std::process::Stdio;

        let package = guest("Scenario: S\n* I print \"early\"\n* I wait for the file go");
        let mut command = package.command(&["--capture"]);
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
        let notice = lines.find(|line| !line.is_empty()).unwrap();
        assert!(lines.any(|line| line.contains("<early>")));
        package.write("go", "");
        assert!(child.wait().unwrap().success());
        let expected = "`x::S` has been running for 1m, and is at features/x.feature:4: * I wait";
        assert!(notice.contains(expected), "{notice}");
    }
}

#[test]
fn live_steps_are_printed_as_they_start_and_end() {
    let package = guest(&format!("Scenario: A\n* a acts\n{FAILS}\nScenario: B\n* b acts"));
    let times = regex::Regex::new(r"  [\d.]+\w*s\n").unwrap();
    let alone = package.run(&["--live", "A"]).fails().stderr;
    let expected = "x::A\n  … * a acts\nsaid: a\n  ✓ * a acts TIME\n  \
                    … * a step panics with \"it broke\"\n  ✗ * a step panics with \"it broke\" TIME\n";
    assert_eq!(times.replace_all(&alone, " TIME\n"), expected);
    let together = package.run(&["--live", "--test-threads=2", "--capture"]);
    together.shows("x::A  … * a acts\n").shows("x::B  ✓ * b acts");
}

#[test]
fn the_world_stands_under_a_failure_if_the_suite_asks() {
    let package = guest(&format!("Scenario: S\n* I add tea\n{FAILS}\nScenario: T\n* I add jam"));
    package.run(&[]).fails().lacks("items: [");
    let ran = package.env("SHOWS_WORLD", "1").run(&["--verbose"]).fails();
    ran.shows("items: [").shows("\"tea\",").lacks("\"jam\"");
}

#[test]
#[cfg(unix)]
fn one_long_name_does_not_pad_the_other_lines() {
    let long = "word ".repeat(50) + "end";
    let package = guest(&format!("Scenario: S\n* a acts\nScenario: {long}\n* a acts"));
    for threads in ["--test-threads=1", "--test-threads=2"] {
        package.run(&[threads]).shows("test x::S ... ok\n").shows(&format!("{long} ... ok\n"));
    }
}

mod last_failed {
    use super::*;

    fn three() -> Package {
        guest(&["a", "b", "c"].map(|name| format!("Scenario: {name}\n* {name} acts\n")).concat())
    }

    fn run(package: &Package, acts: &[(&str, &str)], arguments: &[&str]) -> Ran {
        package.command(arguments).envs(acts.iter().copied()).output().unwrap().into()
    }

    #[test]
    fn it_runs_what_failed_until_that_passes() {
        let package = three();
        package.run(&["--last-failed"]).passes().shows("nothing failed").shows("0 passed");
        run(&package, &[("a", "fail"), ("c", "fail")], &[]).fails();
        // Neither a run of other trials, a skip nor a dry run forgets a failure.
        package.run(&["x::b"]).passes();
        run(&package, &[("a", "skip")], &["x::a"]).passes();
        package.run(&["--dry-run"]).passes();
        assert_eq!(run(&package, &[("c", "fail")], &["--last-failed"]).fails().said(), ["a"]);
        assert_eq!(package.list(&["--last-failed"]), ["x::c"]);
        assert_eq!(package.run(&["--last-failed"]).passes().said(), ["c"]);
        package.run(&["--last-failed", "--strict"]).passes().shows("nothing failed");
        assert_eq!(package.files_in("target/gherkin-trials/last-failed").len(), 1);
    }

    #[test]
    #[cfg(unix)]
    fn it_runs_what_was_cut_short() {
        let package = guest("Scenario: a\n* a acts\nScenario: b\n* I abort\nScenario: c\n* c acts");
        package.run(&[]);
        assert_eq!(package.list(&["--last-failed"]), ["x::b", "x::c"]);
    }

    #[test]
    fn nextests_processes_share_the_state_and_always_have_a_trial_to_run() {
        let package = three().env("NEXTEST", "1");
        let [nothing] = package.list(&["--last-failed"]).try_into().unwrap();
        package.run(&["--last-failed", "--exact", &nothing]).passes();
        for name in ["a", "b", "c"] {
            run(&package, &[("a", "fail"), ("b", "fail")], &["--exact", &format!("x::{name}")]);
        }
        assert_eq!(package.list(&["--last-failed"]), ["x::a", "x::b"]);
        assert_eq!(package.env("NEXTEST", "").run(&["--last-failed"]).said(), ["a", "b"]);
    }

    #[test]
    fn a_mended_file_runs_whole_and_a_renamed_failure_is_a_warning() {
        let package = three().file("features/y.feature", "Feature: Y\nScenario: d\n* d acts\nx");
        run(&package, &[("a", "fail")], &[]).fails();
        package.edit("features/y.feature", "\nx", "\n");
        package.edit("features/x.feature", "Scenario: a", "Scenario: new");
        let ran = package.run(&["--last-failed"]).passes().shows("`x::a` failed last time");
        assert_eq!(ran.said(), ["d"]);
        package.run(&["--last-failed"]).passes().lacks("warning");
    }

    #[test]
    fn a_merge_takes_its_pass_for_a_retry() {
        let package = three();
        run(&package, &[("a", "fail")], &["--messages=m/first/"]).fails();
        package.run(&["--last-failed", "--messages=m/second/"]).passes();
        package.run(&["--merge=m"]).passes().shows("3 passed").shows("flaky");
    }
}
