//! Runs a property's samples until enough pass, one fails, or too many are discarded.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

use super::distribution::{Distribution, Shortfall};
use super::generate::domain::Value;
use super::generate::draw::{Sampler, Slot};
use super::prepared::PreparedProperty;
use super::run_sample::{FailingSample, RACES_TO_FIND, run_sample};
use crate::diagnostic::Problem;
use crate::plan::PropertySettings;
use crate::result::Progress;
use crate::run::{Run, Runner, Script, Stage};

/// Workers take this many samples at a time, which bounds the results that wait to be counted.
const WAVE: u64 = 1_024;

/// What ends a batch early.
pub(super) enum Stop {
    Failed { values: Vec<Value>, failing: Box<FailingSample> },
    Unsound(Problem),
}

/// A sample that did not fail.
struct Survivor {
    run: Run,
    commands_run: Vec<usize>,
    has_concurrent_observations: bool,
}

#[derive(Default)]
pub(super) struct Tally {
    pub passed: u64,
    pub discarded: u64,
    pub retried: u64,
    pub distribution: Distribution,
    commands_run: std::collections::BTreeSet<usize>,
    has_concurrent_observations: bool,
}

pub(super) struct Batch<'a> {
    pub property: &'a PreparedProperty,
    pub runner: &'a Runner,
    pub settings: &'a PropertySettings,
    pub seed: u64,
    pub on_progress: Option<&'a (dyn Fn(Progress) + Sync)>,
}

