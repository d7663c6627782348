//! Every option, with its flags, its variables, its line in `--help` and its effect.
//!
//! The options are applied in the order of this table, whatever their order on the command line.
//! So where two options set the same field, the later entry wins.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use super::options::{Format, Ignored, Mode, Options, ReportFormat};
use super::values::{self, Given};
use crate::plan::{Seed, positive, timeout};

pub(super) struct Declaration {
    pub section: Section,
    /// The flags, and then a name in capitals if the option takes a value.
    pub usage: &'static str,
    /// The first that is set stands in for the flag.
    pub variables: &'static [&'static str],
    pub meaning: &'static str,
    /// Runs only if the option was given. An error completes "cannot use FLAG: ".
    pub apply: fn(&mut Options, &Given) -> Result<(), String>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Section {
    Libtest,
    Ours,
}

impl Declaration {
    pub fn flags(&self) -> impl Iterator<Item = &'static str> {
        self.usage.split([' ', ',']).filter(|word| word.starts_with('-'))
    }

    pub fn takes_a_value(&self) -> bool {
        self.usage.rsplit(' ').next().is_some_and(|word| !word.starts_with('-'))
    }
}

/// Flags that were renamed, each with its new name. They keep working, but `--help` omits them.
pub(super) const FORMER_FLAGS: &[(&str, &str)] = &[("--features", "--feature-files")];

/// Declares options as `"usage" ["VARIABLE"] "meaning" => statement;`, under their sections.
macro_rules! table {
    (|$options:ident, $given:ident| $($section:ident {
        $($usage:literal [$($variable:literal),*] $meaning:literal => $effect:expr;)*
    })*) => {
        &[$($(Declaration {
            section: Section::$section,
            usage: $usage,
            variables: &[$($variable),*],
            meaning: $meaning,
            #[allow(unused_variables)]
            apply: |$options, $given| {
                let () = $effect;
                Ok(())
            },
        },)*)*]
    };
}

