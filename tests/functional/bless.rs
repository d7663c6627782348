//! `--bless`.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::business_data::generated;
use crate::support::{Package, Ran, property};

const FEATURE: &str = "features/x.feature";

#[test]
fn a_row_is_added_once_and_later_ones_join_its_block() {
    let package = generated("@property(replay=false)", "* <n> is below 50", "n: 0..=999");
    let before = package.read(FEATURE);
    for _ in 0..2 {
        package.run(&["--bless"]).fails().shows("kept as a regression at features/x.feature:10");
        assert_eq!(package.read(FEATURE), format!("{before}\nExamples:\n| n  |\n| 50 |\n"));
    }
    package.edit(FEATURE, "below 50", "below 7");
    package.run(&["--bless"]).fails();
    assert!(package.read(FEATURE).ends_with("999 |\n\nExamples:\n| n  |\n| 50 |\n| 7  |\n"));
    package.run(&["n=7"]).fails().shows("0 passed; 1 failed");
}

#[test]
fn every_other_byte_the_indentation_the_line_ends_and_the_dialect_are_kept() {
    let outline = "\u{feff}# language: de\r\nFunktionalität: X  \r\n\tSzenariogrundriss: P\r\n\
        \t\tDann <n> is below 50\r\n\t\t@property @flags(k=v)\r\n\
        \t\tBeispiele:\r\n\t\t\t|n: 0..=999|";
    let added = "\r\n\r\n\t\t@flags(k=v)\r\n\t\tBeispiele:\r\n\t\t\t| n  |\r\n\t\t\t| 50 |";
    for rest in ["", "\r\n\r\n\t# Weiter\r\n\t@a\r\n\tSzenario: S\r\n\t\t* 1 is odd\r\n"] {
        let package =
            Package::empty().file(FEATURE, [outline, rest].concat()).env("SPECIMEN", "generated");
        package.run(&["--bless"]).fails();
        assert_eq!(package.read(FEATURE), [outline, added, rest].concat());
    }
}

#[test]
fn commands_are_added_once_as_a_scenario_that_fails() {
    let steps = "  When I open a door\n  When <a> is not door1";
    let package = generated("@property @commands", steps, "a: pick(door)");
    let before = package.read(FEATURE);
    let steps = "  When I open a door\n  When I open a door\n  When <door#2> is not door1";
    for _ in 0..2 {
        package.run(&["--bless"]).fails();
        assert_eq!(package.read(FEATURE), format!("{before}\nScenario: P (regression)\n{steps}\n"));
    }
    package.run(&["regression"]).fails().shows("0 passed; 1 failed");
}

#[test]
fn many_processes_bless_one_file_and_lose_nothing() {
    let outline = |n| {
        property("@property", &format!("* <a> is below {n}"), "a: 0..=999")
            .replace(": P", &format!(": P{n}"))
    };
    let package =
        Package::with(&(10..22).map(outline).collect::<String>()).env("SPECIMEN", "generated");
    let start = |name: &String| {
        let mut command = package.command(&["--exact", name, "--bless"]);
        command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    };
    for child in package.list(&[]).iter().map(start).collect::<Vec<_>>() {
        Ran::from(child.wait_with_output().unwrap()).fails().lacks("warning");
    }
    let rows = package.list(&["--skip=[property]"]);
    assert_eq!(rows, (10..22).map(|n| format!("x::P{n} [a={n}]")).collect::<Vec<_>>());
}

#[test]
fn an_outline_is_found_again_after_an_edit_or_said_to_be_gone() {
    for (old, new, is_found) in
        [("Feature: X", "Feature: X\n\n\n", true), ("below 50", "below 9", false)]
    {
        let steps = "* I wait for the file go\n* <n> is below 50";
        let package = generated("@property", steps, "n: 0..=999");
        let mut command = package.command(&["--bless", "--quiet"]);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut said = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
        assert!(said.any(|line| line.contains("seed=")));
        package.edit(FEATURE, old, new);
        package.write("go", "");
        assert_eq!(said.any(|line| line.contains("its outline is gone")), !is_found);
        said.for_each(drop);
        child.wait().unwrap();
        assert_eq!(
            package.read(FEATURE).ends_with("999 |\n\nExamples:\n| n  |\n| 50 |\n"),
            is_found
        );
    }
}

#[test]
fn what_gherkin_cannot_spell_is_not_written_and_its_record_stays() {
    let package = generated("@property(seed=1)", r#"* "<a>" lacks code 13"#, r"a: /a\r/");
    let before = package.read(FEATURE);
    package
        .run(&["--bless"])
        .fails()
        .shows("warning: `--bless` did not write")
        .shows("cannot spell");
    assert_eq!((package.read(FEATURE), package.records().len()), (before, 1));
}
