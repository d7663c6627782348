//! Gives each case the name of its trial. These names never change between releases.

use std::collections::hash_map::{Entry, HashMap};
use std::path::Path;

use super::case::{Case, Shape};
use crate::text::{StableHash, one_line, shorten};

const MAX_VALUE_CHARS: usize = 30;
const MAX_ROW_CHARS: usize = 80;
/// nextest passes a name as an argument, and libtest-mimic pads every name to the longest.
const MAX_NAME_CHARS: usize = 500;

/// Returns how the names of a file's trials start: `shop::till` for `shop/till.feature`.
///
/// What a name cannot hold is percent-escaped, so that two paths never share a prefix.
pub(crate) fn file_prefix(relative: &Path) -> String {
    let mut prefix = String::new();
    for component in relative.with_extension("").iter() {
        if !prefix.is_empty() {
            prefix.push_str("::");
        }
        for c in component.to_string_lossy().chars() {
            if c.is_control() || c == ':' || (matches!(c, '-' | ' ') && prefix.is_empty()) {
                prefix.push_str(&format!("%{:02X}", u32::from(c)));
            } else {
                prefix.push(c);
            }
        }
    }
    prefix
}

impl Case {
    /// Returns the trial's name after its file's prefix.
    pub fn local_name(&self) -> String {
        let label = self.label(" [property]");
        let name = match self.rule().map(|rule| &rule.heading.title) {
            Some(rule) if !rule.is_empty() => format!("{}::{label}", one_line(rule)),
            _ => label,
        };
        if name.len() > MAX_NAME_CHARS && name.chars().count() > MAX_NAME_CHARS {
            return format!(
                "{} #{}",
                shorten(&name, MAX_NAME_CHARS),
                StableHash::of([&name]).short_hex()
            );
        }
        name
    }

    /// Returns the title, then the row's values or `property_mark`, then the flags.
    pub fn label(&self, property_mark: &str) -> String {
        let mut label = self.title();
        if label.is_empty() {
            label.push_str("(untitled)");
        }
        match self.shape {
            Shape::Plain => {}
            Shape::Property { .. } => label.push_str(property_mark),
            Shape::NoRows { .. } => label.push_str(" [no rows]"),
            Shape::Row { .. } => label.push_str(&self.row_mark()),
        }
        if !self.flags.is_empty() {
            let flags = self.flags.iter().map(|(key, value)| format!("{key}={value}"));
            label.push_str(&format!(" [{}]", flags.collect::<Vec<_>>().join(", ")));
        }
        one_line(&label)
    }

    fn row_mark(&self) -> String {
        let cells = self.row().map_or(&[][..], |row| &row.cells);
        let pairs = self.columns.iter().zip(cells);
        let pairs =
            pairs.map(|(column, cell)| format!("{column}={}", shorten(cell, MAX_VALUE_CHARS)));
        let mark = shorten(&pairs.collect::<Vec<_>>().join(", "), MAX_ROW_CHARS);
        if mark.contains('…') {
            // Rows that differ only in what was cut keep their names when they are reordered.
            return format!(" [{mark} #{}]", StableHash::of(cells).short_hex());
        }
        format!(" [{mark}]")
    }
}

/// Numbers the repeats of a name.
#[derive(Default)]
pub(crate) struct UniqueNames {
    uses: HashMap<String, usize>,
}

impl UniqueNames {
    pub fn claim(&mut self, wanted: String, numbered: impl Fn(&str, usize) -> String) -> String {
        let mut name = wanted.clone();
        loop {
            if let Entry::Vacant(unused) = self.uses.entry(name.clone()) {
                unused.insert(1);
                return name;
            }
            let uses = self.uses.entry(wanted.clone()).or_default();
            *uses += 1;
            name = numbered(&wanted, *uses);
        }
    }
}
