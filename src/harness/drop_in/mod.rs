//! A run that `gherkin-trials-cucumber` asks for, from a `main` or from inside a `#[test]`.
//!
//! That crate is the *front end*. It decides the [`Terms`] of each scenario, and gets the result of
//! each trial back from a [`StartedRun`], to turn into the events of cucumber-rs's writers.

mod combined;
mod ended;
mod interleave;
mod runs;
mod started;
mod terms;

use std::cell::RefCell;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;

pub use self::ended::{AttemptOutline, EndedTrial, StepEnding, StepOutline, WriterFormat};
use self::runs::RunNumber;
use self::started::Forwarder;
pub use self::started::{Census, StartedRun};
use self::terms::Policy;
pub use self::terms::{BY_NAME, Terms};
use super::dispatch::Admission;
use super::invocation::Invocation;
use super::start::{Adapter, PendingRun, Settings};
use crate::cli::{Format, Host, Mode, Options, Project};
use crate::diagnostic::Problem;
use crate::feature::Dialect;
use crate::report::{Reporters, Terminal, text};
use crate::run::{Engine, Scenario};
use crate::select::{Query, Selection};

/// cucumber-rs has this many scenarios under way at once, unless it is told otherwise.
const DEFAULT_CONCURRENCY: usize = 64;
/// Each scenario that is under way needs threads.
const MAX_CONCURRENCY: usize = 1024;

static IS_STDOUT_FOR_PROGRAMS: AtomicBool = AtomicBool::new(false);

#[doc(hidden)]
pub struct FrontEnd<'a> {
    pub features: PathBuf,
    /// The name of the suite's own world, which the engine's world wraps.
    pub world_type: &'static str,
    pub language: Option<&'a str>,
    /// This is what [`host_test`] returned.
    pub host_test: Option<String>,
    /// These are the suite's choices for which the engine has flags.
    pub arguments: Vec<OsString>,
    /// This is the part of the command line that the front end has not taken for itself.
    pub command_line: Vec<OsString>,
    /// These flags were for the suite itself, so a command that reruns a trial needs them too.
    pub own_flags: Vec<String>,
    /// If the command line is invalid, it is assumed to be meant for the program and is ignored.
    pub forgives_command_line: bool,
    /// The command line is ignored, since the front end has found a flag that is not the engine's.
    pub leaves_command_line: bool,
    /// This is the error in an argument that the front end parsed itself.
    pub mistake: Option<String>,
    /// Returns what `--help` shows after our own options.
    pub help: &'a dyn Fn() -> String,
    pub most_at_once: Option<usize>,
    pub fails_fast: bool,
    /// The front end wants the steps of each pass, which cost time to keep.
    pub wants_passes: bool,
    /// The suite has a writer other than the console, which may want to write a whole report.
    pub has_other_writer: bool,
    /// A writer asks for this format on standard output.
    pub format_of_stdout: Option<WriterFormat>,
    /// Decides how each scenario runs. An error fails that scenario.
    pub terms: &'a dyn Fn(&Scenario) -> Result<Terms, String>,
}

/// Returns the name of the `#[test]` that this thread runs, if libtest has the command line.
pub fn host_test() -> Option<String> {
    // libtest gives each test a thread with the test's name.
    let name = thread::current().name().unwrap_or_default().to_owned();
    (name != "main" && !Project::current().has_own_main()).then_some(name)
}

/// Says whether the latest run prints a report to standard output, which no writer may add to.
pub fn is_stdout_for_programs() -> bool {
    IS_STDOUT_FOR_PROGRAMS.load(Relaxed)
}

