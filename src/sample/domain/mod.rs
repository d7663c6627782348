//! The values that a column can take, in a form that can be drawn, changed, shrunk and written.
//!
//! Every generator of a header comes down to the few kinds of [`Domain`]: a date is an integer
//! with a spelling, and a regular expression is a tree of variants and lists of characters. So
//! drawing and shrinking are written once.

mod alphabet;
pub(crate) mod calendar;
mod numbers;
mod read;
mod scope;
mod value;
mod write;

use std::sync::Arc;

pub(crate) use alphabet::Alphabet;
pub(crate) use numbers::{Floats, Ints, Spelling, decimal_parts, rounded};
pub(crate) use scope::{Bound, Bounds, Scope};
pub(crate) use value::{Copied, Drawn, Path, Sample, Value, Written};
pub(crate) use write::is_json;

use super::generator::Generator;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Domain {
    Int(Ints),
    Float(Floats),
    List(Box<Lists>),
    Variant(Box<Variants>),
    /// The value of another column, or one item of it.
    Copy(Source),
    /// A proptest strategy, whose values we know only as text.
    Opaque(Generator),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Lists {
    pub item: Domain,
    pub min_len: usize,
    /// Without one, the size of the sample sets the length.
    pub max_len: Option<usize>,
    pub bounds: Option<Arc<Bounds>>,
    pub form: ListForm,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ListForm {
    /// A JSON array.
    Json,
    /// Its items run together.
    Text,
    /// As `Text`, for a repetition in a regular expression.
    Repeated,
    Commands,
}

/// One of several rows of values.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Variants {
    pub rows: Vec<Vec<Field>>,
    pub form: Form,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Form {
    /// The columns of a whole sample, or of a command.
    Columns,
    /// A JSON object: one row of a generated table.
    Object,
    /// Rows of one value, which is written as it is. A row of none is nothing.
    Either,
    /// The values run together.
    Joined,
    /// As `Joined`, for the whole of a regular expression.
    Regex,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Field {
    pub domain: Domain,
    /// Its key in an object.
    pub name: String,
    /// What others refer to it by. That of a column is its place in the header.
    pub slot: usize,
    pub is_referred_to: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Source {
    pub slot: usize,
    pub is_element: bool,
}

/// What `*` and `+` in a regular expression add to the least count, at most.
const MOST_REPEATS: usize = 32;

impl Lists {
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

    /// The most items to draw in a sample of `size`.
    pub fn longest(&self, size: usize) -> usize {
        match self.max_len {
            Some(max_len) => max_len,
            None if self.form == ListForm::Repeated => self.min_len + size.min(MOST_REPEATS),
            None => size.max(self.min_len),
        }
    }

    /// The size for its items. It falls quickly, so that lists of lists stay small.
    pub fn inner_size(&self, size: usize) -> usize {
        if self.form == ListForm::Commands { size } else { size.min(2 * size.isqrt()) }
    }

    pub fn alphabet(&self) -> Option<&Alphabet> {
        match &self.item {
            Domain::Int(Ints { spelling: Spelling::Char(alphabet), .. }) if self.is_text() => {
                Some(alphabet)
            }
            _ => None,
        }
    }
}

impl From<Domain> for Field {
    fn from(domain: Domain) -> Self {
        Self { domain, name: String::new(), slot: 0, is_referred_to: false }
    }
}

impl Domain {
    pub fn list(form: ListForm, item: Self, min_len: usize, max_len: Option<usize>) -> Self {
        Self::List(Box::new(Lists { item, min_len, max_len, bounds: None, form }))
    }

    pub fn variant(form: Form, rows: Vec<Vec<Field>>) -> Self {
        Self::Variant(Box::new(Variants { rows, form }))
    }

    /// One row of `parts`.
    pub fn sequence(form: Form, parts: impl IntoIterator<Item = Self>) -> Self {
        Self::variant(form, vec![parts.into_iter().map(Field::from).collect()])
    }

    pub fn either(choices: impl IntoIterator<Item = Self>) -> Self {
        Self::variant(Form::Either, choices.into_iter().map(|it| vec![it.into()]).collect())
    }

    /// Just `text`.
    pub fn fixed(text: &str, is_json: bool) -> Self {
        Self::Int(Ints::words(vec![text.to_owned()], is_json))
    }

    pub fn chars(alphabet: Alphabet) -> Self {
        let last = i128::from(alphabet.len()) - 1;
        Self::Int(Ints { spelling: Spelling::Char(Arc::new(alphabet)), ..Ints::between(0, last) })
    }

    pub fn form(&self) -> Option<Form> {
        if let Self::Variant(variants) = self { Some(variants.form) } else { None }
    }

    /// Whether its values are free text or matches of a regular expression.
    pub fn is_text(&self) -> bool {
        matches!(self, Self::List(lists) if lists.form == ListForm::Text)
            || self.form() == Some(Form::Regex)
    }

    /// The domains directly inside it.
    pub fn parts(&self) -> Vec<&Self> {
        match self {
            Self::List(lists) => vec![&lists.item],
            Self::Variant(it) => it.rows.iter().flatten().map(|field| &field.domain).collect(),
            _ => Vec::new(),
        }
    }

    /// Whether it, or any domain inside it, passes `test`.
    pub fn has(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.parts().into_iter().any(|part| part.has(test))
    }

    /// Says whether each of its values is written as a plain whole number.
    pub fn gives_integers(&self) -> bool {
        matches!(self, Self::Int(Ints { spelling: Spelling::Plain, .. }))
    }

    pub fn is_pool(&self) -> bool {
        matches!(self, Self::Int(Ints { spelling: Spelling::Pool(_), .. }))
    }

    /// The names of the pools that it picks or takes from.
    pub fn pools(&self) -> Vec<&str> {
        match self {
            Self::Int(Ints { spelling: Spelling::Pool(used), .. }) => vec![&used.pool],
            _ => self.parts().into_iter().flat_map(Self::pools).collect(),
        }
    }

    pub fn is_optional(&self) -> bool {
        matches!(self, Self::Variant(it) if it.form == Form::Either && it.rows[0].is_empty())
    }

    /// The domain of the child of `value` at `index`.
    pub fn child(&self, value: &Value, index: usize) -> Option<&Self> {
        match (self, value) {
            (Self::List(lists), _) => Some(&lists.item),
            (Self::Variant(variants), Value::Variant(row, _)) => {
                Some(&variants.rows.get(*row)?.get(index)?.domain)
            }
            _ => None,
        }
    }

    /// Every value inside `value`, and itself, outermost first. `enters` may keep it out of some.
    pub fn nodes(&self, value: &Value, enters: fn(&Self) -> bool) -> Vec<(Path, &Self)> {
        let (mut nodes, mut pending) = (Vec::new(), vec![(Path::new(), self, value)]);
        while let Some((path, domain, value)) = pending.pop() {
            let children = if enters(domain) { value.children() } else { &[] };
            for (index, child) in children.iter().enumerate().rev() {
                if let Some(inner) = domain.child(value, index) {
                    pending.push(([&path[..], &[index]].concat(), inner, child));
                }
            }
            nodes.push((path, domain));
        }
        nodes
    }

    /// Whether `value` keeps to the bounds that are stated as numbers. See also [`Scope::settle`].
    pub fn contains(&self, value: &Value) -> bool {
        match (self, value) {
            (Self::Int(ints), Value::Int(int)) => ints.contains(*int),
            (Self::Float(floats), Value::Float(float)) => floats.contains(*float),
            (Self::List(lists), Value::List(items)) => {
                (lists.min_len..=lists.max_len.unwrap_or(usize::MAX)).contains(&items.len())
                    && items.iter().all(|item| lists.item.contains(item))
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

    /// What shrinking aims at. A strategy of the user's has no value that we could name.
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

    /// The most values and characters that it can give in a sample of `size`.
    ///
    /// `of_slot` tells that of a column which it copies.
    pub fn weight(&self, size: usize, of_slot: &dyn Fn(usize) -> usize) -> usize {
        match self {
            Self::Int(Ints { spelling: Spelling::Words { words, .. }, .. }) => {
                words.iter().map(String::len).max().unwrap_or(0).max(1)
            }
            Self::Int(Ints { spelling: Spelling::Padded(width), .. }) => *width,
            Self::Int(_) | Self::Float(_) | Self::Opaque(_) => 1,
            Self::Copy(source) => of_slot(source.slot),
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

impl Variants {
    pub fn simplest_of(&self, row: usize) -> Option<Value> {
        let values = self.rows[row].iter().map(|field| field.domain.simplest());
        Some(Value::Variant(row, values.collect::<Option<_>>()?))
    }
}
