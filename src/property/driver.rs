//! One property from start to end: replay, sample, shrink, store.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use super::batch::{Batch, Setback, WAVE};
use super::corpus::Corpus;
use super::last_words::{IDLE, LastWords, WhileShrinking};
use super::minimise::{Minimiser, Shrunk};
use super::prepared::PreparedProperty;
use super::record::{Checkpoint, CrashNote, Find, Records, Stored, unusable};
use super::run_sample::{FailingSample, RACES_TO_FIND};
use super::tally::Tally;
use crate::diagnostic::Problem;
use crate::plan::{PropertySettings, Seed};
use crate::result::{Conclusion, DroppedRecord, Progress, PropertyResult};
use crate::result::{Shrinking, Status, TrialResult};
use crate::run::Runner;
use crate::sample::draw::{Guide, Sampler, Slot};

/// A bug that shows only now and then must not lose its record to one lucky run.
const REPLAYS_BEFORE_DROPPING: usize = 10;

pub(crate) struct Driver<'a> {
    pub property: &'a Arc<PreparedProperty>,
    pub runner: &'a Runner,
    pub settings: &'a PropertySettings,
    pub guide: Guide,
    pub corpus: Corpus,
    /// `None` if nothing is to be replayed or stored.
    pub records: Option<Records>,
    /// The path of its [`CrashNote`].
    pub crash_note: PathBuf,
    /// Told the seed before any step runs, in case one ends the process.
    pub on_seed: &'a (dyn Fn(Seed) + Sync),
    /// Told the values of a sample that may end the process, before it runs.
    pub on_suspect: &'a (dyn Fn(&str) + Sync),
    pub on_progress: Option<&'a (dyn Fn(Progress) + Sync)>,
}

