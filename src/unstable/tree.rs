//! The tree of the `gherkin` crate, as cucumber-rs hands it to hooks, filters and steps.
//!
//! cucumber-rs replaces each outline with one scenario for each of its rows. The rest of the tree
//! is as the crate has parsed it.

use gherkin::{LineCol, Span, StepType};

use crate::feature::{Document, Row, Source, Step};
use crate::plan::{Case, Role, expand};
use crate::run::Scenario;
use crate::step::Inputs;

/// Returns the feature of `scenario`, with each row of an outline as a scenario of its own.
pub fn gherkin_feature(scenario: &Scenario) -> gherkin::Feature {
    let document = &scenario.case.document;
    let mut cases = expand(document).unwrap_or_default();
    // The variants of `@flags` are one scenario here.
    cases.dedup_by_key(|case| case.line());
    let mut feature = tree_of(document).clone();
    feature.path = Some(document.source.path.clone());
    feature.scenarios.clear();
    feature.rules.iter_mut().for_each(|rule| rule.scenarios.clear());
    for case in &cases {
        match case.scenario().rule {
            Some(rule) => feature.rules[rule].scenarios.push(scenario_of(case)),
            None => feature.scenarios.push(scenario_of(case)),
        }
    }
    feature
}

/// Returns the scenario, and the index of its rule in its feature.
pub fn gherkin_scenario(scenario: &Scenario) -> (gherkin::Scenario, Option<usize>) {
    (scenario_of(&scenario.case), scenario.case.scenario().rule)
}

fn tree_of(document: &Document) -> &gherkin::Feature {
    document.uncorrected_tree.as_ref().expect("the files of a cucumber-rs suite keep their tree")
}

fn scenario_of(case: &Case) -> gherkin::Scenario {
    let tree = tree_of(&case.document);
    let siblings = case.scenario().rule.map_or(&tree.scenarios, |rule| &tree.rules[rule].scenarios);
    let line = case.scenario().heading.line;
    let outline = &siblings[siblings.partition_point(|it| it.position.line < line)];
    let is_own = |block: &&gherkin::Examples| {
        case.examples().is_some_and(|own| own.heading.line == block.position.line)
    };
    let block = outline.examples.iter().find(is_own);
    let source = &case.document.source;
    let steps = case.steps().into_iter().filter(|planned| !planned.is_background);
    let tags = case.tags().into_iter().filter(|it| it.line >= case.scenario().heading.lines.start);
    gherkin::Scenario {
        keyword: outline.keyword.clone(),
        name: case.title(),
        description: outline.description.clone(),
        steps: steps.map(|planned| step(&planned.step, planned.role, source)).collect(),
        examples: block.map(|block| with_own_row(block, case.row())).into_iter().collect(),
        tags: tags.map(|tag| tag.text[1..].to_owned()).collect(),
        span: outline.span,
        position: match (block, case.row()) {
            (Some(block), Some(row)) => LineCol { line: row.line, ..block.position },
            _ => outline.position,
        },
    }
}

/// Returns `block` with its header and no other row than `row`.
fn with_own_row(block: &gherkin::Examples, row: Option<&Row>) -> gherkin::Examples {
    let table = block.table.as_ref().map(|table| gherkin::Table {
        rows: table.rows.iter().take(1).chain(row.map(|row| &row.cells)).cloned().collect(),
        ..*table
    });
    gherkin::Examples {
        keyword: block.keyword.clone(),
        name: block.name.clone(),
        description: block.description.clone(),
        table,
        tags: block.tags.clone(),
        ..*block
    }
}

impl Inputs<'_> {
    pub fn gherkin_step(&self) -> gherkin::Step {
        gherkin::Step { value: self.step_text(), ..step(self.step, self.role, self.source) }
    }
}

/// Makes the crate's step again from ours, which has the values of a row or a sample in it.
fn step(step: &Step, role: Role, source: &Source) -> gherkin::Step {
    let table = step.table.first().zip(step.table.last()).map(|(first, last)| gherkin::Table {
        rows: step.table.iter().map(|row| row.cells.clone()).collect(),
        span: span(first.line, last.line, source),
        position: position(first.line, source),
    });
    gherkin::Step {
        keyword: step.spelling.into(),
        ty: match role {
            Role::Given | Role::Any => StepType::Given,
            Role::When => StepType::When,
            Role::Then => StepType::Then,
        },
        value: step.text.clone(),
        docstring: step.doc.as_ref().map(|doc| doc.content.clone()),
        table,
        span: span(step.line, step.line, source),
        position: position(step.line, source),
    }
}

fn position(line: usize, source: &Source) -> LineCol {
    LineCol { line, col: source.column(line) }
}

fn span(first_line: usize, last_line: usize, source: &Source) -> Span {
    Span {
        start: source.start_of(first_line) + source.column(first_line) - 1,
        end: source.start_of(last_line) + source.line(last_line).len(),
    }
}
