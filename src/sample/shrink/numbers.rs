//! Passes that change numbers, one or two at a time.

use super::order::{MOST_DECIMALS, decimals};
use super::{MOST_COMPARED, Path, Shrinker};
use crate::sample::domain::{Domain, Floats, Ints, Value, rounded};

/// The point `distance` away from `start`, on the side of `end`.
pub(super) fn toward(start: i128, end: i128, distance: u128) -> i128 {
    if end < start {
        start.saturating_sub_unsigned(distance)
    } else {
        start.saturating_add_unsigned(distance)
    }
}

/// An integer of the best sample, as it was when it was looked up.
pub(super) struct Int<'a> {
    pub path: &'a [usize],
    pub value: i128,
    pub ints: &'a Ints,
}

impl Int<'_> {
    fn distance(&self) -> u128 {
        self.value.abs_diff(self.ints.origin)
    }

    fn lowered(&self, amount: u128) -> (&[usize], Value) {
        (self.path, Value::Int(toward(self.value, self.ints.origin, amount)))
    }
}

impl<'a> Shrinker<'a, '_> {
    pub(super) fn int_nodes(&self) -> Vec<(Path, &'a Ints)> {
        let as_int = |(path, domain): (Path, &'a Domain)| match domain {
            Domain::Int(ints) => Some((path, ints)),
            _ => None,
        };
        self.nodes().into_iter().filter_map(as_int).collect()
    }

    pub(super) fn int<'n>(&self, (path, ints): &'n (Path, &Ints)) -> Option<Int<'n>> {
        let &Value::Int(value) = self.at(path).filter(|_| self.stop.is_none())? else {
            return None;
        };
        Some(Int { path, value, ints })
    }

    fn for_each_int(&mut self, mut pass: impl FnMut(&mut Self, Int)) {
        for node in &self.int_nodes() {
            if let Some(int) = self.int(node).filter(|int| int.distance() > 0) {
                pass(self, int);
            }
        }
    }

    /// Each two numbers, the earlier first, of which the earlier is not yet at its origin.
    fn for_each_pair(&mut self, mut pass: impl FnMut(&mut Self, Int, Int)) {
        let mut nodes = self.int_nodes();
        nodes.retain(|(_, ints)| ints.is_number());
        nodes.truncate(MOST_COMPARED);
        for (index, first) in nodes.iter().enumerate() {
            for second in &nodes[index + 1..] {
                if let (Some(a), Some(b)) =
                    (self.int(first).filter(|a| a.distance() > 0), self.int(second))
                {
                    pass(self, a, b);
                }
            }
        }
    }
}

/// Finds the largest amount up to `most` that `is_kept`, supposing that all smaller ones are.
fn largest_amount(most: u128, mut is_kept: impl FnMut(u128) -> bool) {
    if most == 0 || is_kept(most) {
        return;
    }
    // The bounds are of what is left. Minima are mostly small, so halve its digits first.
    let (mut passes, mut fails) = (0_u128, most);
    while fails - passes > 1 {
        let is_wide = fails / 4 > passes + 1;
        let left = if is_wide {
            ((passes + 1).isqrt() * fails.isqrt()).max(passes + 1)
        } else {
            passes.midpoint(fails)
        };
        if is_kept(most - left) {
            fails = left;
        } else {
            passes = left;
        }
    }
}

/// As [`largest_amount`], but gives up at once unless the whole or the least amount is kept.
fn largest_amount_if_any(most: u128, mut is_kept: impl FnMut(u128) -> bool) {
    if most > 0 && !is_kept(most) && is_kept(1) {
        largest_amount(most - 1, |more| is_kept(1 + more));
    }
}

pub(super) fn lower_each(shrinker: &mut Shrinker) {
    shrinker.for_each_int(|shrinker, int| {
        largest_amount(int.distance(), |amount| shrinker.replace(&[int.lowered(amount)]));
    });
    shrinker.for_each_int(|shrinker, int| {
        let mirrored = int.ints.origin.saturating_add_unsigned(int.distance());
        if mirrored != int.value {
            shrinker.replace(&[(int.path, Value::Int(mirrored))]);
        }
    });
}

/// Failures are often not a range of values, which is all that bisection can find.
pub(super) fn try_the_smallest(shrinker: &mut Shrinker) {
    shrinker.for_each_int(|shrinker, int| {
        let offsets = (0..=8).flat_map(|offset| [offset, -offset]);
        let mut values = offsets.filter_map(|offset| int.ints.origin.checked_add(offset));
        values.any(|value| shrinker.replace(&[(int.path, Value::Int(value))]));
    });
}

