//! The test binary: options, discovery, trials and the process. Only it knows libtest-mimic.

mod cut_short;
mod describe;
mod discovery;
mod execute;
mod exit_guard;
mod failed_start;
mod file_locks;
mod filter;
mod front_end;
mod fuzzing;
mod help;
mod ide_index;
mod job;
mod launch;
mod listing;
mod log_level;
mod options;
mod progress;
mod project;
mod property;
mod report_paths;
mod reporters;
mod runs;
mod selection;
mod session;
mod shell;
mod signals;
mod status;
mod step_map;
mod stubs;
mod tally;
mod terms;
mod turns;
mod warnings;
mod workers;

pub use front_end::{FrontEnd, host_test};
pub use tally::{Counts, Tally};
pub use terms::{BY_NAME, Terms};

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use self::discovery::IgnoreIf;
use self::execute::Executor;
use self::failed_start::FailedStart;
use self::fuzzing::Fuzzing;
use self::options::{Format, Mode, Options};
use self::project::Project;
use self::report_paths::ReportPaths;
use self::selection::{Selection, select};
use self::session::Session;
use self::terms::Policy;
use crate::diagnostic::Problem;
use crate::feature::Dialect;
use crate::plan::Criteria;
use crate::report::{Merge, Terminal, text};
use crate::run::Engine;
use crate::sample::generator::Generators;

const SUCCESS: u8 = 0;
/// As libtest exits after a failure or a bad option.
const FAILURE: u8 = 101;

/// What a suite sets in code, beside its steps, hooks and fixtures.
#[derive(Default)]
pub(crate) struct Settings {
    pub features: Vec<PathBuf>,
    pub generators: Generators,
    pub criteria: Criteria,
    pub ignore_if: Vec<IgnoreIf>,
    pub timeout: Option<Duration>,
    pub test_threads: Option<usize>,
    pub log_level: Option<String>,
    pub ide_index: Option<PathBuf>,
    /// Of the files without a `# language:` line.
    pub language: Option<Arc<Dialect>>,
    /// What a front end adds to `--help`.
    pub help: &'static str,
    pub tally: Option<Arc<Mutex<Tally>>>,
    /// Mistakes in the builder's arguments, which stop the suite at start-up.
    pub problems: Vec<Problem>,
}

/// Gives the exit status.
pub(crate) fn run(engine: Engine, settings: Settings) -> u8 {
    let (options, mistake) = Options::read(std::env::args_os().skip(1));
    PendingRun::new(engine, settings, options, mistake, None).finish()
}

/// A run that has done all but run its trials, which any thread may do.
struct PendingRun {
    next: Result<Next, Vec<Problem>>,
    terminal: Terminal,
    is_nextest: bool,
}

enum Next {
    Exit(u8),
    Launch(Box<Session>),
}

impl PendingRun {
    fn new(
        engine: Engine,
        settings: Settings,
        mut options: Options,
        mistake: Option<Problem>,
        policy: Option<Policy>,
    ) -> Self {
        static SUITES: AtomicUsize = AtomicUsize::new(1);
        options.suite = options.later_run.unwrap_or_else(|| SUITES.fetch_add(1, Ordering::Relaxed));
        options.threads = options.threads.or(settings.test_threads);
        Fuzzing::narrow(&mut options);
        let project = Project::current();
        // Under nextest the filters tell one process's reports from another's.
        options.filters.extend(options.host_test.clone());
        // Before anything else can fail, so that no report of an earlier run is left to look green.
        let (paths, unwritable) = match options.mode {
            Mode::Run | Mode::Merge => ReportPaths::claim(&options, &project),
            Mode::List | Mode::Steps | Mode::StepMap | Mode::Help => Default::default(),
        };
        // For all else, it is the `#[test]` that nextest runs.
        if options.host_test.is_some() {
            (options.filters, options.is_nextest) = (Vec::new(), false);
        }
        let (terminal, is_nextest) = (Terminal(options.color), options.is_nextest);
        let messages = paths.messages.clone().filter(|_| options.mode == Mode::Run);
        let failed_start = messages.map(|path| FailedStart::new(path, &options, &project));
        let next = match mistake.or(unwritable) {
            Some(problem) => Err(vec![problem]),
            None => start(engine, settings, options, project, paths, policy),
        };
        if let (Err(problems), Some(failed_start)) = (&next, failed_start) {
            failed_start.write(problems);
        }
        Self { next, terminal, is_nextest }
    }

