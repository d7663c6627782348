//! Ties a scenario's steps to their definitions.
//!
//! A property's steps are bound once, placeholders and all. Each sample then only supplies text.

use std::borrow::Cow;

use super::argument::{ArgumentKind, Capture, Inputs, RustType};
use super::error::CallError;
use super::function::{Body, ShareWorld, World};
use super::parameter::{HOLE, Holes};
use super::pattern::Matcher;
use super::registry::{Candidate, Registry};
use super::set::Definition;
use crate::diagnostic::Problem;
use crate::feature::{Source, Step};
use crate::plan::{Piece, PlannedStep, fill, fill_step, pieces, texts_of};

#[derive(Clone, Debug)]
pub(crate) struct BoundStep {
    pub planned: PlannedStep,
    /// `None` when it depends on a sample's values, as in `When I <verb> the door`.
    pub definition: Option<usize>,
    /// `None` when the arguments can only be told by matching the filled-in text.
    captures: Option<Vec<Capture>>,
    has_placeholders_below: bool,
    pub uses: Vec<ColumnUse>,
}

/// One placeholder of a property's step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ColumnUse {
    pub column: usize,
    /// The type of the argument that it lies in, if it lies in one.
    pub argument: Option<RustType>,
    pub is_whole_argument: bool,
}

impl BoundStep {
    /// Binds a step that has no placeholders.
    pub fn literal(
        planned: PlannedStep,
        registry: &Registry,
        source: &Source,
    ) -> Result<Self, Problem> {
        let text = &planned.step.text;
        let candidate = registry.find(&planned, text, source)?;
        Ok(Self {
            definition: Some(candidate.definition),
            captures: Some(captures(registry.matcher(candidate.definition)?, &candidate, text)),
            has_placeholders_below: false,
            uses: Vec::new(),
            planned,
        })
    }

    /// Binds a property's step. `has_generator` tells which columns need no type from it.
    pub fn template(
        planned: PlannedStep,
        columns: &[String],
        has_generator: impl Fn(usize) -> bool,
        registry: &Registry,
        source: &Source,
    ) -> Result<Self, Problem> {
        if planned.is_background {
            return Self::literal(planned, registry, source);
        }
        let untyped = |column| ColumnUse { column, argument: None, is_whole_argument: false };
        let below = texts_of(&planned.step).skip(1).flat_map(|text| with_holes(text, columns).1);
        let below: Vec<_> = below.map(|(_, column)| untyped(column)).collect();
        let (text, holes) = with_holes(&planned.step.text, columns);
        let mut candidates = registry.candidates(planned.role, &text, Holes::Whole)?;
        if candidates.is_empty() && !holes.is_empty() {
            candidates = registry.candidates(planned.role, &text, Holes::Part)?;
        }
        let mut bound = Self {
            planned,
            definition: None,
            captures: None,
            has_placeholders_below: !below.is_empty(),
            uses: below,
        };
        if let [candidate] = &candidates[..] {
            bound.fix(candidate, &text, &holes, registry)?;
        } else if !holes.is_empty() && holes.iter().all(|&(_, column)| has_generator(column)) {
            bound.uses.extend(holes.iter().map(|&(_, column)| untyped(column)));
        } else {
            let example = text.replace(HOLE, "0");
            return Err(registry.mismatch(&bound.planned, &example, &candidates, source));
        }
        Ok(bound)
    }

    fn fix(
        &mut self,
        candidate: &Candidate,
        text: &str,
        holes: &[(usize, usize)],
        registry: &Registry,
    ) -> Result<(), Problem> {
        let matcher = registry.matcher(candidate.definition)?;
        let arguments = &registry.definitions[candidate.definition].function.arguments;
        let mut captures = captures(matcher, candidate, text);
        let mut is_direct = true;
        for &(at, column) in holes {
            let mut spans = candidate.spans.iter();
            let index =
                spans.rposition(|span| span.as_ref().is_some_and(|span| span.contains(&at)));
            let argument = index.and_then(|index| match arguments[index].kind {
                ArgumentKind::Parameter(rust_type) => Some(rust_type),
                ArgumentKind::Table | ArgumentKind::DocString => None,
            });
            let whole = index.filter(
                |&index| matches!(&captures[index], Capture::Text(text) if text.chars().eq([HOLE])),
            );
            self.uses.push(ColumnUse { column, argument, is_whole_argument: whole.is_some() });
            let parameter = whole.and_then(|index| Some((index, matcher.parameter(index)?)));
            let span = |index: usize| &text[candidate.spans[index].clone().unwrap_or_default()];
            match parameter.filter(|&(index, parameter)| parameter.is_filled_by(span(index))) {
                Some((index, parameter)) => {
                    captures[index] = Capture::Column(column, parameter.clone())
                }
                None => is_direct = false,
            }
        }
        self.definition = Some(candidate.definition);
        self.captures = is_direct.then_some(captures);
        Ok(())
    }

