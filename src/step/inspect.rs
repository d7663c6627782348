//! What reports and editors ask about definitions, without running one.

use std::ops::Range;

use super::argument::ArgumentKind;
use super::parameter::{Holes, Parameter};
use super::reflection::Reflection;
use super::registry::Registry;
use super::set::{Definition, ParameterType};
use crate::diagnostic::Problem;
use crate::plan::Role;
#[cfg(feature = "__drop-in")]
use crate::plan::{PlannedStep, PoolReference, pieces};

/// A definition that matches a step.
pub(crate) struct StepMatch<'a> {
    /// An index into [`Registry::definitions`].
    pub definition: usize,
    pub arguments: Vec<MatchedArgument<'a>>,
}

pub(crate) struct MatchedArgument<'a> {
    /// The bytes of the step's text that it took. An optional group that took no part has `None`.
    pub span: Option<Range<usize>>,
    /// This is `int` for `{int}`, and `None` for a group of a regular expression.
    pub parameter_type: Option<&'a str>,
    /// The spans of a custom parameter type's own groups.
    pub groups: Vec<Option<Range<usize>>>,
}

impl Definition {
    /// Returns the reflection of `T`, if its function takes `Rows<T>`.
    pub(crate) fn row_type(&self) -> Option<Reflection> {
        self.function.arguments.iter().find_map(|argument| argument.row)
    }

    /// The pattern as it was written.
    pub fn source(&self) -> &str {
        &self.pattern.source
    }

    pub fn is_regex(&self) -> bool {
        self.pattern.is_regex
    }

    pub fn takes_table(&self) -> bool {
        self.function.arguments.iter().any(|it| matches!(it.kind, ArgumentKind::Table))
    }

    pub fn takes_doc_string(&self) -> bool {
        self.function.arguments.iter().any(|it| matches!(it.kind, ArgumentKind::DocString))
    }
}

impl Registry {
    /// Returns the user's own parameter types, in the order of their registration.
    pub fn parameter_types(&self) -> &[ParameterType] {
        &self.parameter_types
    }

    /// Finds the first step that has no placeholder of `columns` and not exactly one definition.
    /// Returns its index, and whether it has none.
    #[cfg(feature = "__drop-in")]
    pub fn first_unbound(
        &self,
        steps: &[PlannedStep],
        columns: &[String],
    ) -> Option<(usize, bool)> {
        steps.iter().enumerate().find_map(|(index, PlannedStep { step, role, .. })| {
            let has_placeholder = !columns.is_empty() && pieces(&step.text, columns).len() > 1;
            if has_placeholder || !PoolReference::all_in(step).is_empty() {
                return None;
            }
            let definitions = self.candidates(*role, &step.text, Holes::None).ok()?.len();
            (definitions != 1).then_some((index, definitions == 0))
        })
    }

    /// Returns each definition that matches: none for an undefined step, several for an ambiguous one.
    pub fn matches(&self, role: Role, text: &str) -> Result<Vec<StepMatch<'_>>, Problem> {
        let mut matches = Vec::new();
        for candidate in self.candidates(role, text, Holes::None)? {
            let matcher = self.matcher(candidate.definition)?;
            let argument = |(index, span): (usize, Option<Range<usize>>)| MatchedArgument {
                parameter_type: matcher.parameter_name(index),
                groups: match (matcher.parameter(index), &span) {
                    (Some(parameter), Some(span)) => groups(parameter, text, span),
                    _ => Vec::new(),
                },
                span,
            };
            let arguments = candidate.spans.into_iter().enumerate().map(argument).collect();
            matches.push(StepMatch { definition: candidate.definition, arguments });
        }
        Ok(matches)
    }
}

fn groups(parameter: &Parameter, text: &str, span: &Range<usize>) -> Vec<Option<Range<usize>>> {
    let groups = parameter.groups(&text[span.clone()]);
    let in_step = |group: Range<usize>| span.start + group.start..span.start + group.end;
    groups.into_iter().map(|group| group.map(in_step)).collect()
}
