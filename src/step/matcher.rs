//! A checked pattern, which finds a step's arguments by the cheapest means that is exact.

use std::sync::OnceLock;

use regex_syntax::hir::{Hir, HirKind};

use super::automaton::{Automaton, Spans, anchored, group, parse, rewrite};
use super::expression;
use super::parameter::{Holes, Parameter};
use super::shape::walk_of;
use super::walk::Walk;

#[derive(Debug)]
pub(super) struct Matcher {
    syntax: Syntax,
    /// One for each kind of [`Holes`].
    automata: [OnceLock<Automaton>; 3],
}

#[derive(Debug)]
enum Syntax {
    Expression { walk: Walk, parameters: Vec<(String, Parameter)> },
    Regex { walk: Option<Walk>, source: String, is_anchored: bool },
}

impl Matcher {
    pub fn of_expression(
        source: &str,
        parameter_named: impl Fn(&str) -> Result<Parameter, String>,
    ) -> Result<Self, String> {
        let (walk, parameters) = expression::parse(source, parameter_named)?;
        Ok(Self { syntax: Syntax::Expression { walk, parameters }, automata: Default::default() })
    }

    /// Unless `is_anchored`, it matches anywhere in a step.
    pub fn of_regex(source: &str, is_anchored: bool) -> Result<Self, String> {
        let walk = walk_of(source, is_anchored);
        let automata: [OnceLock<Automaton>; 3] = Default::default();
        if walk.is_none() {
            let hir = parse(source)?;
            let hir = if is_anchored { anchored(hir) } else { hir };
            automata[Holes::None as usize].get_or_init(|| Automaton::new(hir));
        }
        let syntax = Syntax::Regex { walk, source: source.to_owned(), is_anchored };
        Ok(Self { syntax, automata })
    }

    pub fn arguments(&self) -> usize {
        match &self.syntax {
            Syntax::Expression { walk, .. } | Syntax::Regex { walk: Some(walk), .. } => {
                walk.arguments
            }
            Syntax::Regex { .. } => self.automaton(Holes::None).groups(),
        }
    }

    pub fn parameter(&self, index: usize) -> Option<&Parameter> {
        let Syntax::Expression { parameters, .. } = &self.syntax else { return None };
        Some(&parameters[index].1)
    }

    pub fn parameter_name(&self, index: usize) -> Option<&str> {
        let Syntax::Expression { parameters, .. } = &self.syntax else { return None };
        Some(&parameters[index].0)
    }

    pub fn describe_parameter(&self, index: usize) -> String {
        match self.parameter_name(index) {
            Some(name) => format!("parameter {} `{{{name}}}`", index + 1),
            None => format!("group {}", index + 1),
        }
    }

    /// Where each argument lies in `text`. As in a regular expression, earlier ones choose first.
    pub fn spans(&self, text: &str, holes: Holes) -> Option<Spans> {
        if let Some(walk) = self.exact_walk(holes)
            && let Ok(spans) = walk.spans(text, holes)
        {
            return spans;
        }
        let spans = self.automaton(holes).spans(text)?;
        let Syntax::Expression { walk, parameters } = &self.syntax else { return Some(spans) };
        // No regular expression tells JSON from what only starts and ends like it.
        let is_unsound = parameters.iter().zip(&spans).any(|found| match found {
            ((_, json @ Parameter::Json), Some(span)) => {
                !json.accepts_with(&text[span.clone()], holes)
            }
            _ => false,
        });
        if is_unsound { walk.spans_at_any_cost(text, holes) } else { Some(spans) }
    }

    fn exact_walk(&self, holes: Holes) -> Option<&Walk> {
        match &self.syntax {
            Syntax::Regex { walk, .. } => walk.as_ref().filter(|_| holes == Holes::None),
            Syntax::Expression { walk, parameters } => {
                for (_, parameter) in parameters {
                    if let Parameter::Custom(custom) = parameter
                        && (custom.shape.is_none() || holes != Holes::None)
                    {
                        return None;
                    }
                }
                Some(walk)
            }
        }
    }

    fn automaton(&self, holes: Holes) -> &Automaton {
        self.automata[holes as usize].get_or_init(|| {
            Automaton::new(match &self.syntax {
                Syntax::Expression { walk, .. } => walk.expansion(holes),
                Syntax::Regex { source, is_anchored, .. } => {
                    // Each part is valid, so only a clash of two groups' names can fail here.
                    let hir = parse(source).unwrap_or_else(|_| Hir::fail());
                    let hir = rewrite(&hir, &|node| or_placeholder(node, holes));
                    if *is_anchored { anchored(hir) } else { hir }
                }
            })
        })
    }
}

/// Makes a placeholder the last alternative of a capture group.
fn or_placeholder(node: Hir, holes: Holes) -> Hir {
    match (node.kind(), holes.hir()) {
        (HirKind::Capture(it), Some(hole)) => {
            group(it.index, Hir::alternation(vec![Hir::clone(&it.sub), hole]))
        }
        _ => node,
    }
}
