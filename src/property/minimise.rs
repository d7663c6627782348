//! Runs the candidates that shrinking proposes, and keeps apart the failures that they meet.
//!
//! A smaller sample may fail for another reason, and to follow it would lose the bug that was
//! found. So a candidate counts only if it fails at the same origin. Other failures are kept on the
//! side, and shrunk afterwards with the runs that are left.

use std::ops::ControlFlow;

use super::driver::Driver;
use super::run_sample::{FailingSample, FailureOrigin};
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
    /// Its pools gave other values in another run, so no text can stand for them.
    pub has_varying_picks: bool,
}

impl Shrunk {
    pub fn of(minimal: FailingSample, shrinking: Shrinking) -> Self {
        Self {
            original: minimal.sample.clone(),
            minimal,
            shrinking,
            path: Vec::new(),
            others: Vec::new(),
            has_varying_picks: false,
        }
    }

    /// Runs the minimal sample again, and says whether it fails as it did.
    pub fn confirm(&mut self, driver: &Driver, runner: &Runner) -> bool {
        let again = driver.failure_of(&self.minimal.sample, runner);
        let Some(again) = again.filter(|it| it.origin.is_like(&self.minimal.origin)) else {
            return false;
        };
        self.has_varying_picks |= again.run.trace.picked != self.minimal.run.trace.picked;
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

pub(super) fn minimise(driver: &Driver, found: FailingSample) -> Shrunk {
    if matches!(found.origin, FailureOrigin::Timeout(_)) {
        return Shrunk::of(found, Shrinking::StoppedByTimeout);
    }
    let mut best = Shrunk::of(found, Shrinking::Off);
    let mut repeats = best.confirm(driver, &driver.runner);
    if repeats && driver.trial.settings.shrink {
        let mut minimiser = Minimiser { driver, runner: driver.runner.for_sampling(), runs: 0 };
        minimiser.shrink(&mut best);
        // This run captures the backtrace, which is too dear to capture for every candidate.
        repeats = best.confirm(driver, &driver.runner) || best.minimal.script.race.is_some();
        for other in std::mem::take(&mut best.others) {
            let mut other = Shrunk::of(other, Shrinking::Off);
            if matches!(best.shrinking, Shrinking::Finished { .. }) {
                minimiser.shrink(&mut other);
            }
            best.others.push(other.minimal);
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
    /// A failure shares one allowance of runs with the others that it meets.
    runs: u64,
}

impl Minimiser<'_> {
    fn shrink(&mut self, best: &mut Shrunk) {
        let trial = &self.driver.trial;
        let start = best.minimal.sample.clone();
        let allowance = trial.settings.max_shrinks - self.runs;
        let mut fails = |candidate: &Sample, is_kept| self.try_candidate(best, candidate, is_kept);
        let shrinking = shrink(&trial.property.space, start, allowance, &mut fails);
        best.shrinking = shrinking;
    }

    /// Says whether `candidate` fails as `best` does, or why shrinking must stop.
    fn try_candidate(
        &mut self,
        best: &mut Shrunk,
        candidate: &Sample,
        is_kept: bool,
    ) -> ControlFlow<Shrinking, bool> {
        let trial = &self.driver.trial;
        if interrupt::is_requested() {
            return ControlFlow::Break(Shrinking::CutShort);
        }
        self.runs += 1;
        trial.observer.progress(Progress::Shrinking { runs: self.runs });
        let Some(failing) = self.driver.failure_of(candidate, &self.runner) else {
            return ControlFlow::Continue(false);
        };
        if failing.origin.is_like(&best.minimal.origin) {
            if is_kept {
                best.path.extend(trial.settings.verbose.then(|| candidate.clone()));
                best.minimal = failing;
            }
            return ControlFlow::Continue(true);
        }
        let has_timed_out = failing.has_timed_out();
        best.note_other(failing);
        match has_timed_out {
            true => ControlFlow::Break(Shrinking::StoppedByTimeout),
            false => ControlFlow::Continue(false),
        }
    }
}
