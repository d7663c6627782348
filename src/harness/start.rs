//! Takes a suite from its options to its exit status.

use std::path::Path;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use super::dispatch::{Admission, Dispatcher, Schedule};
use super::invocation::Invocation;
use super::reports::{self, FailedStart, RememberFailures, ReportPaths};
use super::status::{self, FAILURE, SUCCESS};
use super::trial::{Executor, Manner, workers};
use super::{listing, log_level, process, step_map};
use crate::cli::{self, Format, Host, Mode, Options};
use crate::diagnostic::Problem;
use crate::report::{Merge, Reporters, Terminal, text};
use crate::run::Engine;
use crate::sample::Generators;
use crate::select::{Query, Selection, Sources};

/// What a suite sets in code, beside its steps, hooks and fixtures.
#[derive(Default)]
pub(crate) struct Settings {
    pub sources: Sources,
    pub generators: Generators,
    pub timeout: Option<Duration>,
    pub test_threads: Option<usize>,
    pub log_level: Option<String>,
    pub captures_output: bool,
    pub leaves_signals: bool,
    /// These mistakes in the builder's arguments stop the suite at start-up.
    pub problems: Vec<Problem>,
}

/// Lets another crate's API, such as the cucumber-rs one, change how the engine runs a suite.
///
/// Each method's default is what a native suite does.
pub(super) trait Adapter {
    fn select(&self, query: Query, _: &Engine) -> Result<Selection, Problem> {
        let mut selection = query.discover()?.filter(&query)?;
        selection.settle_warnings(query.options);
        Ok(selection)
    }

    /// Returns how many trials may be under way at once, if the options do not decide that.
    fn threads(&self, _: &Options) -> Option<usize> {
        None
    }

    fn admission(&self, _: &Options) -> Option<Admission> {
        None
    }

    fn fails_fast(&self) -> bool {
        false
    }

    /// Says whether other runs print to the same console. Then this one prints only whole lines,
    /// and leaves the total to the adapter.
    fn shares_console(&self) -> bool {
        false
    }

    fn add_reporters(&self, _: &mut Reporters) {}

    /// Returns what `--help` adds after our own options.
    fn help(&self) -> &str {
        ""
    }
}

struct Native;

impl Adapter for Native {}

/// Does what the command line asks of a native suite, and returns the exit status.
pub(crate) fn run(engine: Engine, settings: Settings) -> u8 {
    let (options, mistake) = Options::read(std::env::args_os().skip(1), Host::of_main());
    PendingRun::new(engine, settings, Invocation::new(options), mistake, &Native).finish()
}

/// Holds a run that is fully prepared. Any thread may then run its trials.
pub(super) struct PendingRun {
    next: Result<Next, Vec<Problem>>,
    invocation: Arc<Invocation>,
}

enum Next {
    Exit(u8),
    RunTrials(Box<Dispatcher>),
}

impl PendingRun {
    /// `mistake` is the first one in the options.
    pub fn new(
        engine: Engine,
        settings: Settings,
        invocation: Invocation,
        mistake: Option<Problem>,
        adapter: &dyn Adapter,
    ) -> Self {
        let invocation = Arc::new(invocation);
        // This comes before anything can fail, so that no old report is left to look green.
        let (paths, unwritable) = ReportPaths::claim(&invocation);
        let failed_start = FailedStart::prepare(&paths, &invocation);
        let next = match mistake.or(unwritable) {
            Some(problem) => Err(vec![problem]),
            None => start(engine, settings, &invocation, &paths, adapter),
        };
        if let (Err(problems), Some(failed_start)) = (&next, failed_start) {
            failed_start.write(problems);
        }
        Self { next, invocation }
    }

    #[cfg(feature = "__drop-in")]
    pub fn has_trials(&self) -> bool {
        matches!(self.next, Ok(Next::RunTrials(_)))
    }

    /// Returns why the run cannot start, if that is so.
    #[cfg(feature = "__drop-in")]
    pub fn problems(&self) -> Option<&[Problem]> {
        self.next.as_ref().err().map(Vec::as_slice)
    }

    /// Returns the exit status.
    pub fn finish(self) -> u8 {
        let status = self.next.and_then(|next| match next {
            Next::Exit(status) => Ok(status),
            Next::RunTrials(dispatcher) => Ok(status::of_verdict(dispatcher.run()?.failed == 0)),
        });
        let status = status.unwrap_or_else(|problems| {
            self.invocation.terminal.err(&text::errors(&problems));
            FAILURE
        });
        // nextest sees only the exit status, and a `main` that drops ours would make it a pass.
        if self.invocation.options.host.is_nextest() && status != SUCCESS {
            process::fail_at_exit();
        }
        status
    }
}

