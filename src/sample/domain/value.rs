//! A sample, as it is drawn, changed, shrunk and stored.

use serde::{Deserialize, Serialize};

use crate::run::Pick;

/// The indexes that lead from a sample to one of its values.
pub(crate) type Path = Vec<usize>;

/// One row of a property's columns; with `@commands`, the set-up's and then the sequences.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sample(pub Value);

/// A value of a [`Domain`](super::Domain), whose shape it has.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Value {
    Int(i128),
    Float(#[serde(with = "bits")] f64),
    List(Vec<Value>),
    /// Which row, and its values.
    Variant(usize, Vec<Value>),
    Copy(Box<Copied>),
    Opaque(Box<Drawn>),
    /// A column of a failure record. It runs as it was stored, whatever its generator gives now.
    Written(Box<Written>),
}

/// A strategy's value, with what is needed to build its `ValueTree` again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Drawn {
    pub text: String,
    pub seed: u64,
    pub size: usize,
    pub is_shrunk: bool,
}

/// What another column gave. [`Scope`](super::Scope) keeps it current.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Copied {
    /// Which item of a list.
    pub index: usize,
    pub text: String,
    /// Empty until it is looked up.
    pub json: String,
}

/// What a step gets for a value, less what pools add to it.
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

    /// `None` when an edit has removed the value.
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

/// JSON has no NaN and no infinities.
mod bits {
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(float: &f64, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u64(float.to_bits())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
        u64::deserialize(deserializer).map(f64::from_bits)
    }
}
