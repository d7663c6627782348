//! Picks the reports that the options ask for. A new format is one more line in [`open`].

use super::discovery::Entry;
use super::execute::Executor;
use super::options::{Format, Options};
use super::project::Project;
use super::report_paths::ReportPaths;
use crate::diagnostic::Problem;
use crate::report::{Console, Destination, Events, Junit, LogFile, Reporter, ReservedStdout};
use crate::result::{RunInfo, ScenarioInfo, TrialInfo};
use crate::step::Registry;

pub(super) fn open(executor: &Executor) -> Result<Vec<Box<dyn Reporter>>, Problem> {
    let Executor { options, terminal, paths, .. } = executor;
    let mut reporters: Vec<Box<dyn Reporter>> = Vec::new();
    reporters.push(Box::new(match options.format {
        Format::Pretty | Format::Terse => {
            Console::new(*terminal, options.verbose, options.report_time)
        }
        Format::Json | Format::Junit => Console::warnings_only(*terminal),
    }));
    if options.format == Format::Json {
        reporters.push(Box::new(Events::new(stdout()?, options.verbose)));
    }
    if options.format == Format::Junit {
        reporters.push(Box::new(Junit::new(Destination::Stdout(stdout()?))));
    }
    if let Some(path) = &paths.logfile {
        reporters.push(Box::new(LogFile::new(Destination::File(path.clone()))));
    }
    if let Some(path) = &paths.junit {
        reporters.push(Box::new(Junit::new(Destination::File(path.clone()))));
    }
    if let Some(tally) = &executor.tally {
        reporters.push(Box::new(tally.clone()));
    }
    Ok(reporters)
}

fn stdout() -> Result<ReservedStdout, Problem> {
    ReservedStdout::take().map_err(|error| {
        Problem::new(format!("cannot reserve standard output: {error}")).help("use `--junit`")
    })
}

pub(super) fn run_info(_executor: &Executor, entries: &[Entry]) -> RunInfo {
    RunInfo { trials: entries.len() }
}

pub(super) fn trial_info(
    executor: &Executor,
    number: usize,
    entry: &Entry,
    is_detailed: bool,
) -> TrialInfo {
    let path = entry.path().filter(|_| is_detailed);
    TrialInfo {
        number,
        name: entry.name.clone(),
        stub: entry.stub.clone(),
        file: path.map(|path| executor.project.portable(path)),
        scenario: entry.case().filter(|_| is_detailed).map(ScenarioInfo::of),
    }
}

/// `--merge`. Says whether every trial passed.
pub(super) fn merge(_options: &Options, _paths: &ReportPaths) -> Result<bool, Vec<Problem>> {
    Err(vec![Problem::new("`--merge` is not built yet")])
}

pub(super) fn step_map(
    _entries: &[Entry],
    _registry: &Registry,
    _options: &Options,
    _project: &Project,
) -> Result<(), Vec<Problem>> {
    Err(vec![Problem::new("`--step-map` is not built yet")])
}
