//! Decides which of two samples is simpler.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::bulk::LONG;
use crate::sample::domain::{Alphabet, Domain, Floats, Form, ListForm, Value, rounded};

pub(super) const MAX_DECIMALS: u32 = 6;

/// A sample is simpler if it has fewer list items, then if it has fewer values, and then if its
/// earlier values are nearer to their origins.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Complexity {
    items: usize,
    values: usize,
    ranks: Vec<Rank>,
}

/// A distance from the simplest value, and whether it is on the negative side.
type Rank = (u128, bool);

impl Complexity {
    pub fn size(&self) -> usize {
        self.ranks.len()
    }

    fn add(&mut self, value: &Value, domain: &Domain) {
        self.values += 1;
        match value {
            // However a match was derived, a shorter one is simpler, and then an earlier one.
            _ if domain.form() == Some(Form::Regex) => {
                let (text, before) = (domain.text(value), self.ranks.len());
                self.ranks.push((text.chars().count() as u128, false));
                self.ranks.extend(text.chars().map(|c| (Alphabet::rank(c).into(), false)));
                self.items += self.ranks.len() - before - 1;
                return;
            }
            Value::Opaque(drawn) => {
                let sizes = [words(&drawn.text), drawn.text.len()];
                self.ranks.extend(sizes.map(|size| (size as u128, false)));
                self.ranks.extend(drawn.text.bytes().map(|byte| (byte.into(), false)));
                return;
            }
            Value::List(items) => {
                let length = long_text_bytes(domain, value).unwrap_or(items.len());
                self.items += length;
                self.values += length - items.len();
                self.ranks.push((length as u128, false));
            }
            _ => self.ranks.push(rank(value, domain)),
        }
        for (index, child) in value.children().iter().enumerate() {
            if let Some(domain) = domain.child(value, index) {
                self.add(child, domain);
            }
        }
    }
}

pub(super) fn complexity(value: &Value, domain: &Domain) -> Complexity {
    let mut total = Complexity::default();
    total.add(value, domain);
    total
}

/// Returns the length in bytes of a long text, which counts in place of its characters.
///
/// Such a failure usually depends on the byte length, and 1,000 letters are simpler than 250 emoji.
pub(super) fn long_text_bytes(domain: &Domain, value: &Value) -> Option<usize> {
    let Domain::List(lists) = domain else { return None };
    let alphabet = lists.alphabet().filter(|_| lists.form == ListForm::Text)?;
    let width = |item: &Value| match *item {
        Value::Int(number) => alphabet.char_at(number as u32).len_utf8(),
        _ => 1,
    };
    Some(value.children().iter().map(width).sum()).filter(|bytes| *bytes > LONG)
}

/// Measures the size of a strategy's value, however large its numbers are.
pub(super) fn words(text: &str) -> usize {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).count()
}

fn rank(value: &Value, domain: &Domain) -> Rank {
    match (value, domain) {
        (Value::Int(int), Domain::Int(ints)) => (int.abs_diff(ints.origin), *int < ints.origin),
        (Value::Float(float), Domain::Float(floats)) => {
            let decimals = u128::from(decimals(*float, floats));
            let distance = float.abs().to_bits().abs_diff(floats.origin().abs().to_bits());
            (
                if distance == 0 { 0 } else { decimals << 64 | u128::from(distance) },
                distance > 0 && float.is_sign_negative(),
            )
        }
        (Value::Variant(row, _), _) => (*row as u128, false),
        (Value::Copy(copied), _) => (copied.index as u128, false),
        _ => (0, false),
    }
}

/// Counts the decimals of `value`. They rank before magnitude, so 101.0 is simpler than 100.50001.
pub(super) fn decimals(value: f64, floats: &Floats) -> u32 {
    let is_exact = |&decimals: &u32| floats.narrow(rounded(value, decimals, f64::round)) == value;
    (0..=MAX_DECIMALS).find(is_exact).filter(|_| value.is_finite()).unwrap_or(MAX_DECIMALS + 1)
}

/// Returns a hash that is equal for samples that give the steps the same texts.
pub(super) fn identity(value: &Value) -> u64 {
    fn add(value: &Value, hasher: &mut DefaultHasher) {
        match value {
            Value::Int(int) => int.hash(hasher),
            Value::Float(float) => float.to_bits().hash(hasher),
            Value::List(items) => items.len().hash(hasher),
            Value::Variant(row, _) => row.hash(hasher),
            Value::Copy(copied) => copied.text.hash(hasher),
            Value::Opaque(drawn) => drawn.text.hash(hasher),
            Value::Written(written) => written.text.hash(hasher),
        }
        value.children().iter().for_each(|child| add(child, hasher));
    }
    let mut hasher = DefaultHasher::new();
    add(value, &mut hasher);
    hasher.finish()
}
