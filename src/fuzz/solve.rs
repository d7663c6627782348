//! Changes a sample so that the comparisons which it meets come out equal.
//!
//! Each variable is turned a little, to see which operands follow it and how steeply. Then each gap is
//! closed by the variables that move it. A turn that breaks an equality on the way there, such as a
//! checksum, is mended with another variable.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use gherkin_trials_coverage::{Comparison, ComparisonId, Trace};

use super::extend::satisfy_new_comparison;
use super::guess::{Slope, guesses};
use super::strings;
use super::tester::{Searching, Tester, Traced};
use super::variable::Variable;
use crate::sample::{Rng, Sample, Space};

const MAX_VARIABLES: usize = 64;
const MAX_VARIABLES_OF_A_GAP: usize = 12;
const MAX_VARIABLES_OF_A_REMAINDER: usize = 3;
const MAX_OPERANDS: usize = 24;
/// Lines drawn anew for one variable, while they come closer.
const MAX_SECANTS: usize = 6;
/// No further gap of a sample is tried after this many runs.
const RUNS_FOR_GAPS: u64 = 400;
/// A turn that shows through a division or a shift. It is prime, to show through a remainder too.
const LONG_TURN: i128 = 100_003;

/// How often each comparison has been worked on in vain. The more often, the more rarely it is.
pub(super) type Setbacks = HashMap<ComparisonId, usize>;

pub(super) struct Solver<'a, 't> {
    pub space: &'a Space,
    pub tester: &'a mut Tester<'t>,
    pub base: Traced,
    pub variables: Vec<Variable<'a>>,
    /// For each comparison of `base`, the variables that move it.
    slopes: BTreeMap<ComparisonId, BTreeMap<usize, Slope>>,
    /// The least turn of a variable that another can make up for, where that is more than 1.
    strides: BTreeMap<usize, i128>,
}

/// A run that came to the comparison that is being worked on.
#[derive(Clone)]
pub(super) struct Point {
    pub run: Traced,
    pub comparison: Comparison,
}

/// Gives what `sample` compares. `mutants` of it are run with what they break mended.
pub(super) fn solve(
    space: &Space,
    tester: &mut Tester,
    sample: Sample,
    mutants: Vec<Sample>,
    setbacks: &mut Setbacks,
    rng: &mut Rng,
) -> Searching<Rc<Trace>> {
    let mut base = tester.trace(sample.clone())?;
    Rc::make_mut(&mut base.trace).keep_what_repeats(&tester.trace(sample)?.trace);
    let mut variables = Variable::all(space, &base.sample);
    rng.shuffle(&mut variables);
    // A long text must not crowd out the few numbers beside it.
    variables.sort_by_key(|variable| !variable.is_wide());
    variables.truncate(MAX_VARIABLES);
    let mut solver = Solver {
        space,
        tester,
        base,
        variables,
        slopes: BTreeMap::new(),
        strides: BTreeMap::new(),
    };
    solver.measure_slopes()?;
    solver.swap_operands()?;
    solver.close_gaps(setbacks, rng)?;
    solver.run_mutants(mutants, rng)?;
    Ok(solver.base.trace)
}

impl Solver<'_, '_> {
    fn swap_operands(&mut self) -> Searching {
        let Traced { sample, trace } = &self.base;
        let mut pairs = trace.bytes.clone();
        // Operands of one byte are in too many places. Their variables find the right one.
        let is_long = |it: &&Comparison| it.left.max(it.right) > u8::MAX.into();
        for comparison in trace.distinct_inequalities(MAX_OPERANDS).iter().filter(is_long) {
            pairs.extend(strings::spellings(comparison.left, comparison.right, comparison));
        }
        self.run_repaired(self.swapped(sample, &pairs))
    }

    fn run_repaired(&mut self, samples: Vec<Sample>) -> Searching {
        for sample in samples {
            let run = self.tester.trace(sample)?;
            self.repair(run, &[])?;
        }
        Ok(())
    }

    fn run_mutants(&mut self, mutants: Vec<Sample>, rng: &mut Rng) -> Searching {
        for mutant in mutants {
            let run = self.tester.trace(mutant)?;
            let run = self.repair(run, &[])?;
            let satisfied = satisfy_new_comparison(self.space, &self.base, &run, rng);
            self.run_repaired(satisfied.into_iter().collect())?;
        }
        Ok(())
    }

