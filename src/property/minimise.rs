//! Runs the candidates that shrinking proposes, and separates the different failures among them.
//!
//! A smaller sample may fail for another reason, and to follow it would lose the bug that was
//! found. So a candidate counts only if it fails at the same origin. Other failures are kept on the
//! side, and shrunk afterwards with the runs that are left.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::driver::Driver;
use super::run_sample::FailingSample;
use super::trial::PropertyTrial;
use crate::interrupt;
use crate::result::{Progress, Shrinking};
use crate::run::Runner;
use crate::sample::{Sample, shrink};

const MAX_OTHER_FAILURES: usize = 3;

/// A failure, as far as it has been shrunk.
pub(super) struct Shrunk {
    pub minimal: FailingSample,
    pub original: Sample,
    pub shrinking: Shrinking,
    /// Each sample that shrinking kept, if `verbose` asked for them.
    pub path: Vec<Sample>,
    /// The failures that shrinking met at other origins, each shrunk too.
    pub others: Vec<FailingSample>,
}

impl Shrunk {
    pub fn of(minimal: FailingSample, shrinking: Shrinking) -> Self {
        Self {
            original: minimal.sample.clone(),
            minimal,
            shrinking,
            path: Vec::new(),
            others: Vec::new(),
        }
    }

    /// Runs the minimal sample again, and says whether it fails as it did.
    pub fn confirm(&mut self, driver: &Driver, runner: &Runner) -> bool {
        let again = driver.failure_of(&self.minimal.sample, runner);
        let Some(again) = again.filter(|it| it.origin.is_like(&self.minimal.origin)) else {
            return false;
        };
        self.minimal = again;
        true
    }

    fn note_other(&mut self, failing: FailingSample) {
        let is_new = !self.others.iter().any(|other| other.origin.is_like(&failing.origin));
        if is_new && failing.origin.falsifies() && self.others.len() < MAX_OTHER_FAILURES {
            self.others.push(failing);
        }
    }
}

/// What is left of the runs and the time that shrinking may take.
pub(super) struct ShrinkBudget<'a> {
    trial: &'a PropertyTrial,
    runs: u64,
    deadline: Instant,
    heeds_interrupt: bool,
}

impl<'a> ShrinkBudget<'a> {
    pub fn new(trial: &'a PropertyTrial) -> Self {
        let deadline = Instant::now() + trial.settings.max_shrink_time;
        Self { trial, runs: 0, deadline, heeds_interrupt: true }
    }

    /// Makes the budget of a process that is ending, and has only `time` left.
    pub fn despite_interrupt(trial: &'a PropertyTrial, time: Duration) -> Self {
        let deadline = Instant::now() + time.min(trial.settings.max_shrink_time);
        Self { trial, runs: 0, deadline, heeds_interrupt: false }
    }

    /// Returns why shrinking must stop now, if it must.
    pub fn stop(&self) -> Option<Shrinking> {
        match (Instant::now() > self.deadline, self.heeds_interrupt) {
            (_, true) if interrupt::is_requested() => Some(Shrinking::CutShort),
            (true, true) => Some(Shrinking::OutOfTime { runs: self.runs }),
            (true, false) => Some(Shrinking::CutShort),
            (false, _) => None,
        }
    }

    /// Counts one more run, unless shrinking must stop.
    pub fn spend(&mut self) -> ControlFlow<Shrinking> {
        if let Some(stop) = self.stop() {
            return ControlFlow::Break(stop);
        }
        self.runs += 1;
        self.trial.observer.progress(Progress::Shrinking { runs: self.runs });
        ControlFlow::Continue(())
    }
}

/// Shrinks `found`, and shows each smaller sample that fails alike to `on_smaller`.
pub(super) fn minimise(
    driver: &Driver,
    found: FailingSample,
    on_smaller: &mut dyn FnMut(&Sample),
) -> Shrunk {
    let mut best = Shrunk::of(found, Shrinking::Off);
    let mut repeats = best.confirm(driver, &driver.runner);
    if repeats {
        let budget = ShrinkBudget::new(&driver.trial);
        let mut minimiser = Minimiser { driver, runner: driver.runner.for_sampling(), budget };
        minimiser.shrink(&mut best, on_smaller);
        // This run captures the backtrace, which is too expensive to capture for every candidate.
        repeats = best.confirm(driver, &driver.runner) || best.minimal.script.race.is_some();
        // Under `--keep-going`, each of the others is shrunk later with a budget of its own.
        if best.shrinking.is_minimal() && !driver.trial.settings.keeps_going {
            for other in std::mem::take(&mut best.others) {
                let mut other = Shrunk::of(other, Shrinking::Off);
                if !other.minimal.has_timed_out() {
                    minimiser.shrink(&mut other, &mut |_| {});
                }
                best.others.push(other.minimal);
            }
        }
    }
    if interrupt::is_requested() {
        best.shrinking = Shrinking::CutShort;
    } else if !repeats {
        best.shrinking = Shrinking::DoesNotRepeat;
    }
    best
}

struct Minimiser<'a> {
    driver: &'a Driver,
    runner: Runner,
    /// The main failure shares this budget with the other failures that its shrinking finds.
    budget: ShrinkBudget<'a>,
}

impl Minimiser<'_> {
    fn shrink(&mut self, best: &mut Shrunk, on_smaller: &mut dyn FnMut(&Sample)) {
        let Self { driver, runner, budget } = self;
        let PropertyTrial { property, settings, .. } = &driver.trial;
        let start = best.minimal.sample.clone();
        let allowance = settings.max_shrinks - budget.runs;
        let mut fails_alike = |candidate: &Sample, is_kept: bool| {
            budget.spend()?;
            let Some(failing) = driver.failure_of(candidate, runner) else {
                return ControlFlow::Continue(false);
            };
            if !failing.origin.is_like(&best.minimal.origin) {
                let has_timed_out = failing.has_timed_out();
                best.note_other(failing);
                return match has_timed_out {
                    true => ControlFlow::Break(Shrinking::StoppedByTimeout),
                    false => ControlFlow::Continue(false),
                };
            }
            if is_kept {
                best.path.extend(settings.verbose.then(|| candidate.clone()));
                best.minimal = failing;
                on_smaller(candidate);
            }
            ControlFlow::Continue(true)
        };
        best.shrinking = shrink(&property.space, start, allowance, &mut fails_alike);
    }
}
