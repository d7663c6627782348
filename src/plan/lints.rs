//! Warns about valid Gherkin that is probably a mistake, and that would not make a test fail.

use std::collections::HashSet;

use super::directives::TAGS;
use super::placeholder::uses;
use super::{Case, Shape};
use crate::diagnostic::{Problem, nearest};
use crate::feature::{Document, Tag};

const MAX_LINTS: usize = 20;

struct Lint {
    line: usize,
    cause: String,
    help: String,
}

/// Returns the warnings about `document`, whose cases are `cases`.
pub(crate) fn lints(document: &Document, cases: &[Case]) -> Vec<Problem> {
    let mut lints = Vec::new();
    if cases.is_empty() && document.feature.line > 0 {
        let cause = "this feature has no scenario";
        let help = "put a scenario's heading over its steps";
        lints.push(Lint { line: document.feature.line, cause: cause.into(), help: help.into() });
    }
    // All cases of one block share their tags and header, so only the first is checked.
    for block in cases.chunk_by(|a, b| a.innermost_line() == b.innermost_line()) {
        let case = &block[0];
        let tags = case.headings().flat_map(|heading| &heading.tags);
        let tags = tags.filter(|tag| case.heeds(tag));
        for lint in tags.filter_map(|tag| of_tag(tag, case)).chain(of_columns(case)) {
            if lints.len() < MAX_LINTS
                && !lints.iter().any(|it| it.line == lint.line && it.cause == lint.cause)
            {
                lints.push(lint);
            }
        }
    }
    let problem = |lint: Lint| document.source.problem(lint.line, lint.cause).help(lint.help);
    lints.into_iter().map(problem).collect()
}

impl Case {
    fn innermost_line(&self) -> usize {
        self.examples().map_or(&self.scenario().heading, |examples| &examples.heading).line
    }
}

/// Warns about a tag that ends in punctuation, or that looks like a misspelt built-in tag.
fn of_tag(tag: &Tag, case: &Case) -> Option<Lint> {
    let name = tag.name();
    let line = tag.line;
    if tag.text.ends_with([',', ';']) {
        let cause = format!("the punctuation is part of the tag `{}`", tag.text);
        return Some(Lint { line, cause, help: "separate tags with spaces alone".into() });
    }
    let squeezed = name.replace(['_', '-'], "");
    let ours = nearest(&squeezed, TAGS).filter(|ours| *ours != name)?;
    // A bare word such as `@command` may well be a tag of the team's own.
    let is_meant = squeezed.eq_ignore_ascii_case(ours)
        || tag.text.contains('(')
        || (ours == "property" && matches!(case.shape, Shape::NoRows { .. }));
    let cause = format!("`@{name}` is not one of the tags that change how a scenario runs");
    is_meant.then(|| Lint { line, cause, help: format!("did you mean `@{ours}`?") })
}

fn of_columns(case: &Case) -> Option<Lint> {
    let scenario = case.scenario();
    match case.shape {
        // Under a plain `Scenario:`, angle brackets are more likely markup.
        Shape::Plain if case.document.dialect.outlines.contains(&scenario.heading.keyword) => {
            Some(plain_text(case.bracketed().next()?, "add an Examples block".into()))
        }
        Shape::Row { .. } => repeated_column(case)
            .or_else(|| misspelt_placeholder(case))
            .or_else(|| rows_in_place_of_samples(case)),
        _ => None,
    }
}

fn rows_in_place_of_samples(case: &Case) -> Option<Lint> {
    let examples = case.examples()?;
    let is_tagged =
        examples.heading.tags.iter().any(|it| it.name() == "property" && case.heeds(it));
    let has_generators = examples.table[0].cells[..] != case.columns[..];
    (is_tagged || has_generators).then(|| Lint {
        line: examples.table[1].line,
        cause: "this `@property` block has rows, so only those run and nothing is sampled".into(),
        help: "move the rows to an Examples block of their own".into(),
    })
}

fn repeated_column(case: &Case) -> Option<Lint> {
    let mut seen = HashSet::new();
    let column = case.columns.iter().find(|column| !seen.insert(*column))?;
    let cause = format!("the column `{column}` is in the header twice, and only the first is used");
    Some(Lint { line: case.examples()?.table[0].line, cause, help: "rename one".into() })
}

fn misspelt_placeholder(case: &Case) -> Option<Lint> {
    let columns = || case.columns.iter().map(String::as_str);
    let mut seen: HashSet<_> = columns().collect();
    let strays: Vec<_> =
        case.bracketed().filter(|(_, name)| seen.insert(name)).take(MAX_LINTS).collect();
    if strays.is_empty() {
        return None;
    }
    let uses = uses(case.scenario(), &case.columns);
    let unused = || columns().zip(&uses).filter(|(_, uses)| **uses == 0).map(|(name, _)| name);
    strays.into_iter().find_map(|stray| {
        Some(plain_text(stray, format!("did you mean `<{}>`?", nearest(stray.1, unused())?)))
    })
}

fn plain_text((line, name): (usize, &str), help: String) -> Lint {
    Lint { line, cause: format!("`<{name}>` names no column, so it is plain text"), help }
}