/// For a failure, or an assumption, that needs a certain remainder.
pub(super) fn lower_in_strides(shrinker: &mut Shrinker) {
    shrinker.for_each_int(|shrinker, int| {
        let before = shrinker.improvements;
        for stride in (2..=10).chain([16, 100, 256, 1000]) {
            if shrinker.improvements == before {
                let lowered = |strides| shrinker.replace(&[int.lowered(strides * stride)]);
                largest_amount_if_any(int.distance() / stride, lowered);
            }
        }
    });
}

/// For a failure that depends on the difference of two numbers.
pub(super) fn lower_pairs(shrinker: &mut Shrinker) {
    shrinker.for_each_pair(|shrinker, a, b| {
        let most = a.distance().min(b.distance());
        largest_amount_if_any(most, |amount| {
            shrinker.replace(&[a.lowered(amount), b.lowered(amount)])
        });
    });
}

/// For a failure that depends on the sum of two numbers.
pub(super) fn move_amounts(shrinker: &mut Shrinker) {
    shrinker.for_each_pair(|shrinker, from, to| {
        let bound = if from.value > from.ints.origin { to.ints.max } else { to.ints.min };
        largest_amount_if_any(from.distance().min(to.value.abs_diff(bound)), |amount| {
            shrinker.replace(&[
                from.lowered(amount),
                (to.path, Value::Int(toward(to.value, bound, amount))),
            ])
        });
    });
}

/// For a failure that depends on which values are equal, and not on what they are: `b, a, b`.
pub(super) fn exchange_values(shrinker: &mut Shrinker) {
    let mut nodes = shrinker.int_nodes();
    nodes.truncate(MOST_COMPARED);
    for (index, first) in nodes.iter().enumerate() {
        for second in nodes[index + 1..].iter().filter(|(_, ints)| *ints == first.1) {
            let (Some(a), Some(b)) = (shrinker.int(first), shrinker.int(second)) else { continue };
            if a.distance() > b.distance() {
                let alike = nodes.iter().filter_map(|node| shrinker.int(node));
                let alike = alike
                    .filter(|int| int.ints == a.ints && [a.value, b.value].contains(&int.value));
                let other = |int: &Int| if int.value == a.value { b.value } else { a.value };
                let edits: Vec<_> = alike.map(|int| (int.path, Value::Int(other(&int)))).collect();
                shrinker.replace(&edits);
            }
        }
    }
}

/// Fewer decimals first, then a smaller size with that many.
pub(super) fn shorten_floats(shrinker: &mut Shrinker) {
    for (path, domain) in shrinker.nodes() {
        let Domain::Float(floats) = domain else { continue };
        let current = |shrinker: &Shrinker| match shrinker.at(&path) {
            Some(&Value::Float(value)) => value,
            _ => floats.origin(),
        };
        let put = |shrinker: &mut Shrinker, value| {
            shrinker.replace(&[(&path, Value::Float(floats.narrow(value)))])
        };
        simpler_floats(current(shrinker), floats).any(|value| put(shrinker, value));
        let start = current(shrinker);
        let places = decimals(start, floats);
        let (from, to) = (start.abs().to_bits(), floats.origin().abs().to_bits());
        // The bits of positive floats are in the order of their values.
        let (mut passes, mut fails) = (to, from);
        while start.is_finite() && fails > passes + 1 && shrinker.stop.is_none() {
            let middle = passes.midpoint(fails);
            let size = f64::from_bits(middle);
            let size =
                if places <= MOST_DECIMALS { rounded(size, places, f64::floor) } else { size };
            let value = floats.narrow(size.copysign(start));
            if value == current(shrinker) || put(shrinker, value) {
                fails = middle;
            } else {
                passes = middle;
            }
        }
    }
}

fn simpler_floats(value: f64, floats: &Floats) -> impl Iterator<Item = f64> {
    let bound = if value < 0.0 { floats.min } else { floats.max };
    let finite = if value.is_finite() { value.abs() } else { bound };
    let roundings = (0..=MOST_DECIMALS).flat_map(move |places| {
        [rounded(value, places, f64::floor), rounded(value, places, f64::ceil)]
    });
    [floats.origin(), 1.0, finite].into_iter().chain(roundings)
}
