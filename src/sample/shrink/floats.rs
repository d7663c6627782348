//! The pass for floats: it finds the fewest decimals first, and then the least size with that many.

use super::Shrinker;
use super::order::{MAX_DECIMALS, decimals};
use crate::sample::domain::{Floats, rounded};
use crate::sample::parts::Part;

pub(super) fn shorten(shrinker: &mut Shrinker) {
    for part in shrinker.parts().into_iter().filter_map(Part::into_float) {
        let Some(float) = part.get(shrinker.best()) else { continue };
        simpler(float, part.domain).any(|float| shrinker.attempt(|it| part.set(it, float)));
        bisect(shrinker, &part);
    }
}

/// Returns the origin, one, the positive or finite form of `value`, and its roundings.
fn simpler(value: f64, floats: &Floats) -> impl Iterator<Item = f64> {
    let bound = if value < 0.0 { floats.min } else { floats.max };
    let finite = if value.is_finite() { value.abs() } else { bound };
    let roundings = (0..=MAX_DECIMALS).flat_map(move |places| {
        [rounded(value, places, f64::floor), rounded(value, places, f64::ceil)]
    });
    [floats.origin(), 1.0, finite].into_iter().chain(roundings)
}

fn bisect(shrinker: &mut Shrinker, part: &Part<Floats>) {
    let floats = part.domain;
    let Some(start) = part.get(shrinker.best()).filter(|float| float.is_finite()) else { return };
    let places = decimals(start, floats);
    // The bits of positive floats are in the order of their values.
    let (mut passes, mut fails) = (floats.origin().abs().to_bits(), start.abs().to_bits());
    while fails > passes + 1 && !shrinker.has_stopped() {
        let middle = passes.midpoint(fails);
        let size = f64::from_bits(middle);
        let size = if places <= MAX_DECIMALS { rounded(size, places, f64::floor) } else { size };
        let float = floats.narrow(size.copysign(start));
        if part.get(shrinker.best()) == Some(float) || shrinker.attempt(|it| part.set(it, float)) {
            fails = middle;
        } else {
            passes = middle;
        }
    }
}
