//! `<column>` placeholders.

use crate::feature::Step;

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
        let inside = &text[start + 1..];
        let is_named = |name: &String| {
            inside.strip_prefix(name.as_str()).is_some_and(|rest| rest.starts_with('>'))
        };
        if let Some(column) = columns.iter().position(is_named).filter(|_| start >= done) {
            pieces.extend([Piece::Text(&text[done..start]), Piece::Column(column)]);
            done = start + columns[column].len() + 2;
        }
    }
    pieces.push(Piece::Text(&text[done..]));
    pieces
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

/// Every text of `step` that may hold a placeholder, the step's own line first.
pub(crate) fn texts_of(step: &Step) -> impl Iterator<Item = &String> {
    let cells = step.table.iter().flat_map(|row| &row.cells);
    let doc = step.doc.iter().flat_map(|doc| [Some(&doc.content), doc.media_type.as_ref()]);
    std::iter::once(&step.text).chain(cells).chain(doc.flatten())
}

/// The words in angle brackets that look like placeholders.
pub(crate) fn bracketed_names(text: &str) -> impl Iterator<Item = &str> {
    let names = text.split('<').skip(1).filter_map(|rest| Some(rest.split_once('>')?.0));
    names.filter(|name| name.starts_with(char::is_alphabetic) && !name.contains('='))
}
