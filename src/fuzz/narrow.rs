//! Closes a gap that does not follow its variable in a straight line.

use gherkin_trials_coverage::Comparison;

use super::guess::{Slope, gcd, modular_quotient};
use super::solve::{Point, Solver};
use super::tester::Searching;

const TURNS_FOR_A_MODULUS: [i128; 8] =
    [1, 1_009, 100_003, 300_007, 10_000_019, 30_000_001, 1_000_000_007, 3_000_000_019];
const MAX_STRIDES: usize = 128;

impl Point {
    pub fn or_closer(self, other: Self) -> Self {
        if other.comparison.distance() < self.comparison.distance() { other } else { self }
    }

    /// Whether the operands have changed their order, taken as unsigned or else as signed.
    pub fn is_across_from(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.comparison.gaps(), other.comparison.gaps());
        let is_unsigned =
            [ours, theirs].iter().all(|[unsigned, signed]| unsigned.abs() <= signed.abs());
        let reading = usize::from(!is_unsigned);
        ours[reading].signum() != theirs[reading].signum()
    }
}

impl Solver<'_, '_> {
    /// For operands that rise or fall with the variable, and change their order between two points.
    pub(super) fn bisect(
        &mut self,
        mut near: Point,
        mut far: Point,
        variable: usize,
    ) -> Searching<Point> {
        for _ in 0..u64::BITS {
            let (low, high) = (self.value(&near, variable), self.value(&far, variable));
            if low.abs_diff(high) <= 1 {
                break;
            }
            match self.turn(&near, variable, low.midpoint(high))? {
                Some(middle) if middle.comparison.distance() == 0 => return Ok(middle),
                Some(middle) if middle.is_across_from(&near) => far = middle,
                Some(middle) => near = middle,
                None => break,
            }
        }
        Ok(near.or_closer(far))
    }

    /// For a gap that is no multiple of one variable's slope: another makes it one.
    pub(super) fn share_remainder(
        &mut self,
        from: &Point,
        (first, of_first): (usize, Slope),
        (second, of_second): (usize, Slope),
    ) -> Searching<Option<Point>> {
        let gap = from.comparison.signed(from.comparison.gaps()[0]);
        let Some(turn) = of_first.turn_to_a_multiple(gap, of_second) else { return Ok(None) };
        let Some(point) = self.turn(from, first, self.value(from, first).saturating_add(turn))?
        else {
            return Ok(None);
        };
        let root = of_second.root(self.value(&point, second), gap + of_first.growth(turn));
        self.turn(&point, second, root)
    }

    /// For a remainder of a variable that an equation holds to steps of `stride`: each step is tried.
    pub(super) fn scan(&mut self, from: &Point, variable: usize, stride: i128) -> Searching {
        for stride in [stride, stride.saturating_neg()] {
            let mut last = from.clone();
            for _ in 0..MAX_STRIDES {
                match self.turn(
                    &last,
                    variable,
                    self.value(&last, variable).saturating_add(stride),
                )? {
                    Some(point) if point.comparison.distance() == 0 => return Ok(()),
                    Some(point) => last = point,
                    None => break,
                }
            }
        }
        Ok(())
    }

    /// For a remainder. Long turns fall short of a straight line by multiples of its modulus.
    pub(super) fn solve_congruence(&mut self, from: &Point, variable: usize) -> Searching {
        let value = self.value(from, variable);
        let mut growths = Vec::new();
        for turn in TURNS_FOR_A_MODULUS {
            let point = match self.turn(from, variable, value.saturating_add(turn))? {
                None => self.turn(from, variable, value.saturating_sub(turn))?,
                point => point,
            };
            growths.extend(point.map(|it| {
                (
                    self.value(&it, variable).saturating_sub(value),
                    from.comparison.growth(&it.comparison),
                )
            }));
        }
        let Some(&(step @ (1 | -1), growth)) = growths.first() else { return Ok(()) };
        let slope = step * growth;
        let shortfalls = growths.iter().map(|(turn, growth)| slope * turn - growth);
        let modulus = shortfalls.filter(|shortfall| *shortfall != 0).take(3).fold(0, gcd);
        if let Some(turn) = modular_quotient(-from.comparison.gaps()[0], slope, modulus) {
            self.turn(from, variable, value.saturating_add(turn))?;
            self.turn(from, variable, value.saturating_add(turn).rem_euclid(modulus))?;
        }
        Ok(())
    }

    /// Flips each bit of the variable in turn, and keeps the flips that leave the operands more alike.
    ///
    /// The count of unlike bits sees through rotations and masks. The lowest unlike bit sees
    /// through sums and products, in which no bit changes a lower one.
    pub(super) fn match_bits(&mut self, start: &Point, variable: usize) -> Searching {
        let measures: [fn(u64) -> u32; 2] = [u64::count_zeros, u64::trailing_zeros];
        for measure in measures {
            let likeness = |it: &Comparison| measure(it.left ^ it.right);
            let mut best = start.clone();
            for bit in 0..start.comparison.bits {
                let flipped = self.turn(&best, variable, self.value(&best, variable) ^ 1 << bit)?;
                let is_better = |it: &Point| likeness(&it.comparison) > likeness(&best.comparison);
                best = flipped.filter(is_better).unwrap_or(best);
                if best.comparison.distance() == 0 {
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}
