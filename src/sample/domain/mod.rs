//! The values that a column can take, in a form that can be drawn, edited, shrunk and written.
//!
//! Every generator of a header comes down to the few shapes of [`Domain`]. A date is an integer
//! with a [`Notation`], and a regular expression is a tree of alternatives and lists of characters.
//! So drawing, shrinking and fuzzing are written once, for these shapes.

mod alphabet;
mod floats;
mod ints;
mod lists;
mod notation;
mod read;
mod scope;
mod value;
mod variants;
mod write;

use std::sync::Arc;

pub(crate) use alphabet::Alphabet;
pub(crate) use floats::Floats;
pub(super) use floats::rounded;
pub(crate) use ints::Ints;
pub(super) use ints::Spelling;
pub(crate) use lists::{ListForm, Lists};
pub(super) use notation::{Cycles, Notation, Plain, decimal_parts, scaled};
pub(super) use scope::{Bound, Bounds, Reference, Scope};
pub(super) use value::{Copied, Drawn};
pub(crate) use value::{Sample, Value, Written};
pub(super) use variants::Variants;
pub(crate) use variants::{Field, Form};

use super::generator::Generator;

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
}

impl Domain {
    pub fn list(form: ListForm, item: Self, min_len: usize, max_len: Option<usize>) -> Self {
        Lists { min_len, max_len, ..Lists::new(form, item) }.into()
    }

    pub fn variant(form: Form, rows: Vec<Vec<Field>>) -> Self {
        Self::Variant(Box::new(Variants { rows, form }))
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

    /// Returns it and every domain inside it.
    fn all(&self) -> Vec<&Self> {
        let mut found = Vec::new();
        let mut pending = vec![self];
        while let Some(domain) = pending.pop() {
            match domain {
                Self::List(lists) => pending.push(&lists.item),
                Self::Variant(variants) => {
                    pending.extend(variants.rows.iter().flatten().rev().map(|it| &it.domain));
                }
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
            Self::Int(ints) => Some(&*ints.pool()?.pool),
            _ => None,
        });
        pools.collect()
    }

    /// Returns the domain of the child of `value` at `index`.
    pub(super) fn child(&self, value: &Value, index: usize) -> Option<&Self> {
        match (self, value) {
            (Self::List(lists), _) => Some(&lists.item),
            (Self::Variant(variants), Value::Variant(row, _)) => {
                Some(&variants.rows.get(*row)?.get(index)?.domain)
            }
            _ => None,
        }
    }

    /// Says whether `value` has its shape and keeps to the bounds that are stated as numbers.
    ///
    /// Bounds that are other columns are left to [`Scope::settle`].
    pub fn contains(&self, value: &Value) -> bool {
        match (self, value) {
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
        match self {
            Self::Int(ints) => Some(Value::Int(ints.origin)),
            Self::Float(floats) => Some(Value::Float(floats.origin())),
            Self::List(lists) if lists.min_len == 0 => Some(Value::List(Vec::new())),
            Self::List(lists) => Some(Value::List(vec![lists.item.simplest()?; lists.min_len])),
            Self::Variant(variants) => variants.simplest_of(0),
            Self::Copy(_) => Some(Value::Copy(Box::default())),
            Self::Opaque(_) => None,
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

    /// Returns the most values and characters that it can give in a sample of `size`.
    ///
    /// `of_slot` returns that number for a column which it copies.
    pub(super) fn weight(&self, size: usize, of_slot: &dyn Fn(usize) -> usize) -> usize {
        match self {
            Self::Int(ints) => ints.spelling.weight(),
            Self::Float(_) | Self::Opaque(_) => 1,
            Self::Copy(reference) => of_slot(reference.slot),
            Self::List(lists) => {
                let item = lists.item.weight(lists.inner_size(size), of_slot);
                lists.longest(size).saturating_mul(item).max(1)
            }
            Self::Variant(variants) => {
                let is_keyed = variants.form == Form::Object;
                let of_field = |field: &Field| {
                    let key = if is_keyed { field.name.len() } else { 0 };
                    field.domain.weight(size, of_slot).saturating_add(key)
                };
                let of_row =
                    |row: &Vec<Field>| row.iter().map(of_field).fold(0, usize::saturating_add);
                variants.rows.iter().map(of_row).max().unwrap_or(0).max(1)
            }
        }
    }
}
