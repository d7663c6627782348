//! Reads a Cucumber Expression. `cucumber-expressions` parses it, and its tree becomes a walk.

use std::sync::Arc;

use cucumber_expressions::{Alternative, Expression, SingleExpression, Spanned};

use super::parameter::Parameter;
use super::shape::Shape;
use super::walk::Walk;

#[derive(Debug)]
enum Part<'a> {
    /// As it was typed.
    Text(&'a str),
    Choice(Vec<String>),
    Parameter(&'a str),
}

impl<'a> Part<'a> {
    fn of(parsed: SingleExpression<Spanned<'a>>) -> Self {
        match parsed {
            SingleExpression::Text(text) | SingleExpression::Whitespaces(text) => {
                Self::Text(text.fragment())
            }
            SingleExpression::Optional(text) => Self::Choice(vec![unescape(&text), String::new()]),
            SingleExpression::Alternation(alternatives) => {
                Self::Choice(alternatives.iter().flat_map(|parts| spellings(parts)).collect())
            }
            SingleExpression::Parameter(parameter) => Self::Parameter(parameter.input.fragment()),
        }
    }
}

/// Also gives the parameters, each with its name.
pub(super) fn parse(
    source: &str,
    parameter_named: impl Fn(&str) -> Result<Parameter, String>,
) -> Result<(Walk, Vec<(String, Parameter)>), String> {
    let (mut parts, rest) = plain_start(source);
    if !rest.is_empty() {
        let tree = Expression::parse(rest).map_err(|error| {
            // The columns are those of the whole pattern.
            let error = Expression::parse(source).err().unwrap_or(error);
            format!("it goes wrong at {}", error.to_string().replace('\n', " "))
        })?;
        parts.extend(tree.0.into_iter().map(Part::of));
    }
    let (mut walk, mut parameters) = (Walk::default(), Vec::new());
    for part in parts {
        match part {
            Part::Text(text) => walk.push_text(&unescape(text)),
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

/// The first words that are only text or only a parameter, where the parser is slow, and the rest.
fn plain_start(mut source: &str) -> (Vec<Part<'_>>, &str) {
    let mut parts = Vec::new();
    loop {
        let (words, rest) = source.split_at(end_of_plain_words(source.as_bytes()));
        parts.push(Part::Text(words));
        let parameter = rest.strip_prefix('{').and_then(|rest| rest.split_once('}'));
        let Some((name, after)) = parameter else { return (parts, rest) };
        let is_a_whole_word = after.is_empty() || after.starts_with(' ');
        if !is_a_whole_word || !name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_') {
            return (parts, rest);
        }
        parts.push(Part::Parameter(name));
        source = after;
    }
}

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

fn spellings(parts: &[Alternative<Spanned>]) -> Vec<String> {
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
proptest::proptest! {
    #![proptest_config(crate::testing::seeded(2000))]

    #[test]
    fn the_plain_start_is_read_as_the_parser_reads_it(
        source in r"(\{int\}|\{\}|\(s\)|a/b|[aé]|   ?| | |[\\(){}/\t]){0,8}",
    ) {
        let spelled = |parts: Vec<Part>| -> String {
            let spell = |part| match part {
                Part::Text(text) => text.to_owned(),
                other => format!("{other:?}"),
            };
            parts.into_iter().map(spell).collect()
        };
        let parsed = |text| {
            let parts = Expression::parse(text).ok()?.0.into_iter().map(Part::of);
            Some(spelled(parts.collect()))
        };
        let (start, rest) = plain_start(&source);
        let in_two = parsed(rest).map(|rest| spelled(start) + &rest);
        proptest::prop_assert_eq!(in_two, parsed(&source));
    }
}
