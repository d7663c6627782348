//! Ties a scenario's steps to their definitions.
//!
//! A property's steps are bound once, placeholders and all. Each sample then only supplies text.

use std::borrow::Cow;

use super::argument::{ArgumentKind, Capture, RustType};
use super::captures::{captures, passed_on};
use super::function::{Body, ShareWorld};
use super::generated_table::GeneratedTable;
use super::parameter::{HOLE, Holes, Kind};
use super::references::StepReferences;
use super::registry::{Candidate, Registry};
use super::resolved::Resolved;
use crate::diagnostic::Problem;
use crate::feature::{Source, Step};
use crate::plan::{Piece, PlannedStep, PoolReference, fill, fill_step, pieces, texts_of};

#[derive(Clone, Debug)]
pub(crate) struct BoundStep {
    pub planned: PlannedStep,
    /// This is `None` if it depends on a sample's values, as in `When I <verb> the door`.
    pub definition: Option<usize>,
    /// This is `None` if the arguments can only be told by matching the filled-in text.
    captures: Option<Box<[Capture]>>,
    /// Its parameters accept all that their columns can give, so no sample is checked.
    takes_any_sample: bool,
    /// Its table or doc string holds a placeholder.
    has_placeholders_below: bool,
    table: Option<GeneratedTable>,
    /// For each placeholder of its line, the quote of the `{string}` that it lies in.
    quotes: Vec<Option<char>>,
    pub uses: Vec<ColumnUse>,
    pub(super) references: Option<Box<StepReferences>>,
}

/// One placeholder of a property's step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ColumnUse {
    pub column: usize,
    /// The type of the argument that it lies in, if it lies in one.
    pub argument: Option<RustType>,
    pub is_whole_argument: bool,
    /// The quote of the `{string}` that it lies in.
    pub quote: Option<char>,
}

impl BoundStep {
    /// Binds a step that has no placeholders of columns.
    pub fn literal(
        planned: PlannedStep,
        registry: &Registry,
        source: &Source,
    ) -> Result<Self, Problem> {
        if !PoolReference::all_in(&planned.step).is_empty() {
            return Self::with_placeholders(planned, &[], |_| false, registry, source);
        }
        let text = &planned.step.text;
        let candidate = registry.find(&planned, text, source)?;
        Ok(Self {
            definition: Some(candidate.definition),
            captures: Some(captures(registry, &candidate, text)?.into()),
            takes_any_sample: true,
            ..Self::unbound(planned)
        })
    }

    /// Leaves an undefined or ambiguous step to fail only when a run comes to it.
    pub fn unbound(planned: PlannedStep) -> Self {
        Self {
            planned,
            definition: None,
            captures: None,
            takes_any_sample: false,
            has_placeholders_below: false,
            table: None,
            quotes: Vec::new(),
            uses: Vec::new(),
            references: None,
        }
    }

    /// Binds a step of a typed row, in which an empty cell may leave out an `Option` argument.
    ///
    /// `outlined` is the same step with its placeholders.
    pub fn of_row(
        planned: PlannedStep,
        outlined: &Step,
        (columns, cells): (&[String], &[String]),
        registry: &Registry,
        source: &Source,
    ) -> Result<Self, Problem> {
        let as_sample = || {
            let template = PlannedStep { step: outlined.clone(), ..planned.clone() };
            let bound = Self::template(template, columns, |_| false, registry, source).ok();
            // The arguments are fixed here, and a reference has no value yet.
            let bound = bound.filter(|_| PoolReference::all_in(&planned.step).is_empty())?;
            let is_as_typed = bound.filled(columns, cells).text == planned.step.text;
            let resolved = bound.resolve(columns, cells, registry, source).ok()?;
            let text =
                |text: Option<&str>| text.map_or(Capture::Absent, |it| Capture::Text(it.into()));
            let captures = Some(resolved.arguments().map(text).collect());
            is_as_typed.then(|| Self {
                definition: bound.definition,
                captures,
                takes_any_sample: true,
                ..Self::unbound(planned.clone())
            })
        };
        if !cells.iter().any(String::is_empty) {
            return Self::literal(planned, registry, source);
        }
        Self::literal(planned.clone(), registry, source)
            .or_else(|problem| as_sample().ok_or(problem))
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
        Self::with_placeholders(planned, columns, has_generator, registry, source)
    }

