//! Inserts a counterexample into the text of its feature file, as an Examples row or a scenario.
//!
//! The rest of the file keeps its bytes, and the new lines copy its indentation and line endings.

use std::collections::BTreeMap;

use unicode_width::UnicodeWidthStr;

use crate::feature::{self, Document, Examples, Heading, Scenario, escape_cell};
use crate::plan::{Case, texts_of};
use crate::result::Regression;

/// A [`Regression`]'s text indents a scenario, a step and a table by this many spaces.
const DEPTHS: [usize; 3] = [2, 4, 6];

pub(super) struct Blessed {
    /// This is the new text of the file, or `None` if the file already has the regression.
    pub text: Option<String>,
    pub line: usize,
}

/// Adds `regression` to `file`, unless it is already there.
///
/// `file` is the text that is on disk now, which may have changed since `case` was read.
pub(super) fn with_regression(
    file: &str,
    case: &Case,
    regression: &Regression,
) -> Result<Blessed, String> {
    let before = parse(file, case)?;
    let index = outline(&before, case).ok_or("its outline is gone, or has other steps now")?;
    let own = &before.scenarios[index];
    // Trailing comments belong to whatever follows the outline, so the insertion goes before them.
    let is_own = |line: &usize| {
        !before.comments.contains(line) && !before.source.line(*line).trim().is_empty()
    };
    let last_line = own.heading.lines.clone().rfind(is_own).unwrap_or(own.heading.line);
    let indents = indents(&before, own, regression.is_scenario);
    let lines = regression.text.split('\n').map(|line| reindented(line, &indents));
    let text = inserted(file, last_line, std::iter::once(String::new()).chain(lines));
    let after = parse(&text, case)?;
    if let Some(tag) = inherited_tag(case).filter(|_| regression.is_scenario) {
        return Err(format!(
            "a scenario beside it would inherit `@{tag}`, and so be no plain scenario; move that \
             tag down to the outline"
        ));
    }
    let unreadable = "the file would not read as it should";
    if regression.is_scenario {
        let added = after.scenarios.get(index + 1).ok_or(unreadable)?;
        let is_duplicate = |old: &&Scenario| {
            old.rule == added.rule
                && old.examples.is_empty()
                && have_same_steps(old, added)
                && tags(&old.heading) == tags(&added.heading)
        };
        return Ok(match before.scenarios.iter().find(is_duplicate) {
            Some(old) => Blessed { text: None, line: old.heading.line },
            None => Blessed { text: Some(text), line: added.heading.line },
        });
    }
    let added = after.scenarios.get(index).and_then(|outline| outline.examples.last());
    let added = added.filter(|added| added.table.len() == 2).ok_or(unreadable)?;
    let alike = || own.examples.iter().filter(|old| tags(&old.heading) == tags(&added.heading));
    if let Some(line) = alike().find_map(|old| line_of_row(old, added)) {
        return Ok(Blessed { text: None, line });
    }
    let is_ours = |old: &&Examples| {
        old.heading.title.is_empty()
            && old.table.len() > 1
            && old.table[0].cells == added.table[0].cells
    };
    Ok(match alike().rfind(is_ours).and_then(|old| old.table.last()) {
        Some(last) => {
            let row = row_like(before.source.line(last.line), &added.table[1].cells);
            Blessed { text: Some(inserted(file, last.line, [row])), line: last.line + 1 }
        }
        None => Blessed { text: Some(text), line: added.table[1].line },
    })
}

/// Returns the name of a tag above the outline of `case` that makes each scenario a property.
fn inherited_tag(case: &Case) -> Option<&str> {
    let outer = case.headings().filter(|heading| heading.line < case.scenario().heading.line);
    let mut names = outer.flat_map(|heading| &heading.tags).map(|tag| tag.name());
    names.find(|name| matches!(*name, "property" | "commands"))
}

fn parse(text: &str, case: &Case) -> Result<Document, String> {
    let source =
        case.document.source.read_alike(case.document.source.path.clone(), text.to_owned());
    feature::parse(source)
        .map_err(|problem| format!("the file cannot be read: {}", problem.message))
}

