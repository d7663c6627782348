//! Stored counterexamples, which the next run tries first.
//!
//! A record's file is named after its trial, but it belongs to whichever property has its steps
//! and generators. So it outlives a new title, a move, and a new name for the test target.

mod folder;
mod format;
mod owner;
mod ownership;

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

pub(crate) use format::Find;

use self::folder::{FOLDER, Folder};
use self::format::Record;
use self::owner::Owner;
use self::ownership::{Ownership, ownership};
use super::prepared::PreparedProperty;
use super::worker::Assignment;
use crate::atomic_file::write_atomically;
use crate::diagnostic::Problem;
use crate::plan::Case;
use crate::text::slug;

/// Where one test target stores its records and its corpus.
#[derive(Clone)]
pub(crate) struct Store {
    pub package: PathBuf,
    pub target: String,
    /// Returns the crate names of a package's targets, or `None` if it has no manifest at hand.
    pub targets_of: fn(&Path) -> Option<Vec<String>>,
}

/// Names the file of one failure record of one trial.
#[derive(Clone)]
pub(crate) struct RecordFile {
    package: PathBuf,
    owner: Owner,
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
pub(super) struct Records {
    pub stored: Vec<StoredFind>,
    /// The trial's record files are numbered from 1, and this is the first.
    first: RecordFile,
    /// This is the first number that was free when the trial started.
    first_free: usize,
    next: AtomicUsize,
}

impl Records {
    /// Returns a file for a new record, and a different one at each call.
    ///
    /// Processes that run one trial at the same time get the same first file, so that they leave
    /// one record of a bug and not one each.
    pub fn new_file(&self) -> RecordFile {
        loop {
            let number = self.next.fetch_add(1, Ordering::Relaxed);
            let file = self.first.numbered(number);
            if number == self.first_free || !file.exists() {
                return file;
            }
        }
    }
}

impl Store {
    /// Also returns a warning for each record of the trial that cannot be used.
    pub(super) fn open(&self, trial: &str, property: &PreparedProperty) -> (Records, Vec<Problem>) {
        let case = &property.case;
        let folder = Folder::of(self);
        let first = self.first_file(trial, case);
        let unreadable = folder.unreadable.iter().filter(|(shown, _)| *shown == first.shown);
        let mut warnings: Vec<_> =
            unreadable.map(|(shown, cause)| unusable(shown, cause)).collect();
        let mut stored = Vec::new();
        for filed in folder.fitting(case) {
            let file = RecordFile { shown: filed.shown.clone(), ..first.clone() };
            // Another trial may have dropped it since the folder was read.
            let Some(ownership) = ownership(filed, trial, case, self).filter(|_| file.exists())
            else {
                continue;
            };
            let is_shared = ownership == Ownership::Shared;
            match filed.record.find(property) {
                Ok(find) => stored.push(StoredFind { find, file, is_shared }),
                Err(cause) => {
                    let cause = format!("{cause} ({})", filed.record.summary());
                    warnings.push(unusable(&filed.shown, &cause));
                }
            }
        }
        let first_free = (1..).find(|number| !first.numbered(*number).exists()).unwrap_or(1);
        // Another process that runs this trial may have stored a record since the folder was read.
        let taken = (1..first_free).map(|number| first.numbered(number));
        for file in taken.filter(|file| !folder.paths.contains(&file.shown)) {
            let find = file.read().and_then(|record| record.find(property).ok());
            stored.extend(find.map(|find| StoredFind { find, file, is_shared: true }));
        }
        // Crashes come first, since shrinking another failure could trigger them again.
        stored.sort_by_key(|stored| !stored.find.ends_process);
        (Records { stored, first, first_free, next: AtomicUsize::new(first_free) }, warnings)
    }

