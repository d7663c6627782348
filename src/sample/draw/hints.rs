//! Numbers and texts that the code under test is likely to treat specially.

use std::sync::Arc;

use super::rng::Rng;
use crate::sample::domain::{Sample, Value};

/// Each list has the likeliest first.
#[derive(Default)]
pub(crate) struct Hints {
    pub(super) ints: Vec<i128>,
    pub(super) floats: Vec<f64>,
    pub texts: Vec<String>,
    /// `ints` by size, the likeliest several times, to draw one within a range.
    weighted: Vec<i128>,
}

impl Hints {
    pub fn new(ints: Vec<i128>, floats: Vec<f64>, texts: Vec<String>) -> Self {
        let likeliest = |count| ints.iter().take(count);
        let mut weighted: Vec<_> =
            ints.iter().chain(likeliest(24)).chain(likeliest(8)).copied().collect();
        weighted.sort_unstable();
        Self { ints, floats, texts, weighted }
    }

    pub(super) fn int_between(&self, min: i128, max: i128, rng: &mut Rng) -> Option<i128> {
        let mut fitting = &self.weighted[..];
        if let [least, .., greatest] = *fitting
            && min <= least
            && greatest <= max
        {
            return Some(rng.pick(fitting));
        }
        fitting = &fitting[fitting.partition_point(|int| *int < min)..];
        rng.choose(&fitting[..fitting.partition_point(|int| *int <= max)]).copied()
    }
}

/// One of `ranked`, more often an early one.
pub(super) fn likely<'a, T>(ranked: &'a [T], rng: &mut Rng) -> Option<&'a T> {
    let reach = if rng.one_in(2) { ranked.len() } else { 1 + rng.below(ranked.len()) };
    ranked.get(rng.below(reach))
}

/// What drawing knows beyond the generators.
#[derive(Clone, Default)]
pub(crate) struct Guide {
    /// From the scenario itself, its steps, and the code that those call.
    pub near: Arc<Hints>,
    /// From the rest of the source.
    pub far: Arc<Hints>,
    /// Samples to try as they are, and to change a little. A missing value is drawn.
    pub starts: Vec<Vec<Option<Value>>>,
    /// Some of what fuzzing has kept.
    pub corpus: Arc<[Sample]>,
}

impl Guide {
    pub const SAMPLES_FOR_AN_ENTRY: usize = 10;
}