/// Finds the outline of `case` in a file that may have been edited since.
///
/// The outline must have the same steps. If several do, the title, rule and order decide.
fn outline(document: &Document, case: &Case) -> Option<usize> {
    let own = case.scenario();
    let rule = |document: &Document, it: &Scenario| {
        it.rule.map(|at| document.rules[at].heading.title.clone())
    };
    let is_alike = |it: &Scenario| {
        have_same_steps(it, own) && it.examples.is_empty() == own.examples.is_empty()
    };
    let is_namesake = |document: &Document, it: &Scenario| {
        is_alike(it)
            && it.heading.title == own.heading.title
            && rule(document, it) == rule(&case.document, own)
    };
    let earlier =
        case.document.scenarios.iter().take_while(|it| it.heading.line < own.heading.line);
    let namesakes_before = earlier.filter(|it| is_namesake(&case.document, it)).count();
    let all = || document.scenarios.iter().enumerate();
    let namesake = all().filter(|(_, it)| is_namesake(document, it)).nth(namesakes_before);
    let mut alike = all().filter(|(_, it)| is_alike(it));
    let retitled = alike.next().filter(|_| alike.next().is_none());
    namesake.or(retitled).map(|(index, _)| index)
}

fn have_same_steps(a: &Scenario, b: &Scenario) -> bool {
    a.steps.len() == b.steps.len()
        && a.steps
            .iter()
            .zip(&b.steps)
            .all(|(a, b)| a.keyword == b.keyword && texts_of(a).eq(texts_of(b)))
}

fn tags(heading: &Heading) -> Vec<&str> {
    heading.tags.iter().map(|tag| tag.text.as_str()).collect()
}

/// Returns the line at which `old` has the one row of `added`, in any order of columns.
fn line_of_row(old: &Examples, added: &Examples) -> Option<usize> {
    let named = |block: &Examples, row: usize| -> BTreeMap<String, String> {
        block.table[0].cells.iter().cloned().zip(block.table[row].cells.iter().cloned()).collect()
    };
    let row = (1..old.table.len()).find(|row| named(old, *row) == named(added, 1))?;
    Some(old.table[row].line)
}

/// Returns the outline's own indentation for each of [`DEPTHS`].
fn indents(document: &Document, outline: &Scenario, is_scenario: bool) -> [String; 3] {
    let of = |line: usize| {
        let text = document.source.line(line);
        text[..text.len() - text.trim_start().len()].to_owned()
    };
    let scenario = of(outline.heading.line);
    let step = outline.steps.first().map_or(scenario.clone(), |step| of(step.line));
    let deeper = format!("{step}{}", step.strip_prefix(&scenario).unwrap_or("  "));
    let table = outline.steps.iter().find_map(|step| step.table.first()).map(|row| of(row.line));
    let block = outline.examples.iter().rfind(|examples| !examples.table.is_empty());
    match block.filter(|_| !is_scenario) {
        Some(block) => [scenario, of(block.heading.line), of(block.table[0].line)],
        None => [scenario, step, table.unwrap_or(deeper)],
    }
}

fn reindented(line: &str, indents: &[String]) -> String {
    let blanks = line.len() - line.trim_start_matches(' ').len();
    let Some(level) = DEPTHS.iter().rposition(|depth| *depth <= blanks) else { return line.into() };
    format!("{}{}", indents[level], &line[DEPTHS[level]..])
}

/// Writes `cells` with the indentation and the widths of the row `model`.
fn row_like(model: &str, cells: &[String]) -> String {
    let (indent, bars) = model.split_once('|').unwrap_or_default();
    let bars = bars.replace("\\\\", "..").replace("\\|", "..");
    let mut widths = bars.split('|').map(|cell| cell.width().saturating_sub(2));
    let mut row = format!("{indent}|");
    for (cell, _) in cells.iter().map(|cell| escape_cell(cell)) {
        let padding = widths.next().unwrap_or(0).saturating_sub(cell.width());
        row.push_str(&format!(" {cell}{:padding$} |", ""));
    }
    row
}

/// Returns `file` with `lines` inserted after line `number`, using that line's line ending.
fn inserted(file: &str, number: usize, lines: impl IntoIterator<Item = String>) -> String {
    let mut end = 0;
    let mut line_end = "\n";
    for passed in 0..number {
        let start =
            end + if passed > 0 && file[end..].starts_with(line_end) { line_end.len() } else { 0 };
        end = file[start..].find(['\r', '\n']).map_or(file.len(), |at| start + at);
        let ends = ["\r\n", "\r", "\n"].into_iter().find(|it| file[end..].starts_with(it));
        line_end = ends.unwrap_or(line_end);
    }
    let added: String = lines.into_iter().map(|line| format!("{line_end}{line}")).collect();
    format!("{}{added}{}", &file[..end], &file[end..])
}
