//! The example suites do what the README says.

use crate::support::Package;

#[test]
fn the_shop_passes_and_shows_the_readmes_counterexample_on_request() {
    let package = Package::of_example("shop");
    package.run(&[]).passes().shows("15 passed; 0 failed; 1 ignored");
    let ran = package.run(&["--ignored"]).fails();
    let report = ran.stdout.split(" ----\n").nth(1).unwrap().split("\n\n\n").next().unwrap();
    assert!(include_str!("../../README.md").contains(report), "the README lacks:\n{report}");
}
