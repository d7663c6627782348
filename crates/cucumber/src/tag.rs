//! Tag expressions, for a filter of your own.

use std::mem::discriminant;

use gherkin::tagexpr::TagOperation;
use gherkin::{Feature, Rule, Scenario};

/// Evaluates a [`TagOperation`].
pub trait Ext {
    /// Whether it holds for these tags, which are given without their `@`.
    #[must_use]
    fn eval<I, S>(&self, tags: I) -> bool
    where
        S: AsRef<str>,
        I: IntoIterator<Item = S> + Clone;
}

impl Ext for TagOperation {
    fn eval<I, S>(&self, tags: I) -> bool
    where
        S: AsRef<str>,
        I: IntoIterator<Item = S> + Clone,
    {
        match self {
            Self::And(a, b) => a.eval(tags.clone()) && b.eval(tags),
            Self::Or(a, b) => a.eval(tags.clone()) || b.eval(tags),
            Self::Not(inner) => !inner.eval(tags),
            Self::Tag(name) => tags.into_iter().any(|tag| tag.as_ref() == name),
        }
    }
}

/// Returns the own and inherited tags of a scenario, outermost first.
pub(crate) fn all_of<'a>(
    feature: &'a Feature,
    rule: Option<&'a Rule>,
    scenario: &'a Scenario,
) -> impl Iterator<Item = &'a String> {
    feature.tags.iter().chain(rule.into_iter().flat_map(|rule| &rule.tags)).chain(&scenario.tags)
}

/// Writes `operation` as `--tags` reads it.
pub(crate) fn expression(operation: &TagOperation) -> String {
    // A long chain of one operator needs no parentheses, which the engine limits in depth.
    let operand = |inner: &TagOperation| match inner {
        TagOperation::And(..) | TagOperation::Or(..)
            if discriminant(inner) != discriminant(operation) =>
        {
            format!("({})", expression(inner))
        }
        _ => expression(inner),
    };
    match operation {
        TagOperation::And(a, b) => format!("{} and {}", operand(a), operand(b)),
        TagOperation::Or(a, b) => format!("{} or {}", operand(a), operand(b)),
        TagOperation::Not(inner) => format!("not {}", operand(inner)),
        TagOperation::Tag(name) => {
            let is_special = |c: char| "\\()".contains(c) || c.is_whitespace();
            let escaped = |c| is_special(c).then_some('\\').into_iter().chain([c]);
            format!("@{}", name.chars().flat_map(escaped).collect::<String>())
        }
    }
}

#[cfg(test)]
mod tests {
    use gherkin_trials::proptest::prelude::*;
    use gherkin_trials::proptest::test_runner::TestRunner;
    use gherkin_trials::unstable::tag_operation;

    use super::*;

    const NAMES: [&str; 4] = ["a", "not", "flags(a=1, b)", "R&D\\"];

    #[test]
    fn a_written_expression_selects_the_same_scenarios_when_it_is_read() {
        let tags = prop::sample::select(&NAMES[..]).prop_map(|name| TagOperation::Tag(name.into()));
        let operations = tags.prop_recursive(5, 20, 2, |inner| {
            let pair = (inner.clone(), inner.clone());
            prop_oneof![
                pair.clone().prop_map(|(a, b)| TagOperation::And(a.into(), b.into())),
                pair.prop_map(|(a, b)| TagOperation::Or(a.into(), b.into())),
                inner.prop_map(|it| TagOperation::Not(it.into())),
            ]
        });
        let cases = (operations, prop::sample::subsequence(&NAMES[..], 0..=NAMES.len()));
        let agrees = TestRunner::deterministic().run(&cases, |(operation, tags)| {
            let read = tag_operation(&expression(&operation)).unwrap().unwrap();
            prop_assert_eq!(read.eval(&tags), operation.eval(&tags));
            Ok(())
        });
        agrees.unwrap();
    }
}
