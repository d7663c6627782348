//! A case is one scenario, row or property, in one flag variant. Each case becomes a trial.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::directives::{Directives, TAGS, flags};
use super::placeholder::{fill, fill_step};
use crate::diagnostic::Problem;
use crate::feature::{Document, Examples, Heading, Keyword, Row, Rule, Scenario, Step, Tag};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shape {
    Plain,
    Row {
        block: usize,
        row: usize,
    },
    /// A sequence of commands that take no values needs no Examples block.
    Property {
        block: Option<usize>,
    },
    /// An Examples block without rows or `@property`.
    NoRows {
        block: usize,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct Case {
    pub document: Arc<Document>,
    pub(super) scenario: usize,
    pub shape: Shape,
    /// The names of the placeholders.
    pub columns: Arc<[String]>,
    pub flags: BTreeMap<String, String>,
    pub directives: Arc<Result<Directives, Problem>>,
}

/// Which definitions a step may match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Role {
    Given,
    When,
    Then,
    Any,
}

impl Role {
    pub(crate) fn keyword(self) -> Keyword {
        match self {
            Self::Given => Keyword::Given,
            Self::When => Keyword::When,
            Self::Then => Keyword::Then,
            Self::Any => Keyword::Any,
        }
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        matches!((self, other), (Self::Any, _) | (_, Self::Any)) || self == other
    }
}

#[derive(Clone, Debug)]
pub(crate) struct PlannedStep {
    pub step: Step,
    pub role: Role,
    pub is_background: bool,
}

impl Case {
    pub fn scenario(&self) -> &Scenario {
        &self.document.scenarios[self.scenario]
    }

    pub fn rule(&self) -> Option<&Rule> {
        self.scenario().rule.map(|rule| &self.document.rules[rule])
    }

    pub fn examples(&self) -> Option<&Examples> {
        match self.shape {
            Shape::Plain | Shape::Property { block: None } => None,
            Shape::Row { block, .. }
            | Shape::Property { block: Some(block) }
            | Shape::NoRows { block } => Some(&self.scenario().examples[block]),
        }
    }

    pub fn row(&self) -> Option<&Row> {
        let Shape::Row { row, .. } = self.shape else { return None };
        Some(&self.examples()?.table[row])
    }

    pub fn line(&self) -> usize {
        self.row().map_or(self.scenario().heading.line, |row| row.line)
    }

    /// Returns the scenario's title, with a row's values in place of its placeholders.
    pub fn title(&self) -> String {
        let title = &self.scenario().heading.title;
        self.row().map_or_else(|| title.clone(), |row| fill(title, &self.columns, &row.cells))
    }

    /// Returns the headings that this case stands under, outermost first.
    pub fn headings(&self) -> impl Iterator<Item = &Heading> {
        let rule = self.rule().map(|rule| &rule.heading);
        let examples = self.examples().map(|examples| &examples.heading);
        [Some(&self.document.feature), rule, Some(&self.scenario().heading), examples]
            .into_iter()
            .flatten()
    }

    /// Returns its own and inherited tags, less the `@flags` of other variants.
    pub fn tags(&self) -> Vec<&Tag> {
        let is_ours = |tag: &&Tag| {
            tag.name() != "flags" || flags(tag).map_or(true, |flags| flags == self.flags)
        };
        self.headings().flat_map(|heading| &heading.tags).filter(is_ours).collect()
    }

    /// Returns, in sorted order, its tags that mean nothing to us but may to a hook.
    pub fn labels(&self) -> Vec<String> {
        let labels = self.tags().into_iter().filter(|tag| !TAGS.contains(&tag.name()));
        let labels: BTreeSet<_> = labels.map(|tag| tag.text.clone()).collect();
        labels.into_iter().collect()
    }

    /// Whether `tag` has the meaning that we give it, if we give it one.
    ///
    /// In a cucumber-rs suite, `@ignore` or `@flaky(network)` is a label of the team's own, and the
    /// front end reads `@retry` and `@serial`.
    pub(super) fn heeds(&self, tag: &Tag) -> bool {
        if !self.document.source.conventions.leaves_tags_to_the_team {
            return true;
        }
        let has_arguments = tag.text.contains('(');
        match tag.name() {
            "ignore" | "expectedFailure" | "retry" => false,
            "property" | "commands" => {
                tag.text.contains('=') || matches!(self.shape, Shape::Property { .. })
            }
            "timeout" | "flaky" | "nonFlaky" => Directives::default().apply(tag).is_ok(),
            "exclusive" => true,
            name => has_arguments && !name.starts_with("retry."),
        }
    }

    /// Returns the steps of the backgrounds and then its own. A property keeps its placeholders.
    pub fn steps(&self) -> Vec<PlannedStep> {
        let own = &self.scenario().steps;
        let of_rule = self.rule().map_or(&[][..], |rule| &rule.background);
        let mut planned = Vec::new();
        if own.is_empty() {
            return planned;
        }
        let mut role = Role::Any;
        for (steps, is_background) in
            [(&self.document.background[..], true), (of_rule, true), (own, false)]
        {
            for step in steps {
                role = match step.keyword {
                    Keyword::Given => Role::Given,
                    Keyword::When => Role::When,
                    Keyword::Then => Role::Then,
                    Keyword::Any => Role::Any,
                    Keyword::And => role,
                };
                let step = match self.row() {
                    Some(row) if !is_background => fill_step(step, &self.columns, &row.cells),
                    _ => step.clone(),
                };
                planned.push(PlannedStep { step, role, is_background });
            }
        }
        planned
    }

    #[cfg(feature = "__drop-in")]
    pub fn unbound_step(&self) -> Option<super::UnboundStep> {
        self.directives.as_ref().as_ref().ok()?.unbound_step
    }

    /// Whether `planned` is the undefined step at which a cucumber-rs scenario stops.
    #[cfg(feature = "__drop-in")]
    pub fn is_skipped_from(&self, planned: &PlannedStep) -> bool {
        self.unbound_step().is_some_and(|it| it.is_undefined && it.line == planned.step.line)
    }

    /// Explains why the case has nothing to run, if it has nothing.
    pub fn emptiness(&self) -> Option<Problem> {
        let source = &self.document.source;
        if self.scenario().steps.is_empty() {
            let problem = source.problem(self.line(), "this scenario has no steps");
            return Some(problem.help("add steps, or remove it"));
        }
        let examples = self.examples().filter(|_| matches!(self.shape, Shape::NoRows { .. }))?;
        let problem = source.problem(examples.heading.line, "this Examples block has no rows");
        Some(problem.help("add rows, or tag it `@property` to sample the columns of its header"))
    }

    /// Returns why the trial runs only when ignored tests are asked for, if that is so.
    pub fn reason_to_ignore(&self) -> Option<String> {
        let mut tags = self.headings().flat_map(|heading| &heading.tags);
        if let Some(ignore) = tags.find(|tag| tag.name() == "ignore" && self.heeds(tag)) {
            return Some(ignore.text.clone());
        }
        // A malformed tag may be why it looks empty, so the trial must run and fail.
        if self.directives.is_err() {
            return None;
        }
        self.emptiness().map(|problem| problem.message)
    }
}
