//! Shows how a list of rows differs from a step's table.
//!
//! Each cell, expected or found, gets a key that is equal for all spellings of its value. Rows are
//! matched by their keys. A missing row and an extra one that mostly agree count as one changed row.

use std::collections::{HashMap, VecDeque};

use serde::Serialize;
use similar::DiffTag;

use super::json::ExactJson;
use super::{MAX_SHOWN_LINES, Shown, around_differences, diff, differ_only_in_blanks, number};
use crate::diagnostic::nearest;
use crate::feature::escape_cell;
use crate::text::{aligned, shorten};

/// A cell that is the same on both sides is cut to this length.
const MAX_UNCHANGED_CHARS: usize = 40;

#[derive(Clone, Copy, PartialEq)]
pub(in crate::step) enum Order {
    Counts,
    IsFree,
}

/// The rows of one side, with the cells of the table's columns alone.
struct Side {
    texts: Vec<Vec<String>>,
    keys: Vec<Vec<String>>,
}

/// One line of the diff, with the indices of its rows.
#[derive(Clone, Copy)]
enum RowChange {
    Same { expected: usize },
    Changed { expected: usize, actual: usize },
    Missing { expected: usize },
    Extra { actual: usize },
}

/// `table` has its header first.
pub(in crate::step) fn row_differences(
    table: &[Vec<String>],
    rows: impl Serialize,
    order: Order,
) -> Option<String> {
    match serde_json::to_string(&rows).and_then(|json| ExactJson::parse(&json)) {
        Ok(ExactJson::List(rows)) => differences(table, rows, order),
        Ok(other) => {
            let found = shorten(&other.to_string(), MAX_UNCHANGED_CHARS);
            Some(format!("a table is compared with a list of rows, but this is {found}"))
        }
        Err(error) => Some(format!("the rows cannot be serialised: {error}")),
    }
}

fn differences(table: &[Vec<String>], rows: Vec<ExactJson>, order: Order) -> Option<String> {
    let (header, body) = table.split_first()?;
    let values: Vec<_> = rows.iter().map(|row| cells_of(row, header)).collect();
    let readings: Vec<_> = (0..header.len()).map(|it| Reading::of(it, body, &values)).collect();
    let expected = Side::new(body.to_vec(), &readings);
    let texts = values.iter().map(|row| row.iter().copied().map(cell_text).collect());
    let actual = Side::new(texts.collect(), &readings);
    if expected.keys == actual.keys {
        return None;
    }
    let unordered = unordered_changes(&expected, &actual);
    let are_same_rows = unordered.iter().all(|change| matches!(change, RowChange::Same { .. }));
    let changes = match order {
        Order::IsFree if are_same_rows => return None,
        Order::IsFree => unordered,
        Order::Counts => ordered_changes(&expected, &actual, are_same_rows),
    };
    let mut lines = vec![summary(&changes)];
    lines.extend(blank_notes(&changes, header, &expected, &actual));
    lines.extend(unknown_columns(header, &rows));
    if are_same_rows {
        lines.push("only the order differs; `compare_unordered` would pass".into());
    }
    lines.splice(1..1, table_lines(changes, header, &expected, &actual));
    Some(lines.join("\n"))
}

/// A struct or a map gives its cells by name, a list or a tuple by position.
fn cells_of<'a>(row: &'a ExactJson, header: &[String]) -> Vec<&'a ExactJson> {
    let cell = |(column, name)| match row {
        ExactJson::Object(fields) => fields.get(name),
        ExactJson::List(items) => items.get(column),
        single => (column == 0).then_some(single),
    };
    header.iter().enumerate().map(|it| cell(it).unwrap_or(&ExactJson::Null)).collect()
}

fn cell_text(value: &ExactJson) -> String {
    match value {
        ExactJson::Null => String::new(),
        ExactJson::Text(text) => text.clone(),
        other => other.to_string(),
    }
}

/// How the cells of one column are compared.
#[derive(Clone, Copy)]
enum Reading {
    /// Decimal types serialise as strings, so a string that is a number is read as one.
    NumbersByValue,
    /// Strings such as the postcode `01234` are identifiers, in which every digit counts.
    AsText,
    AsJson,
}

