//! What Gherkin allows but is most likely a slip that leaves a test green. Each is a warning.

use super::directives::TAGS;
use super::placeholder::{Piece, bracketed_names, pieces, texts_of};
use super::{Case, Shape};
use crate::diagnostic::{Problem, nearest};
use crate::feature::{Document, Tag};

/// Showing a warning costs a search for its line.
const MAX_LINTS: usize = 20;

struct Lint {
    line: usize,
    cause: String,
    help: String,
}

/// `cases` are all of `document`'s.
pub(crate) fn lints(document: &Document, cases: &[Case]) -> Vec<Problem> {
    let mut lints = Vec::new();
    if cases.is_empty() && document.feature.line > 0 {
        let (cause, help) =
            ("this feature has no scenario", "put a scenario's heading over its steps");
        lints.push(Lint { line: document.feature.line, cause: cause.into(), help: help.into() });
    }
    // The rows and variants of one block stand under the same tags and header.
    for block in cases.chunk_by(|a, b| a.innermost_line() == b.innermost_line()) {
        let case = &block[0];
        let tags = case.headings().flat_map(|heading| &heading.tags);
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

fn of_tag(tag: &Tag, case: &Case) -> Option<Lint> {
    let (name, line) = (tag.name(), tag.line);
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
    let (columns, scenario) = (&case.columns, case.scenario());
    let texts =
        || scenario.steps.iter().flat_map(|step| texts_of(step).map(|text| (step.line, text)));
    let stray = |is_typo: &dyn Fn(&str) -> bool| {
        texts().find_map(|(line, text)| {
            Some((line, bracketed_names(text).find(|name| is_typo(name))?))
        })
    };
    let as_text = |(line, name), help: String| Lint {
        line,
        cause: format!("`<{name}>` names no column, so it is plain text"),
        help,
    };
    match case.shape {
        // Under a plain `Scenario:`, angle brackets are more likely markup.
        Shape::Plain if case.document.dialect.outlines.contains(&scenario.heading.keyword) => {
            stray(&|_| true).map(|found| as_text(found, "add an Examples block".into()))
        }
        Shape::Row { .. } => columns.iter().enumerate().find_map(|(index, column)| {
            if columns[..index].contains(column) {
                let cause = format!(
                    "the column `{column}` is in the header twice, and only the first is used"
                );
                return Some(Lint {
                    line: case.examples()?.table[0].line,
                    cause,
                    help: "rename one".into(),
                });
            }
            let found = stray(&|name| {
                !columns.iter().any(|it| it == name) && nearest(name, [column.as_str()]).is_some()
            })?;
            let is_used =
                texts().any(|(_, text)| pieces(text, columns).contains(&Piece::Column(index)));
            (!is_used).then(|| as_text(found, format!("did you mean `<{column}>`?")))
        }),
        _ => None,
    }
}