impl Batch<'_> {
    pub fn run(&self, tally: &mut Tally) -> ControlFlow<Stop> {
        let settings = self.settings;
        let (mut sampler, mut script) = (Sampler::new(), None);
        while tally.passed < settings.samples {
            let next = tally.passed + tally.discarded;
            if settings.workers == 1 {
                self.count(self.sample(next, &mut sampler, &mut script), tally)?;
            } else {
                // No more than are still needed, so that one worker would have run the same ones.
                let wave = next..next + WAVE.min(settings.samples - tally.passed);
                self.in_parallel(wave, tally.passed)
                    .into_iter()
                    .try_for_each(|(_, result)| self.count(result, tally))?;
            }
        }
        ControlFlow::Continue(())
    }

    fn sample(
        &self,
        index: u64,
        sampler: &mut Sampler,
        script: &mut Option<Script>,
    ) -> Result<Survivor, Stop> {
        let Self { property, runner, settings, .. } = self;
        let slot =
            Slot { seed: self.seed, index, samples: settings.samples, max_size: settings.max_size };
        let values = property.draw(sampler, slot).map_err(Stop::Unsound)?;
        let script = property.load(&values, script);
        let (run, origin) = run_sample(runner, script, RACES_TO_FIND);
        if let Some(origin) = origin {
            let failing = FailingSample {
                sample: property.sample(&values),
                script: script.clone(),
                run,
                origin,
            };
            return Err(Stop::Failed { values, failing: Box::new(failing) });
        }
        let Some(machine) = &property.machine else {
            return Ok(Survivor {
                run,
                commands_run: Vec::new(),
                has_concurrent_observations: false,
            });
        };
        let commands_run = machine.commands_run(script, &run.trace.skipped_groups).collect();
        let race_start = script.race.as_ref().map_or(usize::MAX, |race| race.groups().start);
        let is_raced = |stage: &Stage| stage.position().is_some_and(|at| at.group >= race_start);
        let has_concurrent_observations =
            run.trace.observations.iter().any(|(stage, _)| is_raced(stage));
        Ok(Survivor { run, commands_run, has_concurrent_observations })
    }

    /// The results of `wave` in order, at least up to its first failure.
    fn in_parallel(&self, wave: Range<u64>, passed: u64) -> Vec<(u64, Result<Survivor, Stop>)> {
        let (next, end) = (AtomicU64::new(wave.start), AtomicU64::new(wave.end));
        let work = || {
            let (mut sampler, mut script, mut results) = (Sampler::new(), None, Vec::new());
            loop {
                let index = next.fetch_add(1, Ordering::SeqCst);
                if index >= end.load(Ordering::SeqCst) {
                    return results;
                }
                self.tell(Progress::Sampling { done: passed + index - wave.start });
                let result = self.sample(index, &mut sampler, &mut script);
                if result.is_err() {
                    end.fetch_min(index, Ordering::SeqCst);
                }
                results.push((index, result));
            }
        };
        let mut results = thread::scope(|scope| {
            let others: Vec<_> = (1..self.settings.workers).map(|_| scope.spawn(work)).collect();
            let mut results = work();
            for other in others {
                results
                    .extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
            results
        });
        results.sort_unstable_by_key(|(index, _)| *index);
        results
    }

    fn count(&self, result: Result<Survivor, Stop>, tally: &mut Tally) -> ControlFlow<Stop> {
        let mut survivor = match result {
            Ok(survivor) => survivor,
            Err(stop) => return ControlFlow::Break(stop),
        };
        self.tell(Progress::Sampling { done: tally.passed });
        if survivor.run.trace.is_discarded() {
            tally.discarded += 1;
            return self.check_discards(tally);
        }
        tally.passed += 1;
        tally.retried += u64::from(!survivor.run.retried.is_empty());
        tally.distribution.add(&mut survivor.run.trace);
        tally.has_concurrent_observations |= survivor.has_concurrent_observations;
        if !survivor.commands_run.is_empty() {
            tally.commands_run.extend(survivor.commands_run);
        }
        ControlFlow::Continue(())
    }

    fn check_discards(&self, Tally { passed, discarded, .. }: &Tally) -> ControlFlow<Stop> {
        let settings = self.settings;
        if *discarded <= settings.max_discarded.unwrap_or(settings.samples.saturating_mul(5)) {
            return ControlFlow::Continue(());
        }
        let message = format!(
            "gave up after {discarded} discarded samples, with {passed} of {} passed",
            settings.samples
        );
        let help =
            "narrow the generators so that `assume` holds more often, or raise `maxDiscarded`";
        ControlFlow::Break(Stop::Unsound(self.problem(message).help(help)))
    }

    /// Why a batch in which every sample passed proves too little.
    pub fn gaps(&self, tally: &Tally) -> Vec<Problem> {
        let samples = tally.passed;
        let uncovered = |Shortfall { label, count, percent }| {
            self.problem(format!("`{label}` must cover {percent}% of the samples, but {count} of {samples} reached it"))
                .help("change the generators so that they reach this case")
        };
        let mut gaps: Vec<_> = tally.distribution.shortfalls(samples).map(uncovered).collect();
        let property = &self.property;
        let Some(machine) = &property.machine else { return gaps };
        let commands = machine.commands.iter().enumerate();
        for (_, command) in commands.filter(|(index, _)| !tally.commands_run.contains(index)) {
            let line = property.bound.steps[command.steps[0]].planned.step.line;
            let problem = property
                .case
                .document
                .source
                .problem(line, format!("this command never ran in {samples} samples"));
            gaps.push(problem.help("loosen its precondition, or raise `max` or `samples`"));
        }
        let has_checks = !machine.invariants.is_empty()
            || machine.commands.iter().any(|command| command.steps.len() > 1);
        if machine.threads() > 1 && !tally.has_concurrent_observations && !has_checks {
            let problem =
                self.problem("no concurrent step observed anything, so no race could show".into());
            gaps.push(
                problem.help("call `observe(value)` in the steps with what the system answered"),
            );
        }
        gaps
    }

    fn tell(&self, progress: Progress) {
        if let Some(on_progress) = self.on_progress {
            on_progress(progress);
        }
    }

    fn problem(&self, message: String) -> Problem {
        let case = &self.property.case;
        case.document.source.problem(case.line(), message)
    }
}
