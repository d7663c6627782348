//! What drawing leans to. `benches/finding` counts more seeds, beside plain proptest.

use std::fs;
use std::path::Path;

use crate::business_data::generated;
use crate::support::{Package, ROOT};

/// `package` with a manifest, and these files of the checkout at the same paths.
fn with_source(package: Package, files: &[&str]) -> Package {
    let read = |file: &str| fs::read(Path::new(ROOT).join(file)).unwrap();
    files.iter().for_each(|file| package.write(file, read(file)));
    package.file("Cargo.toml", "[workspace]")
}

#[test]
fn nearly_all_planted_bugs_are_found() {
    let bugs = include_str!("../../fixtures/finding/bugs.feature");
    let package = Package::empty().file("features/x.feature", bugs).env("SPECIMEN", "finding");
    let package = with_source(package, &["benches/finding/bugs.rs", "benches/finding/steps.rs"]);
    let finds =
        |seed| package.run(&[&format!("--seed={seed}")]).stdout.matches("Falsified").count();
    let found: usize = (0..3).map(finds).sum();
    assert!(found >= 54, "{found} of 60");
}

#[test]
fn most_planted_bugs_of_parsers_and_buffers_are_found() {
    let bugs = include_str!("../../fixtures/finding/low_level.feature");
    let package = Package::empty().file("features/x.feature", bugs).env("SPECIMEN", "finding");
    let files = ["mod", "chunks", "formats", "numerals", "specials"];
    let files = files.map(|file| format!("benches/finding/low_level/{file}.rs"));
    let package = with_source(package, &files.each_ref().map(String::as_str));
    let found = package.run(&[]).stdout.matches("Falsified").count();
    assert!(found >= 40, "{found} of 47");
}

#[test]
fn literals_come_from_the_whole_workspace_unless_they_are_turned_off() {
    let said = |tag: &str, source: &[u8]| {
        let package = generated(tag, "* I get <a> <b>", "a: 0..=99999999 | b: /[a-z ]+/");
        let package = with_source(package, &[]).file("member/src/lib.rs", source);
        package.write("target/built.rs", "const OTHER: u32 = 55_555_777;");
        let [first, from_the_cache] = [(); 2].map(|()| package.run(&[]).passes().said().join("\n"));
        assert_eq!(first, from_the_cache);
        first
    };
    let source =
        br#"const WEEK: u32 = 7 * 24 * 3600; fn f(s: &str) -> bool { s == "open sesame" }"#;
    let with = said("@property(seed=1, samples=500)", source);
    assert!(["\"604800 ", "\"604801 ", " open sesame\""].iter().all(|it| with.contains(it)));
    assert!(!with.contains("55555777"));
    let without = said("@property(seed=1, samples=500, literals=false)", source);
    assert_eq!(without, said("@property(seed=1, samples=500)", b"\xff no text"));
}

#[test]
fn typed_rows_are_samples_and_starting_points() {
    let steps = "* I get <a> <b>\nExamples:\n| b | a |\n| 7654321 | 1234567 |\n@property(seed=1)";
    let package = generated("", steps, "a: 0..=99999999 | b: 0..=99999999");
    let ran = package.run(&["[property]", "--samples=1000"]).passes();
    let is_near = |said: &&str| said.starts_with("\"1234567 ") && !said.ends_with(" 7654321\"");
    assert!(ran.said().contains(&"\"1234567 7654321\"") && ran.said().iter().any(is_near));
}

#[test]
fn two_columns_meet_at_each_pair_of_their_edges() {
    let package = generated("@property(seed=1, samples=1000)", "* I get <a> <b>", "a: i8 | b: i64");
    let ran = package.run(&[]).passes();
    for a in [i8::MIN, -1, 0, 1, i8::MAX] {
        for b in [i64::MIN, -1, 0, 1, i64::MAX] {
            assert!(ran.said().contains(&&*format!("\"{a} {b}\"")), "{a} {b}");
        }
    }
}
