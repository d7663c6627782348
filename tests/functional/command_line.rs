//! libtest's options, and mistakes in options.

use crate::support::Package;

#[test]
fn everything_that_libtest_accepts_is_accepted() {
    let package = Package::numbered(2);
    for arguments in [
        "--no-capture --nocapture --show-output --force-run-in-process --test",
        "-q --format pretty --color never --test-threads=3 --exclude-should-panic --fail-fast",
        "-Z unstable-options --report-time --shuffle --include-ignored -- S",
        "-Zunstable-options --format terse --test --bench",
    ] {
        package.run(&arguments.split(' ').collect::<Vec<_>>()).passes().shows("2 passed");
    }
    package.run(&["--bench"]).passes().shows("0 passed; 0 failed; 2 ignored");
    package.run(&["--report-time"]).passes().shows("x::S1 <0.");
    package.run(&["--logfile", "log.txt"]).passes().shows("2 passed");
    assert_eq!(package.read("log.txt"), "ok x::S0\nok x::S1\n");
}

#[test]
fn a_bad_option_names_itself_and_the_mend() {
    for (arguments, message) in [
        (&["--tag", "x"][..], "did you mean `--tags`?"),
        (&["--test-threads", "0"], "`0` is not a whole number of 1 or more"),
        (&["--seed", "x"], "`x` is not an i64 or a u64"),
        (&["--seed=1", "--seed=2"], "given twice"),
        (&["--samples"], "it needs a value"),
        (&["--tags", "@a and"], "lacks a tag or an operator"),
        (&["--dry-run=no"], "--dry-run"),
    ] {
        Package::numbered(1).run(arguments).fails().shows(message).lacks("running");
    }
    Package::numbered(1).env("GHERKIN_DRY_RUN", "maybe").run(&[]).fails().shows("GHERKIN_DRY_RUN");
}

#[test]
fn help_and_the_manual_list_the_same_options_with_their_variables() {
    let help = Package::empty().run(&["--help"]).passes().stdout;
    let manual = include_str!("../../docs/running.md");
    let own: Vec<_> = help.lines().filter(|line| line.contains("GHERKIN_")).collect();
    assert_eq!(
        own.len(),
        manual.lines().filter(|it| it.starts_with("| `--") && it.contains("GHERKIN_")).count()
    );
    for line in own {
        let flag = line.split_whitespace().next().unwrap();
        let variable = format!("GHERKIN_{}", flag[2..].to_uppercase().replace('-', "_"));
        assert!(
            line.contains(&variable) && manual.contains(flag) && manual.contains(&variable),
            "{line}"
        );
    }
}

#[test]
fn a_shuffle_is_repeated_by_its_seed() {
    let package = Package::numbered(10);
    let (plain, shuffled) = (package.run(&[]), package.run(&["--shuffle-seed", "1"]));
    assert_ne!(plain.said(), shuffled.said());
    let random = package.run(&["--shuffle"]);
    let seed = random.stderr.lines().find_map(|line| line.strip_prefix("shuffle seed: ")).unwrap();
    assert_eq!(random.said(), package.run(&["--shuffle-seed", seed]).said());
}

#[test]
fn fail_fast_starts_no_further_trial() {
    let package = Package::with("Scenario: A\n* a step panics\nScenario: B\n* the byte 1");
    assert!(package.run(&["--fail-fast"]).fails().shows("1 failed; 1 ignored").said().is_empty());
}

#[test]
fn trials_run_on_as_many_threads_as_asked() {
    let package = Package::with(&"@timeout(30s)\nScenario: S\n* I meet 3 trials\n".repeat(3));
    package.run(&["--test-threads", "3"]).passes();
    let package = package.env("RUST_TEST_THREADS", "3");
    package.run(&[]).passes();
    package.env("RUST_TEST_THREADS", "").env("SPECIMEN", "three threads").run(&[]).passes();
}

#[test]
fn colour_follows_the_option_and_the_environment() {
    let package = Package::with("Scenario: S\n* a step panics");
    package.run(&[]).fails().lacks("\x1b[");
    package.run(&["--color", "always"]).fails().shows("\x1b[31m✗");
    let package = package.env("CLICOLOR_FORCE", "1");
    package.run(&[]).fails().shows("\x1b[31m✗");
    package.run(&["--color", "never"]).fails().lacks("\x1b[");
    package.env("NO_COLOR", "1").run(&[]).fails().lacks("\x1b[");
}
