//! A step's pattern: a Cucumber Expression or a regular expression.

use std::ops::Range;

use regex::Regex;
use regex_syntax::ast::{self, Ast};

use super::expression::Expression;
use super::parameter::{HOLE, Holes, Parameter};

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
    Pattern { source: source.into(), is_regex: true }
}

impl From<&str> for Pattern {
    fn from(source: &str) -> Self {
        source.to_owned().into()
    }
}

impl From<String> for Pattern {
    fn from(source: String) -> Self {
        Self { source, is_regex: false }
    }
}

/// A compiled [`Pattern`].
#[derive(Debug)]
pub(super) enum Matcher {
    Expression(Expression),
    Regex(Regex),
}

/// Where each argument lies in a step; `None` for an optional group that took no part.
pub(super) type Spans = Vec<Option<Range<usize>>>;

impl Matcher {
    pub fn arguments(&self) -> usize {
        match self {
            Self::Expression(expression) => expression.parameters.len(),
            Self::Regex(regex) => regex.captures_len() - 1,
        }
    }

    pub fn parameter(&self, index: usize) -> Option<&Parameter> {
        let Self::Expression(expression) = self else { return None };
        Some(&expression.parameters[index].1)
    }

    pub fn parameter_name(&self, index: usize) -> Option<&str> {
        let Self::Expression(expression) = self else { return None };
        Some(&expression.parameters[index].0)
    }

    pub fn describe_parameter(&self, index: usize) -> String {
        match self {
            Self::Expression(expression) => {
                format!("parameter {} `{{{}}}`", index + 1, expression.parameters[index].0)
            }
            Self::Regex(_) => format!("group {}", index + 1),
        }
    }

    pub fn spans(&self, text: &str, holes: Holes) -> Option<Spans> {
        let groups = |regex: &Regex| {
            let captures = regex.captures(text)?;
            Some(captures.iter().skip(1).map(|group| group.map(|group| group.range())).collect())
        };
        match self {
            Self::Expression(expression) => {
                Some(expression.spans(text, holes)?.into_iter().map(Some).collect())
            }
            Self::Regex(regex) if holes == Holes::None => groups(regex),
            Self::Regex(regex) => groups(&with_holes(regex.as_str(), holes)?),
        }
    }
}

/// Compiles `source` to match whole texts only.
pub(super) fn anchored(source: &str) -> Result<Regex, String> {
    // Parsed alone first: the anchors would pair up the parentheses of `a)(b`.
    let parsed = ast::parse::Parser::new().parse_with_comments(source);
    let has_comments = !parsed.map_err(|error| error.to_string())?.comments.is_empty();
    let end_of_comment = if has_comments { "\n" } else { "" };
    Regex::new(&format!("^(?:{source}{end_of_comment})$")).map_err(|error| error.to_string())
}

/// `source`, with a placeholder as a last alternative of each capture group.
fn with_holes(source: &str, holes: Holes) -> Option<Regex> {
    struct GroupEnds(Vec<usize>);

    impl ast::Visitor for GroupEnds {
        type Output = Vec<usize>;
        type Err = ();

        fn visit_post(&mut self, node: &Ast) -> Result<(), ()> {
            if let Ast::Group(group) = node
                && group.is_capturing()
            {
                self.0.push(group.span.end.offset - 1);
            }
            Ok(())
        }

        fn finish(self) -> Result<Vec<usize>, ()> {
            Ok(self.0)
        }
    }

    let around = if holes == Holes::Part { r#"[^\x20"']*"# } else { "" };
    let tree = ast::parse::Parser::new().parse(source).ok()?;
    let mut widened = source.to_owned();
    for end in ast::visit(&tree, GroupEnds(Vec::new())).ok()?.into_iter().rev() {
        widened.insert_str(end, &format!("|{around}{HOLE}{around}"));
    }
    Regex::new(&widened).ok()
}
