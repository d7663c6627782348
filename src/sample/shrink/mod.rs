//! Shrinks a failing sample: proptest's trees first, then passes of our own to a fixed point.
//!
//! A pass only proposes. [`Shrinker::check`] alone decides whether a proposal lies in the space,
//! is simpler by [`order`] and still fails, so every pass is safe and shrinking ends.

mod choices;
mod lists;
mod numbers;
mod order;
mod sequences;
mod times;
mod trees;

use std::collections::HashMap;
use std::ops::ControlFlow;

use self::order::Complexity;
use crate::result::Shrinking;
use crate::sample::domain::{Domain, Path, Sample, Value};
use crate::sample::draw::{Guide, Sampler};
use crate::sample::space::Space;

/// Runs a candidate and says whether it fails as the original did, or why shrinking must stop.
///
/// The flag says whether it becomes the best so far if it fails.
pub(crate) type Test<'a> = dyn FnMut(&Sample, bool) -> ControlFlow<Shrinking, bool> + 'a;

type Pass = fn(&mut Shrinker);

/// Each stage runs only when those before it make no progress, since it costs more runs.
const STAGES: [&[Pass]; 5] = [
    &[
        lists::delete_runs,
        lists::join_neighbours,
        lists::delete_and_renumber,
        choices::simplest_rows,
    ],
    &[
        lists::simplify_runs,
        shrink_equal_values_together,
        numbers::lower_each,
        numbers::shorten_floats,
        choices::earlier_elements,
        trees::walk_again,
    ],
    &[lists::merge_numbers, numbers::lower_pairs, numbers::move_amounts, lists::sort_neighbours],
    &[
        numbers::try_the_smallest,
        numbers::lower_in_strides,
        lists::delete_pairs,
        lists::delete_a_producer,
        numbers::exchange_values,
        choices::shorten_matches,
    ],
    // These search, so running out of runs in one is not reported as the cap.
    &[
        times::earlier_times,
        choices::earlier_choices,
        choices::earlier_matches,
        choices::redraw_rows,
        sequences::shorten_and_vary,
        trees::redraw,
    ],
];

/// Passes over all pairs or groups look at this many values, to bound their time.
const MOST_COMPARED: usize = 48;
/// The values that proposals may hold in all, for each run that is allowed.
const EFFORT_FOR_A_RUN: u64 = 20_000;

/// When a proposal is run, and when one that fails becomes the best.
#[derive(Clone, Copy, PartialEq)]
enum Rule {
    OnlyIfSimpler,
    /// It is on the way to simpler ones: run it, but keep it only if it is simpler.
    Explore,
    /// A strategy's own tree says that it is simpler.
    Trust,
}

struct Shrinker<'a, 't> {
    space: &'a Space,
    best: Value,
    complexity: Complexity,
    test: &'a mut Test<'t>,
    sampler: Sampler<'a>,
    /// Whether each candidate that has run failed, by its identity.
    known: HashMap<u64, bool>,
    runs: u64,
    max_runs: u64,
    effort_left: u64,
    improvements: u64,
    /// The number of improvements when the strategies' trees were last walked.
    walked_at: Option<u64>,
    /// Why no more candidates are run.
    stop: Option<Shrinking>,
    /// While set, passes see only the first of these values, and the others copy it.
    twins: Vec<Path>,
}

pub(crate) fn shrink(space: &Space, sample: Sample, max_runs: u64, test: &mut Test) -> Shrinking {
    let mut shrinker = Shrinker {
        space,
        complexity: order::complexity(&sample.0, &space.root),
        best: sample.0,
        test,
        sampler: Sampler::new(space, Guide::default()),
        known: HashMap::new(),
        runs: 0,
        max_runs,
        effort_left: max_runs.max(1).saturating_mul(EFFORT_FOR_A_RUN),
        improvements: 0,
        walked_at: None,
        stop: None,
        twins: Vec::new(),
    };
    trees::walk_columns(&mut shrinker);
    let mut previous = None;
    while let Some(stage) = STAGES.iter().position(|passes| shrinker.improves(passes)) {
        // Two numbers that must stay close can creep down in turns for ever in one stage.
        if previous == Some(stage)
            && let Some(next) = STAGES.get(stage + 1)
        {
            shrinker.improves(next);
        }
        previous = Some(stage);
    }
    shrinker.stop.unwrap_or(Shrinking::Finished { runs: shrinker.runs })
}

