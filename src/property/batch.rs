//! Runs a property's samples until enough pass, one fails, or too many are discarded.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

use super::last_words::IDLE;
use super::prepared::PreparedProperty;
use super::run_sample::{FailingSample, RACES_TO_FIND, survived};
use super::tally::{Survivor, Tally};
use crate::diagnostic::Problem;
use crate::plan::PropertySettings;
use crate::result::Progress;
use crate::run::{Runner, Script, Spare, thread_builder};
use crate::sample::domain::Sample;
use crate::sample::draw::{Guide, Sampler, Slot};

/// Samples run this many at a time, which bounds the results that wait to be counted.
pub(super) const WAVE: u64 = 1_024;

/// What ends a batch early.
pub(super) enum Setback {
    Failed(Box<FailingSample>),
    /// A generator failed, or a worker could not start.
    Error(Problem),
}

pub(super) struct Batch<'a> {
    pub property: &'a PreparedProperty,
    pub runner: &'a Runner,
    pub settings: &'a PropertySettings,
    pub guide: &'a Guide,
    pub seed: u64,
    /// Where each worker notes the index of the sample that it is running.
    pub running: &'a [AtomicU64],
    pub on_progress: Option<&'a (dyn Fn(Progress) + Sync)>,
    /// Told the index of the first sample of each wave.
    pub on_wave: &'a (dyn Fn(u64) + Sync),
}

/// What one thread keeps from sample to sample.
struct Worker<'a> {
    sampler: Sampler<'a>,
    runner: Runner,
    sample: Sample,
    script: Script,
    spare: Spare,
    running: &'a AtomicU64,
}

impl<'a> Batch<'a> {
    pub fn run(&self, tally: &mut Tally) -> Result<(), Setback> {
        let (settings, mut worker) = (self.settings, self.worker(0));
        while tally.passed < settings.samples {
            let (start, passed) = (tally.passed + tally.discarded, tally.passed);
            // No more than are still needed, so that any number of workers runs the same ones.
            let wave = start..start + WAVE.min(settings.samples - passed);
            let last = start.saturating_add(settings.samples - passed - 1);
            (self.on_wave)(start);
            let mut results = match settings.workers {
                1 => None,
                _ => Some(self.in_parallel(&wave, passed, last)?.into_iter()),
            };
            let mut index = start;
            while index < wave.end {
                let result = match results.as_mut().and_then(Iterator::next) {
                    Some((_, result)) => result,
                    None => self.sample(index, last, &mut worker),
                };
                tally.count(result?);
                self.tell(tally.passed);
                if tally.discarded > 0 && tally.has_given_up(settings) {
                    return Ok(());
                }
                index += 1;
            }
        }
        Ok(())
    }

    fn worker(&self, number: usize) -> Worker<'a> {
        Worker {
            sampler: Sampler::new(&self.property.space, self.guide.clone()),
            runner: self.runner.for_sampling(),
            sample: Sample::of(Vec::new()),
            script: self.property.blank_script(),
            spare: Spare::default(),
            running: &self.running[number],
        }
    }

    /// The sample at `last` completes the batch if it passes, and is the one that reports show.
    fn sample(&self, index: u64, last: u64, worker: &mut Worker) -> Result<Survivor, Setback> {
        let (property, Worker { sampler, runner, sample, script, spare, running }) =
            (self.property, worker);
        let slot = Slot { seed: self.seed, index, samples: self.settings.samples };
        if let Err(undrawn) = sampler.draw_into(slot, sample) {
            return Err(Setback::Error(undrawn.problem(&property.case)));
        }
        let is_shown = index == last && self.runner.is_detailed();
        running.store(index, Ordering::Relaxed);
        let ended = if is_shown || property.machine.is_some() || sampler.redraws.0 > 0 {
            property.run(sample, if is_shown { self.runner } else { runner }, RACES_TO_FIND, script)
        } else {
            property.load(sample, script);
            let Some(run) = runner.run_quietly(script, spare) else {
                running.store(IDLE, Ordering::Relaxed);
                return Ok(Survivor::PLAIN);
            };
            survived(sample, script, run)
        };
        running.store(IDLE, Ordering::Relaxed);
        match ended {
            Ok(run) => Ok(Survivor::of(property, run, script, sampler.redraws, is_shown)),
            Err(failing) => Err(Setback::Failed(failing)),
        }
    }

    /// The results of `wave` in order, at least up to its first failure.
    fn in_parallel(&self, wave: &Range<u64>, passed: u64, last: u64) -> Result<Results, Setback> {
        let (next, end) = (AtomicU64::new(wave.start), AtomicU64::new(wave.end));
        let work = &|number| {
            let (mut worker, mut results) = (self.worker(number), Results::new());
            loop {
                let index = next.fetch_add(1, Ordering::SeqCst);
                if index >= end.load(Ordering::SeqCst) {
                    return results;
                }
                self.tell(passed + index - wave.start);
                let result = self.sample(index, last, &mut worker);
                if result.is_err() {
                    end.fetch_min(index, Ordering::SeqCst);
                }
                results.push((index, result));
            }
        };
        thread::scope(|scope| {
            let others = (1..self.settings.workers)
                .map(|number| thread_builder().spawn_scoped(scope, move || work(number)));
            let others = others.collect::<Result<Vec<_>, _>>().map_err(|error| {
                end.store(0, Ordering::SeqCst);
                let problem = self.property.problem(format!("cannot start a worker: {error}"));
                Setback::Error(problem.help("lower `workers`"))
            })?;
            let mut results = work(0);
            for other in others {
                results.extend(other.join().unwrap_or_else(|it| std::panic::resume_unwind(it)));
            }
            results.sort_unstable_by_key(|(index, _)| *index);
            Ok(results)
        })
    }

    fn tell(&self, done: u64) {
        if let Some(on_progress) = self.on_progress {
            on_progress(Progress::Sampling { done });
        }
    }
}

/// With the index of each sample.
type Results = Vec<(u64, Result<Survivor, Setback>)>;
