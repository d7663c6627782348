//! Tells a run that is cut short which sample was under way, and stores one that crashed it.
//!
//! This runs on another thread than the property, whose own may have died with any lock held. So
//! it only tries locks, and waits for a bounded time.

use std::thread;
use std::time::{Duration, Instant};

use super::driver::Driver;
use super::journal::{Journal, JournalEntry};
use super::record::Find;
use super::trial::PropertyTrial;
use super::worker::Assignment;
use crate::run::{SampleUnderWay, SampleWitness};

/// The other threads get this long to leave their samples, so that only the culprit is left.
const MAX_WAIT: Duration = Duration::from_secs(1);
const POLL: Duration = Duration::from_millis(10);

/// A failure that is stored already, and that shrinking is working on.
#[derive(Clone)]
pub(super) struct BeingShrunk {
    pub find: Find,
    /// The path of its record, as reports show it.
    pub record: Option<String>,
}

impl SampleWitness for Driver {
    fn sample_under_way(&self, is_crash: bool) -> SampleUnderWay {
        let entry = settled_entry(&self.journal);
        self.journal.remove_file();
        let (lines, suspect) = describe(self, entry);
        // The parent of a worker process stores the sample itself, once it has shrunk it.
        let crash = suspect.filter(|_| is_crash && Assignment::of_this_process().is_none());
        let stored = crash.and_then(|crash| store(&self.trial, &crash));
        SampleUnderWay {
            seed: self.trial.seed.to_string(),
            lines: lines.into_iter().chain(stored).collect(),
        }
    }
}

/// Reads the journal once at most one sample is under way, or when the time is up.
fn settled_entry(journal: &Journal) -> Option<JournalEntry> {
    let started = Instant::now();
    loop {
        let entry = journal.entry();
        if entry.as_ref().is_some_and(|it| it.drawn.len() <= 1) || started.elapsed() > MAX_WAIT {
            return entry;
        }
        thread::sleep(POLL);
    }
}

/// Returns the lines that tell what was going on, and the sample to blame for a crash.
fn describe(driver: &Driver, entry: Option<JournalEntry>) -> (Vec<String>, Option<Find>) {
    let PropertyTrial { property, seed, .. } = &driver.trial;
    let being_shrunk = driver.being_shrunk.try_lock().ok().and_then(|it| it.clone());
    let mut lines = Vec::new();
    if let Some(BeingShrunk { find, record }) = &being_shrunk {
        let values = property.describe(&find.sample);
        let number = find.index + 1;
        lines.push(format!("sample {number} (seed={}) had failed, with {values}", find.seed));
        lines.extend(record.as_ref().map(|record| format!("it is stored in {record}")));
    }
    let Some(entry) = entry else { return (lines, None) };
    let mut suspect = None;
    for (index, sample) in driver.redraw(&entry) {
        let values = property.describe(&sample);
        lines.push(format!("sample {} (seed={seed}) was running, with {values}", index + 1));
        suspect = Some(Find::of_crash(sample, *seed, index));
    }
    if let Some(sample) = entry.given.and_then(|given| property.exact_codec().decode(&given)) {
        let values = property.describe(&sample);
        lines.push(match being_shrunk {
            Some(_) => format!("shrinking was trying {values}"),
            None => format!("a sample was running, with {values}"),
        });
        let index = being_shrunk.map_or(0, |shrunk| shrunk.find.index);
        suspect = Some(Find::of_crash(sample, *seed, index));
    }
    (lines, suspect)
}

/// Stores `crash`, unless it came from a record. Returns a line that says how that went.
fn store(trial: &PropertyTrial, crash: &Find) -> Option<String> {
    if let Some(known) = trial.stored().iter().find(|known| known.find.sample == crash.sample) {
        return Some(format!("it is stored in {}", known.file.shown));
    }
    let file = trial.new_record_file()?;
    Some(match file.write(crash, &trial.property) {
        Ok(()) => format!("it is stored in {}", file.shown),
        Err(problem) => problem.message,
    })
}
