//! Explains a line that cannot stand where it does.
//!
//! Correction: the `gherkin` crate reports most errors on another line, and names no mend.

use super::dialect::{Dialect, Section};
use super::document::Source;
use super::line::{Line, SourceLine};
use super::typos;
use crate::diagnostic::Problem;

/// `section` is that of the last heading above `line`.
pub(super) fn problem(
    line: SourceLine,
    section: Option<Section>,
    follows_tags: bool,
    dialect: &Dialect,
    source: &Source,
) -> Problem {
    let feature = dialect.spell(Section::Feature);
    let scenario = dialect.spell(Section::Scenario);
    let examples = dialect.spell(Section::Examples);
    let rule = dialect.spell(Section::Rule);
    let expected = match section {
        None => format!("`{feature}:`, a tag or a comment"),
        _ if follows_tags => format!("`{scenario}:`, `{examples}:` or `{rule}:` after the tags"),
        Some(Section::Examples) => format!("a table row, `{examples}:` or `{scenario}:`"),
        Some(Section::Background) => format!("a step, `{scenario}:` or `{rule}:`"),
        _ => format!("a step, `{examples}:`, `{scenario}:` or `{rule}:`"),
    };
    let help = match (line.kind, typos::intended_keyword(line.raw.trim(), dialect)) {
        (Line::Heading { section: Section::Feature, .. }, _) => {
            "a file holds one feature; move this one to a file of its own".to_owned()
        }
        (Line::Heading { section: Section::Background, .. }, _) if section.is_some() => {
            "a feature or rule has one background, without tags, before its scenarios".into()
        }
        (Line::Row | Line::Fence(_), _) => {
            "a step takes at most one table and one doc string".to_owned()
        }
        (Line::Other, Some(keyword)) => format!("did you mean `{keyword}`?"),
        _ if section.is_none() => format!(
            "start with `{feature}:`; for another language, put `# language: CODE` before it"
        ),
        (Line::Other, None) => "to keep the line as a remark, start it with `#`".to_owned(),
        _ => "move or remove the line".to_owned(),
    };
    source.problem(line.number, format!("expected {expected}")).help(help)
}
