//! How large the values of a domain can be and how many there are, and the limits on those.

use super::{Domain, Form, Rule, Value};

/// One column may hold this many values and characters.
pub(crate) const MAX_WEIGHT: usize = 1_000_000;
/// Values may nest this deep, which keeps every walk over them within the stack.
pub(in crate::sample) const MAX_NESTING: usize = 360;

/// How deep a value lies in a sample.
#[derive(Clone, Copy, Default)]
pub(in crate::sample) struct Nesting {
    pub depth: usize,
    is_in_json: bool,
}

impl Nesting {
    /// Returns the nesting of what lies inside a value of `domain`.
    pub fn inside(self, domain: &Domain) -> Self {
        let (levels, is_in_json) = match domain {
            Domain::Variant(variants) if variants.form == Form::Either => (1, self.is_in_json),
            // This keeps a value within the 128 levels that serde_json reads.
            Domain::List(_) | Domain::Variant(_) if domain.is_json() => (3, true),
            // Each string of JSON doubles the backslashes of the JSON that it holds.
            Domain::Variant(_) if self.is_in_json => (30, false),
            Domain::List(_) | Domain::Variant(_) => (1, self.is_in_json),
            _ => (0, self.is_in_json),
        };
        Self { depth: self.depth + levels, is_in_json }
    }
}

/// Knows the weights that a domain cannot work out by itself.
pub(in crate::sample) trait Weights {
    fn of_slot(&self, slot: usize) -> usize;
    fn of_rule(&self, rule: &Rule, size: usize) -> usize;
}

impl Domain {
    /// Returns the most values and characters that it usually gives in a sample of `size`.
    ///
    /// Recursion and open lengths can give more, so drawing and editing check the limit too.
    pub(in crate::sample) fn weight(&self, size: usize, others: &dyn Weights) -> usize {
        match self {
            Self::Int(ints) => ints.spelling.weight(),
            Self::Float(_) | Self::Opaque(_) => 1,
            Self::Copy(reference) => others.of_slot(reference.slot),
            Self::Rule(rule) => others.of_rule(rule, size),
            Self::Except(except) => except.of.weight(size, others),
            Self::List(lists) => {
                let item = lists.item.weight(lists.inner_size(size), others);
                lists.usually_longest(size).saturating_mul(item).max(1)
            }
            Self::Variant(variants) => {
                let is_keyed = variants.form == Form::Object;
                let rows = variants.rows.iter().map(|row| {
                    let fields = row.iter().map(|field| {
                        let key = if is_keyed { field.name.len() } else { 0 };
                        field.domain.weight(size, others).saturating_add(key)
                    });
                    fields.fold(0, usize::saturating_add)
                });
                rows.max().unwrap_or(0).max(1)
            }
        }
    }

    /// Returns a number that its different values do not exceed.
    pub(in crate::sample) fn count(&self) -> u128 {
        match self {
            Self::Int(ints) => ints.max.abs_diff(ints.min).saturating_add(1),
            Self::Except(except) => except.of.count(),
            Self::List(lists) => match lists.max_len.filter(|max_len| *max_len <= 128) {
                Some(max_len) => {
                    let item = lists.item.count();
                    let counts = (lists.min_len..=max_len).map(|it| item.saturating_pow(it as u32));
                    counts.fold(0, u128::saturating_add)
                }
                None => u128::MAX,
            },
            Self::Variant(variants) => {
                let rows = variants.rows.iter().map(|row| {
                    row.iter().map(|field| field.domain.count()).fold(1, u128::saturating_mul)
                });
                rows.fold(0, u128::saturating_add)
            }
            Self::Float(_) | Self::Copy(_) | Self::Opaque(_) | Self::Rule(_) => u128::MAX,
        }
    }

    /// Says whether `value` keeps to the limits of a column.
    pub(in crate::sample) fn is_within_limits(&self, value: &Value) -> bool {
        let mut weight = 0;
        let mut pending = vec![(self.resolved(), value, Nesting::default())];
        while let Some((domain, value, nesting)) = pending.pop() {
            weight += domain.own_weight(value);
            if weight > MAX_WEIGHT || nesting.depth > MAX_NESTING {
                return false;
            }
            let nesting = nesting.inside(domain);
            let children = value.children().iter().enumerate();
            pending.extend(
                children.filter_map(|(at, it)| Some((domain.child(value, at)?, it, nesting))),
            );
        }
        true
    }

    /// Returns the weight of `value` without that of its children.
    pub(in crate::sample) fn own_weight(&self, value: &Value) -> usize {
        match (self, value) {
            (Self::Int(ints), _) => ints.spelling.weight(),
            (_, Value::Copy(copied)) => copied.text.len(),
            _ => usize::from(value.children().is_empty()),
        }
    }
}
