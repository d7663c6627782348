//! The command line and the `GHERKIN_*` variables.
//!
//! libtest-mimic's own parser refuses much that libtest accepts, so this one fills its fields.

use std::env;
use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::time::Duration;

use anstream::ColorChoice;
use lexopt::{Arg, Parser};

use super::help::{LIBTEST_FLAGS, OWN_OPTIONS, OwnOption};
use super::report_paths::{ReportPaths, report_path};
use crate::diagnostic::{Problem, nearest};
use crate::feature::TagExpression;
use crate::plan::{Criteria, Seed, positive, timeout};

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Mode {
    #[default]
    Run,
    List,
    Steps,
    StepMap,
    Merge,
    Help,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Format {
    #[default]
    Pretty,
    Terse,
    Json,
    Junit,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Ignored {
    #[default]
    Skip,
    Include,
    Only,
}

#[derive(Default)]
pub(super) struct Options {
    pub mode: Mode,
    pub filters: Vec<String>,
    pub skips: Vec<String>,
    pub exact: bool,
    pub ignored: Ignored,
    pub excludes_expected_failures: bool,
    pub benchmarks_only: bool,
    pub threads: Option<usize>,
    pub shuffle_seed: Option<u64>,
    pub fail_fast: bool,
    pub format: Format,
    pub color: ColorChoice,
    pub report_time: bool,
    pub is_nextest: bool,

    /// The `#[test]` that the run is a part of.
    pub host_test: Option<String>,
    /// The number of a front end's run that is not the first of its `main`.
    pub later_run: Option<usize>,
    /// Counts the suites of this process from 1.
    pub suite: usize,
    /// Trials overlap only while they wait.
    pub shares_baton: bool,

    pub criteria: Criteria,
    pub features: Vec<PathBuf>,
    pub dry_run: bool,
    pub no_replay: bool,
    pub seed: Option<Seed>,
    pub samples: Option<u64>,
    pub timeout: Option<Duration>,
    pub fuzz: Option<Duration>,
    /// As they were typed.
    pub reports: ReportPaths,
    pub merge: Option<PathBuf>,
    pub step_map: Option<PathBuf>,
    pub log_level: Option<String>,
    pub bless: bool,
    pub is_strict: bool,
    pub verbose: bool,
    pub ide_names: bool,
}

/// Flags whose meaning depends on others, in whatever order they come.
#[derive(Default)]
struct Pending {
    is_quiet: bool,
    format: Option<Format>,
    wants_tests: bool,
    shuffles: bool,
    own: Vec<(&'static str, OsString)>,
}

impl Options {
    /// Also gives the first mistake. Reading goes on after it, to learn where old reports lie.
    pub fn read(arguments: impl IntoIterator<Item = OsString>) -> (Self, Option<Problem>) {
        let is_nextest = variable("NEXTEST").is_some_and(|value| value == "1");
        let mut options = Self { is_nextest, ..Self::default() };
        let (mut parser, mut pending) = (Parser::from_args(arguments), Pending::default());
        let mut mistakes = Vec::new();
        while let Some(argument) = parser.next().transpose() {
            let flag = match argument {
                Ok(Arg::Short(letter)) => Ok(Some(format!("-{letter}"))),
                Ok(Arg::Long(name)) => Ok(Some(format!("--{name}"))),
                Ok(Arg::Value(filter)) => text(&filter).map(|filter| {
                    options.filters.push(filter.to_owned());
                    None
                }),
                Err(error) => Err(error.to_string()),
            };
            let taken = flag.and_then(|flag| {
                let Some(flag) = flag else { return Ok(()) };
                let taken = options.take(&flag, &mut parser, &mut pending);
                taken.map_err(|cause| format!("cannot use `{flag}`: {cause}"))
            });
            mistakes
                .extend(taken.err().map(|it| Problem::new(it).help("`--help` lists the options")));
        }
        mistakes.extend(options.settle_libtest(&pending).err());
        for option in OWN_OPTIONS {
            mistakes.extend(options.settle_own(option, &pending.own).err());
        }
        mistakes.extend(options.check_fuzz().err());
        (options, mistakes.into_iter().next())
    }

    /// Whether the filters are whole names, so that only their files need be read.
    pub fn names_its_trials(&self) -> bool {
        self.exact && !self.filters.is_empty() && self.mode == Mode::Run
    }

    pub fn wants_only_ignored(&self) -> bool {
        self.ignored == Ignored::Only
    }

    /// Whether trials go by the paths of their stubs in the IDE index.
    pub fn shows_stubs(&self) -> bool {
        self.format == Format::Json || (self.ide_names && self.mode == Mode::List)
    }

    fn take(
        &mut self,
        flag: &str,
        parser: &mut Parser,
        pending: &mut Pending,
    ) -> Result<(), String> {
        let mut value = || parser.value().map_err(|_| "it needs a value".to_owned());
        match flag {
            "-h" | "--help" => self.mode = Mode::Help,
            "--list" if self.mode == Mode::Run => self.mode = Mode::List,
            "--exact" => self.exact = true,
            "--skip" => self.skips.push(text(&value()?)?.to_owned()),
            "--ignored" => self.ignored = Ignored::Only,
            "--include-ignored" if self.ignored == Ignored::Skip => self.ignored = Ignored::Include,
            "--exclude-should-panic" => self.excludes_expected_failures = true,
            "--test" => pending.wants_tests = true,
            "--bench" => self.benchmarks_only = true,
            "--test-threads" => self.threads = Some(positive(text(&value()?)?)?),
            "--shuffle" => pending.shuffles = true,
            "--shuffle-seed" => self.shuffle_seed = Some(text(&value()?)?.parse::<Seed>()?.bits()),
            "--fail-fast" => self.fail_fast = true,
            "-q" | "--quiet" => pending.is_quiet = true,
            "--format" => pending.format = Some(format(text(&value()?)?)?),
            "--color" => self.color = color(text(&value()?)?)?,
            "--report-time" => self.report_time = true,
            "--show-output" => self.verbose = true,
            "--logfile" => self.reports.logfile = Some(report_path(&value()?)?),
            "-Z" if value()? != "unstable-options" => {
                return Err("it takes `unstable-options`".into());
            }
            // These ask for what holds anyway.
            "-Z" | "--nocapture" | "--no-capture" | "--force-run-in-process" => {}
            "--list" | "--include-ignored" => {}
            "--ensure-time" => return Err("use `--timeout` to limit a scenario's time".into()),
            _ => {
                let option = OWN_OPTIONS.iter().find(|option| option.flag == flag);
                let option = option.ok_or_else(|| unknown(flag))?;
                pending.own.push((
                    option.flag,
                    if option.value.is_empty() { "1".into() } else { value()? },
                ));
            }
        }
        Ok(())
    }

    fn settle_libtest(&mut self, pending: &Pending) -> Result<(), Problem> {
        let quiet = pending.is_quiet.then_some(Format::Terse);
        self.format = pending.format.or(quiet).unwrap_or_default();
        self.benchmarks_only &= !pending.wants_tests;
        if self.threads.is_none() {
            self.threads = parsed_variable("RUST_TEST_THREADS", positive)?;
        }
        if self.shuffle_seed.is_none() {
            let seed = parsed_variable("RUST_TEST_SHUFFLE_SEED", str::parse::<Seed>)?;
            let shuffles =
                pending.shuffles || variable("RUST_TEST_SHUFFLE").is_some_and(|it| it != "0");
            self.shuffle_seed = seed
                .map(Seed::bits)
                .or_else(|| shuffles.then(|| RandomState::new().hash_one(()) >> 32));
        }
        Ok(())
    }

    fn settle_own(
        &mut self,
        option: &OwnOption,
        given: &[(&str, OsString)],
    ) -> Result<(), Problem> {
        let flags = given.iter().filter(|(flag, _)| *flag == option.flag);
        let mut values: Vec<_> = flags.map(|(_, value)| value.clone()).collect();
        let source = if values.is_empty() { option.variable } else { option.flag };
        if values.is_empty() {
            let Some(value) = variable(option.variable) else { return Ok(()) };
            values = match option.flag {
                "--features" => env::split_paths(&value).map(PathBuf::into_os_string).collect(),
                _ => vec![value],
            };
        }
        self.set_own(option.flag, &values).map_err(|cause| {
            let usage = format!("{} {}", option.flag, option.value);
            Problem::new(format!("cannot use `{source}`: {cause}")).help(format!(
                "`{}`: {}",
                usage.trim_end(),
                option.meaning
            ))
        })
    }

    fn set_own(&mut self, flag: &str, values: &[OsString]) -> Result<(), String> {
        let only = || match values {
            [first, others @ ..] if others.iter().all(|other| other == first) => Ok(first),
            _ => Err("it is given twice".to_owned()),
        };
        let texts = || values.iter().map(text).collect::<Result<Vec<_>, _>>();
        match flag {
            "--tags" => self.criteria.tags = Some(all_of(&texts()?)?),
            "--include-tags" => self.criteria.include_tags = Some(tag_list(&texts()?)),
            "--exclude-tags" => self.criteria.exclude_tags = Some(tag_list(&texts()?)),
            "--scenario-name" => self.criteria.scenario_name = Some(text(only()?)?.to_owned()),
            "--features" => self.features = values.iter().map(PathBuf::from).collect(),
            "--seed" => self.seed = Some(text(only()?)?.parse()?),
            "--samples" => self.samples = Some(positive(text(only()?)?)?),
            "--timeout" => self.timeout = Some(timeout(text(only()?)?)?),
            "--fuzz" => self.fuzz = Some(timeout(text(only()?)?)?),
            "--junit" => self.reports.junit = Some(report_path(only()?)?),
            "--messages" => self.reports.messages = Some(report_path(only()?)?),
            "--html" => self.reports.html = Some(report_path(only()?)?),
            "--log-level" => self.log_level = Some(text(only()?)?.to_owned()),
            "--bless" => self.bless = switch(only()?)?,
            "--strict" => self.is_strict = switch(only()?)?,
            "--merge" => {
                self.merge = Some(only()?.into());
                self.run_nothing(Mode::Merge)?;
            }
            "--step-map" => {
                self.step_map = Some(report_path(only()?)?);
                self.run_nothing(Mode::StepMap)?;
            }
            "--dry-run" => self.dry_run = switch(only()?)?,
            "--no-replay" => self.no_replay = switch(only()?)?,
            "--verbose" => self.verbose |= switch(only()?)?,
            "--ide-names" => self.ide_names = switch(only()?)?,
            "--steps" if switch(only()?)? => self.run_nothing(Mode::Steps)?,
            "--steps" => {}
            _ => return Err("`--help` lists it, but nothing reads it".into()),
        }
        Ok(())
    }

    fn check_fuzz(&self) -> Result<(), Problem> {
        match self.mode {
            _ if self.fuzz.is_none() => Ok(()),
            Mode::Help => Ok(()),
            _ if self.is_nextest => Err(Problem::new("`--fuzz` cannot run under nextest")
                .help("use `cargo test`, whose one process builds once and shares the time")),
            Mode::Run if !self.dry_run => Ok(()),
            _ => Err(Problem::new(
                "`--fuzz` would search nothing, since another option runs nothing",
            )
            .help("leave out one of them")),
        }
    }

    fn run_nothing(&mut self, mode: Mode) -> Result<(), String> {
        match self.mode {
            _ if self.is_nextest => {
                Err("nextest would count it as a pass; use `cargo test`".into())
            }
            Mode::Run => {
                self.mode = mode;
                Ok(())
            }
            Mode::Help => Ok(()),
            Mode::List => Err("`--list` prints names alone".into()),
            Mode::Steps | Mode::StepMap | Mode::Merge => {
                Err("give only one of `--steps`, `--step-map` and `--merge`".into())
            }
        }
    }
}

/// An empty variable counts as unset, since CI systems set those that have no value.
pub(super) fn variable(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}

fn parsed_variable<T>(
    name: &str,
    parse: fn(&str) -> Result<T, String>,
) -> Result<Option<T>, Problem> {
    let parsed = variable(name).map(|value| parse(text(&value)?)).transpose();
    parsed.map_err(|cause| {
        Problem::new(format!("cannot use `{name}`: {cause}")).help("change or unset it")
    })
}

fn text(value: &OsString) -> Result<&str, String> {
    value.to_str().ok_or_else(|| format!("{value:?} is not UTF-8"))
}

pub(super) fn switch(value: &OsString) -> Result<bool, String> {
    match text(value)?.to_ascii_lowercase().as_str() {
        "1" | "true" | "yes" | "on" => Ok(true),
        "0" | "false" | "no" | "off" => Ok(false),
        other => Err(format!("`{other}` is neither `1` nor `0`")),
    }
}

fn format(name: &str) -> Result<Format, String> {
    match name {
        "pretty" => Ok(Format::Pretty),
        "terse" => Ok(Format::Terse),
        "json" => Ok(Format::Json),
        "junit" => Ok(Format::Junit),
        _ => Err(format!("`{name}` is not `pretty`, `terse`, `json` or `junit`")),
    }
}

fn color(name: &str) -> Result<ColorChoice, String> {
    match name {
        "auto" => Ok(ColorChoice::Auto),
        "always" => Ok(ColorChoice::Always),
        "never" => Ok(ColorChoice::Never),
        _ => Err(format!("`{name}` is not `auto`, `always` or `never`")),
    }
}

fn all_of(expressions: &[&str]) -> Result<TagExpression, String> {
    let parse = |text: &str| TagExpression::parse(text).map_err(|problem| problem.message);
    if let [only] = expressions {
        return parse(only);
    }
    // Each is parsed alone first, so that an error quotes what was typed.
    expressions.iter().try_for_each(|text| parse(text).map(drop))?;
    let filled = expressions.iter().filter(|text| !text.trim().is_empty());
    parse(&filled.map(|text| format!("({text})")).collect::<Vec<_>>().join(" and "))
}

/// Splits at commas and spaces, except between a tag's parentheses.
fn tag_list(lists: &[&str]) -> Vec<String> {
    let mut depth = 0;
    let mut is_separator = |c: char| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0 && (c == ',' || c.is_whitespace())
    };
    lists
        .join(",")
        .split(&mut is_separator)
        .filter(|tag| !tag.is_empty())
        .map(String::from)
        .collect()
}

fn unknown(flag: &str) -> String {
    let libtest = LIBTEST_FLAGS.iter().flat_map(|(usage, _)| usage.split([' ', ',']));
    let known = OWN_OPTIONS.iter().map(|option| option.flag).chain(libtest);
    match nearest(flag, known) {
        Some(known) => format!("there is no such option; did you mean `{known}`?"),
        None => "there is no such option".into(),
    }
}
