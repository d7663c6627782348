//! Keeps the checked-in file of stubs in step with the feature files.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::entry::{Subject, TrialEntry};
use super::stubs::{self, FIRST_LINE};
use crate::atomic_file::write_atomically;
use crate::cli::{Mode, Options, Project, is_ci};
use crate::diagnostic::Problem;
use crate::report::Terminal;

/// The name of the trial that rewrites a stale index.
const TRIAL: &str = "[IDE index]";

pub(super) struct IdeIndex<'a> {
    path: PathBuf,
    /// The test target declares the index as a module of this name.
    module: String,
    project: &'a Project,
}

/// An index whose file may differ from what the feature files call for.
pub(crate) struct StaleIndex {
    path: PathBuf,
    shown: String,
    wanted: String,
}

impl<'a> IdeIndex<'a> {
    pub fn new(path: &Path, project: &'a Project) -> Result<Self, Problem> {
        let named = if path.ends_with("mod.rs") { path.parent().unwrap_or(path) } else { path };
        let module = named.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        if path.extension().is_none_or(|it| it != "rs") || stubs::identifier(&module) != module {
            let message = format!("the IDE index {} is not named as a module is", path.display());
            return Err(Problem::new(message).help("use a name such as `tests/bdd/scenarios.rs`"));
        }
        Ok(Self { path: project.package.join(path), module, project })
    }

    /// Gives each of the suite's entries its stub. If the file is stale, this either rewrites it or
    /// adds a trial that will.
    pub fn update(&self, entries: &mut Vec<TrialEntry>, options: &Options, terminal: Terminal) {
        let wanted = stubs::assign(&self.module, entries, self.project);
        let index = StaleIndex {
            path: self.path.clone(),
            shown: self.project.portable(&self.path),
            wanted,
        };
        // nextest may ask for the trial after another process has done its work.
        if index.is_current() && !options.filters.iter().any(|filter| filter == TRIAL) {
            return;
        }
        // Under nextest a process only lists, which writes nothing, or runs one trial. So the
        // rewriting has to be a trial there. In CI it is one so that it can fail.
        let is_a_trial = options.host.is_nextest() || is_ci();
        match options.mode {
            Mode::Run if !is_a_trial && index.rewrite().is_ok() => {
                terminal.err(&format!("rewrote the IDE index {}", index.shown));
            }
            Mode::List if !is_a_trial => {}
            _ => entries.push(TrialEntry::new(TRIAL.into(), Subject::StaleIndex(index))),
        }
    }
}

impl StaleIndex {
    /// Compares line by line, since Git may have changed the line ends.
    fn is_current(&self) -> bool {
        fs::read_to_string(&self.path).is_ok_and(|text| text.lines().eq(self.wanted.lines()))
    }

    pub fn rewrite(&self) -> Result<(), Problem> {
        let problem = |cause: &str| Problem::new(format!("the IDE index {} {cause}", self.shown));
        if self.is_current() {
            return Ok(());
        }
        if is_ci() {
            return Err(
                problem("is stale").help("run the tests without `CI` set, and commit the file")
            );
        }
        let is_ours = match fs::read_to_string(&self.path) {
            Ok(text) => text.trim().is_empty() || text.contains(FIRST_LINE),
            Err(error) => error.kind() == ErrorKind::NotFound,
        };
        if !is_ours {
            let problem = problem("would replace a file that gherkin-trials did not write");
            return Err(problem.help("give `.ide_index` another path, or delete that file"));
        }
        write_atomically(&self.path, self.wanted.as_bytes()).map_err(|error| {
            problem(&format!("cannot be written: {error}")).help("check its permissions")
        })
    }
}
