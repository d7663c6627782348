//! `--merge`: joins the messages files of many processes, and reports them as one run.

mod join;
mod runs;
mod stale;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use self::join::{Joined, join};
use self::runs::RunFiles;
use self::stale::Sifted;
use super::{Reporters, Stream, Terminal, text};
use crate::diagnostic::Problem;
use crate::result::{RunInfo, Totals, TrialResult};

/// What `--merge` is asked to do.
pub(crate) struct Merge<'a> {
    /// The folder that holds the messages files, or one such file.
    pub folder: &'a Path,
    pub terminal: Terminal,
    pub is_strict: bool,
    pub is_verbose: bool,
    /// Whether failures and totals are printed. They are not when a program reads standard output.
    pub prints_results: bool,
}

impl Merge<'_> {
    /// Reads the files, and gives `reporters` their results as one run.
    pub fn run(&self, reporters: Reporters) -> Result<Totals, Vec<Problem>> {
        let (runs, unreadable) = read(self.folder).map_err(|problem| vec![problem])?;
        let Sifted { runs, notes, warnings } = stale::leave_out(runs);
        notes.iter().for_each(|note| self.terminal.err(&format!("note: {note}")));
        if runs.is_empty() && unreadable.is_empty() {
            let message = format!("{} holds the messages of no run", shown(self.folder));
            let help =
                "run the tests with GHERKIN_MESSAGES set to it, and copy every shard's files in";
            return Err(vec![Problem::new(message).help(help)]);
        }
        self.report(join(runs, unreadable, warnings, self.is_strict), reporters)
    }

    fn report(&self, joined: Joined, reporters: Reporters) -> Result<Totals, Vec<Problem>> {
        let Joined { suite, trials, timing, warnings } = joined;
        let run = RunInfo { trials: trials.len(), filtered_out: 0, suite: Some(suite), warnings };
        for trial in trials.iter().filter(|it| self.prints_results && it.status.is_failure()) {
            self.terminal.out(&text::named_report(trial, self.is_verbose));
        }
        let totals = reporters.replay(&run, trials, timing)?;
        run.warnings.iter().for_each(|warning| self.terminal.err(&text::warning(warning)));
        if self.prints_results {
            self.terminal.out(&text::merged_totals(totals));
        }
        Ok(totals)
    }
}

/// A relative path starts at the package, which is not always where it was typed.
fn shown(folder: &Path) -> String {
    std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned()).display().to_string()
}

/// Also gives an error for each file that does not tell what run it is of.
fn read(folder: &Path) -> Result<(Vec<RunFiles>, Vec<TrialResult>), Problem> {
    let (mut runs, mut unreadable) = (BTreeMap::new(), Vec::new());
    for path in files(folder)? {
        let name = path.strip_prefix(folder).ok().filter(|name| *name != Path::new(""));
        let name = name.unwrap_or(&path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let mut stream = Stream::read(&path);
        match stream.suite.take() {
            Some(suite) => {
                let run = runs.entry(suite.origin.run.clone());
                run.or_insert_with(|| RunFiles::of(&suite.origin)).add(&name, suite, stream);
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
