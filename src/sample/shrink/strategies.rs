//! Shrinks through proptest's `ValueTree`s: those of users' strategies, and its own for integers.

use proptest::num::u128::BinarySearch;
use proptest::strategy::ValueTree;

use super::ints::Int;
use super::order::words;
use super::shrinker::Policy;
use super::twins::on_twins;
use super::{SHORT, Shrinker};
use crate::sample::domain::{Domain, Drawn, Value};
use crate::sample::generator::Generator;
use crate::sample::parts::Part;
use crate::sample::strategies::guarded;

/// Drawing runs no step, so many draws cost little.
const MAX_REDRAWS: usize = 3_000;
/// Redrawing ends after this many runs without a gain.
const PATIENCE: u64 = 300;
/// `maxShrinks` does not count a tree's moves that run no steps, so they need their own bound.
const MAX_MOVES: usize = 100_000;

/// Shrinks each column that is one integer or one strategy's value by its own tree.
pub(super) fn walk_columns(shrinker: &mut Shrinker) {
    on_twins(shrinker, &[|shrinker| walk_strategies(shrinker, is_column)]);
    // Past a few columns, it is cheaper to simplify many of them at once.
    let are_few = shrinker.best().values().len() <= SHORT;
    for part in shrinker.ints().iter().filter(|part| are_few && part.path.len() == 1) {
        let Some(int) = Int::of(shrinker, part) else { continue };
        let distance = int.distance();
        if !shrinker.attempt(|sample| int.lower(sample, distance)) {
            walk(BinarySearch::new(distance), |left| {
                let is_best = Int::of(shrinker, part)?.distance() == left;
                Some(is_best || shrinker.attempt(|sample| int.lower(sample, distance - left)))
            });
        }
    }
    walk_strategies(shrinker, is_column);
}

fn is_column(part: &Part) -> bool {
    part.path.len() == 1
}

/// Walks every strategy's tree again, since it may shrink further now that other values have.
pub(super) fn walk_again(shrinker: &mut Shrinker) {
    if shrinker.walked_at != Some(shrinker.improvements()) {
        on_twins(shrinker, &[|shrinker| walk_strategies(shrinker, |_| true)]);
        walk_strategies(shrinker, |_| true);
        shrinker.walked_at = Some(shrinker.improvements());
    }
}

/// Returns the strategy of `part`, and the best sample's value of it.
fn drawn<'a>(shrinker: &Shrinker, part: &Part<'a>) -> Option<(&'a Generator, Drawn)> {
    match (part.domain, shrinker.value(part)?) {
        (Domain::Opaque(generator), Value::Opaque(drawn)) => Some((generator, Drawn::clone(drawn))),
        _ => None,
    }
}

fn walk_strategies(shrinker: &mut Shrinker, is_wanted: fn(&Part) -> bool) {
    for part in shrinker.parts().iter().filter(|part| is_wanted(part)) {
        let Some((generator, start)) = drawn(shrinker, part) else { continue };
        // A second walk starts from the original again, so only real gains are kept.
        let policy = if start.is_shrunk { Policy::Explore } else { Policy::Trust };
        walk_from(shrinker, part, generator, &start, policy);
    }
}

/// Draws smaller values of a strategy afresh, and walks the tree of each that fails.
///
/// A `ValueTree` keeps its initial shape, so a recursive value gets stuck at a local minimum.
pub(super) fn redraw(shrinker: &mut Shrinker) {
    let last_run = shrinker.runs() + PATIENCE;
    let before = shrinker.improvements();
    for part in &shrinker.parts() {
        let Some((generator, best)) = drawn(shrinker, part) else { continue };
        let is_nested = best.text.matches(['[', '{', '(']).count() > 1;
        for _ in 0..if is_nested { MAX_REDRAWS } else { 0 } {
            if !shrinker.may_search(last_run) || shrinker.improvements() > before {
                return;
            }
            let seed = shrinker.sampler.rng.next();
            let Ok(fresh) = shrinker.sampler.strategies.draw(generator, seed, best.size) else {
                break;
            };
            if words(&fresh.text) <= words(&best.text)
                && put(shrinker, part, fresh.clone(), Policy::Explore)
            {
                walk_from(shrinker, part, generator, &fresh, Policy::Explore);
            }
        }
    }
}

/// An exhausted tree cannot be simplified again, so it is built anew from its seed.
fn walk_from(shrinker: &mut Shrinker, part: &Part, of: &Generator, start: &Drawn, policy: Policy) {
    let Ok(tree) = shrinker.sampler.strategies.tree(of, start.seed, start.size) else { return };
    walk(tree, |text| {
        if policy == Policy::Explore && !shrinker.may_search(u64::MAX) {
            return None;
        }
        let is_best = matches!(shrinker.value(part)?, Value::Opaque(best) if best.text == text);
        Some(is_best || put(shrinker, part, Drawn { text, is_shrunk: true, ..*start }, policy))
    });
}

fn put(shrinker: &mut Shrinker, part: &Part, drawn: Drawn, policy: Policy) -> bool {
    shrinker.check(policy, |sample| part.set_value(sample, Value::Opaque(Box::new(drawn))))
}

/// Follows proptest's protocol: simplify after a failure, and complicate after a pass. The walk
/// ends when `fails` returns `None`.
fn walk<T: ValueTree>(mut tree: T, mut fails: impl FnMut(T::Value) -> Option<bool>) {
    let mut has_failed = true;
    for _ in 0..MAX_MOVES {
        let next = guarded(|| {
            let has_moved = if has_failed { tree.simplify() } else { tree.complicate() };
            Ok(has_moved.then(|| tree.current()))
        });
        let Some(outcome) = next.ok().flatten().and_then(&mut fails) else { return };
        has_failed = outcome;
    }
}
