//! Ranges of integers and of floats. An integer's spelling makes it money, a date or a word.

use std::fmt::Write;
use std::sync::Arc;

use super::calendar::{self, DAY};
use super::{Alphabet, Bounds};
use crate::run::PoolUse;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Ints {
    /// With `bounds`, the widest that those can be.
    pub min: i128,
    pub max: i128,
    /// The simplest value: zero, or the bound nearest to it. Of dates, the earliest.
    pub origin: i128,
    pub spelling: Spelling,
    pub bounds: Option<Arc<Bounds>>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Spelling {
    Plain,
    /// With leading zeros, up to this many digits.
    Padded(usize),
    /// A `u128`, counted up from `i128::MIN`.
    Unsigned,
    /// A count of the last decimal place. In JSON, only a string keeps it exact.
    Decimal {
        places: u32,
        is_quoted: bool,
    },
    Date,
    DateTime,
    /// An index into these words.
    Words {
        words: Arc<[String]>,
        are_json: bool,
    },
    Char(Arc<Alphabet>),
    /// An index into whatever the pool holds when the command starts.
    Pool(Arc<PoolUse>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Floats {
    pub min: f64,
    pub max: f64,
    pub is_single: bool,
    pub has_nan_and_infinities: bool,
    pub bounds: Option<Arc<Bounds>>,
}

impl Ints {
    pub fn between(min: i128, max: i128) -> Self {
        Self::spelled(Spelling::Plain, min, max)
    }

    pub fn spelled(spelling: Spelling, min: i128, max: i128) -> Self {
        let starts_at_min = spelling.is_time() || spelling == Spelling::Unsigned;
        let origin = if starts_at_min { min } else { 0.clamp(min, max) };
        Self { min, max, origin, spelling, bounds: None }
    }

    pub fn words(words: Vec<String>, are_json: bool) -> Self {
        let last = words.len() as i128 - 1;
        Self::spelled(Spelling::Words { words: words.into(), are_json }, 0, last)
    }

    /// Whether sums and differences of its values mean anything.
    pub fn is_number(&self) -> bool {
        !matches!(self.spelling, Spelling::Words { .. } | Spelling::Char(_) | Spelling::Pool(_))
    }

    pub fn contains(&self, value: i128) -> bool {
        self.min <= value && value <= self.max
    }

    /// Returns its characters, if it stands for one.
    pub fn alphabet(&self) -> Option<&Alphabet> {
        if let Spelling::Char(alphabet) = &self.spelling { Some(alphabet) } else { None }
    }

    /// Returns the number that the code under test sees for `int`, such as a code point.
    pub fn as_seen(&self, int: i128) -> i128 {
        match &self.spelling {
            Spelling::Char(alphabet) => u32::from(alphabet.char_at(int as u32)).into(),
            Spelling::Unsigned => int.wrapping_sub(i128::MIN),
            _ => int,
        }
    }

    /// Returns the value in range that is [seen](Self::as_seen) as `wanted`, or nearest to it.
    pub fn nearest_seen_as(&self, wanted: i128) -> Option<i128> {
        let int = match &self.spelling {
            Spelling::Char(alphabet) => {
                alphabet.number_of(char::from_u32(wanted.try_into().ok()?)?)?.into()
            }
            Spelling::Unsigned => wanted.max(0).wrapping_add(i128::MIN),
            _ => wanted,
        };
        Some(int.clamp(self.min, self.max))
    }
}

impl Spelling {
    pub fn is_time(&self) -> bool {
        matches!(self, Self::Date | Self::DateTime)
    }

    /// How many of its steps make a whole one, or a day.
    pub fn unit(&self) -> i128 {
        match self {
            Self::Decimal { places, .. } => 10_i128.pow(*places),
            Self::DateTime => DAY,
            _ => 1,
        }
    }

    pub fn write(&self, int: i128, text: &mut String) {
        match self {
            // The narrower type is much quicker to write.
            Self::Plain if int as i64 as i128 == int => write_narrow(int as i64, text),
            Self::Plain => text.push_str(itoa::Buffer::new().format(int)),
            Self::Padded(width) => {
                write!(text, "{int:0width$}", width = width + usize::from(int < 0)).ok();
            }
            Self::Unsigned => text.push_str(itoa::Buffer::new().format(int.abs_diff(i128::MIN))),
            Self::Decimal { places: 0, .. } => Self::Plain.write(int, text),
            Self::Decimal { places, .. } => {
                let (size, unit) = (int.unsigned_abs(), self.unit().unsigned_abs());
                let (sign, places) = (if int < 0 { "-" } else { "" }, *places as usize);
                write!(text, "{sign}{}.{:0places$}", size / unit, size % unit).ok();
            }
            Self::Date => text.push_str(&calendar::date_text(int)),
            Self::DateTime => text.push_str(&calendar::time_text(int)),
            Self::Words { words, .. } => text.push_str(&words[int as usize]),
            Self::Char(alphabet) => text.push(alphabet.char_at(int as u32)),
            Self::Pool(_) => {}
        }
    }

    /// The least value that is not below `text`, and the greatest that is not above it.
    ///
    /// They cross when `text` lies between two values. A date spans all of its seconds.
    pub fn span(&self, text: &str) -> Option<(i128, i128)> {
        let exactly = |int| (int, int);
        match self {
            Self::Plain | Self::Padded(_) => scaled(text, 0),
            Self::Decimal { places, .. } => scaled(text, *places),
            Self::Unsigned => Some(exactly(i128::MIN.wrapping_add_unsigned(text.parse().ok()?))),
            Self::Date => Some(exactly(calendar::seconds(text)?.0.div_euclid(DAY))),
            Self::DateTime => calendar::seconds(text),
            Self::Words { words, .. } => {
                Some(exactly(words.iter().position(|word| word == text)? as i128))
            }
            Self::Char(alphabet) => Some(exactly(alphabet.number_of(text.parse().ok()?)?.into())),
            Self::Pool(_) => None,
        }
    }
}

/// The standard library comes optimised, so in the dev profile it is the quicker by far.
fn write_narrow(int: i64, text: &mut String) {
    if cfg!(debug_assertions) {
        write!(text, "{int}").ok();
    } else {
        text.push_str(itoa::Buffer::new().format(int));
    }
}

/// `-1.50` as -150 and 2 places.
pub(crate) fn decimal_parts(text: &str) -> Option<(i128, u32)> {
    let Some((whole, fraction)) = text.split_once('.') else {
        return Some((text.parse().ok()?, 0));
    };
    let is_fraction = !fraction.is_empty() && fraction.bytes().all(|it| it.is_ascii_digit());
    let digits = format!("{whole}{fraction}").parse().ok().filter(|_| is_fraction)?;
    Some((digits, fraction.len() as u32))
}

/// `text` in steps of the last of `places`: rounded up, and rounded down.
fn scaled(text: &str, places: u32) -> Option<(i128, i128)> {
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

impl Floats {
    pub fn between(min: f64, max: f64, is_single: bool) -> Self {
        Self { min, max, is_single, has_nan_and_infinities: false, bounds: None }
    }

    pub fn origin(&self) -> f64 {
        0.0_f64.clamp(self.min, self.max)
    }

    pub fn contains(&self, value: f64) -> bool {
        (self.min <= value && value <= self.max)
            || (self.has_nan_and_infinities && !value.is_finite())
    }

    /// `value` with no more precision than the column's type has.
    pub fn narrow(&self, value: f64) -> f64 {
        if self.is_single { f64::from(value as f32) } else { value }
    }

    /// The next value of the column's type.
    pub fn next(&self, value: f64, is_up: bool) -> f64 {
        match (self.is_single, is_up) {
            (true, true) => (value as f32).next_up().into(),
            (true, false) => (value as f32).next_down().into(),
            (false, true) => value.next_up(),
            (false, false) => value.next_down(),
        }
    }
}

/// `value` rounded to `decimals` places by `round`.
pub(crate) fn rounded(value: f64, decimals: u32, round: fn(f64) -> f64) -> f64 {
    let scale = f64::from(10_u32.pow(decimals));
    // Adding zero turns a negative zero into a plain one.
    if value.abs() < 1e15 { round(value * scale) / scale + 0.0 } else { value }
}
