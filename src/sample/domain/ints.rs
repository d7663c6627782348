//! A range of integers. Its spelling makes an integer a number, a date, a word or a character.

use std::any::Any;
use std::sync::Arc;

use super::notation::{Notation, Plain};
use super::{Alphabet, Bounds};
use crate::run::PoolUse;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Ints {
    /// Where `bounds` name other columns, `min` and `max` are the widest that those can be.
    pub min: i128,
    pub max: i128,
    /// Shrinking aims at this value: zero, the bound nearest to zero, or the earliest date.
    pub origin: i128,
    pub(in crate::sample) spelling: Spelling,
    pub(in crate::sample) bounds: Option<Arc<Bounds>>,
}

#[derive(Clone, Debug, PartialEq)]
pub(in crate::sample) enum Spelling {
    Plain,
    /// The integer counts the steps of a kind such as decimals or dates.
    Counted(Arc<dyn Notation>),
    /// The integer is an index into these words.
    Words {
        words: Arc<[String]>,
        are_json: bool,
    },
    Char(Arc<Alphabet>),
    /// The integer is an index into whatever the pool holds when the command starts.
    Pool(Arc<PoolUse>),
}

impl Ints {
    pub fn between(min: i128, max: i128) -> Self {
        Self { min, max, origin: 0.clamp(min, max), spelling: Spelling::Plain, bounds: None }
    }

    pub(in crate::sample) fn spelled(spelling: Spelling, min: i128, max: i128) -> Self {
        Self { min, max, origin: spelling.notation().origin(min, max), spelling, bounds: None }
    }

    pub(in crate::sample) fn words(words: Vec<String>, are_json: bool) -> Self {
        let last = words.len() as i128 - 1;
        Self::spelled(Spelling::Words { words: words.into(), are_json }, 0, last)
    }

    /// Says whether sums and differences of its values mean anything.
    pub fn is_number(&self) -> bool {
        matches!(self.spelling, Spelling::Plain | Spelling::Counted(_))
    }

    pub fn contains(&self, value: i128) -> bool {
        self.min <= value && value <= self.max
    }

    pub(in crate::sample) fn notation(&self) -> &dyn Notation {
        self.spelling.notation()
    }

    /// Returns its notation if that is an `N`.
    pub(in crate::sample) fn notation_of<N: Notation>(&self) -> Option<&N> {
        (self.notation() as &dyn Any).downcast_ref()
    }

    /// Returns its characters, if it stands for one.
    pub fn alphabet(&self) -> Option<&Alphabet> {
        if let Spelling::Char(alphabet) = &self.spelling { Some(alphabet) } else { None }
    }

    /// Returns the pool that it is an index into, if it is one.
    pub fn pool(&self) -> Option<&PoolUse> {
        if let Spelling::Pool(pool) = &self.spelling { Some(pool) } else { None }
    }

    /// Returns the number that the code under test sees for `int`, such as a code point.
    #[cfg_attr(not(all(feature = "fuzz", target_os = "linux")), allow(dead_code))]
    pub fn as_seen(&self, int: i128) -> i128 {
        match self.alphabet() {
            Some(alphabet) => u32::from(alphabet.char_at(int as u32)).into(),
            None => int.wrapping_sub(self.notation().zero()),
        }
    }

    /// Returns the value in range that is [seen](Self::as_seen) as `wanted`, or nearest to it.
    #[cfg_attr(not(all(feature = "fuzz", target_os = "linux")), allow(dead_code))]
    pub fn nearest_seen_as(&self, wanted: i128) -> Option<i128> {
        let int = match self.alphabet() {
            Some(alphabet) => alphabet.number_of(char::from_u32(wanted.try_into().ok()?)?)?.into(),
            None => wanted.saturating_add(self.notation().zero()),
        };
        Some(int.clamp(self.min, self.max))
    }
}

impl Spelling {
    pub fn counted(notation: impl Notation) -> Self {
        Self::Counted(Arc::new(notation))
    }

    /// Returns how its integers behave as numbers. An index behaves as a plain integer does.
    pub fn notation(&self) -> &dyn Notation {
        if let Self::Counted(notation) = self { &**notation } else { &Plain }
    }

    pub fn write(&self, int: i128, text: &mut String) {
        match self {
            Self::Plain | Self::Counted(_) => self.notation().write(int, text),
            Self::Words { words, .. } => text.push_str(&words[int as usize]),
            Self::Char(alphabet) => text.push(alphabet.char_at(int as u32)),
            Self::Pool(_) => {}
        }
    }

    /// Returns the integer that is written as `text`, or that has the same value.
    pub fn read(&self, text: &str) -> Option<i128> {
        match self {
            Self::Plain | Self::Counted(_) => {
                let (least, most) = self.notation().span(text)?;
                (least <= most).then_some(least)
            }
            Self::Words { words, .. } => Some(words.iter().position(|word| word == text)? as i128),
            Self::Char(alphabet) => Some(alphabet.number_of(text.parse().ok()?)?.into()),
            Self::Pool(_) => None,
        }
    }

    /// Says whether JSON takes its text without quotes.
    pub fn is_json(&self) -> bool {
        match self {
            Self::Plain | Self::Counted(_) => self.notation().is_json(),
            Self::Words { are_json, .. } => *are_json,
            Self::Char(_) | Self::Pool(_) => false,
        }
    }

    /// Returns the most characters that a value counts as.
    pub fn weight(&self) -> usize {
        match self {
            Self::Words { words, .. } => words.iter().map(String::len).max().unwrap_or(0).max(1),
            _ => self.notation().weight(),
        }
    }
}
