//! Draws the length of a list, and gives its items a *shape* that is rare by chance, such as
//! sorted.

use std::cmp::Ordering;

use super::chooser::Chooser;
use super::{Theme, ints, splices};
use crate::sample::domain::{Domain, Ints, Lists, Value};
use crate::sample::rng::{Rng, Weighted};

/// Draws one of the given lengths. With `None`, or one out of range, the length is uniform.
type Length = fn(&mut Chooser, &Ints) -> Option<i128>;

const LENGTHS: Weighted<Length> =
    &[(1, shortest), (1, longest_so_far), (2, short), (3, of_the_theme), (1, |_, _| None)];

pub(super) fn length(chooser: &mut Chooser, lists: &Lists, min: usize, max: usize) -> usize {
    let lengths = Ints::between(min as i128, max as i128);
    // For a text or a list of bytes, the first ranks select hints for its content, not its length.
    let has_pieces = lists.is_text() || lists.is_bytes();
    let skipped = if has_pieces { splices::ranks(chooser, lists.is_text()) } else { 0 };
    let rank = chooser.rank.and_then(|rank| rank.checked_sub(skipped));
    if let Some(length) = rank.and_then(|rank| ints::ranked(chooser.near_hints(), &lengths, rank)) {
        chooser.rank = None;
        return length as usize;
    }
    let leaning = chooser.rng.weighted(LENGTHS);
    let special = match chooser.theme {
        Theme::Plain => None,
        Theme::Least => shortest(chooser, &lengths),
        Theme::Greatest => longest_so_far(chooser, &lengths),
        // A short list is likelier to hold a particular combination of special numbers.
        Theme::Special => short(chooser, &lengths),
        _ => leaning(chooser, &lengths),
    };
    match special.filter(|length| lengths.contains(*length)) {
        Some(length) => length as usize,
        None => min + chooser.rng.below(chooser.progress.grown(max - min) + 1),
    }
}

fn shortest(_: &mut Chooser, lengths: &Ints) -> Option<i128> {
    Some(lengths.min)
}

fn longest_so_far(chooser: &mut Chooser, lengths: &Ints) -> Option<i128> {
    Some(lengths.min + chooser.progress.grown((lengths.max - lengths.min) as usize) as i128)
}

fn short(chooser: &mut Chooser, lengths: &Ints) -> Option<i128> {
    Some(chooser.rng.between(lengths.min, lengths.min + 8))
}

fn of_the_theme(chooser: &mut Chooser, lengths: &Ints) -> Option<i128> {
    match chooser.theme {
        Theme::Round => ints::round(chooser.rng, lengths),
        theme if theme.follows_hints() => ints::hinted(chooser, lengths),
        _ => None,
    }
}

/// A list that is to get a shape, and two places in it that were drawn for that.
struct Shaped<'l> {
    item: &'l Domain,
    items: &'l mut [Value],
    here: usize,
    there: usize,
}

type Shape = fn(&mut Rng, Shaped);

const SHAPES: Weighted<Shape> = &[
    (2, ascending),
    (1, descending),
    (1, nearly_ascending),
    (1, constant),
    (1, constant_but_for_one),
    (1, mirrored),
    (1, periodic),
    (1, few_distinct),
    (1, stuttering),
    (1, one_repeat),
    (1, counting),
];

/// Rearranges `items`, of which there must be some.
pub(super) fn shape(rng: &mut Rng, item: &Domain, items: &mut [Value]) {
    let here = rng.below(items.len());
    let there = rng.below(items.len());
    rng.weighted(SHAPES)(rng, Shaped { item, items, here, there });
}

fn ascending(_: &mut Rng, list: Shaped) {
    list.items.sort_by(compare);
}

fn descending(_: &mut Rng, list: Shaped) {
    list.items.sort_by(|a, b| compare(b, a));
}

fn nearly_ascending(_: &mut Rng, list: Shaped) {
    list.items.sort_by(compare);
    list.items.swap(list.here, list.there);
}

fn constant(_: &mut Rng, list: Shaped) {
    copy_from(list.items, |_| 0);
}

fn constant_but_for_one(_: &mut Rng, list: Shaped) {
    copy_from(list.items, |index| if index == list.here { index } else { 0 });
}

fn mirrored(_: &mut Rng, list: Shaped) {
    let last = list.items.len() - 1;
    copy_from(list.items, |index| index.min(last - index));
}

fn periodic(rng: &mut Rng, list: Shaped) {
    let period = 2 + rng.below(3);
    copy_from(list.items, |index| index % period);
}

fn few_distinct(rng: &mut Rng, list: Shaped) {
    let distinct = 2 + rng.below(4);
    copy_from(list.items, |index| rng.below(distinct).min(index));
}

