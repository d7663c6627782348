//! Events of `tracing` and `log`, with the cargo feature `tracing`.

use regex::Regex;

use super::Stream;
use crate::support::{Package, Ran, property};

fn with_logs(set_up: &str, body: &str) -> Package {
    Package::with(body).env("SPECIMEN", &format!("logs {set_up}")).env("GHERKIN_NO_REPLAY", "1")
}

fn failing(set_up: &str, steps: &str) -> Package {
    with_logs(set_up, &format!("Scenario: S\n{steps}\n* a step panics"))
}

/// The messages that the report of `trial` has under its steps, and those from outside.
fn logs_of(ran: &Ran, trial: &str) -> [Vec<String>; 2] {
    let (_, report) = ran.stdout.split_once(&format!("---- x::{trial} ----")).expect(&ran.stdout);
    let report = report.split("\n---- ").next().unwrap();
    let (own, outside) = report.split_once("outside any scenario").unwrap_or((report, ""));
    let messages = |text: &str| {
        let lines = text.lines().filter_map(|line| line.trim().strip_prefix("│ "));
        lines.map(|line| line.rsplit(": ").next().unwrap().to_owned()).collect()
    };
    [own, outside].map(messages)
}

#[test]
fn a_log_stands_under_its_step_or_hook() {
    let package = failing("in hooks", "* I log one\n* a thread logs in my span");
    let report = package.run(&[]).fails().report();
    insta::assert_snapshot!(
        Regex::new(r"\d\d:\d\d:[\d.]{6}").unwrap().replace_all(&report, "TIME")
    );
}

#[test]
fn a_pass_shows_its_logs_only_if_verbose() {
    let package = with_logs("", "Scenario: S\n* I log kumquat");
    let reports = ["--junit", "j.xml", "--html", "p.html", "--messages", "m.ndjson"];
    for is_verbose in [false, true] {
        let ran =
            package.run(&[&reports[..], is_verbose.then_some("--verbose").as_slice()].concat());
        let texts = ["j.xml", "p.html", "m.ndjson"].map(|file| package.read(file));
        for text in texts.into_iter().chain([ran.passes().all()]) {
            assert_eq!(text.contains("shop: kumquat"), is_verbose, "{text}");
        }
    }
}

#[test]
fn each_attempt_has_its_own() {
    let package = with_logs("", "@retry(2)\nScenario: S\n* I log my run\n* a step panics");
    assert_eq!(logs_of(&package.run(&[]), "S")[0], ["run 2"]);
    let stream = Stream::of_run(&package, &[]).standard();
    let runs: Vec<_> =
        stream.texts("attachment", "/body").iter().map(|it| &it[it.len() - 5..]).collect();
    assert_eq!(runs, ["run 1", "run 2"]);
}

#[test]
fn a_property_shows_those_of_its_minimal_counterexample_alone() {
    let body = property("@property(seed=1)", "* I log <a>\n* <a> is less than 57", "a: 0..=999");
    assert_eq!(logs_of(&with_logs("", &body).run(&[]), "P [property]")[0], ["57"]);
}

#[test]
fn a_step_that_hangs_keeps_them() {
    let package = with_logs("", "@timeout(1s)\nScenario: S\n* I log waiting\n* a step hangs");
    assert_eq!(logs_of(&package.run(&[]), "S")[0], ["waiting"]);
}

#[test]
fn a_flood_is_cut_to_its_ends() {
    let [own, _] = logs_of(&failing("", "* I log 5000 lines of 3000 bytes").run(&[]), "S");
    assert_eq!((own.len(), &*own[100]), (201, "… 4800 lines left out …"));
    assert!(own[0].starts_with("line 1 x") && own[200].starts_with("line 5000 x"));
    assert!(own.iter().all(|line| line.len() < 2000));
}

#[test]
fn a_shared_servers_are_shown_apart_for_the_time_of_the_failure() {
    let body = "Scenario: A\n* I ask the server for a\n\
                Scenario: B\n* I log own\n* I ask the server for b\n* a step panics";
    assert_eq!(logs_of(&with_logs("", body).run(&[]), "B"), [["own"], ["served b"]]);
}

#[test]
fn the_option_wins_over_rust_log_and_that_over_the_suite() {
    let kept = |set_up, rust_log, arguments: &[&str]| {
        let package = failing(set_up, "* I log at each level").env("RUST_LOG", rust_log);
        logs_of(&package.run(arguments), "S")[0].join(", ")
    };
    assert_eq!(kept("", "", &[]), "at info, at warn, by log at warn");
    assert_eq!(kept("at warn", "", &[]), "at warn, by log at warn");
    assert_eq!(kept("at warn", "old", &[]), "by log at debug, by log at warn");
    assert_eq!(kept("at warn", "old", &["--log-level=shop=debug"]), "at debug, at info, at warn");
}

#[test]
fn a_mistyped_level_is_refused_and_a_strange_rust_log_is_a_warning() {
    let package = with_logs("", "Scenario: S\n* a step passes");
    package.run(&["--log-level", "degub"]).fails().shows("`degub` is not a level");
    package
        .env("RUST_LOG", "[span]=info")
        .run(&[])
        .passes()
        .shows("warning: cannot use `RUST_LOG`");
}

#[test]
fn a_subscriber_of_the_users_gets_all_that_it_did_before() {
    let run = |set_up| failing(set_up, "* I log at each level").run(&[]).fails();
    let shared = run("with our layer");
    assert_eq!(logs_of(&shared, "S")[0], ["at info", "at warn", "by log at warn"]);
    assert_eq!(shared.said()[..4], ["TRACE", "DEBUG", "INFO", "WARN"]);
    for alone in [run("without our layer"), run("off")] {
        assert!(logs_of(&alone, "S")[0].is_empty());
        assert_eq!(alone.said(), ["TRACE", "DEBUG", "INFO", "WARN"]);
    }
}

#[cfg(feature = "tokio")]
#[test]
fn tasks_log_for_the_scenario_that_spawned_them() {
    let steps = |name| format!("* I meet 4 trials\n* my tasks log {name}\n* a step panics\n");
    let body = ["a", "b", "c", "d"].map(|name| format!("Scenario: {name}\n{}", steps(name)));
    let ran = with_logs("", &body.concat()).run(&["--test-threads=4"]);
    for name in ["a", "b", "c", "d"] {
        let own = ["task", "inner task", "blocking task"].map(|task| format!("{task} of {name}"));
        assert_eq!(logs_of(&ran, name), [own.to_vec(), Vec::new()]);
    }
}

#[cfg(feature = "tokio")]
#[test]
fn tasks_that_outlive_their_scenario_log_for_no_later_one() {
    let body = "Scenario: First\n* I ask the lazy server for a\n".to_owned()
        + &"Scenario: S\n* I leave a task behind\n".repeat(30)
        + "Scenario: Last\n* I ask the lazy server for b\n* the tasks that were left end\n\
           * my tasks log last\n* a step panics";
    let [own, outside] = logs_of(&with_logs("", &body).run(&[]), "Last");
    assert_eq!(own, ["task of last", "inner task of last", "blocking task of last"]);
    assert_eq!((outside.len(), &*outside[0]), (31, "served b"));
}
