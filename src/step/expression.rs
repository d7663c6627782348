//! Reads a Cucumber Expression. `cucumber-expressions` parses it, and its tree becomes a walk.

use std::sync::Arc;

use cucumber_expressions::{Alternative, Expression, SingleExpression};

use super::parameter::Parameter;
use super::shape::Shape;
use super::walk::Walk;

/// Also gives the parameters, each with its name.
pub(super) fn parse(
    source: &str,
    parameter_named: impl Fn(&str) -> Result<Parameter, String>,
) -> Result<(Walk, Vec<(String, Parameter)>), String> {
    let (mut walk, mut parameters) = (Walk::default(), Vec::new());
    for part in plain_parts(source).map_or_else(|| parsed_parts(source), Ok)? {
        match part {
            Part::Text(text) => walk.push_text(&text),
            Part::Choice(texts) => walk.push_shape(Arc::new(Shape::Choice(texts)), false),
            Part::Parameter(name) => {
                let parameter = parameter_named(name)?;
                walk.push_shape(Arc::new(Shape::Parameter(parameter.clone())), true);
                parameters.push((name.to_owned(), parameter));
            }
        }
    }
    Ok((walk, parameters))
}

enum Part<'a> {
    Text(String),
    Choice(Vec<String>),
    Parameter(&'a str),
}

fn parsed_parts(source: &str) -> Result<Vec<Part<'_>>, String> {
    let tree = Expression::parse(source).map_err(|error| {
        let explained = error.to_string().replace('\n', " ");
        format!("it goes wrong at {explained}")
    })?;
    let parts = tree.0.into_iter().map(|part| match part {
        SingleExpression::Text(text) | SingleExpression::Whitespaces(text) => {
            Part::Text(unescape(&text))
        }
        SingleExpression::Optional(text) => Part::Choice(vec![unescape(&text), String::new()]),
        SingleExpression::Alternation(alternatives) => {
            Part::Choice(alternatives.iter().flat_map(|parts| spellings(parts)).collect())
        }
        SingleExpression::Parameter(parameter) => Part::Parameter(parameter.input.fragment()),
    });
    Ok(parts.collect())
}

/// Those of an expression of text and parameters alone. In the dev profile, the parser would take
/// a quarter of the process of one trial.
fn plain_parts(source: &str) -> Option<Vec<Part<'_>>> {
    let (mut parts, mut start, mut is_in_braces) = (Vec::new(), 0, false);
    for (index, byte) in source.bytes().enumerate() {
        match (byte, is_in_braces) {
            (b'{', false) => parts.push(Part::Text(source[start..index].to_owned())),
            (b'}', true) => parts.push(Part::Parameter(&source[start..index])),
            (b'{' | b'}' | b'(' | b')' | b'/' | b'\\', _) | (b' ', true) => return None,
            _ => continue,
        }
        (start, is_in_braces) = (index + 1, !is_in_braces);
    }
    parts.push(Part::Text(source[start..].to_owned()));
    (!is_in_braces).then_some(parts)
}

fn spellings(parts: &[Alternative<cucumber_expressions::Spanned>]) -> Vec<String> {
    parts.iter().fold(vec![String::new()], |starts, part| {
        let endings = match part {
            Alternative::Text(text) => vec![unescape(text)],
            Alternative::Optional(text) => vec![unescape(text), String::new()],
        };
        starts.iter().flat_map(|start| endings.iter().map(move |end| start.clone() + end)).collect()
    })
}

fn unescape(text: &str) -> String {
    if !text.as_bytes().contains(&b'\\') {
        return text.to_owned();
    }
    let mut chars = text.chars();
    std::iter::from_fn(|| chars.next().and_then(|c| if c == '\\' { chars.next() } else { Some(c) }))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelt(parts: Vec<Part>) -> String {
        let spell = |part| match part {
            Part::Text(text) => text,
            Part::Choice(texts) => format!("{texts:?}"),
            Part::Parameter(name) => format!("<{name}>"),
        };
        parts.into_iter().map(spell).collect()
    }

    #[test]
    fn a_plain_expression_reads_as_the_parser_reads_it() {
        let (mut random, mut compared) = (fastrand::Rng::with_seed(1), 0);
        let pieces = ["a", "é", " ", "\t", "{", "}", "{}", "{int}", "(", ")", "/", "\\", "."];
        for length in (0..3000).map(|round| round % 7) {
            let source: String = (0..length).map(|_| random.choice(pieces).unwrap()).collect();
            if let Some(parts) = plain_parts(&source) {
                assert_eq!(Ok(spelt(parts)), parsed_parts(&source).map(spelt), "{source:?}");
                compared += 1;
            }
        }
        assert!(compared > 500);
    }
}
