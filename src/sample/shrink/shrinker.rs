//! Holds the best sample so far, and judges what the passes propose.

use std::collections::HashMap;
use std::ops::ControlFlow;

use super::bulk::LONG;
use super::order::{self, Complexity};
use super::{Pass, Test};
use crate::result::Shrinking;
use crate::sample::domain::{Domain, Ints, Lists, Sample, Value};
use crate::sample::draw::{Guide, Sampler};
use crate::sample::parts::Part;
use crate::sample::space::Space;

/// Proposals may hold this many values in total for each allowed run. That bounds the time spent on
/// proposals that are rejected without being run.
const EFFORT_FOR_A_RUN: u64 = 20_000;

/// Decides when a proposal is run, and when one that fails becomes the best sample.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Policy {
    OnlyIfSimpler,
    /// The proposal may lead to simpler ones, so it is always run, but kept only if it is simpler.
    Explore,
    /// The proposal is kept if it fails, since the strategy's own `ValueTree` says that it is
    /// simpler.
    Trust,
}

pub(super) struct Shrinker<'a, 't> {
    pub space: &'a Space,
    pub sampler: Sampler<'a>,
    /// These parts hold equal values. Passes then see only the first, and the others copy its
    /// edits.
    pub twins: Vec<Part<'a>>,
    /// The strategies' trees were last walked after this many improvements.
    pub walked_at: Option<u64>,
    best: Sample,
    complexity: Complexity,
    test: &'a mut Test<'t>,
    /// This caches, by the hash of each candidate that has run, whether it failed.
    known: HashMap<u64, bool>,
    runs: u64,
    max_runs: u64,
    effort_left: u64,
    improvements: u64,
    /// Once this is set, no more candidates are run.
    stop: Option<Shrinking>,
}

impl<'a, 't> Shrinker<'a, 't> {
    pub fn new(space: &'a Space, sample: Sample, max_runs: u64, test: &'a mut Test<'t>) -> Self {
        Self {
            space,
            sampler: Sampler::new(space, Guide::default()),
            twins: Vec::new(),
            walked_at: None,
            complexity: order::complexity(&sample.0, &space.root),
            best: sample,
            test,
            known: HashMap::new(),
            runs: 0,
            max_runs,
            effort_left: max_runs.max(1).saturating_mul(EFFORT_FOR_A_RUN),
            improvements: 0,
            stop: None,
        }
    }

    pub fn ending(self) -> Shrinking {
        self.stop.unwrap_or(Shrinking::Finished { runs: self.runs })
    }

    pub fn best(&self) -> &Sample {
        &self.best
    }

    pub fn runs(&self) -> u64 {
        self.runs
    }

    pub fn improvements(&self) -> u64 {
        self.improvements
    }

    pub fn has_stopped(&self) -> bool {
        self.stop.is_some()
    }

    /// Says whether a search that gives up at `last_run` may go on.
    pub fn may_search(&self, last_run: u64) -> bool {
        !self.has_stopped() && self.runs < last_run.min(self.max_runs)
    }

    /// Runs `passes`, and says whether they made the best sample simpler.
    pub fn improves(&mut self, passes: &[Pass]) -> bool {
        let before = self.improvements;
        passes.iter().for_each(|pass| pass(self));
        self.improvements > before
    }

    /// Returns every part that passes may change, outermost first.
    ///
    /// A long run of equal items contributes only its first and last, since an edit to any other
    /// item usually has the same effect as an edit to those.
    pub fn parts(&self) -> Vec<Part<'a>> {
        let is_inside_a_run = |items: &[Value], index: usize| {
            let around = items.get(index.wrapping_sub(1)..index + 2);
            items.len() > LONG && matches!(around, Some([a, b, c]) if a == b && b == c)
        };
        let is_wanted = |_: &Domain, value: &Value, index| !matches!(value, Value::List(items) if is_inside_a_run(items, index));
        match self.twins.first() {
            _ if self.has_stopped() => Vec::new(),
            Some(first) => first.search(&self.best, is_wanted),
            None => Part::root(self.space).search(&self.best, is_wanted),
        }
    }

    pub fn ints(&self) -> Vec<Part<'a, Ints>> {
        self.parts().into_iter().filter_map(Part::into_int).collect()
    }

    pub fn lists(&self) -> Vec<Part<'a, Lists>> {
        self.parts().into_iter().filter_map(Part::into_list).collect()
    }

    /// Returns the best sample's value of `part`. There is none once an edit has removed it or
    /// shrinking has stopped, so that a pass soon runs out of work then.
    pub fn value<D>(&self, part: &Part<D>) -> Option<&Value> {
        part.value(&self.best).filter(|_| !self.has_stopped())
    }

    pub fn items(&self, list: &Part<Lists>) -> &[Value] {
        self.value(list).map_or(&[], Value::children)
    }

    /// Proposes `value` for `part`, and says whether that was kept.
    pub fn replace<D>(&mut self, part: &Part<D>, value: Value) -> bool {
        self.attempt(|sample| part.set_value(sample, value))
    }

    /// Proposes an edit of the best sample, and says whether that was kept.
    pub fn attempt(&mut self, edit: impl FnOnce(&mut Sample) -> Option<()>) -> bool {
        self.check(Policy::OnlyIfSimpler, edit)
    }

    /// Says whether the best sample still fails after `edit`, as far as `policy` lets that run.
    pub fn check(&mut self, policy: Policy, edit: impl FnOnce(&mut Sample) -> Option<()>) -> bool {
        let Some(candidate) = self.candidate(edit) else { return false };
        let complexity = order::complexity(&candidate.0, &self.space.root);
        let is_kept = policy == Policy::Trust || complexity < self.complexity;
        if !is_kept && policy == Policy::OnlyIfSimpler {
            return false;
        }
        let identity = order::identity(&candidate.0);
        match self.known.get(&identity) {
            Some(false) => return false,
            Some(true) if !is_kept => return true,
            // A failure that is to be kept runs again, since the report needs its run.
            Some(true) | None => {}
        }
        if self.runs == self.max_runs {
            self.stop = Some(Shrinking::Capped { runs: self.runs });
            return false;
        }
        self.runs += 1;
        let outcome = (self.test)(&candidate, is_kept);
        let fails = outcome == ControlFlow::Continue(true);
        self.stop = outcome.break_value();
        self.known.insert(identity, fails);
        if fails && is_kept {
            self.best = candidate;
            self.complexity = complexity;
            self.improvements += 1;
        }
        fails
    }

    /// Returns the best sample after `edit`, if that lies in the space.
    fn candidate(&mut self, edit: impl FnOnce(&mut Sample) -> Option<()>) -> Option<Sample> {
        self.effort_left = self.effort_left.saturating_sub(self.complexity.size() as u64);
        if self.effort_left == 0 {
            self.stop.get_or_insert(Shrinking::Capped { runs: self.runs });
        }
        if self.has_stopped() {
            return None;
        }
        self.space.edited(&self.best, |sample| {
            edit(sample)?;
            let Some((first, others)) = self.twins.split_first() else { return Some(()) };
            let shared = first.value(sample)?.clone();
            others.iter().try_for_each(|twin| twin.set_value(sample, shared.clone()))
        })
    }
}
