//! A rule is a generator that others name, so that generators form a grammar and may recurse.

use std::fmt;
use std::sync::{Arc, OnceLock};

use super::{Domain, Field, Variants};

/// A recursive rule holds itself, so it is never freed. It is small, and is built once for a
/// property.
#[derive(Clone, Default)]
pub(crate) struct Rule(Arc<OnceLock<Definition>>);

struct Definition {
    body: Domain,
    /// A value has recursive rules nested at least this deep. It is 0 if the rule cannot recurse.
    height: usize,
}

impl Rule {
    /// Gives each rule its body. Fails with the index of a rule that has no finite value.
    pub(in crate::sample) fn define_all(rules: Vec<(Self, Domain)>) -> Result<(), usize> {
        let mut open: Vec<_> = rules.into_iter().enumerate().collect();
        // A rule that names only rules which cannot recurse cannot recurse either.
        let is_finite = |rule: &Self| rule.0.get().is_some_and(|it| it.height == 0);
        while Self::define_some(&mut open, |body| body.rules().all(is_finite).then_some(0)) {}
        // Each round then defines the rules that can end with those of the rounds before.
        while Self::define_some(&mut open, |body| body.height().checked_add(1)) {}
        // A rule that only names an endless one is not to blame, so a circle is looked for.
        let Some(mut blamed) = open.first() else { return Ok(()) };
        for _ in 0..open.len() {
            let (_, (_, body)) = blamed;
            let named = open.iter().find(|(_, (rule, _))| body.rules().any(|it| it == rule));
            blamed = named.unwrap_or(blamed);
        }
        Err(blamed.0)
    }

    /// Defines the `open` rules for which `height` has an answer, and says whether there were any.
    fn define_some(
        open: &mut Vec<(usize, (Self, Domain))>,
        height: impl Fn(&Domain) -> Option<usize>,
    ) -> bool {
        let heights: Vec<_> = open.iter().map(|(_, (_, body))| height(body)).collect();
        for ((index, (rule, body)), height) in std::mem::take(open).into_iter().zip(&heights) {
            match *height {
                Some(height) => drop(rule.0.set(Definition { body, height })),
                None => open.push((index, (rule, body))),
            }
        }
        open.len() < heights.len()
    }

    /// Returns `None` while the header is still being built.
    pub(in crate::sample) fn body(&self) -> Option<&Domain> {
        self.0.get().map(|definition| &definition.body)
    }

    /// Says whether its values can be nested to any depth.
    pub(in crate::sample) fn is_recursive(&self) -> bool {
        self.height() > 0
    }

    fn height(&self) -> usize {
        self.0.get().map_or(usize::MAX, |definition| definition.height)
    }

    /// Returns a number that no other rule has.
    pub(in crate::sample) fn id(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Rule")
    }
}

impl Domain {
    /// Returns the rules that it names itself, and not those that they name.
    pub(in crate::sample) fn rules(&self) -> impl Iterator<Item = &Rule> {
        let all = self.walk(|_| false).into_iter();
        all.filter_map(|domain| if let Self::Rule(rule) = domain { Some(rule) } else { None })
    }

    /// Says whether its values can hold those of a recursive rule.
    pub(in crate::sample) fn is_recursive(&self) -> bool {
        match self {
            Self::Rule(rule) => rule.is_recursive(),
            Self::List(lists) => lists.item.is_recursive(),
            Self::Variant(it) => it.rows.iter().flatten().any(|field| field.domain.is_recursive()),
            Self::Except(except) => except.of.is_recursive(),
            _ => false,
        }
    }

    /// Returns how deep recursive rules are nested, at the least, in one of its values.
    fn height(&self) -> usize {
        match self {
            Self::Rule(rule) => rule.height(),
            Self::List(lists) if lists.min_len > 0 => lists.item.height(),
            Self::Variant(it) => it.rows.iter().map(|row| height_of(row)).min().unwrap_or(0),
            Self::Except(except) => except.of.height(),
            _ => 0,
        }
    }
}

fn height_of(row: &[Field]) -> usize {
    row.iter().map(|field| field.domain.height()).max().unwrap_or(0)
}

impl Variants {
    /// Returns the rows that end soonest. Whoever always takes one of these comes to an end.
    pub(in crate::sample) fn lowest_rows(&self) -> Vec<usize> {
        let heights: Vec<_> = self.rows.iter().map(|row| height_of(row)).collect();
        let lowest = heights.iter().min();
        (0..heights.len()).filter(|row| heights.get(*row) == lowest).collect()
    }
}
