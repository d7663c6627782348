//! What earlier releases stored must still open. Add fixtures here; never change one.

use std::fs;
use std::path::Path;

use crate::business_data::generated;
use crate::support::{Package, ROOT};

fn with_records(package: Package, version: &str) -> Package {
    let folder = Path::new(ROOT).join("fixtures/records").join(version);
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        package.write(
            Path::new(".gherkin-trials/failures").join(entry.file_name()),
            fs::read(entry.path()).unwrap(),
        );
    }
    package
}

#[test]
fn a_version_1_record_replays() {
    let package = Package::with_property("@property", "* <a> is less than <b>", "a: 0..=999 | b");
    let ran = with_records(package, "v1")
        .run(&[])
        .fails()
        .shows("(seed=42) [replayed from failure store]");
    assert_eq!(ran.minimal(), ["0", "0"]);
}

#[test]
fn a_version_1_record_of_commands_replays() {
    let steps = "Given the byte <a>\nWhen a step passes\nWhen <b> is less than <a>";
    let package =
        Package::with_property("@property @commands @flags(on)", steps, "a: 5..=9 | b: 0..=9");
    with_records(package, "v1")
        .run(&[])
        .fails()
        .shows("[replayed from failure store]")
        .shows("✗ When 5 is less than 5");
}

#[test]
fn a_version_2_record_of_pools_replays() {
    let steps = "When I open a door\nWhen <a> is not door1";
    let package = generated("@property @commands", steps, "a: either(take(gate), pick(door))");
    let ran = with_records(package, "v2").run(&[]).fails().shows("[replayed from failure store]");
    ran.shows("✗ When door1 is not door1").lacks("warning");
}

#[test]
fn a_version_3_record_of_a_column_on_a_pool_replays() {
    let steps = "When I open a door\nWhen <path> is not /door1";
    let header = "id: pick(door) | path: concat(\"/\", <id>)";
    let package = generated("@property @commands", steps, header);
    let ran = with_records(package, "v3").run(&[]).fails().shows("[replayed from failure store]");
    ran.shows("✗ When /door1 is not /door1").lacks("warning");
}
