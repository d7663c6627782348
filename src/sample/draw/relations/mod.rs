//! Makes some values of a drawn sample depend on others: equal, near, a multiple, a sum, a part.
//!
//! Independent values of a wide range are never related by chance, and many bugs need just that.
//! Each edit stays within the bounds that are stated as numbers. Those that are other columns are
//! left to [`Space::fit`].

mod groups;
mod lists;
mod pairs;

use super::chooser::Chooser;
use crate::sample::domain::{Domain, Sample};
use crate::sample::parts::Part;
use crate::sample::rng::Rng;
use crate::sample::space::Space;

/// A relation may not fit the ranges of its values, so this many are tried.
const MAX_TRIES: usize = 6;

pub(super) fn relate(chooser: &mut Chooser, space: &Space, sample: &mut Sample) {
    let whole = Part::root(space);
    for _ in 0..MAX_TRIES {
        let columns = two_of(chooser.rng, space.fields().len());
        // Now and then a second relation is added to the first.
        if relate_columns(chooser, &whole, columns, sample).is_some() && !chooser.rng.one_in(4) {
            return;
        }
    }
}

/// Returns two indexes below `count`, which differ if they can.
fn two_of(rng: &mut Rng, count: usize) -> (usize, usize) {
    let first = rng.below(count);
    (first, (first + 1 + rng.below(count.saturating_sub(1))) % count.max(1))
}

fn relate_columns(
    chooser: &mut Chooser,
    whole: &Part,
    (from, to): (usize, usize),
    sample: &mut Sample,
) -> Option<()> {
    let (source, target) = (whole.child(sample, from)?, whole.child(sample, to)?);
    let are_two = from != to;
    let count = sample.values().len();
    if are_two && source.domain.is_number() && target.domain.is_number() {
        if !chooser.rng.one_in(if count > 2 { 2 } else { 6 }) {
            return pairs::relate(chooser, source, target, sample);
        }
        let numbers = (0..count).filter_map(|index| whole.child(sample, index)?.into_number());
        return groups::relate(chooser, numbers.collect(), sample);
    }
    if let (Domain::List(_), Domain::Int(ints)) = (source.domain, target.domain)
        && ints.is_number()
        && chooser.rng.one_in(2)
    {
        let measure = lists::measure(chooser.rng, source.value(sample)?.children())?;
        return target.into_int()?.set(sample, measure);
    }
    if are_two && are_alike(source.domain, target.domain) && !chooser.rng.one_in(8) {
        let value = source.value(sample)?;
        let relative = lists::relative(chooser.rng, source.domain, value, target.domain)?;
        return target.set_value(sample, relative);
    }
    if are_two && chooser.rng.one_in(2) {
        let mut any_number = |column| {
            let mut numbers = numbers_in(column, sample);
            (!numbers.is_empty()).then(|| numbers.swap_remove(chooser.rng.below(numbers.len())))
        };
        let (source, target) = (any_number(&source)?, any_number(&target)?);
        return pairs::relate(chooser, source, target, sample);
    }
    relate_within(chooser, &target, sample)
}

/// Relates two numbers of one list, table or sequence, or all those of one of its fields.
fn relate_within(chooser: &mut Chooser, column: &Part, sample: &mut Sample) -> Option<()> {
    let mut numbers = numbers_in(column, sample);
    if numbers.len() < 2 {
        return None;
    }
    let first = chooser.rng.below(numbers.len() - 1);
    if chooser.rng.one_in(2) {
        let field = numbers[first].domain;
        numbers.retain(|number| std::ptr::eq(number.domain, field));
        let group = numbers.into_iter().filter_map(Part::into_number).collect();
        return groups::relate(chooser, group, sample);
    }
    let reach = if chooser.rng.one_in(2) { 1 } else { numbers.len() - 1 - first };
    let second = numbers.swap_remove(first + 1 + chooser.rng.below(reach));
    pairs::relate(chooser, numbers.swap_remove(first), second, sample)
}

fn numbers_in<'a>(column: &Part<'a>, sample: &Sample) -> Vec<Part<'a>> {
    let mut parts = column.outside_text(sample);
    parts.retain(|part| part.domain.is_number());
    parts
}

/// Says whether a value of `a` is likely to be one of `b` too.
fn are_alike(a: &Domain, b: &Domain) -> bool {
    match (a, b) {
        _ if a.is_text() || b.is_text() => a.is_text() && b.is_text(),
        (Domain::List(a), Domain::List(b)) => {
            a.item == b.item || (a.item.is_number() && b.item.is_number())
        }
        _ => a == b,
    }
}
