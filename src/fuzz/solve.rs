//! Changes a sample so that the comparisons which it meets come out equal.
//!
//! Each dial is turned a little, to see which operands follow it and how steeply. Then each gap is
//! closed by the dials that move it. A turn that breaks an equality on the way there, such as a
//! checksum, is mended with another dial.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use gherkin_trials_coverage::{Comparison, Key, Trace};

use super::dial::Dial;
use super::guess::{Slope, guesses};
use super::strings;
use super::tester::{Step, Tester, Traced};
use super::walk::answer;
use crate::sample::domain::Sample;
use crate::sample::draw::Rng;
use crate::sample::space::Space;

const MOST_DIALS: usize = 64;
const MOST_DIALS_OF_A_GAP: usize = 12;
const MOST_DIALS_OF_A_REMAINDER: usize = 3;
const MOST_OPERANDS: usize = 24;
/// Lines drawn anew for one dial, while they come closer.
const MOST_SECANTS: usize = 6;
/// No further gap of a sample is tried after this many runs.
const RUNS_FOR_GAPS: u64 = 400;
/// A turn that shows through a division or a shift. It is prime, to show through a remainder too.
const LONG_TURN: i128 = 100_003;

/// How often each comparison has been worked on in vain. The more often, the more rarely it is.
pub(super) type Setbacks = HashMap<Key, usize>;

pub(super) struct Solver<'a, 't> {
    pub space: &'a Space,
    pub tester: &'a mut Tester<'t>,
    pub base: Traced,
    pub dials: Vec<Dial<'a>>,
    /// For each comparison of `base`, the dials that move it.
    slopes: BTreeMap<Key, BTreeMap<usize, Slope>>,
    /// The least turn of a dial that another can make up for, where that is more than 1.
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
) -> Step<Rc<Trace>> {
    let mut base = tester.trace(sample.clone())?;
    Rc::make_mut(&mut base.trace).keep_what_repeats(&tester.trace(sample)?.trace);
    let mut dials = Dial::all(space, &base.sample);
    rng.shuffle(&mut dials);
    // A long text must not crowd out the few numbers beside it.
    dials.sort_by_key(|dial| !dial.is_wide());
    dials.truncate(MOST_DIALS);
    let mut solver =
        Solver { space, tester, base, dials, slopes: BTreeMap::new(), strides: BTreeMap::new() };
    solver.measure_slopes()?;
    solver.swap_operands()?;
    solver.close_gaps(setbacks, rng)?;
    solver.run_answered(mutants, rng)?;
    Ok(solver.base.trace)
}

impl Solver<'_, '_> {
    fn swap_operands(&mut self) -> Step {
        let Traced { sample, trace } = &self.base;
        let mut pairs = trace.bytes.clone();
        // Operands of one byte are in too many places. Their dials find the right one.
        let is_long = |it: &&Comparison| it.left.max(it.right) > u8::MAX.into();
        for comparison in trace.distinct_inequalities(MOST_OPERANDS).iter().filter(is_long) {
            pairs.extend(strings::spellings(comparison.left, comparison.right, comparison));
        }
        self.run_repaired(self.swapped(sample, &pairs))
    }

    fn run_repaired(&mut self, samples: Vec<Sample>) -> Step {
        for sample in samples {
            let run = self.tester.trace(sample)?;
            self.repair(run, &[])?;
        }
        Ok(())
    }

