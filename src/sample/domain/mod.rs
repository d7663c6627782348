//! The values that a column can take, in a form that can be drawn, edited, shrunk and written.
//!
//! Every generator of a header comes down to the few shapes of [`Domain`]. A date is an integer
//! with a [`Notation`], and a regular expression is a tree of alternatives and lists of characters.
//! So drawing, shrinking and fuzzing are written once, for these shapes.

mod alphabet;
mod exclusions;
mod floats;
mod ints;
mod lists;
mod measures;
mod notation;
mod read;
mod rules;
mod scope;
mod value;
mod variants;
mod write;

use std::collections::HashSet;
use std::sync::Arc;

pub(crate) use alphabet::Alphabet;
pub(super) use exclusions::{Except, Taken, Unique};
pub(crate) use floats::Floats;
pub(super) use floats::rounded;
pub(crate) use ints::Ints;
pub(super) use ints::Spelling;
pub(crate) use lists::{ListForm, Lists};
pub(crate) use measures::MAX_WEIGHT;
pub(super) use measures::{MAX_NESTING, Nesting, Weights};
pub(super) use notation::{Cycles, Notation, Plain, decimal_parts, scaled};
pub(super) use read::Reader;
pub(super) use rules::Rule;
pub(super) use scope::{Bound, Bounds, Reference, Scope};
pub(super) use value::{Copied, Drawn};
pub(crate) use value::{Sample, Value, Written};
pub(crate) use variants::{Field, Form};
pub(super) use variants::{Layout, Variants};
pub(super) use write::Writer;

use super::generator::Generator;
use crate::run::PoolUse;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Domain {
    Int(Ints),
    Float(Floats),
    List(Box<Lists>),
    Variant(Box<Variants>),
    /// The value is that of another column, or one item of that.
    Copy(Reference),
    /// The value comes from a proptest strategy, so we know only its text.
    Opaque(Generator),
    /// The value is a fresh one of another column's generator, or of the column's own.
    Rule(Rule),
    Except(Box<Except>),
}

impl Domain {
    pub fn list(form: ListForm, item: Self, min_len: usize, max_len: Option<usize>) -> Self {
        Lists { min_len, max_len, ..Lists::new(form, item) }.into()
    }

    pub fn variant(form: Form, rows: Vec<Vec<Field>>) -> Self {
        Self::Variant(Box::new(Variants { rows, form, weights: Vec::new() }))
    }

    /// Makes a single row of `parts`.
    pub(super) fn sequence(form: Form, parts: impl IntoIterator<Item = Self>) -> Self {
        Self::variant(form, vec![parts.into_iter().map(Field::from).collect()])
    }

    pub(super) fn either(choices: impl IntoIterator<Item = Self>) -> Self {
        Self::variant(Form::Either, choices.into_iter().map(|it| vec![it.into()]).collect())
    }

    /// Makes the domain whose only value is `text`.
    pub(super) fn fixed(text: &str, is_json: bool) -> Self {
        Self::Int(Ints::words(vec![text.to_owned()], is_json))
    }

    pub(super) fn chars(alphabet: Alphabet) -> Self {
        let last = i128::from(alphabet.len()) - 1;
        Self::Int(Ints::spelled(Spelling::Char(Arc::new(alphabet)), 0, last))
    }

    /// Returns the domain whose shape its values have. A rule and an `except` have none of their
    /// own.
    pub fn resolved(&self) -> &Self {
        match self {
            Self::Rule(rule) => rule.body().map_or(self, Self::resolved),
            Self::Except(except) => except.of.resolved(),
            _ => self,
        }
    }

    pub(super) fn is_number(&self) -> bool {
        match self {
            Self::Int(ints) => ints.is_number(),
            other => matches!(other, Self::Float(_)),
        }
    }

    /// Says whether JSON takes the text of its values without quotes, as far as its shape tells.
    pub(in crate::sample) fn is_json(&self) -> bool {
        match self {
            Self::Int(ints) => ints.spelling.is_json(),
            Self::Float(_) => true,
            Self::List(lists) => lists.form == ListForm::Json,
            Self::Variant(variants) => match variants.form {
                Form::Laid(layout) => layout.is_json,
                form => form == Form::Object,
            },
            _ => false,
        }
    }

    pub fn form(&self) -> Option<Form> {
        if let Self::Variant(variants) = self { Some(variants.form) } else { None }
    }

    /// Says whether its values are free text or matches of a regular expression.
    pub fn is_text(&self) -> bool {
        matches!(self, Self::List(lists) if lists.form == ListForm::Text)
            || self.form() == Some(Form::Regex)
    }

    /// Says whether each of its values is written as a plain whole number.
    pub fn gives_integers(&self) -> bool {
        matches!(self, Self::Int(Ints { spelling: Spelling::Plain, .. }))
    }

    pub fn is_pool(&self) -> bool {
        matches!(self, Self::Int(ints) if ints.pool().is_some())
    }

    /// Returns it and every domain inside it, with those of each rule once.
    fn all(&self) -> Vec<&Self> {
        let mut seen = HashSet::new();
        self.walk(|rule| seen.insert(rule.id()))
    }