impl<'a> Shrinker<'a, '_> {
    fn improves(&mut self, passes: &[Pass]) -> bool {
        let before = self.improvements;
        passes.iter().for_each(|pass| pass(self));
        self.improvements > before
    }

    /// Every value that passes may change, outermost first.
    fn nodes(&self) -> Vec<(Path, &'a Domain)> {
        if self.stop.is_some() {
            return Vec::new();
        }
        let mut nodes = self.space.root.nodes(&self.best, |_| true);
        nodes.retain(|(path, _)| self.twins.first().is_none_or(|scope| path.starts_with(scope)));
        nodes
    }

    /// `None` when an earlier edit removed the value.
    fn at(&self, path: &[usize]) -> Option<&Value> {
        self.best.at(path)
    }

    /// Whether a search that gives up at `last_run` may go on.
    fn may_search(&self, last_run: u64) -> bool {
        self.stop.is_none() && self.runs < last_run.min(self.max_runs)
    }

    /// Tries the best sample with the values at some paths replaced.
    fn replace(&mut self, edits: &[(&[usize], Value)]) -> bool {
        self.stop.is_none() && self.edited(edits).is_some_and(|candidate| self.attempt(candidate))
    }

    fn edited(&self, edits: &[(&[usize], Value)]) -> Option<Value> {
        let mut candidate = self.best.clone();
        for (path, value) in edits {
            *candidate.at_mut(path)? = value.clone();
        }
        if let Some((first, others)) = self.twins.split_first() {
            let shared = candidate.at_mut(first)?.clone();
            for twin in others {
                *candidate.at_mut(twin)? = shared.clone();
            }
        }
        Some(candidate)
    }

    fn attempt(&mut self, candidate: Value) -> bool {
        self.check(candidate, Rule::OnlyIfSimpler)
    }

    /// Whether `candidate` was run and fails.
    fn check(&mut self, candidate: Value, rule: Rule) -> bool {
        self.effort_left = self.effort_left.saturating_sub(self.complexity.size() as u64);
        if self.effort_left == 0 {
            self.stop.get_or_insert(Shrinking::Capped { runs: self.runs });
        }
        let mut candidate = Sample(candidate);
        if self.stop.is_some() || !self.space.fit(&mut candidate) {
            return false;
        }
        let complexity = order::complexity(&candidate.0, &self.space.root);
        let is_kept = rule == Rule::Trust || complexity < self.complexity;
        if !is_kept && rule == Rule::OnlyIfSimpler {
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
            (self.best, self.complexity) = (candidate.0, complexity);
            self.improvements += 1;
        }
        fails
    }

    /// Runs `passes` on each group of equal values as if it were one value.
    fn on_twins(&mut self, passes: &[Pass]) {
        let mut nodes = self.nodes();
        nodes.retain(|(path, domain)| {
            (domain.is_text() || !matches!(domain, Domain::Variant(_)))
                && self.at(path) != domain.simplest().as_ref()
        });
        nodes.sort_by_key(|(path, _)| path.len());
        nodes.truncate(MOST_COMPARED);
        let is_number = |domain: &Domain| matches!(domain, Domain::Int(ints) if ints.is_number());
        for (path, domain) in &nodes {
            // Numbers of different domains may be equal by chance, so they join in a second try.
            for joins_all_numbers in [false, true] {
                let is_twin = |(other, its_domain): &&(Path, &Domain)| {
                    let is_alike = its_domain == domain
                        || (joins_all_numbers && is_number(domain) && is_number(its_domain));
                    is_alike && self.at(other).is_some() && self.at(other) == self.at(path)
                };
                let group: Vec<_> =
                    nodes.iter().filter(is_twin).map(|(path, _)| path.clone()).collect();
                if group.len() > 1 && group[0] == *path {
                    self.twins = group;
                    self.improves(passes);
                    self.twins.clear();
                }
            }
        }
    }
}

/// For a failure that needs `a == b`, where changing either alone cures it.
fn shrink_equal_values_together(shrinker: &mut Shrinker) {
    use numbers::{lower_each, shorten_floats, try_the_smallest};
    shrinker.on_twins(&[
        lists::delete_runs,
        choices::simplest_rows,
        lower_each,
        shorten_floats,
        try_the_smallest,
    ]);
}
