//! Restores the guards that a change broke.
//!
//! A guard is an equality that holds in the base sample and that the code checks before it goes on,
//! such as a length or a checksum. While it is broken, no change reaches the code behind it.

use gherkin_trials_coverage::Comparison;

use super::guess::Slope;
use super::model::Model;
use crate::fuzz::strings;
use crate::fuzz::tester::{Searching, Traced, Tracer};
use crate::sample::Sample;

const MAX_GUARDS: usize = 3;
/// These bound the candidates that are run for one guard.
const MAX_SWAPS: usize = 6;
const MAX_VARIABLES: usize = 2;

/// Returns `run`, or a run that gets past more guards without moving the variable `fixed`.
pub(super) fn repair(
    model: &Model,
    tracer: &mut dyn Tracer,
    mut run: Traced,
    fixed: Option<usize>,
) -> Searching<Traced> {
    for _ in 0..MAX_GUARDS {
        let repaired = match model.base.trace.broken_guard(&run.trace) {
            Some(guard) => {
                let holds =
                    |it: &Traced| it.trace.get(guard.id).is_some_and(|it| it.distance() == 0);
                first_that(model, tracer, numeric_repairs(model, &run, guard, fixed), holds)?
            }
            None => {
                let holds = |it: &Traced| it.trace.bytes.len() < run.trace.bytes.len();
                first_that(model, tracer, byte_repairs(model, &run), holds)?
            }
        };
        let Some(repaired) = repaired else { break };
        run = repaired;
    }
    Ok(run)
}

/// Returns the samples that may make the two numbers of `guard` equal again, the likeliest first.
fn numeric_repairs(
    model: &Model,
    run: &Traced,
    guard: Comparison,
    fixed: Option<usize>,
) -> Vec<Sample> {
    let compensators = compensators(model, guard, fixed);
    let mut repairs = Vec::new();
    // A stored length or sum is the side that has not changed. It should become the other side.
    let in_base = model.base.trace.get(guard.id).map(|it| it.left);
    let mut sides = [(guard.left, guard.right), (guard.right, guard.left)].into_iter();
    let stale_side = sides.find(|(stale, _)| !guard.is_constant && Some(*stale) == in_base);
    if let Some((stale, wanted)) = stale_side {
        let updated = |(variable, _): &(usize, Slope)| {
            let variable = &model.variables[*variable];
            match variable.get(&run.sample)? {
                value if value == stale.into() => variable.set(&run.sample, wanted.into()),
                value if value == guard.signed(stale.into()) => {
                    variable.set(&run.sample, guard.signed(wanted.into()))
                }
                _ => None,
            }
        };
        repairs.extend(compensators.iter().filter_map(updated).take(MAX_VARIABLES));
        let texts = strings::of(model.space, &run.sample);
        for (old, new) in strings::spellings(stale, wanted, &guard) {
            repairs.extend(strings::replaced(model.space, &run.sample, &texts, (&old, &new)));
        }
        repairs.truncate(MAX_SWAPS);
    }
    let closing = |(variable, slope): &(usize, Slope)| {
        let variable = &model.variables[*variable];
        variable.set(&run.sample, slope.root(variable.get(&run.sample)?, guard.signed_gap()))
    };
    repairs.extend(compensators.iter().filter_map(closing).take(MAX_VARIABLES));
    repairs
}

/// Returns the samples that may get past the last comparison of bytes, if that stopped `run`.
fn byte_repairs(model: &Model, run: &Traced) -> Vec<Sample> {
    if model.base.trace.last_missed_by(&run.trace).is_none() {
        return Vec::new();
    }
    let mut last = model.new_bytes(run);
    last.truncate(1);
    let mut repairs = model.swapped(&run.sample, &last);
    repairs.truncate(MAX_SWAPS);
    repairs
}

fn first_that(
    model: &Model,
    tracer: &mut dyn Tracer,
    repairs: Vec<Sample>,
    is_repaired: impl Fn(&Traced) -> bool,
) -> Searching<Option<Traced>> {
    // Undoing the change does not count as a repair.
    for sample in repairs.into_iter().filter(|sample| *sample != model.base.sample) {
        let run = tracer.trace(sample)?;
        if is_repaired(&run) {
            return Ok(Some(run));
        }
    }
    Ok(None)
}

/// Returns the variables that can make up for a change at `guard`, the flattest first.
fn compensators(model: &Model, guard: Comparison, fixed: Option<usize>) -> Vec<(usize, Slope)> {
    let flattest_first = model.variables_of(guard.id).into_iter().rev();
    flattest_first.filter(|(variable, _)| Some(*variable) != fixed).collect()
}

/// Returns `run`, in which `variable` has taken a step, or a run with a step that can be repaired.
///
/// Under the guard `2 * a + 3 * b == 12`, no `b` makes up for a step of `a` by 1, but one does for
/// a step by 3.
pub(super) fn with_repairable_step(
    model: &Model,
    tracer: &mut dyn Tracer,
    run: Traced,
    variable: usize,
) -> Searching<Traced> {
    let with_stride = || {
        let guard = model.base.trace.broken_guard(&run.trace)?;
        let (_, own) = model.variables_of(guard.id).into_iter().find(|(it, _)| *it == variable)?;
        let (_, other) = *compensators(model, guard, Some(variable)).first()?;
        model.stepped(variable, own.step_to_a_multiple(0, other).filter(|stride| *stride > 1)?)
    };
    match with_stride() {
        Some(sample) => tracer.trace(sample),
        None => Ok(run),
    }
}
