//! What would be lost in silence is a warning, and `--strict` makes it a failure.

use crate::junit::verdicts;
use crate::process::faults;
use crate::support::Package;

#[track_caller]
fn warns(package: &Package, arguments: &[&str], message: &str) {
    package.run(arguments).passes().shows("warning: ").shows(message);
    let strict = [arguments, &["--strict", "--junit=r.xml"]].concat();
    package.run(&strict).fails().shows(message).shows("`--strict` makes");
    assert!(verdicts(&package.read("r.xml")).contains(&"error"));
}

#[test]
fn a_selection_that_matches_nothing() {
    let package = Package::with("@smoke\nScenario: S\n* a step passes");
    warns(&package, &["nothing"], "no trial's name matches `nothing`");
    warns(&package, &["S", "y.feature:2"], "y.feature is none of this suite's files");
    warns(&package, &["--scenario-name=T*"], "--scenario-name leaves no scenario to run");
    warns(&package, &["--tags=@smoke or @smoek"], "did you mean `@smoke`?");
    warns(&package, &["--exclude-tags=wip"], "no scenario has the tag `@wip`");
    package.run(&["--strict", "--tags=@smoke", "S"]).passes().lacks("warning");
    // The suite's own `not @wip` is no mistake.
    package.env("SPECIMEN", "defaults").run(&["--strict"]).passes();
}

#[test]
fn under_nextest_the_suites_warnings_are_a_trial() {
    let package = Package::with("@smoke\nScenario: S\n* a step passes").env("NEXTEST", "1");
    let package = package.env("GHERKIN_STRICT", "1").env("GHERKIN_TAGS", "@smoke or @smoek");
    assert_eq!(package.list(&[]), ["x::S", "[warnings]"]);
    assert_eq!(package.list(&["--ignored"]), [""; 0]);
    package.run(&["--exact", "[warnings]"]).fails().shows("`@smoek`").lacks("no trial's name");
    package.run(&["--exact", "x::S"]).passes();
}

#[test]
fn a_slip_in_a_file() {
    warns(
        &Package::with("@timout(5s)\nScenario: S\n* a step passes"),
        &[],
        "did you mean `@timeout`?",
    );
}

#[test]
fn rows_that_take_the_place_of_samples() {
    let outline = "Scenario Outline: S\n* the byte <a>";
    let on_the_block = format!("{outline}\n@property\nExamples:\n| a |\n| 3 |");
    warns(&Package::with(&on_the_block), &[], "nothing is sampled");
    let on_the_outline = format!("@property\n{outline}\nExamples:\n| a: 0..=9 |\n| 3 |");
    warns(&Package::with(&on_the_outline), &[], "x.feature:7");
    let apart = format!("@property\n{outline}\nExamples:\n| a |\n| 3 |\nExamples:\n| a: 0..=9 |");
    Package::with(&apart).run(&["--strict"]).passes().shows("100 samples passed");
}

#[test]
fn data_that_no_function_takes() {
    warns(&Package::with("Scenario: S\n* a step passes\n| a |"), &[], "x.feature:4");
    let both = "Scenario: S\n* the table:\n| a |\n\"\"\"\nb\n\"\"\"";
    warns(&Package::with(both), &[], "nothing reads this doc string");
    Package::with("Scenario: S\n* the table:\n| a |").run(&["--strict"]).passes();
}

#[test]
fn a_panic_on_a_thread_that_a_step_started() {
    warns(&faults("Scenario: S\n* a thread panics"), &[], "this trial started panicked: aside");
}

#[test]
#[cfg(target_os = "linux")]
fn a_threads_panic_is_not_held_against_the_trial_beside_it() {
    let package = Package::with(
        "Scenario: A\n* I meet 2 trials\n* I meet 4 trials\n\
         Scenario: B\n* I meet 2 trials\n* another thread panics\n* I meet 4 trials",
    );
    package.run(&["--strict", "--test-threads=2", "--junit=r.xml"]).fails();
    assert_eq!(verdicts(&package.read("r.xml")), ["passed", "error"]);
}
