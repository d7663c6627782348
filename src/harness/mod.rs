//! The test binary: options, trials and the IDE index. Only this folder knows libtest-mimic.

mod discovery;
mod execute;
mod filter;
mod help;
mod ide_index;
mod listing;
mod options;
mod progress;
mod project;
mod property;
mod reporters;
mod session;
mod status;
mod stubs;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use self::discovery::{Discovery, Entry};
use self::execute::Executor;
use self::filter::Filter;
use self::ide_index::IdeIndex;
use self::options::{Mode, Options};
use self::project::Project;
use crate::diagnostic::Problem;
use crate::plan::Criteria;
use crate::property::Generators;
use crate::report::Terminal;
use crate::report::text;
use crate::run::Engine;

/// As libtest exits after a failure or a bad option.
const FAILURE: u8 = 101;

/// What a suite sets in code, beside its steps, hooks and fixtures.
#[derive(Default)]
pub(crate) struct Settings {
    pub features: Vec<PathBuf>,
    pub generators: Generators,
    pub criteria: Criteria,
    pub timeout: Option<Duration>,
    pub ide_index: Option<PathBuf>,
    /// Mistakes in the builder's arguments, which stop the suite at start-up.
    pub problems: Vec<Problem>,
}

pub(crate) fn run(engine: Engine, settings: Settings) -> ExitCode {
    let options = Options::read();
    let terminal = options.as_ref().map(|options| Terminal(options.color)).unwrap_or_default();
    let outcome = options.map_err(|problem| vec![problem]);
    match outcome.and_then(|options| start(Arc::new(engine), settings, options, terminal)) {
        Ok(code) => code,
        Err(problems) => {
            terminal.err(&text::errors(&problems));
            ExitCode::from(FAILURE)
        }
    }
}

fn start(
    engine: Arc<Engine>,
    mut settings: Settings,
    options: Options,
    terminal: Terminal,
) -> Result<ExitCode, Vec<Problem>> {
    if options.mode == Mode::Help {
        terminal.out(&help::text());
        return Ok(ExitCode::SUCCESS);
    }
    check(&engine, &mut settings, &options)?;
    let project = Project::current();
    let (selected, filtered_out) = select(&settings, &options, &project, terminal)?;
    match options.mode {
        Mode::List => listing::trials(&selected, &options),
        Mode::Steps => listing::steps(&selected, &engine.registry, terminal)?,
        Mode::Run | Mode::Help => {
            let Settings { generators, timeout, .. } = settings;
            let executor = Executor { engine, generators, timeout, options, project, terminal };
            return session::run(executor, selected, filtered_out).map_err(|problem| vec![problem]);
        }
    }
    Ok(ExitCode::SUCCESS)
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

/// The trials that the filters pick, and the number of others.
fn select(
    settings: &Settings,
    options: &Options,
    project: &Project,
    terminal: Terminal,
) -> Result<(Vec<Entry>, usize), Vec<Problem>> {
    let has_own_features = options.features.is_empty();
    let roots = project.roots(&settings.features, &options.features);
    let criteria = options.criteria.clone().or(settings.criteria.clone());
    let mut discovery = Discovery { roots, criteria, warnings: Vec::new() };
    let named = options.names_its_trials().then(|| discovery.holding(&options.filters)).flatten();
    let index = settings.ide_index.as_deref().filter(|_| has_own_features);
    let index =
        index.map(|path| IdeIndex::new(path, project)).transpose().map_err(|it| vec![it])?;
    if index.is_none() && options.ide_names {
        let warning = Problem::new("`--ide-names` has no effect on a suite without an IDE index");
        terminal.err(&text::warning(&warning.help("add `.ide_index(path)` to the suite")));
    }
    // A stub's path can depend on any other file, and JSON events need it.
    let entries = match named.filter(|_| index.is_none() || !options.shows_stubs()) {
        Some(entries) => entries,
        None => {
            let mut entries = discovery.all();
            if let Some(index) = index {
                index.update(&mut entries, options, terminal);
            }
            entries
        }
    };
    let total = entries.len();
    let selected = Filter { options, project }.select(entries).map_err(|problem| vec![problem])?;
    let filtered_out = total - selected.len();
    for (path, warning) in discovery.warnings.iter().filter(|_| options.mode != Mode::List) {
        // A file without trials may owe that to what its warnings are about.
        if filtered_out == 0 || selected.iter().any(|entry| entry.path() == Some(path)) {
            terminal.err(&text::warning(warning));
        }
    }
    Ok((selected, filtered_out))
}
