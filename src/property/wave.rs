//! Runs samples in *waves*. A wave is a range of samples that run before their results are counted.
//!
//! Each of a property's worker threads takes the next free index. Under a timeout, a worker runs
//! its samples on a second, watched thread, and only waits. If a sample hangs there, the worker
//! records that sample's result itself, and starts another thread for the rest.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::thread;

use super::batch::Batch;
use super::driver::Driver;
use super::run_sample::{FailingSample, SampleRunner};
use super::tally::{Survivor, Tally};
use crate::diagnostic::Problem;
use crate::result::Progress;
use crate::run::{FirstAttempt, Watch, thread_builder};
use crate::sample::Sampler;
use crate::sync::lock;

/// This bounds the results that wait to be counted.
const MAX_WAVE: u64 = 1_024;

#[derive(Clone)]
pub(super) struct Wave {
    pub indexes: Range<u64>,
    /// How many samples passed before it.
    passed: u64,
    /// The index of the sample that completes the batch if none is discarded. Reports show it.
    last: u64,
}

impl Wave {
    /// A wave has no more samples than are still needed, so that threads run no extra ones.
    pub fn after(tally: &Tally, samples: u64) -> Self {
        let start = tally.passed + tally.discarded + tally.failed;
        let needed = samples - tally.passed - tally.failed;
        Self {
            indexes: start..start + needed.min(MAX_WAVE),
            passed: tally.passed,
            last: start.saturating_add(needed - 1),
        }
    }
}

pub(super) enum SampleResult {
    Survived(Survivor),
    Failed(Box<FailingSample>),
    /// A generator failed.
    Undrawn(Problem),
}

/// What one thread keeps from sample to sample.
pub(super) struct SamplingThread<'a> {
    batch: &'a Batch,
    /// The number of its worker, under which the journal notes its samples.
    worker: usize,
    sampler: Sampler<'a>,
    runner: SampleRunner<'a>,
}

impl<'a> SamplingThread<'a> {
    pub fn new(batch: &'a Batch, worker: usize) -> Self {
        let property = &batch.driver.trial.property;
        Self {
            batch,
            worker,
            sampler: batch.source.sampler(&property.space),
            runner: SampleRunner::searching(property, batch.driver.runner.for_sampling()),
        }
    }

    /// Draws the sample at `index`, and runs it.
    pub fn sample(&mut self, index: u64, wave: &Wave, first: FirstAttempt) -> SampleResult {
        let Self { batch, worker, sampler, runner } = self;
        let Driver { trial, journal, runner: detailed, .. } = &*batch.driver;
        let sample = match batch.source.sample(index, sampler) {
            Ok(sample) => sample,
            Err(undrawn) => return SampleResult::Undrawn(undrawn.problem(&trial.property.case)),
        };
        let mut for_reports;
        let runner = if index == wave.last && detailed.is_detailed() {
            for_reports = SampleRunner::searching(&trial.property, detailed.clone());
            &mut for_reports
        } else {
            runner
        };
        match journal.while_drawn(*worker, index, || runner.run_from(first, &sample)) {
            Ok(run) => SampleResult::Survived(Survivor::of(runner, run, sampler.redraws)),
            Err(failing) => SampleResult::Failed(failing),
        }
    }
}

/// A wave, as the threads that run it share it.
pub(super) struct SharedWave {
    batch: Arc<Batch>,
    wave: Wave,
    next: AtomicU64,
    /// No index from here on is started. A failure lowers this to the failing index.
    end: AtomicU64,
    /// The index that each worker took last.
    taken: Vec<AtomicU64>,
    results: Mutex<Vec<(u64, SampleResult)>>,
}

impl SharedWave {
    /// Returns the results of `wave` in order, up to its first failure.
    pub fn run(batch: &Arc<Batch>, wave: &Wave) -> Result<Vec<SampleResult>, Problem> {
        let trial = &batch.driver.trial;
        let shared = &Arc::new(Self {
            batch: Arc::clone(batch),
            wave: wave.clone(),
            next: AtomicU64::new(wave.indexes.start),
            end: AtomicU64::new(wave.indexes.end),
            taken: (0..trial.settings.workers).map(|_| AtomicU64::new(0)).collect(),
            results: Mutex::default(),
        });
        thread::scope(|scope| {
            let others = (1..trial.settings.workers)
                .map(|worker| thread_builder().spawn_scoped(scope, move || shared.work(worker)));
            let others = others.collect::<Result<Vec<_>, _>>().map_err(|error| {
                shared.end.store(0, SeqCst);
                let problem = trial.property.problem(format!("cannot start a worker: {error}"));
                problem.help("lower `workers`")
            })?;
            shared.work(0);
            for other in others {
                other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            }
            Ok(())
        })?;
        let mut results = std::mem::take(&mut *lock(&shared.results));
        results.sort_unstable_by_key(|(index, _)| *index);
        let end = shared.end.load(SeqCst);
        Ok(results.into_iter().take_while(|(index, _)| *index <= end).map(|(_, it)| it).collect())
    }

    fn work(self: &Arc<Self>, worker: usize) {
        let runner = &self.batch.driver.runner;
        while let Some(index) = self.take_index(worker) {
            if !runner.has_timeout() {
                return self.run_from(index, worker, None);
            }
            let shared = Arc::clone(self);
            if let Err(trace) = runner.watch(move |it| shared.run_from(index, worker, Some(it))) {
                let hung = self.taken[worker].load(SeqCst);
                let mut thread = SamplingThread::new(&self.batch, worker);
                self.add(hung, thread.sample(hung, &self.wave, FirstAttempt::Hung(trace)));
            }
        }
    }

    /// Runs the sample at `index` on this thread, and then any that are left.
    fn run_from(&self, mut index: u64, worker: usize, watch: Option<&Watch>) {
        let observer = &self.batch.driver.trial.observer;
        let is_followed = observer.follows_samples();
        let mut thread = SamplingThread::new(&self.batch, worker);
        loop {
            if is_followed {
                let done = self.wave.passed + index - self.wave.indexes.start;
                observer.progress(Progress::Sampling { done });
            }
            let first = watch.map_or(FirstAttempt::Ordinary, FirstAttempt::Under);
            let result = thread.sample(index, &self.wave, first);
            if watch.is_some_and(Watch::is_given_up) {
                return;
            }
            self.add(index, result);
            let Some(next) = self.take_index(worker) else { return };
            index = next;
        }
    }

    fn take_index(&self, worker: usize) -> Option<u64> {
        let index = self.next.fetch_add(1, SeqCst);
        self.taken[worker].store(index, SeqCst);
        (index < self.end.load(SeqCst)).then_some(index)
    }

    fn add(&self, index: u64, result: SampleResult) {
        if !matches!(result, SampleResult::Survived(_)) {
            self.end.fetch_min(index, SeqCst);
        }
        lock(&self.results).push((index, result));
    }
}
