//! Passes that remove or move the items of lists.

use super::{MOST_COMPARED, Path, Shrinker};
use crate::sample::domain::{Domain, Ints, Lists, Spelling, Value};

/// Passes that try every pair of items keep to lists this short.
pub(super) const SHORT: usize = 12;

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
    for (path, domain) in shrinker.nodes() {
        let Domain::List(lists) = domain else { continue };
        let mut width = shrinker.items(&path).len().saturating_sub(lists.min_len);
        while width > 0 {
            shrinker.sweep(&path, width, width, |shrinker, start| {
                let mut items = shrinker.items(&path).to_vec();
                items.drain(start..start + width);
                let length = length_column(shrinker, lists, items.len());
                let mut edits = vec![(&path[..], Value::List(items))];
                edits.extend(length.iter().map(|(path, length)| (&path[..], length.clone())));
                shrinker.replace(&edits)
            });
            width /= 2;
        }
    }
}

/// The column that sets the least length of a list, lowered so that it allows `length`.
fn length_column(shrinker: &Shrinker, lists: &Lists, length: usize) -> Option<([usize; 1], Value)> {
    let slot = lists.bounds.as_ref()?.low.as_ref()?.slot;
    let path = [shrinker.space.fields().iter().position(|field| field.slot == slot)?];
    let &Value::Int(least) = shrinker.at(&path)? else { return None };
    Some((path, Value::Int(least.min(length as i128))))
}

/// Makes many values their simplest at once, where there are too many to take one by one.
pub(super) fn simplify_runs(shrinker: &mut Shrinker) {
    for (path, domain) in shrinker.nodes() {
        let length = shrinker.at(&path).map_or(0, |value| value.children().len());
        let mut width = if length > SHORT { length } else { 0 };
        while width > 1 && shrinker.stop.is_none() {
            for start in (0..length).step_by(width) {
                let Some(mut value) = shrinker.at(&path).cloned() else { return };
                for index in start..length.min(start + width) {
                    let simplest = domain.child(&value, index).and_then(Domain::simplest);
                    if let (Some(simplest), Some(child)) = (simplest, value.at_mut(&[index])) {
                        *child = simplest;
                    }
                }
                if shrinker.at(&path) != Some(&value) {
                    shrinker.replace(&[(&path, value)]);
                }
            }
            width = if width > length / 16 { width / 2 } else { 0 };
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
                    && let Some(slot) = candidate.at_mut(int.path)
                {
                    *slot = Value::Int(int.ints.min.max(int.value - 1));
                }
            }
            remove(&mut candidate, &path, index) && shrinker.attempt(candidate)
        });
    }
}

/// Deletes a command, and lowers the later indexes into pools in case it produced a value.
pub(super) fn delete_a_producer(shrinker: &mut Shrinker) {
    let mut sequences = shrinker.nodes();
    sequences.retain(|(_, it)| matches!(it, Domain::List(_)) && it.has(&Domain::is_pool));
    for (path, _) in sequences {
        shrinker.sweep(&path, 1, 1, |shrinker, index| {
            let mut nodes = shrinker.int_nodes();
            nodes.retain(|(at, ints)| {
                let is_later = at.starts_with(&path) && at[path.len()] > index;
                is_later && matches!(ints.spelling, Spelling::Pool(_))
            });
            let picks: Vec<_> = nodes.iter().filter_map(|node| shrinker.int(node)).collect();
            (1..=3).any(|least| {
                let later = picks.iter().filter(|pick| pick.value >= least);
                let edits: Vec<_> = later.map(|it| (it.path, Value::Int(it.value - 1))).collect();
                let candidate = shrinker.edited(&edits).filter(|_| !edits.is_empty());
                candidate
                    .is_some_and(|mut it| remove(&mut it, &path, index) && shrinker.attempt(it))
            })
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
            if items[index] == items[index + 1] {
                return false;
            }
            // In a long list, an item would take a run for each place that it moves.
            let is_far_from_the_end = items.len() - index > MOST_COMPARED;
            let swap = |items: &mut Vec<Value>| items.swap(index, index + 1);
            let is_swapped = shrinker.edit_list(&path, swap);
            if is_swapped && is_far_from_the_end {
                shrinker.edit_list(&path, |items| items[index + 1..].rotate_left(1));
            }
            is_swapped
        });
    }
}

fn remove(sample: &mut Value, list: &[usize], index: usize) -> bool {
    match sample.at_mut(list) {
        Some(Value::List(items)) if index < items.len() => {
            items.remove(index);
            true
        }
        _ => false,
    }
}
