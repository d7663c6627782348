//! The arithmetic that guesses at which value of a variable the operands of a comparison are equal.

use gherkin_trials_coverage::Comparison;

/// Where no formula gives a step, those up to this size are tried one by one.
const MAX_SEARCH: i128 = 256;

/// Moving a variable by `run` made the gap between two operands grow by `rise`. Neither is zero.
#[derive(Clone, Copy)]
pub(super) struct Slope {
    pub rise: i128,
    pub run: i128,
}

impl Slope {
    pub fn new(rise: i128, run: i128) -> Option<Self> {
        (rise != 0 && run != 0).then_some(Self { rise, run })
    }

    pub fn steepness(self) -> f64 {
        (self.rise as f64 / self.run as f64).abs()
    }

    pub fn growth(self, step: i128) -> i128 {
        self.rise.saturating_mul(step) / self.run
    }

    /// Returns the least step after which moving `other` can close `gap` exactly.
    pub fn step_to_a_multiple(self, gap: i128, other: Self) -> Option<i128> {
        let modulus = other.growth(1).abs();
        let factor = self.growth(1);
        if self.run.abs() == 1 && modulus > 1 {
            let up = modular_quotient(-gap, factor, modulus)?;
            let period = modulus / gcd(factor, modulus);
            return Some(match up {
                0 => period,
                _ if 2 * up <= period => up,
                _ => up - period,
            });
        }
        let mut steps = (1..=modulus.min(MAX_SEARCH)).flat_map(|step| [step, -step]);
        steps.find(|step| (gap + self.growth(*step)) % modulus == 0)
    }

    /// Returns where a straight line through `value` closes `gap`, to the nearest whole number.
    pub fn root(self, value: i128, gap: i128) -> i128 {
        let scaled = gap.saturating_mul(self.run);
        let half = scaled.signum() * (self.rise.abs() / 2);
        value.saturating_sub(scaled.saturating_add(half).saturating_div(self.rise))
    }
}

/// Returns the values to try: for a straight line, and for an exclusive or.
pub(super) fn guesses(value: i128, now: &Comparison, slope: Slope) -> Vec<i128> {
    let mut gaps = now.gaps();
    gaps.sort_unstable_by_key(|gap| gap.unsigned_abs());
    let mut guesses = gaps.map(|gap| slope.root(value, gap)).to_vec();
    guesses.push(value ^ i128::from(now.left ^ now.right));
    let mut distinct = Vec::new();
    for guess in guesses {
        if guess != value && !distinct.contains(&guess) {
            distinct.push(guess);
        }
    }
    distinct
}

pub(super) fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}

/// Returns the least `x` with `factor * x == product` modulo `modulus`, which is at most 2^64.
pub(super) fn modular_quotient(product: i128, factor: i128, modulus: i128) -> Option<i128> {
    let shared = (2..=1 << 64).contains(&modulus).then(|| gcd(factor, modulus))?;
    let modulus = (product % shared == 0).then_some(modulus / shared)?;
    // This is the extended Euclidean algorithm. Each pair is a remainder and its coefficient.
    let mut larger = (modulus, 0);
    let mut smaller = ((factor / shared).rem_euclid(modulus), 1);
    while smaller.0 != 0 {
        let times = larger.0 / smaller.0;
        (larger, smaller) = (smaller, (larger.0 - times * smaller.0, larger.1 - times * smaller.1));
    }
    let [inverse, product] =
        [larger.1, product / shared].map(|it: i128| it.rem_euclid(modulus) as u128);
    Some((inverse * product % modulus as u128) as i128)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_modular_quotient_is_found_whenever_there_is_one() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..1000 {
            let modulus = if rng.bool() { 1 << rng.u32(1..=64) } else { rng.i128(2..9999) };
            let factor = i128::from(rng.i32(..));
            let product = factor * rng.i128(0..modulus);
            let quotient = modular_quotient(product, factor, modulus).unwrap();
            assert_eq!((factor * quotient - product) % modulus, 0);
        }
        assert_eq!(modular_quotient(3, 2, 8), None);
    }

    #[test]
    fn a_step_to_a_multiple_is_the_least_there_is() {
        let mut rng = fastrand::Rng::with_seed(3);
        for _ in 0..300 {
            let [own, other] = [(); 2].map(|()| Slope { rise: rng.i128(1..999), run: 1 });
            let gap = rng.i128(-3..3) * rng.i128(0..99_999);
            let mut steps = (1..=other.rise).flat_map(|step| [step, -step]);
            let least = steps.find(|step| (gap + own.rise * step) % other.rise == 0);
            assert_eq!(own.step_to_a_multiple(gap, other), least);
        }
    }

    #[test]
    fn a_root_is_the_nearest_whole_number_on_any_line() {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..1000 {
            let (value, gap) = (rng.i128(-999..999), rng.i128(-99_999..99_999));
            let Some(slope) = Slope::new(rng.i128(-50..50), rng.i128(-1..=1)) else { continue };
            let left = gap + (slope.root(value, gap) - value) * slope.rise * slope.run;
            assert!(2 * left.abs() <= slope.rise.abs());
        }
    }
}
