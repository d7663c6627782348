//! Shrinking through proptest's `ValueTree`s.

use proptest::num::u128::BinarySearch;
use proptest::strategy::ValueTree;

use super::numbers::toward;
use super::{Path, Shrinker};
use crate::property::generate::domain::{Domain, Drawn, Value};
use crate::property::generate::draw::guarded;

/// The first pass: each column that is one integer or one strategy's value, by its own tree.
pub(super) fn walk_columns(shrinker: &mut Shrinker) {
    let mut columns = shrinker.nodes();
    columns.retain(|(path, _)| path.len() == 1);
    shrinker.on_twins(&[|shrinker| walk_strategies(shrinker, |path| path.len() == 1)]);
    for (path, domain) in columns {
        let (Domain::Int(ints), Some(&Value::Int(start))) = (domain, shrinker.at(&path)) else {
            continue;
        };
        if !shrinker.replace(&[(&path, Value::Int(ints.origin))]) {
            let distance = BinarySearch::new(start.abs_diff(ints.origin));
            walk(distance, |left| {
                let value = Value::Int(toward(ints.origin, start, left));
                shrinker.at(&path) == Some(&value) || shrinker.replace(&[(&path, value)])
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
        let start = Drawn::clone(start);
        // An exhausted tree cannot be simplified again, so it is built anew from its seed.
        let Ok(tree) = shrinker.sampler.tree(generator, start.seed, start.size) else { continue };
        walk(tree, |text| {
            if shrinker.holds(&path, |now| now == text) {
                return shrinker.stop.is_none();
            }
            // A second walk starts from the original again, so only real gains are kept.
            let is_kept = !start.is_shrunk
                || shrinker.holds(&path, |now| (text.len(), &*text) < (now.len(), now));
            let value = Value::Opaque(Box::new(Drawn { text, is_shrunk: true, ..start }));
            shrinker
                .edited(&[(&path, value)])
                .is_some_and(|candidate| shrinker.fails(candidate, is_kept))
        });
    }
}

impl Shrinker<'_, '_> {
    fn holds(&self, path: &[usize], test: impl Fn(&str) -> bool) -> bool {
        matches!(self.at(path), Some(Value::Opaque(now)) if test(&now.text))
    }
}

/// A tree's moves that run nothing are not counted by `maxShrinks`, so they need a bound too.
const MOST_MOVES: usize = 100_000;

/// proptest's protocol: simplify after a failure, complicate after a pass.
fn walk<T: ValueTree>(mut tree: T, mut fails: impl FnMut(T::Value) -> bool) {
    let mut has_failed = true;
    for _ in 0..MOST_MOVES {
        let next = guarded(|| {
            let has_moved = if has_failed { tree.simplify() } else { tree.complicate() };
            Ok(has_moved.then(|| tree.current()))
        });
        let Ok(Some(value)) = next else { return };
        has_failed = fails(value);
    }
}
