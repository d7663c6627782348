//! `--merge`: joins the messages files of many processes, and reports them as one run.

mod join;
mod runs;
mod stale;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use self::join::{Joined, join};
use self::runs::Run;
use self::stale::Sifted;
use super::options::{Format, Options};
use super::report_paths::ReportPaths;
use super::reporters;
use crate::diagnostic::Problem;
use crate::report::{Stream, Terminal, text};
use crate::result::{RunInfo, RunResult, Totals, TrialResult};

/// Says whether every trial passed.
pub(super) fn merge(options: &Options, paths: &ReportPaths) -> Result<bool, Vec<Problem>> {
    let folder = options.merge.as_deref().unwrap_or(Path::new("."));
    let terminal = Terminal(options.color);
    let (runs, unreadable) = read(folder).map_err(|problem| vec![problem])?;
    let Sifted { runs, notes, warnings } = stale::leave_out(runs);
    notes.iter().for_each(|note| terminal.err(&format!("note: {note}")));
    if runs.is_empty() && unreadable.is_empty() {
        let problem = Problem::new(format!("{} holds the messages of no run", shown(folder)));
        let help = "run the tests with GHERKIN_MESSAGES set to it, and copy every shard's files in";
        return Err(vec![problem.help(help)]);
    }
    report(join(runs, unreadable, warnings, options.is_strict), options, paths)
}

/// A relative path starts at the package, which is not always where it was typed.
fn shown(folder: &Path) -> String {
    std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned()).display().to_string()
}

/// Also gives an error for each file that does not tell what run it is of.
fn read(folder: &Path) -> Result<(Vec<Run>, Vec<TrialResult>), Problem> {
    let (mut runs, mut unreadable) = (BTreeMap::new(), Vec::new());
    for path in files(folder)? {
        let name = path.strip_prefix(folder).ok().filter(|name| *name != Path::new(""));
        let name = name.unwrap_or(&path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let mut stream = Stream::read(&path);
        match stream.suite.take() {
            Some(suite) => {
                let run = runs.entry(suite.origin.run.clone());
                run.or_insert_with(|| Run::of(&suite.origin)).add(&name, suite, stream);
            }
            None => unreadable.extend(stream.fault.map(|fault| runs::faulty_file(&name, &fault))),
        }
    }
    Ok((runs.into_values().collect(), unreadable))
}

fn files(folder: &Path) -> Result<Vec<PathBuf>, Problem> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name() {
        let entry = entry.map_err(|error| {
            let cause = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
            Problem::new(format!("cannot merge {}: {cause}", shown(error.path().unwrap_or(folder))))
                .help("name the folder that holds the files of `--messages`")
        })?;
        if entry.file_type().is_file() && Stream::may_be_in(entry.path()) {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

fn report(joined: Joined, options: &Options, paths: &ReportPaths) -> Result<bool, Vec<Problem>> {
    let Joined { suite, trials, timing, warnings } = joined;
    let terminal = Terminal(options.color);
    let is_for_people = matches!(options.format, Format::Pretty | Format::Terse);
    let mut reporters = reporters::open(options, paths).map_err(|problem| vec![problem])?;
    let info = RunInfo { trials: trials.len(), suite: Some(suite), warnings };
    let started = reporters.iter_mut().try_for_each(|reporter| reporter.run_started(&info));
    started.map_err(|problem| vec![problem])?;
    let mut totals = Totals::default();
    for trial in trials {
        totals.count(trial.status);
        for reporter in &mut reporters {
            reporter.trial_started(&trial.info);
            reporter.trial_ended(&trial);
        }
        if is_for_people && trial.status.is_failure() {
            terminal.out(&text::named_report(&trial, options.verbose));
        }
    }
    let result = RunResult { totals, timing };
    let problems = reporters.into_iter().filter_map(|mut it| it.run_ended(&result).err());
    let problems: Vec<_> = problems.collect();
    info.warnings.iter().for_each(|warning| terminal.err(&text::warning(warning)));
    if is_for_people {
        terminal.out(&text::merged_totals(totals));
    }
    if problems.is_empty() { Ok(totals.failed == 0) } else { Err(problems) }
}
