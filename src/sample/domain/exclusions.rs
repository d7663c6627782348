//! Values that a domain must not give: those that `except` names, and repeats in a unique list.
//!
//! What is excluded may depend on other columns, so it is checked along with their bounds, in a
//! [`Scope`]. An excluded integer is moved to the nearest free one. Without that, shrinking could
//! not lower one of two values past the other.

use std::collections::HashSet;

use super::{Domain, Form, Ints, Lists, Scope, Spelling, Value};
use crate::text::json::{self, cell_text};

/// This many integers beside an excluded one are tried in its place.
const MAX_NEIGHBOURS: usize = 64;

/// The values of `of` that are none of the `others`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Except {
    pub of: Domain,
    pub others: Vec<Domain>,
}

impl Except {
    pub(in crate::sample) fn excludes(&self, value: &Value, scope: &Scope) -> bool {
        let text = self.of.text(value);
        let is_number = self.of.resolved().is_number();
        // A number has several spellings, such as `0`, `0.0` and `-0.0`.
        let is_it = |other: &str| {
            other == text || (is_number && self.of.read(other).as_ref() == Some(value))
        };
        self.others.iter().any(|other| gives(other, &text, &is_it, scope))
    }

    pub(super) fn settle(&self, value: &mut Value, scope: &mut Scope) -> Option<()> {
        scope.settle(&self.of, value)?;
        if self.excludes(value, scope) {
            let mut others = neighbours(&self.of, value, scope).take(MAX_NEIGHBOURS);
            *value = others.find(|other| !self.excludes(other, scope))?;
        }
        Some(())
    }
}

/// Says whether `domain` can give `text`. `is_it` says whether another text means the same.
fn gives(domain: &Domain, text: &str, is_it: &dyn Fn(&str) -> bool, scope: &Scope) -> bool {
    let settled = |mut value| scope.clone().settle(domain, &mut value).map(|()| value);
    match domain {
        Domain::Int(Ints { spelling: Spelling::Words { words, .. }, .. }) => {
            words.iter().any(|word| is_it(word))
        }
        Domain::Copy(reference) => match scope.look_up(reference) {
            Some(known) if reference.is_element => {
                json::items(&known.text).into_iter().flatten().any(|item| is_it(&cell_text(item)))
            }
            known => known.is_some_and(|known| is_it(&known.text)),
        },
        Domain::Variant(variants) if variants.form == Form::Either => {
            variants.rows.iter().any(|row| match &row[..] {
                [field] => gives(&field.domain, text, is_it, scope),
                _ => text.is_empty(),
            })
        }
        // A text that holds another column cannot be read, but it can be written.
        _ if domain.has(&|part| matches!(part, Domain::Copy(_))) => {
            domain.simplest().and_then(settled).is_some_and(|value| is_it(&domain.text(&value)))
        }
        _ => domain.read(text).is_some_and(|value| settled(value.clone()) == Some(value)),
    }
}

/// Returns the other values of `domain`, the nearest to `value` first, if they are integers.
fn neighbours(
    domain: &Domain,
    value: &Value,
    scope: &Scope,
) -> impl Iterator<Item = Value> + use<> {
    let start = match (domain.resolved(), value) {
        (Domain::Int(ints), &Value::Int(int)) => scope.ints(ints).map(|ints| (int, ints)),
        _ => None,
    };
    start.into_iter().flat_map(move |(int, Ints { min, max, .. })| {
        let at = move |distance: i128| {
            let both = [int.checked_add(distance), int.checked_sub(distance)];
            both.map(|other| other.filter(|other| (min..=max).contains(other)))
        };
        let pairs = (1..).map(at).take_while(|both| *both != [None, None]);
        pairs.flatten().flatten().map(Value::Int)
    })
}

/// What no two items of a list may share.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::sample) enum Unique {
    Items,
    /// The items are rows, and this is the index of the field.
    Field(usize),
}

impl Unique {
    /// Returns the domain of what must differ, given that of the items.
    pub fn key_domain(self, item: &Domain) -> &Domain {
        match (self, item.resolved()) {
            (Self::Field(index), Domain::Variant(row)) => &row.rows[0][index].domain,
            _ => item,
        }
    }

    fn path(&self) -> &[usize] {
        if let Self::Field(index) = self { std::slice::from_ref(index) } else { &[] }
    }

    fn key(self, domain: &Domain, value: &Value) -> String {
        match (self, value) {
            // The two zeros are equal, although they are written differently.
            (_, Value::Float(float)) if *float == 0.0 => "0".into(),
            (Self::Items, _) => domain.json(value),
            (Self::Field(_), _) => domain.text(value),
        }
    }
}

/// The items that a unique list has so far.
pub(in crate::sample) struct Taken<'a> {
    unique: Unique,
    item: &'a Domain,
    keys: HashSet<String>,
}

impl<'a> Taken<'a> {
    /// Returns `None` if the list may repeat its items.
    pub fn of(lists: &'a Lists) -> Option<Self> {
        Some(Self { unique: lists.unique?, item: &lists.item, keys: HashSet::new() })
    }

    /// Takes `item`, and says whether it was free.
    pub fn take(&mut self, item: &Value) -> bool {
        let domain = self.unique.key_domain(self.item);
        let key = item.at(self.unique.path()).map(|value| self.unique.key(domain, value));
        key.is_some_and(|key| self.keys.insert(key))
    }

    /// Changes `item` to the nearest one that is free, if its key is an integer, and takes that.
    pub fn take_nearest(&mut self, item: &mut Value, scope: &mut Scope) -> Option<()> {
        let unique = self.unique;
        let nearest = neighbours(unique.key_domain(self.item), item.at(unique.path())?, scope);
        nearest.take(MAX_NEIGHBOURS).find_map(|other| {
            *item.at_mut(unique.path())? = other;
            scope.settle(self.item, item)?;
            self.take(item).then_some(())
        })
    }
}