    fn has_trials(&self) -> bool {
        matches!(self.next, Ok(Next::Launch(_)))
    }

    /// Gives the exit status.
    fn finish(self) -> u8 {
        let status = self.next.and_then(|next| match next {
            Next::Exit(status) => Ok(status),
            Next::Launch(session) => Ok(status_of(launch::launch(*session)?.failed == 0)),
        });
        let status = status.unwrap_or_else(|problems| {
            self.terminal.err(&text::errors(&problems));
            FAILURE
        });
        // nextest sees only the exit status, which a `main` that drops ours would make a pass.
        if self.is_nextest && status != SUCCESS {
            exit_guard::fail_at_exit();
        }
        status
    }
}

fn status_of(has_passed: bool) -> u8 {
    if has_passed { SUCCESS } else { FAILURE }
}

fn start(
    engine: Engine,
    mut settings: Settings,
    mut options: Options,
    project: Project,
    paths: ReportPaths,
    policy: Option<Policy>,
) -> Result<Next, Vec<Problem>> {
    let terminal = Terminal(options.color);
    match options.mode {
        Mode::Help => {
            terminal.out([&help::text(), settings.help].join("\n\n").trim_end());
            return Ok(Next::Exit(SUCCESS));
        }
        Mode::Merge => {
            let merge = Merge {
                folder: options.merge.as_deref().unwrap_or(Path::new(".")),
                terminal,
                is_strict: options.is_strict,
                is_verbose: options.verbose,
                prints_results: matches!(options.format, Format::Pretty | Format::Terse),
            };
            let reporters = reporters::open(&options, &paths).map_err(|problem| vec![problem])?;
            return Ok(Next::Exit(status_of(merge.run(reporters)?.failed == 0)));
        }
        _ => check(&engine, &mut settings, &options)?,
    }
    let adjust = |entries: &mut [_]| {
        policy.and_then(|policy| policy.apply(entries, &engine.registry, &options, &project))
    };
    let selection = select(&settings, engine.conventions, &options, &project, terminal, adjust);
    let mut selection = selection.map_err(|problem| vec![problem])?;
    let fuzzing = Fuzzing::start(&mut options, &project, &mut selection).map_err(|it| vec![it])?;
    let Selection { entries, filtered_out } = selection;
    match options.mode {
        Mode::List => {
            listing::leave_ignored(&entries, &engine, &options, &project);
            listing::trials(&entries, &options);
        }
        Mode::Steps => step_map::print_usage(&entries, &engine.registry, &project, terminal)?,
        Mode::StepMap => step_map::write(&entries, &engine.registry, &options, &project)?,
        Mode::Run | Mode::Merge | Mode::Help => {
            log_level::apply(&options, settings.log_level.take()).map_err(|it| vec![it])?;
            let (Settings { generators, timeout, tally, .. }, engine) =
                (settings, Arc::new(engine));
            let executor = Executor {
                engine,
                generators,
                timeout,
                options,
                project,
                paths,
                terminal,
                tally,
                fuzzing,
            };
            let session = Session::open(executor, entries, filtered_out);
            return Ok(Next::Launch(Box::new(session.map_err(|problem| vec![problem])?)));
        }
    }
    Ok(Next::Exit(SUCCESS))
}

fn check(engine: &Engine, settings: &mut Settings, options: &Options) -> Result<(), Vec<Problem>> {
    let mut problems = std::mem::take(&mut settings.problems);
    problems.extend(settings.generators.check());
    problems.extend(engine.fixtures.check());
    // One trial pays for one trial: it compiles only the patterns that could match its steps.
    if !options.names_its_trials() {
        problems.extend(engine.registry.check());
    }
    if problems.is_empty() { Ok(()) } else { Err(problems) }
}
