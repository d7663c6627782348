//! Reports which sample was running when a run is cut short, and stores it if it caused a crash.
//!
//! This does not run on the property's thread, which may have died with any lock held. So it only
//! tries locks, and waits for a bounded time.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use super::driver::Driver;
use super::examine::Lead;
use super::isolate::Isolation;
use super::journal::{Journal, JournalEntry};
use super::record::Find;
use super::tally::Tally;
use super::trial::PropertyTrial;
use super::worker::Assignment;
use crate::result::PropertyResult;
use crate::run::{SampleUnderWay, SampleWitness};

/// The other threads get this long to finish their samples, so that only the culprit is left.
const MAX_WAIT: Duration = Duration::from_secs(1);
const POLL: Duration = Duration::from_millis(10);

impl SampleWitness for Driver {
    fn sample_under_way(self: Arc<Self>, is_crash: bool) -> SampleUnderWay {
        let entry = settled_entry(&self.journal);
        self.journal.remove_file();
        let (mut lines, suspect) = describe(&self, entry);
        // The parent of a worker process stores the sample itself.
        let crash = suspect.filter(|_| is_crash && Assignment::of_this_process().is_none());
        let lead = crash.map(|crash| lead_of(&self.trial, crash));
        if let Some(file) = lead.as_ref().and_then(|lead| lead.file.as_ref()) {
            lines.push(format!("it is stored in {}", file.shown));
        }
        lines.extend(self.trial.take_warnings().into_iter().map(|warning| warning.message));
        let to_shrink = lead.filter(|lead| lead.as_it_stands(&self.trial).is_none());
        SampleUnderWay {
            seed: self.trial.seed.to_string(),
            lines,
            shrink: to_shrink
                .map(|lead| Box::new(move |time| shrink(&self.trial, lead, time)) as _),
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
    if let Some(Lead { find, file, .. }) = &being_shrunk {
        let values = property.describe(&find.sample);
        let number = find.index + 1;
        lines.push(format!("sample {number} (seed={}) had failed, with {values}", find.seed));
        lines.extend(file.as_ref().map(|file| format!("it is stored in {}", file.shown)));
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
        let index = being_shrunk.map_or(0, |lead| lead.find.index);
        suspect = Some(Find::of_crash(sample, *seed, index));
    }
    (lines, suspect)
}

/// Stores `crash`. If it came from a record, that record now says that it ends the process.
fn lead_of(trial: &PropertyTrial, crash: Find) -> Lead {
    let Some(known) = trial.stored().iter().find(|known| known.find.sample == crash.sample) else {
        return Lead::store(trial, crash);
    };
    let find = Find { ends_process: true, ..known.find.clone() };
    let mut lead = Lead { find, file: Some(known.file.clone()), is_replayed: true };
    lead.advance(trial, &crash.sample, known.find.is_minimal);
    lead
}

fn shrink(trial: &PropertyTrial, lead: Lead, time: Duration) -> Option<PropertyResult> {
    trial.announce_failure(&lead.find.sample);
    let finding = Isolation::while_ending(trial, time).examine(lead, None)?;
    Some(finding.verdict(trial, Tally::default()).result)
}
