//! Suggests definitions for undefined steps.
//!
//! Each undefined step of a trial becomes a [`Snippet`]: its text, cut into words and values. At
//! the end of a run, [`Snippets`] merges those that one definition can serve, and writes the code.

mod code;
mod merge;
mod value;

use std::sync::LazyLock;

use regex_automata::meta::Regex;

pub(crate) use merge::Snippets;
pub(crate) use value::ValueCrates;

use self::value::ValueKind;
use super::binding::{BoundStep, with_holes};
use super::function::MAX_ARGUMENTS;
use super::parameter::{HOLE, Holes};
use super::registry::Registry;
use crate::feature::Step;
use crate::plan::{Case, PlannedStep, PoolReference, Role, Shape, fill};

/// How a suite defines its steps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum StepStyle {
    Builder,
    Attributes,
    CucumberRs,
}

/// What the definition of one undefined step has to take.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Snippet {
    /// The line of the step in its feature file.
    pub line: usize,
    style: StepStyle,
    world: String,
    crates: ValueCrates,
    role: Role,
    /// The step's text, with a value in place of each placeholder.
    example: String,
    /// The plain text before each value, and then that after the last.
    texts: Vec<String>,
    values: Vec<StepValue>,
    has_table: bool,
    has_doc_string: bool,
}

#[derive(Clone, Debug, PartialEq)]
struct StepValue {
    kind: ValueKind,
    /// The column of the placeholder that fills it.
    column: Option<String>,
}

impl Registry {
    /// Returns a snippet for each step of `case` that no definition matches.
    pub fn snippets(&self, case: &Case, crates: ValueCrates) -> Vec<Snippet> {
        let snippet = |planned: PlannedStep| {
            let outlined = case.scenario().steps.iter().find(|it| it.line == planned.step.line);
            let outlined = outlined.filter(|_| !case.columns.is_empty());
            if !self.is_undefined(&planned, outlined, case) {
                return None;
            }
            let columns: Vec<_> = match outlined {
                Some(_) => {
                    (0..case.columns.len()).map(|it| ValueKind::of_column(case, it)).collect()
                }
                None => Vec::new(),
            };
            let text = &outlined.unwrap_or(&planned.step).text;
            let (texts, values) = cut(text, &case.columns[..columns.len()], &columns);
            Some(Snippet { crates, ..self.snippet_of(&planned, texts, values) })
        };
        case.steps().into_iter().filter_map(snippet).collect()
    }

    /// Returns the code that defines one step, whose text is `text`.
    pub fn snippet(&self, planned: &PlannedStep, text: &str) -> String {
        let (texts, values) = cut(text, &[], &[]);
        let snippet = self.snippet_of(planned, texts, values);
        snippet.code(&snippet.function_name())
    }

    fn snippet_of(
        &self,
        planned: &PlannedStep,
        texts: Vec<String>,
        values: Vec<StepValue>,
    ) -> Snippet {
        Snippet {
            line: planned.step.line,
            style: self.style,
            world: self.world_name(),
            crates: ValueCrates::default(),
            role: planned.role,
            example: planned.step.text.clone(),
            texts,
            values,
            has_table: !planned.step.table.is_empty(),
            has_doc_string: planned.step.doc.is_some(),
        }
    }

    /// `outlined` is the step with its placeholders, if it is a step of an outline.
    fn is_undefined(&self, planned: &PlannedStep, outlined: Option<&Step>, case: &Case) -> bool {
        let is_unmatched = |text: &str, holes| {
            self.candidates(planned.role, text, holes).is_ok_and(|found| found.is_empty())
        };
        match (outlined, case.row()) {
            _ if !PoolReference::all_in(&planned.step).is_empty() => {
                let source = &case.document.source;
                BoundStep::template(planned.clone(), &case.columns, |_| true, self, source).is_err()
            }
            (Some(outlined), None) if matches!(case.shape, Shape::Property { .. }) => {
                // A word of `one_of` may be part of a pattern, as in `When I <verb> the door`.
                let holes = vec![HOLE.to_string(); case.columns.len()];
                let words = (0..holes.len()).map(|it| value::first_word(case, it));
                let words: Vec<_> = words.map(|it| it.unwrap_or_else(|| HOLE.into())).collect();
                [holes, words].iter().all(|values| {
                    let text = fill(&outlined.text, &case.columns, values);
                    is_unmatched(&text, Holes::Whole) && is_unmatched(&text, Holes::Part)
                })
            }
            (Some(outlined), Some(row)) => {
                let row = (&case.columns[..], &row.cells[..]);
                is_unmatched(&planned.step.text, Holes::None)
                    && BoundStep::of_row(
                        planned.clone(),
                        outlined,
                        row,
                        self,
                        &case.document.source,
                    )
                    .is_err()
            }
            _ => is_unmatched(&planned.step.text, Holes::None),
        }
    }
}

/// Returns a Cucumber Expression that matches the step `text`.
pub(super) fn pattern_for(text: &str) -> String {
    let (texts, values) = cut(text, &[], &[]);
    code::pattern(&texts, &values, StepStyle::Builder, ValueCrates::default())
}

/// Cuts a step's text at its values. `kinds` says what each of `columns` holds.
fn cut(text: &str, columns: &[String], kinds: &[ValueKind]) -> (Vec<String>, Vec<StepValue>) {
    static VALUE: LazyLock<Regex> = LazyLock::new(|| {
        let patterns = [
            r#""(?:[^"\\]|\\.)*"|\B'[^'\\]*'\B"#,
            &HOLE.to_string(),
            r"<[\w.-]+#[1-9][0-9]*>",
            // A date, a time, a version or a UUID is one value, though it has several numbers.
            r"\b[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}\b",
            r"\b[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9:.]*[0-9](?:Z|[-+][0-9:]{5})?",
            r"\b[0-9]+(?:(?:[-/.][0-9]+){2,}|(?::[0-9]+)+)\b",
            r"(?:\B-|\b)[0-9]+(?:\.[0-9]+)?\b",
        ];
        Regex::new(&patterns.join("|")).expect("the pattern is valid")
    });
    let (holed, holes) = with_holes(text, columns);
    let mut texts = Vec::new();
    let mut values = Vec::new();
    let mut done = 0;
    let mut found = VALUE.find_iter(&holed).peekable();
    while let Some(value) = found.next() {
        let typed = &holed[value.range()];
        let column = holes.iter().find(|(at, _)| value.range().contains(at)).map(|(_, it)| *it);
        let mut kind = match column {
            Some(column) if typed.starts_with(HOLE) => kinds[column],
            _ => ValueKind::of_typed(typed),
        };
        texts.push(holed[done..value.start()].to_owned());
        done = value.end();
        // Two arguments stay free for a table and a doc string, so the last takes all the rest.
        let is_last = values.len() + 3 == MAX_ARGUMENTS && found.peek().is_some();
        if is_last {
            kind = ValueKind::AnyText;
            done = holed.len();
        }
        values.push(StepValue { kind, column: column.map(|column| columns[column].clone()) });
        if is_last {
            break;
        }
    }
    texts.push(holed[done..].to_owned());
    (texts, values)
}
