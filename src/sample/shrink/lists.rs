//! Passes that remove or move the items of lists, and so the characters of texts.

use std::ops::Range;

use super::bulk::LONG;
use super::{MAX_COMPARED, SHORT, Shrinker};
use crate::sample::domain::{Ints, Lists, Plain, Value};
use crate::sample::parts::Part;

/// Calls `pass` at each place where `width` items fit, and again at one place while it succeeds.
pub(super) fn sweep(
    shrinker: &mut Shrinker,
    list: &Part<Lists>,
    width: usize,
    step: usize,
    mut pass: impl FnMut(&mut Shrinker, usize) -> bool,
) {
    let mut index = 0;
    while index + width <= shrinker.items(list).len() {
        if !pass(shrinker, index) {
            index += step;
        }
    }
}

fn edit_items(
    shrinker: &mut Shrinker,
    list: &Part<Lists>,
    edit: impl FnOnce(&mut Vec<Value>),
) -> bool {
    shrinker.attempt(|sample| list.items_mut(sample).map(edit))
}

/// Deletes halves, quarters and eighths of each long list.
pub(super) fn delete_long_runs(shrinker: &mut Shrinker) {
    for list in &shrinker.lists() {
        // Deleting a power of two tends to keep later items aligned with buffer boundaries.
        let mut width = shrinker.items(list).len().next_power_of_two() / 2;
        while shrinker.items(list).len() > LONG && width >= shrinker.items(list).len() / 8 {
            delete_each_run(shrinker, list, width);
            width /= 2;
        }
    }
}

/// Deletes all items, then halves, then quarters, down to single ones.
pub(super) fn delete_runs(shrinker: &mut Shrinker) {
    for list in &shrinker.lists() {
        let mut width = shrinker.items(list).len().saturating_sub(list.domain.min_len);
        while width > 0 {
            delete_each_run(shrinker, list, width);
            width /= 2;
        }
    }
}

fn delete_each_run(shrinker: &mut Shrinker, list: &Part<Lists>, width: usize) {
    sweep(shrinker, list, width, width, |shrinker, start| {
        let items = shrinker.items(list);
        // Deleting the run before it gave the same list.
        let is_known = start >= width && items[start - width..start] == items[start..start + width];
        !is_known && delete(shrinker, list, start..start + width)
    });
}

/// Proposes to delete `run`. A column that sets the least length of the list is lowered with it.
pub(super) fn delete(shrinker: &mut Shrinker, list: &Part<Lists>, run: Range<usize>) -> bool {
    let column = length_column(shrinker, list.domain);
    let distance = list.domain.bounds.as_ref().and_then(|it| it.low.as_ref()?.steps(&Plain));
    shrinker.attempt(|sample| {
        let items = list.items_mut(sample)?;
        items.drain(Some(run).filter(|run| run.end <= items.len())?);
        let length = items.len() as i128 - distance.unwrap_or(0);
        column.map_or(Some(()), |column| column.set(sample, column.get(sample)?.min(length)))
    })
}

fn length_column<'a>(shrinker: &Shrinker<'a, '_>, lists: &Lists) -> Option<Part<'a, Ints>> {
    let slot = lists.bounds.as_ref()?.low.as_ref()?.reference.slot;
    let index = shrinker.space.fields().iter().position(|field| field.slot == slot)?;
    Part::root(shrinker.space).child(shrinker.best(), index)?.into_number()
}

/// Deletes two items at once, for those that cancel out, such as a push and a pop.
pub(super) fn delete_pairs(shrinker: &mut Shrinker) {
    for list in &shrinker.lists() {
        let length = shrinker.items(list).len();
        let pairs = (0..length).flat_map(|second| (0..second).map(move |first| (first, second)));
        pairs.take_while(|_| length <= SHORT).any(|(first, second)| {
            edit_items(shrinker, list, |items| {
                items.remove(second);
                items.remove(first);
            })
        });
    }
}

/// Turns `[[a], [b]]` into `[[a, b]]`.
pub(super) fn join_neighbours(shrinker: &mut Shrinker) {
    for list in &shrinker.lists() {
        sweep(shrinker, list, 2, 1, |shrinker, index| {
            let [Value::List(first), Value::List(second), ..] = &shrinker.items(list)[index..]
            else {
                return false;
            };
            let joined = Value::List([&first[..], second].concat());
            edit_items(shrinker, list, |items| drop(items.splice(index..index + 2, [joined])))
        });
    }
}

/// Deletes an item, and lowers every number that could be an index past it or a length.
pub(super) fn delete_and_renumber(shrinker: &mut Shrinker) {
    let whole = Part::root(shrinker.space);
    for list in &shrinker.lists() {
        sweep(shrinker, list, 1, 1, |shrinker, index| {
            let length = shrinker.items(list).len();
            let could_count = |int: &i128| (index as i128 + 1..=length as i128).contains(int);
            length <= MAX_COMPARED
                && shrinker.attempt(|sample| {
                    for number in
                        whole.outside_text(sample).into_iter().filter_map(Part::into_number)
                    {
                        if let Some(int) = number.get(sample).filter(could_count) {
                            number.set(sample, number.domain.min.max(int - 1))?;
                        }
                    }
                    list.items_mut(sample)?.remove(index);
                    Some(())
                })
        });
    }
}

/// Puts simpler items first, so that equal failures look alike.
pub(super) fn sort_neighbours(shrinker: &mut Shrinker) {
    for list in &shrinker.lists() {
        sweep(shrinker, list, 2, 1, |shrinker, index| {
            let items = shrinker.items(list);
            if items[index] == items[index + 1] {
                return false;
            }
            // In a long list, an item would take a run for each place that it moves.
            let is_far_from_the_end = items.len() - index > MAX_COMPARED;
            let is_swapped = edit_items(shrinker, list, |items| items.swap(index, index + 1));
            if is_swapped && is_far_from_the_end {
                edit_items(shrinker, list, |items| items[index + 1..].rotate_left(1));
            }
            is_swapped
        });
    }
}
