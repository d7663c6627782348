//! What every report must hold, or must be spared.

use base64::prelude::*;
use serde_json::Value;

use super::merge::{REPORTS, merge};
use super::with_evidence;
use crate::support::{Package, Ran, property};

fn reports(package: &Package) -> [String; 4] {
    ["j.xml", "p.html", "m.ndjson", "c.json"].map(|file| package.read(file))
}

#[test]
fn meta_the_commit_and_the_build_are_in_every_report_and_in_their_merge() {
    let package = with_evidence("Scenario: S\n* a step passes");
    let mut command = package.command(&[&REPORTS[..], &["--meta", "browser=Fire&fox 9"]].concat());
    command.envs([
        ("GITHUB_RUN_ID", "70707"),
        ("GITHUB_SHA", "c0ffee"),
        ("GITHUB_REPOSITORY", "a/b"),
    ]);
    Ran::from(command.env("GITHUB_SERVER_URL", "https://ci.example").output().unwrap()).passes();
    let check = || {
        for report in reports(&package) {
            for fact in ["browser", "fox 9", "c0ffee", "https://ci.example/a/b/actions/runs/70707"]
            {
                assert!(report.contains(fact), "no `{fact}` in:\n{report}");
            }
        }
    };
    check();
    package.write("in/m.ndjson", package.read("m.ndjson"));
    merge(&package).passes();
    check();
    package.run(&["--meta", "browser"]).fails().shows("KEY=VALUE");
    package.run(&["--meta", "a=1", "--meta", "a=2"]).fails().shows("two values");
}

#[test]
fn a_huge_message_is_cut_and_keeps_its_ends() {
    let package = with_evidence("Scenario: S\n* it panics with 1000000 characters");
    let ran = package.run(&REPORTS).fails();
    for report in reports(&package).into_iter().chain([ran.all()]) {
        assert!(report.len() < 400_000 && report.contains("bytes are cut here"));
        assert!(report.contains("zzz>") || report.contains("zzz&gt;"));
    }
}

#[test]
fn the_note_of_a_global_hook_is_in_the_reports() {
    let package =
        with_evidence("Scenario: S\n* a step passes").env("HOOK_NOTE", "the server is up");
    package.run(&REPORTS).passes().lacks("the server is up");
    assert!(reports(&package).iter().all(|report| report.contains("the server is up")));
}

#[test]
fn what_matters_and_each_further_failure_are_in_every_report_and_in_their_merge() {
    let steps = "* <n> is less than 700\n* <n> is less than 400";
    let package = with_evidence(&property("@property", steps, "n: 0..=1000"));
    package.run(&[&REPORTS[..], &["--keep-going"]].concat()).fails();
    let check = || {
        let [junit, page, messages, json] = reports(&package);
        let json: Value = json.parse().unwrap();
        let summary = &json[0]["elements"][0]["steps"][1]["embeddings"][0]["data"];
        let summary = BASE64_STANDARD.decode(summary.as_str().unwrap()).unwrap();
        assert!(page.contains("fails in 2 ways"));
        for report in [junit, page, messages, String::from_utf8(summary).unwrap()] {
            for text in ["It fails", "Another failure", "| 400 |", "| 700 |"] {
                assert!(report.contains(text), "no `{text}` in:\n{report}");
            }
        }
    };
    check();
    package.write("in/m.ndjson", package.read("m.ndjson"));
    merge(&package).fails();
    check();
}

#[test]
fn the_terminal_shows_a_small_text_and_only_names_a_large_one() {
    let steps = "* I attach \"reply\" as application/json\n\"\"\"\n{\"total\": 7}\n\"\"\"\n\
                 * I attach 5000 bytes as text/plain\n* a step panics";
    let ran = with_evidence(&format!("Scenario: S\n{steps}")).run(&[]).fails();
    ran.shows("│ {\"total\": 7}").shows("bytes (text/plain, 5000 bytes)").lacks("xxxx");
}

#[test]
#[cfg(unix)]
fn trials_that_never_started_are_counted_in_every_report_and_a_retry_replaces_them() {
    let rows: String = (0..700).map(|row| format!("| {row} |\n")).collect();
    let body = format!(
        "Scenario: Stops\n* the first attempt at the job is stopped\n\
         Scenario Outline: Row <n>\n* a step passes\nExamples:\n| n |\n{rows}"
    );
    let package = with_evidence(&body).env("GITHUB_RUN_ID", "7");
    let attempt = |number: &str, reports: &[&str]| {
        Ran::from(package.command(reports).env("GITHUB_RUN_ATTEMPT", number).output().unwrap())
    };
    assert_eq!(attempt("1", &REPORTS).shows("700 never started").code, Some(143));
    let check = || {
        assert!(package.read("p.html").contains("701 of 701 scenarios failed"));
        assert!(reports(&package).iter().all(|report| report.contains("x::Row 500 [n=500] and ")));
    };
    check();
    package.write("in/1.ndjson", package.read("m.ndjson"));
    merge(&package).fails().shows("0 passed; 701 failed");
    check();
    attempt("2", &["--messages=in/2.ndjson"]).passes();
    package.run(&["--merge", "in", "--strict"]).passes().shows("701 passed");
}
