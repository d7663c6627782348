//! A range of floats, of single or of double precision.

use std::sync::Arc;

use super::Bounds;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Floats {
    pub min: f64,
    pub max: f64,
    pub is_single: bool,
    pub has_nan_and_infinities: bool,
    pub(in crate::sample) bounds: Option<Arc<Bounds>>,
}

impl Floats {
    pub fn between(min: f64, max: f64, is_single: bool) -> Self {
        Self { min, max, is_single, has_nan_and_infinities: false, bounds: None }
    }

    /// Returns all the finite values of `f32` or of `f64`.
    pub fn finite(is_single: bool) -> Self {
        let max = if is_single { f32::MAX.into() } else { f64::MAX };
        Self::between(-max, max, is_single)
    }

    /// Returns what shrinking aims at.
    pub fn origin(&self) -> f64 {
        0.0_f64.clamp(self.min, self.max)
    }

    pub fn contains(&self, value: f64) -> bool {
        (self.min <= value && value <= self.max)
            || (self.has_nan_and_infinities && !value.is_finite())
    }

    /// Rounds `value` to the precision of the column's type.
    pub fn narrow(&self, value: f64) -> f64 {
        if self.is_single { f64::from(value as f32) } else { value }
    }

    /// Returns the next value of the column's type.
    pub fn next(&self, value: f64, is_up: bool) -> f64 {
        match (self.is_single, is_up) {
            (true, true) => (value as f32).next_up().into(),
            (true, false) => (value as f32).next_down().into(),
            (false, true) => value.next_up(),
            (false, false) => value.next_down(),
        }
    }

    /// Returns the shortest text that reads as `value` again.
    pub fn text(&self, value: f64) -> String {
        // `Debug` gives `1e300` where `Display` gives three hundred digits.
        if self.is_single { format!("{:?}", value as f32) } else { format!("{value:?}") }
    }

    pub fn read(&self, text: &str) -> Option<f64> {
        // Going by way of an `f64` would round an `f32` twice.
        if self.is_single { text.parse::<f32>().ok().map(f64::from) } else { text.parse().ok() }
    }
}

/// Rounds `value` to `decimals` places with `round`.
pub(in crate::sample) fn rounded(value: f64, decimals: u32, round: fn(f64) -> f64) -> f64 {
    let scale = f64::from(10_u32.pow(decimals));
    // Adding zero turns a negative zero into a plain one.
    if value.abs() < 1e15 { round(value * scale) / scale + 0.0 } else { value }
}
