//! The options by name, and `--help`.

pub(super) struct OwnOption {
    pub flag: &'static str,
    /// What to call its value; empty for a switch.
    pub value: &'static str,
    pub variable: &'static str,
    pub meaning: &'static str,
}

macro_rules! own_options {
    ($($flag:literal $value:literal $variable:literal $meaning:literal)*) => {
        &[$(OwnOption { flag: $flag, value: $value, variable: $variable, meaning: $meaning }),*]
    };
}

pub(super) const OWN_OPTIONS: &[OwnOption] = own_options! {
    "--tags" "EXPR" "GHERKIN_TAGS" "Run what matches, as in '@smoke and not @slow'"
    "--include-tags" "LIST" "GHERKIN_INCLUDE_TAGS" "Run what has one of these tags"
    "--exclude-tags" "LIST" "GHERKIN_EXCLUDE_TAGS" "Run what has none of these tags"
    "--scenario-name" "GLOB" "GHERKIN_SCENARIO_NAME" "Run the titles that match, with * and ?"
    "--features" "PATH" "GHERKIN_FEATURES" "Read this in place of the suite's folders"
    "--dry-run" "" "GHERKIN_DRY_RUN" "Match steps and resolve columns; run nothing"
    "--steps" "" "GHERKIN_STEPS" "List the step definitions and their uses"
    "--seed" "N" "GHERKIN_SEED" "Sample every property from this seed"
    "--samples" "N" "GHERKIN_SAMPLES" "Run this many samples of every property"
    "--no-replay" "" "GHERKIN_NO_REPLAY" "Neither read nor write failure records"
    "--bless" "" "GHERKIN_BLESS" "Write each counterexample into its feature file"
    "--timeout" "TIME" "GHERKIN_TIMEOUT" "Limit each scenario or sample, as in 30s"
    "--fuzz" "TIME" "GHERKIN_FUZZ" "Search the properties by coverage for this long"
    "--junit" "PATH" "GHERKIN_JUNIT" "Write JUnit XML to this file or folder/"
    "--messages" "PATH" "GHERKIN_MESSAGES" "Write Cucumber Messages to this file or folder/"
    "--html" "PATH" "GHERKIN_HTML" "Write one HTML page to this file or folder/"
    "--merge" "DIR" "GHERKIN_MERGE" "Join the messages in DIR into reports; run nothing"
    "--step-map" "PATH" "GHERKIN_STEP_MAP" "Write each step's definition as JSON; run nothing"
    "--log-level" "LEVEL" "GHERKIN_LOG_LEVEL" "Keep logs of this level, written as in RUST_LOG"
    "--strict" "" "GHERKIN_STRICT" "Fail on warnings, and on skips at run time"
    "--verbose" "" "GHERKIN_VERBOSE" "Show the steps and times of passes too"
    "--ide-names" "" "GHERKIN_IDE_NAMES" "List trials by their paths in the IDE index"
};

pub(super) const LIBTEST_FLAGS: &[(&str, &str)] = &[
    ("--list", "List the trials and run none"),
    ("--exact", "Match filters against whole names"),
    ("--skip FILTER", "Leave out what matches"),
    ("--ignored", "Run only the ignored trials"),
    ("--include-ignored", "Run the ignored trials too"),
    ("--exclude-should-panic", "Leave out @expectedFailure"),
    ("--test-threads N", "Run this many trials at a time [RUST_TEST_THREADS]"),
    ("--fail-fast", "Start no trial after the first failure"),
    ("--shuffle", "Run in a random order [RUST_TEST_SHUFFLE]"),
    ("--shuffle-seed N", "Run in the order of this seed [RUST_TEST_SHUFFLE_SEED]"),
    ("--format FORMAT", "pretty, terse, json or junit"),
    ("-q, --quiet", "As --format terse"),
    ("--color WHEN", "auto, always or never"),
    ("--report-time", "Show the time of each trial"),
    ("--show-output", "As --verbose"),
    ("--logfile PATH", "Write each trial's verdict to a file"),
    ("--test, --bench", "With only --bench, every trial is ignored"),
    ("--no-capture, --nocapture", "Always so: what steps print is not captured"),
    ("--force-run-in-process", "Always so"),
    ("-Z unstable-options", "Accepted, and needed for nothing"),
    ("-h, --help", "Show this"),
];

pub(super) fn text() -> String {
    let mut text = String::from(
        "Runs Gherkin scenarios as tests.\n\n\
         Usage: cargo test --test TARGET -- [OPTIONS] [FILTER]...\n\n\
         A FILTER is part of a trial's name, or path/to/x.feature[:LINE].\n\n\
         Options, each also a variable, for nextest (set a switch to 1):\n",
    );
    for OwnOption { flag, value, variable, meaning } in OWN_OPTIONS {
        text.push_str(&format!("  {:<22}{variable:<23}{meaning}\n", format!("{flag} {value}")));
    }
    text.push_str("\nOptions of Rust's own test harness:");
    for (usage, meaning) in LIBTEST_FLAGS {
        text.push_str(&format!("\n  {usage:<27}{meaning}"));
    }
    text
}
