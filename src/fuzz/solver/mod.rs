//! The solver changes a sample so that the comparisons which it meets come out equal.
//!
//! Chance never makes `3 * key + 7 == 904_113` true, but a few runs show how the left side follows
//! `key`. The *gap* of a comparison is the difference between its operands. The solver works on one
//! sample, the *base*, in three phases:
//!
//! 1. It moves each [`Variable`](super::variable::Variable) a little, and notes which gaps follow
//!    it and how steeply. That is the [`Model`].
//! 2. Where an operand is spelled out in a text, it puts the other operand in its place.
//! 3. It closes each gap with the variables that move it (`gaps`, and `narrow` for curves).
//!
//! A change often breaks an earlier equality, such as a checksum, and the run then never reaches
//! the comparison. `repair` restores such a *guard* with another variable. The solver keeps no
//! result itself: every run goes through the tester, which keeps those that do something new.

mod gaps;
mod guess;
mod model;
mod narrow;
mod repair;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use gherkin_trials_coverage::{Comparison, Trace};

pub(super) use self::gaps::Setbacks;
use self::gaps::close_gaps;
use self::model::{MAX_OPERANDS, Model};
use self::repair::repair;
use super::strings;
use super::tester::{Searching, Traced, Tracer};
use crate::sample::{Rng, Sample, Space};

/// Runs samples that differ from the base of its model.
struct Solver<'a> {
    model: Model<'a>,
    tracer: &'a mut dyn Tracer,
}

/// Holds a run that reached the comparison being solved, with the operands that it had there.
#[derive(Clone)]
struct Point {
    run: Traced,
    comparison: Comparison,
}

/// Works on `base`, and returns what it compares.
pub(super) fn solve(
    space: &Space,
    tracer: &mut dyn Tracer,
    base: Sample,
    setbacks: &mut Setbacks,
    rng: &mut Rng,
) -> Searching<Rc<Trace>> {
    let mut solver = Solver { model: Model::measure(space, tracer, base, rng)?, tracer };
    solver.swap_operands()?;
    close_gaps(&mut solver, setbacks, rng)?;
    Ok(solver.model.base.trace)
}

impl Solver<'_> {
    fn swap_operands(&mut self) -> Searching {
        let Traced { sample, trace } = self.model.base.clone();
        let mut pairs = trace.bytes.clone();
        // A one-byte operand matches too many places in a text, so it is left to `close_gaps`.
        let is_long = |it: &&Comparison| it.left.max(it.right) > u8::MAX.into();
        for comparison in trace.distinct_inequalities(MAX_OPERANDS).iter().filter(is_long) {
            pairs.extend(strings::spellings(comparison.left, comparison.right, comparison));
        }
        for swapped in self.model.swapped(&sample, &pairs) {
            let run = self.tracer.trace(swapped)?;
            repair(&self.model, self.tracer, run, None)?;
        }
        Ok(())
    }

    fn value(&self, point: &Point, variable: usize) -> i128 {
        self.model.variables[variable].get(&point.run.sample).unwrap_or(0)
    }

    /// Runs the sample of `from` with `variable` at `value`, and repairs what that breaks.
    ///
    /// Returns `None` if the variable cannot go there, or if the run then misses the comparison.
    fn set(&mut self, from: &Point, variable: usize, value: i128) -> Searching<Option<Point>> {
        let Some(sample) = self.model.variables[variable].set(&from.run.sample, value) else {
            return Ok(None);
        };
        let id = from.comparison.id;
        let mut run = self.tracer.trace(sample)?;
        if run.trace.get(id).is_none() || self.model.breaks_an_equation(&run) {
            run = repair(&self.model, self.tracer, run, Some(variable))?;
        }
        Ok(run.trace.get(id).map(|comparison| Point { run, comparison }))
    }

    /// Does what [`set`](Self::set) does, for a value that is `step` above that of `from`.
    fn shift(&mut self, from: &Point, variable: usize, step: i128) -> Searching<Option<Point>> {
        self.set(from, variable, self.value(from, variable).saturating_add(step))
    }
}

impl Point {
    fn is_solved(&self) -> bool {
        self.comparison.distance() == 0
    }

    fn or_closer(self, other: Self) -> Self {
        if other.comparison.distance() < self.comparison.distance() { other } else { self }
    }

    /// Says whether the operands have changed their order, taken as unsigned or else as signed.
    fn is_across_from(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|point| point.comparison.gaps());
        let is_unsigned =
            [ours, theirs].iter().all(|[unsigned, signed]| unsigned.abs() <= signed.abs());
        let reading = usize::from(!is_unsigned);
        ours[reading].signum() != theirs[reading].signum()
    }
}