impl Driver<'_> {
    /// Gives `trial` its status, its property's result, a sample's steps and warnings.
    pub fn run(&self, trial: &mut TrialResult) {
        let result = match self.replay(trial) {
            Ok(passed) => self.search(&passed, trial),
            Err(result) => *result,
        };
        trial.property = Some(result);
    }

    /// Gives the records that pass, or the result of the first that does not.
    pub(crate) fn replay(
        &self,
        trial: &mut TrialResult,
    ) -> Result<Vec<&Stored>, Box<PropertyResult>> {
        let (property, mut passed) = (self.property, Vec::new());
        let replays = if self.settings.keeps_records { 1 } else { REPLAYS_BEFORE_DROPPING };
        for stored @ Stored { find, shown, .. } in self.records.iter().flat_map(|it| &it.stored) {
            if find.ends_process {
                let values = property.describe(&find.sample);
                (self.on_suspect)(&format!("replaying {shown}, which ended the process: {values}"));
            }
            let runner = &self.runner.or_with_timeout(find.timeout);
            let Some(failing) = (0..replays).find_map(|_| property.failing(&find.sample, runner))
            else {
                passed.push(stored);
                continue;
            };
            // Values that the steps' types no longer take say nothing about the code.
            if failing.is_unfit() {
                let cause = format!("its steps no longer take {}", property.describe(&find.sample));
                trial.warnings.push(unusable(shown, &cause));
                continue;
            }
            (self.on_seed)(find.seed);
            let conclusion = if failing.origin.falsifies() {
                let mut replayed = Shrunk::of(failing, find.as_replayed());
                if !replayed.minimal.run.trace.picked.is_empty() {
                    replayed.confirm(property, runner);
                }
                property.falsified(&replayed, Some(shown.clone()), self.runner.registry(), trial)
            } else {
                property.broken(&failing, trial)
            };
            return Err(Box::new(property.result(find.seed, Tally::of(find.index), conclusion)));
        }
        Ok(passed)
    }

    /// `passed` are the records that go if the batch passes too.
    fn search(&self, passed: &[&Stored], trial: &mut TrialResult) -> PropertyResult {
        let opened = self.records.as_ref().and_then(|_| CrashNote::open(&self.crash_note));
        let (note, left) = opened.unzip();
        if let Some(result) = left.flatten().and_then(|left| self.retrace(&left, trial)) {
            return result;
        }
        let Self { property, runner, settings, on_progress, .. } = *self;
        let seed = settings.seed.unwrap_or_else(Seed::random);
        (self.on_seed)(seed);
        let on_wave = &|index| {
            note.iter()
                .for_each(|it| it.write(&Checkpoint { seed, samples: settings.samples, index }));
        };
        let last_words = self.last_words(seed);
        let (guide, running) = (&last_words.guide.clone(), &*Arc::clone(&last_words.running));
        let batch = Batch {
            property,
            runner,
            settings,
            guide,
            seed: seed.bits(),
            running,
            on_progress,
            on_wave,
        };
        let mut tally = Tally::new(property);
        let speak = Box::new(move |is_crash| last_words.speak(is_crash));
        let ended = runner.with_last_words(speak, || batch.run(&mut tally));
        drop(note);
        trial.warnings.extend(tally.empty_ranges(property));
        let conclusion = match ended.map(|()| tally.gaps(property, settings)) {
            Ok(gaps) if gaps.is_empty() => {
                (trial.status, trial.attempts) =
                    (Status::Passed, std::mem::take(&mut tally.attempts));
                let dropped_records = self.drop_records(passed, trial);
                return PropertyResult {
                    dropped_records,
                    ..property.result(seed, tally, Conclusion::Passed)
                };
            }
            Ok(gaps) => {
                trial.status = Status::Failed;
                Conclusion::Unsound(gaps)
            }
            Err(Setback::Error(problem)) => {
                trial.status = Status::Error;
                Conclusion::Unsound(vec![problem])
            }
            Err(Setback::Failed(failing)) => self.conclude(*failing, seed, tally.passed, trial),
        };
        property.result(seed, tally, conclusion)
    }

    fn last_words(&self, seed: Seed) -> LastWords {
        LastWords {
            property: Arc::clone(self.property),
            guide: self.guide_for(seed, self.settings.samples),
            seed,
            samples: self.settings.samples,
            running: (0..self.settings.workers).map(|_| AtomicU64::new(IDLE)).collect(),
            record_file: self.records.as_ref().map(|records| records.record_file.clone()),
            crash_note: self.crash_note.clone(),
        }
    }

    /// With the entries of the corpus that a run of this seed and length draws.
    fn guide_for(&self, seed: Seed, samples: u64) -> Guide {
        let most = (samples as usize).div_ceil(Guide::SAMPLES_FOR_AN_ENTRY);
        let corpus = self.corpus.some(most, seed.bits(), &self.property.space).into();
        Guide { corpus, ..self.guide.clone() }
    }

    /// Runs the samples again among which the last run was killed, each shown and stored first.
    fn retrace(&self, left: &Checkpoint, trial: &mut TrialResult) -> Option<PropertyResult> {
        let (Checkpoint { seed, samples, .. }, property) = (*left, self.property);
        let record_file = &self.records.as_ref()?.record_file;
        (self.on_suspect)(&format!(
            "the last run ended during this property (seed={seed}), so its samples run again, each \
             shown and stored first"
        ));
        let mut sampler = Sampler::new(&property.space, self.guide_for(seed, samples));
        let (mut script, mut passed) = (property.blank_script(), 0);
        for index in (left.index..).take(WAVE as usize) {
            let drawn = sampler.draw(Slot { seed: seed.bits(), index, samples });
            let Some(sample) = drawn.ok().filter(|_| passed < samples) else { break };
            (self.on_suspect)(&format!("sample {}: {}", index + 1, property.describe(&sample)));
            let find = Find::of_crash(sample, seed, index);
            self.store(&find).ok();
            match property.run(&find.sample, self.runner, RACES_TO_FIND, &mut script) {
                Ok(run) => passed += u64::from(run.trace.is_pass()),
                Err(failing) => {
                    record_file.remove(&record_file.shown).ok();
                    let conclusion = self.conclude(*failing, seed, index, trial);
                    return Some(property.result(seed, Tally::of(index), conclusion));
                }
            }
        }
        record_file.remove(&record_file.shown).ok();
        None
    }

    /// Shrinks and stores a sample that failed after `index` had passed, and tells `trial`.
    pub(crate) fn conclude(
        &self,
        failing: FailingSample,
        seed: Seed,
        index: u64,
        trial: &mut TrialResult,
    ) -> Conclusion {
        let Self { property, runner, settings, on_progress, .. } = *self;
        if !failing.origin.falsifies() {
            return property.broken(&failing, trial);
        }
        let store = |failing: &FailingSample, is_minimal| {
            let sample = failing.sample.clone();
            self.store(&Find {
                sample,
                seed,
                index,
                ends_process: false,
                is_minimal,
                timeout: None,
            })
        };
        // Stored before shrinking too, since a smaller sample may end the process.
        store(&failing, false).ok();
        let last_words = WhileShrinking {
            property: Arc::clone(property),
            found: failing.sample.clone(),
            seed,
            index,
            running: Arc::default(),
            record_file: self.records.as_ref().map(|records| records.record_file.clone()),
        };
        let running = &*Arc::clone(&last_words.running);
        let minimiser = Minimiser { property, runner, settings, running, on_progress };
        let speak = Box::new(move |is_crash| last_words.speak(is_crash));
        let shrunk = runner.with_last_words(speak, || minimiser.minimise(failing));
        let is_minimal = matches!(shrunk.shrinking, Shrinking::Finished { .. });
        let record = store(&shrunk.minimal, is_minimal).unwrap_or_else(|warning| {
            trial.warnings.push(warning);
            None
        });
        property.falsified(&shrunk, record, runner.registry(), trial)
    }

    /// Gives the record's path, unless records are off. A later call replaces the record.
    pub(crate) fn store(&self, find: &Find) -> Result<Option<String>, Problem> {
        let Some(Records { record_file, .. }) = &self.records else { return Ok(None) };
        record_file.write(find, self.property).map(|()| Some(record_file.shown.clone()))
    }

    fn drop_records(&self, passed: &[&Stored], trial: &mut TrialResult) -> Vec<DroppedRecord> {
        let Some(records) = self.records.as_ref().filter(|_| !self.settings.keeps_records) else {
            return Vec::new();
        };
        let mut dropped = Vec::new();
        for Stored { find, shown, .. } in passed.iter().filter(|it| !it.is_doubtful) {
            let values = self.property.describe(&find.sample);
            match records.record_file.remove(shown) {
                Ok(()) => dropped.push(DroppedRecord { file: shown.clone(), values }),
                Err(warning) => trial.warnings.push(warning),
            }
        }
        dropped
    }
}
