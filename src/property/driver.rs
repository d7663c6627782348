//! Runs one property from start to end: it replays, samples, shrinks and stores.

use std::sync::{Arc, Mutex, Weak};

use super::batch::{Batch, BatchEnd};
use super::corpus::Corpus;
use super::examine::Lead;
use super::finding::{Finding, Findings};
use super::journal::{Journal, JournalEntry};
use super::minimise::Shrunk;
use super::replay::{drop_records, replay, retry_killed};
use super::run_sample::{FailingSample, SampleOutcome, SampleRunner};
use super::source::SampleSource;
use super::tally::Tally;
use super::trial::PropertyTrial;
use super::verdict::Verdict;
use super::worker::SampleTask;
use crate::result::{Shrinking, Status};
use crate::run::Runner;
use crate::sample::{Guide, Literals, Sample};

/// A property's trial, with all that it takes to run its samples in this process.
pub(crate) struct Driver {
    pub trial: PropertyTrial,
    pub runner: Runner,
    pub guide: Guide,
    pub corpus: Corpus,
    pub(super) journal: Journal,
    /// This is the failure that is being shrunk, so that it can be reported if the run is cut
    /// short.
    pub(super) being_shrunk: Mutex<Option<Lead>>,
}

impl Driver {
    /// Creates the driver, and registers it to be asked for the current sample if the run is cut
    /// short.
    pub fn new(
        trial: PropertyTrial,
        runner: Runner,
        journal: Journal,
        literals: Option<&Literals>,
    ) -> Arc<Self> {
        let driver = Arc::new(Self {
            guide: trial.property.guide(trial.registry(), literals),
            corpus: Corpus::of_trial(&trial.store.package, &trial.store.id(&trial.name)),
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
    pub fn run(self: &Arc<Self>, killed: Option<JournalEntry>) -> Verdict {
        let verdict = self.replay_and_sample(killed);
        // A thread that hangs keeps the driver alive, and so the journal is not dropped.
        self.journal.remove_file();
        verdict
    }

    fn replay_and_sample(self: &Arc<Self>, killed: Option<JournalEntry>) -> Verdict {
        let mut findings = Findings::default();
        let passed_records = replay(self, &mut findings);
        if let Some(entry) = killed {
            retry_killed(self, &entry, &mut findings);
        }
        if findings.are_enough(&self.trial) {
            return findings.verdict_or_pass(&self.trial, Tally::default());
        }
        let mut verdict = self.run_batch(findings);
        if verdict.status == Status::Passed {
            verdict.result.dropped_records = drop_records(&self.trial, &passed_records);
            verdict.warnings.extend(self.trial.take_warnings());
        }
        verdict
    }

    /// Runs one sample for the parent of this process, which only wants to see how it ends.
    pub fn run_one(&self, task: &SampleTask) -> Verdict {
        let trial = &self.trial;
        let runner = self.runner.or_with_timeout(task.timeout);
        let sample = trial.property.exact_codec().decode(&task.sample);
        let mut findings = Findings::default();
        if let Some(failing) = sample.and_then(|sample| self.failure_of(&sample, &runner)) {
            let shrunk = Shrunk::of(failing, Shrinking::Off);
            findings.push(Finding::of_shrunk(trial, trial.seed, 0, &shrunk));
        }
        findings.verdict_or_pass(trial, Tally::default())
    }

    fn run_batch(self: &Arc<Self>, mut findings: Findings) -> Verdict {
        let trial = &self.trial;
        trial.observer.seed(trial.seed);
        let source = SampleSource::new(self, trial.seed.bits(), trial.settings.samples);
        let all_cases = source.all_cases();
        let (tally, end) = Arc::new(Batch { driver: Arc::clone(self), source }).run(&mut findings);
        if let Some(warning) = tally.empty_ranges(&trial.property) {
            trial.warn(warning);
        }
        if !findings.is_empty() {
            return findings.verdict_or_pass(trial, tally);
        }
        if let BatchEnd::Error(problem) = end {
            return Verdict::unsound(trial, tally, Status::Error, vec![problem]);
        }
        match tally.gaps(&trial.property, &trial.settings) {
            gaps if gaps.is_empty() => {
                let mut verdict = Verdict::passed(trial, tally);
                verdict.result.all_cases = all_cases;
                verdict
            }
            gaps => Verdict::unsound(trial, tally, Status::Failed, gaps),
        }
    }

    /// Redraws the samples whose indexes `entry` lists, and returns each with its index.
    pub(super) fn redraw(&self, entry: &JournalEntry) -> Vec<(u64, Sample)> {
        let JournalEntry { seed, samples, .. } = *entry;
        if entry.drawn.is_empty() || samples == 0 {
            return Vec::new();
        }
        let source = SampleSource::new(self, seed, samples);
        let mut sampler = source.sampler(&self.trial.property.space);
        let draw = |&index: &u64| Some((index, source.sample(index, &mut sampler).ok()?));
        entry.drawn.iter().filter_map(draw).collect()
    }

    /// Calls `run`, which runs `sample`, with the sample noted in the journal.
    pub fn journaled<T>(&self, sample: &Sample, run: impl FnOnce() -> T) -> T {
        self.journal.while_given(&self.trial.property.exact_codec().encode(sample), run)
    }

    /// Runs a sample that is known, or likely, to fail.
    pub(super) fn run_suspect(&self, sample: &Sample, runner: &Runner) -> SampleOutcome {
        let mut runner = SampleRunner::confirming(&self.trial.property, runner.clone());
        self.journaled(sample, || runner.run(sample))
    }

    /// Does what [`run_suspect`](Self::run_suspect) does, and returns only a failure.
    pub(super) fn failure_of(&self, sample: &Sample, runner: &Runner) -> Option<FailingSample> {
        self.run_suspect(sample, runner).err().map(|failing| *failing)
    }
}
