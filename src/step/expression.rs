//! Turns a Cucumber Expression into the tree of a regular expression.
//!
//! `cucumber-expressions` parses the expression. Its own expansion to a regular expression lacks
//! most parameter types, and numbers the groups wrongly after a type that has groups of its own.

use std::sync::Arc;

use cucumber_expressions::{Alternative, Expression, SingleExpression, Spanned};
use regex_syntax::hir::{Hir, Repetition};

use super::lazy_regex::{anchored, group};
use super::parameter::Parameter;

/// A parameter with the name that stands between its braces.
pub(super) type NamedParameter = (String, Arc<Parameter>);

/// Returns the tree, in which each parameter is one group, and the parameters in order.
pub(super) fn expand(
    source: &str,
    parameter_named: impl Fn(&str) -> Result<Arc<Parameter>, String>,
) -> Result<(Hir, Vec<NamedParameter>), String> {
    let expression = Expression::parse(source)
        .map_err(|error| format!("it goes wrong at {}", error.to_string().replace('\n', " ")))?;
    let mut nodes = Vec::new();
    let mut parameters = Vec::new();
    // Words and spaces in a row become one literal.
    let mut text = String::new();
    for part in expression.0 {
        let node = match part {
            SingleExpression::Text(word) | SingleExpression::Whitespaces(word) => {
                text.push_str(word.fragment());
                continue;
            }
            SingleExpression::Optional(text) => optional(&text),
            SingleExpression::Alternation(choices) => {
                Hir::alternation(choices.iter().map(|parts| choice(parts)).collect())
            }
            SingleExpression::Parameter(braces) => {
                let name = *braces.input.fragment();
                let parameter = parameter_named(name)?;
                let node = parameter.embeddable.clone();
                parameters.push((name.to_owned(), parameter));
                group(parameters.len() as u32, node)
            }
        };
        nodes.extend([literal(&text), node]);
        text.clear();
    }
    nodes.push(literal(&text));
    Ok((anchored(nodes), parameters))
}

fn choice(parts: &[Alternative<Spanned>]) -> Hir {
    let node = |part: &Alternative<Spanned>| match part {
        Alternative::Text(text) => literal(text),
        Alternative::Optional(text) => optional(text),
    };
    Hir::concat(parts.iter().map(node).collect())
}

fn optional(text: &str) -> Hir {
    Hir::repetition(Repetition { min: 0, max: Some(1), greedy: true, sub: literal(text).into() })
}

/// The parser leaves the backslashes of escapes in its texts.
fn literal(escaped: &str) -> Hir {
    let mut text = String::new();
    let mut chars = escaped.chars();
    while let Some(c) = chars.next() {
        text.push(if c == '\\' { chars.next().unwrap_or(c) } else { c });
    }
    Hir::literal(text.into_bytes())
}

/// Returns the expression that matches `text` alone.
pub(super) fn escape(text: &str) -> String {
    let escaped = |c| "\\(){}/".contains(c).then_some('\\').into_iter().chain([c]);
    text.chars().flat_map(escaped).collect()
}
