//! `--html`. `.ci/reports` opens the page in a browser.

use super::{mixed, with_evidence};
use crate::support::{Package, property};

fn page(package: &Package) -> String {
    package.run(&["--html", "out/page.html"]);
    package.read("out/page.html")
}

#[track_caller]
fn assert_in_order(page: &str, texts: &[&str]) {
    let mut rest = page.split_once("<body").unwrap().1;
    for text in texts {
        rest = rest.split_once(text).unwrap_or_else(|| panic!("no `{text}` in:\n{rest}")).1;
    }
}

#[test]
fn the_verdict_comes_first_then_failures_then_features() {
    let texts = [
        "5 of 11 scenarios failed",
        "4 passed",
        "2 skipped",
        "Failures",
        "Falsified after",
        "Minimal",
        "paste this under the outline",
        "cargo test --test specimen",
        "it broke",
        "data:image/png;base64,iVBORw0KGgo=",
        "Undefined",
        "<h2>Features",
        "natural",
        "hello",
        "Not run: @ignore",
        "no printer",
    ];
    assert_in_order(&page(&mixed()), &texts);
}

#[test]
fn a_flaky_pass_shows_the_attempt_that_failed() {
    let page = page(&with_evidence("@retry(2)\nScenario: S\n* the first 1 runs fail"));
    assert_in_order(&page, &["1 flaky", "Attempt 1", "not yet", "Attempt 2"]);
}

#[test]
fn a_sequence_shows_how_often_each_command_ran() {
    let steps = "When a step passes\nWhen I assume <a> is a multiple of 2";
    let tags = "@property(seed=1, samples=20) @commands(max=5)";
    let page = page(&with_evidence(&property(tags, steps, "a: 0..=9")));
    let texts = ["20 samples passed", "0..=9", "Commands", "a step passes</td>", "<td>0</td>"];
    assert_in_order(&page, &texts);
}

#[test]
fn a_dry_run_passes_nothing() {
    let package = Package::numbered(2).env("GHERKIN_DRY_RUN", "1");
    assert_in_order(&page(&package), &["No scenario ran", "Dry run"]);
}

#[test]
fn users_text_never_becomes_markup() {
    let text = "\"><zz/onload=x>";
    let body = format!(
        "{text}\n@{text}\nRule: {text}\n@flags(a=<zz>)\nScenario Outline: {text}\n\
         * I attach '{text}' as {text}\n```{text}\n{text}\n```\n* this table:\n| {text} |\n\
         * I note '{text}'\n* {text}\nExamples: {text}\n| {text}1 |\n| {text} |\n"
    );
    let package = with_evidence(&body);
    package.write("features/y.feature", format!("Feature: {}", body.replace("* \"><", "#")));
    let page = page(&package);
    assert!(page.matches("&lt;zz/onload=x&gt;").count() > 20, "{page}");
    assert!(!page.contains("<zz"));
}

#[test]
fn a_large_attachment_lies_beside_the_page_until_the_next_run() {
    let package = with_evidence("Scenario: S\n* I attach 600000 bytes as text/html");
    let with_file = page(&package);
    let [file] = &package.files_in("out/page.files")[..] else { panic!("not one file") };
    let name = file.file_name().unwrap().to_str().unwrap();
    assert!(
        name.ends_with(".txt") && package.read(file).len() == 600_000 && with_file.len() < 50_000
    );
    assert_in_order(&with_file, &["Over 512 KiB", &format!("href=\"page.files/{name}\"")]);
    package.edit("features/x.feature", "600000", "6");
    assert_in_order(&page(&package), &["xxxxxx"]);
    assert_eq!(package.files_in("out"), [package.path("out/page.html")]);
}
