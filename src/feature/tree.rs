//! Makes a document of the tree that the `gherkin` crate returned and of what was kept aside.

use std::collections::BTreeMap;
use std::iter;

use gherkin::StepType;

use super::correct::{self, SEPARATING_TAG};
use super::dialect::{Dialect, Keyword};
use super::document::{DocText, Document, Examples, Heading, Row, Rule, Scenario};
use super::document::{Source, Step, Tag};
use super::line::{self, Line};

/// What the scanner did not give to the crate, for one heading or step.
#[derive(Default)]
pub(super) struct Aside {
    /// The keyword as the file spells it, if the crate got an English one.
    pub spelling: Option<&'static str>,
    pub description: Option<String>,
    pub table: Vec<Row>,
    pub doc: Option<DocText>,
}

/// Puts the headings and steps of `feature` into `document`. `aside` is keyed by their lines.
pub(super) fn fill(
    document: &mut Document,
    feature: &gherkin::Feature,
    aside: BTreeMap<usize, Aside>,
) {
    let mut builder = Builder { source: &document.source, dialect: &document.dialect, aside };
    let gherkin::Feature { keyword, name, description, tags, position, .. } = feature;
    document.feature = builder.heading(keyword, name, description, tags, position.line);
    (document.background_heading, document.background) = builder.background(&feature.background);
    document.scenarios.extend(feature.scenarios.iter().map(|it| builder.scenario(it, None)));
    for (index, rule) in feature.rules.iter().enumerate() {
        let gherkin::Rule { keyword, name, description, tags, position, .. } = rule;
        let heading = builder.heading(keyword, name, description, tags, position.line);
        let (background_heading, background) = builder.background(&rule.background);
        document.rules.push(Rule { heading, background_heading, background });
        let scenarios = rule.scenarios.iter().map(|it| builder.scenario(it, Some(index)));
        document.scenarios.extend(scenarios);
    }
    document.close_line_ranges();
}

struct Builder<'a> {
    source: &'a Source,
    dialect: &'a Dialect,
    aside: BTreeMap<usize, Aside>,
}

