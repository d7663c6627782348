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
        "Bad</a>",
        "* a step panics",
        "it broke",
        "undefined step",
        "<h2>Features",
        // A falsified property opens with its steps.
        "<var>5</var> is less than",
        "How it was found",
        "Falsified after",
        "Minimal",
        "How to repeat it",
        "cargo test --test specimen",
        "paste this under the outline",
        "hello",
        "data:image/png;base64,iVBORw0KGgo=",
        "@ignore",
        "no printer",
        "Undefined",
    ];
    assert_in_order(&page(&mixed()), &texts);
}

#[test]
fn a_flaky_pass_shows_the_attempt_that_failed() {
    let page = page(&with_evidence("@retry(2)\nScenario: S\n* the first 1 runs fail"));
    assert_in_order(&page, &["1 flaky", "Flaky", "Attempt 1", "not yet"]);
}

#[test]
fn a_sequence_shows_how_often_each_command_ran() {
    let steps = "When a step passes\nWhen I assume <a> is a multiple of 2";
    let tags = "@property(seed=1, samples=20) @commands(max=5)";
    let page = page(&with_evidence(&property(tags, steps, "a: 0..=9")));
    let texts = ["20 samples passed", "Commands", "a step passes</td>", "<td>0</td>", "0..=9"];
    assert_in_order(&page, &texts);
}

#[test]
fn a_failing_sequence_has_its_original_commands_and_no_empty_cells() {
    let steps = "When a step passes\nWhen <a> is less than 90";
    let page = page(&with_evidence(&property("@property @commands(max=30)", steps, "a: 0..=99")));
    let texts =
        ["Drawn for each command", "0..=99", "The original sequence", "<li>When", "Commands"];
    assert_in_order(&page, &texts);
    assert!(!page.contains("<td></td>"));
}

#[test]
fn generated_json_is_a_table() {
    let header = "cart: rows(sku: 7..=9, count: 1..=5, len=2..=4)";
    let page = page(&with_evidence(&property("@property", "* the cart <cart> is empty", header)));
    let table = "<tr><th>sku</th><th>count</th></tr><tr><td>7</td><td>1</td></tr>";
    assert_in_order(&page, &["Features", "the cart <var>[2 items]</var> is empty", table]);
}

#[test]
fn many_failures_are_numbered_and_grouped_by_their_causes() {
    let scenario = |n| format!("Scenario: S{n}\n* {} is less than 5\n", n + 5);
    let odd = "Scenario: Odd\n* a step panics\n".to_owned();
    let page = page(&with_evidence(&(odd + &(0..20).map(scenario).collect::<String>())));
    let texts =
        ["2 causes", "20 scenarios", "S0</a>", "18 more", "S19</a>", "start=\"21\"", "it broke"];
    assert_in_order(&page, &texts);
}

#[test]
fn a_description_is_markdown_in_which_nothing_runs() {
    let page = page(&with_evidence(
        "    Pay **now**: [terms](https://shop.example/t), [run](javascript:alert(1)),\n    \
         ![logo](https://shop.example/l.png) <img src=x onerror=alert(1)>\n\n    \
         - one\n\n    <script>alert(1)</script>\n\nScenario: S\n* a step passes",
    ));
    let texts = [
        "<strong>now</strong>",
        "<a href=\"https://shop.example/t\">terms</a>, run,",
        "<a href=\"https://shop.example/l.png\">logo</a> &lt;img",
        "<li>one</li>",
        "&lt;script&gt;",
    ];
    assert_in_order(&page, &texts);
    assert!(!page.contains("javascript:") && !page.contains("<img"));
}

#[test]
fn attachments_keep_their_endings_and_are_shown_by_their_types() {
    let attach = |(name, kind)| format!("* I attach the file \"{name}\" as {kind}\n");
    let files = [
        ("logs.tar.gz", "application/gzip"),
        ("shot.jpg", "image/jpg"),
        ("film.webm", "video/webm"),
        ("links", "text/uri-list"),
    ];
    let package = with_evidence(&format!("Scenario: S\n{}", files.map(attach).concat()));
    files.iter().for_each(|(name, _)| package.write(name, [1, 2, 3]));
    package.write("links", "# a comment\r\nhttps://shop.example/1\r\njavascript:alert(1)");
    let texts = [
        "download=\"logs.tar.gz\"",
        "<img src=\"data:image/jpeg;",
        "<video src=\"data:video/webm;",
        "<a href=\"https://shop.example/1\">",
        "<p>javascript:alert(1)</p>",
    ];
    assert_in_order(&page(&package), &texts);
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