    fn run_answered(&mut self, mutants: Vec<Sample>, rng: &mut Rng) -> Step {
        for mutant in mutants {
            let run = self.tester.trace(mutant)?;
            let run = self.repair(run, &[])?;
            let answered = answer(self.space, &self.base, &run, rng);
            self.run_repaired(answered.into_iter().collect())?;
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
        latest_first.take(MOST_OPERANDS).cloned().collect()
    }

    fn measure_slopes(&mut self) -> Step {
        let mut to_repair = Vec::new();
        for dial in 0..self.dials.len() {
            let Some(value) = self.dials[dial].get(&self.base.sample) else { continue };
            let long_turn = self.dials[dial].is_wide().then_some(LONG_TURN);
            for turn in [1].into_iter().chain(long_turn) {
                let set =
                    |turn| self.dials[dial].set(&self.base.sample, value.saturating_add(turn));
                let Some(sample) = set(turn).or_else(|| set(-turn)) else { continue };
                let run = self.tester.trace(sample)?;
                self.note_slopes(dial, value, &run, false);
                if self.breaks_an_equation(&run)
                    || self.base.trace.last_missed_by(&run.trace).is_some()
                {
                    to_repair.push((dial, value, run));
                }
            }
        }
        // Only now is it known which dials can mend what these broke.
        for (dial, value, run) in to_repair.into_iter().rev() {
            let run = self.in_stride(run, dial, value)?;
            let repaired = self.repair(run.clone(), &[dial])?;
            if repaired.sample != run.sample {
                let turn = self.turn_since(dial, value, &repaired);
                if turn.unsigned_abs() > 1 && !self.breaks_an_equation(&repaired) {
                    self.strides.insert(dial, turn);
                }
                self.note_slopes(dial, value, &repaired, true);
            }
        }
        Ok(())
    }

    fn turn_since(&self, dial: usize, value: i128, run: &Traced) -> i128 {
        self.dials[dial].get(&run.sample).map_or(0, |now| now.saturating_sub(value))
    }

    /// The first slope stands, unless a later one `is_repaired`, as the turns that follow will be.
    fn note_slopes(&mut self, dial: usize, value: i128, run: &Traced, is_repaired: bool) {
        let turn = self.turn_since(dial, value, run);
        for (before, after) in self.base.trace.changes(&run.trace) {
            if let Some(slope) = Slope::new(before.growth(&after), turn) {
                let known = self.slopes.entry(before.key).or_default().entry(dial).or_insert(slope);
                if is_repaired {
                    *known = slope;
                }
            }
        }
    }

    /// The steepest first.
    pub(super) fn dials_of(&self, key: Key) -> Vec<(usize, Slope)> {
        let slopes = self.slopes.get(&key).into_iter().flatten();
        let mut dials: Vec<_> = slopes.map(|(dial, slope)| (*dial, *slope)).collect();
        dials.sort_by(|(_, a), (_, b)| b.steepness().total_cmp(&a.steepness()));
        dials
    }

    fn close_gaps(&mut self, setbacks: &mut Setbacks, rng: &mut Rng) -> Step {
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

    fn close_gap(&mut self, mut best: Point) -> Step {
        let (mut dials, start) = (self.dials_of(best.comparison.key), best.clone());
        // The steepest come near, and the flattest does the rest.
        if let Some(surplus) = dials.len().checked_sub(MOST_DIALS_OF_A_GAP) {
            dials.drain(MOST_DIALS_OF_A_GAP - 1..MOST_DIALS_OF_A_GAP - 1 + surplus);
        }
        for &(dial, slope) in &dials {
            best = self.approach(best, dial, slope)?;
            if best.comparison.distance() == 0 {
                return self.go_beyond(&best, dial);
            }
        }
        let Some((&(flattest, its_slope), steeper)) = dials.split_last() else { return Ok(()) };
        let gap = best.comparison.signed(best.comparison.gaps()[0]);
        let can_share =
            |(_, slope): &&(usize, Slope)| slope.turn_to_a_multiple(gap, its_slope).is_some();
        for &steeper in steeper.iter().rev().filter(can_share).take(MOST_DIALS_OF_A_REMAINDER) {
            let point = self.share_remainder(&best, steeper, (flattest, its_slope))?;
            if let Some(point) = point.filter(|point| point.comparison.distance() == 0) {
                return self.go_beyond(&point, flattest);
            }
        }
        self.go_beyond(&best, flattest)?;
        dials.retain(|(dial, _)| self.dials[*dial].is_wide());
        if let Some((dial, stride)) =
            dials.iter().find_map(|(dial, _)| self.strides.get_key_value(dial))
        {
            self.scan(&start, *dial, *stride)?;
        }
        let mut last_few = dials.iter().rev().take(MOST_DIALS_OF_A_REMAINDER);
        last_few.try_for_each(|(dial, _)| self.solve_congruence(&best, *dial))?;
        dials.last().map_or(Ok(()), |(dial, _)| self.match_bits(&best, *dial))
    }

    /// The comparison may be one of order, or of two lengths before their texts are compared.
    fn go_beyond(&mut self, point: &Point, dial: usize) -> Step {
        let value = self.value(point, dial);
        self.turn(point, dial, value.saturating_add(1))?;
        self.turn(point, dial, value.saturating_sub(1))?;
        let swapped = self.swapped(&point.run.sample, &self.new_bytes(&point.run));
        self.run_repaired(swapped)
    }

    fn approach(&mut self, mut best: Point, dial: usize, mut slope: Slope) -> Step<Point> {
        for _ in 0..MOST_SECANTS {
            let (start, value) = (best.clone(), self.value(&best, dial));
            let mut overshoot = None;
            for guess in guesses(value, &start.comparison, slope) {
                let Some(point) = self.turn(&start, dial, guess)? else { continue };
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
                return Ok(best.or_closer(self.bisect(start, overshoot, dial)?));
            }
            let turn = self.value(&best, dial).saturating_sub(value);
            let Some(secant) = Slope::new(start.comparison.growth(&best.comparison), turn) else {
                break;
            };
            slope = secant;
        }
        Ok(best)
    }

    pub(super) fn value(&self, point: &Point, dial: usize) -> i128 {
        self.dials[dial].get(&point.run.sample).unwrap_or(0)
    }

    /// `None` if the dial cannot go there, or the run then misses the comparison.
    pub(super) fn turn(&mut self, from: &Point, dial: usize, to: i128) -> Step<Option<Point>> {
        let Some(sample) = self.dials[dial].set(&from.run.sample, to) else { return Ok(None) };
        let (mut run, key) = (self.tester.trace(sample)?, from.comparison.key);
        if run.trace.get(key).is_none() || self.breaks_an_equation(&run) {
            run = self.repair(run, &[dial])?;
        }
        Ok(run.trace.get(key).map(|comparison| Point { run, comparison }))
    }
}
