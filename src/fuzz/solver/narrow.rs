//! Solves comparisons whose gap, the difference between the operands, is not linear in a variable.

use gherkin_trials_coverage::Comparison;

use super::guess::{Slope, gcd, modular_quotient};
use super::{Point, Solver};
use crate::fuzz::tester::Searching;

/// The first step gives the slope. The others are primes of all sizes, so that some exceed the
/// modulus.
const STEPS_FOR_A_MODULUS: [i128; 8] =
    [1, 1_009, 100_003, 300_007, 10_000_019, 30_000_001, 1_000_000_007, 3_000_000_019];
const MAX_STRIDES: usize = 128;

/// Solves a monotonic gap that has opposite signs at `near` and `far`.
pub(super) fn bisect(
    solver: &mut Solver,
    mut near: Point,
    mut far: Point,
    variable: usize,
) -> Searching<Point> {
    for _ in 0..u64::BITS {
        let [from, to] = [&near, &far].map(|point| solver.value(point, variable));
        if from.abs_diff(to) <= 1 {
            break;
        }
        match solver.set(&near, variable, from.midpoint(to))? {
            Some(middle) if middle.is_solved() => return Ok(middle),
            Some(middle) if middle.is_across_from(&near) => far = middle,
            Some(middle) => near = middle,
            None => break,
        }
    }
    Ok(near.or_closer(far))
}

/// Moves `first` until the gap is a multiple of the slope of `second`, which then closes it.
pub(super) fn share_remainder(
    solver: &mut Solver,
    from: &Point,
    (first, of_first): (usize, Slope),
    (second, of_second): (usize, Slope),
) -> Searching<Option<Point>> {
    let gap = from.comparison.signed_gap();
    let Some(step) = of_first.step_to_a_multiple(gap, of_second) else { return Ok(None) };
    let Some(point) = solver.shift(from, first, step)? else { return Ok(None) };
    let root = of_second.root(solver.value(&point, second), gap + of_first.growth(step));
    solver.set(&point, second, root)
}

/// Tries successive values of a variable that an earlier equation restricts to steps of `stride`.
pub(super) fn scan(solver: &mut Solver, from: &Point, variable: usize, stride: i128) -> Searching {
    for stride in [stride, stride.saturating_neg()] {
        let mut last = from.clone();
        for _ in 0..MAX_STRIDES {
            match solver.shift(&last, variable, stride)? {
                Some(point) if point.is_solved() => return Ok(()),
                Some(point) => last = point,
                None => break,
            }
        }
    }
    Ok(())
}

/// Solves a gap such as `(a * x + b) % m - c`.
///
/// After a long step the gap falls short of a straight line by a multiple of `m`. So the greatest
/// common divisor of a few such shortfalls is `m`, and the rest is a modular division.
pub(super) fn solve_congruence(solver: &mut Solver, from: &Point, variable: usize) -> Searching {
    let value = solver.value(from, variable);
    let mut growths = Vec::new();
    for step in STEPS_FOR_A_MODULUS {
        let point = match solver.shift(from, variable, step)? {
            None => solver.shift(from, variable, -step)?,
            point => point,
        };
        if let Some(point) = point {
            let step = solver.value(&point, variable).saturating_sub(value);
            growths.push((step, from.comparison.growth(&point.comparison)));
        }
    }
    let Some(&(step @ (1 | -1), growth)) = growths.first() else { return Ok(()) };
    let slope = step * growth;
    let shortfalls = growths.iter().map(|(step, growth)| slope * step - growth);
    let modulus = shortfalls.filter(|shortfall| *shortfall != 0).take(3).fold(0, gcd);
    if let Some(step) = modular_quotient(-from.comparison.gaps()[0], slope, modulus) {
        solver.shift(from, variable, step)?;
        // That may be out of the variable's range, and the least solution is more likely within.
        solver.set(from, variable, value.saturating_add(step).rem_euclid(modulus))?;
    }
    Ok(())
}

/// Flips each bit of the variable in turn, and keeps the flips that leave the operands more alike.
///
/// The Hamming distance guides through rotations and masks. The lowest differing bit guides through
/// sums and products, in which no bit affects a lower one.
pub(super) fn match_bits(solver: &mut Solver, start: &Point, variable: usize) -> Searching {
    let measures: [fn(u64) -> u32; 2] = [u64::count_zeros, u64::trailing_zeros];
    for measure in measures {
        let likeness = |it: &Comparison| measure(it.left ^ it.right);
        let mut best = start.clone();
        for bit in 0..start.comparison.bits {
            let flipped = solver.set(&best, variable, solver.value(&best, variable) ^ 1 << bit)?;
            let is_better = |it: &Point| likeness(&it.comparison) > likeness(&best.comparison);
            best = flipped.filter(is_better).unwrap_or(best);
            if best.is_solved() {
                return Ok(());
            }
        }
    }
    Ok(())
}