impl Builder<'_> {
    fn heading(
        &mut self,
        keyword: &str,
        name: &str,
        description: &Option<String>,
        tags: &[String],
        line: usize,
    ) -> Heading {
        let aside = self.aside.get_mut(&line);
        let spelling = aside.as_ref().and_then(|aside| aside.spelling);
        let description = aside.and_then(|it| it.description.take()).or(description.clone());
        let tags = self.tags(tags, line);
        let first_line = tags.first().map_or(line, |tag| tag.line);
        Heading {
            keyword: spelling.unwrap_or_else(|| self.dialect.heading_spelled(keyword)),
            title: name.trim_start().to_owned(),
            description: description.unwrap_or_default(),
            line,
            tags,
            lines: first_line..first_line,
        }
    }

    /// The crate gives a tag no position, so this looks for the tags above their heading.
    fn tags(&self, names: &[String], heading_line: usize) -> Vec<Tag> {
        let texts = names.iter().map(|name| format!("@{name}"));
        let is_among_tags = |line: &usize| {
            let kind = line::classify(self.source.line(*line).trim(), self.dialect);
            matches!(kind, Line::Tags | Line::Blank | Line::Comment)
        };
        let places = (1..heading_line).rev().take_while(is_among_tags).flat_map(|line| {
            let tags = line::tags(self.source.line(line)).unwrap_or_default();
            tags.into_iter().rev().map(move |(_, column)| (line, column))
        });
        // The crate also takes tags that stand before the keyword, on the heading's own line.
        let places = places.chain(iter::repeat((heading_line, 1)));
        let placed = texts.filter(|text| text != SEPARATING_TAG).rev().zip(places);
        let mut tags: Vec<_> =
            placed.map(|(text, (line, column))| Tag { text, line, column }).collect();
        tags.reverse();
        tags
    }

    fn background(&mut self, node: &Option<gherkin::Background>) -> (Option<Heading>, Vec<Step>) {
        let Some(gherkin::Background { keyword, name, description, steps, position, .. }) = node
        else {
            return (None, Vec::new());
        };
        (Some(self.heading(keyword, name, description, &[], position.line)), self.steps(steps))
    }

    fn scenario(&mut self, node: &gherkin::Scenario, rule: Option<usize>) -> Scenario {
        let gherkin::Scenario { keyword, name, description, tags, position, .. } = node;
        Scenario {
            heading: self.heading(keyword, name, description, tags, position.line),
            rule,
            steps: self.steps(&node.steps),
            examples: node.examples.iter().map(|block| self.examples(block)).collect(),
        }
    }

    fn examples(&mut self, node: &gherkin::Examples) -> Examples {
        let gherkin::Examples { keyword, name, description, tags, position, .. } = node;
        let name = name.as_deref().unwrap_or_default();
        let heading = self.heading(keyword, name, description, tags, position.line);
        let aside = self.aside.remove(&position.line).unwrap_or_default();
        Examples { heading, table: self.rows(&node.table).unwrap_or(aside.table) }
    }

    fn steps(&mut self, nodes: &[gherkin::Step]) -> Vec<Step> {
        nodes.iter().enumerate().map(|(index, node)| self.step(node, index == 0)).collect()
    }

    fn step(&mut self, node: &gherkin::Step, is_first: bool) -> Step {
        let line = node.position.line;
        let aside = self.aside.remove(&line).unwrap_or_default();
        let (spelling, meaning) =
            self.dialect.step_spelled(aside.spelling.unwrap_or(&node.keyword));
        let keyword = match (meaning, node.ty) {
            // Correction: the crate reads `*`, and an `And` that comes first, as `Given`.
            _ if !self.source.conventions.keeps_uncorrected_tree => meaning,
            (Keyword::And, _) if !is_first => Keyword::And,
            (_, StepType::Given) => Keyword::Given,
            (_, StepType::When) => Keyword::When,
            (_, StepType::Then) => Keyword::Then,
        };
        Step {
            keyword,
            spelling,
            text: correct::step_text(&node.value).to_owned(),
            line,
            table: self.rows(&node.table).unwrap_or(aside.table),
            doc: self.doc_string(node).or(aside.doc).map(Box::new),
        }
    }

    /// The crate gives a row no position, and comments may stand between rows.
    fn rows(&self, table: &Option<gherkin::Table>) -> Option<Vec<Row>> {
        let table = table.as_ref()?;
        let lines = self.kinds_from(table.position.line).filter(|(_, kind)| *kind == Line::Row);
        let rows = table.rows.iter().zip(lines);
        Some(rows.map(|(cells, (line, _))| Row { cells: cells.clone(), line }).collect())
    }

    fn doc_string(&self, step: &gherkin::Step) -> Option<DocText> {
        let content = step.docstring.clone()?;
        let (line, delimiter) =
            self.kinds_from(step.position.line).find_map(|(line, kind)| match kind {
                Line::Fence(delimiter) => Some((line, delimiter)),
                _ => None,
            })?;
        Some(DocText { content, media_type: None, delimiter, line })
    }

    fn kinds_from(&self, first: usize) -> impl Iterator<Item = (usize, Line<'_>)> {
        let lines = self.source.text[self.source.start_of(first)..].lines();
        (first..).zip(lines.map(|text| line::classify(text.trim(), self.dialect)))
    }
}

impl Document {
    /// Extends the lines of each heading to the next heading that is not nested in it.
    fn close_line_ranges(&mut self) {
        let mut by_depth = vec![(0, &mut self.feature)];
        by_depth.extend(self.background_heading.iter_mut().map(|heading| (2, heading)));
        for rule in &mut self.rules {
            by_depth.push((1, &mut rule.heading));
            by_depth.extend(rule.background_heading.iter_mut().map(|heading| (2, heading)));
        }
        for scenario in &mut self.scenarios {
            by_depth.push((2, &mut scenario.heading));
            by_depth.extend(scenario.examples.iter_mut().map(|block| (3, &mut block.heading)));
        }
        by_depth.sort_by_key(|(_, heading)| heading.line);
        let mut ends = [self.source.line_count() + 1; 4];
        for (depth, heading) in by_depth.into_iter().rev() {
            heading.lines.end = ends[depth];
            ends[depth..].fill(heading.lines.start);
        }
    }

    /// Returns the first of `lines` that holds no heading or step of this document.
    pub(super) fn first_missing(&self, lines: Vec<usize>) -> Option<usize> {
        let mut headings = vec![&self.feature];
        let mut steps = vec![&self.background];
        headings.extend(&self.background_heading);
        for rule in &self.rules {
            headings.extend(iter::once(&rule.heading).chain(&rule.background_heading));
            steps.push(&rule.background);
        }
        for scenario in &self.scenarios {
            headings.push(&scenario.heading);
            headings.extend(scenario.examples.iter().map(|block| &block.heading));
            steps.push(&scenario.steps);
        }
        let of_steps = steps.into_iter().flatten().map(|step| step.line);
        let mut known: Vec<_> = headings.iter().map(|it| it.line).chain(of_steps).collect();
        known.sort_unstable();
        lines.into_iter().find(|line| known.binary_search(line).is_err())
    }
}
