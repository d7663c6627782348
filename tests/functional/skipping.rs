//! `skip`, `pending`, `ignore_if` and `attach`, as the console and JUnit show them.

use crate::junit::verdicts;
use crate::process::faults;
use crate::support::Package;

#[test]
fn a_skip_ends_the_steps_is_no_failure_and_says_why() {
    let package = faults("@retry(2)\nScenario: S\n* I defer\n* I skip\n* a step panics");
    let ran = package.run(&["--junit=r.xml"]).passes().shows("ignored (no printer)");
    assert!(
        ran.shows("SKIPPED while it ran: no printer")
            .said()
            .join(" ")
            .contains("no printer after deferred")
    );
    assert_eq!(verdicts(&package.read("r.xml")), ["skipped"]);
    package.run(&["--strict"]).fails().shows("skipped while it ran: no printer").shows("ignore_if");
}

#[test]
fn a_hook_a_fixture_and_a_sample_can_skip() {
    for (point, calls) in [("before_all", 1), ("server", 1), ("after", 2)] {
        let package = faults(&"Scenario: S\n* a step passes\n".repeat(2));
        let ran = package.env("FAULT_AT", &format!("{point} skips")).run(&[]).passes();
        let ran = ran.shows("0 passed; 0 failed; 2 ignored").shows("said: after_all");
        assert_eq!(ran.said().iter().filter(|said| **said == point).count(), calls);
    }
    let property = Package::with_property("@property", "* I say <a>\n* I skip", "a");
    property.env("SPECIMEN", "faults").run(&[]).passes().shows("ignored (no printer)");
}

#[test]
fn a_skip_hides_no_failure() {
    faults("Scenario: S\n* a step panics").env("FAULT_AT", "after skips").run(&[]).fails();
}

#[test]
fn pending_fails_once_whatever_the_tags() {
    for tag in ["@retry(3)", "@expectedFailure"] {
        let ran = faults(&format!("{tag}\nScenario: S\n* I say once\n* I am pending")).run(&[]);
        let ran = ran.fails().shows("pending: write it");
        assert_eq!(ran.said().iter().filter(|said| **said == "once").count(), 1);
    }
}

#[test]
fn ignore_if_is_known_to_a_listing() {
    let package = faults("@db\nScenario: A\n* a step panics\nScenario: B\n* a step passes");
    assert_eq!(package.list(&["--ignored"]), ["x::A"]);
    package.run(&["--strict"]).passes().shows("ignored (no database)");
    package.run(&["--ignored"]).fails().shows("it broke");
}

#[test]
fn a_failure_names_its_attachments() {
    let package = faults("Scenario: S\n* I attach a file\n* a step panics");
    package.run(&[]).fails().shows("a file\n        attached: reply (text/plain, 5 bytes)");
}
