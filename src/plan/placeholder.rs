//! Finds the `<column>` placeholders of an outline, and fills them with values.

use std::sync::Arc;

use super::{Case, PoolReference, Shape};
use crate::feature::{Scenario, Step};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Piece<'a> {
    Text(&'a str),
    Column(usize),
}

/// Cuts `text` at its placeholders. A `<word>` that names no column is text.
pub(crate) fn pieces<'a>(text: &'a str, columns: &[String]) -> Vec<Piece<'a>> {
    let mut pieces = Vec::new();
    let mut done = 0;
    for (start, _) in text.match_indices('<') {
        if start >= done
            && let Some(column) = column_named(&text[start + 1..], columns)
        {
            pieces.extend([Piece::Text(&text[done..start]), Piece::Column(column)]);
            done = start + columns[column].len() + 2;
        }
    }
    pieces.push(Piece::Text(&text[done..]));
    pieces
}

/// Returns the column whose name, followed by `>`, `inside` starts with.
fn column_named(inside: &str, columns: &[String]) -> Option<usize> {
    let is_named = |name: &String| inside.strip_prefix(name).is_some_and(|it| it.starts_with('>'));
    columns.iter().position(is_named)
}

/// Counts how often each column stands in the title and the steps of `scenario`.
pub(super) fn uses(scenario: &Scenario, columns: &[String]) -> Vec<usize> {
    let mut uses = vec![0; columns.len()];
    let texts = scenario.steps.iter().flat_map(texts_of).chain([&scenario.heading.title]);
    for piece in texts.flat_map(|text| pieces(text, columns)) {
        if let Piece::Column(column) = piece {
            uses[column] += 1;
        }
    }
    uses
}

/// Puts `values` in place of the placeholders. A value is never searched for placeholders itself.
pub(crate) fn fill(text: &str, columns: &[String], values: &[String]) -> String {
    if columns.is_empty() {
        return text.to_owned();
    }
    let text_of = |piece| match piece {
        Piece::Text(text) => text,
        Piece::Column(column) => values[column].as_str(),
    };
    pieces(text, columns).into_iter().map(text_of).collect()
}

pub(crate) fn fill_step(step: &Step, columns: &[String], values: &[String]) -> Step {
    let mut step = step.clone();
    let cells = step.table.iter_mut().flat_map(|row| &mut row.cells);
    let doc = step.doc.iter_mut().flat_map(|doc| [Some(&mut doc.content), doc.media_type.as_mut()]);
    for text in cells.chain(doc.flatten()).chain([&mut step.text]) {
        *text = fill(text, columns, values);
    }
    step
}

/// Returns every text of `step` that may hold a placeholder, the step's own line first.
pub(crate) fn texts_of(step: &Step) -> impl Iterator<Item = &String> {
    let cells = step.table.iter().flat_map(|row| &row.cells);
    let doc = step.doc.iter().flat_map(|doc| [Some(&doc.content), doc.media_type.as_ref()]);
    std::iter::once(&step.text).chain(cells).chain(doc.flatten())
}

impl Case {
    /// Returns its columns, and after them one for each field that a step names, as `<line.sku>`.
    pub(super) fn columns_with_fields(&self) -> Arc<[String]> {
        let mut columns = self.columns.to_vec();
        for (_, name) in self.bracketed() {
            let is_owner =
                |column: &String| name.strip_prefix(column).is_some_and(|it| it.starts_with('.'));
            if self.columns.iter().any(is_owner) && !columns.iter().any(|column| column == name) {
                columns.push(name.to_owned());
            }
        }
        columns.into()
    }

    /// Says whether `step`, which is one of its own, runs as it reads. No sample and no pool fills it.
    pub fn has_final_text(&self, step: &Step) -> bool {
        matches!(self.shape, Shape::Plain | Shape::Row { .. })
            && PoolReference::all_in(step).is_empty()
    }

    /// Returns the words of its steps that look like placeholders, each with its step's line.
    pub(super) fn bracketed(&self) -> impl Iterator<Item = (usize, &str)> {
        self.scenario().steps.iter().flat_map(|step| {
            texts_of(step).flat_map(|text| bracketed_names(text)).map(|name| (step.line, name))
        })
    }
}

/// Returns the words in angle brackets that look like the placeholders of columns.
pub(crate) fn bracketed_names(text: &str) -> impl Iterator<Item = &str> {
    let is_name = |name: &&str| name.starts_with(char::is_alphabetic) && !name.contains('=');
    in_brackets(text).filter(is_name).filter(|name| PoolReference::parse(name).is_none())
}

pub(super) fn in_brackets(text: &str) -> impl Iterator<Item = &str> {
    text.split('<').skip(1).filter_map(|rest| Some(rest.split_once('>')?.0))
}
