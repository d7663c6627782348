//! Runs a property's samples until enough pass, one fails, or too many are discarded.
//!
//! Results are counted in the order of the samples' indexes. So any number of threads gives the
//! same tally and the same first failure.

use std::sync::Arc;

use super::driver::Driver;
use super::examine::examine_new;
use super::finding::Findings;
use super::source::SampleSource;
use super::tally::Tally;
use super::wave::{SampleResult, SamplingThread, SharedWave, Wave};
use crate::diagnostic::Problem;
use crate::result::Progress;
use crate::run::FirstAttempt;

pub(super) enum BatchEnd {
    /// The batch ran to its end. The tally and the findings hold the outcome.
    Complete,
    /// A generator failed, or a thread could not start.
    Error(Problem),
}

/// Runs the new samples of one property. It borrows nothing, since a thread that hangs in one of
/// its samples outlives the trial.
pub(super) struct Batch {
    pub driver: Arc<Driver>,
    pub source: SampleSource,
}

impl Batch {
    pub fn run(self: &Arc<Self>, findings: &mut Findings) -> (Tally, BatchEnd) {
        let trial = &self.driver.trial;
        self.driver.journal.begin_batch(trial.seed.bits(), trial.settings.samples);
        let mut tally = Tally::new(&trial.property);
        let end =
            self.count_into(&mut tally, findings).err().map_or(BatchEnd::Complete, BatchEnd::Error);
        (tally, end)
    }

    fn count_into(
        self: &Arc<Self>,
        tally: &mut Tally,
        findings: &mut Findings,
    ) -> Result<(), Problem> {
        let Driver { trial, runner, .. } = &*self.driver;
        let settings = &trial.settings;
        let is_followed = trial.observer.follows_samples();
        let needs_threads = settings.workers > 1 || runner.has_timeout();
        let mut this_thread = SamplingThread::new(self, 0);
        while tally.passed + tally.failed < settings.samples {
            let wave = Wave::after(tally, settings.samples);
            let mut of_threads = match needs_threads {
                true => Some(SharedWave::run(self, &wave)?.into_iter()),
                false => None,
            };
            for index in wave.indexes.clone() {
                let result = match &mut of_threads {
                    Some(results) => results.next(),
                    None => Some(this_thread.sample(index, &wave, FirstAttempt::Ordinary)),
                };
                match result {
                    // Threads stop at a failure, so under `--keep-going` a new wave starts there.
                    None => break,
                    Some(SampleResult::Survived(survivor)) => tally.count(survivor),
                    Some(SampleResult::Undrawn(problem)) => return Err(problem),
                    Some(SampleResult::Failed(failing)) => {
                        if findings.is_new(&failing) {
                            let before = tally.passed + tally.failed;
                            examine_new(&self.driver, *failing, before, findings);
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
}
