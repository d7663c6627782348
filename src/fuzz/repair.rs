//! Mends the equalities that a change broke and that guard the rest: lengths, checksums, balances.

use gherkin_trials_coverage::Comparison;

use super::guess::Slope;
use super::solve::Solver;
use super::strings;
use super::tester::{Searching, Traced};
use crate::sample::Sample;

const MAX_GUARDS: usize = 3;
const MAX_SWAPS: usize = 6;
const MAX_VARIABLES: usize = 2;

impl Solver<'_, '_> {
    /// `run`, or one that gets past more of the base's guards with the `kept` variables as they are.
    pub(super) fn repair(&mut self, mut run: Traced, kept: &[usize]) -> Searching<Traced> {
        for _ in 0..MAX_GUARDS {
            let repaired = match self.base.trace.broken_guard(&run.trace) {
                Some(guard) => self.repair_numbers(&run, guard, kept)?,
                None => self.repair_bytes(&run)?,
            };
            let Some(repaired) = repaired else { break };
            run = repaired;
        }
        Ok(run)
    }

    /// Small operands are mostly a parser's lengths and characters, which break all the time.
    pub(super) fn breaks_an_equation(&self, run: &Traced) -> bool {
        let guard = self.base.trace.broken_guard(&run.trace);
        guard.is_some_and(|it| it.left.min(it.right) > u8::MAX.into())
    }

    fn repair_numbers(
        &mut self,
        run: &Traced,
        guard: Comparison,
        kept: &[usize],
    ) -> Searching<Option<Traced>> {
        let (mut repairs, gap) = (Vec::new(), guard.signed(guard.gaps()[0]));
        if !guard.is_constant {
            let sides = [(guard.left, guard.right), (guard.right, guard.left)];
            // A stored length or sum is the side that has not changed.
            let before = self.base.trace.get(guard.key).map(|it| it.left);
            for (stale, wanted) in sides.into_iter().filter(|(stale, _)| Some(*stale) == before) {
                repairs.extend(self.with_variables_moved(run, guard, (stale, wanted), kept));
                let (texts, spellings) = (
                    strings::of(self.space, &run.sample),
                    strings::spellings(stale, wanted, &guard),
                );
                let replaced = |(old, new): &(Vec<u8>, Vec<u8>)| {
                    strings::replaced(self.space, &run.sample, &texts, (old, new))
                };
                repairs.extend(spellings.iter().flat_map(replaced));
            }
            repairs.truncate(MAX_SWAPS);
        }
        let closing = |(variable, slope): (usize, Slope)| {
            let value = self.variables[variable].get(&run.sample)?;
            self.variables[variable].set(&run.sample, slope.root(value, gap))
        };
        repairs.extend(
            self.compensators(guard, kept).into_iter().filter_map(closing).take(MAX_VARIABLES),
        );
        self.first_that(repairs, |run| {
            run.trace.get(guard.key).is_some_and(|it| it.left == it.right)
        })
    }

    /// `run`'s sample, with each variable in turn that moves `guard` and stands at `stale` set anew.
    fn with_variables_moved(
        &self,
        run: &Traced,
        guard: Comparison,
        (stale, wanted): (u64, u64),
        kept: &[usize],
    ) -> Vec<Sample> {
        let moved =
            |(variable, _): (usize, Slope)| match self.variables[variable].get(&run.sample)? {
                value if value == stale.into() => {
                    self.variables[variable].set(&run.sample, wanted.into())
                }
                value if value == guard.signed(stale.into()) => {
                    self.variables[variable].set(&run.sample, guard.signed(wanted.into()))
                }
                _ => None,
            };
        self.compensators(guard, kept).into_iter().filter_map(moved).take(MAX_VARIABLES).collect()
    }

    fn repair_bytes(&mut self, run: &Traced) -> Searching<Option<Traced>> {
        let last = self.new_bytes(run).into_iter().next();
        let Some(pair) = last.filter(|_| self.base.trace.last_missed_by(&run.trace).is_some())
        else {
            return Ok(None);
        };
        let mut repairs = self.swapped(&run.sample, std::slice::from_ref(&pair));
        repairs.truncate(MAX_SWAPS);
        self.first_that(repairs, |repaired| repaired.trace.bytes.len() < run.trace.bytes.len())
    }

    fn first_that(
        &mut self,
        repairs: Vec<Sample>,
        is_mended: impl Fn(&Traced) -> bool,
    ) -> Searching<Option<Traced>> {
        for sample in repairs {
            // To undo the change is no repair.
            if sample != self.base.sample {
                let repaired = self.tester.trace(sample)?;
                if is_mended(&repaired) {
                    return Ok(Some(repaired));
                }
            }
        }
        Ok(None)
    }

    /// The variables that move `guard`, the flattest first.
    fn compensators(&self, guard: Comparison, kept: &[usize]) -> Vec<(usize, Slope)> {
        let flattest_first = self.variables_of(guard.key).into_iter().rev();
        flattest_first.filter(|(variable, _)| !kept.contains(variable)).collect()
    }

    /// `run` has `variable` turned from `value`. If no other can make up for that, a turn that one can.
    pub(super) fn in_stride(
        &mut self,
        run: Traced,
        variable: usize,
        value: i128,
    ) -> Searching<Traced> {
        let stride = || {
            let guard = self.base.trace.broken_guard(&run.trace)?;
            let (_, own) =
                self.variables_of(guard.key).into_iter().find(|(it, _)| *it == variable)?;
            let (_, other) = *self.compensators(guard, &[variable]).first()?;
            let stride = own.turn_to_a_multiple(0, other).filter(|stride| *stride > 1)?;
            self.variables[variable].set(&self.base.sample, value.saturating_add(stride))
        };
        match stride() {
            Some(sample) => self.tester.trace(sample),
            None => Ok(run),
        }
    }
}
