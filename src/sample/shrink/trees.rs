//! Passes for the values of recursive rules.

use super::shrinker::Policy;
use super::{MAX_COMPARED, Shrinker};
use crate::sample::domain::{Domain, Form, Sample, Value};
use crate::sample::parts::Part;

/// The random search ends after this many runs without a gain.
const PATIENCE: u64 = 300;
/// Small trees have few candidates, so the search for new ones needs a bound of its own.
const MAX_PROPOSALS: usize = 2_000;
/// A value is wrapped in up to this many alternatives to make it one of another rule.
const MAX_WRAPPINGS: usize = 6;

fn nodes<'a>(shrinker: &Shrinker<'a, '_>) -> Vec<Part<'a>> {
    let mut nodes = shrinker.parts();
    nodes.retain(Part::is_recursive);
    nodes
}

/// Replaces a node with one of its children.
pub(super) fn hoist_children(shrinker: &mut Shrinker) {
    hoist(shrinker, false);
}

/// Replaces a node with any descendant, since the nodes between them may pass on their own.
pub(super) fn hoist_descendants(shrinker: &mut Shrinker) {
    if nodes(shrinker).len() <= 4 * MAX_COMPARED {
        hoist(shrinker, true);
    }
}

fn hoist(shrinker: &mut Shrinker, goes_deep: bool) {
    // An edit changes what stands at the paths below it, so the nodes are looked up again.
    let mut all = nodes(shrinker);
    let mut index = 0;
    while let Some(node) = all.get(index) {
        if replacements(shrinker.best(), node, goes_deep).any(|it| shrinker.replace(node, it)) {
            all = nodes(shrinker);
        } else {
            index += 1;
        }
    }
}

/// Returns the values below `node` that could stand in its place.
fn replacements(
    sample: &Sample,
    node: &Part,
    goes_deep: bool,
) -> impl Iterator<Item = Value> + use<> {
    let mut found: Vec<(Part, Value)> = Vec::new();
    for part in node.outside_text(sample).into_iter().skip(1) {
        let is_hidden = found.last().is_some_and(|(above, _)| !goes_deep && part.is_within(above));
        if let Some(value) = part.value(sample).filter(|_| !is_hidden)
            && let Some(wrapped) = wrapped(node.domain, &part, value, MAX_WRAPPINGS)
            && Some(&wrapped) != node.value(sample)
        {
            found.push((part, wrapped));
        }
    }
    found.into_iter().map(|(_, value)| value).collect::<Vec<_>>().into_iter()
}

/// Returns `value` of `part` as a value of `domain`, as a term is also an expression.
fn wrapped(domain: &Domain, part: &Part, value: &Value, wrappings: usize) -> Option<Value> {
    match domain.resolved() {
        domain if std::ptr::eq(domain, part.domain) => Some(value.clone()),
        Domain::Variant(variants) if variants.form == Form::Either && wrappings > 0 => {
            variants.rows.iter().enumerate().find_map(|(row, fields)| {
                let inner = wrapped(&fields.first()?.domain, part, value, wrappings - 1)?;
                Some(Value::Variant(row, vec![inner]))
            })
        }
        _ => None,
    }
}

/// Exchanges two nodes, so that the simpler one comes first.
pub(super) fn swap_nodes(shrinker: &mut Shrinker) {
    let mut all = nodes(shrinker);
    all.truncate(MAX_COMPARED);
    let pairs =
        all.iter().enumerate().flat_map(|(at, a)| all[at + 1..].iter().map(move |b| (a, b)));
    pairs.filter(|(a, b)| a.is_kin_of(b)).any(|(a, b)| shrinker.attempt(|it| a.swap(b, it)));
}

/// Moves nodes about at random, and then prunes the tree.
///
/// A smaller tree often needs another shape to fail, so no single edit leads to it.
pub(super) fn reshape_and_prune(shrinker: &mut Shrinker) {
    let last_run = shrinker.runs() + PATIENCE;
    let before = shrinker.improvements();
    let whole = Part::root(shrinker.space);
    for _ in 0..if shrinker.space.has_recursion { MAX_PROPOSALS } else { 0 } {
        if !shrinker.may_search(last_run) || shrinker.improvements() > before {
            return;
        }
        let mut sample = shrinker.best().clone();
        let rng = &mut shrinker.sampler.rng;
        for edits_left in (0..2 + rng.below(3)).rev() {
            let mut parts = whole.outside_text(&sample);
            // Leaves are exchanged too, but only a node can be pruned.
            parts.retain(|part| edits_left > 0 || part.is_recursive());
            let Some(part) = rng.choose(&parts).cloned() else { break };
            parts.retain(|it| it.is_kin_of(&part) && (edits_left > 0 || it.is_within(&part)));
            let Some(other) = rng.choose(&parts) else { break };
            if edits_left > 0 {
                part.swap(other, &mut sample);
            } else if let Some(inner) = other.value(&sample).cloned() {
                part.set_value(&mut sample, inner);
            }
        }
        shrinker.check(Policy::OnlyIfSimpler, |best| whole.set_value(best, sample.0));
    }
}
