//! Describes which values of a counterexample matter, as table cells and as one sentence.

use crate::result::{WhatMatters, shown_in_a_cell as shown};

/// A longer value is left out of the sentence.
const MAX_LENGTH_IN_A_SENTENCE: usize = 40;

pub(super) struct ColumnEffect {
    pub name: String,
    /// The column's value in the minimal counterexample.
    pub minimal: String,
    /// How many other values it was run with.
    pub tried: usize,
    /// A column that is in no step may be only a rule of a grammar.
    pub is_in_a_step: bool,
    pub effect: Effect,
}

/// Which of the other values that were tried fail too.
pub(super) enum Effect {
    Any,
    /// None of them does.
    Only,
    /// Those of a range around the minimum do, and this many `elsewhere`.
    ///
    /// A side is open if no value beyond it was seen to pass.
    Range {
        from: String,
        to: String,
        is_open_below: bool,
        is_open_above: bool,
        elsewhere: usize,
    },
    /// These do, of a column that has few values.
    Also(Vec<String>),
    /// This many do, with no pattern that could be named.
    Some(usize),
}

/// `commands` is the length of the minimal sequence, if the property has commands.
pub(super) fn describe(columns: &[ColumnEffect], commands: Option<usize>) -> Option<WhatMatters> {
    let tried: usize = columns.iter().map(|column| column.tried).sum();
    if tried == 0 {
        return None;
    }
    let (mut free, binding): (Vec<_>, Vec<_>) =
        columns.iter().partition(|it| it.tried > 0 && matches!(it.effect, Effect::Any));
    free.retain(|column| column.is_in_a_step);
    let mut sentence = String::from("It fails");
    match commands {
        None | Some(0) => {}
        Some(1) => sentence += " after this command",
        Some(count) => sentence += &format!(" after these {count} commands"),
    }
    if !binding.is_empty() {
        sentence += &format!(" when {}", listed(binding.iter().map(|it| it.condition()), "and"));
    }
    if !free.is_empty() {
        let comma = if binding.is_empty() { "" } else { "," };
        let names = listed(free.iter().map(|column| column.subject()), "and");
        let verb = match (free.iter().all(|column| column.is_symbol()), free.len()) {
            (false, _) => "",
            (true, 1) => " is",
            (true, _) => " are",
        };
        sentence += &format!("{comma} whatever {names}{verb}");
    }
    if binding.iter().any(|column| column.has_unnamed_failures()) {
        sentence += ". Some other values fail too";
    }
    let values = if tried == 1 { "1 other value".into() } else { format!("{tried} other values") };
    let basis = match columns {
        [_] => format!("The column was tried with {values}."),
        _ => format!("Each column was varied alone, with {values} in all."),
    };
    Some(WhatMatters {
        sentence: sentence + ".",
        basis,
        cells: columns.iter().map(ColumnEffect::cell).collect(),
    })
}

impl ColumnEffect {
    /// Says whether its name is a symbol such as `n`, which takes no article.
    fn is_symbol(&self) -> bool {
        self.name.chars().count() <= 2
    }

    fn subject(&self) -> String {
        if self.is_symbol() { self.name.clone() } else { format!("the {}", self.name) }
    }

    fn cell(&self) -> String {
        match &self.effect {
            _ if self.tried == 0 => "(not varied)".into(),
            Effect::Any => "any".into(),
            Effect::Only => "only this".into(),
            Effect::Range { from, to, elsewhere: 0, .. } => format!("{from}..={to}"),
            Effect::Range { from, to, elsewhere, .. } => {
                format!("{from}..={to}, and {elsewhere} more")
            }
            Effect::Also(others) => self.with(others).collect::<Vec<_>>().join(", "),
            Effect::Some(count) => format!("this and {count} of {} others", self.tried),
        }
    }

    fn has_unnamed_failures(&self) -> bool {
        matches!(self.effect, Effect::Some(_) | Effect::Range { elsewhere: 1.., .. })
    }

    /// Returns a clause such as "the age is from 60 to 69".
    fn condition(&self) -> String {
        let values = match &self.effect {
            Effect::Any | Effect::Only | Effect::Some(_) => in_words(&self.minimal),
            Effect::Also(others) => listed(self.with(others), "or"),
            Effect::Range { from, to, is_open_below, is_open_above, .. } => {
                // An ordered value that is not a number is a date or a time.
                let is_number = from.parse::<f64>().is_ok();
                match (is_open_below, is_open_above) {
                    (_, true) => format!("{from} or {}", if is_number { "more" } else { "later" }),
                    (true, _) => format!("{to} or {}", if is_number { "less" } else { "earlier" }),
                    _ => format!("from {from} to {to}"),
                }
            }
        };
        format!("{} {} {values}", self.subject(), if self.is_plural() { "are" } else { "is" })
    }

    /// Says whether its name reads as an English plural, as `lines` does and `status` does not.
    fn is_plural(&self) -> bool {
        let stem = self.name.strip_suffix('s').filter(|_| !self.is_symbol());
        stem.is_some_and(|stem| !stem.ends_with(['s', 'u', 'i', 'a']))
    }

    /// Returns the minimal value, and then `others`.
    fn with<'a>(&'a self, others: &'a [String]) -> impl Iterator<Item = String> {
        std::iter::once(&self.minimal).chain(others).map(|value| shown(value))
    }
}

/// A long value, or one with fields, is easier to read in the table.
fn in_words(value: &str) -> String {
    let has_fields = value.trim_start_matches('[').starts_with("{\"");
    let is_plain = !has_fields && value.chars().count() <= MAX_LENGTH_IN_A_SENTENCE;
    if is_plain { shown(value) } else { "as in the counterexample".into() }
}

/// Joins `items` as in "a, b and c".
fn listed(items: impl Iterator<Item = String>, conjunction: &str) -> String {
    let mut items: Vec<_> = items.collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} {conjunction} {last}", items.join(", ")) }
}
