//! The one way in which a sample is stored: in a failure record, a corpus entry or a journal.
//!
//! A stored value is its text wherever that is enough, since text still means the same after a
//! generator has been edited. Otherwise it is the tree of choices that led to the value. The
//! [`Purpose`] decides what "enough" is. Files of earlier releases hold these same shapes, so
//! no shape may be changed or removed.

use std::collections::BTreeMap;
use std::slice::Iter;

use serde::{Deserialize, Serialize};

use super::domain::{Domain, Drawn, Field, Form, MAX_NESTING, Sample, Value, Written};
use super::space::Space;
use super::strategies::Strategies;

/// What a sample is stored for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    /// The steps must get the same texts again, whatever the generators give by then.
    Record,
    /// A later build edits the sample, so it must be a value of the generators as they are then.
    Corpus,
    /// Another process of this build must get exactly this sample.
    Journal,
}

/// A value as it is written to JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Stored {
    Text(String),
    /// An index into a pool, or into the list of another column.
    Index(u64),
    List(Vec<Stored>),
    /// A command or an alternative, by its place.
    Choice {
        choice: usize,
        values: Vec<Stored>,
    },
    /// A value of a user's strategy. Without its text, the strategy is asked again.
    Drawn {
        seed: u64,
        size: usize,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        text: Option<String>,
    },
    /// A recursive value, as the choices and the lengths of its nodes in the order in which they
    /// are written, and its leaves. Nested, a deep tree would be more than serde_json reads.
    Tree {
        nodes: Vec<Stored>,
    },
    /// A text with the places in it that pools fill.
    Written(Written),
}

/// The values of a row by the names of its fields, so that columns may be reordered.
pub(crate) type StoredRow = BTreeMap<String, Stored>;

pub(crate) struct Codec<'a> {
    space: &'a Space,
    purpose: Purpose,
    strategies: Strategies,
}

impl<'a> Codec<'a> {
    pub fn new(space: &'a Space, purpose: Purpose) -> Self {
        Self { space, purpose, strategies: Strategies::default() }
    }

    pub fn encode(&self, sample: &Sample) -> StoredRow {
        self.encode_row(self.space.fields(), sample.values())
    }

    /// Returns `None` unless `stored` is a sample of the space as it is now.
    pub fn decode(&mut self, stored: &StoredRow) -> Option<Sample> {
        let mut sample = Sample::of(self.decode_row(self.space.fields(), stored)?);
        // What comes from a record runs as it was stored.
        let is_recorded = sample.0.has(&|value| matches!(value, Value::Written(_)));
        let may_run_as_it_is = is_recorded && self.purpose != Purpose::Corpus;
        (may_run_as_it_is || self.space.fit(&mut sample)).then_some(sample)
    }

    /// Encodes some of the columns, or those of one command.
    pub fn encode_row(&self, fields: &[Field], values: &[Value]) -> StoredRow {
        let cells = keyed(fields).zip(values);
        cells.map(|((key, field), value)| (key, self.stored(&field.domain, value))).collect()
    }

    pub fn decode_row(&mut self, fields: &[Field], stored: &StoredRow) -> Option<Vec<Value>> {
        keyed(fields).map(|(key, field)| self.value(&field.domain, stored.get(&key)?)).collect()
    }

    fn stored(&self, domain: &Domain, value: &Value) -> Stored {
        if self.purpose == Purpose::Record {
            let written = domain.written(value);
            let has_picks = !written.picks.is_empty();
            return if has_picks { Stored::Written(written) } else { Stored::Text(written.text) };
        }
        if domain.is_recursive() && !matches!(value, Value::Written(_)) {
            let mut nodes = Vec::new();
            self.flatten(domain, value, &mut nodes);
            return Stored::Tree { nodes };
        }
        let domain = domain.resolved();
        let children = || {
            let children = value.children().iter().enumerate();
            let stored = |(index, child)| Some(self.stored(domain.child(value, index)?, child));
            children.filter_map(stored).collect()
        };
        match value {
            Value::Written(written) => Stored::Written(Written::clone(written)),
            // The newest value of a pool has the index -1, which is stored in two's complement.
            Value::Int(index) if domain.is_pool() => Stored::Index(*index as u64),
            Value::Int(_) | Value::Float(_) => Stored::Text(domain.text(value)),
            _ if self.is_stored_as_text(domain, value) => Stored::Text(domain.text(value)),
            Value::List(_) => Stored::List(children()),
            Value::Variant(choice, _) => Stored::Choice { choice: *choice, values: children() },
            Value::Copy(copied) => Stored::Index(copied.index as u64),
            Value::Opaque(drawn) => {
                let text = (self.purpose == Purpose::Journal).then(|| drawn.text.clone());
                Stored::Drawn { seed: drawn.seed, size: drawn.size, text }
            }
        }
    }

