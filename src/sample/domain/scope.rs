//! Resolves the values that depend on other columns.
//!
//! A row holds its values after those that they refer to, so one walk in order resolves them all.
//! A column is read through its text, as a step reads it, so any generator can be a bound.

use std::rc::Rc;

use super::exclusions::Taken;
use super::{Copied, Domain, Field, Floats, Ints, Lists, Notation, Plain, Value};
use crate::text::json::{self, cell_text};

/// What a value is taken from: `<line>`, `<line.sku>` or `element_of(<lines>)`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Reference {
    pub slot: usize,
    /// These lead from the slot's value to one of its fields.
    pub keys: Vec<String>,
    /// What they lead to is a list, and the value is one of its items.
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
    pub reference: Reference,
    pub is_inclusive: bool,
    /// The bound lies this far from the column, as in `<start> + 14`. It is a number as typed.
    pub distance: Option<String>,
}

impl Bound {
    /// Returns the distance in steps of `notation`.
    pub(in crate::sample) fn steps(&self, notation: &dyn Notation) -> Option<i128> {
        self.distance.as_ref().map_or(Some(0), |distance| notation.distance(distance))
    }

    pub(in crate::sample) fn amount(&self) -> Option<f64> {
        self.distance.as_ref().map_or(Some(0.0), |distance| distance.parse().ok())
    }
}

/// A value that something refers to, in both of the ways in which it is written.
pub(super) struct Known {
    pub text: String,
    pub json: String,
}

/// Holds the value of each slot that is referred to, as far as a walk has come.
///
/// A bound whose slot has no value yet does not narrow its range.
#[derive(Clone, Default)]
pub(in crate::sample) struct Scope {
    known: Vec<Option<Rc<Known>>>,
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
        let known = Known { text: field.domain.text(value), json: field.domain.json(value) };
        self.known[field.slot] = Some(Rc::new(known));
    }

    /// Returns what `reference` names. A field that the value lacks is absent, as `null` is.
    pub(super) fn look_up(&self, reference: &Reference) -> Option<Rc<Known>> {
        let whole = self.known.get(reference.slot)?.as_ref()?;
        if reference.keys.is_empty() {
            return Some(Rc::clone(whole));
        }
        let field =
            reference.keys.iter().try_fold(&*whole.json, |json, key| json::field(json, key));
        let json = field.unwrap_or("null");
        Some(Rc::new(Known { text: cell_text(json), json: json.to_owned() }))
    }

    fn bound<'a>(&self, bound: &'a Option<Bound>) -> Option<(&'a Bound, Rc<Known>)> {
        let bound = bound.as_ref()?;
        Some((bound, self.look_up(&bound.reference)?))
    }

    /// Narrows a range to its bounds. Fails if that leaves it empty, or a bound is of another kind.
    fn range(
        &self,
        bounds: &Bounds,
        notation: &dyn Notation,
        (mut min, mut max): (i128, i128),
    ) -> Option<(i128, i128)> {
        if let Some((bound, known)) = self.bound(&bounds.low) {
            let (low, steps) = (notation.span(&known.text)?.0, bound.steps(notation)?);
            min = min.max(low.checked_add(steps).or((steps < 0).then_some(min))?);
        }
        if let Some((bound, known)) = self.bound(&bounds.high) {
            let (first, last) = notation.span(&known.text)?;
            let high = if bound.is_inclusive { last } else { first };
            let steps = bound.steps(notation)?.checked_sub((!bound.is_inclusive).into())?;
            max = max.min(high.checked_add(steps).or((steps > 0).then_some(max))?);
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
        let end = |bound: &Bound, known: &Known| {
            let float = floats.read(&known.text).filter(|float| !float.is_nan())?;
            Some(floats.narrow(float + bound.amount()?))
        };
        let (mut min, mut max) = (floats.min, floats.max);
        if let Some((bound, known)) = self.bound(&bounds.low) {
            min = min.max(end(bound, &known)?);
        }
        if let Some((bound, known)) = self.bound(&bounds.high) {
            let end = end(bound, &known)?;
            max = max.min(if bound.is_inclusive { end } else { floats.next(end, false) });
        }
        (min <= max).then(|| Floats::between(min, max, floats.is_single))
    }

    /// Returns the least and the greatest length.
    pub fn lengths(&self, lists: &Lists) -> Option<(usize, Option<usize>)> {
        let (Some(bounds), Some(max_len)) = (&lists.bounds, lists.max_len) else {
            return Some((lists.min_len, lists.max_len));
        };
        let (min, max) = self.range(bounds, &Plain, (lists.min_len as i128, max_len as i128))?;
        Some((min as usize, Some(max as usize)))
    }

    /// Looks `copied` up again. `choose` gives an index below its argument if its item is gone.
    pub fn copy(
        &self,
        reference: &Reference,
        copied: &mut Copied,
        choose: impl FnOnce(usize) -> usize,
    ) -> Option<()> {
        let Some(known) = self.look_up(reference) else { return Some(()) };
        if !reference.is_element {
            *copied = Copied { index: 0, text: known.text.clone(), json: known.json.clone() };
            return Some(());
        }
        let items = json::items(&known.text)?;
        let is_same = |item: &&str| *item == copied.json;
        if !items.get(copied.index).is_some_and(is_same) {
            // It follows its item when others are removed around that.
            let moved = items.iter().position(is_same);
            copied.index = moved.or_else(|| (!items.is_empty()).then(|| choose(items.len())))?;
        }
        copied.json = items[copied.index].to_owned();
        copied.text = cell_text(&copied.json);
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
            (Domain::List(lists), Value::List(items)) => self.settle_list(lists, items)?,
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
            // The fields of a nested object must not hide those of the object around it.
            (Domain::Rule(rule), value) => self.clone().settle(rule.body()?, value)?,
            (Domain::Except(except), value) => except.settle(value, self)?,
            _ => {}
        }
        Some(())
    }

    fn settle_list(&mut self, lists: &Lists, items: &mut Vec<Value>) -> Option<()> {
        let (min_len, max_len) = self.lengths(lists)?;
        items.truncate(max_len.unwrap_or(usize::MAX));
        if items.len() < min_len {
            let filler = lists.item.simplest().or_else(|| items.last().cloned())?;
            items.resize(min_len, filler);
        }
        items.iter_mut().try_for_each(|item| self.settle(&lists.item, item))?;
        if let Some(mut taken) = Taken::of(lists) {
            items.retain_mut(|item| taken.take(item) || taken.take_nearest(item, self).is_some());
        }
        (items.len() >= min_len).then_some(())
    }
}

impl Domain {
    /// Says whether any value in it depends on another.
    pub(in crate::sample) fn has_dependencies(&self) -> bool {
        self.has(&|domain| match domain {
            Self::Int(Ints { bounds, .. }) | Self::Float(Floats { bounds, .. }) => bounds.is_some(),
            Self::List(lists) => lists.bounds.is_some() || lists.unique.is_some(),
            Self::Copy(_) | Self::Except(_) => true,
            _ => false,
        })
    }
}
