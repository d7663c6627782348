//! One property from start to end: replay, sample, shrink, store.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::batch::{Batch, Stop, Tally};
use super::generate::domain::Value;
use super::prepared::{PreparedProperty, Sample};
use super::record::{Found, Record, Stored};
use super::result::{Counterexample, Ending, Evidence, Flaw, PropertyResult, Shrinking};
use super::run_sample::{RACES_TO_CONFIRM, run_sample};
use super::shrink::{Judgement, shrink};
use crate::diagnostic::Problem;
use crate::plan::{PropertySettings, Seed};
use crate::run::Runner;

#[derive(Clone, Copy)]
pub(crate) enum Progress {
    Sampling { done: u64 },
    Shrinking { runs: u64 },
}

pub(crate) struct Driver<'a> {
    pub property: Arc<PreparedProperty>,
    pub runner: Runner,
    pub settings: &'a PropertySettings,
    pub record: Option<Record>,
    /// Told the seed before any step runs, in case one ends the process.
    pub on_seed: &'a (dyn Fn(Seed) + Sync),
    pub on_progress: Option<&'a (dyn Fn(Progress) + Sync)>,
}

impl Driver<'_> {
    pub fn run(mut self) -> PropertyResult {
        self.runner.wants_backtrace = false;
        let mut result = PropertyResult {
            property: Arc::clone(&self.property),
            seed: self.settings.seed.unwrap_or_else(|| u64::from(fastrand::u32(..)).into()),
            passed: 0,
            discarded: 0,
            retried: 0,
            distribution: Vec::new(),
            ending: Ending::Passed,
            warnings: Vec::new(),
        };
        if self.replay(&mut result).is_continue() {
            self.sample(&mut result);
        }
        result
    }

    pub(super) fn tell(&self, progress: Progress) {
        if let Some(on_progress) = self.on_progress {
            on_progress(progress);
        }
    }

    fn replay(&mut self, result: &mut PropertyResult) -> ControlFlow<()> {
        let Some(record) = &self.record else { return ControlFlow::Continue(()) };
        let shown = &record.shown;
        match record.read(&self.property) {
            Found::Nothing => return ControlFlow::Continue(()),
            Found::Unusable(cause) => {
                let warning = Problem::new(format!("cannot use the failure record {shown}: {cause}"));
                result.warnings.push(warning.help("it is left as it is; delete it to record failures again"));
                self.record = None;
                return ControlFlow::Continue(());
            }
            Found::Stale => result.warnings.push(Problem::new(format!(
                "the scenario's steps or generators changed, so its failure record {shown} is dropped"
            ))),
            Found::Current(Stored { seed, index, sample }) => {
                (self.on_seed)(seed);
                // Values that the steps' types no longer take say nothing about the code.
                if let Some(evidence) = self.confirm(sample).filter(|evidence| !evidence.is_unfit()) {
                    (result.seed, result.passed) = (seed, index);
                    result.ending = match evidence.flaw.falsifies() {
                        true => Counterexample::of(evidence, Shrinking::Replayed).stored_in(Some(shown.clone())),
                        false => Ending::Broken(Box::new(evidence)),
                    };
                    return ControlFlow::Break(());
                }
            }
        }
        result.warnings.extend(record.remove().err());
        ControlFlow::Continue(())
    }

    fn sample(&self, result: &mut PropertyResult) {
        (self.on_seed)(result.seed);
        let batch = Batch { driver: self, seed: result.seed.bits() };
        let mut tally = Tally::default();
        result.ending = match batch.run(&mut tally) {
            ControlFlow::Continue(()) => match batch.gaps(&tally) {
                gaps if gaps.is_empty() => Ending::Passed,
                gaps => Ending::Unsound(gaps),
            },
            ControlFlow::Break(Stop::Unsound(problem)) => Ending::Unsound(vec![problem]),
            ControlFlow::Break(Stop::Failed { evidence, .. }) if !evidence.flaw.falsifies() => {
                Ending::Broken(evidence)
            }
            ControlFlow::Break(Stop::Failed { values, evidence }) => {
                let store = |sample: &Sample| {
                    let stored =
                        Stored { seed: result.seed, index: tally.passed, sample: sample.clone() };
                    let record = self.record.as_ref()?;
                    Some(record.write(&stored, &self.property).map(|()| record.shown.clone()))
                };
                // Stored before shrinking too, since a smaller sample may end the process.
                let first = store(&evidence.sample);
                let counterexample = self.minimise(values, *evidence);
                let stored = store(&counterexample.minimal.sample).or(first).transpose();
                counterexample.stored_in(stored.unwrap_or_else(|warning| {
                    result.warnings.push(warning);
                    None
                }))
            }
        };
        (result.passed, result.discarded, result.retried) =
            (tally.passed, tally.discarded, tally.retried);
        result.distribution = tally.distribution.commonest_first();
    }

    fn minimise(&self, values: Vec<Value>, found: Evidence) -> Counterexample {
        let flaw = found.flaw;
        if matches!(flaw, Flaw::Timeout(_)) {
            return Counterexample::of(found, Shrinking::StoppedByTimeout);
        }
        let again =
            |sample: &Sample| self.confirm(sample.clone()).filter(|again| again.flaw.is_like(flaw));
        let Some(confirmed) = again(&found.sample) else {
            return Counterexample::of(found, Shrinking::DoesNotRepeat);
        };
        let mut best = Counterexample::of(confirmed, Shrinking::Off);
        if !self.settings.shrink {
            return best;
        }
        let mut runs = 0;
        best.shrinking = shrink(
            &self.property.domains,
            values,
            self.settings.max_shrinks,
            &mut |values, is_kept| {
                runs += 1;
                self.tell(Progress::Shrinking { runs });
                match self.evidence(&self.runner, self.property.sample(values)) {
                    Some(evidence) if evidence.flaw.is_like(flaw) => {
                        if is_kept {
                            best.path
                                .extend(self.settings.verbose.then(|| evidence.sample.clone()));
                            best.minimal = evidence;
                        }
                        Judgement::Fails
                    }
                    Some(evidence)
                        if evidence.run.trace.failures().any(|failure| failure.is_timeout()) =>
                    {
                        Judgement::Hangs
                    }
                    _ => Judgement::Other,
                }
            },
        );
        // Once more for its backtrace, which is too dear to capture for every candidate.
        match again(&best.minimal.sample) {
            Some(evidence) => best.minimal = evidence,
            None if best.minimal.script.race.is_none() => best.shrinking = Shrinking::DoesNotRepeat,
            None => {}
        }
        best
    }

    fn confirm(&self, sample: Sample) -> Option<Evidence> {
        let mut runner = self.runner.clone();
        runner.wants_backtrace = true;
        self.evidence(&runner, sample)
    }

    fn evidence(&self, runner: &Runner, sample: Sample) -> Option<Evidence> {
        let script = self.property.script(&sample);
        let (run, flaw) = run_sample(runner, &script, RACES_TO_CONFIRM);
        Some(Evidence { sample, script, run, flaw: flaw? })
    }
}

impl Evidence {
    fn is_unfit(&self) -> bool {
        let first = self.run.trace.failures().next();
        first.is_some_and(|failure| failure.fault.cause == crate::run::Cause::Unfit)
    }
}

impl Counterexample {
    fn of(evidence: Evidence, shrinking: Shrinking) -> Self {
        Self {
            original: evidence.sample.clone(),
            minimal: evidence,
            shrinking,
            path: Vec::new(),
            record: None,
        }
    }

    fn stored_in(self, record: Option<String>) -> Ending {
        Ending::Falsified(Box::new(Self { record, ..self }))
    }
}
