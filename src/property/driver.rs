//! One property from start to end: replay, sample, shrink, store.

use std::sync::{Arc, Mutex, Weak};

use super::batch::{Batch, BatchEnd};
use super::corpus::Corpus;
use super::journal::{Journal, JournalEntry};
use super::minimise::minimise;
use super::record::Find;
use super::replay::{drop_records, replay, retry_killed};
use super::run_sample::{FailingSample, SampleRunner};
use super::tally::Tally;
use super::trial::PropertyTrial;
use super::verdict::Verdict;
use super::witness::BeingShrunk;
use crate::plan::Seed;
use crate::result::{Shrinking, Status};
use crate::run::Runner;
use crate::sample::{Guide, Literals, Sample, SampleId, Sampler, StoredRow};
use crate::sync::lock;

/// A property's trial, with all that it takes to run its samples in this process.
pub(crate) struct Driver {
    pub trial: PropertyTrial,
    pub runner: Runner,
    pub(super) journal: Journal,
    pub guide: Guide,
    pub corpus: Corpus,
    /// The failure that is being shrunk, which a run that is cut short tells of.
    pub(super) being_shrunk: Mutex<Option<BeingShrunk>>,
}

impl Driver {
    /// From now on, a run that is cut short asks this driver for the sample under way.
    pub fn new(
        trial: PropertyTrial,
        runner: Runner,
        journal: Journal,
        literals: Option<&Literals>,
    ) -> Arc<Self> {
        let driver = Arc::new(Self {
            guide: trial.property.guide(trial.registry(), literals),
            corpus: Corpus::of_trial(&trial.store.package, &trial.store.target, &trial.name),
            being_shrunk: Mutex::new(None),
            trial,
            runner,
            journal,
        });
        let witness: Weak<Self> = Arc::downgrade(&driver);
        driver.runner.set_witness(witness);
        driver
    }

    /// `killed` is what the last run left in the journal, if that run was killed.
    pub fn run(&self, killed: Option<JournalEntry>) -> Verdict {
        let passed_records = match replay(self) {
            Ok(passed) => passed,
            Err(verdict) => return *verdict,
        };
        if let Some(verdict) = killed.and_then(|entry| retry_killed(self, entry)) {
            return verdict;
        }
        let mut verdict = self.run_batch();
        if verdict.status == Status::Passed {
            verdict.result.dropped_records = drop_records(&self.trial, &passed_records);
        }
        verdict.warnings.extend(self.trial.take_warnings());
        verdict
    }

    /// Runs one sample for the parent of this process, which only wants to see how it ends.
    pub fn run_one(&self, sample: &StoredRow) -> Verdict {
        if let Some(sample) = self.trial.property.exact_codec().decode(sample) {
            self.failure_of(&sample, &self.runner);
        }
        Verdict::passed(&self.trial, Tally::default())
    }

    fn run_batch(&self) -> Verdict {
        let trial = &self.trial;
        trial.observer.seed(trial.seed);
        let guide = self.guide_for(trial.seed.bits(), trial.settings.samples);
        let (tally, end) = Batch { driver: self, guide: &guide }.run();
        if let Some(warning) = tally.empty_ranges(&trial.property) {
            trial.warn(warning);
        }
        match end {
            BatchEnd::Failed(failing) => self.conclude(*failing, trial.seed, tally),
            BatchEnd::Error(problem) => {
                Verdict::unsound(trial, tally, Status::Error, vec![problem])
            }
            BatchEnd::Complete => match tally.gaps(&trial.property, &trial.settings) {
                gaps if gaps.is_empty() => Verdict::passed(trial, tally),
                gaps => Verdict::unsound(trial, tally, Status::Failed, gaps),
            },
        }
    }

    /// Returns the guide with the entries of the corpus that a batch of this seed and length draws.
    fn guide_for(&self, seed: u64, samples: u64) -> Guide {
        let count = (samples as usize).div_ceil(Guide::SAMPLES_FOR_AN_ENTRY);
        let corpus = self.corpus.some(count, seed, &self.trial.property.space).into();
        Guide { corpus, ..self.guide.clone() }
    }

    /// Draws again the samples that `entry` knows by their indexes, and returns each with its own.
    pub(super) fn redraw(&self, entry: &JournalEntry) -> Vec<(u64, Sample)> {
        let JournalEntry { seed, samples, .. } = *entry;
        if entry.drawn.is_empty() || samples == 0 {
            return Vec::new();
        }
        let mut sampler = Sampler::new(&self.trial.property.space, self.guide_for(seed, samples));
        let draw =
            |&index: &u64| Some((index, sampler.draw(SampleId { seed, index, samples }).ok()?));
        entry.drawn.iter().filter_map(draw).collect()
    }

    /// Calls `run`, which runs `sample`, with the sample noted in the journal.
    pub fn journaled<T>(&self, sample: &Sample, run: impl FnOnce() -> T) -> T {
        self.journal.while_given(&self.trial.property.exact_codec().encode(sample), run)
    }

    /// Runs a sample that is known, or likely, to fail. Returns its failure, if it has one.
    pub fn failure_of(&self, sample: &Sample, runner: &Runner) -> Option<FailingSample> {
        let mut runner = SampleRunner::confirming(&self.trial.property, runner.clone());
        self.journaled(sample, || runner.run(sample)).err().map(|failing| *failing)
    }

    /// Shrinks and stores a sample that failed after those of `tally`, in a batch of this `seed`.
    pub fn conclude(&self, failing: FailingSample, seed: Seed, tally: Tally) -> Verdict {
        let trial = &self.trial;
        if !failing.origin.falsifies() {
            return Verdict::broken(trial, seed, tally, &failing);
        }
        // It is stored before shrinking too, since a smaller sample may end the process.
        let file = trial.new_record_file();
        let found = Find::new(failing.sample.clone(), seed, tally.passed);
        let record = trial.write_record(file.as_ref(), &found);
        *lock(&self.being_shrunk) = Some(BeingShrunk { find: found.clone(), record });
        let shrunk = minimise(self, failing);
        *lock(&self.being_shrunk) = None;
        let is_minimal = matches!(shrunk.shrinking, Shrinking::Finished { .. });
        let minimal = Find { sample: shrunk.minimal.sample.clone(), is_minimal, ..found };
        let record = trial.write_record(file.as_ref(), &minimal);
        Verdict::falsified(trial, seed, tally, &shrunk, record)
    }
}
