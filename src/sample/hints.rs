//! Hints: numbers and texts that the code under test is likely to treat specially.
//!
//! They are the literals of the source and of the scenario, or the operands that a fuzzer has seen
//! compared. *Near* hints come from what a property's steps call, and *far* ones from elsewhere.

use super::rng::Rng;

/// A hint is one of this many of the likeliest, so that a long list does not drown its first ones.
const REACHES: [usize; 4] = [3, 8, 24, usize::MAX];

/// Each list has the likeliest hint first.
#[derive(Default)]
pub(crate) struct Hints {
    pub(super) ints: Vec<i128>,
    pub(super) floats: Vec<f64>,
    pub texts: Vec<String>,
    /// These are byte strings that are no UTF-8.
    pub(super) bytes: Vec<Vec<u8>>,
    /// This holds `ints` in ascending order, so that those within a range are easy to find. The
    /// likeliest are in it several times.
    weighted: Vec<i128>,
}

impl Hints {
    pub fn new(ints: Vec<i128>, floats: Vec<f64>, texts: Vec<String>) -> Self {
        let likeliest = |reach: &usize| ints.iter().take(*reach).cycle().take(ints.len());
        let mut weighted: Vec<_> = REACHES.iter().flat_map(likeliest).copied().collect();
        weighted.sort_unstable();
        Self { ints, floats, texts, bytes: Vec::new(), weighted }
    }

    pub fn with_bytes(self, bytes: Vec<Vec<u8>>) -> Self {
        Self { bytes, ..self }
    }

    #[cfg(all(feature = "fuzz", target_os = "linux"))]
    pub fn has_int(&self, int: i128) -> bool {
        self.weighted.binary_search(&int).is_ok()
    }

    pub(super) fn int_between(&self, min: i128, max: i128, rng: &mut Rng) -> Option<i128> {
        let from_min = &self.weighted[self.weighted.partition_point(|int| *int < min)..];
        rng.choose(&from_min[..from_min.partition_point(|int| *int <= max)]).copied()
    }
}

/// Picks a hint: a near one three times in four, if there are both kinds.
pub(super) struct HintPicker<'a> {
    pub near: &'a Hints,
    pub far: &'a Hints,
    pub rng: &'a mut Rng,
}

impl<'a> HintPicker<'a> {
    pub fn int(&mut self) -> Option<i128> {
        self.pick(|hints, rng| likely(&hints.ints, rng).copied())
    }

    pub fn int_between(&mut self, min: i128, max: i128) -> Option<i128> {
        self.pick(|hints, rng| hints.int_between(min, max, rng))
    }

    pub fn float(&mut self) -> Option<f64> {
        self.pick(|hints, rng| likely(&hints.floats, rng).copied())
    }

    pub fn text(&mut self) -> Option<&'a str> {
        self.pick(|hints, rng| likely(&hints.texts, rng).map(String::as_str))
    }

    pub fn bytes(&mut self) -> Option<&'a [u8]> {
        self.pick(|hints, rng| likely(&hints.bytes, rng).map(Vec::as_slice))
    }

    fn pick<T>(&mut self, choose: impl Fn(&'a Hints, &mut Rng) -> Option<T>) -> Option<T> {
        let (first, second) =
            if self.rng.one_in(4) { (self.far, self.near) } else { (self.near, self.far) };
        choose(first, self.rng).or_else(|| choose(second, self.rng))
    }
}

/// Returns one of `ranked`, more often an early one.
pub(super) fn likely<'a, T>(ranked: &'a [T], rng: &mut Rng) -> Option<&'a T> {
    let reach = rng.pick(&REACHES).min(ranked.len());
    ranked.get(rng.below(reach))
}
