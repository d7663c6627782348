//! Shrinks a sample that ends its process or hangs, by running each candidate in a worker process.
//!
//! A candidate counts if it ends its worker with the same status, or if it too runs past the
//! timeout. No candidate runs in this process, so it survives to report the minimum.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::examine::Lead;
use super::finding::Finding;
use super::minimise::ShrinkBudget;
use super::record::Find;
use super::regression::regression;
use super::trial::PropertyTrial;
use super::worker::{Ending, Launcher, SampleTask};
use crate::interrupt;
use crate::result::{Conclusion, Regression, Shrinking, Status};
use crate::run::Trace;
use crate::sample::{Sample, shrink};

/// The fuzzer waits a long time before it declares a hang. Shrinking candidates get only this long,
/// and the minimum is then confirmed with the full timeout.
const MAX_WAIT_FOR_A_CANDIDATE: Duration = Duration::from_secs(1);

pub(crate) struct Isolation<'a> {
    trial: &'a PropertyTrial,
    launcher: Launcher,
    /// This is set if the process is exiting. Shrinking then ignores the interrupt for this long.
    time_left: Option<Duration>,
}

impl<'a> Isolation<'a> {
    pub fn new(trial: &'a PropertyTrial, launcher: Launcher) -> Self {
        Self { trial, launcher, time_left: None }
    }

    pub(super) fn of_this_binary(trial: &'a PropertyTrial) -> Self {
        Self::new(trial, Launcher::of_this_binary(&trial.name))
    }

    pub(super) fn while_ending(trial: &'a PropertyTrial, time_left: Duration) -> Self {
        Self { time_left: Some(time_left), ..Self::of_this_binary(trial) }
    }

    fn budget(&self) -> ShrinkBudget<'a> {
        match self.time_left {
            Some(time) => ShrinkBudget::despite_interrupt(self.trial, time),
            None => ShrinkBudget::new(self.trial),
        }
    }

    /// Returns `None` unless the sample of `lead` ends or hangs a process of its own.
    ///
    /// With a `patience`, a sample that takes longer to show that counts as doing neither.
    pub(super) fn examine(&self, lead: Lead, patience: Option<Duration>) -> Option<Finding> {
        let started = Instant::now();
        let gives_up = || {
            patience.or(self.time_left).is_some_and(|limit| started.elapsed() > limit)
                || (self.time_left.is_none() && interrupt::is_requested())
        };
        let ending = self.ending_of(&lead.find.sample, lead.find.timeout, &gives_up)?;
        Some(self.shrink_and_report(lead, ending))
    }

    /// Examines the sample that crashed or hung a fuzzing worker, after `index` other samples.
    ///
    /// Returns `None` if `sample`, which comes from that worker's journal, cannot be read.
    #[cfg(all(feature = "fuzz", target_os = "linux"))]
    pub fn examine_new(
        &self,
        sample: &crate::sample::StoredRow,
        index: u64,
        ending: Ending,
    ) -> Option<Finding> {
        let trial = self.trial;
        let sample = trial.property.exact_codec().decode(sample)?;
        let mut find = Find::of_crash(sample, trial.seed, index);
        if let Ending::Hung(waited) = ending {
            find.timeout = Some(waited);
        }
        trial.announce_failure(&find.sample);
        Some(self.shrink_and_report(Lead::store(trial, find), ending))
    }

    fn ending_of(
        &self,
        sample: &Sample,
        timeout: Option<Duration>,
        gives_up: &dyn Fn() -> bool,
    ) -> Option<Ending> {
        let sample = self.trial.property.exact_codec().encode(sample);
        self.launcher.run_alone(SampleTask { sample, timeout }, gives_up)
    }

    fn shrink_and_report(&self, mut lead: Lead, mut ending: Ending) -> Finding {
        let trial = self.trial;
        let original = lead.find.sample.clone();
        let shrinking = lead.as_it_stands(trial).unwrap_or_else(|| {
            let (minimal, shrinking) = self.minimise(&lead.find, &mut ending);
            lead.advance(trial, &minimal, shrinking.is_minimal());
            shrinking
        });
        let Find { sample, seed, index, timeout, .. } = &lead.find;
        let mut found = trial.property.counterexample(sample, &original, shrinking);
        let mut attempts = Vec::new();
        let mut problems = Vec::new();
        let values = trial.property.describe(sample);
        let hung = |time| format!("the steps hung for {time:?}; `@timeout` sets another limit");
        let what_happened = match ending {
            Ending::Died { status, output, problems: theirs } => {
                problems = theirs;
                found.regression = row_of(sample, trial);
                Some(format!("the process ended ({status})\n{output}").trim_end().to_owned())
            }
            Ending::Hung(waited) => Some(hung(waited)),
            Ending::TimedOut { attempts: theirs, regression } => {
                attempts = theirs;
                // Without a timeout of the scenario's own, the pasted text would never end.
                found.regression = regression.filter(|_| timeout.is_none());
                timeout.map(hung)
            }
        };
        found.explanation = what_happened.map(|what| format!("With {values}\n{what}"));
        let conclusion = Conclusion::Falsified(Box::new(found));
        let status = Status::Failed;
        lead.annotate(Finding {
            seed: *seed,
            index: *index,
            status,
            conclusion,
            attempts,
            problems,
        })
    }

    /// Returns the smallest sample that ends as `find` does, and makes `ending` that sample's.
    fn minimise(&self, find: &Find, ending: &mut Ending) -> (Sample, Shrinking) {
        let mut budget = self.budget();
        let short_timeout = find.timeout.map(|timeout| timeout.min(MAX_WAIT_FOR_A_CANDIDATE));
        let mut smallest: Option<(Sample, Ending)> = None;
        let mut ends_alike = |candidate: &Sample, is_kept: bool| {
            budget.spend()?;
            let theirs = self.ending_of(candidate, short_timeout, &|| budget.stop().is_some());
            let Some(theirs) = theirs.filter(|theirs| theirs.is_like(ending)) else {
                // A candidate that was abandoned when the budget ran out must not count as passing.
                return budget.stop().map_or(ControlFlow::Continue(false), ControlFlow::Break);
            };
            if is_kept {
                smallest = Some((candidate.clone(), theirs));
            }
            ControlFlow::Continue(true)
        };
        let unshrunk = |shrinking| (find.sample.clone(), shrinking);
        match ends_alike(&find.sample, false) {
            ControlFlow::Continue(true) => {}
            ControlFlow::Continue(false) => return unshrunk(Shrinking::DoesNotRepeat),
            ControlFlow::Break(stop) => return unshrunk(stop),
        }
        let PropertyTrial { property, settings, .. } = self.trial;
        let shrinking =
            shrink(&property.space, find.sample.clone(), settings.max_shrinks, &mut ends_alike);
        let Some((minimal, mut theirs)) = smallest else { return unshrunk(shrinking) };
        if short_timeout != find.timeout {
            match self.ending_of(&minimal, find.timeout, &interrupt::is_requested) {
                Some(confirmed) => theirs = confirmed,
                None => return unshrunk(Shrinking::StoppedByTimeout),
            }
        }
        ending.replace_with(theirs);
        (minimal, shrinking)
    }
}

/// Returns `None` for commands, since only a run tells which are skipped and what their pools give.
fn row_of(sample: &Sample, trial: &PropertyTrial) -> Option<Regression> {
    let property = &trial.property;
    let mut script = property.machine.is_none().then(|| property.blank_script())?;
    property.load(sample, &mut script);
    regression(property, &script, &Trace::default(), trial.registry())
}
