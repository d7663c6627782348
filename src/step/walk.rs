//! Matches text against a row of plain parts, by backtracking, as their regular expression would.
//!
//! Compiling that regular expression would cost more in the dev profile than all the rest of a
//! test run. It is left for the texts on which a walk runs out of its budget.

use std::collections::BTreeSet;
use std::sync::Arc;

use regex_syntax::hir::Hir;

use super::automaton::{Spans, anchored, group};
use super::parameter::{Holes, Parameter};
use super::shape::Shape;

/// The bytes that a walk may look at, for each byte of its text.
const BUDGET_FOR_A_BYTE: usize = 32;

#[derive(Debug, Default)]
pub(super) struct Walk {
    tokens: Vec<Token>,
    pub arguments: usize,
    /// Whether any text may come before the first token.
    pub is_open_at_start: bool,
    pub is_open_at_end: bool,
}

#[derive(Debug)]
enum Token {
    Text(String),
    Shape { shape: Arc<Shape>, argument: Option<usize> },
}

pub(super) struct OutOfBudget;

impl Walk {
    pub fn push_text(&mut self, text: &str) {
        match self.tokens.last_mut() {
            Some(Token::Text(before)) => before.push_str(text),
            _ if text.is_empty() => {}
            _ => self.tokens.push(Token::Text(text.to_owned())),
        }
    }

    pub fn push_shape(&mut self, shape: Arc<Shape>, is_argument: bool) {
        let argument = is_argument.then_some(self.arguments);
        self.arguments += usize::from(is_argument);
        self.tokens.push(Token::Shape { shape, argument });
    }

    /// Where each argument lies in `text`, in time that is linear in its length.
    pub fn spans(&self, text: &str, holes: Holes) -> Result<Option<Spans>, OutOfBudget> {
        self.search(text, holes, BUDGET_FOR_A_BYTE * (text.len() + 1))
    }

    pub fn spans_at_any_cost(&self, text: &str, holes: Holes) -> Option<Spans> {
        self.search(text, holes, usize::MAX).ok()?
    }

    fn search(
        &self,
        text: &str,
        holes: Holes,
        budget: usize,
    ) -> Result<Option<Spans>, OutOfBudget> {
        let (spans, dead_ends) = (vec![None; self.arguments], BTreeSet::new());
        let mut search = Search { walk: self, text, holes, spans, dead_ends, budget };
        let last_start = if self.is_open_at_start { text.len() } else { 0 };
        let mut start = 0;
        while start <= last_start {
            if search.could_start(0, start) && search.matches(0, start)? {
                return Ok(Some(search.spans));
            }
            start += 1;
        }
        Ok(None)
    }

    /// The regular expression of a Cucumber Expression's walk.
    pub fn expansion(&self, holes: Holes) -> Hir {
        let literal = |text: &String| Hir::literal(text.as_bytes());
        let expand = |token: &Token| match token {
            Token::Text(text) => literal(text),
            Token::Shape { shape, argument } => match (&**shape, argument) {
                (Shape::Parameter(it), Some(index)) => group(*index as u32 + 1, it.hir(holes)),
                (Shape::Choice(texts), _) => Hir::alternation(texts.iter().map(literal).collect()),
                _ => unreachable!("an expression has only text, choices and parameters"),
            },
        };
        anchored(Hir::concat(self.tokens.iter().map(expand).collect()))
    }
}

struct Search<'a> {
    walk: &'a Walk,
    text: &'a str,
    holes: Holes,
    spans: Spans,
    /// Tokens and the positions from which they failed. Keeps backtracking polynomial.
    dead_ends: BTreeSet<(usize, usize)>,
    budget: usize,
}

type Found = Result<bool, OutOfBudget>;

// These loops run for every step, in the dev profile, where iterator adapters cost triple.
impl Search<'_> {
    fn matches(&mut self, token: usize, at: usize) -> Found {
        let (walk, text) = (self.walk, self.text);
        if token == walk.tokens.len() {
            return Ok(walk.is_open_at_end || at == text.len());
        }
        match &walk.tokens[token] {
            Token::Text(literal) if text.as_bytes()[at..].starts_with(literal.as_bytes()) => {
                self.matches(token + 1, at + literal.len())
            }
            Token::Text(_) => Ok(false),
            Token::Shape { .. } if self.dead_ends.contains(&(token, at)) => Ok(false),
            Token::Shape { shape, argument } => {
                let end = self.end_of(shape, token + 1, at)?;
                match (end, argument) {
                    (Some(end), Some(index)) => self.spans[*index] = Some(at..end),
                    (Some(_), None) => {}
                    (None, _) => _ = self.dead_ends.insert((token, at)),
                }
                Ok(end.is_some())
            }
        }
    }

    /// The end that `shape` prefers, of those from which the tokens from `next` on match.
    fn end_of(
        &mut self,
        shape: &Shape,
        next: usize,
        at: usize,
    ) -> Result<Option<usize>, OutOfBudget> {
        let (text, holes) = (self.text, self.holes);
        let ((first, last), is_greedy) = match shape {
            Shape::Choice(literals) => {
                for literal in literals {
                    if text[at..].starts_with(literal) && self.matches(next, at + literal.len())? {
                        return Ok(Some(at + literal.len()));
                    }
                }
                return Ok(None);
            }
            Shape::Run(run) => match run.ends(text, at) {
                Some(ends) => (ends, run.is_greedy),
                None => return Ok(None),
            },
            Shape::Parameter(Parameter::Custom(custom)) if holes == Holes::None => {
                match &custom.shape {
                    Some(shape) => return self.end_of(shape, next, at),
                    None => ((at, text.len()), true),
                }
            }
            Shape::Parameter(parameter) => {
                let (shortest, longest) = parameter.lengths(&text[at..], holes);
                ((at + shortest, at + longest), true)
            }
        };
        self.spend(last - at)?;
        let mut tried = 0;
        while tried <= last - first {
            let end = if is_greedy { last - tried } else { first + tried };
            if self.could_start(next, end)
                && self.accepts(shape, at, end)?
                && self.matches(next, end)?
            {
                return Ok(Some(end));
            }
            tried += 1;
        }
        Ok(None)
    }

    fn accepts(&mut self, shape: &Shape, start: usize, end: usize) -> Found {
        match shape {
            Shape::Parameter(Parameter::Anything) | Shape::Choice(_) | Shape::Run(_) => Ok(true),
            Shape::Parameter(parameter) => {
                self.spend(end - start)?;
                Ok(parameter.accepts_with(&self.text[start..end], self.holes))
            }
        }
    }

    fn spend(&mut self, bytes: usize) -> Result<(), OutOfBudget> {
        if bytes > self.budget {
            return Err(OutOfBudget);
        }
        self.budget -= bytes;
        Ok(())
    }

    /// A cheap look ahead that spares most calls of a parameter's own test.
    fn could_start(&self, token: usize, at: usize) -> bool {
        let (tokens, text) = (self.walk.tokens.as_slice(), self.text.as_bytes());
        if token == tokens.len() && !self.walk.is_open_at_end {
            return at == text.len();
        }
        match tokens.get(token) {
            Some(Token::Text(literal)) => at < text.len() && text[at] == literal.as_bytes()[0],
            _ => self.text.is_char_boundary(at),
        }
    }
}