impl Reading {
    fn of(column: usize, expected: &[Vec<String>], actual: &[Vec<&ExactJson>]) -> Self {
        let values = || actual.iter().map(|row| row[column]);
        if values().any(|value| matches!(value, ExactJson::List(_) | ExactJson::Object(_))) {
            return Self::AsJson;
        }
        let strings = || {
            values().filter_map(|it| if let ExactJson::Text(text) = it { Some(text) } else { None })
        };
        let is_padded = |text: &String| matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..]);
        let mut all = strings().chain(expected.iter().map(|row| &row[column]));
        match strings().next().is_some() && all.any(is_padded) {
            true => Self::AsText,
            false => Self::NumbersByValue,
        }
    }

    fn key(self, text: &str) -> String {
        let key = match self {
            Self::NumbersByValue => number::canonical(text),
            Self::AsText => None,
            Self::AsJson => ExactJson::parse(text).ok().map(|value| value.canonical()),
        };
        key.unwrap_or_else(|| text.to_owned())
    }
}

impl Side {
    fn new(texts: Vec<Vec<String>>, readings: &[Reading]) -> Self {
        let keys =
            |row: &Vec<String>| row.iter().zip(readings).map(|(it, by)| by.key(it)).collect();
        Self { keys: texts.iter().map(keys).collect(), texts }
    }
}

fn ordered_changes(expected: &Side, actual: &Side, are_only_moved: bool) -> Vec<RowChange> {
    let mut changes = Vec::new();
    for operation in diff(&expected.keys, &actual.keys) {
        let (tag, old, new) = operation.as_tag_tuple();
        if tag == DiffTag::Equal {
            changes.extend(old.map(|expected| RowChange::Same { expected }));
            continue;
        }
        let mut extra: Vec<_> = new.collect();
        for row in old {
            changes.push(match are_only_moved {
                true => RowChange::Missing { expected: row },
                false => changed_or_missing(row, &mut extra, expected, actual),
            });
        }
        changes.extend(extra.into_iter().map(|actual| RowChange::Extra { actual }));
    }
    changes
}

fn unordered_changes(expected: &Side, actual: &Side) -> Vec<RowChange> {
    let mut unmatched: HashMap<_, VecDeque<_>> = HashMap::new();
    for (row, keys) in actual.keys.iter().enumerate() {
        unmatched.entry(keys).or_default().push_back(row);
    }
    let take = |keys| unmatched.get_mut(keys).and_then(VecDeque::pop_front).is_some();
    let are_found: Vec<_> = expected.keys.iter().map(take).collect();
    let mut extra: Vec<_> = unmatched.into_values().flatten().collect();
    extra.sort_unstable();
    let change = |(row, is_found)| match is_found {
        true => RowChange::Same { expected: row },
        false => changed_or_missing(row, &mut extra, expected, actual),
    };
    let mut changes: Vec<_> = are_found.into_iter().enumerate().map(change).collect();
    changes.extend(extra.into_iter().map(|actual| RowChange::Extra { actual }));
    changes
}

/// Takes from `extra` the row most like the expected `row`, if half of their cells agree.
fn changed_or_missing(
    row: usize,
    extra: &mut Vec<usize>,
    expected: &Side,
    actual: &Side,
) -> RowChange {
    let columns = expected.keys[row].len();
    let likeness = |other: usize| {
        let agrees = |&column: &usize| {
            expected.keys[row][column] == actual.keys[other][column]
                || differ_only_in_blanks(&expected.texts[row][column], &actual.texts[other][column])
        };
        (0..columns).filter(agrees).count()
    };
    let candidates = extra.iter().take(MAX_SHOWN_LINES).enumerate().rev();
    let best = candidates.map(|(at, other)| (at, likeness(*other))).max_by_key(|(_, it)| *it);
    match best.filter(|(_, likeness)| likeness * 2 >= columns) {
        Some((at, _)) => RowChange::Changed { expected: row, actual: extra.remove(at) },
        None => RowChange::Missing { expected: row },
    }
}

impl RowChange {
    fn label(self) -> &'static str {
        match self {
            Self::Same { .. } => "",
            Self::Changed { .. } => "~ changed",
            Self::Missing { .. } => "- missing",
            Self::Extra { .. } => "+ extra",
        }
    }
}

