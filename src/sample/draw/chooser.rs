//! Makes the random choices of one sample, with the biases that its values share.

use super::tour::Tour;
use super::{Guide, Theme};
use crate::sample::domain::Variants;
use crate::sample::hints::{HintPicker, Hints};
use crate::sample::rng::Rng;

/// How far a run has come.
#[derive(Clone, Copy)]
pub(super) struct Progress {
    /// This counts the sample that is being drawn too.
    pub done: u64,
    pub all: u64,
}

impl Progress {
    /// At this point of a run, every value may have its full size.
    pub const END: Self = Self { done: u64::MAX, all: u64::MAX };

    pub fn is_first_sample(self) -> bool {
        self.done == 1
    }

    /// Scales `max` so that it is reached at the end of the run.
    pub fn share_of(self, max: usize) -> usize {
        (max as u128 * self.done as u128).div_ceil(self.all as u128) as usize
    }

    /// Scales `max` so that it is reached half-way through the run.
    pub fn grown(self, max: usize) -> usize {
        self.share_of(max.saturating_mul(2)).min(max)
    }
}

pub(super) struct Chooser<'s> {
    pub rng: &'s mut Rng,
    guide: &'s Guide,
    pub theme: Theme,
    pub progress: Progress,
    /// This is the slot of the column that is being drawn.
    pub column: usize,
    /// With [`Theme::Ranked`], the next value that can take a hint gets the one of this rank.
    pub rank: Option<usize>,
    /// With [`Theme::Special`], this says which special values are next.
    pub tour: Option<Tour>,
    /// This is the last integer that was drawn with a bias.
    pub last_int: Option<i128>,
    /// With [`Theme::Long`], this many values have been long so far.
    pub long_values: usize,
    /// A value of a command or of a table's row repeats an earlier one with probability
    /// `reuse / 4`.
    pub reuse: usize,
    /// These bits say which alternatives, commands and classes of characters the sample uses.
    ///
    /// This is swarm testing: omitting some features lets the others accumulate. For example, a
    /// stack grows deep only in a sequence without pops.
    pub swarm: u64,
}

impl<'s> Chooser<'s> {
    pub fn new(rng: &'s mut Rng, guide: &'s Guide, theme: Theme, progress: Progress) -> Self {
        let mut reuse = 0;
        let mut swarm = u64::MAX;
        if theme != Theme::Plain {
            let bits = rng.next();
            reuse = (bits >> 4) as usize % 5;
            let is_three_in_four = bits & 0b1100 != 0;
            // The first sample has every command, so that the shortest run can try them all.
            if is_three_in_four && !progress.is_first_sample() {
                swarm = rng.next();
            }
        }
        Self {
            rng,
            guide,
            theme,
            progress,
            column: 0,
            rank: None,
            tour: None,
            last_int: None,
            long_values: 0,
            reuse,
            swarm,
        }
    }

    pub fn hints(&mut self) -> HintPicker<'_> {
        HintPicker { near: &self.guide.near, far: &self.guide.far, rng: self.rng }
    }

    pub fn near_hints(&self) -> &'s Hints {
        &self.guide.near
    }

    pub fn swarm_has(&self, feature: usize) -> bool {
        self.swarm >> (feature % 64) & 1 == 1
    }

    /// Chooses a row. Stated weights hold for plain samples, and for half of the other choices.
    pub fn alternative(&mut self, variants: &Variants) -> usize {
        let is_weighted = !variants.weights.is_empty();
        match variants.rows.len() {
            1 => 0,
            _ if is_weighted && (self.theme == Theme::Plain || self.rng.one_in(2)) => {
                self.rng.index_by_weight(&variants.weights, |weight| *weight)
            }
            // An optional value is usually present.
            _ if variants.is_optional() => usize::from(self.in_swarm(4) > 0),
            count => self.in_swarm(count),
        }
    }

    /// Returns one of `count` choices, mostly one that this sample's swarm has.
    pub fn in_swarm(&mut self, count: usize) -> usize {
        let mut choice = self.rng.below(count);
        // A bug among few choices often needs them all, so half of the swarms have them all.
        let tries = if count <= 4 && self.swarm_has(63) { 0 } else { 8 };
        for _ in 0..tries {
            // Each column reads other bits, so that two columns do not lack the same choices.
            if self.swarm_has(choice.wrapping_add(7 * self.column)) {
                break;
            }
            choice = self.rng.below(count);
        }
        choice
    }
}

/// Returns what `leaning` draws in 300 samples, with the hints 40, 700, 0.3, `open` and a
/// PNG's signature.
#[cfg(test)]
pub(super) fn draws<T>(mut leaning: impl FnMut(&mut Chooser) -> Option<T>) -> Vec<T> {
    let near = Hints::new(vec![40, 700], vec![0.3], vec!["open".into()]);
    let near = near.with_bytes(vec![b"\x89PNG".into()]);
    let guide = Guide { near: near.into(), ..Guide::default() };
    let draw = |index| {
        leaning(&mut Chooser::new(&mut Rng::new(1, index), &guide, Theme::Mixed, Progress::END))
    };
    let drawn: Vec<_> = (0..300).filter_map(draw).collect();
    assert!(drawn.len() >= 50, "it drew only {} values", drawn.len());
    drawn
}
