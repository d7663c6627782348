//! Runs the candidates of shrinking, and keeps apart the failures that they meet.

use std::ops::ControlFlow;
use std::sync::Mutex;

use super::prepared::PreparedProperty;
use super::run_sample::{FailingSample, FailureOrigin};
use crate::interrupt;
use crate::plan::PropertySettings;
use crate::result::{Progress, Shrinking};
use crate::run::Runner;
use crate::sample::domain::Sample;
use crate::sample::shrink::shrink;
use crate::sync::lock;

const MOST_OTHER_FAILURES: usize = 3;

/// A failure, as far as it has been shrunk.
pub(super) struct Shrunk {
    pub minimal: FailingSample,
    pub original: Sample,
    pub shrinking: Shrinking,
    /// Each sample that shrinking kept, if `verbose` asked for them.
    pub path: Vec<Sample>,
    /// Failures at other places, each shrunk too.
    pub others: Vec<FailingSample>,
    /// Its pools gave other values in another run, so no text can stand for them.
    pub has_varying_picks: bool,
}

impl Shrunk {
    pub fn of(minimal: FailingSample, shrinking: Shrinking) -> Self {
        let (original, path, others) = (minimal.sample.clone(), Vec::new(), Vec::new());
        Self { original, minimal, shrinking, path, others, has_varying_picks: false }
    }

    /// Runs the minimal sample again, and says whether it fails as it did.
    pub fn confirm(&mut self, property: &PreparedProperty, runner: &Runner) -> bool {
        let again = property.failing(&self.minimal.sample, runner);
        let Some(again) = again.filter(|it| it.origin.is_like(&self.minimal.origin)) else {
            return false;
        };
        self.has_varying_picks |= again.run.trace.picked != self.minimal.run.trace.picked;
        self.minimal = again;
        true
    }
}

pub(super) struct Minimiser<'a> {
    pub property: &'a PreparedProperty,
    pub runner: &'a Runner,
    pub settings: &'a PropertySettings,
    /// The candidate that is running, for a run that is cut short.
    pub running: &'a Mutex<Option<Sample>>,
    pub on_progress: Option<&'a (dyn Fn(Progress) + Sync)>,
}

impl Minimiser<'_> {
    pub fn minimise(&self, found: FailingSample) -> Shrunk {
        if matches!(found.origin, FailureOrigin::Timeout(_)) {
            return Shrunk::of(found, Shrinking::StoppedByTimeout);
        }
        let mut best = Shrunk::of(found, Shrinking::Off);
        let mut is_confirmed = best.confirm(self.property, self.runner);
        if is_confirmed && self.settings.shrink {
            let mut runs = 0;
            self.shrink(&mut best, &mut runs);
            // Once more for its backtrace, which is too dear to capture for every candidate.
            is_confirmed =
                best.confirm(self.property, self.runner) || best.minimal.script.race.is_some();
            for other in std::mem::take(&mut best.others) {
                let mut other = Shrunk::of(other, Shrinking::Off);
                if matches!(best.shrinking, Shrinking::Finished { .. }) {
                    self.shrink(&mut other, &mut runs);
                }
                best.others.push(other.minimal);
            }
        }
        if interrupt::cause().is_some() {
            best.shrinking = Shrinking::CutShort;
        } else if !is_confirmed {
            best.shrinking = Shrinking::DoesNotRepeat;
        }
        best
    }

    /// All of a property's failures share one allowance of `runs`.
    fn shrink(&self, best: &mut Shrunk, runs: &mut u64) {
        let (runner, origin) = (self.runner.for_sampling(), best.minimal.origin.clone());
        let (start, allowance) = (best.minimal.sample.clone(), self.settings.max_shrinks - *runs);
        let mut fails = |candidate: &Sample, is_kept: bool| {
            if interrupt::cause().is_some() {
                return ControlFlow::Break(Shrinking::CutShort);
            }
            *runs += 1;
            self.on_progress.inspect(|tell| tell(Progress::Shrinking { runs: *runs }));
            *lock(self.running) = Some(candidate.clone());
            let failing = self.property.failing(candidate, &runner);
            *lock(self.running) = None;
            let Some(failing) = failing else {
                return ControlFlow::Continue(false);
            };
            let is_alike = failing.origin.is_like(&origin);
            if is_alike && is_kept {
                best.path.extend(self.settings.verbose.then(|| candidate.clone()));
                best.minimal = failing;
            } else if !is_alike {
                let has_timed_out = failing.has_timed_out();
                let is_new = !best.others.iter().any(|it| it.origin.is_like(&failing.origin));
                if is_new && failing.origin.falsifies() && best.others.len() < MOST_OTHER_FAILURES {
                    best.others.push(failing);
                }
                if has_timed_out {
                    return ControlFlow::Break(Shrinking::StoppedByTimeout);
                }
            }
            ControlFlow::Continue(is_alike)
        };
        best.shrinking = shrink(&self.property.space, start, allowance, &mut fails);
    }
}
