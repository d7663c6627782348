//! Shrinks a failing sample: proptest's trees first, then passes of our own to a fixed point.
//!
//! A pass only proposes. [`Shrinker::attempt`] keeps a proposal if it lies in the domain, is
//! simpler by [`order`], and still fails, so every pass is safe and shrinking ends.

mod lists;
mod numbers;
mod order;
mod sequences;
mod trees;

use std::collections::HashSet;

use super::result::Shrinking;
use crate::property::generate::domain::{Domain, Value};
use crate::property::generate::draw::Sampler;

pub(super) enum Judgement {
    /// In the same way as the original.
    Fails,
    Hangs,
    Other,
}

/// Runs a candidate. The flag says whether it becomes the best so far if it fails.
pub(super) type Judge<'a> = dyn FnMut(&[Value], bool) -> Judgement + 'a;

type Pass = fn(&mut Shrinker);
/// The indexes that lead from the sample to one of its values.
type Path = Vec<usize>;

/// Each stage runs only when those before it make no progress, since it costs more runs.
const STAGES: [&[Pass]; 5] = [
    &[lists::delete_runs, lists::join_neighbours, lists::delete_and_renumber],
    &[
        shrink_equal_values_together,
        numbers::lower_each,
        numbers::shorten_floats,
        trees::walk_again,
    ],
    &[lists::merge_numbers, numbers::lower_pairs, numbers::move_amounts, lists::sort_neighbours],
    &[
        numbers::try_the_smallest,
        numbers::lower_in_strides,
        lists::delete_pairs,
        numbers::exchange_values,
    ],
    &[sequences::shorten_and_vary],
];

/// Passes over all pairs or groups look at this many values, to bound their time.
const MOST_COMPARED: usize = 48;

struct Shrinker<'a, 'j> {
    domain: &'a Domain,
    best: Value,
    judge: &'a mut Judge<'j>,
    sampler: Sampler,
    /// Candidates that did not fail.
    rejected: HashSet<String>,
    runs: u64,
    max_runs: u64,
    improvements: u64,
    /// The number of improvements when the strategies' trees were last walked.
    walked_at: Option<u64>,
    /// Why no more candidates are run.
    stop: Option<Shrinking>,
    /// While set, passes see only the first of these values, and the others copy it.
    twins: Vec<Path>,
}

pub(super) fn shrink(
    columns: &[Domain],
    values: Vec<Value>,
    max_runs: u64,
    judge: &mut Judge,
) -> Shrinking {
    let mut shrinker = Shrinker {
        domain: &Domain::Variant(vec![columns.to_vec()]),
        best: Value::Variant(0, values),
        judge,
        sampler: Sampler::new(),
        rejected: HashSet::new(),
        runs: 0,
        max_runs,
        improvements: 0,
        walked_at: None,
        stop: None,
        twins: Vec::new(),
    };
    trees::walk_columns(&mut shrinker);
    let mut previous = None;
    while let Some(stage) = STAGES.iter().position(|passes| shrinker.improves(passes)) {
        // Two numbers that must stay close can creep down in turns for ever in one stage.
        if previous.replace(stage) == Some(stage) {
            shrinker.improves(STAGES.get(stage + 1).unwrap_or(&&[][..]));
        }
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
        fn visit<'a>(
            value: &Value,
            domain: &'a Domain,
            path: Path,
            nodes: &mut Vec<(Path, &'a Domain)>,
        ) {
            nodes.push((path.clone(), domain));
            for (index, child) in value.children().iter().enumerate() {
                if let Some(domain) = domain.child(value, index) {
                    visit(child, domain, [&path[..], &[index]].concat(), nodes);
                }
            }
        }
        let mut nodes = Vec::new();
        if self.stop.is_none() {
            visit(&self.best, self.domain, Path::new(), &mut nodes);
        }
        nodes.retain(|(path, _)| self.twins.first().is_none_or(|scope| path.starts_with(scope)));
        nodes
    }

    /// `None` when an earlier edit removed the value.
    fn at(&self, path: &[usize]) -> Option<&Value> {
        path.iter().try_fold(&self.best, |value, &index| value.children().get(index))
    }

    /// Tries the best sample with the values at some paths replaced.
    fn replace(&mut self, edits: &[(&[usize], Value)]) -> bool {
        self.stop.is_none() && self.edited(edits).is_some_and(|candidate| self.attempt(candidate))
    }

    fn edited(&self, edits: &[(&[usize], Value)]) -> Option<Value> {
        let mut candidate = self.best.clone();
        for (path, value) in edits {
            *at_mut(&mut candidate, path)? = value.clone();
        }
        if let Some((first, others)) = self.twins.split_first() {
            let shared = at_mut(&mut candidate, first)?.clone();
            for twin in others {
                *at_mut(&mut candidate, twin)? = shared.clone();
            }
        }
        Some(candidate)
    }

    fn attempt(&mut self, candidate: Value) -> bool {
        self.stop.is_none()
            && self.domain.contains(&candidate)
            && order::complexity(&candidate, self.domain)
                < order::complexity(&self.best, self.domain)
            && self.fails(candidate, true)
    }

    fn fails(&mut self, candidate: Value, is_kept: bool) -> bool {
        let identity = order::identity(&candidate);
        if self.stop.is_some() || self.rejected.contains(&identity) {
            return false;
        }
        if self.runs == self.max_runs {
            self.stop = Some(Shrinking::Capped { runs: self.runs });
            return false;
        }
        self.runs += 1;
        match (self.judge)(candidate.children(), is_kept) {
            Judgement::Fails if is_kept => {
                (self.best, self.improvements) = (candidate, self.improvements + 1)
            }
            Judgement::Fails => {}
            Judgement::Hangs => self.stop = Some(Shrinking::StoppedByTimeout),
            Judgement::Other => {
                self.rejected.insert(identity);
                return false;
            }
        }
        self.stop.is_none()
    }

    /// Runs `passes` on each group of equal values as if it were one value.
    fn on_twins(&mut self, passes: &[Pass]) {
        let mut nodes = self.nodes();
        nodes.retain(|(path, domain)| {
            !matches!(domain, Domain::Variant(_))
                && self.at(path).is_some_and(|value| !order::is_simplest(value, domain))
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

fn at_mut<'v>(value: &'v mut Value, path: &[usize]) -> Option<&'v mut Value> {
    path.iter().try_fold(value, |value, &index| match value {
        Value::List(items) | Value::Variant(_, items) => items.get_mut(index),
        _ => None,
    })
}

/// For a failure that needs `a == b`, where changing either alone cures it.
fn shrink_equal_values_together(shrinker: &mut Shrinker) {
    use numbers::{lower_each, shorten_floats, try_the_smallest};
    shrinker.on_twins(&[lists::delete_runs, lower_each, shorten_floats, try_the_smallest]);
}
