//! A value in a file of the corpus: its text, wherever that is enough to get it back.

use serde::{Deserialize, Serialize};

use crate::sample::domain::{Copied, Domain, Drawn, Value};
use crate::sample::draw::{Sampler, guarded};

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum Stored {
    Text(String),
    /// Into a pool, or into the list of another column.
    Index(u64),
    List(Vec<Stored>),
    /// A command or an alternative, by its place.
    Choice {
        choice: usize,
        values: Vec<Stored>,
    },
    /// A user's strategy is asked again, since only it knows what it can give.
    Drawn {
        seed: u64,
        size: usize,
    },
}

impl Stored {
    #[cfg(all(feature = "fuzz", target_os = "linux"))]
    pub fn of(value: &Value, domain: &Domain) -> Self {
        let children = || {
            let children = value.children().iter().enumerate();
            children.filter_map(|(at, it)| Some(Self::of(it, domain.child(value, at)?))).collect()
        };
        let is_plain = !matches!(value, Value::List(_) | Value::Variant(..)) || domain.is_text();
        let text = is_plain.then(|| domain.text(value));
        match (text.filter(|text| domain.read(text).is_some()), value) {
            (Some(text), _) => Self::Text(text),
            (None, Value::List(_)) => Self::List(children()),
            (None, Value::Variant(choice, _)) => {
                Self::Choice { choice: *choice, values: children() }
            }
            (None, Value::Opaque(drawn)) => Self::Drawn { seed: drawn.seed, size: drawn.size },
            (None, Value::Copy(copied)) => Self::Index(copied.index as u64),
            (None, Value::Int(index)) => Self::Index(*index as u64),
            (None, Value::Float(_) | Value::Written(_)) => Self::Text(domain.text(value)),
        }
    }

    pub fn value(&self, domain: &Domain, sampler: &mut Sampler) -> Option<Value> {
        Some(match (self, domain) {
            (Self::Text(text), _) => domain.read(text)?,
            (Self::Index(index), Domain::Int(_)) if domain.is_pool() => Value::Int((*index).into()),
            (Self::Index(index), Domain::Copy(_)) => {
                Value::Copy(Box::new(Copied { index: *index as usize, ..Copied::default() }))
            }
            (Self::List(items), Domain::List(lists)) => {
                let items = items.iter().map(|item| item.value(&lists.item, sampler));
                Value::List(items.collect::<Option<_>>()?)
            }
            (Self::Choice { choice, values }, Domain::Variant(variants)) => {
                let fields = variants.rows.get(*choice).filter(|it| it.len() == values.len())?;
                let values =
                    values.iter().zip(fields).map(|(it, of)| it.value(&of.domain, sampler));
                Value::Variant(*choice, values.collect::<Option<_>>()?)
            }
            (&Self::Drawn { seed, size }, Domain::Opaque(generator)) => {
                let size = size.min(sampler.space.max_size);
                let tree = sampler.tree(generator, seed, size).ok()?;
                let text = guarded(|| Ok(tree.current())).ok()?;
                Value::Opaque(Box::new(Drawn { text, seed, size, is_shrunk: false }))
            }
            _ => return None,
        })
    }
}