fn start(
    engine: Engine,
    settings: Settings,
    invocation: &Arc<Invocation>,
    paths: &ReportPaths,
    adapter: &dyn Adapter,
) -> Result<Next, Vec<Problem>> {
    let Invocation { options, project, terminal, .. } = &**invocation;
    let select = || {
        check_suite(&engine, &settings, options)?;
        let failed_before = invocation.failure_log().read().into_keys().collect();
        let query =
            Query::new(&settings.sources, engine.conventions, options, project, failed_before);
        adapter.select(query, &engine).map_err(|problem| vec![problem])
    };
    match &options.mode {
        Mode::Help => terminal.out([&cli::help(), adapter.help()].join("\n\n").trim_end()),
        Mode::Merge(folder) => return merge(folder, options, paths).map(Next::Exit),
        Mode::List => listing::list(&select()?.entries, &engine, invocation),
        Mode::Steps => step_map::print_usage(&select()?.entries, &engine.registry, invocation)?,
        Mode::StepMap(to) => step_map::write(to, &select()?.entries, &engine.registry, invocation)?,
        Mode::Run => {
            let selection = select()?;
            let dispatcher = prepare_run(selection, engine, settings, invocation, paths, adapter);
            return Ok(Next::RunTrials(Box::new(dispatcher.map_err(|problem| vec![problem])?)));
        }
    }
    Ok(Next::Exit(SUCCESS))
}

fn check_suite(
    engine: &Engine,
    settings: &Settings,
    options: &Options,
) -> Result<(), Vec<Problem>> {
    let mut problems = settings.problems.clone();
    problems.extend(settings.generators.check());
    problems.extend(engine.fixtures.check());
    // A run of named trials compiles only the patterns that could match their steps.
    if !options.names_its_trials() {
        problems.extend(engine.registry.check());
    }
    if problems.is_empty() { Ok(()) } else { Err(problems) }
}

fn merge(folder: &Path, options: &Options, paths: &ReportPaths) -> Result<u8, Vec<Problem>> {
    let merge = Merge {
        folder,
        meta: &options.meta,
        terminal: Terminal(options.color),
        is_strict: options.is_strict,
        is_verbose: options.verbose,
        prints_results: options.format.is_for_people(),
    };
    let reporters = reports::open(options, paths).map_err(|problem| vec![problem])?;
    Ok(status::of_verdict(merge.run(reporters)?.failed == 0))
}

fn prepare_run(
    mut selection: Selection,
    engine: Engine,
    settings: Settings,
    invocation: &Arc<Invocation>,
    paths: &ReportPaths,
    adapter: &dyn Adapter,
) -> Result<Dispatcher, Problem> {
    let options = &invocation.options;
    let asked_threads = adapter.threads(options).or(options.threads).or(settings.test_threads);
    let supervisor = workers::supervisor(&mut selection, asked_threads, invocation)?;
    log_level::apply(options, settings.log_level)?;
    check_that_nextest_runs_something(&selection, options)?;

    // Under `--fuzz` the properties take turns, and each gets the threads as its workers.
    let threads = if supervisor.is_some() { 1 } else { threads_for(&selection, asked_threads) };
    let schedule = Schedule {
        threads,
        fails_fast: options.fail_fast || adapter.fails_fast(),
        handles_signals: !settings.leaves_signals,
        // Inside a `#[test]`, the streams are those of all the other tests too.
        captures_output: options.capture.unwrap_or(settings.captures_output)
            && options.host.test_function().is_none(),
        omits_total: adapter.shares_console(),
        admission: adapter.admission(options),
    };

    let mut reporters = reports::open(options, paths)?;
    adapter.add_reporters(&mut reporters);
    workers::prepare_worker(options, &mut reporters);
    let run = reports::run_info(&selection, &engine, invocation, reporters.documents_the_suite());
    reporters.start(&run)?;
    if !options.dry_run && options.host.assignment().is_none() {
        reporters.add(RememberFailures::begin(&selection, &run.suite.origin.run, invocation));
    }

    let executor = Executor {
        engine: Arc::new(engine),
        generators: settings.generators,
        default_timeout: settings.timeout,
        invocation: Arc::clone(invocation),
        supervisor,
        manner: Manner {
            is_detailed: reporters.wants_details(),
            owner: reporters.documents_the_suite().then(|| run.suite.origin.owner()),
            has_open_line: threads == 1
                && options.format == Format::Pretty
                && !options.live
                && !adapter.shares_console()
                && options.host.test_function().is_none(),
            is_alone: threads == 1,
        },
    };
    Ok(Dispatcher::new(executor, schedule, selection.entries, selection.filtered_out, reporters))
}

fn threads_for(selection: &Selection, asked: Option<usize>) -> usize {
    let cores = || thread::available_parallelism().map_or(1, usize::from);
    match selection.entries.len() {
        0 | 1 => 1,
        trials => asked.unwrap_or_else(cores).min(trials),
    }
}

/// nextest would show a pass for a process in which no trial ran.
fn check_that_nextest_runs_something(
    selection: &Selection,
    options: &Options,
) -> Result<(), Problem> {
    let runs_something = selection.entries.iter().any(|it| it.reason_to_skip(options).is_none());
    if runs_something || !options.host.is_nextest() {
        return Ok(());
    }
    let message = format!("no trial to run is named `{}`", options.filters.join("`, `"));
    Err(Problem::new(message).help("if a feature file changed during the run, run again"))
}
