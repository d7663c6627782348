//! Counts and expands a [`Feature`] that you have parsed yourself.

use std::fmt::{self, Display};
use std::path::PathBuf;
use std::sync::LazyLock;

use gherkin::{Examples, Feature, LineCol, Scenario};
use regex::Regex;

static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"<([^>\s]+)>").expect("the pattern is valid"));

/// Methods for [`Feature`].
pub trait Ext: Sized {
    /// Replaces each outline with one scenario for each of its rows, as hooks and filters see it.
    ///
    /// # Errors
    ///
    /// If a placeholder names no column.
    fn expand_examples(self) -> Result<Self, ExpandExamplesError>;

    /// Counts the scenarios, with those of the rules.
    fn count_scenarios(&self) -> usize;

    /// Counts the steps of those scenarios, without those of the backgrounds.
    fn count_steps(&self) -> usize;
}

/// A placeholder of an outline names no column.
#[derive(Clone, Debug)]
pub struct ExpandExamplesError {
    /// The position of the step or the title that contains the placeholder.
    pub pos: LineCol,
    /// The name between the angle brackets.
    pub name: String,
    /// The feature's file.
    pub path: Option<PathBuf>,
}

impl Display for ExpandExamplesError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = self.path.clone().unwrap_or_default();
        write!(f, "{}:{}: `<{}>` names no column", file.display(), self.pos.line, self.name)
    }
}

impl std::error::Error for ExpandExamplesError {}

impl Ext for Feature {
    fn expand_examples(mut self) -> Result<Self, ExpandExamplesError> {
        let of_rules = self.rules.iter_mut().map(|rule| &mut rule.scenarios);
        for scenarios in [&mut self.scenarios].into_iter().chain(of_rules) {
            let expanded = scenarios.iter().flat_map(rows_of).collect::<Result<_, _>>();
            let path = self.path.clone();
            *scenarios = expanded.map_err(|error| ExpandExamplesError { path, ..error })?;
        }
        Ok(self)
    }

    fn count_scenarios(&self) -> usize {
        scenarios(self).count()
    }

    fn count_steps(&self) -> usize {
        scenarios(self).map(|scenario| scenario.steps.len()).sum()
    }
}

fn scenarios(feature: &Feature) -> impl Iterator<Item = &Scenario> {
    feature.scenarios.iter().chain(feature.rules.iter().flat_map(|rule| &rule.scenarios))
}

fn rows_of(outline: &Scenario) -> Vec<Result<Scenario, ExpandExamplesError>> {
    if outline.examples.is_empty() {
        return vec![Ok(outline.clone())];
    }
    let mut scenarios = Vec::new();
    for block in &outline.examples {
        let rows = block.table.as_ref().map_or(&[][..], |table| &table.rows);
        scenarios.extend((1..rows.len()).map(|index| of_row(outline, block, rows, index)));
    }
    scenarios
}

/// `rows` are those of `block`, with the header first.
fn of_row(
    outline: &Scenario,
    block: &Examples,
    rows: &[Vec<String>],
    index: usize,
) -> Result<Scenario, ExpandExamplesError> {
    let (header, row) = (&rows[0], &rows[index]);
    let mut scenario = outline.clone();
    scenario.tags.extend(block.tags.iter().cloned());
    scenario.position = LineCol { line: block.position.line + 1 + index, ..block.position };
    scenario.examples = vec![block.clone()];
    if let Some(table) = &mut scenario.examples[0].table {
        table.rows = vec![header.clone(), row.clone()];
    }
    let fill = |text: &mut String, pos| {
        let value = |name: &str| header.iter().zip(row).find(|(column, _)| *column == name);
        if let Some(unknown) = PLACEHOLDER.captures_iter(text).find(|it| value(&it[1]).is_none()) {
            return Err(ExpandExamplesError { pos, name: unknown[1].to_owned(), path: None });
        }
        let cell = |found: &regex::Captures| value(&found[1]).map_or("", |(_, cell)| cell);
        *text = PLACEHOLDER.replace_all(text, cell).into_owned();
        Ok(())
    };
    fill(&mut scenario.name, scenario.position)?;
    for step in &mut scenario.steps {
        let cells = step.table.iter_mut().flat_map(|table| &mut table.rows).flatten();
        for text in [&mut step.value].into_iter().chain(&mut step.docstring).chain(cells) {
            fill(text, step.position)?;
        }
    }
    Ok(scenario)
}
