//! Floats: uniform, at an edge, a round number with a simple fraction, or near a hint.

use super::hints::likely;
use super::{Sampler, Theme};
use crate::sample::domain::{Floats, Ints, rounded};

/// Past this, a float has no fraction to speak of.
const WIDE: f64 = 1e18;
const FRACTIONS: [f64; 10] = [0.0, 0.0, 0.0, 0.5, 0.5, 0.25, 0.75, 0.125, 0.1, 0.005];

impl Sampler<'_> {
    pub(super) fn float(&mut self, floats: &Floats) -> f64 {
        let leaning = match self.theme {
            Theme::Plain => None,
            Theme::Least => Some(floats.min),
            Theme::Greatest => Some(floats.max),
            _ => self.leaning_float(floats).map(|float| floats.narrow(float)),
        };
        leaning.filter(|float| floats.contains(*float)).unwrap_or_else(|| {
            // Uniform values of a whole type would all be so large that any sum overflows.
            match floats.max - floats.min < WIDE {
                true => self.uniform_float(floats, f64::INFINITY),
                false => self.float_of_any_size(floats),
            }
        })
    }

    fn leaning_float(&mut self, floats: &Floats) -> Option<f64> {
        let &Floats { min, max, .. } = floats;
        if let Some(turn) = self.turn.take()
            && let Some(float) = self.ranked_float(floats, turn)
        {
            return Some(float);
        }
        if floats.has_nan_and_infinities && self.rng.one_in(4) {
            return Some(self.rng.pick(&[f64::NAN, f64::NAN, f64::INFINITY, -f64::INFINITY, -0.0]));
        }
        let wholes = Ints::between(min.clamp(-WIDE, WIDE) as i128, max.clamp(-WIDE, WIDE) as i128);
        let tiny = if floats.is_single { f32::MIN_POSITIVE.into() } else { f64::MIN_POSITIVE };
        let float = match self.leaning() {
            Theme::Edges => {
                self.rng.pick(&[floats.origin(), floats.origin(), 1.0, -1.0, min, max, tiny])
            }
            Theme::Hinted => {
                let hint = self.hinted(|hints, rng| likely(&hints.floats, rng).copied());
                let hint = hint.filter(|hint| floats.contains(*hint) && !self.rng.one_in(3));
                hint.or_else(|| Some(self.hinted_int(&wholes)? as f64))?
            }
            Theme::Round => {
                let whole = self.round(&wholes).filter(|_| self.rng.one_in(2));
                let whole = whole.unwrap_or_else(|| self.of_any_size(&wholes)) as f64;
                whole + self.rng.pick(&FRACTIONS).copysign(whole)
            }
            Theme::Related | Theme::Mixed => {
                let float = self.float_of_any_size(floats);
                return Some(rounded(float, self.rng.below(4) as u32, f64::round));
            }
            _ => return Some(self.float_of_any_size(floats)),
        };
        Some(if self.rng.one_in(6) { floats.next(float, self.rng.one_in(2)) } else { float })
    }

    /// The hints that fit, in their order; then the float after each; then the one before.
    fn ranked_float(&self, floats: &Floats, turn: usize) -> Option<f64> {
        let near = &self.guide.near;
        let all = near.floats.iter().copied().chain(near.ints.iter().map(|int| *int as f64));
        let fitting: Vec<_> = all.filter(|float| floats.contains(*float)).collect();
        let float = fitting[turn.checked_rem(fitting.len())?];
        let turns = [float, floats.next(float, true), floats.next(float, false)];
        turns.get(turn / fitting.len()).copied()
    }

    fn float_of_any_size(&mut self, floats: &Floats) -> f64 {
        let width = (floats.max - floats.min).clamp(1.0, f64::MAX).to_bits() >> 52;
        let most = (width as i128 - 1022).min(if self.rng.one_in(10) { 1000 } else { 60 });
        let least = if self.rng.one_in(10) { -most.max(20) } else { 0 };
        // Powers of two are exact, so every profile and platform draws the same.
        let reach = f64::from_bits(((1023 + self.rng.between(least, most)) as u64) << 52);
        self.uniform_float(floats, reach)
    }

    /// No further than `reach` from the origin.
    fn uniform_float(&mut self, floats: &Floats, reach: f64) -> f64 {
        let (origin, share) = (floats.origin(), self.rng.share());
        let (least, most) = ((origin - reach).max(floats.min), (origin + reach).min(floats.max));
        floats.narrow(least * (1.0 - share) + most * share).clamp(floats.min, floats.max)
    }
}