/// Makes about half of the items repeat the one before.
fn stuttering(rng: &mut Rng, list: Shaped) {
    copy_from(list.items, |index| index.saturating_sub(usize::from(rng.one_in(2))));
}

/// Repeats one item, often the first one at the end.
fn one_repeat(rng: &mut Rng, Shaped { items, here, there, .. }: Shaped) {
    let (from, to) = if rng.one_in(2) { (0, items.len() - 1) } else { (here, there) };
    items[to] = items[from].clone();
}

/// Makes `7, 8, 9` or `30, 20, 10`, as far as the numbers stay in range.
fn counting(rng: &mut Rng, Shaped { item, items, .. }: Shaped) {
    let (Domain::Int(ints), Some(&Value::Int(first))) = (item, items.first()) else { return };
    let any = rng.between(-10, 10);
    let step = rng.pick(&[1, 1, -1, any]);
    let first = if rng.one_in(4) { ints.origin } else { first };
    for (index, item) in items.iter_mut().enumerate() {
        let next = first.checked_add(step * index as i128).filter(|it| ints.contains(*it));
        let Some(next) = next else { return };
        *item = Value::Int(next);
    }
}

/// Makes each item a copy of the one at `source` of its index.
fn copy_from(items: &mut [Value], mut source: impl FnMut(usize) -> usize) {
    for index in 0..items.len() {
        items[index] = items[source(index)].clone();
    }
}

/// Orders numbers by their size, and rows by their first field that differs.
fn compare(a: &Value, b: &Value) -> Ordering {
    let row = |value: &Value| if let Value::Variant(row, _) = value { *row } else { 0 };
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => a.cmp(b),
        (Value::Float(a), Value::Float(b)) => a.total_cmp(b),
        (Value::Opaque(a), Value::Opaque(b)) => a.text.cmp(&b.text),
        _ => row(a).cmp(&row(b)).then_with(|| {
            let mut orders = a.children().iter().zip(b.children()).map(|(a, b)| compare(a, b));
            let by_length = a.children().len().cmp(&b.children().len());
            orders.find(|order| order.is_ne()).unwrap_or(by_length)
        }),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::super::chooser::draws;
    use super::*;

    fn shaped(shape: Shape) -> BTreeSet<Vec<u8>> {
        let item = Domain::Int(Ints::between(-99, 199));
        let lists = draws(|chooser| {
            let mut items = [3, 1, 4, 9, 2, 6].map(Value::Int);
            shape(chooser.rng, Shaped { item: &item, items: &mut items, here: 2, there: 4 });
            items.iter().map(|value| item.text(value).parse().ok()).collect()
        });
        lists.into_iter().collect()
    }

    #[test]
    fn each_shape_is_what_it_names() {
        let only = |shape| Vec::from_iter(shaped(shape));
        assert_eq!(only(ascending), [[1, 2, 3, 4, 6, 9]]);
        assert_eq!(only(descending), [[9, 6, 4, 3, 2, 1]]);
        assert_eq!(only(nearly_ascending), [[1, 2, 6, 4, 3, 9]]);
        assert_eq!(only(constant), [[3; 6]]);
        assert_eq!(only(constant_but_for_one), [[3, 3, 4, 3, 3, 3]]);
        assert_eq!(only(mirrored), [[3, 1, 4, 4, 1, 3]]);
        assert_eq!(only(periodic), [[3, 1, 3, 1, 3, 1], [3, 1, 4, 3, 1, 4], [3, 1, 4, 9, 3, 1]]);
        assert_eq!(only(one_repeat), [[3, 1, 4, 9, 2, 3], [3, 1, 4, 9, 4, 6]]);
        assert!(shaped(few_distinct).iter().all(|list| BTreeSet::from_iter(list).len() < 6));
        assert!(shaped(stuttering).contains(&vec![3, 3, 4, 4, 4, 6]));
        let is_even = |list: &Vec<u8>| list.windows(3).all(|it| it[0] + it[2] == 2 * it[1]);
        assert!(shaped(counting).iter().all(is_even));
    }

    #[test]
    fn each_length_is_what_it_names() {
        let drawn = |length: Length, theme| {
            BTreeSet::from_iter(draws(|chooser| {
                chooser.theme = theme;
                length(chooser, &Ints::between(2, 70))
            }))
        };
        assert_eq!(drawn(shortest, Theme::Mixed), [2].into());
        assert_eq!(drawn(longest_so_far, Theme::Mixed), [70].into());
        assert_eq!(drawn(short, Theme::Mixed), (2..=10).collect());
        assert_eq!(drawn(of_the_theme, Theme::Hinted), [39, 40, 41].into());
        assert!(drawn(of_the_theme, Theme::Round).is_superset(&[10, 16, 32].into()));
    }
}