    fn walk(&self, mut enters: impl FnMut(&Rule) -> bool) -> Vec<&Self> {
        let mut found = Vec::new();
        let mut pending = vec![self];
        while let Some(domain) = pending.pop() {
            match domain {
                Self::List(lists) => pending.push(&lists.item),
                Self::Variant(variants) => {
                    pending.extend(variants.rows.iter().flatten().rev().map(|it| &it.domain));
                }
                Self::Rule(rule) if enters(rule) => pending.extend(rule.body()),
                Self::Except(except) => pending.extend(except.others.iter().chain([&except.of])),
                _ => {}
            }
            found.push(domain);
        }
        found
    }

    /// Says whether it, or any domain inside it, passes `test`.
    pub fn has(&self, test: &impl Fn(&Self) -> bool) -> bool {
        self.all().into_iter().any(test)
    }

    /// Returns the names of the pools that it picks or takes from.
    pub fn pools(&self) -> Vec<&str> {
        let pools = self.all().into_iter().filter_map(|domain| match domain {
            Self::Int(ints) => match ints.pool()? {
                PoolUse::Pool { pool, .. } => Some(pool.as_str()),
                PoolUse::Column { .. } => None,
            },
            _ => None,
        });
        pools.collect()
    }

    /// Returns the [resolved](Self::resolved) domain of the child of `value` at `index`.
    pub(super) fn child(&self, value: &Value, index: usize) -> Option<&Self> {
        match (self.resolved(), value) {
            (Self::List(lists), _) => Some(lists.item.resolved()),
            (Self::Variant(variants), Value::Variant(row, _)) => {
                Some(variants.rows.get(*row)?.get(index)?.domain.resolved())
            }
            _ => None,
        }
    }

    /// Says whether `value` has its shape and keeps to the bounds that are stated as numbers.
    ///
    /// Bounds that are other columns, and exclusions, are left to [`Scope::settle`].
    pub fn contains(&self, value: &Value) -> bool {
        match (self.resolved(), value) {
            (Self::Int(ints), Value::Int(int)) => ints.contains(*int),
            (Self::Float(floats), Value::Float(float)) => floats.contains(*float),
            (Self::List(lists), Value::List(items)) => {
                lists.allows_length(items.len()) && items.iter().all(|it| lists.item.contains(it))
            }
            (Self::Variant(variants), Value::Variant(row, items)) => {
                variants.rows.get(*row).is_some_and(|fields| {
                    fields.len() == items.len()
                        && fields.iter().zip(items).all(|(field, it)| field.domain.contains(it))
                })
            }
            (Self::Copy(_), Value::Copy(_)) | (Self::Opaque(_), Value::Opaque(_)) => true,
            _ => false,
        }
    }

    /// Returns what shrinking aims at. A user's strategy has no value that we could name.
    pub fn simplest(&self) -> Option<Value> {
        match self.resolved() {
            Self::Int(ints) => Some(Value::Int(ints.origin)),
            Self::Float(floats) => Some(Value::Float(floats.origin())),
            Self::List(lists) if lists.min_len == 0 => Some(Value::List(Vec::new())),
            Self::List(lists) => Some(Value::List(vec![lists.item.simplest()?; lists.min_len])),
            Self::Variant(variants) => variants.simplest_of(*variants.lowest_rows().first()?),
            Self::Copy(_) => Some(Value::Copy(Box::default())),
            Self::Opaque(_) | Self::Rule(_) | Self::Except(_) => None,
        }
    }

    /// Returns the texts of the least and the greatest value of a range.
    pub(super) fn extremes(&self) -> [String; 2] {
        match self {
            Self::Int(ints) => [ints.min, ints.max].map(|int| self.text(&Value::Int(int))),
            Self::Float(floats) => [floats.min, floats.max].map(|float| floats.text(float)),
            _ => Default::default(),
        }
    }

    /// Returns what the code under test reads, if `value` is a text or a list of bytes.
    pub(super) fn bytes(&self, value: &Value) -> Option<Vec<u8>> {
        let byte = |item: &Value| match item {
            Value::Int(int) => u8::try_from(*int).ok(),
            _ => None,
        };
        match self {
            _ if self.is_written_as_text() => Some(self.text(value).into_bytes()),
            Self::List(lists) if matches!(&lists.item, Self::Int(it) if it.is_number()) => {
                value.children().iter().map(byte).collect()
            }
            _ => None,
        }
    }

    /// Returns the text or the list that holds `bytes`, if it has one in a sample of `size`.
    pub(super) fn of_bytes(&self, bytes: &[u8], size: usize) -> Option<Value> {
        /// A repetition in a regular expression has no bound of its own.
        const MAX_BYTES_OF_A_MATCH: usize = 4096;
        let value = if self.is_written_as_text() {
            self.read(str::from_utf8(bytes).ok()?)?
        } else {
            let items = bytes.iter().map(|byte| Value::Int((*byte).into()));
            Some(Value::List(items.collect())).filter(|list| self.contains(list))?
        };
        let fits = match self {
            Self::List(lists) if !lists.is_repetition() => {
                value.children().len() <= lists.longest(size)
            }
            _ => bytes.len() <= MAX_BYTES_OF_A_MATCH,
        };
        fits.then_some(value)
    }

    fn is_written_as_text(&self) -> bool {
        self.is_text() || self.form() == Some(Form::Joined)
    }
}