    /// Either one of a pair may be what came from the sample.
    pub(super) fn swapped(&self, sample: &Sample, pairs: &[(Vec<u8>, Vec<u8>)]) -> Vec<Sample> {
        let texts = if pairs.is_empty() { Vec::new() } else { strings::of(self.space, sample) };
        let swaps = pairs.iter().flat_map(|(a, b)| [(&a[..], &b[..]), (b, a)]);
        swaps.flat_map(|swap| strings::replaced(self.space, sample, &texts, swap)).collect()
    }

    /// The unequal bytes that `run` compared and the base did not.
    pub(super) fn new_bytes(&self, run: &Traced) -> Vec<(Vec<u8>, Vec<u8>)> {
        let latest_first = run.trace.bytes_beyond(&self.base.trace).into_iter().rev();
        latest_first.take(MAX_OPERANDS).cloned().collect()
    }

    fn measure_slopes(&mut self) -> Searching {
        let mut to_repair = Vec::new();
        for variable in 0..self.variables.len() {
            let Some(value) = self.variables[variable].get(&self.base.sample) else { continue };
            let long_turn = self.variables[variable].is_wide().then_some(LONG_TURN);
            for turn in [1].into_iter().chain(long_turn) {
                let set = |turn| {
                    self.variables[variable].set(&self.base.sample, value.saturating_add(turn))
                };
                let Some(sample) = set(turn).or_else(|| set(-turn)) else { continue };
                let run = self.tester.trace(sample)?;
                self.note_slopes(variable, value, &run, false);
                if self.breaks_an_equation(&run)
                    || self.base.trace.last_missed_by(&run.trace).is_some()
                {
                    to_repair.push((variable, value, run));
                }
            }
        }
        // Only now is it known which variables can mend what these broke.
        for (variable, value, run) in to_repair.into_iter().rev() {
            let run = self.in_stride(run, variable, value)?;
            let repaired = self.repair(run.clone(), &[variable])?;
            if repaired.sample != run.sample {
                let turn = self.turn_since(variable, value, &repaired);
                if turn.unsigned_abs() > 1 && !self.breaks_an_equation(&repaired) {
                    self.strides.insert(variable, turn);
                }
                self.note_slopes(variable, value, &repaired, true);
            }
        }
        Ok(())
    }

    fn turn_since(&self, variable: usize, value: i128, run: &Traced) -> i128 {
        self.variables[variable].get(&run.sample).map_or(0, |now| now.saturating_sub(value))
    }

    /// The first slope stands, unless a later one `is_repaired`, as the turns that follow will be.
    fn note_slopes(&mut self, variable: usize, value: i128, run: &Traced, is_repaired: bool) {
        let turn = self.turn_since(variable, value, run);
        for (before, after) in self.base.trace.changes(&run.trace) {
            if let Some(slope) = Slope::new(before.growth(&after), turn) {
                let known =
                    self.slopes.entry(before.key).or_default().entry(variable).or_insert(slope);
                if is_repaired {
                    *known = slope;
                }
            }
        }
    }

    /// The steepest first.
    pub(super) fn variables_of(&self, key: ComparisonId) -> Vec<(usize, Slope)> {
        let slopes = self.slopes.get(&key).into_iter().flatten();
        let mut variables: Vec<_> = slopes.map(|(variable, slope)| (*variable, *slope)).collect();
        variables.sort_by(|(_, a), (_, b)| b.steepness().total_cmp(&a.steepness()));
        variables
    }

    fn close_gaps(&mut self, setbacks: &mut Setbacks, rng: &mut Rng) -> Searching {
        let is_open = |it: &&Comparison| it.left != it.right && self.slopes.contains_key(&it.key);
        let latest_first = self.base.trace.numbers.iter().rev();
        let mut gaps: Vec<_> = latest_first.filter(is_open).copied().collect();
        // A library compares each character in the same way, and mostly to no avail.
        let blamed = |gap: &Comparison| if gap.is_own { gap.key } else { gap.key.of_site() };
        gaps.sort_by_cached_key(|gap| (!gap.is_own, setbacks.get(&blamed(gap)).copied()));
        let last_run = self.tester.runs() + RUNS_FOR_GAPS;
        for comparison in gaps {
            let setbacks = setbacks.entry(blamed(&comparison)).or_default();
            if self.tester.runs() < last_run && rng.one_in(1 + *setbacks) {
                let known = self.tester.discoveries.len();
                self.close_gap(Point { run: self.base.clone(), comparison })?;
                let has_gained = self.tester.discoveries.len() > known;
                *setbacks = if has_gained { 0 } else { *setbacks + 1 };
            }
        }
        Ok(())
    }