    /// The step as a row of `values` would make it.
    pub fn filled(&self, columns: &[String], values: &[String]) -> Cow<'_, Step> {
        if self.uses.is_empty() {
            return Cow::Borrowed(&self.planned.step);
        }
        Cow::Owned(fill_step(&self.planned.step, columns, values))
    }

    /// Fails when no definition accepts the text that `values` give.
    pub fn resolve<'a>(
        &'a self,
        columns: &'a [String],
        values: &'a [String],
        registry: &'a Registry,
        source: &'a Source,
    ) -> Result<Resolved<'a>, Problem> {
        let (definition, captures) = match (self.definition, &self.captures) {
            (Some(definition), Some(captures)) if are_passed_on(captures, values) => {
                (definition, Cow::Borrowed(captures.as_slice()))
            }
            _ => {
                let text = fill(&self.planned.step.text, columns, values);
                let candidate = self.match_again(&text, registry, source)?;
                let captures = captures(registry.matcher(candidate.definition)?, &candidate, &text);
                (candidate.definition, Cow::Owned(captures))
            }
        };
        let step = &self.planned.step;
        let filled = self.has_placeholders_below.then(|| fill_step(step, columns, values).into());
        let matcher = registry.matcher(definition)?;
        let definition = &registry.definitions[definition];
        Ok(Resolved { definition, matcher, captures, values, columns, bound: self, filled, source })
    }

    fn match_again(
        &self,
        text: &str,
        registry: &Registry,
        source: &Source,
    ) -> Result<Candidate, Problem> {
        let Some(definition) = self.definition else {
            return registry.find(&self.planned, text, source);
        };
        let spans = registry.matcher(definition)?.spans(text, Holes::None).ok_or_else(|| {
            let message = format!(
                "a generated value gives the step `{text}`, which its definition does not accept:\n  {}",
                registry.definitions[definition]
            );
            let problem = source.problem(self.planned.step.line, message);
            let problem = problem.help("narrow the column's generator, or widen the parameter: `{}` takes any text");
            match text.contains(['"', '\'']) {
                true => problem.help("`{string}` needs quotes around the placeholder and none in the value"),
                false => problem,
            }
        })?;
        Ok(Candidate { definition, spans })
    }

    /// How to share the world, if the step's function takes `&World`.
    pub fn shares_world(&self, registry: &Registry) -> Option<ShareWorld> {
        match registry.definitions[self.definition?].function.body {
            Body::Shared(_, share) => Some(share),
            Body::Exclusive(_) => None,
        }
    }
}

fn are_passed_on(captures: &[Capture], values: &[String]) -> bool {
    for capture in captures {
        if let Capture::Column(column, parameter) = capture
            && !parameter.passes_on(&values[*column])
        {
            return false;
        }
    }
    true
}

/// `text` with a [`HOLE`] for each placeholder, and the position and column of each.
fn with_holes(text: &str, columns: &[String]) -> (String, Vec<(usize, usize)>) {
    let (mut holed, mut holes) = (String::new(), Vec::new());
    for piece in pieces(text, columns) {
        match piece {
            Piece::Text(text) => holed.push_str(text),
            Piece::Column(column) => {
                holes.push((holed.len(), column));
                holed.push(HOLE);
            }
        }
    }
    (holed, holes)
}

fn captures(matcher: &Matcher, candidate: &Candidate, text: &str) -> Vec<Capture> {
    let mut captures = Vec::with_capacity(candidate.spans.len());
    for span in &candidate.spans {
        captures.push(match (span, matcher.parameter(captures.len())) {
            (Some(span), Some(parameter)) => Capture::Text(parameter.value(&text[span.clone()])),
            (Some(span), None) => Capture::Text(text[span.clone()].to_owned()),
            (None, _) => Capture::Absent,
        });
    }
    captures
}

/// A step with its definition and the texts of its arguments, ready to call.
pub(crate) struct Resolved<'a> {
    pub definition: &'a Definition,
    matcher: &'a Matcher,
    captures: Cow<'a, [Capture]>,
    values: &'a [String],
    columns: &'a [String],
    bound: &'a BoundStep,
    /// The step with the values in its table or doc string. Boxed, since every sample moves this.
    filled: Option<Box<Step>>,
    source: &'a Source,
}

impl Resolved<'_> {
    fn inputs(&self) -> Inputs<'_> {
        let Self { matcher, captures, values, bound, filled, source, columns, .. } = self;
        let (step, role) = (filled.as_deref().unwrap_or(&bound.planned.step), bound.planned.role);
        let columns = if bound.uses.is_empty() { &[] } else { *columns };
        Inputs { matcher, captures, values, columns, step, role, source }
    }

    /// Makes every argument without calling the function.
    pub fn check(&self) -> Result<(), CallError> {
        let mut arguments = self.definition.function.arguments.iter().enumerate();
        arguments
            .try_for_each(|(index, argument)| (argument.check)(&self.inputs(), index))
            .map_err(CallError::Unfit)
    }

    pub fn call(&self, world: &mut World) -> Result<(), CallError> {
        match &self.definition.function.body {
            Body::Exclusive(body) => body(world, &self.inputs()),
            Body::Shared(..) => self.call_shared(world),
        }
    }

    pub fn call_shared(&self, world: &World) -> Result<(), CallError> {
        match &self.definition.function.body {
            Body::Shared(body, _) => body(world, &self.inputs()),
            Body::Exclusive(_) => Err(CallError::Unfit("the step must take `&World` here".into())),
        }
    }
}
