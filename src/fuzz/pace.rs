//! Tracks a worker's progress, and decides when its search must stop.
//!
//! The workers of a search and their supervisor communicate through files in one folder.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::atomic_file::write_atomically;
use crate::interrupt;
use crate::property::Assignment;
use crate::text::StableHash;

/// Every worker stops once this file exists.
const STOP: &str = "stop";
/// The one worker that reports a failure creates a file whose name starts with this.
const CLAIM: &str = "claim";
const PROGRESS: &str = "progress";
/// The folder is polled at this interval, since polling after every run would cost more than the
/// run.
const BETWEEN_LOOKS: Duration = Duration::from_millis(50);

#[derive(Default, Serialize, Deserialize)]
pub(super) struct SearchProgress {
    pub runs: u64,
    /// How many of the `runs` were discarded by `assume`.
    pub discarded: u64,
    /// How many of the program's `edges` some run has taken.
    pub reached: u64,
    pub edges: u64,
    pub corpus: u64,
    /// The milliseconds since the search began.
    pub millis: u64,
    /// This is the value of `millis` when a run last gained coverage.
    pub last_gain: u64,
    /// Once the search has ended, a line for each of the functions that it covered least.
    pub least_covered: Vec<String>,
}

impl SearchProgress {
    /// Reads what the worker with this assignment has last published.
    pub fn of(worker: &Assignment) -> Self {
        let json = fs::read(worker.file(PROGRESS)).unwrap_or_default();
        serde_json::from_slice(&json).unwrap_or_default()
    }
}

/// Asks every worker of the search in `folder` to end.
pub(super) fn request_stop(folder: &Path) {
    File::create(folder.join(STOP)).ok();
}

/// Keeps the time for the search of this process.
pub(super) struct Pace {
    pub progress: SearchProgress,
    assignment: &'static Assignment,
    started: Instant,
    time: Duration,
    next_look: Duration,
}

impl Pace {
    pub fn new(assignment: &'static Assignment, time: Duration) -> Self {
        Self {
            progress: SearchProgress::default(),
            assignment,
            started: Instant::now(),
            time,
            next_look: Duration::ZERO,
        }
    }

    pub fn is_time_to_stop(&mut self) -> bool {
        // The first run builds the fixtures, which is no part of the search.
        if self.progress.runs <= 1 {
            self.started = Instant::now();
            return false;
        }
        let elapsed = self.started.elapsed();
        self.progress.millis = elapsed.as_millis() as u64;
        if elapsed < self.next_look {
            return false;
        }
        self.next_look = (elapsed + BETWEEN_LOOKS).min(self.time);
        if self.assignment.is_abandoned() {
            return true;
        }
        self.publish();
        elapsed >= self.time
            || interrupt::is_requested()
            || self.assignment.folder.join(STOP).exists()
    }

    pub fn note_gain(&mut self) {
        self.progress.last_gain = self.progress.millis;
    }

    /// Lets the supervisor see the progress. If that fails, its line only shows older numbers.
    pub fn publish(&self) {
        // Writing would make the folder again, after the supervisor has removed it.
        if self.assignment.folder.exists()
            && let Ok(json) = serde_json::to_vec(&self.progress)
        {
            write_atomically(&self.assignment.file(PROGRESS), &json).ok();
        }
    }

    /// Says whether this worker is the first to have found a failure at this `origin`.
    ///
    /// Without an origin any failure counts, and the other workers are stopped.
    pub fn claim_failure(&self, origin: Option<&str>) -> bool {
        if origin.is_none() {
            request_stop(&self.assignment.folder);
        }
        let name = format!("{CLAIM}-{}", StableHash::of(origin).hex());
        let claim = File::create_new(self.assignment.folder.join(name));
        !claim.is_err_and(|error| error.kind() == io::ErrorKind::AlreadyExists)
    }
}