    fn flatten(&self, domain: &Domain, value: &Value, nodes: &mut Vec<Stored>) {
        let index = match value {
            Value::Variant(row, _) if domain.is_recursive() => *row,
            Value::List(items) if domain.is_recursive() => items.len(),
            _ => return nodes.push(self.stored(domain, value)),
        };
        nodes.push(Stored::Index(index as u64));
        for (index, child) in value.children().iter().enumerate() {
            domain.child(value, index).inspect(|domain| self.flatten(domain, child, nodes));
        }
    }

    fn unflatten(
        &mut self,
        domain: &Domain,
        nodes: &mut Iter<Stored>,
        depth: usize,
    ) -> Option<Value> {
        let node = nodes.next().filter(|_| depth <= MAX_NESTING)?;
        let mut child = |domain| self.unflatten(domain, nodes, depth + 1);
        match (node, domain.resolved()) {
            (&Stored::Index(length), Domain::List(lists)) => {
                Some(Value::List((0..length).map(|_| child(&lists.item)).collect::<Option<_>>()?))
            }
            (&Stored::Index(row), Domain::Variant(variants)) => {
                let values = variants.rows.get(row as usize)?.iter().map(|it| child(&it.domain));
                Some(Value::Variant(row as usize, values.collect::<Option<_>>()?))
            }
            _ => self.value(domain, node),
        }
    }

    /// Reading a match of a regular expression is a search, which is too slow for a journal.
    fn is_stored_as_text(&self, domain: &Domain, value: &Value) -> bool {
        match domain {
            Domain::List(lists) => lists.alphabet().is_some() || lists.is_bytes(),
            _ => {
                self.purpose == Purpose::Corpus
                    && domain.form() == Some(Form::Regex)
                    && domain.read(&domain.text(value)).is_some()
            }
        }
    }

    fn value(&mut self, domain: &Domain, stored: &Stored) -> Option<Value> {
        let domain = domain.resolved();
        Some(match (stored, domain) {
            (Stored::Text(text), _) if self.purpose == Purpose::Record => {
                Value::Written(Box::new(Written { text: text.clone(), picks: Vec::new() }))
            }
            (Stored::Written(written), _) => Value::Written(Box::new(written.clone())),
            (Stored::Text(text), _) => domain.read(text)?,
            (Stored::Tree { nodes }, _) => self.unflatten(domain, &mut nodes.iter(), 0)?,
            (&Stored::Index(index), _) if domain.is_pool() => Value::Int((index as i64).into()),
            (&Stored::Index(index), Domain::Copy(_)) => Value::item_of_a_column(index as usize),
            (Stored::List(items), Domain::List(lists)) => {
                let items = items.iter().map(|item| self.value(&lists.item, item));
                Value::List(items.collect::<Option<_>>()?)
            }
            (Stored::Choice { choice, values }, Domain::Variant(variants)) => {
                let fields = variants.rows.get(*choice).filter(|it| it.len() == values.len())?;
                let values = fields.iter().zip(values).map(|(of, it)| self.value(&of.domain, it));
                Value::Variant(*choice, values.collect::<Option<_>>()?)
            }
            (&Stored::Drawn { seed, size, ref text }, Domain::Opaque(generator)) => {
                let size = size.min(self.space.max_size);
                Value::Opaque(Box::new(match text {
                    Some(text) => Drawn { text: text.clone(), seed, size, is_shrunk: false },
                    None => self.strategies.draw(generator, seed, size).ok()?,
                }))
            }
            _ => return None,
        })
    }
}

/// Gives each field its key. A sequence of commands has no name, and goes by its number.
fn keyed(fields: &[Field]) -> impl Iterator<Item = (String, &Field)> {
    let mut sequences = 0;
    fields.iter().map(move |field| {
        if !field.name.is_empty() {
            return (field.name.clone(), field);
        }
        sequences += 1;
        (format!("commands: {sequences}"), field)
    })
}
