//! Which of two samples is simpler.

use std::fmt::Write;

use crate::property::generate::domain::{Domain, Floats, Value, rounded};

pub(super) const MOST_DECIMALS: u32 = 6;

/// Fewer list items first, then fewer values, then earlier values nearer to their origins.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Complexity {
    items: usize,
    values: usize,
    ranks: Vec<Rank>,
}

/// A distance from the simplest value, and whether it is on the negative side.
type Rank = (u128, bool);

pub(super) fn complexity(value: &Value, domain: &Domain) -> Complexity {
    fn add(value: &Value, domain: &Domain, total: &mut Complexity) {
        total.values += 1;
        total.items += if let Value::List(items) = value { items.len() } else { 0 };
        total.ranks.push(rank(value, domain));
        for (index, child) in value.children().iter().enumerate() {
            if let Some(domain) = domain.child(value, index) {
                add(child, domain, total);
            }
        }
    }
    let mut total = Complexity::default();
    add(value, domain, &mut total);
    total
}

pub(super) fn is_simplest(value: &Value, domain: &Domain) -> bool {
    rank(value, domain) == (0, false)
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
        (Value::List(items), _) => (items.len() as u128, false),
        (Value::Variant(row, _), _) => (*row as u128, false),
        (Value::Opaque(drawn), _) => (drawn.text.len() as u128, false),
        _ => (0, false),
    }
}

/// Few decimals read more simply than a small size: 101.0 is simpler than 100.50001.
pub(super) fn decimals(value: f64, floats: &Floats) -> u32 {
    let is_exact = |&decimals: &u32| floats.narrow(rounded(value, decimals, f64::round)) == value;
    (0..=MOST_DECIMALS).find(is_exact).filter(|_| value.is_finite()).unwrap_or(MOST_DECIMALS + 1)
}

/// Equal for samples that give the steps the same texts.
pub(super) fn identity(value: &Value) -> String {
    fn write(value: &Value, out: &mut String) -> std::fmt::Result {
        match value {
            Value::Int(int) => write!(out, "{int},"),
            Value::Float(float) => write!(out, "{float:?},"),
            Value::Opaque(drawn) => write!(out, "{:?},", drawn.text),
            Value::List(items) => write!(out, "[{}:", items.len()),
            Value::Variant(row, _) => write!(out, "({row}:"),
        }?;
        value.children().iter().try_for_each(|child| write(child, out))
    }
    let mut out = String::new();
    write(value, &mut out).ok();
    out
}