    /// Warns of each record and corpus that none of `trials`, which are all of the suite's, uses.
    pub fn orphans(&self, trials: &[(&str, &Case)]) -> Vec<Problem> {
        let folder = Folder::of(self);
        let mut warnings = Vec::new();
        for (shown, cause) in &folder.unreadable {
            // A trial warns of its own unreadable record when it runs.
            if !trials.iter().any(|(trial, _)| path_of(&self.id(trial)) == *shown) {
                warnings.push(unusable(shown, cause));
            }
        }
        let mut unclaimed: Vec<_> = folder.records.iter().map(Some).collect();
        for (trial, case) in trials {
            for filed in folder.fitting(case) {
                unclaimed[filed.index]
                    .take_if(|filed| ownership(filed, trial, case, self).is_some());
            }
        }
        for filed in unclaimed.into_iter().flatten() {
            // Another suite in this binary may read other files, or run later.
            let is_of_these_files = filed.record.owner.feature_file.as_deref().is_none_or(|file| {
                !self.package.join(file).exists()
                    || trials.iter().any(|(_, case)| self.feature_file(case) == file)
            });
            if is_of_these_files && filed.name.run == 1 && !filed.is_of_unknown_target {
                let message = format!(
                    "the failure record {} fits no trial; it was stored for `{}`, with {}",
                    filed.shown,
                    filed.name.trial,
                    filed.record.summary()
                );
                let help =
                    "the steps or generators changed; keep its values as a row, or delete it";
                warnings.push(Problem::new(message).help(help));
            }
        }
        warnings.extend(super::corpus::orphans(self, trials));
        warnings
    }

    fn first_file(&self, trial: &str, case: &Case) -> RecordFile {
        let owner = Owner::new(self.id(trial), self.feature_file(case), case);
        RecordFile { package: self.package.clone(), shown: path_of(&self.id(trial)), owner }
    }

    pub(super) fn id(&self, trial: &str) -> String {
        format!("{}::{trial}", self.target)
    }

    fn feature_file(&self, case: &Case) -> String {
        let path = &case.document.source.path;
        let relative = path.strip_prefix(&self.package).unwrap_or(path);
        relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }
}

impl RecordFile {
    /// Returns the file with this number. Each fuzzing worker has its own series, so none collide.
    fn numbered(&self, number: usize) -> Self {
        let id = &self.owner.scenario_id;
        let name = match Assignment::of_this_process().map_or(0, |worker| worker.number) {
            0 if number == 1 => id.clone(),
            0 => format!("{id} #{number}"),
            worker => format!("{id} #{worker}-{number}"),
        };
        Self { shown: path_of(&name), ..self.clone() }
    }

    fn exists(&self) -> bool {
        self.package.join(&self.shown).exists()
    }

    fn read(&self) -> Option<Record> {
        Record::parse(&fs::read_to_string(self.package.join(&self.shown)).ok()?).ok()
    }

    pub fn write(&self, find: &Find, property: &PreparedProperty) -> Result<(), Problem> {
        let record = Record::new(find, property, self.owner.clone());
        let text = serde_json::to_string_pretty(&record).map_err(io::Error::from);
        let path = self.package.join(&self.shown);
        let written = text.and_then(|text| write_atomically(&path, (text + "\n").as_bytes()));
        written.map_err(|error| self.cannot("write", &error))
    }

    pub fn remove(&self) -> Result<(), Problem> {
        match fs::remove_file(self.package.join(&self.shown)) {
            Err(error) if error.kind() != ErrorKind::NotFound => Err(self.cannot("remove", &error)),
            _ => Ok(()),
        }
    }

    fn cannot(&self, verb: &str, error: &io::Error) -> Problem {
        Problem::new(format!("cannot {verb} the failure record {}: {error}", self.shown))
            .help("make its folder writable, or pass `--no-replay`")
    }
}

fn path_of(name: &str) -> String {
    format!("{FOLDER}/{}.json", slug(name))
}

pub(super) fn unusable(shown: &str, cause: &str) -> Problem {
    Problem::new(format!("cannot use the failure record {shown}: {cause}"))
        .help("it is left as it is; delete it if it is of no more use")
}
