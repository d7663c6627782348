//! The test binary: options, discovery, trials and the process. Only it knows libtest-mimic.

mod cut_short;
mod discovery;
mod execute;
mod exit_guard;
mod file_locks;
mod filter;
mod help;
mod ide_index;
mod job;
mod launch;
mod listing;
mod options;
mod progress;
mod project;
mod property;
mod report_paths;
mod reporters;
mod selection;
mod session;
mod shell;
mod signals;
mod status;
mod stubs;
mod turns;
mod warnings;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use self::discovery::IgnoreIf;
use self::execute::Executor;
use self::options::{Mode, Options};
use self::project::Project;
use self::report_paths::ReportPaths;
use self::selection::{Selection, select};
use self::session::Session;
use crate::diagnostic::Problem;
use crate::plan::Criteria;
use crate::property::Generators;
use crate::report::{Terminal, text};
use crate::run::Engine;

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
    /// Mistakes in the builder's arguments, which stop the suite at start-up.
    pub problems: Vec<Problem>,
}

/// Gives the exit status.
pub(crate) fn run(engine: Engine, mut settings: Settings) -> u8 {
    let (mut options, mistake) = Options::read();
    options.threads = options.threads.or(settings.test_threads);
    options.log_level = options.log_level.or(settings.log_level.take());
    let (terminal, is_nextest) = (Terminal(options.color), options.is_nextest);
    let project = Project::current();
    // Before anything else can fail, so that no report of an earlier run is left to look green.
    let paths = match options.mode {
        Mode::Run | Mode::Merge => ReportPaths::claim(&options, &project),
        Mode::List | Mode::Steps | Mode::StepMap | Mode::Help => Ok(ReportPaths::default()),
    };
    let paths = mistake.map_or(paths, Err).map_err(|problem| vec![problem]);
    let status = paths.and_then(|paths| start(engine, settings, options, project, paths));
    let status = status.unwrap_or_else(|problems| {
        terminal.err(&text::errors(&problems));
        FAILURE
    });
    // nextest sees only the exit status, which a `main` that drops ours would make a pass.
    if is_nextest && status != SUCCESS {
        exit_guard::fail_at_exit();
    }
    status
}

fn start(
    engine: Engine,
    mut settings: Settings,
    options: Options,
    project: Project,
    paths: ReportPaths,
) -> Result<u8, Vec<Problem>> {
    let terminal = Terminal(options.color);
    match options.mode {
        Mode::Help => {
            terminal.out(&help::text());
            return Ok(SUCCESS);
        }
        Mode::Merge => {
            let has_passed = reporters::merge(&options, &paths)?;
            return Ok(if has_passed { SUCCESS } else { FAILURE });
        }
        _ => check(&engine, &mut settings, &options)?,
    }
    let selection = select(&settings, &options, &project, terminal);
    let Selection { entries, filtered_out } = selection.map_err(|problem| vec![problem])?;
    match options.mode {
        Mode::List => listing::trials(&entries, &options),
        Mode::Steps => listing::steps(&entries, &engine.registry, terminal)?,
        Mode::StepMap => reporters::step_map(&entries, &engine.registry, &options, &project)?,
        Mode::Run | Mode::Merge | Mode::Help => {
            let (Settings { generators, timeout, .. }, engine) = (settings, Arc::new(engine));
            let executor =
                Executor { engine, generators, timeout, options, project, paths, terminal };
            let session = Session::open(executor, entries, filtered_out);
            if launch::launch(session.map_err(|problem| vec![problem])?)?.failed > 0 {
                return Ok(FAILURE);
            }
        }
    }
    Ok(SUCCESS)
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
