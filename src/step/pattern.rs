//! A step's pattern: a Cucumber Expression or a regular expression.

pub(super) use super::matcher::Matcher;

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
        Self { source, is_regex: false, syntax: PatternSyntax::Native, parameter_types: &[] }
    }
}

impl Pattern {
    /// Whether it must match the whole of a step.
    pub(super) fn is_anchored(&self) -> bool {
        !self.is_regex || self.syntax == PatternSyntax::Native
    }
}

/// Says whose rules a pattern is read by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(hidden)]
pub enum PatternSyntax {
    Native,
    CucumberRs,
}
