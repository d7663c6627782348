//! Finds the numbers and texts in the source of the package and its workspace.
//!
//! Code mostly goes wrong at the values that it names. Those in a property's step functions, and
//! in what these call, are its near hints; the commonest of all others are its far ones.

mod arithmetic;
mod index;
mod items;
mod tokens;

use std::collections::{BTreeSet, HashSet};
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use self::index::Index;
use crate::sample::hints::Hints;
use crate::step::Place;

/// The search from a step goes this many calls deep, and through this many items.
const MAX_DISTANCE: usize = 5;
const MAX_ITEMS: usize = 150;
/// A name such as `new` says nothing about which item is meant.
const MAX_NAMESAKES: usize = 8;
const MAX_NEAR: usize = 200;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Literal {
    #[serde(rename = "i")]
    Int(i128),
    #[serde(rename = "f", with = "digits")]
    Float(f64),
    #[serde(rename = "t")]
    Text(String),
    /// These bytes are no UTF-8.
    #[serde(rename = "b")]
    Bytes(Vec<u8>),
}

/// Stores a float as a string, since serde_json reads some numbers one bit off.
mod digits {
    use serde::{Deserialize, Deserializer, Serializer, de};

    pub fn serialize<S: Serializer>(float: &f64, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{float:?}"))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

impl Literal {
    /// Reads `text` as a number if it is one.
    pub fn of_text(text: &str) -> Self {
        let float = || text.parse().ok().filter(|float: &f64| float.is_finite()).map(Self::Float);
        text.parse().map(Self::Int).ok().or_else(float).unwrap_or_else(|| Self::Text(text.into()))
    }

    fn of_bytes(bytes: Vec<u8>) -> Self {
        String::from_utf8(bytes).map_or_else(|error| Self::Bytes(error.into_bytes()), Self::Text)
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Self::Int(_) | Self::Float(_))
    }
}

pub(crate) struct Literals {
    index: Index,
    far: Arc<Hints>,
}

impl Literals {
    /// Reads the source under `root`, unless the file `cache` was made for this very binary.
    pub fn read(root: &Path, cache: &Path) -> Self {
        let index = Index::open(root, cache);
        Self { far: Arc::new(Hints::of(&index.commonest())), index }
    }

    pub(crate) fn far(&self) -> Arc<Hints> {
        Arc::clone(&self.far)
    }

    /// Returns the literals that steps defined at `places` reach, the likeliest first.
    pub(crate) fn near(&self, places: &[Place]) -> Vec<Literal> {
        let key = |place: &Place| self.index.key_of_place(Path::new(place.file()), place.line());
        // Each name that is yet to be followed has its distance from the steps. The nearest is next.
        let mut names: BTreeSet<_> = places.iter().map(|place| (0, key(place))).collect();
        let mut seen = HashSet::new();
        let mut found = Vec::new();
        let mut items = 0;
        while let Some((distance, name)) = names.pop_first() {
            if distance > MAX_DISTANCE || items >= MAX_ITEMS || !seen.insert(name.clone()) {
                continue;
            }
            let namesakes = self.index.items(&name, MAX_NAMESAKES);
            // At most one of several namesakes is meant, so each counts as further off.
            let distance = distance + namesakes.len().saturating_sub(1).min(2);
            for item in namesakes {
                items += 1;
                names.extend(item.names.into_iter().map(|name| (distance + 1, name)));
                found.extend(item.compared.into_iter().map(|literal| (distance, literal)));
                // A literal that is not compared counts as one that is three calls further off.
                found.extend(item.others.into_iter().map(|literal| (distance + 3, literal)));
            }
        }
        found.sort_by_key(|(distance, _)| *distance);
        found.into_iter().map(|(_, literal)| literal).take(MAX_NEAR).collect()
    }
}

impl Hints {
    /// Sorts `literals`, of which the likeliest come first, by their kinds.
    pub fn of(literals: &[Literal]) -> Self {
        let (mut ints, mut floats, mut texts, mut bytes) = (vec![], vec![], vec![], vec![]);
        let (mut known_ints, mut known_texts) = (HashSet::new(), HashSet::new());
        for literal in literals {
            match literal {
                Literal::Int(int) if known_ints.insert(int) => ints.push(*int),
                Literal::Float(float) if !floats.contains(float) => floats.push(*float),
                Literal::Text(text) if !text.is_empty() && known_texts.insert(text) => {
                    texts.push(text.clone());
                }
                Literal::Bytes(own) if !bytes.contains(own) => bytes.push(own.clone()),
                _ => {}
            }
        }
        Self::new(ints, floats, texts).with_bytes(bytes)
    }
}
