//! A step's pattern: a Cucumber Expression or a regular expression.

use super::words::{self, Words};

/// The text that a step definition matches.
///
/// A `&str` or `String` converts to a [Cucumber Expression]; [`regex()`] marks a regular
/// expression.
///
/// [Cucumber Expression]: https://github.com/cucumber/cucumber-expressions
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pattern {
    pub(super) source: String,
    pub(super) is_regex: bool,
    pub(super) syntax: PatternSyntax,
    /// The names and regular expressions of parameter types that only this pattern knows.
    pub(super) parameter_types: &'static [(&'static str, &'static str)],
    /// The skeleton of a regular expression, if an attribute has made it at compile time.
    pub(super) skeleton: Option<&'static str>,
}

/// Marks a pattern as a regular expression, in the syntax of the `regex` crate.
///
/// It must match the whole step, with or without `^` and `$`. Each capture group is one argument;
/// take an optional group as an `Option`.
///
/// ```
/// # use gherkin_trials::{Steps, regex};
/// Steps::<Vec<u32>>::new().when(
///     regex(r"I add (\d+)(?: and (\d+))?"),
///     |list: &mut Vec<u32>, a: u32, b: Option<u32>| list.extend([a].into_iter().chain(b)),
/// );
/// ```
pub fn regex(source: impl Into<String>) -> Pattern {
    Pattern { is_regex: true, ..source.into().into() }
}

impl From<&str> for Pattern {
    fn from(source: &str) -> Self {
        source.to_owned().into()
    }
}

impl From<String> for Pattern {
    fn from(source: String) -> Self {
        Self {
            source,
            is_regex: false,
            syntax: PatternSyntax::Native,
            parameter_types: &[],
            skeleton: None,
        }
    }
}

impl Pattern {
    /// Whether it must match the whole of a step.
    pub(super) fn is_anchored(&self) -> bool {
        !self.is_regex || self.syntax == PatternSyntax::Native
    }

    /// Returns words that every step which matches the pattern holds.
    pub(super) fn required_words(&self) -> Words {
        match (self.is_regex, self.skeleton) {
            (false, _) => Words::of_expression(&self.source),
            (true, Some(skeleton)) => Words::of_skeleton(skeleton, self.is_anchored()),
            (true, None) => Words::of_skeleton(&words::skeleton(&self.source), self.is_anchored()),
        }
    }
}

/// Says whose rules a pattern is read by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(hidden)]
pub enum PatternSyntax {
    Native,
    /// A regular expression may match any part of a step, and the parameter types are those of
    /// cucumber-rs.
    CucumberRs,
}
