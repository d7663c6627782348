//! The values that a column can take, in a form that can be drawn, shrunk and written as text.

use std::sync::Arc;

use serde::de::IgnoredAny;

use super::generator::Generator;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Domain {
    Int(Ints),
    Float(Floats),
    List(Box<Lists>),
    /// One of several rows of values: a command with its columns, or a whole sample.
    Variant(Vec<Vec<Domain>>),
    /// A proptest strategy, whose values we know only as text.
    Opaque(Generator),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    Int(i128),
    Float(f64),
    List(Vec<Value>),
    Variant(usize, Vec<Value>),
    Opaque(Box<Drawn>),
}

/// A strategy's value, with what is needed to build its `ValueTree` again.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Drawn {
    pub text: String,
    pub seed: u64,
    pub size: usize,
    pub is_shrunk: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Ints {
    pub min: i128,
    pub max: i128,
    /// The simplest value: zero, or the bound nearest to it.
    pub origin: i128,
    pub spelling: Spelling,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Spelling {
    Decimal,
    /// A `u128`, counted up from `i128::MIN`.
    Unsigned,
    /// An index into these words.
    Words {
        words: Arc<[String]>,
        are_json: bool,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Floats {
    pub min: f64,
    pub max: f64,
    pub is_single: bool,
    pub has_nan_and_infinities: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Lists {
    pub item: Domain,
    pub min_len: usize,
    /// Without one, the size of the sample sets the length.
    pub max_len: Option<usize>,
    /// Written as its items run together, and not as a JSON array.
    pub is_text: bool,
}

impl Ints {
    pub fn between(min: i128, max: i128) -> Self {
        Self { min, max, origin: 0.clamp(min, max), spelling: Spelling::Decimal }
    }

    pub fn words(words: Vec<String>, are_json: bool) -> Self {
        let last = words.len() as i128 - 1;
        Self {
            spelling: Spelling::Words { words: words.into(), are_json },
            ..Self::between(0, last)
        }
    }

    pub fn is_number(&self) -> bool {
        !matches!(self.spelling, Spelling::Words { .. })
    }

    pub fn contains(&self, value: i128) -> bool {
        self.min <= value && value <= self.max
    }
}

impl Floats {
    pub fn origin(&self) -> f64 {
        0.0_f64.clamp(self.min, self.max)
    }

    pub fn contains(&self, value: f64) -> bool {
        (self.min..=self.max).contains(&value)
            || (self.has_nan_and_infinities && !value.is_finite())
    }

    /// `value` with no more precision than the column's type has.
    pub fn narrow(&self, value: f64) -> f64 {
        if self.is_single { f64::from(value as f32) } else { value }
    }
}

impl Value {
    pub fn children(&self) -> &[Value] {
        match self {
            Self::List(items) | Self::Variant(_, items) => items,
            _ => &[],
        }
    }
}

impl Domain {
    pub fn list(item: Self, min_len: usize, max_len: Option<usize>) -> Self {
        Self::List(Box::new(Lists { item, min_len, max_len, is_text: false }))
    }

    /// The domain of the child of `value` at `index`.
    pub fn child(&self, value: &Value, index: usize) -> Option<&Self> {
        match (self, value) {
            (Self::List(lists), _) => Some(&lists.item),
            (Self::Variant(rows), Value::Variant(row, _)) => rows.get(*row)?.get(index),
            _ => None,
        }
    }

    pub fn contains(&self, value: &Value) -> bool {
        let fits = match (self, value) {
            (Self::Int(ints), Value::Int(int)) => ints.contains(*int),
            (Self::Float(floats), Value::Float(float)) => floats.contains(*float),
            (Self::List(lists), Value::List(items)) => {
                (lists.min_len..=lists.max_len.unwrap_or(usize::MAX)).contains(&items.len())
            }
            (Self::Variant(rows), Value::Variant(row, items)) => {
                rows.get(*row).is_some_and(|row| row.len() == items.len())
            }
            (Self::Opaque(_), Value::Opaque(_)) => true,
            _ => false,
        };
        let mut children = value.children().iter().enumerate();
        fits && children.all(|(index, item)| {
            self.child(value, index).is_some_and(|domain| domain.contains(item))
        })
    }

    /// What a step gets for `value`.
    pub fn text(&self, value: &Value) -> String {
        let mut text = String::new();
        self.append_text(value, &mut text);
        text
    }

    pub fn append_text(&self, value: &Value, text: &mut String) {
        match (self, value) {
            (Self::Int(ints), Value::Int(int)) => match &ints.spelling {
                Spelling::Decimal => *text += itoa::Buffer::new().format(*int),
                Spelling::Unsigned => *text += itoa::Buffer::new().format(int.abs_diff(i128::MIN)),
                Spelling::Words { words, .. } => *text += &words[*int as usize],
            },
            // `Debug` gives `1e300` where `Display` gives three hundred digits.
            (Self::Float(Floats { is_single: true, .. }), Value::Float(float)) => {
                *text += &format!("{:?}", *float as f32);
            }
            (_, Value::Float(float)) => *text += &format!("{float:?}"),
            (Self::List(lists), Value::List(items)) if lists.is_text => {
                items.iter().for_each(|item| lists.item.append_text(item, text));
            }
            (Self::List(lists), Value::List(items)) => {
                let items: Vec<_> = items.iter().map(|item| lists.item.json(item)).collect();
                *text += &format!("[{}]", items.join(","));
            }
            (_, Value::Opaque(drawn)) => *text += &drawn.text,
            _ => {}
        }
    }

    fn json(&self, value: &Value) -> String {
        let text = self.text(value);
        let is_json_already = match self {
            Self::Int(Ints { spelling: Spelling::Words { are_json, .. }, .. }) => *are_json,
            Self::Int(_) => true,
            Self::List(lists) => !lists.is_text,
            Self::Opaque(generator) if generator.gives_strings => false,
            _ => is_json(&text),
        };
        if is_json_already { text } else { serde_json::Value::String(text).to_string() }
    }
}

pub(crate) fn is_json(text: &str) -> bool {
    serde_json::from_str::<IgnoredAny>(text).is_ok()
}

/// `value` rounded to `decimals` places by `round`.
pub(crate) fn rounded(value: f64, decimals: u32, round: fn(f64) -> f64) -> f64 {
    let scale = f64::from(10_u32.pow(decimals));
    // Adding zero turns a negative zero into a plain one.
    if value.abs() < 1e15 { round(value * scale) / scale + 0.0 } else { value }
}
