//! Draws floats: uniform, at an edge, a round number with a simple fraction, or near a hint.

use super::chooser::Chooser;
use super::tour::{self, LEVELS};
use super::{Theme, ints, numbers};
use crate::sample::domain::{Floats, Ints, rounded};
use crate::sample::hints::Hints;
use crate::sample::rng::Rng;

/// Above this magnitude, a float has no fractional part.
const WIDE: f64 = 1e18;
const FRACTIONS: [f64; 10] = [0.0, 0.0, 0.0, 0.5, 0.5, 0.25, 0.75, 0.125, 0.1, 0.005];

pub(super) fn draw(chooser: &mut Chooser, floats: &Floats) -> f64 {
    let leaning = match chooser.theme {
        Theme::Plain => None,
        Theme::Least => Some(floats.min),
        Theme::Greatest => Some(floats.max),
        Theme::Special => special(chooser, floats).map(|float| floats.narrow(float)),
        _ => leaning(chooser, floats).map(|float| floats.narrow(float)),
    };
    leaning.filter(|float| floats.contains(*float)).unwrap_or_else(|| {
        // Uniform values of a whole type would all be so large that any sum overflows.
        match floats.max - floats.min < WIDE {
            true => uniform(chooser.rng, floats, f64::INFINITY),
            false => of_any_exponent(chooser.rng, floats),
        }
    })
}

fn leaning(chooser: &mut Chooser, floats: &Floats) -> Option<f64> {
    if let Some(rank) = chooser.rank.take()
        && let Some(float) = ranked(chooser.near_hints(), floats, rank)
    {
        return Some(float);
    }
    if floats.has_nan_and_infinities && chooser.rng.one_in(4) {
        return Some(chooser.rng.pick(&[f64::NAN, f64::NAN, f64::INFINITY, -f64::INFINITY, -0.0]));
    }
    (numbers::leaning(chooser).float)(chooser, floats)
}

/// Draws a bound, the origin, plus or minus one, or the least normal float.
pub(super) fn edge(chooser: &mut Chooser, floats: &Floats) -> Option<f64> {
    let tiny = if floats.is_single { f32::MIN_POSITIVE.into() } else { f64::MIN_POSITIVE };
    let edges = [floats.origin(), floats.origin(), 1.0, -1.0, floats.min, floats.max, tiny];
    let edge = chooser.rng.pick(&edges);
    Some(or_neighbour(chooser.rng, floats, edge))
}

/// Draws one of the few floats at which arithmetic changes its behaviour.
pub(super) fn special(chooser: &mut Chooser, floats: &Floats) -> Option<f64> {
    let &Floats { min, max, .. } = floats;
    let (origin, least) = (floats.origin(), floats.next(0.0, true));
    // Floats have more special values than the tour has levels, so each level has a few.
    let levels: [&[f64]; LEVELS] = match floats.has_nan_and_infinities {
        true => {
            [&[0.0, -0.0], &[f64::INFINITY], &[-f64::INFINITY], &[f64::NAN], &[1.0, -1.0, min, max]]
        }
        false => [&[origin], &[max], &[min], &[-0.0, -0.0, -1.0, least], &[1.0]],
    };
    if let Some(level) = tour::level(chooser) {
        return Some(chooser.rng.pick(levels[level]));
    }
    let epsilon = floats.next(1.0, true) - 1.0;
    let large = [2.0 / epsilon, -(i64::MIN as f64), max / 2.0];
    let small = [-1.0, least, -least, epsilon, 0.5, 2.0];
    let rarer = if chooser.rng.one_in(3) { &large[..] } else { &small };
    Some(chooser.rng.pick(rarer))
}

pub(super) fn hinted(chooser: &mut Chooser, floats: &Floats) -> Option<f64> {
    let hint = chooser.hints().float();
    let hint = hint.filter(|hint| floats.contains(*hint) && !chooser.rng.one_in(3));
    let hint = hint.or_else(|| Some(ints::hinted(chooser, &wholes(floats))? as f64))?;
    Some(or_neighbour(chooser.rng, floats, hint))
}

