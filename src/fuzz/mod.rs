//! Coverage-guided search, in a process whose code is instrumented.

mod corpus_view;
mod crash;
mod crossover;
mod dial;
mod guess;
mod journal;
mod narrow;
mod packing;
mod queue;
mod repair;
mod search;
mod solve;
mod strings;
mod tester;
#[cfg(test)]
mod tests;
mod walk;

pub(crate) use crate::sample::domain::Sample;
pub(crate) use crash::Crash;
pub(crate) use journal::{Journal, LastEntry, SearchProgress, request_stop};

use std::mem;

use self::corpus_view::CorpusView;
use self::search::Search;
use self::tester::Tester;
use crate::diagnostic::Problem;
use crate::plan::Seed;
use crate::property::driver::Driver;
use crate::property::run_sample::RACES_TO_FIND;
use crate::property::tally::{Survivor, Tally};
use crate::result::{Conclusion, PropertyResult, Status, TrialResult};
use crate::sample::draw::Sampler;

impl Driver<'_> {
    /// As [`run`](Self::run), with a search in place of the batch. It drops no record.
    pub fn fuzz(&self, journal: &mut Journal, worker: usize, trial: &mut TrialResult) {
        let stored = self.records.iter().flat_map(|records| &records.stored);
        for find in stored.map(|stored| &stored.find).filter(|find| find.ends_process) {
            self.try_alone(&find.sample, journal);
        }
        let result = match self.replay(trial) {
            Ok(_) => self.search_by_coverage(journal, worker, trial),
            Err(result) => *result,
        };
        trial.property = Some(result);
    }

    /// Only to see whether the process outlives `sample`.
    pub fn try_alone(&self, sample: &Sample, journal: &mut Journal) {
        journal.begin_run(sample);
        self.property.failing(sample, self.runner);
        journal.close();
    }

    fn search_by_coverage(
        &self,
        journal: &mut Journal,
        worker: usize,
        trial: &mut TrialResult,
    ) -> PropertyResult {
        let (property, seed) = (self.property, self.settings.seed.unwrap_or_else(Seed::random));
        let (quick, mut script) = (self.runner.for_sampling(), property.blank_script());
        let (mut tally, mut failure) = (Tally::new(property), None);
        let mut test = |sample: &Sample| {
            let is_shown = trial.attempts.is_empty();
            let runner = if is_shown { self.runner } else { &quick };
            match property.run(sample, runner, RACES_TO_FIND, &mut script) {
                Ok(run) => tally.count(Survivor::of(property, run, &script, (0, 0), is_shown)),
                Err(failing) => failure = Some(*failing),
            }
            if is_shown {
                trial.attempts = mem::take(&mut tally.attempts);
            }
            failure.is_none()
        };
        let (mut tester, mut corpus) =
            (Tester::new(journal, &mut test), CorpusView::new(&self.corpus));
        let sampler = Sampler::new(&property.space, self.guide.clone());
        let own_seed = seed.bits().wrapping_add(worker as u64);
        Search::new(&property.space, sampler, &mut tester, &mut corpus, own_seed).run();
        let undrawn = tester.undrawn.take();
        journal.close();
        trial.warnings.extend(corpus.warning);
        let conclusion = match failure {
            Some(failing) if journal.claim_failure() => {
                self.conclude(failing, seed, tally.passed, trial)
            }
            // Another process reports its own.
            Some(_) => pass(trial),
            None => {
                let undrawn = undrawn.map(|undrawn| undrawn.problem(&property.case));
                match undrawn.or_else(|| self.emptiness(&tally, &journal.progress)) {
                    Some(problem) => {
                        (trial.status, trial.attempts) = (Status::Error, Vec::new());
                        Conclusion::Unsound(vec![problem])
                    }
                    None => pass(trial),
                }
            }
        };
        property.result(seed, tally, conclusion)
    }

    /// Why a search that found nothing was none.
    fn emptiness(&self, tally: &Tally, progress: &SearchProgress) -> Option<Problem> {
        let (message, help) = if tally.passed == 0 {
            (
                format!("the search passed no sample, and discarded {}", tally.discarded),
                "narrow the generators so that `assume` holds more often",
            )
        } else if progress.reached == 0 {
            (
                "the search saw no coverage".to_owned(),
                "only the crates of the workspace are instrumented, and only in this process",
            )
        } else {
            return None;
        };
        Some(self.property.problem(message).help(help))
    }
}

fn pass(trial: &mut TrialResult) -> Conclusion {
    trial.status = Status::Passed;
    Conclusion::Passed
}
