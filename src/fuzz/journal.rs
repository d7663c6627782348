//! What a searching process tells the one that watches it, and how it is told to stop.
//!
//! Each sample is written before it runs, so it is known whatever becomes of the process.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::packing::{pack, pack_number, unpack, unpack_number};
use crate::interrupt;
use crate::sample::domain::Sample;

/// While it is in the folder of a search, no process of that search goes on.
const STOP: &str = "stop";
/// Made by the one process whose failure is reported.
const CLAIM: &str = "claim";
const BETWEEN_LOOKS: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, Default)]
pub(crate) struct SearchProgress {
    pub runs: u64,
    pub reached: u64,
    pub edges: u64,
    pub corpus: u64,
    /// Both since the search began.
    pub millis: u64,
    pub last_gain: u64,
}

/// The journal as another process reads it.
pub(crate) struct LastEntry(pub SearchProgress, pub Option<Sample>);

pub(crate) struct Journal {
    pub progress: SearchProgress,
    folder: PathBuf,
    file: File,
    line: Vec<u8>,
    started: Instant,
    time: Duration,
    next_look: Duration,
    is_abandoned: Box<dyn Fn() -> bool>,
}

fn path(folder: &Path, worker: usize) -> PathBuf {
    folder.join(format!("journal-{worker}"))
}

impl LastEntry {
    /// `None` before the first entry, and perhaps while one is being written.
    pub fn read(folder: &Path, worker: usize) -> Option<Self> {
        let written = fs::read(path(folder, worker)).ok()?;
        let (bytes, mut numbers) = (&mut &written[..], [0; 7]);
        for number in &mut numbers {
            *number = unpack_number(bytes)?;
        }
        let [runs, reached, edges, corpus, millis, last_gain, is_running] = numbers;
        let sample = if is_running == 1 { Some(Sample(unpack(bytes)?)) } else { None };
        Some(Self(SearchProgress { runs, reached, edges, corpus, millis, last_gain }, sample))
    }
}

/// Asks every process of the search in `folder` to end.
pub(crate) fn request_stop(folder: &Path) {
    File::create(folder.join(STOP)).ok();
}

impl Journal {
    /// `is_abandoned` says that nobody watches any more.
    pub fn create(
        folder: &Path,
        worker: usize,
        time: Duration,
        is_abandoned: impl Fn() -> bool + 'static,
    ) -> io::Result<Self> {
        Ok(Self {
            progress: SearchProgress::default(),
            folder: folder.to_owned(),
            file: File::create(path(folder, worker))?,
            line: Vec::new(),
            started: Instant::now(),
            time,
            next_look: Duration::ZERO,
            is_abandoned: Box::new(is_abandoned),
        })
    }

    pub(super) fn is_time_to_stop(&mut self) -> bool {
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
        elapsed >= self.time
            || interrupt::cause().is_some()
            || self.folder.join(STOP).exists()
            || (self.is_abandoned)()
    }

    pub(super) fn begin_run(&mut self, sample: &Sample) {
        self.progress.runs += 1;
        self.write(Some(sample));
    }

    pub(super) fn note_gain(&mut self) {
        self.progress.last_gain = self.progress.millis;
    }

    /// No sample of the search is running from now on.
    pub(super) fn close(&mut self) {
        self.write(None);
    }

    /// Stops the others, and says whether this process is the first to have found a failure.
    pub(super) fn claim_failure(&self) -> bool {
        request_stop(&self.folder);
        let claim = File::create_new(self.folder.join(CLAIM));
        !claim.is_err_and(|error| error.kind() == io::ErrorKind::AlreadyExists)
    }

    /// Over the entry before, the end of which may stay.
    fn write(&mut self, sample: Option<&Sample>) {
        self.line.clear();
        let SearchProgress { runs, reached, edges, corpus, millis, last_gain } = self.progress;
        for number in [runs, reached, edges, corpus, millis, last_gain, sample.is_some().into()] {
            pack_number(number, &mut self.line);
        }
        sample.inspect(|sample| pack(&sample.0, &mut self.line));
        // A journal that stands still is taken for a hang, so a failure here is not lost.
        self.file.write_all_at(&self.line, 0).ok();
    }
}
