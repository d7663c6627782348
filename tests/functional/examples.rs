//! The example suites do what the README says.

use crate::support::Package;

const ORDERS_MINIMUM: &str = "(regression)
    When I place an order
    When I place an order
    When I cancel the order <order#1>
    When I pay the order <order#2>
";

#[test]
fn the_shop_passes_and_shows_the_readmes_counterexample_on_request() {
    let package = Package::of_example("shop");
    package.run(&[]).passes().shows("20 passed; 0 failed; 7 ignored");
    let ran = package.run(&["--ignored", "till::Nobody"]).fails();
    let report = ran.stdout.split(" ----\n").nth(1).unwrap().split("\n\n\n").next().unwrap();
    assert!(include_str!("../../README.md").contains(report), "the README lacks:\n{report}");
}

#[test]
fn the_bugs_in_the_shops_orders_shrink_to_their_minima() {
    let package = Package::of_example("shop");
    let lines =
        "| sku | qty | price |\n      | AAA | 1   | 0.01  |\n      | AAA | 1   | 0.02  |\n    Then";
    let minima = [lines, "| 250.00 | 250.00 |\n\n", "| 2024-02-29 |\n\n", ORDERS_MINIMUM];
    let run = |seed| package.run(&["--ignored", "orders::", &format!("--seed={seed}")]).fails();
    let reports: Vec<_> = (0..100).map(run).collect();
    for minimum in minima {
        let seeds = reports.iter().filter(|ran| ran.stdout.contains(minimum)).count();
        assert!(seeds >= 95, "{seeds} of 100 seeds reach:\n{minimum}");
    }
}

#[test]
fn a_sequence_with_made_up_ids_is_blessed_and_then_fails_and_passes_in_every_run() {
    const FEATURE: &str = "fixtures/shop/orders.feature";
    let package = Package::of_example("shop");
    let kept = package.read(FEATURE);
    let (without, _) = kept.split_once("  Rule: Regressions").unwrap();
    package.write(FEATURE, without);
    package.run(&["--ignored", "An open order", "--bless"]).fails();
    assert!(package.read(FEATURE).contains(ORDERS_MINIMUM));
    let failure = || package.run(&["(regression)"]).fails().shows("is not open").report();
    assert_ne!(failure(), failure(), "the ids differ from run to run");
    package.edit(FEATURE, "@flags(bug)\n  Scenario:", "Scenario:");
    package.run(&["(regression)", "--strict"]).passes().shows("1 passed");
}

#[test]
fn the_bugs_in_any_data_shrink_to_their_minima() {
    let package = Package::of_example("data");
    package.run(&[]).passes().shows("3 passed; 0 failed; 3 ignored");
    let minima = [
        r#"| {"guestName":"","rooms":[{"beds":0,"floor":0}],"payment":{"voucher":""},"extras":{}} |"#,
        r#"| [{"Visit":0},"Back",{"Visit":1},"Forward"] |"#,
        "| 0-(0+1) |",
    ];
    for seed in 0..10 {
        let ran = package.run(&["--ignored", &format!("--seed={seed}")]).fails();
        minima.into_iter().fold(ran, |ran, minimum| ran.shows(minimum));
    }
}
