//! Passes for long lists and texts, which have too many items to try each.
//!
//! A long failure mostly needs its length, and a few of its items at their places. So these passes
//! find the length by bisection, and then make all other items the same. Later passes skip the
//! inside of a run of equal items, so a long sample then costs them little more than a short one.

use std::ops::Range;

use super::ints::largest_amount;
use super::lists::delete;
use super::{SHORT, Shrinker};
use crate::sample::domain::{Domain, Lists, Sample, Value};
use crate::sample::parts::Part;

/// A list of more items than this is long.
pub(super) const LONG: usize = 32;

/// Cuts as much as it can off the end of each long list, and then off its start.
pub(super) fn cut_ends(shrinker: &mut Shrinker) {
    for list in &shrinker.lists() {
        for is_end in [true, false] {
            let length = shrinker.items(list).len();
            let spare = if length > LONG { length.saturating_sub(list.domain.min_len) } else { 0 };
            largest_amount(spare as u128, |amount| {
                let (now, kept) = (shrinker.items(list).len(), length - amount as usize);
                kept < now && delete(shrinker, list, if is_end { kept..now } else { 0..now - kept })
            });
        }
        // What fails at the third seam of a buffer may fail at the first, and nowhere between.
        let length = shrinker.items(list).len();
        let kept = (2..=8).rev().flat_map(|seams| (0..4).map(move |more| length / seams + more));
        kept.filter(|_| length > LONG).any(|kept| delete(shrinker, list, 0..length - kept));
    }
}

/// Returns a simpler value for one item, if it knows one.
type Simplifier = fn(&Domain, &Value) -> Option<Value>;

/// Makes as many items their simplest as it can, in runs that it halves where they fail to.
pub(super) fn simplify_runs(shrinker: &mut Shrinker) {
    for part in &shrinker.parts() {
        let length = shrinker.value(part).map_or(0, |value| value.children().len());
        if length > SHORT {
            // A text that needs its length in bytes may need its wide characters too.
            simplify(shrinker, part, 0..length, first_of_its_width, 0);
            simplify(shrinker, part, 0..length, |domain, _| domain.simplest(), MAX_MISSES);
        }
    }
}

/// Halving goes on while the failure needs something in each half, this many times in a row. Past
/// that it needs most of the items, and the halves would cost a run for each.
const MAX_MISSES: usize = 3;

fn simplify(
    shrinker: &mut Shrinker,
    part: &Part,
    run: Range<usize>,
    to: Simplifier,
    misses: usize,
) {
    if !is_simplified(shrinker, part, run.clone(), to) {
        simplify_halves(shrinker, part, run, to, misses);
    }
}

fn simplify_halves(
    shrinker: &mut Shrinker,
    part: &Part,
    run: Range<usize>,
    to: Simplifier,
    misses: usize,
) {
    if run.len() < 2 || shrinker.has_stopped() {
        return;
    }
    let middle = run.start.midpoint(run.end);
    let mut halves = vec![run.start..middle, middle..run.end];
    halves.retain(|half| !is_simplified(shrinker, part, half.clone(), to));
    if let Some(misses) = misses.checked_sub(halves.len() / 2) {
        halves.into_iter().for_each(|half| simplify_halves(shrinker, part, half, to, misses));
    }
}

/// Says whether `run` is as simple as `to` makes it, once that has been proposed.
fn is_simplified(shrinker: &mut Shrinker, part: &Part, run: Range<usize>, to: Simplifier) -> bool {
    let Some(value) = shrinker.value(part) else { return true };
    let simpler = run.filter_map(|index| {
        let own = value.children().get(index)?;
        Some((index, to(part.domain.child(value, index)?, own).filter(|it| it != own)?))
    });
    let simpler: Vec<_> = simpler.collect();
    simpler.is_empty()
        || shrinker.attempt(|sample| {
            let whole = sample.0.at_mut(&part.path)?;
            simpler
                .into_iter()
                .try_for_each(|(index, it)| whole.at_mut(&[index]).map(|at| *at = it))
        })
}

/// Returns a plain character that takes as many bytes as `value` does.
fn first_of_its_width(domain: &Domain, value: &Value) -> Option<Value> {
    let (Domain::Int(ints), &Value::Int(own)) = (domain, value) else { return None };
    let alphabet = ints.alphabet()?;
    let width = alphabet.char_at(own as u32).len_utf8();
    let first = alphabet.number_of(['a', '¡', '\u{800}', '\u{10000}'][width - 1])?;
    Some(Value::Int(own.min(first.into())))
}

/// Makes a list shorter by making all its items as large as they can be, for a failure that needs
/// a total which no few of its own items reach.
pub(super) fn concentrate(shrinker: &mut Shrinker) {
    for list in &shrinker.lists() {
        let length = shrinker.items(list).len();
        let Some(largest) = largest_item(shrinker, list).filter(|_| length > SHORT) else {
            continue;
        };
        let mut shortened = |amount: u128| {
            let items = vec![largest.clone(); length - amount as usize];
            shrinker.replace(list, Value::List(items))
        };
        if shortened(1) {
            largest_amount(length.saturating_sub(list.domain.min_len + 1) as u128, |more| {
                shortened(1 + more)
            });
        }
    }
}

/// Returns an item of `list` with each of its numbers at the bound on its side of the origin.
fn largest_item(shrinker: &Shrinker, list: &Part<Lists>) -> Option<Value> {
    let mut items = shrinker.items(list).iter();
    let simplest = list.domain.item.simplest();
    let mut item = Sample(items.find(|item| Some(*item) != simplest.as_ref())?.clone());
    let whole = Part { path: Vec::new(), domain: list.domain.item.resolved() };
    let numbers: Vec<_> =
        whole.outside_text(&item).into_iter().filter_map(Part::into_number).collect();
    for number in &numbers {
        let is_up =
            number.get(&item)? >= number.domain.origin && number.domain.max > number.domain.origin;
        number.set(&mut item, if is_up { number.domain.max } else { number.domain.min })?;
    }
    (!numbers.is_empty()).then_some(item.0)
}
