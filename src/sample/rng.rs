//! Random numbers that are the same on every platform, in every profile and in any environment.

/// The SplitMix64 generator. It is our own so that no update of a dependency changes a seed's run.
pub(crate) struct Rng(u64);

/// A table of choices, each after its weight. A choice is mostly a function, named for what it
/// draws.
pub(super) type Weighted<T> = &'static [(usize, T)];

impl Rng {
    /// Starts the stream of the sample at `index` in the run of `seed`.
    pub fn new(seed: u64, index: u64) -> Self {
        Self(Self(Self(seed).next() ^ index).next())
    }

    pub fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ bits >> 31
    }

    /// Returns a number below `bound`, or 0 if `bound` is 0.
    pub fn below(&mut self, bound: usize) -> usize {
        ((self.next() as u128 * bound as u128) >> 64) as usize
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    /// Returns 1 or -1.
    pub fn sign(&mut self) -> i128 {
        self.pick(&[1, -1])
    }

    /// Returns one of `choices`, which must not be empty.
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    pub fn choose<'a, T>(&mut self, choices: &'a [T]) -> Option<&'a T> {
        choices.get(self.below(choices.len()))
    }

    /// Returns one entry of `table`, each as often as its weight says.
    pub(super) fn weighted<T: Copy>(&mut self, table: Weighted<T>) -> T {
        table[self.index_by_weight(table, |(weight, _)| *weight)].1
    }

    pub(super) fn index_by_weight<T>(&mut self, all: &[T], weight: impl Fn(&T) -> usize) -> usize {
        let mut left = self.below(all.iter().map(&weight).sum());
        let mut index = 0;
        while left >= weight(&all[index]) {
            left -= weight(&all[index]);
            index += 1;
        }
        index
    }

    pub fn up_to(&mut self, max: u128) -> u128 {
        if max <= u32::MAX as u128 {
            return (self.next() as u128 * (max + 1)) >> 64;
        }
        loop {
            let bits = ((self.next() as u128) << 64 | self.next() as u128) >> max.leading_zeros();
            if bits <= max {
                return bits;
            }
        }
    }

    pub fn between(&mut self, min: i128, max: i128) -> i128 {
        min.wrapping_add(self.up_to(max.wrapping_sub(min) as u128) as i128)
    }

    /// Returns a fraction from 0 to 1.
    pub fn share(&mut self) -> f64 {
        (self.next() >> 11) as f64 / (1_u64 << 53) as f64
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