pub(super) const OPTIONS: &[Declaration] = table! { |options, given|
    Libtest {
        "--list" [] "List the trials and run none"
            => options.mode = Mode::List;
        "--exact" [] "Match filters against whole names"
            => options.exact = true;
        "--skip FILTER" [] "Leave out what matches"
            => options.skips = given.texts()?;
        "--include-ignored" [] "Run the ignored trials too"
            => options.ignored = Ignored::Include;
        "--ignored" [] "Run only the ignored trials"
            => options.ignored = Ignored::Only;
        "--exclude-should-panic" [] "Leave out @expectedFailure"
            => options.excludes_expected_failures = true;
        "--test-threads N" ["RUST_TEST_THREADS"] "Run this many trials at a time" => {
            options.threads = Some(positive(given.last()?)?);
            options.are_threads_from_flag = given.is_from_flag();
        };
        "--fail-fast" [] "Start no trial after the first failure"
            => options.fail_fast = true;
        "--shuffle" ["RUST_TEST_SHUFFLE"] "Run in a random order"
            => options.shuffle_seed = given.is_not_zero().then(random_seed);
        "--shuffle-seed N" ["RUST_TEST_SHUFFLE_SEED"] "Run in the order of this seed"
            => options.shuffle_seed = Some(given.last()?.parse::<Seed>()?.bits());
        "-q, --quiet" [] "As --format terse"
            => options.format = Format::Terse;
        "--format FORMAT" [] "pretty, terse, json or junit"
            => options.format = values::format(given.last()?)?;
        "--color WHEN" [] "auto, always or never"
            => options.color = values::color(given.last()?)?;
        "--report-time" [] "Show the time of each trial"
            => options.report_time = true;
        "--show-output" [] "As --verbose, so with the output of passes"
            => options.verbose = true;
        "--logfile PATH" [] "Write each trial's verdict to a file"
            => add_report(options, ReportFormat::Log, given)?;
        "--bench" [] "Ignore every trial, since none is a benchmark"
            => options.benchmarks_only = true;
        "--test" [] "Run the trials in spite of --bench"
            => options.benchmarks_only = false;
        "--no-capture, --nocapture" ["RUST_TEST_NOCAPTURE"] "Capture no output, whatever else asks"
            => options.capture = given.is_not_zero().then_some(false);
        "--force-run-in-process" [] "Always so"
            => ();
        "--ensure-time" [] "Refused; see --timeout"
            => Err("use `--timeout` to limit a scenario's time")?;
        "-Z unstable-options" [] "Accepted, and needed for nothing"
            => values::unstable_options(given)?;
        "-h, --help" [] "Show this"
            => options.mode = Mode::Help;
    }
    Ours {
        "--tags EXPR" ["GHERKIN_TAGS"] "Run what matches, as in '@smoke and not @slow'"
            => options.criteria.tags = Some(values::all_of(&given.texts()?)?);
        "--include-tags LIST" ["GHERKIN_INCLUDE_TAGS"] "Run what has one of these tags"
            => options.criteria.include_tags = Some(values::tag_list(&given.texts()?));
        "--exclude-tags LIST" ["GHERKIN_EXCLUDE_TAGS"] "Run what has none of these tags"
            => options.criteria.exclude_tags = Some(values::tag_list(&given.texts()?));
        "--scenario-name GLOB" ["GHERKIN_SCENARIO_NAME"] "Run the titles that match, with * and ?"
            => options.criteria.scenario_name = Some(given.text()?.to_owned());
        "--last-failed" ["GHERKIN_LAST_FAILED"] "Run what failed the last time that it ran"
            => options.last_failed = given.switch()?;
        "--feature-files PATH" ["GHERKIN_FEATURE_FILES", "GHERKIN_FEATURES"]
            "Read this in place of the suite's folders"
            => options.feature_files = given.paths();
        "--dry-run" ["GHERKIN_DRY_RUN"] "Match steps and resolve columns; run nothing"
            => options.dry_run = given.switch()?;
        "--steps" ["GHERKIN_STEPS"] "List the step definitions and their uses"
            => if given.switch()? { run_nothing(options, Mode::Steps)? };
        "--seed N" ["GHERKIN_SEED"] "Sample every property from this seed"
            => options.seed = Some(given.text()?.parse()?);
        "--samples N" ["GHERKIN_SAMPLES"] "Run this many samples of every property"
            => options.samples = Some(positive(given.text()?)?);
        "--no-replay" ["GHERKIN_NO_REPLAY"] "Neither read nor write failure records"
            => options.no_replay = given.switch()?;
        "--bless" ["GHERKIN_BLESS"] "Write each counterexample into its feature file"
            => options.bless = given.switch()?;
        "--keep-going" ["GHERKIN_KEEP_GOING"] "Go on after a property fails, to find other failures"
            => options.keep_going = given.switch()?;
        "--timeout TIME" ["GHERKIN_TIMEOUT"] "Limit each scenario or sample, as in 30s"
            => options.timeout = Some(timeout(given.text()?)?);
        "--fuzz TIME" ["GHERKIN_FUZZ"] "Search the properties by coverage for this long"
            => options.fuzz = Some(timeout(given.text()?)?);
        "--junit PATH" ["GHERKIN_JUNIT"] "Write JUnit XML to this file or folder/"
            => add_report(options, ReportFormat::Junit, given)?;
        "--messages PATH" ["GHERKIN_MESSAGES"] "Write Cucumber Messages to this file or folder/"
            => add_report(options, ReportFormat::Messages, given)?;
        "--html PATH" ["GHERKIN_HTML"] "Write one HTML page to this file or folder/"
            => add_report(options, ReportFormat::Html, given)?;
        "--cucumber-json PATH" ["GHERKIN_CUCUMBER_JSON"] "Write Cucumber JSON to this file or folder/"
            => add_report(options, ReportFormat::CucumberJson, given)?;
        "--meta KEY=VALUE" ["GHERKIN_META"] "Say in the reports what was tested; repeatable"
            => options.meta = given.pairs()?;
        "--merge DIR" ["GHERKIN_MERGE"] "Join the messages in DIR into reports; run nothing"
            => run_nothing(options, Mode::Merge(PathBuf::from(given.only()?)))?;
        "--step-map PATH" ["GHERKIN_STEP_MAP"] "Write each step's definition as JSON; run nothing"
            => run_nothing(options, Mode::StepMap(values::report_path(given.only()?)?))?;
        "--log-level LEVEL" ["GHERKIN_LOG_LEVEL"] "Keep logs of this level, written as in RUST_LOG"
            => options.log_level = Some(given.text()?.to_owned());
        "--strict" ["GHERKIN_STRICT"] "Fail on warnings, and on skips at run time"
            => options.is_strict = given.switch()?;
        "--verbose" ["GHERKIN_VERBOSE"] "Show the steps and times of passes too"
            => options.verbose |= given.switch()?;
        "--live" ["GHERKIN_LIVE"] "Print each step as it starts and ends"
            => options.live = given.switch()?;
        "--capture" ["GHERKIN_CAPTURE"] "Show what steps print only in their reports"
            => options.capture = options.capture.or(Some(given.switch()?));
        "--ide-names" ["GHERKIN_IDE_NAMES"] "List trials by their paths in the IDE index"
            => options.ide_names = given.switch()?;
    }
};

/// The seed is printed, so it is kept short enough to type.
fn random_seed() -> u64 {
    RandomState::new().hash_one(()) >> 32
}

fn add_report(options: &mut Options, format: ReportFormat, given: &Given) -> Result<(), String> {
    options.reports.insert(format, values::report_path(given.only()?)?);
    Ok(())
}

/// Chooses a mode in which no trial runs.
fn run_nothing(options: &mut Options, mode: Mode) -> Result<(), String> {
    if options.host.is_one_of_many_processes() {
        return Err("nextest would count it as a pass; use `cargo test`".into());
    }
    match options.mode {
        Mode::Run => options.mode = mode,
        Mode::Help => {}
        Mode::List => return Err("`--list` prints names alone".into()),
        Mode::Steps | Mode::StepMap(_) | Mode::Merge(_) => {
            return Err("give only one of `--steps`, `--step-map` and `--merge`".into());
        }
    }
    Ok(())
}
