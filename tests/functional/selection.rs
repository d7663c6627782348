//! Filters, tags and lines pick what runs.

use crate::support::Package;

fn shop() -> Package {
    Package::with(
        "
@smoke
Scenario: Buy a fig
  Given a step passes

@smoke @slow @flags(a=1)
Scenario: Buy a pear
  Given a step passes

@wip
Scenario Outline: Sell
  Given the byte <n>
  Examples:
    | n |
    | 1 |
    | 2 |

@ignore
Scenario: Later
  Given a step panics
",
    )
}

const FIG: &str = "x::Buy a fig";
const PEAR: &str = "x::Buy a pear [a=1]";
const ROWS: [&str; 2] = ["x::Sell [n=1]", "x::Sell [n=2]"];

/// The trials that run, by what is listed and what is listed as ignored.
fn running(package: &Package, arguments: &[&str]) -> Vec<String> {
    let ignored = package.list(&[arguments, &["--ignored"]].concat());
    let mut names = package.list(arguments);
    names.retain(|name| !ignored.contains(name));
    package.run(arguments).passes().shows(&format!(" {} passed", names.len()));
    names
}

#[test]
fn libtests_filters_work() {
    let shop = shop();
    assert_eq!(running(&shop, &["a fig", "n=2"]), [FIG, ROWS[1]]);
    assert_eq!(running(&shop, &["Buy", "--skip", "pear"]), [FIG]);
    assert_eq!(running(&shop, &["--exact", "x::Buy"]), [""; 0]);
    assert_eq!(running(&shop, &["--exact", FIG, ROWS[0]]), [FIG, ROWS[0]]);
    shop.run(&["fig"]).passes().shows("4 filtered out");
    shop.run(&["--ignored"]).fails().shows("0 passed; 1 failed");
    shop.run(&["--include-ignored"]).fails().shows("4 passed; 1 failed");
}

#[test]
fn tag_and_name_options_leave_the_rest_listed_as_ignored() {
    let shop = shop();
    assert_eq!(running(&shop, &["--tags", "@smoke and not (@slow or @wip)"]), [FIG]);
    assert_eq!(running(&shop, &["--tags=@smoke", "--tags=@flags"]), [PEAR]);
    assert_eq!(running(&shop, &["--include-tags", "slow,@wip"]), [PEAR, ROWS[0], ROWS[1]]);
    assert_eq!(running(&shop, &["--exclude-tags", "wip", "--exclude-tags", "slow"]), [FIG]);
    assert_eq!(running(&shop, &["--scenario-name", "Buy a ?ea*"]), [PEAR]);
    assert_eq!(shop.list(&["--tags", "@slow"]).len(), 5);
}

#[test]
fn a_flag_beats_a_variable_and_a_variable_beats_the_code() {
    let shop = shop().env("SPECIMEN", "defaults");
    assert_eq!(running(&shop, &[]), [FIG]);
    let shop = shop.env("GHERKIN_TAGS", "@wip");
    assert_eq!(running(&shop, &[]), ROWS);
    assert_eq!(running(&shop, &["--tags", "@smoke", "--exclude-tags", ""]), [FIG, PEAR]);
}

#[test]
fn any_line_of_a_scenario_or_row_selects_it() {
    let shop = shop().file("features/y.feature", "Feature: Y\nScenario: S\n* a step passes");
    for line in 2..=4 {
        assert_eq!(shop.list(&[&format!("features/x.feature:{line}")]), [FIG]);
    }
    assert_eq!(shop.list(&["./features/x.feature:12"]), ROWS);
    assert_eq!(running(&shop, &["x.feature:16"]), [ROWS[1]]);
    assert_eq!(shop.list(&[shop.path("features/y.feature").to_str().unwrap()]), ["y::S"]);
    shop.run(&["x.feature:99"]).fails().shows("x.feature:99 is not in a feature");
}

#[test]
fn features_replaces_the_suites_folders() {
    let shop = shop().file("other/y.feature", "Feature: Y\nScenario: S\n* a step passes");
    assert_eq!(running(&shop, &["--features", "other"]), ["y::S"]);
    assert_eq!(running(&shop.env("GHERKIN_FEATURES", "other/y.feature"), &[]), ["y::S"]);
}

#[test]
fn one_exact_name_counts_a_small_suite_and_reads_one_file_of_a_large_one() {
    let other = "Feature: Y\nScenario: S\n* a step passes";
    let package = shop().file("features/y.feature", other);
    package.run(&["--exact", "y::S"]).passes().shows("5 filtered out").lacks("note:");
    (0..20).for_each(|n| package.write(format!("features/z{n}.feature"), other));
    package.run(&["--exact", FIG]).passes().shows("4 filtered out").shows("only this trial's file");
}

#[test]
fn a_listing_ends_with_libtests_total_unless_it_is_terse() {
    assert!(shop().run(&["--list"]).stdout.ends_with("x::Later: test\n\n5 tests, 0 benchmarks\n"));
    assert_eq!(
        shop().run(&["--list", "fig"]).stdout,
        format!("{FIG}: test\n\n1 test, 0 benchmarks\n")
    );
    assert_eq!(shop().run(&["--list", "none"]).stdout, "0 tests, 0 benchmarks\n");
}

#[test]
fn a_second_number_is_a_column_unless_a_scenario_starts_on_that_line() {
    for (numbers, selected) in [
        ("3:1", &[FIG][..]),
        ("8:3", &[PEAR]),
        ("3:80:", &[FIG]),
        ("3:7", &[FIG, PEAR]),
        ("3:15:16", &[FIG, ROWS[0], ROWS[1]]),
    ] {
        assert_eq!(shop().list(&[&format!("x.feature:{numbers}")]), selected, "{numbers}");
    }
}
