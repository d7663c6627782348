//! Resolves the values that depend on other columns.
//!
//! A row holds its values after those that they refer to, so one walk in order resolves them all.
//! A column is read through its text, as a step reads it, so any generator can be a bound.

use super::{Copied, Domain, Field, Floats, Ints, Lists, Notation, Plain, Value};
use crate::text::json::{self, cell_text};

/// What a value is copied from.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Reference {
    pub slot: usize,
    /// The slot holds a list, and the value is one of its items.
    pub is_element: bool,
}

/// Those ends of a range, or of a length, that are other columns.
#[derive(Debug, PartialEq)]
pub(crate) struct Bounds {
    pub low: Option<Bound>,
    pub high: Option<Bound>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Bound {
    pub slot: usize,
    pub is_inclusive: bool,
}

/// The text and the JSON of each slot that is referred to, as far as a walk has come.
///
/// A bound whose slot has no value yet does not narrow its range.
#[derive(Default)]
pub(crate) struct Scope {
    known: Vec<Option<(String, String)>>,
}

impl Scope {
    /// Notes the value of `field`, if anything refers to that.
    pub fn remember(&mut self, field: &Field, value: &Value) {
        if !field.is_referred_to {
            return;
        }
        if self.known.len() <= field.slot {
            self.known.resize(field.slot + 1, None);
        }
        self.known[field.slot] = Some((field.domain.text(value), field.domain.json(value)));
    }

    fn get(&self, slot: usize) -> Option<&(String, String)> {
        self.known.get(slot)?.as_ref()
    }

    fn bound<'a>(&self, bound: &'a Option<Bound>) -> Option<(&'a Bound, &str)> {
        let bound = bound.as_ref()?;
        Some((bound, &self.get(bound.slot)?.0))
    }

    /// Narrows a range to its bounds. Fails if that leaves it empty, or a bound is of another kind.
    fn range(
        &self,
        bounds: &Bounds,
        notation: &dyn Notation,
        (mut min, mut max): (i128, i128),
    ) -> Option<(i128, i128)> {
        if let Some((_, text)) = self.bound(&bounds.low) {
            min = min.max(notation.span(text)?.0);
        }
        if let Some((bound, text)) = self.bound(&bounds.high) {
            let (least, most) = notation.span(text)?;
            max = max.min(if bound.is_inclusive { most } else { least.checked_sub(1)? });
        }
        (min <= max).then_some((min, max))
    }

    /// Returns what the other columns leave of `ints`.
    pub fn ints(&self, ints: &Ints) -> Option<Ints> {
        let Some(bounds) = &ints.bounds else { return Some(ints.clone()) };
        let (min, max) = self.range(bounds, ints.notation(), (ints.min, ints.max))?;
        Some(Ints::spelled(ints.spelling.clone(), min, max))
    }

    /// Returns what the other columns leave of `floats`.
    pub fn floats(&self, floats: &Floats) -> Option<Floats> {
        let Some(bounds) = &floats.bounds else { return Some(floats.clone()) };
        let read = |text: &str| text.parse().ok().filter(|it: &f64| !it.is_nan());
        let (mut min, mut max) = (floats.min, floats.max);
        if let Some((_, text)) = self.bound(&bounds.low) {
            min = min.max(floats.narrow(read(text)?));
        }
        if let Some((bound, text)) = self.bound(&bounds.high) {
            let end = floats.narrow(read(text)?);
            max = max.min(if bound.is_inclusive { end } else { floats.next(end, false) });
        }
        (min <= max).then(|| Floats::between(min, max, floats.is_single))
    }

    /// Returns the least and the greatest length.
    pub fn lengths(&self, lists: &Lists) -> Option<(usize, Option<usize>)> {
        let (Some(bounds), Some(max_len)) = (&lists.bounds, lists.max_len) else {
            return Some((lists.min_len, lists.max_len));
        };
        let stated = (lists.min_len as i128, max_len as i128);
        let (min, max) = self.range(bounds, &Plain, stated)?;
        Some((min as usize, Some(max as usize)))
    }

    /// Looks `copied` up again. `choose` gives an index below its argument if its item is gone.
    pub fn copy(
        &self,
        reference: &Reference,
        copied: &mut Copied,
        choose: impl FnOnce(usize) -> usize,
    ) -> Option<()> {
        let Some((text, json)) = self.get(reference.slot) else { return Some(()) };
        if !reference.is_element {
            *copied = Copied { index: 0, text: text.clone(), json: json.clone() };
            return Some(());
        }
        let items = json::items(text)?;
        let is_same = |item: &&str| *item == copied.json;
        if !items.get(copied.index).is_some_and(is_same) {
            // It follows its item when others are removed around that.
            let moved = items.iter().position(is_same);
            copied.index = moved.or_else(|| (!items.is_empty()).then(|| choose(items.len())))?;
        }
        let json = items[copied.index];
        (copied.text, copied.json) = (cell_text(json), json.to_owned());
        Some(())
    }

    /// Moves each dependent value of an edited sample to the nearest that is in its domain.
    ///
    /// Fails if one has none. `value` must be [contained](Domain::contains) in `domain`.
    pub fn settle(&mut self, domain: &Domain, value: &mut Value) -> Option<()> {
        match (domain, value) {
            (Domain::Int(ints @ Ints { bounds: Some(_), .. }), Value::Int(int)) => {
                let Ints { min, max, .. } = self.ints(ints)?;
                *int = (*int).clamp(min, max);
            }
            (Domain::Float(floats @ Floats { bounds: Some(_), .. }), Value::Float(float)) => {
                let Floats { min, max, .. } = self.floats(floats)?;
                *float = float.clamp(min, max);
            }
            (Domain::List(lists), Value::List(items)) => {
                let (min_len, max_len) = self.lengths(lists)?;
                items.truncate(max_len.unwrap_or(usize::MAX));
                if items.len() < min_len {
                    let filler = lists.item.simplest().or_else(|| items.last().cloned())?;
                    items.resize(min_len, filler);
                }
                items.iter_mut().try_for_each(|item| self.settle(&lists.item, item))?;
            }
            (Domain::Variant(variants), Value::Variant(row, values)) => {
                for (field, value) in variants.rows[*row].iter().zip(values) {
                    self.settle(&field.domain, value)?;
                    self.remember(field, value);
                }
            }
            (Domain::Copy(reference), Value::Copy(copied)) => {
                let index = copied.index;
                self.copy(reference, copied, |count| index.min(count - 1))?;
            }
            _ => {}
        }
        Some(())
    }
}

impl Domain {
    /// Says whether any value in it depends on another.
    pub(in crate::sample) fn has_dependencies(&self) -> bool {
        self.has(&|domain| match domain {
            Self::Int(Ints { bounds, .. }) | Self::Float(Floats { bounds, .. }) => bounds.is_some(),
            Self::List(lists) => lists.bounds.is_some(),
            Self::Copy(_) => true,
            _ => false,
        })
    }
}
