//! Dependent columns, alternatives, money, dates, text and tables, all stated in a header.

use std::collections::BTreeSet;

use crate::support::{Package, Ran};

/// With the steps of `specimen/generated.rs`.
pub fn generated(tags: &str, steps: &str, header: &str) -> Package {
    Package::with_property(tags, steps, header).env("SPECIMEN", "generated")
}

fn run(steps: &str, header: &str) -> Ran {
    generated("@property(seed=1, samples=300)", steps, header).run(&[])
}

fn said(steps: &str, header: &str) -> BTreeSet<String> {
    run(steps, header).passes().said().into_iter().map(|it| it.trim_matches('"').into()).collect()
}

fn assert_minimal(steps: &str, header: &str, minimum: &[&str]) {
    let package = generated("@property(replay=false, samples=1000)", steps, header);
    for seed in 0..10 {
        let ran = package.run(&[&format!("--seed={seed}")]).fails();
        assert_eq!(ran.minimal(), minimum, "`{header}` with seed {seed}");
    }
}

/// The report's paste must be called faithful, and fail with `message` as the sample did.
fn assert_paste_fails(steps: &str, header: &str, message: &str) -> String {
    let package = generated("@property(seed=1, samples=1000, replay=false)", steps, header);
    let found = package.run(&[]).fails().shows(message).lacks("cannot spell");
    package.write("features/x.feature", package.read("features/x.feature") + found.pasted());
    package.run(&["--skip=[property]"]).fails().shows("0 passed; 1 failed").shows(message);
    found.pasted().to_owned()
}

#[test]
fn columns_depend_on_others_in_any_order_and_shrink_together() {
    let step = "* <a> is under 500 or not <b>";
    assert_minimal(step, "a: 0..=1000000 | b: 0..=<a>", &["500", "500"]);
    assert_minimal(step, "b: <a>..=<c> | c: <a>..=99999 | a: 0..=9999", &["500", "500", "500"]);
    run("* <b> is below <a>", "a: 1..=9 | b: 0..<a>").passes().lacks("warning");
    let basket = "item: element_of(<all>) | all: list(0..=999, len=1..=9)";
    run("* <item> is in <all>", basket).passes();
    assert_minimal("* <item> is below 77", basket, &["77", "[77]"]);
    let sized = "n: 2..=60 | all: list(0..=999, len=<n>) | item: element_of(<all>)";
    assert_minimal("* <item> is below 900", sized, &["2", "[0,900]", "900"]);
    assert_eq!(
        said("* I get <b>", "a: 5..=6 | b: one_of(none, <a>)"),
        ["5", "6", "none"].map(String::from).into()
    );
}

#[test]
fn a_failure_that_comes_round_with_the_calendar_shrinks_to_its_first_time() {
    for (pattern, generator, first) in [
        ("-12-", "date", "2021-12-01"),
        ("-31$", "date", "2021-03-31"),
        ("-02-29", "date", "2024-02-29"),
        ("T23", "datetime", "2021-02-01T23:00:00Z"),
        ("-0[5-9]-.*:59Z", "datetime", "2021-05-01T00:00:59Z"),
    ] {
        let header = format!("a: {generator}(2021-02-01..=2030-12-31)");
        assert_minimal(&format!("* <a> does not match {pattern}"), &header, &[first]);
    }
}

#[test]
fn a_character_of_a_match_shrinks_into_another_class() {
    assert_minimal("* x<a> is shorter than 7", "a: /[a-z]*[0-9]*/", &["000000"]);
}

