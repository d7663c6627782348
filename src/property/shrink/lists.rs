//! Passes that remove or move the items of lists.

use super::{MOST_COMPARED, Path, Shrinker, at_mut};
use crate::property::generate::domain::{Domain, Ints, Value};

/// Passes that try every pair of items keep to lists this short.
const SHORT: usize = 12;

impl Shrinker<'_, '_> {
    fn items(&self, path: &[usize]) -> &[Value] {
        match self.at(path) {
            Some(Value::List(items)) if self.stop.is_none() => items,
            _ => &[],
        }
    }

    fn lists(&self) -> Vec<Path> {
        let lists =
            self.nodes().into_iter().filter(|(_, domain)| matches!(domain, Domain::List(_)));
        lists.map(|(path, _)| path).collect()
    }

    fn edit_list(&mut self, path: &[usize], edit: impl FnOnce(&mut Vec<Value>)) -> bool {
        let mut items = self.items(path).to_vec();
        edit(&mut items);
        self.replace(&[(path, Value::List(items))])
    }

    /// Calls `pass` at each place where `width` items fit; again at one place while it succeeds.
    fn sweep(
        &mut self,
        path: &[usize],
        width: usize,
        step: usize,
        mut pass: impl FnMut(&mut Self, usize) -> bool,
    ) {
        let mut index = 0;
        while index + width <= self.items(path).len() {
            if !pass(self, index) {
                index += step;
            }
        }
    }
}

/// All items, then halves, then quarters, down to single ones.
pub(super) fn delete_runs(shrinker: &mut Shrinker) {
    for path in shrinker.lists() {
        let mut width = shrinker.items(&path).len();
        while width > 0 {
            shrinker.sweep(&path, width, width, |shrinker, start| {
                shrinker.edit_list(&path, |items| drop(items.drain(start..start + width)))
            });
            width /= 2;
        }
    }
}

/// For two items that cancel out, such as a push and a pop.
pub(super) fn delete_pairs(shrinker: &mut Shrinker) {
    for path in shrinker.lists() {
        let length = shrinker.items(&path).len();
        let pairs = (0..length).flat_map(|second| (0..second).map(move |first| (first, second)));
        pairs.take_while(|_| length <= SHORT).any(|(first, second)| {
            shrinker.items(&path).len() == length
                && shrinker.edit_list(&path, |items| {
                    items.remove(second);
                    items.remove(first);
                })
        });
    }
}

/// `[[a], [b]]` to `[[a, b]]`.
pub(super) fn join_neighbours(shrinker: &mut Shrinker) {
    for path in shrinker.lists() {
        shrinker.sweep(&path, 2, 1, |shrinker, index| {
            let [Value::List(first), Value::List(second), ..] = &shrinker.items(&path)[index..]
            else {
                return false;
            };
            let joined = Value::List([&first[..], second].concat());
            shrinker.edit_list(&path, |items| drop(items.splice(index..index + 2, [joined])))
        });
    }
}

/// Deletes an item and lowers every number that could be an index past it, or a length.
pub(super) fn delete_and_renumber(shrinker: &mut Shrinker) {
    for path in shrinker.lists() {
        shrinker.sweep(&path, 1, 1, |shrinker, index| {
            let length = shrinker.items(&path).len();
            if length > MOST_COMPARED {
                return false;
            }
            let mut candidate = shrinker.best.clone();
            for node in shrinker.int_nodes() {
                let could_count = |value| (index as i128 + 1..=length as i128).contains(&value);
                if let Some(int) =
                    shrinker.int(&node).filter(|int| int.ints.is_number() && could_count(int.value))
                    && let Some(slot) = at_mut(&mut candidate, int.path)
                {
                    *slot = Value::Int(int.ints.min.max(int.value - 1));
                }
            }
            remove(&mut candidate, &path, index) && shrinker.attempt(candidate)
        });
    }
}

/// Deletes a number from a list and adds it to another, for a failure that depends on a total.
pub(super) fn merge_numbers(shrinker: &mut Shrinker) {
    let mut nodes = shrinker.int_nodes();
    nodes.retain(|(path, ints)| {
        ints.is_number() && matches!(shrinker.at(&path[..path.len() - 1]), Some(Value::List(_)))
    });
    nodes.truncate(MOST_COMPARED);
    // From the back, so that a deletion leaves the paths still to come as they are.
    for (index, gone) in nodes.iter().enumerate().rev() {
        nodes[..index].iter().rev().take(SHORT).any(|kept| {
            let (Some(gone), Some(kept)) = (shrinker.int(gone), shrinker.int(kept)) else {
                return false;
            };
            let (list, item) = gone.path.split_at(gone.path.len() - 1);
            let sum = wrapping_sum(kept.value, gone.value, kept.ints);
            sum.and_then(|sum| shrinker.edited(&[(kept.path, Value::Int(sum))])).is_some_and(
                |mut candidate| {
                    remove(&mut candidate, list, item[0]) && shrinker.attempt(candidate)
                },
            )
        });
    }
}

/// Wraps within the domain, as machine integers do.
fn wrapping_sum(a: i128, b: i128, ints: &Ints) -> Option<i128> {
    let sum = a.checked_add(b)?;
    if ints.contains(sum) {
        return Some(sum);
    }
    let size = ints.max.checked_sub(ints.min)?.checked_add(1)?;
    Some(sum.checked_sub(ints.min)?.rem_euclid(size) + ints.min)
}

/// Puts simpler items first, so that equal failures look alike.
pub(super) fn sort_neighbours(shrinker: &mut Shrinker) {
    for path in shrinker.lists() {
        shrinker.sweep(&path, 2, 1, |shrinker, index| {
            let items = shrinker.items(&path);
            items[index] != items[index + 1]
                && shrinker.edit_list(&path, |items| items.swap(index, index + 1))
        });
    }
}

fn remove(sample: &mut Value, list: &[usize], index: usize) -> bool {
    match at_mut(sample, list) {
        Some(Value::List(items)) if index < items.len() => {
            items.remove(index);
            true
        }
        _ => false,
    }
}
