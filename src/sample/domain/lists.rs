//! Lists of one domain: JSON arrays, texts, repetitions and sequences of commands.

use std::sync::Arc;

use super::{Alphabet, Bounds, Domain, Form, Ints, Unique, Variants};

/// A `*` or a `+` in a regular expression adds at most this many to its least count.
const MAX_REPEATS: usize = 32;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Lists {
    pub item: Domain,
    pub min_len: usize,
    /// Without a greatest length, the size of the sample sets one.
    pub max_len: Option<usize>,
    pub(in crate::sample) bounds: Option<Arc<Bounds>>,
    pub form: ListForm,
    /// The header states no greatest length. Most values are as short as without any length, but
    /// a few are long.
    pub is_open: bool,
    pub(in crate::sample) unique: Option<Unique>,
}

/// How a list is written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ListForm {
    /// It is a JSON array.
    Json,
    /// Its items run together.
    Text,
    /// Its items run together, as a repetition in a regular expression.
    Repeated,
    /// Its items are commands, whose columns are written one by one.
    Commands,
}

impl Lists {
    pub fn new(form: ListForm, item: Domain) -> Self {
        Self { item, min_len: 0, max_len: None, bounds: None, form, is_open: false, unique: None }
    }

    pub fn is_text(&self) -> bool {
        matches!(self.form, ListForm::Text | ListForm::Repeated)
    }

    /// Says whether it is a `*`, a `+` or a count in a regular expression.
    pub fn is_repetition(&self) -> bool {
        self.form == ListForm::Repeated
    }

    /// Says whether it is a JSON list of any `u8`.
    pub fn is_bytes(&self) -> bool {
        self.form == ListForm::Json && self.item == Domain::Int(Ints::between(0, 255))
    }

    /// Returns the most items that it may have in a sample of `size`.
    pub fn longest(&self, size: usize) -> usize {
        match self.max_len {
            Some(max_len) => max_len,
            None if self.is_repetition() => self.min_len + size.min(MAX_REPEATS),
            None => size.max(self.min_len),
        }
    }

    /// Returns the most items that it has, but for the few long values of an open length.
    pub(in crate::sample) fn usually_longest(&self, size: usize) -> usize {
        let longest = self.longest(size);
        if self.is_open { longest.min(self.min_len.saturating_add(size)) } else { longest }
    }

    /// Says whether it may be long enough to fill a buffer.
    pub(in crate::sample) fn may_be_long(&self) -> bool {
        /// Uniform lengths up to this one meet every size often enough.
        const MAX_ORDINARY_LEN: usize = 200;
        matches!(self.form, ListForm::Text | ListForm::Json)
            && self.max_len.is_some_and(|max_len| max_len - self.min_len > MAX_ORDINARY_LEN)
    }

    /// Returns the size for its items. Sizes fall quickly, so that lists of lists stay small.
    pub fn inner_size(&self, size: usize) -> usize {
        if self.form == ListForm::Commands { size } else { size.min(2 * size.isqrt()) }
    }

    /// Returns its characters, if it is a text of single characters.
    pub fn alphabet(&self) -> Option<&Alphabet> {
        match &self.item {
            Domain::Int(ints) if self.is_text() => ints.alphabet(),
            _ => None,
        }
    }

    /// Returns the alternatives of a list such as `Vec<Op>`, which is used as commands are.
    pub(in crate::sample) fn operations(&self) -> Option<&Variants> {
        let Domain::Variant(variants) = &self.item else { return None };
        let is_free = self.unique.is_none() && !self.item.is_recursive();
        let is_enum = variants.form == Form::Either && !variants.is_optional();
        (self.form == ListForm::Json && is_enum && is_free).then_some(variants)
    }

    pub fn allows_length(&self, length: usize) -> bool {
        self.min_len <= length && self.max_len.is_none_or(|max_len| length <= max_len)
    }
}

impl From<Lists> for Domain {
    fn from(lists: Lists) -> Self {
        Self::List(Box::new(lists))
    }
}
