//! Passes for long lists and texts, which have too many items to try each.
//!
//! A failure on a long input usually depends on the length and on a few items at fixed offsets,
//! such as a *seam*, the boundary between two buffers. So these passes find the length by
//! bisection, and then make all other items the same. Later passes skip the inside of a run of
//! equal items, so a long sample then costs them little more than a short one.

use std::ops::Range;

use super::ints::largest_amount;
use super::lists::delete;
use super::order::long_text_bytes;
use super::{SHORT, Shrinker};
use crate::sample::domain::{Lists, Sample, Value};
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

/// Proposes a simpler run, and says whether the run is that simple now.
type Simplifier = fn(&mut Shrinker, &Part, Range<usize>) -> bool;

/// Replaces ranges of items with the simplest item, and halves a range where that loses the
/// failure.
pub(super) fn simplify_runs(shrinker: &mut Shrinker) {
    for part in &shrinker.parts() {
        if let Some(bytes) = shrinker.value(part).and_then(|it| long_text_bytes(part.domain, it)) {
            simplify(shrinker, part, 0..bytes, letter_for_each_byte);
        }
        let length = shrinker.value(part).map_or(0, |value| value.children().len());
        if length > SHORT {
            simplify(shrinker, part, 0..length, simplest_items);
        }
    }
}

/// Halving stops once both halves have been rejected more than this many times on the way down. The
/// failure then needs most of the items, and halving further would cost a run for each.
const MAX_MISSES: usize = 3;

fn simplify(shrinker: &mut Shrinker, part: &Part, run: Range<usize>, simplifier: Simplifier) {
    if !simplifier(shrinker, part, run.clone()) {
        simplify_halves(shrinker, part, run, simplifier, MAX_MISSES);
    }
}

fn simplify_halves(
    shrinker: &mut Shrinker,
    part: &Part,
    run: Range<usize>,
    simplifier: Simplifier,
    misses: usize,
) {
    if run.len() < 2 || shrinker.has_stopped() {
        return;
    }
    let middle = run.start.midpoint(run.end);
    let mut halves = vec![middle..run.end, run.start..middle];
    halves.retain(|half| !simplifier(shrinker, part, half.clone()));
    if let Some(misses) = misses.checked_sub(halves.len() / 2) {
        for half in halves {
            simplify_halves(shrinker, part, half, simplifier, misses);
        }
    }
}

fn simplest_items(shrinker: &mut Shrinker, part: &Part, run: Range<usize>) -> bool {
    let Some(value) = shrinker.value(part) else { return true };
    let simpler = run.filter_map(|index| {
        let own = value.children().get(index)?;
        Some((index, part.domain.child(value, index)?.simplest().filter(|it| it != own)?))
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

/// Replaces the characters that start in a run of bytes. All others keep their offsets, so what
/// lies on the seam of a buffer stays there.
fn letter_for_each_byte(shrinker: &mut Shrinker, part: &Part, bytes: Range<usize>) -> bool {
    let Some(value) = shrinker.value(part) else { return true };
    let text = part.domain.text(value);
    let mut items = Vec::with_capacity(text.len());
    for ((offset, c), item) in text.char_indices().zip(value.children()) {
        match bytes.contains(&offset) {
            true => items.extend(std::iter::repeat_n(Value::Int(0), c.len_utf8())),
            false => items.push(item.clone()),
        }
    }
    items == value.children() || shrinker.replace(part, Value::List(items))
}

/// Replaces the last wide character of each long text with letters and a two-byte character.
///
/// The new character ends at or just before the same offset, so it can straddle the same seam.
pub(super) fn narrow_on_a_seam(shrinker: &mut Shrinker) {
    for part in &shrinker.parts() {
        let value = shrinker.value(part).filter(|it| long_text_bytes(part.domain, it).is_some());
        let Some(text) = value.map(|value| part.domain.text(value)) else { continue };
        let Some((at, wide)) = text.char_indices().rfind(|(_, c)| c.len_utf8() > 2) else {
            continue;
        };
        (1..wide.len_utf8() - 1).any(|letters| {
            let (before, after) = (&text[..at], &text[at + wide.len_utf8()..]);
            let narrower = format!("{before}{}¡{after}", "a".repeat(letters));
            part.domain.read(&narrower).is_some_and(|value| shrinker.replace(part, value))
        });
    }
}

/// Shortens a list while it makes all its items as large as possible. This suits a failure that
/// needs a total which a few of the original items cannot reach.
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
