//! Names the sample that was running when a run was cut short, and stores one that ended it.
//!
//! A sample depends only on its seed and its index, so the index is all that a worker notes down.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{fs, thread};

use super::prepared::PreparedProperty;
use super::record::{Find, RecordFile};
use crate::plan::Seed;
use crate::sample::domain::Sample;
use crate::sample::draw::{Guide, Sampler, Slot};
use crate::sync::lock;

pub(super) const IDLE: u64 = u64::MAX;
/// How long the other workers get to leave their samples, so that only the culprit is left.
const FOR_WORKERS: Duration = Duration::from_secs(1);

pub(super) struct LastWords {
    pub property: Arc<PreparedProperty>,
    pub guide: Guide,
    pub seed: Seed,
    pub samples: u64,
    /// For each worker, the index of the sample that it is running.
    pub running: Arc<[AtomicU64]>,
    pub record_file: Option<RecordFile>,
    pub crash_note: PathBuf,
}

impl LastWords {
    /// `is_crash` says that the process is ending by its own doing, and not by a signal.
    pub fn speak(&self, is_crash: bool) -> Vec<String> {
        let started = Instant::now();
        while self.indexes().len() > 1 && started.elapsed() < FOR_WORKERS {
            thread::sleep(FOR_WORKERS / 100);
        }
        let Self { property, seed, samples, .. } = self;
        let (mut sampler, mut lines) =
            (Sampler::new(&property.space, self.guide.clone()), Vec::new());
        let mut record_file = self.record_file.as_ref().filter(|_| is_crash);
        for index in self.indexes() {
            let slot = Slot { seed: seed.bits(), index, samples: *samples };
            let Ok(sample) = sampler.draw(slot) else { continue };
            let values = property.describe(&sample);
            lines.push(format!("sample {} (seed={seed}) was running, with {values}", index + 1));
            if let Some(record_file) = record_file.take() {
                lines.push(store(&Find::of_crash(sample, *seed, index), record_file, property));
            }
        }
        fs::remove_file(&self.crash_note).ok();
        lines
    }

    fn indexes(&self) -> Vec<u64> {
        let indexes = self.running.iter().map(|index| index.load(Ordering::Relaxed));
        indexes.filter(|index| *index != IDLE).collect()
    }
}

/// As [`LastWords`], once a sample has failed.
pub(super) struct WhileShrinking {
    pub property: Arc<PreparedProperty>,
    /// It is stored already.
    pub found: Sample,
    pub seed: Seed,
    pub index: u64,
    pub running: Arc<Mutex<Option<Sample>>>,
    pub record_file: Option<RecordFile>,
}

impl WhileShrinking {
    pub fn speak(&self, is_crash: bool) -> Vec<String> {
        let Self { property, found, seed, index, .. } = self;
        let values = property.describe(found);
        let mut lines =
            vec![format!("sample {} (seed={seed}) had failed, with {values}", index + 1)];
        lines.extend(
            self.record_file
                .iter()
                .map(|record_file| format!("it is stored in {}", record_file.shown)),
        );
        if let Some(candidate) = lock(&self.running).take() {
            lines.push(format!("shrinking was trying {}", property.describe(&candidate)));
            if let Some(record_file) = self.record_file.as_ref().filter(|_| is_crash) {
                let find = Find::of_crash(candidate, *seed, *index);
                lines.push(store(&find, &record_file.beside(), property));
            }
        }
        lines
    }
}

/// Gives a line that tells how that went.
fn store(find: &Find, record_file: &RecordFile, property: &PreparedProperty) -> String {
    match record_file.write(find, property) {
        Ok(()) => format!("it is stored in {}", record_file.shown),
        Err(problem) => problem.message,
    }
}