impl FrontEnd<'_> {
    pub(crate) fn start(self, engine: Engine, mut settings: Settings) -> StartedRun {
        settings.sources.features = vec![self.features.clone()];
        // A cucumber-rs suite may install a subscriber of its own at any time.
        settings.log_level.get_or_insert_with(|| "off".into());
        let (mut options, mistake) = self.read_options();
        let is_combined = matches!(options.host, Host::Cargo) && options.mode == Mode::Run;
        let reports = is_combined.then(|| std::mem::take(&mut options.reports));
        let invocation = Invocation::new(options);
        let number = RunNumber::enter(&invocation);
        let (share, unwritable) = reports.map(|it| combined::join(it, &invocation)).unzip();
        let (forwarder, mut started) = StartedRun::new(&self, &invocation.options);
        if !number.has_work(&invocation.options) {
            return started;
        }
        if self.has_other_writer && invocation.options.host.is_nextest() {
            invocation.terminal.err(&text::warning(&ended::no_writers_under_nextest()));
        }
        let drop_in = DropIn {
            help: if invocation.options.mode == Mode::Help { (self.help)() } else { String::new() },
            front_end: self,
            number,
            share,
            forwarder: RefCell::new(forwarder),
        };
        let mistake = mistake.or(unwritable.flatten());
        let run = PendingRun::new(engine, settings, invocation, mistake, &drop_in);
        if let (Some(share), Some(problems)) = (&drop_in.share, run.problems()) {
            share.add_failed_start(problems);
        }
        started.begin(run, drop_in.forwarder.into_inner());
        started
    }

    fn read_options(&self) -> (Options, Option<Problem>) {
        let host = self.host_test.clone().map_or_else(Host::of_main, Host::of_test_function);
        let whole = self.arguments.iter().chain(&self.command_line).cloned();
        let (mut options, mut mistake) = Options::read(whole, host.clone());
        let is_forgiven =
            self.forgives_command_line && mistake.is_some() && !host.is_one_of_many_processes();
        if (is_forgiven && !self.command_line.is_empty()) || self.leaves_command_line {
            Terminal(options.color).err("note: the command line is left to the program");
            (options, mistake) = Options::read(self.arguments.clone(), host);
        }
        options.flags_of_the_suite = self.own_flags.clone();
        let owns_stdout = matches!(options.host, Host::Cargo) && options.mode == Mode::Run;
        if let Some(format) = self.format_of_stdout.filter(|_| owns_stdout) {
            options.format = match format {
                WriterFormat::Junit => Format::Junit,
                WriterFormat::CucumberJson => Format::CucumberJson,
                WriterFormat::Libtest => Format::Json,
            };
        }
        IS_STDOUT_FOR_PROGRAMS.store(!options.format.is_for_people(), Relaxed);
        let own_mistake = self.mistake.as_ref().map(Problem::new);
        (options, own_mistake.map(|it| it.help("`--help` lists the options")).or(mistake))
    }
}

struct DropIn<'a> {
    front_end: FrontEnd<'a>,
    number: RunNumber,
    help: String,
    /// This run's part in the reports and the total of its `main`, unless nextest is the host.
    share: Option<combined::Share>,
    forwarder: RefCell<Forwarder>,
}

impl Adapter for DropIn<'_> {
    fn select(&self, query: Query, engine: &Engine) -> Result<Selection, Problem> {
        let Self { front_end, number, .. } = self;
        let options = query.options;
        let query = Query {
            language: front_end.language.and_then(Dialect::named),
            filters: number.own(&options.filters, options.exact),
            skips: number.own(&options.skips, options.exact),
            is_only_run: number.is_first() && front_end.host_test.is_none(),
            failed_before: number.own(&query.failed_before, true),
            ..query
        };
        let mut discovered = query.discover()?;
        let policy = Policy { terms: front_end.terms, most_at_once: front_end.most_at_once };
        discovered.misses.extend(policy.apply(&mut discovered.entries, &engine.registry, &query));
        let mut selection = discovered.filter(&query)?;
        runs::put_off(&mut selection.misses, options);
        selection.settle_warnings(options);
        selection.entries.iter_mut().for_each(|entry| entry.name = number.name_of(&entry.name));
        selection.vanished.iter_mut().for_each(|name| *name = number.name_of(name));
        self.forwarder.borrow_mut().expect(&selection.entries, &engine.registry);
        Ok(selection)
    }

    fn threads(&self, options: &Options) -> Option<usize> {
        // `RUST_TEST_THREADS` is meant for libtest, and cucumber-rs does not read it.
        let typed = options.threads.filter(|_| options.are_threads_from_flag);
        let limit = typed.into_iter().chain(self.front_end.most_at_once).min();
        Some(limit.unwrap_or(DEFAULT_CONCURRENCY).clamp(1, MAX_CONCURRENCY))
    }

    /// Scenarios take turns, unless `--test-threads` asks for threads that run in parallel.
    fn admission(&self, options: &Options) -> Option<Admission> {
        (!options.are_threads_from_flag).then(interleave::admission)
    }

    fn fails_fast(&self) -> bool {
        self.front_end.fails_fast
    }

    fn shares_console(&self) -> bool {
        self.share.is_some()
    }

    fn add_reporters(&self, reporters: &mut Reporters) {
        reporters.add(self.forwarder.borrow().clone());
        self.share.iter().for_each(|share| reporters.add(share.clone()));
    }

    fn help(&self) -> &str {
        &self.help
    }
}