#[test]
fn one_item_of_a_long_list_moves_to_its_end_within_the_cap() {
    let ran = run(r#"* "<a>" lacks code 122"#, "a: /[a-z]{1500}/").fails();
    assert_eq!(ran.shows("Minimal counterexample").minimal(), ["a".repeat(1499) + "z"]);
}

#[test]
fn a_range_from_a_padded_column_is_padded() {
    assert_eq!(
        said("* I get <b>", "a: 007..=007 | b: <a>..=8"),
        ["007".into(), "008".into()].into()
    );
}

#[test]
fn an_empty_range_is_drawn_again_with_a_warning_if_that_is_common() {
    let ran =
        run("* <b> is below <a>", "a: 0..=100 | b: 90..<a>").passes().shows("300 samples passed");
    ran.shows("warning: the column `b` had an empty range in").shows("x.feature:6");
}

#[test]
fn a_range_that_keeps_an_optional_column_from_being_absent_says_so() {
    let step = r#"* maybe <a> and "<b>""#;
    let ran = run(step, "a: optional(7) | b: <a>..=7").passes().lacks("said: None");
    ran.shows("the optional column `a` is never absent").shows("`optional(<a>..=7)`");
    let ran = run(step, "a: optional(7) | b: optional(<a>..=7)").passes();
    ran.shows("said: None None").lacks("never absent");
}

#[test]
fn alternatives_and_joined_parts_give_their_values() {
    let values =
        said("* I get <a>", r#"a: either(1..=2, /[x-y]/, "n/a", concat("INV-", 008..=010))"#);
    let all = ["1", "2", "x", "y", "n/a", "INV-008", "INV-009", "INV-010"];
    assert_eq!(values, all.map(String::from).into());
    let values = said(r#"* maybe <a> and "<b>""#, "a: optional(7) | b: optional(/x/)");
    let all = ["None None", "None Some(\"x\")", "Some(7) None", "Some(7) Some(\"x\")"];
    assert_eq!(values, all.map(String::from).into());
    assert!(said("* I get <a>", "a: list(optional(1), len=2)").contains("[null,1]"));
    assert_paste_fails("* <a> is there", "a: optional(1..=9)", "it is not there");
    assert_eq!(said("* I get <a>", "a: text"), ["the user's own".to_owned()].into());
}

#[test]
fn money_and_dates_parse_as_the_types_of_common_libraries() {
    let widest = "-7.9228162514264337593543950335..=7.9228162514264337593543950335";
    for range in ["0.01..=999.99", "-5..=5", "-0.001..0.1", widest] {
        run("* the decimal <a>", &format!("a: decimal({range})")).passes();
    }
    run("* the exact prices <a>", "a: rows(exact: decimal(0..=1.00000000000000000001))").passes();
    run("* the rough prices <a>", "a: list(decimal(0.01..=9.99))").passes();
    run("* the date <a>", "a: date(0001-01-01..=9999-12-31)").passes();
    let dates = said("* the date <a>", "a: date(2020-01-01..=2030-12-31)");
    for end in ["2020-01-01", "2030-12-31", "-02-29", "-02-28"] {
        assert!(dates.iter().any(|date| date.ends_with(end)), "{end}");
    }
    let times = said("* the time <a>", "a: datetime(1960-01-01..=2030-12-31)");
    for end in ["T00:00:00Z", "2030-12-31T23:59:59Z"] {
        assert!(times.iter().any(|time| time.ends_with(end)), "{end}");
    }
}

#[test]
fn a_quoted_placeholder_passes_on_any_text() {
    let any = "a: text(len=0..=12)";
    run(r#"* "<a>" is <a>"#, any).passes();
    run("* 'say <a>!' is say <a>!", any).passes();
    let texts = said(r#"* I quote "<a>""#, any);
    for part in [r#"\""#, r"\\", r"\n", "é"] {
        assert!(texts.iter().any(|text| text.contains(part)), "{part}");
    }
}

#[test]
fn pasted_text_is_escaped_or_said_to_be_unfaithful() {
    let lacks = |c: char| format!(r#"* "<a>" lacks code {}"#, u32::from(c));
    for (c, typed) in
        [('"', r#"| \\" |"#), ('|', r"| \| |"), ('\n', r"| \n |"), (' ', r#"* " " lacks"#)]
    {
        let message = format!("it is {:?}", c.to_string());
        let pasted = assert_paste_fails(&lacks(c), "a: text(len=0..=9)", &message);
        assert!(pasted.contains(typed), "{pasted}");
    }
    for c in ['\\', '\r'] {
        run(&lacks(c), "a: text(len=0..=9)").fails().shows("Gherkin cannot spell");
    }
}

#[test]
fn a_rows_column_is_a_table_whose_rows_drop_and_whose_cells_shrink() {
    let header = "all: rows(low: 0..=99, high: <low>..=999, note: optional(/[a-z]+/), len=0..=5)";
    assert_eq!(said("* the ranges:\n| <all> |", header).len(), 6);
    let pasted = assert_paste_fails("* no range is wider than 40:\n| <all> |", header, "high: 41");
    let table = "      | low | high | note |\n      | 0   | 41   |      |";
    assert_eq!(
        pasted,
        format!("  Scenario: P (regression)\n    * no range is wider than 40:\n{table}")
    );
}

#[test]
fn a_regular_expression_keeps_to_its_language_and_shrinks_to_its_least_match() {
    assert_minimal("* <a> is odd", "a: /[248]/", &["2"]);
    assert_minimal("* <a> is shorter than 4", r"a: /(xyz\|[a-f]+)-\d/", &["aa-0"]);
    run("* <a> is ASCII text", "a: /(?i)[a-z]{8}/").passes();
}

#[test]
fn floats_keep_to_their_range_as_the_step_reads_them() {
    run("* each of <a> is under 0.7", "a: list(0.0..0.7)").passes();
    assert!(said("* I get <a>", "a: -f64::MAX..=f64::MAX").contains("1.7976931348623157e308"));
}

#[test]
fn a_mistyped_generator_gets_its_place_and_the_right_form() {
    for (header, message, help) in [
        ("a: decimel(0..=1)", "did you mean `decimal`?", "decimal(0.01..=999.99)"),
        ("a: list(optinal(u8))", "did you mean `optional`?", "optional(1..=9)"),
        ("a: date(2023-02-29..=2024-01-01)", "`2023-02-29` is not a day", "date(2020-01-01"),
        ("a: 2020-01-01..=2021-01-01", "is a range of dates", "write `date("),
        ("a: decimal(0..=1e9)", "could not be exact", "decimal(0.01"),
        ("a: decimal(0..=0.00000000000000000000000000001)", "could not be exact", "decimal(0.01"),
        ("a: rows(1..=9)", "has no name", "rows(sku: "),
        ("a: either(1..=9", "has no closing `)`", "either(0..=9"),
        ("a: 0..=<limt> | limit: 1..=9", "`<limt>` names no column", "did you mean `<limit>`?"),
        ("a: 0..=<b> | b: 0..=<a>", "`a` needs `b` needs `a`", "bounds of its own"),
        ("a: element_of(<b>) | b: u8", "is not a list", "element_of(<basket>)"),
        (r"a: /[^\s\S]/", "no text matches it", "help: "),
        ("a: list(/a{1000}/, len=900000..=900000)", "hold 1000000 items", "lower a `len`"),
        ("a: pick(account)", "outside any command", "`@commands`"),
    ] {
        let package = generated("@property", "* I get <a>", header);
        for arguments in [&[][..], &["--dry-run"]] {
            let ran = package.run(arguments).fails().shows(message).shows(help);
            assert!(ran.shows("features/x.feature:6").said().is_empty());
        }
    }
    let ran = run("* I get <a>", "a: one_of(/[a-z]+/, 1..=5)").passes();
    ran.shows("warning: `one_of` takes words").shows("`either(...)`");
}

#[test]
fn a_dry_run_shows_three_samples_and_runs_no_step() {
    let package = generated("@property", "* I get <a> <b>", "a: 7 | b: concat(\"x\", <a>)");
    let ran = package.run(&["--dry-run"]).passes().shows("3 samples drawn, seed=");
    assert_eq!((ran.stdout.matches("  a=7, b=x7\n").count(), ran.said().len()), (3, 0));
    let package = generated("@property @commands", "When I use <a>", "a: pick(door)");
    package.run(&["--dry-run"]).passes().shows(": When I use <door>");
}

#[test]
fn a_thousand_columns_are_sampled_and_shrunk() {
    let header: Vec<_> = (0..1000).map(|n| format!("c{n}: 0..=999")).collect();
    let steps: String =
        (0..1000).map(|n| format!("* <c{n}> is below {}\n", 1000 - n / 999 * 300)).collect();
    let ran = generated("@property(seed=1)", &steps, &header.join(" | ")).run(&[]).fails();
    assert_eq!(ran.minimal(), [vec!["0"; 999], vec!["700"]].concat());
}
