//! Measures, for one sample, which variables affect which comparisons and with what slope.

use std::collections::BTreeMap;
use std::rc::Rc;

use gherkin_trials_coverage::ComparisonId;

use super::guess::Slope;
use super::repair::{repair, with_repairable_step};
use crate::fuzz::strings;
use crate::fuzz::tester::{Searching, Traced, Tracer};
use crate::fuzz::variable::Variable;
use crate::sample::{Rng, Sample, Space};

const MAX_VARIABLES: usize = 64;
pub(super) const MAX_OPERANDS: usize = 24;
/// This step is large enough to survive a division or a shift, and prime to survive a remainder.
const LONG_STEP: i128 = 100_003;

pub(super) struct Model<'a> {
    pub space: &'a Space,
    pub base: Traced,
    /// Everything else names a variable by its index here.
    pub variables: Vec<Variable<'a>>,
    /// For each comparison of the base, the variables that move it.
    slopes: BTreeMap<ComparisonId, BTreeMap<usize, Slope>>,
    /// Holds each variable's least step that another can compensate for, if that is more than 1.
    pub strides: BTreeMap<usize, i128>,
}

impl<'a> Model<'a> {
    pub fn measure(
        space: &'a Space,
        tracer: &mut dyn Tracer,
        sample: Sample,
        rng: &mut Rng,
    ) -> Searching<Self> {
        let mut base = tracer.trace(sample.clone())?;
        Rc::make_mut(&mut base.trace).keep_what_repeats(&tracer.trace(sample)?.trace);
        let mut variables = Variable::all(space, &base.sample);
        rng.shuffle(&mut variables);
        // A long text must not crowd out the few numbers beside it.
        variables.sort_by_key(|variable| !variable.is_wide());
        variables.truncate(MAX_VARIABLES);
        let mut model =
            Self { space, base, variables, slopes: BTreeMap::new(), strides: BTreeMap::new() };
        let blocked = model.step_each_variable(tracer)?;
        // Only now is it known which variables can restore the guards that these runs broke.
        for (variable, run) in blocked.into_iter().rev() {
            model.measure_behind_guards(tracer, variable, run)?;
        }
        Ok(model)
    }

    /// Returns the runs that a guard stopped, each with the variable that was moved for it.
    fn step_each_variable(&mut self, tracer: &mut dyn Tracer) -> Searching<Vec<(usize, Traced)>> {
        let mut blocked = Vec::new();
        for variable in 0..self.variables.len() {
            let long_step = self.variables[variable].is_wide().then_some(LONG_STEP);
            for step in [1].into_iter().chain(long_step) {
                let stepped =
                    self.stepped(variable, step).or_else(|| self.stepped(variable, -step));
                let Some(sample) = stepped else { continue };
                let run = tracer.trace(sample)?;
                for (id, slope) in self.slopes_in(variable, &run) {
                    self.slopes.entry(id).or_default().entry(variable).or_insert(slope);
                }
                let has_missed_code = self.base.trace.last_missed_by(&run.trace).is_some();
                if has_missed_code || self.breaks_an_equation(&run) {
                    blocked.push((variable, run));
                }
            }
        }
        Ok(blocked)
    }

    /// Repairs a blocked run and measures again. These slopes replace the first ones, since later
    /// steps will be repaired too.
    fn measure_behind_guards(
        &mut self,
        tracer: &mut dyn Tracer,
        variable: usize,
        blocked: Traced,
    ) -> Searching {
        let blocked = with_repairable_step(self, tracer, blocked, variable)?;
        let repaired = repair(self, tracer, blocked.clone(), Some(variable))?;
        if repaired.sample == blocked.sample {
            return Ok(());
        }
        let step = self.step_in(variable, &repaired);
        if step.unsigned_abs() > 1 && !self.breaks_an_equation(&repaired) {
            self.strides.insert(variable, step);
        }
        for (id, slope) in self.slopes_in(variable, &repaired) {
            self.slopes.entry(id).or_default().insert(variable, slope);
        }
        Ok(())
    }

    /// Returns the base with `variable` moved by `step`.
    pub fn stepped(&self, variable: usize, step: i128) -> Option<Sample> {
        let variable = &self.variables[variable];
        variable.set(&self.base.sample, variable.get(&self.base.sample)?.saturating_add(step))
    }

    /// Returns how far `variable` is from the base in `run`.
    fn step_in(&self, variable: usize, run: &Traced) -> i128 {
        let value_in = |run: &Traced| self.variables[variable].get(&run.sample);
        let values = value_in(run).zip(value_in(&self.base));
        values.map_or(0, |(now, before)| now.saturating_sub(before))
    }

    fn slopes_in(&self, variable: usize, run: &Traced) -> Vec<(ComparisonId, Slope)> {
        let step = self.step_in(variable, run);
        let changes = self.base.trace.changes(&run.trace).into_iter();
        changes
            .filter_map(|(before, after)| {
                Some((before.id, Slope::new(before.growth(&after), step)?))
            })
            .collect()
    }

    /// Returns the variables that move a comparison, the steepest first.
    pub fn variables_of(&self, id: ComparisonId) -> Vec<(usize, Slope)> {
        let slopes = self.slopes.get(&id).into_iter().flatten();
        let mut variables: Vec<_> = slopes.map(|(variable, slope)| (*variable, *slope)).collect();
        variables.sort_by(|(_, a), (_, b)| b.steepness().total_cmp(&a.steepness()));
        variables
    }

    pub fn can_move(&self, id: ComparisonId) -> bool {
        self.slopes.contains_key(&id)
    }

    /// Says whether `run` broke an equality of the base between large numbers.
    ///
    /// Small operands are mostly a parser's lengths and characters, which break all the time.
    pub fn breaks_an_equation(&self, run: &Traced) -> bool {
        let guard = self.base.trace.broken_guard(&run.trace);
        guard.is_some_and(|it| it.left.min(it.right) > u8::MAX.into())
    }

    /// Returns copies of `sample` with one of a pair in the place of the other, in either direction.
    pub fn swapped(&self, sample: &Sample, pairs: &[(Vec<u8>, Vec<u8>)]) -> Vec<Sample> {
        let texts = if pairs.is_empty() { Vec::new() } else { strings::of(self.space, sample) };
        let swaps = pairs.iter().flat_map(|(a, b)| [(&a[..], &b[..]), (b, a)]);
        swaps.flat_map(|swap| strings::replaced(self.space, sample, &texts, swap)).collect()
    }

    /// Returns the unequal bytes that `run` compared and the base did not, the latest first.
    pub fn new_bytes(&self, run: &Traced) -> Vec<(Vec<u8>, Vec<u8>)> {
        let latest_first = run.trace.bytes_beyond(&self.base.trace).into_iter().rev();
        latest_first.take(MAX_OPERANDS).cloned().collect()
    }
}
