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
    let (words, rest) = source.split_at(end_of_plain_words(source.as_bytes()));
    let tree = Expression::parse(rest).map_err(|error| {
        // The columns are those of the whole pattern.
        let error = Expression::parse(source).err().unwrap_or(error);
        format!("it goes wrong at {}", error.to_string().replace('\n', " "))
    })?;
    let (mut walk, mut parameters) = (Walk::default(), Vec::new());
    walk.push_text(words);
    for part in tree.0 {
        match part {
            SingleExpression::Text(text) | SingleExpression::Whitespaces(text) => {
                walk.push_text(&unescape(&text));
            }
            SingleExpression::Optional(text) => {
                let texts = vec![unescape(&text), String::new()];
                walk.push_shape(Arc::new(Shape::Choice(texts)), false);
            }
            SingleExpression::Alternation(alternatives) => {
                let texts = alternatives.iter().flat_map(|parts| spellings(parts));
                walk.push_shape(Arc::new(Shape::Choice(texts.collect())), false);
            }
            SingleExpression::Parameter(parameter) => {
                let name = *parameter.input.fragment();
                let parameter = parameter_named(name)?;
                walk.push_shape(Arc::new(Shape::Parameter(parameter.clone())), true);
                parameters.push((name.to_owned(), parameter));
            }
        }
    }
    Ok((walk, parameters))
}

/// The words before the first with any syntax in it are text, and the parser is slow on those.
fn end_of_plain_words(source: &[u8]) -> usize {
    let (mut end, mut rest) = (0, source);
    while let [byte, after @ ..] = rest {
        match byte {
            b'(' | b')' | b'{' | b'}' | b'/' | b'\\' => return end,
            b' ' => end = source.len() - after.len(),
            _ => {}
        }
        rest = after;
    }
    source.len()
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