/// Draws a whole number, often a round one, and adds one of the [`FRACTIONS`].
pub(super) fn round(chooser: &mut Chooser, floats: &Floats) -> Option<f64> {
    let rng = &mut *chooser.rng;
    let wholes = wholes(floats);
    let whole = ints::round(rng, &wholes).filter(|_| rng.one_in(2));
    let whole = whole.unwrap_or_else(|| ints::of_any_length(rng, &wholes)) as f64;
    let round = whole + rng.pick(&FRACTIONS).copysign(whole);
    Some(or_neighbour(rng, floats, round))
}

pub(super) fn any_size(chooser: &mut Chooser, floats: &Floats) -> Option<f64> {
    Some(of_any_exponent(chooser.rng, floats))
}

/// Draws a number as a person would type it, with up to three decimals.
pub(super) fn few_decimals(chooser: &mut Chooser, floats: &Floats) -> Option<f64> {
    let float = of_any_exponent(chooser.rng, floats);
    Some(rounded(float, chooser.rng.below(4) as u32, f64::round))
}

fn or_neighbour(rng: &mut Rng, floats: &Floats, float: f64) -> f64 {
    if rng.one_in(6) { floats.next(float, rng.one_in(2)) } else { float }
}

fn wholes(floats: &Floats) -> Ints {
    Ints::between(floats.min.clamp(-WIDE, WIDE) as i128, floats.max.clamp(-WIDE, WIDE) as i128)
}

/// Returns the candidate at index `rank`. The order is each hint in range, then the next float
/// above each, then the next below.
fn ranked(hints: &Hints, floats: &Floats, rank: usize) -> Option<f64> {
    let all = hints.floats.iter().copied().chain(hints.ints.iter().map(|int| *int as f64));
    let fitting: Vec<_> = all.filter(|float| floats.contains(*float)).collect();
    let float = fitting[rank.checked_rem(fitting.len())?];
    let passes = [float, floats.next(float, true), floats.next(float, false)];
    passes.get(rank / fitting.len()).copied()
}

/// Draws a float of random magnitude, usually within 2^60 of the origin, where everyday numbers
/// are.
fn of_any_exponent(rng: &mut Rng, floats: &Floats) -> f64 {
    let width = (floats.max - floats.min).clamp(1.0, f64::MAX).to_bits() >> 52;
    let max = (width as i128 - 1022).min(if rng.one_in(10) { 1000 } else { 60 });
    let min = if rng.one_in(10) { -max.max(20) } else { 0 };
    // Powers of two are exact, so every profile and platform draws the same.
    let reach = f64::from_bits(((1023 + rng.between(min, max)) as u64) << 52);
    uniform(rng, floats, reach)
}

/// Draws a float that is no further than `reach` from the origin.
fn uniform(rng: &mut Rng, floats: &Floats, reach: f64) -> f64 {
    let share = rng.share();
    let min = (floats.origin() - reach).max(floats.min);
    let max = (floats.origin() + reach).min(floats.max);
    floats.narrow(min * (1.0 - share) + max * share).clamp(floats.min, floats.max)
}

#[test]
fn each_leaning_draws_what_it_names() {
    let drawn = |leaning: fn(&mut Chooser, &Floats) -> Option<f64>| {
        super::chooser::draws(|it| leaning(it, &Floats::between(-5e3, 9e3, false)))
    };
    let has_all = |drawn: Vec<f64>, wanted: &[f64]| wanted.iter().all(|it| drawn.contains(it));
    assert!(has_all(drawn(edge), &[0.0, 1.0, -1.0, -5e3, 9e3, f64::MIN_POSITIVE]));
    assert!(has_all(drawn(special), &[0.0, 1.0, -5e3, 9e3, 5e-324, f64::EPSILON, 2_f64.powi(53)]));
    assert!(drawn(special).iter().any(|float| float.to_bits() == (-0.0_f64).to_bits()));
    assert!(has_all(drawn(hinted), &[0.3, 0.3_f64.next_up(), 40.0, 700.0]));
    let has_fraction = |float: &f64| FRACTIONS.iter().any(|it| (float.fract().abs() - it) < 1e-9);
    let round = drawn(round);
    assert!(round.iter().filter(|float| has_fraction(float)).count() > 250);
    assert!(round.iter().filter(|float| float.fract().abs() == 0.5).count() > 30);
    assert!(drawn(few_decimals).iter().all(|float| *float == rounded(*float, 3, f64::round)));
    let sizes = drawn(any_size);
    assert!([0.1..1.0, 10.0..1e2, 1e3..9e3].iter().all(|it| sizes.iter().any(|x| it.contains(x))));
}
