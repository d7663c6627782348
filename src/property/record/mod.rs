//! Stored counterexamples, which the next run tries first.
//!
//! A record's file is named after its trial, but it belongs to whichever property has its steps
//! and generators. So it outlives a new title, a move, and another way to select the file.

mod claim;
mod format;

use std::fs;
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

pub(crate) use format::Find;

use self::claim::{Claim, flags_of};
use self::format::Record;
use super::prepared::PreparedProperty;
use crate::atomic_file::write_atomically;
use crate::diagnostic::Problem;
use crate::plan::Case;
use crate::text::slug;

const FOLDER: &str = ".gherkin-trials/failures";

/// The records of one test target.
#[derive(Clone)]
pub(crate) struct Store {
    pub package: PathBuf,
    pub target: String,
}

/// The place of one record of one trial.
#[derive(Clone)]
pub(crate) struct RecordFile {
    package: PathBuf,
    id: String,
    feature_file: String,
    /// The path under the package.
    pub shown: String,
}

/// A record that fits its property.
pub(crate) struct StoredFind {
    pub find: Find,
    pub file: RecordFile,
    /// Another property may own it, so it stays even if it passes.
    pub is_shared: bool,
}

/// What a trial has in the store.
pub(crate) struct Records {
    pub stored: Vec<StoredFind>,
    /// The place of the trial's first record.
    first: RecordFile,
    /// The paths that held a file when the trial started.
    taken: Vec<String>,
    /// How many places have been handed out since.
    handed_out: AtomicUsize,
}

impl Records {
    /// Returns a place that was free when the trial started, and another one at each call.
    pub fn new_file(&self) -> RecordFile {
        let numbered = (2..).map(|number| shown_path(&format!("{} #{number}", self.first.id)));
        let all = std::iter::once(self.first.shown.clone()).chain(numbered);
        let mut free = all.filter(|shown| !self.taken.contains(shown));
        let shown = free.nth(self.handed_out.fetch_add(1, Ordering::Relaxed)).unwrap_or_default();
        RecordFile { shown, ..self.first.clone() }
    }
}

impl Store {
    pub fn open(
        &self,
        trial: &str,
        property: &PreparedProperty,
        warnings: &mut Vec<Problem>,
    ) -> Records {
        let case = &property.case;
        let files = self.files();
        let taken = files.iter().map(|(shown, _)| shown.clone()).collect();
        let first = RecordFile {
            package: self.package.clone(),
            id: self.id(trial),
            feature_file: self.feature_file(case),
            shown: shown_path(&self.id(trial)),
        };
        let mut stored = Vec::new();
        for (shown, record) in files {
            let claim = record.as_ref().ok().and_then(|record| self.claim(record, trial, case));
            let is_shared = claim == Some(Claim::Doubtful);
            let find = match record {
                Ok(record) if claim.is_some() => {
                    record.find(property).map_err(|cause| format!("{cause} ({})", record.summary()))
                }
                Err(cause) if shown == first.shown => Err(cause),
                _ => continue,
            };
            match find {
                Ok(find) => {
                    let file = RecordFile { shown, ..first.clone() };
                    stored.push(StoredFind { find, file, is_shared });
                }
                Err(cause) => warnings.push(unusable(&shown, &cause)),
            }
        }
        Records { stored, first, taken, handed_out: AtomicUsize::new(0) }
    }

    /// A warning for each record that none of `trials`, which are all of the suite's, would replay.
    pub fn orphans(&self, trials: &[(&str, &Case)]) -> Vec<Problem> {
        let orphan = |(shown, record): (String, Result<Record, String>)| {
            let record = match record {
                Ok(record) => record,
                // A trial tells of the one that has its name.
                Err(_) if trials.iter().any(|(it, _)| shown_path(&self.id(it)) == shown) => {
                    return None;
                }
                Err(cause) => return Some(unusable(&shown, &cause)),
            };
            // Another suite in this binary may read other files, or run later.
            let is_of_suite = record.feature_file.as_ref().is_none_or(|file| {
                !self.package.join(file).exists()
                    || trials.iter().any(|(_, case)| self.feature_file(case) == *file)
            });
            let name =
                self.trial_of(&record).filter(|name| is_of_suite && !name.contains(" [run "))?;
            if trials.iter().any(|(trial, case)| self.claim(&record, trial, case).is_some()) {
                return None;
            }
            let message = format!(
                "the failure record {shown} fits no trial; it was stored for `{name}`, with {}",
                record.summary()
            );
            let help = "the steps or generators changed; keep its values as a row, or delete it";
            Some(Problem::new(message).help(help))
        };
        self.files().into_iter().filter_map(orphan).collect()
    }

    /// Each file's path under the package, with its record or what is wrong with it.
    fn files(&self) -> Vec<(String, Result<Record, String>)> {
        let entries = fs::read_dir(self.package.join(FOLDER)).into_iter().flatten().flatten();
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        let mut names: Vec<_> = names.filter(|name| name.ends_with(".json")).collect();
        names.sort_unstable();
        let read = |name| {
            let shown = format!("{FOLDER}/{name}");
            match fs::read_to_string(self.package.join(&shown)) {
                Ok(text) => Some((shown, Record::parse(text.trim_start_matches('\u{feff}')))),
                // Another trial has just dropped it.
                Err(error) if error.kind() == ErrorKind::NotFound => None,
                Err(error) => Some((shown, Err(error.to_string()))),
            }
        };
        names.into_iter().filter_map(read).collect()
    }

    fn id(&self, trial: &str) -> String {
        format!("{}::{trial}", self.target)
    }

    fn trial_of<'a>(&self, record: &'a Record) -> Option<&'a str> {
        record.scenario_id.strip_prefix(&self.target)?.strip_prefix("::")
    }

    fn feature_file(&self, case: &Case) -> String {
        let path = &case.document.source.path;
        let relative = path.strip_prefix(&self.package).unwrap_or(path);
        relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }

    fn claim(&self, record: &Record, trial: &str, case: &Case) -> Option<Claim> {
        let name = self.trial_of(record).filter(|name| flags_of(name) == flags_of(trial))?;
        let file = record.feature_file.as_ref().filter(|file| **file != self.feature_file(case));
        let elsewhere = file.map(|file| self.package.join(file));
        claim::of(record, name, elsewhere.as_deref(), trial, case)
    }
}

impl RecordFile {
    pub(crate) fn write(&self, find: &Find, property: &PreparedProperty) -> Result<(), Problem> {
        let record = Record::new(find, property, &self.id, &self.feature_file);
        let text = serde_json::to_string_pretty(&record).map_err(io::Error::from);
        let path = self.package.join(&self.shown);
        let written = text.and_then(|text| write_atomically(&path, (text + "\n").as_bytes()));
        written.map_err(|error| cannot("write", &self.shown, &error))
    }

    pub fn remove(&self) -> Result<(), Problem> {
        match fs::remove_file(self.package.join(&self.shown)) {
            Err(error) if error.kind() != ErrorKind::NotFound => {
                Err(cannot("remove", &self.shown, &error))
            }
            _ => Ok(()),
        }
    }
}

fn shown_path(id: &str) -> String {
    format!("{FOLDER}/{}.json", slug(id))
}

pub(crate) fn unusable(shown: &str, cause: &str) -> Problem {
    Problem::new(format!("cannot use the failure record {shown}: {cause}"))
        .help("it is left as it is; delete it if it is of no more use")
}

fn cannot(verb: &str, shown: &str, error: &io::Error) -> Problem {
    Problem::new(format!("cannot {verb} the failure record {shown}: {error}"))
        .help("make its folder writable, or pass `--no-replay`")
}