    fn close_gap(&mut self, mut best: Point) -> Searching {
        let (mut variables, start) = (self.variables_of(best.comparison.key), best.clone());
        // The steepest come near, and the flattest does the rest.
        if let Some(surplus) = variables.len().checked_sub(MAX_VARIABLES_OF_A_GAP) {
            variables.drain(MAX_VARIABLES_OF_A_GAP - 1..MAX_VARIABLES_OF_A_GAP - 1 + surplus);
        }
        for &(variable, slope) in &variables {
            best = self.approach(best, variable, slope)?;
            if best.comparison.distance() == 0 {
                return self.go_beyond(&best, variable);
            }
        }
        let Some((&(flattest, its_slope), steeper)) = variables.split_last() else { return Ok(()) };
        let gap = best.comparison.signed(best.comparison.gaps()[0]);
        let can_share =
            |(_, slope): &&(usize, Slope)| slope.turn_to_a_multiple(gap, its_slope).is_some();
        for &steeper in steeper.iter().rev().filter(can_share).take(MAX_VARIABLES_OF_A_REMAINDER) {
            let point = self.share_remainder(&best, steeper, (flattest, its_slope))?;
            if let Some(point) = point.filter(|point| point.comparison.distance() == 0) {
                return self.go_beyond(&point, flattest);
            }
        }
        self.go_beyond(&best, flattest)?;
        variables.retain(|(variable, _)| self.variables[*variable].is_wide());
        if let Some((variable, stride)) =
            variables.iter().find_map(|(variable, _)| self.strides.get_key_value(variable))
        {
            self.scan(&start, *variable, *stride)?;
        }
        let mut last_few = variables.iter().rev().take(MAX_VARIABLES_OF_A_REMAINDER);
        last_few.try_for_each(|(variable, _)| self.solve_congruence(&best, *variable))?;
        variables.last().map_or(Ok(()), |(variable, _)| self.match_bits(&best, *variable))
    }

    /// The comparison may be one of order, or of two lengths before their texts are compared.
    fn go_beyond(&mut self, point: &Point, variable: usize) -> Searching {
        let value = self.value(point, variable);
        self.turn(point, variable, value.saturating_add(1))?;
        self.turn(point, variable, value.saturating_sub(1))?;
        let swapped = self.swapped(&point.run.sample, &self.new_bytes(&point.run));
        self.run_repaired(swapped)
    }

    fn approach(&mut self, mut best: Point, variable: usize, mut slope: Slope) -> Searching<Point> {
        for _ in 0..MAX_SECANTS {
            let (start, value) = (best.clone(), self.value(&best, variable));
            let mut overshoot = None;
            for guess in guesses(value, &start.comparison, slope) {
                let Some(point) = self.turn(&start, variable, guess)? else { continue };
                if point.comparison.distance() == 0 {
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
                return Ok(best.or_closer(self.bisect(start, overshoot, variable)?));
            }
            let turn = self.value(&best, variable).saturating_sub(value);
            let Some(secant) = Slope::new(start.comparison.growth(&best.comparison), turn) else {
                break;
            };
            slope = secant;
        }
        Ok(best)
    }

    pub(super) fn value(&self, point: &Point, variable: usize) -> i128 {
        self.variables[variable].get(&point.run.sample).unwrap_or(0)
    }

    /// `None` if the variable cannot go there, or the run then misses the comparison.
    pub(super) fn turn(
        &mut self,
        from: &Point,
        variable: usize,
        to: i128,
    ) -> Searching<Option<Point>> {
        let Some(sample) = self.variables[variable].set(&from.run.sample, to) else {
            return Ok(None);
        };
        let (mut run, key) = (self.tester.trace(sample)?, from.comparison.key);
        if run.trace.get(key).is_none() || self.breaks_an_equation(&run) {
            run = self.repair(run, &[variable])?;
        }
        Ok(run.trace.get(key).map(|comparison| Point { run, comparison }))
    }
}
