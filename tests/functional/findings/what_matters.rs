//! The sentence and the column that say which values make a counterexample fail.

use super::package;
use crate::support::{Package, Ran};

const PRICED: &str = r#"* <price> at <age> with "<code>" is priced"#;
const HEADER: &str = "price: 0..=10000 | age: 0..=120 | code: /[A-Z]{3}/";

fn explained(steps: &str, header: &str) -> Ran {
    package("@property(samples=2000)", steps, header).run(&[]).fails()
}

/// Returns the cell of the column `fails for` in the row of `column`.
fn cell<'a>(ran: &'a Ran, column: &str) -> &'a str {
    let row = ran.stdout.lines().find(|line| line.trim_start().starts_with(&format!("{column}  ")));
    row.expect(&ran.stdout).split("  ").map(str::trim).filter(|it| !it.is_empty()).nth(2).unwrap()
}

#[test]
fn a_report_opens_with_the_ranges_that_fail_also_when_it_is_replayed() {
    let package = package("@property(samples=2000)", PRICED, HEADER);
    for _ in ["found", "replayed"] {
        let ran = package.run(&[]).fails().shows("Each column was varied alone, with ").shows(
            "It fails when the price is 500 or more and the age is from 60 to 69, whatever the code.",
        );
        assert_eq!(
            ["price", "age", "code"].map(|it| cell(&ran, it)),
            ["500..=10000", "60..=69", "any"]
        );
        assert!(ran.stdout.find("It fails when") < ran.stdout.find("Falsified after"));
    }
}

#[test]
fn ranges_are_exact_in_wide_columns_and_in_the_columns_own_spelling() {
    let ran = explained(PRICED, "price: u32 | age: u8 | code: /A/");
    assert_eq!([cell(&ran, "price"), cell(&ran, "age")], ["500..=4294967295", "60..=69"]);
    assert_eq!(cell(&ran, "code"), "(not varied)");
    explained("* <day> sorts before 2024-02-29", "day: date(2020-01-01..=2030-12-31)")
        .shows("It fails when the day is 2024-02-29 or later.");
    explained("* 2.5 is under <x>", "x: 1.0..=9.0").shows("It fails when x is 2.5 or less.");
    explained("* <unit> sorts before m", "unit: one_of(kg, oz, lb, st)")
        .shows("It fails when the unit is oz or st.");
}

#[test]
fn no_more_is_claimed_than_was_seen() {
    let single = explained("* <n> is not 7 modulo 1000", "n: 0..=999").shows("when n is 7.");
    assert_eq!(cell(&single, "n"), "only this");
    let scattered = explained("* <n> is not 1 modulo 2", "n: 0..=999");
    scattered.shows("when n is 1. Some other values fail too.").shows("this and ");
    explained("* <n> is not 0 modulo 1", "n: 0..=999").shows("It fails whatever n is.");
}

#[test]
fn nothing_is_explained_if_the_tag_says_so_or_the_failure_does_not_repeat() {
    let off =
        package("@property(explain=false)", "* I see <n>\n* <n> is not 0 modulo 1", "n: 0..=999");
    off.run(&[]).fails();
    assert_eq!(off.run(&[]).fails().lacks("It fails").said(), ["0"]);
    let flaky =
        Package::with_property("@property", "* the byte <a>\n* every other run fails", "a: u8");
    flaky.run(&[]).fails().lacks("It fails");
    flaky.run(&[]).fails().lacks("It fails");
}

#[test]
fn a_value_that_never_returns_costs_the_explanation_and_not_the_report() {
    let steps = "* <n> is refused from 500 on\n* <n> never returns if it is 498";
    let package = package("@property(maxShrinkTime=1s, shrink=false)", steps, "n: 0..=1000");
    package.run(&[]).fails();
    let [record] = package.records().try_into().unwrap();
    let mut minimal: serde_json::Value = package.read(&record).parse().unwrap();
    minimal["shrunkValues"]["n"] = "500".into();
    minimal["mayShrinkFurther"] = false.into();
    package.write(record, minimal.to_string());
    assert_eq!(package.env("HANG", "1").run(&[]).fails().lacks("It fails").minimal(), ["500"]);
}

#[test]
fn a_long_value_is_cut_in_the_table_and_whole_in_the_text_to_paste() {
    let ran = explained(r#"* "<text>" is shorter than 90"#, "text: /a{0,100}/").shows("a…a");
    let ran = ran.shows("when the text is as in the counterexample.");
    assert_eq!(ran.shows("(90 characters)").minimal(), ["a".repeat(90)]);
}

#[test]
fn bytes_that_are_text_are_shown_as_text_too() {
    explained(r#"* <data> does not start with "P""#, "data: list(u8, len=1..=2)")
        .shows(r#"As text, data is "P""#);
}