    fn with_placeholders(
        planned: PlannedStep,
        columns: &[String],
        has_generator: impl Fn(usize) -> bool,
        registry: &Registry,
        source: &Source,
    ) -> Result<Self, Problem> {
        let references = StepReferences::of(&planned.step, columns);
        let names = references.as_ref().map_or(columns, |it| &it.placeholders);
        let untyped =
            |column| ColumnUse { column, argument: None, is_whole_argument: false, quote: None };
        let below = texts_of(&planned.step).skip(1).flat_map(|text| with_holes(text, names).1);
        let below: Vec<_> = below.map(|(_, column)| untyped(column)).collect();
        let (text, holes) = with_holes(&planned.step.text, names);
        let mut candidates = registry.candidates(planned.role, &text, Holes::Whole)?;
        if candidates.is_empty() && !holes.is_empty() {
            candidates = registry.candidates(planned.role, &text, Holes::Part)?;
        }
        let mut bound = Self {
            has_placeholders_below: !below.is_empty(),
            quotes: vec![None; holes.len()],
            uses: below,
            references,
            ..Self::unbound(planned)
        };
        let is_reference = |column| column >= columns.len();
        // A text that only looks like a reference may be a part of a pattern.
        let can_wait_for = |&(_, column): &(usize, usize)| match is_reference(column) {
            true => !candidates.is_empty() || bound.matches_as_typed(columns, registry),
            false => has_generator(column),
        };
        if let [candidate] = &candidates[..] {
            bound.tie_to(candidate, &text, &holes, registry)?;
        } else if !holes.is_empty() && holes.iter().all(can_wait_for) {
            bound.uses.extend(holes.iter().map(|&(_, column)| untyped(column)));
        } else {
            let example = fill(&bound.planned.step.text, columns, &vec!["0".into(); columns.len()]);
            return Err(registry.mismatch(&bound.planned, &example, &candidates, source));
        }
        bound.uses.retain(|used| !is_reference(used.column));
        Ok(bound)
    }

    /// Says whether a definition matches the step while its references stay as they are typed.
    fn matches_as_typed(&self, columns: &[String], registry: &Registry) -> bool {
        let (text, _) = with_holes(&self.planned.step.text, columns);
        registry.candidates(self.planned.role, &text, Holes::Whole).is_ok_and(|it| !it.is_empty())
    }

    /// Ties the step to `candidate`, and notes in which argument each placeholder lies.
    fn tie_to(
        &mut self,
        candidate: &Candidate,
        text: &str,
        holes: &[(usize, usize)],
        registry: &Registry,
    ) -> Result<(), Problem> {
        let matcher = registry.matcher(candidate.definition)?;
        let arguments = &registry.definitions[candidate.definition].function.arguments;
        let mut captures = captures(registry, candidate, text)?;
        let mut is_direct = true;
        for (hole, &(at, column)) in holes.iter().enumerate() {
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
            let span = |index: usize| &text[candidate.spans[index].clone().unwrap_or_default()];
            let is_quoted =
                |index: &usize| matcher.parameter(*index).is_some_and(|it| it.kind == Kind::Quoted);
            let quote = index.filter(is_quoted).and_then(|index| span(index).chars().next());
            let quote = quote.filter(|quote| *quote != HOLE);
            self.quotes[hole] = quote;
            self.uses.push(ColumnUse {
                column,
                argument,
                is_whole_argument: whole.is_some(),
                quote,
            });
            let parameter = whole.and_then(|index| Some((index, matcher.parameter(index)?)));
            match parameter.filter(|&(index, parameter)| parameter.is_filled_by(span(index))) {
                Some((index, parameter)) => {
                    captures[index] = Capture::Column(column, parameter.clone())
                }
                None => is_direct = false,
            }
        }
        self.definition = Some(candidate.definition);
        self.captures = is_direct.then_some(captures.into());
        Ok(())
    }