fn summary(changes: &[RowChange]) -> String {
    let mut counts = [(0, "changed (expected → found)"), (0, "missing"), (0, "extra")];
    for change in changes {
        match change {
            RowChange::Same { .. } => {}
            RowChange::Changed { .. } => counts[0].0 += 1,
            RowChange::Missing { .. } => counts[1].0 += 1,
            RowChange::Extra { .. } => counts[2].0 += 1,
        }
    }
    let parts = counts.iter().filter(|(count, _)| *count > 0);
    let parts: Vec<_> = parts.map(|(count, word)| format!("{count} {word}")).collect();
    format!("the rows differ from the table: {}", parts.join(", "))
}

fn table_lines(
    changes: Vec<RowChange>,
    header: &[String],
    expected: &Side,
    actual: &Side,
) -> Vec<String> {
    let short = |text: &String| shorten(&escape_cell(text).0, MAX_UNCHANGED_CHARS);
    let cells = |change| match change {
        RowChange::Same { expected: row } => expected.texts[row].iter().map(short).collect(),
        RowChange::Missing { expected: row } => expected.texts[row].iter().map(spelled).collect(),
        RowChange::Extra { actual: row } => actual.texts[row].iter().map(spelled).collect(),
        RowChange::Changed { expected: row, actual: other } => {
            let cell = |column: usize| {
                let (old, new) = (&expected.texts[row][column], &actual.texts[other][column]);
                if expected.keys[row][column] == actual.keys[other][column] {
                    short(old)
                } else if old.is_empty() || new.is_empty() || differ_only_in_blanks(old, new) {
                    format!("{old:?} → {new:?}")
                } else {
                    format!("{} → {}", spelled(old), spelled(new))
                }
            };
            (0..header.len()).map(cell).collect()
        }
    };
    let labelled = |label: &str, cells: Vec<String>| [vec![label.to_owned()], cells].concat();
    let mut rows = vec![labelled("", header.iter().map(short).collect())];
    for shown in around_differences(changes, |it| !matches!(it, RowChange::Same { .. })) {
        rows.push(match shown {
            Shown::Line(change) => labelled(change.label(), cells(change)),
            Shown::Gap(count) => {
                labelled(&format!("… {count} more"), vec![String::new(); header.len()])
            }
        });
    }
    aligned(&rows, " | ").into_iter().map(|line| format!("{line} |")).collect()
}

/// Returns `text` as it is typed in a cell, or in quotes if no cell can hold it.
fn spelled(text: &String) -> String {
    match escape_cell(text) {
        (typed, true) => typed,
        (_, false) => format!("{text:?}"),
    }
}

/// Names the columns in which a changed cell differs only in its blanks.
fn blank_notes(
    changes: &[RowChange],
    header: &[String],
    expected: &Side,
    actual: &Side,
) -> Vec<String> {
    let note = |(column, name): (usize, &String)| {
        let row = changes.iter().find_map(|change| match *change {
            RowChange::Changed { expected: row, actual: other } => {
                differ_only_in_blanks(&expected.texts[row][column], &actual.texts[other][column])
                    .then_some(row + 1)
            }
            _ => None,
        })?;
        Some(format!("row {row}, column `{name}`: only blanks differ"))
    };
    header.iter().enumerate().filter_map(note).collect()
}

/// Names the columns that no row has a field for.
fn unknown_columns(header: &[String], rows: &[ExactJson]) -> Vec<String> {
    let objects = rows.iter().filter_map(|row| match row {
        ExactJson::Object(fields) => Some(fields),
        _ => None,
    });
    let mut known: Vec<_> = objects.flat_map(|fields| fields.keys().map(String::as_str)).collect();
    known.sort_unstable();
    known.dedup();
    let unknown = header.iter().filter(|name| !known.is_empty() && !known.contains(&name.as_str()));
    let note = |name: &String| match nearest(name, known.iter().copied()) {
        Some(meant) => format!("no row has a field `{name}`; did you mean `{meant}`?"),
        None => format!("no row has a field `{name}`; the fields are {}", known.join(", ")),
    };
    unknown.map(note).collect()
}
