//! One property from start to end: replay, sample, shrink, store.

use std::ops::ControlFlow;

use super::batch::{Batch, Stop, Tally};
use super::generate::domain::Value;
use super::prepared::{PreparedProperty, Sample};
use super::record::{Found, Record, Stored};
use super::result::Shrunk;
use super::run_sample::{FailingSample, Origin, RACES_TO_CONFIRM, run_sample};
use super::shrink::{Judgement, shrink};
use crate::diagnostic::Problem;
use crate::plan::{PropertySettings, Seed};
use crate::result::{Conclusion, Progress, PropertyResult, Shrinking, Status, TrialResult};
use crate::run::Runner;

pub(crate) struct Driver<'a> {
    pub property: &'a PreparedProperty,
    pub runner: &'a Runner,
    pub settings: &'a PropertySettings,
    pub record: Option<Record>,
    /// Told the seed before any step runs, in case one ends the process.
    pub on_seed: &'a (dyn Fn(Seed) + Sync),
    pub on_progress: Option<&'a (dyn Fn(Progress) + Sync)>,
}

impl Driver<'_> {
    /// Gives `trial` its status, its property's result, a failing sample's steps and warnings.
    pub fn run(mut self, trial: &mut TrialResult) {
        let result = self.replay(trial).unwrap_or_else(|| self.sample(trial));
        trial.property = Some(result);
    }

    fn result(&self, seed: Seed, tally: Tally, conclusion: Conclusion) -> PropertyResult {
        PropertyResult {
            seed: seed.to_string(),
            columns: self.property.column_infos(),
            passed: tally.passed,
            discarded: tally.discarded,
            retried: tally.retried,
            distribution: tally.distribution.commonest_first(),
            conclusion,
        }
    }

    /// `None` unless a stored sample still fails.
    fn replay(&mut self, trial: &mut TrialResult) -> Option<PropertyResult> {
        let record = self.record.as_ref()?;
        let shown = &record.shown;
        match record.read(self.property) {
            Found::Nothing => return None,
            Found::Unusable(cause) => {
                let message = format!("cannot use the failure record {shown}: {cause}");
                let help = "it is left as it is; delete it to record failures again";
                trial.warnings.push(Problem::new(message).help(help));
                self.record = None;
                return None;
            }
            Found::Stale => trial.warnings.push(Problem::new(format!(
                "the scenario's steps or generators changed, so its failure record {shown} is \
                 dropped"
            ))),
            Found::Current(Stored { seed, index, sample }) => {
                (self.on_seed)(seed);
                // Values that the steps' types no longer take say nothing about the code.
                let failing = self.failing(self.runner, sample).filter(|it| !it.is_unfit());
                if let Some(failing) = failing {
                    let conclusion = if failing.origin.falsifies() {
                        let replayed = Shrunk::of(failing, Shrinking::Replayed);
                        self.property.falsified(&replayed, Some(shown.clone()), trial)
                    } else {
                        self.property.broken(&failing, trial)
                    };
                    let mut tally = Tally::default();
                    tally.passed = index;
                    return Some(self.result(seed, tally, conclusion));
                }
            }
        }
        trial.warnings.extend(record.remove().err());
        None
    }

    fn sample(&self, trial: &mut TrialResult) -> PropertyResult {
        let seed = self.settings.seed.unwrap_or_else(|| u64::from(fastrand::u32(..)).into());
        (self.on_seed)(seed);
        let batch = Batch {
            property: self.property,
            runner: &self.runner.for_sampling(),
            settings: self.settings,
            seed: seed.bits(),
            on_progress: self.on_progress,
        };
        let mut tally = Tally::default();
        trial.status = Status::Failed;
        let conclusion = match batch.run(&mut tally) {
            ControlFlow::Continue(()) => match batch.gaps(&tally) {
                gaps if gaps.is_empty() => {
                    trial.status = Status::Passed;
                    Conclusion::Passed
                }
                gaps => Conclusion::Unsound(gaps),
            },
            ControlFlow::Break(Stop::Unsound(problem)) => Conclusion::Unsound(vec![problem]),
            ControlFlow::Break(Stop::Failed { failing, .. }) if !failing.origin.falsifies() => {
                self.property.broken(&failing, trial)
            }
            ControlFlow::Break(Stop::Failed { values, failing }) => {
                let store = |sample: &Sample| {
                    let stored = Stored { seed, index: tally.passed, sample: sample.clone() };
                    let record = self.record.as_ref()?;
                    Some(record.write(&stored, self.property).map(|()| record.shown.clone()))
                };
                // Stored before shrinking too, since a smaller sample may end the process.
                let first = store(&failing.sample);
                let shrunk = self.minimise(values, *failing);
                let stored = store(&shrunk.minimal.sample).or(first).transpose();
                let record = stored.unwrap_or_else(|warning| {
                    trial.warnings.push(warning);
                    None
                });
                self.property.falsified(&shrunk, record, trial)
            }
        };
        self.result(seed, tally, conclusion)
    }

    fn minimise(&self, values: Vec<Value>, found: FailingSample) -> Shrunk {
        let origin = found.origin;
        if matches!(origin, Origin::Timeout(_)) {
            return Shrunk::of(found, Shrinking::StoppedByTimeout);
        }
        let again = |sample: &Sample| {
            self.failing(self.runner, sample.clone()).filter(|again| again.origin.is_like(origin))
        };
        let Some(confirmed) = again(&found.sample) else {
            return Shrunk::of(found, Shrinking::DoesNotRepeat);
        };
        let mut best = Shrunk::of(confirmed, Shrinking::Off);
        if !self.settings.shrink {
            return best;
        }
        let (mut runs, runner) = (0, self.runner.for_sampling());
        let mut run_candidate = |values: &[Value], is_kept: bool| {
            runs += 1;
            self.on_progress.inspect(|tell| tell(Progress::Shrinking { runs }));
            let Some(failing) = self.failing(&runner, self.property.sample(values)) else {
                return Judgement::Other;
            };
            if !failing.origin.is_like(origin) {
                let hangs = failing.run.trace.failures().any(|(_, failure)| failure.is_timeout());
                return if hangs { Judgement::Hangs } else { Judgement::Other };
            }
            if is_kept {
                best.path.extend(self.settings.verbose.then(|| failing.sample.clone()));
                best.minimal = failing;
            }
            Judgement::Fails
        };
        let most = self.settings.max_shrinks;
        best.shrinking = shrink(&self.property.domains, values, most, &mut run_candidate);
        // Once more for its backtrace, which is too dear to capture for every candidate.
        match again(&best.minimal.sample) {
            Some(failing) => best.minimal = failing,
            None if best.minimal.script.race.is_none() => best.shrinking = Shrinking::DoesNotRepeat,
            None => {}
        }
        best
    }

    fn failing(&self, runner: &Runner, sample: Sample) -> Option<FailingSample> {
        let script = self.property.script(&sample);
        let (run, origin) = run_sample(runner, &script, RACES_TO_CONFIRM);
        Some(FailingSample { sample, script, run, origin: origin? })
    }
}
