//! How an integer is written as money, a date or a time, and what is special about such values.

use std::any::Any;
use std::fmt::{Debug, Write};

use super::Ints;
use crate::sample::hints::{HintPicker, Hints};
use crate::sample::rng::Rng;

/// A kind of value that is counted in equal steps, such as cents or days.
///
/// Drawing, shrinking and fuzzing work on the count. A new kind needs only
/// [`write`](Self::write) and [`span`](Self::span). The other methods teach them its habits.
pub(in crate::sample) trait Notation: Debug + Send + Sync + Comparable {
    fn write(&self, int: i128, text: &mut String);

    /// Returns the least count that is not below `text`, and the greatest that is not above it.
    ///
    /// The two cross when `text` lies between two counts. A date spans all of its seconds.
    fn span(&self, text: &str) -> Option<(i128, i128)>;

    /// Completes the sentence "the bound is not ...".
    fn description(&self) -> &'static str {
        "a whole number"
    }

    /// Returns the least and the greatest count that it can write.
    fn widest(&self) -> [i128; 2] {
        [i128::MIN, i128::MAX]
    }

    /// Says whether JSON takes its text without quotes.
    fn is_json(&self) -> bool {
        false
    }

    /// Says whether a range with a bound of this kind is of this kind too, as `<start>..<end>` is.
    fn is_inherited(&self) -> bool {
        true
    }

    /// Returns how many steps make a whole one, or a day.
    fn unit(&self) -> i128 {
        1
    }

    /// Reads the distance of a bound from its column, as in `<start> + 14`, in steps.
    fn distance(&self, text: &str) -> Option<i128> {
        text.parse().ok()
    }

    /// Returns the count that is written as zero.
    fn zero(&self) -> i128 {
        0
    }

    /// Returns what shrinking aims at within a range.
    fn origin(&self, min: i128, max: i128) -> i128 {
        self.zero().clamp(min, max)
    }

    /// Returns how many characters a value counts as toward the limit of a column.
    fn weight(&self) -> usize {
        1
    }

    /// Reads one of the hints as a value of this kind. With `None`, a hint is taken for a count.
    fn hinted(&self, _: &Ints, _: &mut HintPicker) -> Option<i128> {
        None
    }

    /// Returns the values that every run should try, the likeliest first.
    fn ranked(&self, _: &Ints, hints: &Hints) -> Vec<i128> {
        // Every range leans to 0 and 1 anyway.
        hints.ints.iter().copied().filter(|int| !matches!(int, 0 | 1)).collect()
    }

    /// Returns its calendar or its clock, if its values come round in cycles.
    fn cycles(&self) -> Option<&dyn Cycles> {
        None
    }
}

/// What a calendar or a clock adds to a count: powers of two mean nothing there, and month ends do.
pub(in crate::sample) trait Cycles {
    /// Draws a value at which a cycle ends or starts, or one beside that.
    fn landmark(&self, ints: &Ints, rng: &mut Rng) -> Option<i128>;

    /// Draws the length of a cycle, such as a week, in steps.
    fn period(&self, rng: &mut Rng) -> i128;

    /// Returns earlier values that stand at the same place as `int` in some cycle.
    fn lookalikes(&self, int: i128, origin: i128) -> Vec<i128>;
}

/// Lets two notations be compared although their types are erased.
pub(in crate::sample) trait Comparable: Any {
    fn equals(&self, other: &dyn Any) -> bool;
}

impl<T: PartialEq + Any> Comparable for T {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

impl PartialEq for dyn Notation {
    fn eq(&self, other: &Self) -> bool {
        self.equals(other)
    }
}

/// An integer as Rust writes it.
#[derive(Debug, PartialEq)]
pub(in crate::sample) struct Plain;

impl Notation for Plain {
    fn write(&self, int: i128, text: &mut String) {
        write!(text, "{int}").ok();
    }

    fn span(&self, text: &str) -> Option<(i128, i128)> {
        scaled(text, 0)
    }

    fn is_json(&self) -> bool {
        true
    }

    fn is_inherited(&self) -> bool {
        false
    }
}

/// Reads `-1.50` as -150 and 2 places.
pub(in crate::sample) fn decimal_parts(text: &str) -> Option<(i128, u32)> {
    let Some((whole, fraction)) = text.split_once('.') else {
        return Some((text.parse().ok()?, 0));
    };
    let is_fraction = !fraction.is_empty() && fraction.bytes().all(|it| it.is_ascii_digit());
    let digits = format!("{whole}{fraction}").parse().ok().filter(|_| is_fraction)?;
    Some((digits, fraction.len() as u32))
}

/// Counts the number `text` in steps of the last of `places`, rounded up and rounded down.
pub(in crate::sample) fn scaled(text: &str, places: u32) -> Option<(i128, i128)> {
    let Some((digits, own_places)) = decimal_parts(text).filter(|(_, places)| *places <= 38) else {
        let float = text.parse::<f64>().ok().filter(|float| !float.is_nan())?;
        let steps = float * 10_i128.pow(places) as f64;
        return Some((steps.ceil() as i128, steps.floor() as i128));
    };
    let scale = 10_i128.pow(places.abs_diff(own_places));
    if own_places <= places {
        return Some((digits.saturating_mul(scale), digits.saturating_mul(scale)));
    }
    let down = digits.div_euclid(scale);
    Some((down + i128::from(digits.rem_euclid(scale) > 0), down))
}
