//! Makes the operands of the base sample's comparisons equal, one comparison at a time.
//!
//! The *gap* is the difference between the operands. Most gaps are linear in their variables, so
//! the secant method comes first. The methods of `narrow` are tried only when it leaves a gap open.

use std::collections::HashMap;

use gherkin_trials_coverage::{Comparison, ComparisonId};

use super::guess::{Slope, guesses};
use super::narrow::{bisect, match_bits, scan, share_remainder, solve_congruence};
use super::{Point, Solver};
use crate::fuzz::tester::Searching;
use crate::sample::Rng;

const MAX_VARIABLES_OF_A_GAP: usize = 12;
const MAX_VARIABLES_OF_A_REMAINDER: usize = 3;
/// The secant method takes at most this many iterations for one variable.
const MAX_SECANTS: usize = 6;
/// No further gap of a sample is tried after this many runs.
const MAX_RUNS: u64 = 400;

/// Counts the fruitless attempts at each comparison. A higher count makes another attempt less
/// likely.
#[derive(Default)]
pub(in crate::fuzz) struct Setbacks {
    counts: HashMap<ComparisonId, usize>,
    initial: usize,
}

impl Setbacks {
    /// Makes every attempt a matter of chance. Solving some comparison may have crashed the last
    /// worker, and a worker that always tried that one first would never reach the others.
    pub fn after_a_crash() -> Self {
        Self { initial: 1, ..Self::default() }
    }
}

pub(super) fn close_gaps(solver: &mut Solver, setbacks: &mut Setbacks, rng: &mut Rng) -> Searching {
    let base = solver.model.base.clone();
    let is_open = |it: &&Comparison| it.left != it.right && solver.model.can_move(it.id);
    let latest_first = base.trace.numbers.iter().rev();
    let mut gaps: Vec<_> = latest_first.filter(is_open).copied().collect();
    // A library compares each character in the same way, so its failures are counted per site.
    let blamed = |gap: &Comparison| if gap.is_own { gap.id } else { gap.id.of_site() };
    gaps.sort_by_cached_key(|gap| (!gap.is_own, setbacks.counts.get(&blamed(gap)).copied()));
    let last_run = solver.tracer.runs() + MAX_RUNS;
    for comparison in gaps {
        let setbacks = setbacks.counts.entry(blamed(&comparison)).or_insert(setbacks.initial);
        if solver.tracer.runs() < last_run && rng.one_in(1 + *setbacks) {
            let known = solver.tracer.discoveries();
            close_gap(solver, Point { run: base.clone(), comparison })?;
            let has_gained = solver.tracer.discoveries() > known;
            *setbacks = if has_gained { 0 } else { *setbacks + 1 };
        }
    }
    Ok(())
}

fn close_gap(solver: &mut Solver, start: Point) -> Searching {
    let mut variables = solver.model.variables_of(start.comparison.id);
    // The steepest variables get close and the flattest finishes, so those between are dropped.
    if variables.len() > MAX_VARIABLES_OF_A_GAP {
        variables.drain(MAX_VARIABLES_OF_A_GAP - 1..variables.len() - 1);
    }
    let mut best = start.clone();
    for &(variable, slope) in &variables {
        best = approach(solver, best, variable, slope)?;
        if best.is_solved() {
            return Ok(());
        }
    }

    // What is left may be less than one step of the flattest, as in `7 * a + 5 * b == 1`.
    let Some((&flattest, steeper)) = variables.split_last() else { return Ok(()) };
    let gap = best.comparison.signed_gap();
    let can_share =
        |(_, slope): &&(usize, Slope)| slope.step_to_a_multiple(gap, flattest.1).is_some();
    for &steeper in steeper.iter().rev().filter(can_share).take(MAX_VARIABLES_OF_A_REMAINDER) {
        let point = share_remainder(solver, &best, steeper, flattest)?;
        if point.as_ref().is_some_and(Point::is_solved) {
            return Ok(());
        }
    }

    // The gap is not linear. Mutation will cover a variable of small range, so only wide ones
    // remain.
    let variables = variables.into_iter().map(|(variable, _)| variable);
    let wide: Vec<_> = variables.filter(|it| solver.model.variables[*it].is_wide()).collect();
    let held = wide.iter().find_map(|variable| solver.model.strides.get_key_value(variable));
    if let Some((&variable, &stride)) = held {
        scan(solver, &start, variable, stride)?;
    }
    for &variable in wide.iter().rev().take(MAX_VARIABLES_OF_A_REMAINDER) {
        solve_congruence(solver, &best, variable)?;
    }
    wide.last().map_or(Ok(()), |&variable| match_bits(solver, &best, variable))
}

/// Returns the closest point that the secant method finds by moving one variable.
fn approach(
    solver: &mut Solver,
    mut best: Point,
    variable: usize,
    mut slope: Slope,
) -> Searching<Point> {
    for _ in 0..MAX_SECANTS {
        let start = best.clone();
        let value = solver.value(&start, variable);
        let mut overshoot = None;
        for guess in guesses(value, &start.comparison, slope) {
            let Some(point) = solver.set(&start, variable, guess)? else { continue };
            if point.is_solved() {
                return Ok(point);
            }
            if overshoot.is_none() && point.is_across_from(&start) {
                overshoot = Some(point.clone());
            }
            best = best.or_closer(point);
        }
        if best.comparison.distance() as f64 <= slope.steepness() / 2.0 {
            break;
        }
        if let Some(overshoot) = overshoot {
            return Ok(best.or_closer(bisect(solver, start, overshoot, variable)?));
        }
        let step = solver.value(&best, variable).saturating_sub(value);
        let Some(secant) = Slope::new(start.comparison.growth(&best.comparison), step) else {
            break;
        };
        slope = secant;
    }
    Ok(best)
}
