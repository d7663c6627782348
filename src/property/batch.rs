//! Runs a property's samples until enough pass, one fails, or too many are discarded.
//!
//! Results are counted in the order of the samples' indexes. So any number of threads gives the
//! same tally and the same first failure.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

use super::driver::Driver;
use super::examine::examine_new;
use super::finding::Findings;
use super::run_sample::{FailingSample, SampleRunner};
use super::source::SampleSource;
use super::tally::{Survivor, Tally};
use crate::diagnostic::Problem;
use crate::result::Progress;
use crate::run::thread_builder;
use crate::sample::Sampler;

/// Samples run in waves of at most this many, which bounds the results that wait to be counted.
const MAX_WAVE: u64 = 1_024;

pub(super) enum BatchEnd {
    /// The tally and the findings say what came of it.
    Complete,
    /// A generator failed, or a thread could not start.
    Error(Problem),
}

enum SampleResult {
    Survived(Survivor),
    Failed(Box<FailingSample>),
    /// A generator failed.
    Undrawn(Problem),
}

pub(super) struct Batch<'a> {
    pub driver: &'a Driver,
    pub source: &'a SampleSource<'a>,
}

/// The samples that run before the results are counted.
struct Wave {
    indexes: Range<u64>,
    /// How many samples passed before it.
    passed: u64,
    /// The index of the sample that completes the batch if none is discarded. Reports show it.
    last: u64,
}

/// What one thread keeps from sample to sample.
struct SamplingThread<'a> {
    number: usize,
    sampler: Sampler<'a>,
    runner: SampleRunner<'a>,
}

impl<'a> Batch<'a> {
    pub fn run(&self, findings: &mut Findings) -> (Tally, BatchEnd) {
        let trial = &self.driver.trial;
        self.driver.journal.begin_batch(trial.seed.bits(), trial.settings.samples);
        let mut tally = Tally::new(&trial.property);
        let end =
            self.count_into(&mut tally, findings).err().map_or(BatchEnd::Complete, BatchEnd::Error);
        (tally, end)
    }

    fn count_into(&self, tally: &mut Tally, findings: &mut Findings) -> Result<(), Problem> {
        let trial = &self.driver.trial;
        let settings = &trial.settings;
        let is_followed = trial.observer.follows_samples();
        let mut this_thread = self.thread(0);
        while tally.passed + tally.failed < settings.samples {
            let wave = Wave::after(tally, settings.samples);
            let results = if settings.workers > 1 { self.in_parallel(&wave)? } else { Vec::new() };
            let mut results = results.into_iter();
            for index in wave.indexes.clone() {
                match results.next().unwrap_or_else(|| self.sample(index, &wave, &mut this_thread))
                {
                    SampleResult::Survived(survivor) => tally.count(survivor),
                    SampleResult::Undrawn(problem) => return Err(problem),
                    SampleResult::Failed(failing) => {
                        if findings.is_new(&failing) {
                            examine_new(
                                self.driver,
                                *failing,
                                tally.passed + tally.failed,
                                findings,
                            );
                        }
                        if findings.are_enough(trial) {
                            return Ok(());
                        }
                        tally.failed += 1;
                    }
                }
                if is_followed {
                    trial.observer.progress(Progress::Sampling { done: tally.passed });
                }
                if tally.has_given_up(settings) {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    fn thread(&self, number: usize) -> SamplingThread<'a> {
        let property = &self.driver.trial.property;
        SamplingThread {
            number,
            sampler: self.source.sampler(),
            runner: SampleRunner::searching(property, self.driver.runner.for_sampling()),
        }
    }

    fn sample(&self, index: u64, wave: &Wave, thread: &mut SamplingThread<'a>) -> SampleResult {
        let Driver { trial, journal, .. } = self.driver;
        let SamplingThread { number, sampler, runner } = thread;
        let sample = match self.source.sample(index, sampler) {
            Ok(sample) => sample,
            Err(undrawn) => return SampleResult::Undrawn(undrawn.problem(&trial.property.case)),
        };
        let mut detailed;
        let runner = if index == wave.last && self.driver.runner.is_detailed() {
            detailed = SampleRunner::searching(&trial.property, self.driver.runner.clone());
            &mut detailed
        } else {
            runner
        };
        match journal.while_drawn(*number, index, || runner.run(&sample)) {
            Ok(run) => SampleResult::Survived(Survivor::of(runner, run, sampler.redraws)),
            Err(failing) => SampleResult::Failed(failing),
        }
    }

    /// Returns the results of `wave` in order, up to its first failure.
    fn in_parallel(&self, wave: &Wave) -> Result<Vec<SampleResult>, Problem> {
        let trial = &self.driver.trial;
        let is_followed = trial.observer.follows_samples();
        let next = AtomicU64::new(wave.indexes.start);
        let end = AtomicU64::new(wave.indexes.end);
        let work = &|number| {
            let mut thread = self.thread(number);
            let mut results = Vec::new();
            loop {
                let index = next.fetch_add(1, Ordering::SeqCst);
                if index >= end.load(Ordering::SeqCst) {
                    return results;
                }
                if is_followed {
                    let done = wave.passed + index - wave.indexes.start;
                    trial.observer.progress(Progress::Sampling { done });
                }
                let result = self.sample(index, wave, &mut thread);
                // Under `--keep-going`, the calling thread runs the rest of the wave alone.
                if !matches!(result, SampleResult::Survived(_)) {
                    end.fetch_min(index, Ordering::SeqCst);
                }
                results.push((index, result));
            }
        };
        thread::scope(|scope| {
            let others = (1..trial.settings.workers)
                .map(|number| thread_builder().spawn_scoped(scope, move || work(number)));
            let others = others.collect::<Result<Vec<_>, _>>().map_err(|error| {
                end.store(0, Ordering::SeqCst);
                let problem = trial.property.problem(format!("cannot start a worker: {error}"));
                problem.help("lower `workers`")
            })?;
            let mut results = work(0);
            for other in others {
                results.extend(other.join().unwrap_or_else(|it| std::panic::resume_unwind(it)));
            }
            results.sort_unstable_by_key(|(index, _)| *index);
            results.retain(|(index, _)| *index <= end.load(Ordering::SeqCst));
            Ok(results.into_iter().map(|(_, result)| result).collect())
        })
    }
}

impl Wave {
    /// A wave has no more samples than are still needed, so that threads run no extra ones.
    fn after(tally: &Tally, samples: u64) -> Self {
        let start = tally.passed + tally.discarded + tally.failed;
        let needed = samples - tally.passed - tally.failed;
        Self {
            indexes: start..start + needed.min(MAX_WAVE),
            passed: tally.passed,
            last: start.saturating_add(needed - 1),
        }
    }
}
