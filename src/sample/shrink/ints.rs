//! Passes that move one integer toward its origin. It may stand for a date, a word or a character.

use super::Shrinker;
use crate::sample::domain::{Ints, Sample, Value};
use crate::sample::parts::Part;

/// Returns the point `distance` away from `start`, on the side of `end`.
pub(super) fn toward(start: i128, end: i128, distance: u128) -> i128 {
    if end < start {
        start.saturating_sub_unsigned(distance)
    } else {
        start.saturating_add_unsigned(distance)
    }
}

/// An integer of the best sample, as it was when it was looked up.
#[derive(Clone, Copy)]
pub(super) struct Int<'p> {
    pub part: &'p Part<'p, Ints>,
    pub value: i128,
}

impl<'p> Int<'p> {
    pub fn of(shrinker: &Shrinker, part: &'p Part<Ints>) -> Option<Self> {
        let &Value::Int(value) = shrinker.value(part)? else { return None };
        Some(Self { part, value })
    }

    pub fn origin(self) -> i128 {
        self.part.domain.origin
    }

    pub fn distance(self) -> u128 {
        self.value.abs_diff(self.origin())
    }

    /// Sets it in `sample` to a value that is nearer to its origin by `amount`.
    pub fn lower(self, sample: &mut Sample, amount: u128) -> Option<()> {
        self.part.set(sample, toward(self.value, self.origin(), amount))
    }
}

/// Calls `pass` on each integer that is not at its origin.
fn for_each(shrinker: &mut Shrinker, mut pass: impl FnMut(&mut Shrinker, Int)) {
    for part in &shrinker.ints() {
        if let Some(int) = Int::of(shrinker, part).filter(|int| int.distance() > 0) {
            pass(shrinker, int);
        }
    }
}

/// Finds the largest amount up to `max` that `is_kept`, supposing that all smaller ones are.
pub(super) fn largest_amount(max: u128, mut is_kept: impl FnMut(u128) -> bool) {
    if max == 0 || is_kept(max) {
        return;
    }
    // These bound the remaining distance. Minima are usually small, so a wide interval is split at
    // its geometric mean.
    let (mut passes, mut fails) = (0_u128, max);
    while fails - passes > 1 {
        let is_wide = fails / 4 > passes + 1;
        let left = if is_wide {
            ((passes + 1).isqrt() * fails.isqrt()).max(passes + 1)
        } else {
            passes.midpoint(fails)
        };
        if is_kept(max - left) {
            fails = left;
        } else {
            passes = left;
        }
    }
}

/// Does what [`largest_amount`] does, but bisects only if `max` is rejected and 1 is kept.
pub(super) fn largest_amount_if_any(max: u128, mut is_kept: impl FnMut(u128) -> bool) {
    if max > 0 && !is_kept(max) && is_kept(1) {
        largest_amount(max - 1, |more| is_kept(1 + more));
    }
}

/// Bisects each integer, and then tries a negative one as a positive one.
pub(super) fn lower_each(shrinker: &mut Shrinker) {
    for_each(shrinker, |shrinker, int| {
        largest_amount(int.distance(), |amount| shrinker.attempt(|it| int.lower(it, amount)));
    });
    for_each(shrinker, |shrinker, int| {
        let mirrored = int.origin().saturating_add_unsigned(int.distance());
        if mirrored != int.value {
            shrinker.replace(int.part, Value::Int(mirrored));
        }
    });
}

/// Tries each value near the origin.
pub(super) fn try_the_smallest(shrinker: &mut Shrinker) {
    for_each(shrinker, |shrinker, int| {
        let offsets = (0..=8).flat_map(|offset| [offset, -offset]);
        let mut values = offsets.filter_map(|offset| int.origin().checked_add(offset));
        values.any(|value| shrinker.replace(int.part, Value::Int(value)));
    });
}

/// Lowers each integer by multiples of a stride, for a failure that needs a certain remainder.
pub(super) fn lower_in_strides(shrinker: &mut Shrinker) {
    for_each(shrinker, |shrinker, int| {
        let before = shrinker.improvements();
        for stride in (2..=10).chain([16, 100, 256, 1000]) {
            if shrinker.improvements() == before {
                let lowered = |strides| shrinker.attempt(|it| int.lower(it, strides * stride));
                largest_amount_if_any(int.distance() / stride, lowered);
            }
        }
    });
}

/// Tries the same day or time in an earlier year, month or day, for a failure that recurs with the
/// calendar.
pub(super) fn earlier_in_the_cycle(shrinker: &mut Shrinker) {
    for_each(shrinker, |shrinker, int| {
        let Some(cycles) = int.part.domain.notation().cycles() else { return };
        let mut candidates = cycles.lookalikes(int.value, int.origin());
        candidates.retain(|candidate| (int.origin()..int.value).contains(candidate));
        candidates.sort_unstable();
        for earlier in candidates {
            if !shrinker.may_search(u64::MAX) || shrinker.replace(int.part, Value::Int(earlier)) {
                break;
            }
        }
    });
}
