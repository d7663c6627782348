//! Defines the task that a parent gives a worker process, and the files in which the worker
//! answers.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{env, fs, io, thread};

use serde::{Deserialize, Serialize};

use super::group;
use crate::atomic_file::write_atomically;
use crate::property::journal::{Journal, JournalEntry};
use crate::result::TrialResult;
use crate::sample::StoredRow;

/// This variable names the file of a worker's assignment.
pub(super) const VARIABLE: &str = "GHERKIN_TRIALS_ASSIGNMENT";

/// An orphaned worker gets this long to finish its sample, and then to tear down.
const MAX_SAMPLE_TIME_ALONE: Duration = Duration::from_millis(300);
const MAX_TEARDOWN_TIME_ALONE: Duration = Duration::from_secs(8);
const POLL: Duration = Duration::from_millis(100);

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Assignment {
    /// The name of the one trial to run.
    pub trial: String,
    pub task: Task,
    /// The parent's folder for the files of all its workers.
    pub folder: PathBuf,
    /// This tells the worker apart from the others that run at the same time.
    pub number: usize,
    pub(super) parent: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Task {
    RunSample(SampleTask),
    Search(SearchTask),
}

/// One sample to run, only to see whether it ends the process or hangs.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SampleTask {
    pub(in crate::property) sample: StoredRow,
    /// The timeout for a scenario that has none of its own.
    pub(in crate::property) timeout: Option<Duration>,
}

/// One worker's part of a coverage-guided search.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SearchTask {
    /// With no time at all, the worker only replays the stored failures.
    pub time: Duration,
    /// How many earlier rounds of this search were ended by a crash.
    pub round: u64,
    /// The crates of the workspace, or `None` if optimisation has mixed their code with others'.
    pub own_crates: Option<Vec<String>>,
}

impl Assignment {
    /// Returns `None` unless this process is a worker.
    pub fn of_this_process() -> Option<&'static Self> {
        static OWN: LazyLock<Option<Assignment>> =
            LazyLock::new(|| serde_json::from_slice(&fs::read(env::var_os(VARIABLE)?).ok()?).ok());
        OWN.as_ref()
    }

    /// Says whether only the way in which the process ends matters, and not its reports.
    pub fn is_single_sample(&self) -> bool {
        matches!(self.task, Task::RunSample(_))
    }

    /// Returns the path of one of this worker's files.
    pub fn file(&self, kind: &str) -> PathBuf {
        self.folder.join(format!("{kind}-{}", self.number))
    }

    pub(super) fn write(&self) -> io::Result<PathBuf> {
        let path = self.file("assignment");
        fs::write(&path, serde_json::to_vec(self)?).map(|()| path)
    }

    /// Opens the worker's journal, and makes sure that the worker will not outlive its parent.
    pub fn begin(&'static self) -> io::Result<Journal> {
        thread::Builder::new().spawn(|| self.end_after_parent())?;
        Journal::for_parent(&self.file("journal"))
    }

    pub(super) fn journal_entry(&self) -> Option<JournalEntry> {
        JournalEntry::read(&self.file("journal"))
    }

    /// Says whether the parent has died, or has stopped waiting and removed its folder.
    pub fn is_abandoned(&self) -> bool {
        group::has_lost_parent(self.parent) || !self.folder.exists()
    }

    fn end_after_parent(&self) {
        while !self.is_abandoned() {
            thread::sleep(POLL);
        }
        let alone_since = Instant::now();
        thread::sleep(MAX_SAMPLE_TIME_ALONE);
        if self.journal_entry().is_none_or(|entry| entry.given.is_none()) {
            thread::sleep(MAX_TEARDOWN_TIME_ALONE.saturating_sub(alone_since.elapsed()));
        }
        self.clean_up();
    }

    /// Does what the parent would have done once the worker had ended.
    fn clean_up(&self) -> ! {
        fs::remove_dir_all(&self.folder).ok();
        group::kill_own()
    }

    /// Hands the result of the trial, which is torn down by now, to the parent.
    pub fn hand_over(&self, result: &TrialResult) {
        if self.is_abandoned() {
            self.clean_up();
        }
        // If the result cannot be written, the parent reports that it is missing.
        if let Ok(json) = serde_json::to_vec(result) {
            write_atomically(&self.file("result"), &json).ok();
        }
    }

    /// Has the parent print `line` for the user, who sees nothing of the worker's own output.
    pub fn tell(&self, line: &str) {
        let file = File::options().append(true).create(true).open(self.file("news"));
        file.and_then(|mut file| file.write_all(format!("{line}\n").as_bytes())).ok();
    }

    pub(super) fn result(&self) -> Option<Box<TrialResult>> {
        serde_json::from_slice(&fs::read(self.file("result")).ok()?).ok()
    }
}
