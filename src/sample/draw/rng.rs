//! Random numbers that are the same on every platform, in every profile and in any environment.

/// SplitMix64. It is a few lines, so it is quick in the dev profile too.
pub(crate) struct Rng(u64);

impl Rng {
    /// The stream of one sample of one run.
    pub fn new(seed: u64, index: u64) -> Self {
        Self(Self(Self(seed).next() ^ index).next())
    }

    pub fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ bits >> 31
    }

    /// Gives 0 for a `bound` of 0.
    pub fn below(&mut self, bound: usize) -> usize {
        ((self.next() as u128 * bound as u128) >> 64) as usize
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    /// `choices` must not be empty.
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    pub fn choose<'a, T>(&mut self, choices: &'a [T]) -> Option<&'a T> {
        choices.get(self.below(choices.len()))
    }

    pub fn up_to(&mut self, most: u128) -> u128 {
        if most <= u32::MAX as u128 {
            return (self.next() as u128 * (most + 1)) >> 64;
        }
        loop {
            let bits = ((self.next() as u128) << 64 | self.next() as u128) >> most.leading_zeros();
            if bits <= most {
                return bits;
            }
        }
    }

    pub fn between(&mut self, min: i128, max: i128) -> i128 {
        min.wrapping_add(self.up_to(max.wrapping_sub(min) as u128) as i128)
    }

    /// From 0 to 1.
    pub fn share(&mut self) -> f64 {
        (self.next() >> 11) as f64 / (1_u64 << 53) as f64
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