    /// If its table is just the placeholder of `column`, makes that a table of `header`.
    pub fn generate_table(&mut self, column: usize, name: &str, header: &[String]) {
        if matches!(&self.planned.step.table[..], [row] if row.cells == [format!("<{name}>")]) {
            self.table = Some(GeneratedTable { column, header: header.to_vec() });
        }
    }

    /// Spares each sample a check, if only integers fill its parameters and those take any.
    pub fn rely_on(&mut self, gives_integers: impl Fn(usize) -> bool) {
        if self.references.is_some() {
            return;
        }
        self.takes_any_sample = self.captures.iter().flatten().all(|capture| match capture {
            Capture::Column(column, parameter) => {
                parameter.kind == Kind::Integer && gives_integers(*column)
            }
            Capture::Text(_) | Capture::Absent => true,
        });
    }

    pub fn has_generated_table(&self) -> bool {
        self.table.is_some()
    }

    /// Returns the step as it would be typed with `values`. Its references stay as they are.
    pub fn filled(&self, columns: &[String], values: &[String]) -> Cow<'_, Step> {
        self.filled_with(columns, &self.with_produced(values, |_| None))
    }

    /// As [`filled`](Self::filled), for the values of [`with_produced`](Self::with_produced).
    pub fn filled_with(&self, columns: &[String], values: &[String]) -> Cow<'_, Step> {
        if self.uses.is_empty() && self.references.is_none() {
            return Cow::Borrowed(&self.planned.step);
        }
        let columns = self.placeholders(columns);
        let mut step = fill_step(&self.planned.step, columns, values);
        if self.quotes.iter().any(Option::is_some) {
            step.text = self.line_with(columns, values, escape_quotes);
        }
        if let Some(table) = &self.table {
            step.table = table.rows(values, step.table[0].line);
        }
        Cow::Owned(step)
    }

    /// Returns its line with `values` in it. `quoted` spells each that lies in a `{string}`.
    fn line_with(
        &self,
        columns: &[String],
        values: &[String],
        mut quoted: impl FnMut(&str, char) -> String,
    ) -> String {
        let mut line = String::new();
        let mut quotes = self.quotes.iter();
        for piece in pieces(&self.planned.step.text, columns) {
            match piece {
                Piece::Text(text) => line.push_str(text),
                Piece::Column(column) => match quotes.next() {
                    Some(&Some(quote)) => line.push_str(&quoted(&values[column], quote)),
                    _ => line.push_str(&values[column]),
                },
            }
        }
        line
    }

    /// Fails when no definition accepts the text that `values` give. If the step has references,
    /// those are the values of [`with_produced`](Self::with_produced).
    pub fn resolve<'a>(
        &'a self,
        columns: &'a [String],
        values: &'a [String],
        registry: &'a Registry,
        source: &'a Source,
    ) -> Result<Resolved<'a>, Problem> {
        let columns = self.placeholders(columns);
        let (definition, captures) = match (self.definition, &self.captures) {
            (Some(definition), Some(captures)) if self.takes_any_sample => {
                (definition, Cow::Borrowed(&**captures))
            }
            _ => self.capture(columns, values, registry, source)?,
        };
        let filled = match self.has_placeholders_below {
            true => Some(Box::new(self.filled_with(columns, values).into_owned())),
            false => None,
        };
        let definition = &registry.definitions[definition];
        Ok(Resolved { definition, captures, values, columns, bound: self, filled, source })
    }

    /// Matches the filled-in text again, unless each value passes on as it is.
    fn capture(
        &self,
        columns: &[String],
        values: &[String],
        registry: &Registry,
        source: &Source,
    ) -> Result<(usize, Cow<'_, [Capture]>), Problem> {
        if let (Some(definition), Some(captures)) = (self.definition, &self.captures)
            && let Some(captures) = passed_on(captures, values, &registry.definitions[definition])
        {
            return Ok((definition, captures));
        }
        // What lies in a `{string}` is kept out of matching, so that any text arrives unchanged.
        let mut kept_out = Vec::new();
        let text = self.line_with(columns, values, |value, _| {
            kept_out.push(value.to_owned());
            HOLE.into()
        });
        let candidate = self.match_again(&text, registry, source)?;
        let matcher = registry.matcher(candidate.definition)?;
        let mut kept_out = kept_out.into_iter();
        let mut captures = captures(registry, &candidate, &text)?;
        for (index, capture) in captures.iter_mut().enumerate() {
            if let (Capture::Text(text), Some(Kind::Quoted)) =
                (capture, matcher.parameter(index).map(|parameter| parameter.kind))
            {
                let put_back = |c: char| {
                    if c == HOLE { kept_out.next().unwrap_or(c.into()) } else { c.into() }
                };
                *text = text.chars().map(put_back).collect();
            }
        }
        Ok((candidate.definition, captures.into()))
    }

    fn match_again(
        &self,
        text: &str,
        registry: &Registry,
        source: &Source,
    ) -> Result<Candidate, Problem> {
        // Where no column is to blame, the step is as one that is typed with these values.
        let Some(definition) = self.definition.filter(|_| !self.uses.is_empty()) else {
            return registry.find(&self.planned, text, source);
        };
        let matcher = registry.matcher(definition)?;
        let spans = matcher.spans(text, Holes::None).ok_or_else(|| {
            let message = format!(
                "a generated value gives the step `{}`, which its definition does not \
                 accept:\n  {}",
                text.replace(HOLE, "…"),
                registry.definitions[definition]
            );
            let problem = source.problem(self.planned.step.line, message);
            let help = "narrow the column's generator, or widen the parameter: `{}` takes any text";
            let mut parameters = (0..).map_while(|index| matcher.parameter(index));
            match parameters.any(|parameter| parameter.kind == Kind::Quoted) {
                true => problem.help(help).help("`{string}` needs quotes around its placeholder"),
                false => problem.help(help),
            }
        })?;
        Ok(Candidate { definition, spans })
    }

    pub fn references(&self) -> &[PoolReference] {
        self.references.as_ref().map_or(&[], |it| &it.all)
    }

    /// Returns the values of the columns, and after them what was `produced` for each reference.
    pub fn with_produced<'a>(
        &self,
        values: &'a [String],
        produced: impl Fn(&PoolReference) -> Option<String>,
    ) -> Cow<'a, [String]> {
        self.references.as_ref().map_or(values.into(), |it| it.values(values, produced).into())
    }

    fn placeholders<'a>(&'a self, columns: &'a [String]) -> &'a [String] {
        self.references.as_ref().map_or(columns, |it| &it.placeholders)
    }

    /// Returns how to share the world, if the step's function takes `&World`.
    pub fn shares_world(&self, registry: &Registry) -> Option<ShareWorld> {
        match registry.definitions[self.definition?].function.body {
            Body::Shared(_, share) => Some(share),
            Body::Exclusive(_) => None,
        }
    }
}

/// Returns `value` as it is typed between two of `quote`.
pub(crate) fn escape_quotes(value: &str, quote: char) -> String {
    let other = if quote == '"' { '\'' } else { '"' };
    // A backslash before either quote is taken for an escape.
    let value = value.replace(&format!("\\{other}"), &format!("\\\\{other}"));
    value.replace(quote, &format!("\\{quote}"))
}

/// Returns `text` with a [`HOLE`] for each placeholder, and the position and column of each.
pub(super) fn with_holes(text: &str, columns: &[String]) -> (String, Vec<(usize, usize)>) {
    let mut holed = String::new();
    let mut holes = Vec::new();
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
