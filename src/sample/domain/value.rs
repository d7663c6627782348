//! A sample, as it is drawn, changed, shrunk and stored.

use serde::{Deserialize, Serialize};

use crate::run::Pick;

/// One value for each column of a property. With `@commands`, it holds the columns of the set-up
/// and then the sequences of commands.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Sample(pub Value);

/// A value of a [`Domain`](super::Domain), whose shape it has.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    Int(i128),
    Float(f64),
    List(Vec<Value>),
    /// This holds the index of a row, and the values of its fields.
    Variant(usize, Vec<Value>),
    Copy(Box<Copied>),
    Opaque(Box<Drawn>),
    /// A column from a failure record runs as it was stored, whatever its generator gives now.
    Written(Box<Written>),
}

/// A strategy's value, with what is needed to build its `ValueTree` again.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Drawn {
    pub text: String,
    pub seed: u64,
    pub size: usize,
    pub is_shrunk: bool,
}

/// The value of another column, which [`Scope`](super::Scope) keeps current.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Copied {
    /// For `element_of`, this says which item of the list it is.
    pub index: usize,
    pub text: String,
    /// This is empty until the value is looked up.
    pub json: String,
}

/// The text that a step gets for a value, and the places in it that pools still have to fill.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Written {
    pub text: String,
    pub picks: Vec<Pick>,
}

impl Sample {
    pub fn of(values: Vec<Value>) -> Self {
        Self(Value::Variant(0, values))
    }

    pub fn values(&self) -> &[Value] {
        self.0.children()
    }
}

impl Value {
    /// Makes the value of `element_of` that is the item at `index`, once it is looked up.
    pub(in crate::sample) fn item_of_a_column(index: usize) -> Self {
        Self::Copy(Box::new(Copied { index, ..Copied::default() }))
    }

    pub fn children(&self) -> &[Self] {
        match self {
            Self::List(items) | Self::Variant(_, items) => items,
            _ => &[],
        }
    }

    /// Says whether it, or any value inside it, passes `test`.
    pub fn has(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.children().iter().any(|child| child.has(test))
    }

    /// Returns the value at `path`, or `None` when an edit has removed it.
    pub fn at(&self, path: &[usize]) -> Option<&Self> {
        path.iter().try_fold(self, |value, &index| value.children().get(index))
    }

    pub fn at_mut(&mut self, path: &[usize]) -> Option<&mut Self> {
        path.iter().try_fold(self, |value, &index| match value {
            Self::List(items) | Self::Variant(_, items) => items.get_mut(index),
            _ => None,
        })
    }
}
