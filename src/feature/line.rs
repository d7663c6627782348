//! Tells what one line of a feature file is, by itself.

use super::dialect::{Dialect, Keyword, Section};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Line<'a> {
    Blank,
    Comment,
    Tags,
    Row,
    Fence(&'static str),
    Heading { section: Section, spelling: &'static str, title: &'a str },
    Step { keyword: Keyword, spelling: &'static str, text: &'a str },
    Other,
}

#[derive(Clone, Copy)]
pub(super) struct SourceLine<'a> {
    pub number: usize,
    pub raw: &'a str,
    pub kind: Line<'a>,
}

impl SourceLine<'_> {
    pub fn is_step(&self) -> bool {
        matches!(self.kind, Line::Step { .. })
    }
}

/// Tells what the trimmed line `text` is.
///
/// Correction: the `gherkin` crate takes only spaces and tabs for indentation, and none before a
/// tagged feature. So it gets trimmed lines too.
pub(super) fn classify<'a>(text: &'a str, dialect: &Dialect) -> Line<'a> {
    match text.as_bytes() {
        [] => return Line::Blank,
        [b'#', ..] => return Line::Comment,
        [b'@', ..] => return Line::Tags,
        [b'|', ..] => return Line::Row,
        [b'"', b'"', b'"', ..] => return Line::Fence("\"\"\""),
        [b'`', b'`', b'`', ..] => return Line::Fence("```"),
        _ => {}
    }
    for &(spelling, section) in &dialect.sections {
        if let Some(title) = text.strip_prefix(spelling).and_then(|rest| rest.strip_prefix(':')) {
            return Line::Heading { section, spelling, title: title.trim_start() };
        }
    }
    for &(spelling, keyword) in &dialect.steps {
        if let Some(text) = after_step_keyword(text, spelling) {
            return Line::Step { keyword, spelling, text };
        }
    }
    Line::Other
}

fn after_step_keyword<'a>(text: &'a str, spelling: &str) -> Option<&'a str> {
    let word = spelling.trim_ascii_end();
    let rest = text.strip_prefix(word)?;
    let step = rest.trim_start();
    let is_apart = rest.is_empty() || step.len() < rest.len();
    (is_apart || word.len() == spelling.len()).then_some(step)
}

/// Returns the code in a `# language: xx` comment.
pub(super) fn language(comment: &str) -> Option<&str> {
    let (key, code) = comment.strip_prefix('#')?.split_once(':')?;
    let code = code.trim();
    let is_code = code.chars().all(|c| c.is_ascii_alphabetic() || c == '-' || c == '_');
    (key.trim().eq_ignore_ascii_case("language") && is_code && !code.is_empty()).then_some(code)
}

/// Returns the tags on a line with their columns, or else the first word that is not a tag.
pub(super) fn tags(line: &str) -> Result<Vec<(String, usize)>, &str> {
    let mut found = Vec::new();
    let mut rest = line.trim_start();
    // `column` is that of the offset `counted`, so that no character is counted twice.
    let mut counted = 0;
    let mut column = 1;
    while !rest.is_empty() && !rest.starts_with('#') {
        let Some(body) = rest.strip_prefix('@') else {
            return Err(rest.split_whitespace().next().unwrap_or(rest));
        };
        let (name, after) = body.split_at(word_end(body, &['@', '(']));
        let (arguments, after) = split_arguments(after.trim_start()).unwrap_or(("", after));
        let (tail, after) = after.split_at(word_end(after, &['@']));
        let start = line.len() - rest.len();
        column += line[counted..start].chars().count();
        counted = start;
        found.push((format!("@{name}{arguments}{tail}"), column));
        rest = after.trim_start();
    }
    Ok(found)
}

fn word_end(text: &str, stops: &[char]) -> usize {
    text.find(|c: char| c.is_whitespace() || stops.contains(&c)).unwrap_or(text.len())
}

/// Splits `(a, b) rest` after the parenthesis that closes the first.
pub(super) fn split_arguments(text: &str) -> Option<(&str, &str)> {
    let mut depth = 1;
    for (index, c) in text.strip_prefix('(')?.char_indices() {
        depth += i32::from(c == '(') - i32::from(c == ')');
        if depth == 0 {
            return Some(text.split_at(index + 2));
        }
    }
    None
}
