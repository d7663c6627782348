//! Matches text against a Cucumber Expression.
//!
//! `cucumber-expressions` parses the expression and we walk its tree. Going through a regular
//! expression would cost more in the dev profile than all the rest of a test run.

use std::collections::BTreeSet;
use std::ops::Range;

use cucumber_expressions::{Alternative, SingleExpression};

use super::parameter::{Holes, Parameter};

#[derive(Debug)]
pub(super) struct Expression {
    tokens: Vec<Token>,
    /// Each with its name.
    pub parameters: Vec<(String, Parameter)>,
}

#[derive(Debug)]
enum Token {
    Text(String),
    /// An alternation or an optional, as every text that it stands for.
    Choice(Vec<String>),
    /// An index into [`Expression::parameters`].
    Parameter(usize),
}

impl Expression {
    pub fn parse(
        source: &str,
        parameter_named: impl Fn(&str) -> Result<Parameter, String>,
    ) -> Result<Self, String> {
        let tree = cucumber_expressions::Expression::parse(source).map_err(|error| {
            let explained = error.to_string().replace('\n', " ");
            format!("it goes wrong at {explained}")
        })?;
        let (mut tokens, mut parameters) = (Vec::new(), Vec::new());
        for part in tree.0 {
            match part {
                SingleExpression::Text(text) | SingleExpression::Whitespaces(text) => {
                    match tokens.last_mut() {
                        Some(Token::Text(before)) => before.push_str(&unescape(&text)),
                        _ => tokens.push(Token::Text(unescape(&text))),
                    }
                }
                SingleExpression::Optional(text) => {
                    tokens.push(Token::Choice(vec![unescape(&text), String::new()]));
                }
                SingleExpression::Alternation(alternatives) => {
                    let texts = alternatives.iter().flat_map(|parts| spellings(parts));
                    tokens.push(Token::Choice(texts.collect()));
                }
                SingleExpression::Parameter(parameter) => {
                    let name = *parameter.input.fragment();
                    tokens.push(Token::Parameter(parameters.len()));
                    parameters.push((name.to_owned(), parameter_named(name)?));
                }
            }
        }
        Ok(Self { tokens, parameters })
    }

    /// Where each parameter lies in `text`. As in a regular expression, earlier ones are greedy.
    pub fn spans(&self, text: &str, holes: Holes) -> Option<Vec<Range<usize>>> {
        let mut search = Search {
            expression: self,
            text,
            holes,
            spans: vec![0..0; self.parameters.len()],
            dead_ends: BTreeSet::new(),
        };
        search.matches(0, 0).then_some(search.spans)
    }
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

struct Search<'a> {
    expression: &'a Expression,
    text: &'a str,
    holes: Holes,
    spans: Vec<Range<usize>>,
    /// Tokens and the positions from which they failed. Keeps backtracking polynomial.
    dead_ends: BTreeSet<(usize, usize)>,
}

impl Search<'_> {
    fn matches(&mut self, token: usize, at: usize) -> bool {
        let (expression, text) = (self.expression, self.text);
        if token == expression.tokens.len() {
            return at == text.len();
        }
        let is_match = match &expression.tokens[token] {
            Token::Text(literal) => return self.matches_literal(literal, token, at),
            Token::Choice(literals) => {
                !self.dead_ends.contains(&(token, at))
                    && literals.iter().any(|literal| self.matches_literal(literal, token, at))
            }
            Token::Parameter(index) => self.matches_parameter(token, *index, at),
        };
        if !is_match {
            self.dead_ends.insert((token, at));
        }
        is_match
    }

    fn matches_literal(&mut self, literal: &str, token: usize, at: usize) -> bool {
        self.text.as_bytes()[at..].starts_with(literal.as_bytes())
            && self.matches(token + 1, at + literal.len())
    }

    fn matches_parameter(&mut self, token: usize, index: usize, at: usize) -> bool {
        let (parameter, text) = (&self.expression.parameters[index].1, self.text);
        // If `{}` failed from one position, it fails from every later one.
        let earliest = if let Parameter::Anything = parameter { 0 } else { at };
        if !self.dead_ends.is_empty()
            && self.dead_ends.range((token, earliest)..=(token, at)).next().is_some()
        {
            return false;
        }
        let mut end = at + parameter.reach(&text[at..], self.holes);
        loop {
            if text.is_char_boundary(end)
                && self.could_start(token + 1, end)
                && parameter.accepts_with(&text[at..end], self.holes)
                && self.matches(token + 1, end)
            {
                self.spans[index] = at..end;
                return true;
            }
            if end == at {
                return false;
            }
            end -= 1;
        }
    }

    /// A cheap look ahead that spares most calls of a parameter's own test.
    fn could_start(&self, token: usize, at: usize) -> bool {
        let (tokens, text) = (&self.expression.tokens, self.text.as_bytes());
        if token == tokens.len() {
            return at == text.len();
        }
        match &tokens[token] {
            Token::Text(literal) => at < text.len() && text[at] == literal.as_bytes()[0],
            _ => true,
        }
    }
}
