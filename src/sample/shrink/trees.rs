//! Shrinking through proptest's `ValueTree`s.

use proptest::num::u128::BinarySearch;
use proptest::strategy::ValueTree;

use super::lists::SHORT;
use super::numbers::toward;
use super::order::words;
use super::{Path, Rule, Shrinker};
use crate::sample::domain::{Domain, Drawn, Value};
use crate::sample::draw::guarded;
use crate::sample::generator::Generator;

/// Drawing runs no step, so it is cheap.
const MOST_REDRAWS: usize = 3_000;
/// How many runs without a gain end the redrawing.
const PATIENCE: u64 = 300;

/// The first pass: each column that is one integer or one strategy's value, by its own tree.
pub(super) fn walk_columns(shrinker: &mut Shrinker) {
    let mut columns = shrinker.nodes();
    // Past a few, it is cheaper to simplify many columns at once.
    columns.retain(|(path, _)| path.len() == 1 && shrinker.best.children().len() <= SHORT);
    shrinker.on_twins(&[|shrinker| walk_strategies(shrinker, |path| path.len() == 1)]);
    for (path, domain) in columns {
        let (Domain::Int(ints), Some(&Value::Int(start))) = (domain, shrinker.at(&path)) else {
            continue;
        };
        if !shrinker.replace(&[(&path, Value::Int(ints.origin))]) {
            let distance = BinarySearch::new(start.abs_diff(ints.origin));
            walk(distance, |left| {
                let value = Value::Int(toward(ints.origin, start, left));
                Some(shrinker.at(&path) == Some(&value) || shrinker.replace(&[(&path, value)]))
            });
        }
    }
    walk_strategies(shrinker, |path| path.len() == 1);
}

/// Every strategy's value, since what else has shrunk may now let it go further.
pub(super) fn walk_again(shrinker: &mut Shrinker) {
    if shrinker.walked_at != Some(shrinker.improvements) {
        shrinker.on_twins(&[|shrinker| walk_strategies(shrinker, |_| true)]);
        walk_strategies(shrinker, |_| true);
        shrinker.walked_at = Some(shrinker.improvements);
    }
}

fn walk_strategies(shrinker: &mut Shrinker, is_wanted: fn(&Path) -> bool) {
    for (path, domain) in shrinker.nodes().into_iter().filter(|(path, _)| is_wanted(path)) {
        let (Domain::Opaque(generator), Some(Value::Opaque(start))) = (domain, shrinker.at(&path))
        else {
            continue;
        };
        // A second walk starts from the original again, so only real gains are kept.
        let rule = if start.is_shrunk { Rule::Explore } else { Rule::Trust };
        shrinker.walk_from(&path, generator, &Drawn::clone(start), rule, u64::MAX);
    }
}

/// Draws smaller values of a strategy afresh, and walks the tree of each that fails.
///
/// A tree never leaves the shape that it started with, so a recursive value gets stuck in it.
pub(super) fn redraw(shrinker: &mut Shrinker) {
    let (last_run, before) = (shrinker.runs + PATIENCE, shrinker.improvements);
    for (path, domain) in shrinker.nodes() {
        let (Domain::Opaque(generator), Some(Value::Opaque(best))) = (domain, shrinker.at(&path))
        else {
            continue;
        };
        let (most_words, size) = (words(&best.text), best.size);
        let is_nested = best.text.matches(['[', '{', '(']).count() > 1;
        for _ in 0..if is_nested { MOST_REDRAWS } else { 0 } {
            if !shrinker.may_search(last_run) || shrinker.improvements > before {
                return;
            }
            let Ok(fresh) = shrinker.sampler.drawn(generator, size) else { break };
            if words(&fresh.text) <= most_words && shrinker.put(&path, fresh.clone(), Rule::Explore)
            {
                shrinker.walk_from(&path, generator, &fresh, Rule::Explore, shrinker.max_runs);
            }
        }
    }
}

impl Shrinker<'_, '_> {
    /// An exhausted tree cannot be simplified again, so it is built anew from its seed.
    fn walk_from(
        &mut self,
        path: &[usize],
        of: &Generator,
        start: &Drawn,
        rule: Rule,
        last_run: u64,
    ) {
        let Ok(tree) = self.sampler.tree(of, start.seed, start.size) else { return };
        walk(tree, |text| {
            if self.stop.is_some() || self.runs >= last_run {
                return None;
            }
            let is_best = matches!(self.at(path), Some(Value::Opaque(best)) if best.text == text);
            Some(is_best || self.put(path, Drawn { text, is_shrunk: true, ..*start }, rule))
        });
    }

    fn put(&mut self, path: &[usize], drawn: Drawn, rule: Rule) -> bool {
        let candidate = self.edited(&[(path, Value::Opaque(Box::new(drawn)))]);
        candidate.is_some_and(|candidate| self.check(candidate, rule))
    }
}

/// A tree's moves that run nothing are not counted by `maxShrinks`, so they need a bound too.
const MOST_MOVES: usize = 100_000;

/// proptest's protocol: simplify after a failure, complicate after a pass. `None` ends it.
fn walk<T: ValueTree>(mut tree: T, mut fails: impl FnMut(T::Value) -> Option<bool>) {
    let mut has_failed = true;
    for _ in 0..MOST_MOVES {
        let next = guarded(|| {
            let has_moved = if has_failed { tree.simplify() } else { tree.complicate() };
            Ok(has_moved.then(|| tree.current()))
        });
        let Some(outcome) = next.ok().flatten().and_then(&mut fails) else { return };
        has_failed = outcome;
    }
}
