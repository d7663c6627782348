//! Documents in the types of the `gherkin` crate, as cucumber-rs hands them to hooks and steps.

use gherkin::{LineCol, Span, StepType};

use crate::feature::{Examples, Heading, Keyword, Row, Source, Step, Tag};
use crate::plan::{Case, Role, expand};
use crate::run::Scenario;
use crate::step::Inputs;

/// The feature of `scenario`, with each row of an outline as a scenario of its own.
pub fn gherkin_feature(scenario: &Scenario) -> gherkin::Feature {
    let document = &scenario.case.document;
    let (source, feature) = (&document.source, &document.feature);
    let mut cases = expand(document).unwrap_or_default();
    // Variants of flags are one scenario here.
    cases.dedup_by_key(|case| case.line());
    let under = |rule| {
        let cases = cases.iter().filter(|case| case.scenario().rule == rule);
        cases.map(scenario_of).collect()
    };
    let rules = document.rules.iter().enumerate().map(|(index, rule)| gherkin::Rule {
        keyword: rule.heading.keyword.into(),
        name: rule.heading.title.clone(),
        description: description(&rule.heading),
        background: background(&rule.background_heading, &rule.background, source),
        scenarios: under(Some(index)),
        tags: tags(&rule.heading.tags),
        span: span_of(&rule.heading, source),
        position: position(rule.heading.line, source),
    });
    gherkin::Feature {
        keyword: feature.keyword.into(),
        name: feature.title.clone(),
        description: description(feature),
        background: background(&document.background_heading, &document.background, source),
        scenarios: under(None),
        rules: rules.collect(),
        tags: tags(&feature.tags),
        span: span_of(feature, source),
        position: position(feature.line, source),
        path: Some(source.path.clone()),
    }
}

/// Also gives the index of its rule.
pub fn gherkin_scenario(scenario: &Scenario) -> (gherkin::Scenario, Option<usize>) {
    (scenario_of(&scenario.case), scenario.case.scenario().rule)
}

impl Inputs<'_> {
    pub fn gherkin_step(&self) -> gherkin::Step {
        gherkin::Step { value: self.step_text(), ..step(self.step, self.role, self.source) }
    }
}

fn scenario_of(case: &Case) -> gherkin::Scenario {
    let (source, heading) = (&case.document.source, &case.scenario().heading);
    let steps = case.steps().into_iter().filter(|planned| !planned.is_background);
    let own_tags = case.tags().into_iter().filter(|tag| tag.line >= heading.lines.start);
    let block = |Examples { heading, table: rows }: &Examples| gherkin::Examples {
        keyword: heading.keyword.into(),
        name: Some(heading.title.clone()).filter(|title| !title.is_empty()),
        description: description(heading),
        table: match case.row() {
            Some(row) => table(&[rows[0].clone(), row.clone()], source),
            None => table(rows, source),
        },
        tags: tags(&heading.tags),
        span: span_of(heading, source),
        position: position(heading.line, source),
    };
    gherkin::Scenario {
        keyword: heading.keyword.into(),
        name: case.title(),
        description: description(heading),
        steps: steps.map(|planned| step(&planned.step, planned.role, source)).collect(),
        examples: case.examples().into_iter().map(block).collect(),
        tags: tags(own_tags),
        span: span_of(heading, source),
        position: match case.examples().filter(|_| case.row().is_some()) {
            Some(block) => LineCol { line: case.line(), col: source.column(block.heading.line) },
            None => position(heading.line, source),
        },
    }
}

fn background(
    heading: &Option<Heading>,
    steps: &[Step],
    source: &Source,
) -> Option<gherkin::Background> {
    let (heading, mut role) = (heading.as_ref()?, Role::Given);
    let with_role = |own: &Step| {
        role = match own.keyword {
            Keyword::Given | Keyword::Any => Role::Given,
            Keyword::When => Role::When,
            Keyword::Then => Role::Then,
            Keyword::And => role,
        };
        step(own, role, source)
    };
    Some(gherkin::Background {
        keyword: heading.keyword.into(),
        name: heading.title.clone(),
        description: description(heading),
        steps: steps.iter().map(with_role).collect(),
        span: span_of(heading, source),
        position: position(heading.line, source),
    })
}

fn step(step: &Step, role: Role, source: &Source) -> gherkin::Step {
    gherkin::Step {
        keyword: step.spelling.into(),
        ty: match role {
            Role::Given | Role::Any => StepType::Given,
            Role::When => StepType::When,
            Role::Then => StepType::Then,
        },
        value: step.text.clone(),
        docstring: step.doc.as_ref().map(|doc| doc.content.clone()),
        table: table(&step.table, source),
        span: span(step.line, step.line + 1, source),
        position: position(step.line, source),
    }
}

fn table(rows: &[Row], source: &Source) -> Option<gherkin::Table> {
    let (first, last) = (rows.first()?.line, rows.last()?.line);
    Some(gherkin::Table {
        rows: rows.iter().map(|row| row.cells.clone()).collect(),
        span: span(first, last + 1, source),
        position: position(first, source),
    })
}

fn tags<'a>(tags: impl IntoIterator<Item = &'a Tag>) -> Vec<String> {
    tags.into_iter().map(|tag| tag.text.trim_start_matches('@').to_owned()).collect()
}

/// cucumber-rs has it without indentation and blank lines.
fn description(heading: &Heading) -> Option<String> {
    let lines = heading.description.lines().map(str::trim).filter(|line| !line.is_empty());
    Some(lines.collect::<Vec<_>>().join("\n")).filter(|text| !text.is_empty())
}

fn position(line: usize, source: &Source) -> LineCol {
    LineCol { line, col: source.column(line) }
}

fn span_of(heading: &Heading, source: &Source) -> Span {
    span(heading.line, heading.lines.end, source)
}

fn span(first_line: usize, next_line: usize, source: &Source) -> Span {
    let line = source.line(first_line);
    let indentation = line.len() - line.trim_start().len();
    Span { start: source.start_of(first_line) + indentation, end: source.start_of(next_line) }
}
