//! Sums of products: a value is one of several rows, and has a value for each field of that row.
//!
//! An object has one row of many fields, and `either` has many rows of one field. The commands of
//! a stateful property have both.

use std::fmt;

use super::{Domain, Reader, Value, Writer};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Variants {
    pub rows: Vec<Vec<Field>>,
    pub form: Form,
    /// Plain samples take each row this often. If this is empty, they take all equally often.
    pub weights: Vec<usize>,
}

/// How the fields of a row are written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Form {
    /// They are the columns of a sample or of a command, and are written one by one.
    Columns,
    /// They are a JSON object, which is also a row of a generated table.
    Object,
    /// A row has one field, which is written as it is. A row of none is an absent value.
    Either,
    /// They run together.
    Joined,
    /// They run together, as the whole match of a regular expression.
    Regex,
    /// A kind of value lays them out in a way of its own.
    Laid(&'static Layout),
}

/// How a kind such as `tuple` or `map` writes the fields of its one row, and reads them again.
pub(crate) struct Layout {
    pub(in crate::sample) name: &'static str,
    /// What it writes is JSON, and needs no quotes inside other JSON.
    pub(in crate::sample) is_json: bool,
    pub(in crate::sample) write: fn(&mut Writer, &[Field], &[Value]),
    pub(in crate::sample) read: fn(&mut Reader, &[Field], &str) -> Option<Vec<Value>>,
}

impl PartialEq for Layout {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl fmt::Debug for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Field {
    pub domain: Domain,
    /// This is the name of a column, or the key in an object.
    pub name: String,
    /// Others refer to the field by this number. That of a column is its place in the header.
    pub slot: usize,
    pub is_referred_to: bool,
}

impl From<Domain> for Field {
    fn from(domain: Domain) -> Self {
        Self { domain, name: String::new(), slot: 0, is_referred_to: false }
    }
}

impl Variants {
    pub fn is_optional(&self) -> bool {
        self.form == Form::Either && self.rows[0].is_empty()
    }

    pub fn simplest_of(&self, row: usize) -> Option<Value> {
        let values = self.rows[row].iter().map(|field| field.domain.simplest());
        Some(Value::Variant(row, values.collect::<Option<_>>()?))
    }
}
