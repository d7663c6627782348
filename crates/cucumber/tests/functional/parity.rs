//! One suite, built against this crate and against cucumber-rs, must say the same.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use crate::support::{FEATURES, ROOT, Ran, binary, command};

/// The value of `PARITY`, and the arguments. `TAGS` stands for `CUCUMBER_FILTER_TAGS=@b`.
const RUNS: &[(&str, &[&str])] = &[
    ("", &[]),
    ("steps", &[]),
    ("one thread", &[]),
    ("many threads", &["-vv", "--color", "never"]),
    ("undefined", &[]),
    ("undefined fails", &[]),
    ("retry tags", &[]),
    ("retry tags", &["--retry", "3", "--retry-after=0ms"]),
    ("retry tags", &["--retry=1", "--retry-tag-filter", "@other"]),
    ("retry tags", &["--ff", "-c1"]),
    ("retries", &[]),
    ("fail fast", &[]),
    ("caught", &[]),
    ("turns", &[]),
    ("turns", &["--concurrency", "5"]),
    ("filter", &[]),
    ("filter", &["--name", "an+a|^Ch"]),
    ("filter", &["--scenario-name=ple"]),
    ("filter", &["-n", "("]),
    ("filter", &["-t", "@b and not @a"]),
    ("filter", &["TAGS"]),
    ("filter", &["TAGS", "--tags", "@a"]),
    ("filter", &["--no-such-flag"]),
    ("undefined", &["--input", "features/ch*.feature"]),
    ("undefined", &["-i", "choic?.feature"]),
    ("default cli", &["--name", "Apple", "TAGS"]),
    ("default cli", &["--own-flag", "value"]),
    ("language", &[]),
    ("no world", &[]),
    ("no world, no before", &[]),
    ("retry options", &[]),
    ("events", &[]),
    ("hooks", &[]),
    ("odd files", &[]),
    ("scenarios", &[]),
    ("failing writer", &[]),
    ("repeated", &[]),
    ("repeated failures", &[]),
    ("reports", &["--junit-v=1", "--color", "never"]),
    ("libtest", &[]),
    ("libtest", &["--format=json", "-Z", "unstable-options", "--show-output"]),
    ("replaced", &[]),
    ("own flags", &[]),
    ("own flags", &["--seed", "poppy", "--test-threads=1", "-t", "@a"]),
    ("own flags", &["smoke", "--quick", "-c", "1"]),
    ("own flags", &["TAGS"]),
    ("own flags", &["--no-such-flag"]),
    ("made in code", &["--name", "Apple", "--own-flag"]),
    ("joined", &[]),
    ("expanded", &[]),
];

fn check_transcript(suite: &Path) {
    let (folder, mut transcript) = (Path::new(ROOT).join("tests/parity"), String::new());
    for &(mode, arguments) in RUNS {
        let (tags, flags): (Vec<_>, Vec<_>) = arguments.iter().partition(|it| **it == "TAGS");
        let mut command = command(suite, &folder, &flags);
        command.envs(tags.first().map(|_| ("CUCUMBER_FILTER_TAGS", "@b")));
        let ran = Ran::of(command.envs((!mode.is_empty()).then_some(("PARITY", mode))));
        let verdict = if ran.has_passed { "exits well" } else { "exits with a failure" };
        writeln!(transcript, "{mode:?} {arguments:?} {verdict}").unwrap();
        ran.said().iter().for_each(|line| writeln!(transcript, "  {line}").unwrap());
    }
    let actual = Path::new(env!("CARGO_TARGET_TMPDIR")).join(suite.file_name().unwrap());
    let (actual, expected) = (actual.with_extension("txt"), folder.join("transcript.txt"));
    fs::write(&actual, &transcript).unwrap();
    let is_the_same = fs::read_to_string(&expected).is_ok_and(|it| it == transcript);
    assert!(is_the_same, "compare {} {}", expected.display(), actual.display());
}

#[test]
fn this_crate_says_what_the_transcript_holds() {
    check_transcript(&binary(ROOT, "parity", FEATURES));
}

#[test]
#[ignore = "it fetches and builds cucumber-rs"]
fn cucumber_rs_says_what_the_transcript_holds() {
    let package = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cucumber-rs");
    let source = Path::new(ROOT).join("tests/parity/main.rs");
    let manifest = format!(
        r#"
        package = {{ name = "of-cucumber-rs", edition = "2024" }}
        test = [{{ name = "parity", path = {source:?}, harness = false }}]
        profile.dev.debug = false
        [workspace]
        [dev-dependencies]
        clap = {{ version = "4", features = ["derive"] }}
        cucumber = {{ version = "0.23", features = ["libtest", "output-json", "output-junit"] }}
        serde_json = "1"
        futures-lite = "2"
        tokio.version = "1"
        tokio.features = ["macros", "rt-multi-thread", "net", "io-util", "time"]
        "#
    );
    fs::create_dir_all(&package).unwrap();
    fs::write(package.join("Cargo.toml"), manifest).unwrap();
    check_transcript(&binary(package, "parity", "--features="));
}

#[test]
fn a_report_reads_a_file_in_the_suites_language() {
    let (folder, reports) = (Path::new(ROOT).join("tests/parity"), tempfile::tempdir().unwrap());
    let (suite, page) = (binary(ROOT, "parity", FEATURES), reports.path().join("page.html"));
    let mut command = command(&suite, &folder, &["--html", page.to_str().unwrap()]);
    Ran::of(command.env("PARITY", "language")).passes();
    assert!(fs::read_to_string(page).unwrap().contains("<b>Fonctionnalité: </b>"));
}
