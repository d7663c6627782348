//! Remembers which trials failed or were cut short, for `--last-failed`.
//!
//! Each suite has one file in the target folder, with a line `RUN<tab>TRIAL` for each failure since
//! that trial's last pass. A run adds a line for every trial before it starts, and removes the
//! lines of the passes at its end. So a process that is killed leaves its trials marked. Under
//! nextest many processes edit the file, each while it holds the file's lock.
//!
//! The file is only a convenience, so a target folder that cannot be written fails nothing.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;

use crate::cli::Project;
use crate::text::slug;

/// A trial that stays red remembers only this many of the runs in which it failed.
const MAX_RUNS_OF_A_TRIAL: usize = 20;

pub(crate) struct FailureLog {
    path: PathBuf,
}

impl FailureLog {
    pub fn of(suite: &str, project: &Project) -> Self {
        let package = project.package.canonicalize().unwrap_or_else(|_| project.package.clone());
        let name = slug(&format!("{suite} {}", package.display()));
        Self { path: project.target_folder().join("gherkin-trials/last-failed").join(name) }
    }

    /// Returns each trial that has failed since its last pass, with the ids of those runs.
    pub fn read(&self) -> BTreeMap<String, Vec<String>> {
        let mut failures = BTreeMap::<_, Vec<_>>::new();
        let text = File::open(&self.path).and_then(|mut file| locked_text(&mut file));
        for (run, trial) in text.unwrap_or_default().lines().filter_map(|it| it.split_once('\t')) {
            failures.entry(trial.to_owned()).or_default().push(run.to_owned());
        }
        failures
    }

    pub fn add<'a>(&self, run: &str, trials: impl Iterator<Item = &'a str>) {
        let lines: String = trials.map(|trial| [run, "\t", trial, "\n"].concat()).collect();
        self.edit(|text| text + &lines).ok();
    }

    /// Keeps the lines for which `is_kept` holds. It is given the id of a run and a trial's name.
    pub fn retain(&self, is_kept: impl Fn(&str, &str) -> bool) {
        let retain = |text: String| {
            let mut runs_of = HashMap::new();
            let is_recent = |line: &&str| {
                let Some((_, trial)) = line.split_once('\t').filter(|it| is_kept(it.0, it.1))
                else {
                    return false;
                };
                let runs = runs_of.entry(trial.to_owned()).or_insert(0);
                *runs += 1;
                *runs <= MAX_RUNS_OF_A_TRIAL
            };
            let newest_first: Vec<_> = text.lines().rev().filter(is_recent).collect();
            newest_first.into_iter().rev().flat_map(|line| [line, "\n"]).collect()
        };
        self.edit(retain).ok();
    }

    fn edit(&self, edit: impl FnOnce(String) -> String) -> io::Result<()> {
        self.path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut file =
            File::options().read(true).write(true).create(true).truncate(false).open(&self.path)?;
        let text = edit(locked_text(&mut file)?);
        file.rewind()?;
        file.write_all(text.as_bytes())?;
        file.set_len(text.len() as u64)
    }
}

/// The lock lasts until `file` is closed.
fn locked_text(file: &mut File) -> io::Result<String> {
    file.lock()?;
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
