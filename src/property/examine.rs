//! Turns a failing sample into a finding: it shrinks it, stores it and explains it.

use std::time::{Duration, Instant};

use super::driver::Driver;
use super::explain::what_matters;
use super::finding::{Finding, Findings};
use super::isolate::Isolation;
use super::minimise::{Shrunk, minimise};
use super::record::{Find, RecordFile};
use super::run_sample::{FailingSample, FailureOrigin};
use super::trial::PropertyTrial;
use crate::result::{Conclusion, Shrinking};
use crate::sample::Sample;
use crate::sync::lock;

/// While a failure shrinks, its record is brought up to date at most this often.
const BETWEEN_SAVES: Duration = Duration::from_secs(1);

/// Holds a failing sample that is being examined, with the record file that stores it.
#[derive(Clone)]
pub(crate) struct Lead {
    pub(super) find: Find,
    /// There is none if records are turned off, or if the file cannot be written.
    pub(super) file: Option<RecordFile>,
    pub(super) is_replayed: bool,
}

impl Lead {
    /// Stores a new failure at once, since a smaller sample may end the process.
    pub(super) fn store(trial: &PropertyTrial, find: Find) -> Self {
        let mut lead = Self { find, file: trial.new_record_file(), is_replayed: false };
        lead.save(trial);
        lead
    }

    /// Writes its record. A failure to write is a warning.
    fn save(&mut self, trial: &PropertyTrial) {
        if let Some(Err(warning)) =
            self.file.as_ref().map(|it| it.write(&self.find, &trial.property))
        {
            trial.warn(warning);
            self.file.take_if(|_| !self.is_replayed);
        }
    }

    /// Makes a smaller failing sample the one that is stored.
    pub(super) fn advance(&mut self, trial: &PropertyTrial, sample: &Sample, is_minimal: bool) {
        self.find.sample = sample.clone();
        self.find.is_minimal = is_minimal;
        self.save(trial);
    }

    /// Returns the shrinking status to report, or `None` if this run should shrink the sample.
    pub(super) fn as_it_stands(&self, trial: &PropertyTrial) -> Option<Shrinking> {
        let can_shrink = trial.settings.shrink && self.find.is_editable(&trial.property.space);
        match self.is_replayed {
            true if self.find.is_minimal => Some(Shrinking::Replayed),
            true if !can_shrink || !trial.reexamines_records => Some(Shrinking::ReplayedUnshrunk),
            _ => (!can_shrink).then_some(Shrinking::Off),
        }
    }

    /// Adds the record's path to `finding`, and whether its shrinking was resumed from that record.
    pub(super) fn annotate(&self, mut finding: Finding) -> Finding {
        if let Conclusion::Falsified(found) = &mut finding.conclusion {
            found.record = self.file.as_ref().map(|file| file.shown.clone());
            found.is_resumed = self.is_replayed && !found.shrinking.is_replayed();
        }
        finding
    }
}

/// Adds a failure that this run found, after `index` other samples, to `findings`.
pub(crate) fn examine_new(
    driver: &Driver,
    failing: FailingSample,
    index: u64,
    findings: &mut Findings,
) {
    let trial = &driver.trial;
    if !failing.origin.falsifies() {
        return findings.push(Finding::of_broken(&trial.property, trial.seed, index, &failing));
    }
    let lead = Lead::store(trial, Find::new(failing.sample.clone(), trial.seed, index));
    examine(driver, failing, lead, findings);
}

/// Adds a failure that falsifies the property to `findings`.
pub(super) fn examine(
    driver: &Driver,
    failing: FailingSample,
    mut lead: Lead,
    findings: &mut Findings,
) {
    let trial = &driver.trial;
    let mut shrunk = match lead.as_it_stands(trial) {
        Some(shrinking) => Shrunk::of(failing, shrinking),
        None if matches!(failing.origin, FailureOrigin::Timeout(_)) => {
            // A hang can leak a thread and whatever it holds, so it is shrunk in worker processes.
            trial.announce_failure(&failing.sample);
            if let Some(finding) = Isolation::of_this_binary(trial).examine(lead.clone(), None) {
                return findings.push(finding);
            }
            Shrunk::of(failing, Shrinking::StoppedByTimeout)
        }
        None => shrink_and_store(driver, failing, &mut lead),
    };
    let to_examine =
        if trial.settings.keeps_going { std::mem::take(&mut shrunk.others) } else { Vec::new() };
    let mut finding = Finding::of_shrunk(trial, lead.find.seed, lead.find.index, &shrunk);
    // A report has room to explain only its first failure.
    if let Conclusion::Falsified(found) = &mut finding.conclusion
        && findings.is_empty()
        && trial.settings.explains
        && (trial.reexamines_records || !lead.is_replayed)
        && shrunk.shrinking.is_minimal()
        && lead.find.is_editable(&trial.property.space)
    {
        *lock(&driver.being_shrunk) = Some(lead.clone());
        found.what_matters = what_matters(driver, &shrunk.minimal, lead.find.seed);
    }
    *lock(&driver.being_shrunk) = None;
    findings.push(lead.annotate(finding));
    for other in to_examine {
        if !findings.are_enough(trial) && findings.is_new(&other) {
            examine_new(driver, other, lead.find.index, findings);
        }
    }
}

fn shrink_and_store(driver: &Driver, failing: FailingSample, lead: &mut Lead) -> Shrunk {
    let trial = &driver.trial;
    trial.announce_failure(&failing.sample);
    *lock(&driver.being_shrunk) = Some(lead.clone());
    let mut last_save = Instant::now();
    let shrunk = minimise(driver, failing, &mut |smaller| {
        if last_save.elapsed() > BETWEEN_SAVES {
            lead.advance(trial, smaller, false);
            *lock(&driver.being_shrunk) = Some(lead.clone());
            last_save = Instant::now();
        }
    });
    lead.advance(trial, &shrunk.minimal.sample, shrunk.shrinking.is_minimal());
    shrunk
}
