//! Explains a step that matches no definition, or several.

use std::sync::LazyLock;

use regex_automata::meta::Regex;

use super::expression::escape;
use super::function::MAX_ARGUMENTS;
use super::matcher::Matcher;
use super::parameter::Holes;
use super::registry::{Candidate, Registry};
use super::set::{Definition, method};
use super::words::{Words, skeleton};
use crate::diagnostic::Problem;
use crate::feature::Source;
use crate::plan::{PlannedStep, Role, bracketed_names};
use crate::text::shorten;

const PENDING: &str = r#"pending("not yet written")"#;
const NEAREST_SHOWN: usize = 3;
const LEAST_SIMILARITY: f64 = 0.5;
/// Edit distance is quadratic, and the start of a long step is enough to go by.
const COMPARED_CHARS: usize = 200;

impl Registry {
    /// The one definition that matches `text`.
    pub(super) fn find(
        &self,
        planned: &PlannedStep,
        text: &str,
        source: &Source,
    ) -> Result<Candidate, Problem> {
        let mut candidates = self.candidates(planned.role, text, Holes::None)?;
        match candidates.len() {
            1 => Ok(candidates.swap_remove(0)),
            _ => Err(self.mismatch(planned, text, &candidates, source)),
        }
    }

    pub(super) fn mismatch(
        &self,
        planned: &PlannedStep,
        text: &str,
        candidates: &[Candidate],
        source: &Source,
    ) -> Problem {
        let line = planned.step.line;
        let listed = |index: usize| format!("\n  {}", self.definitions[index]);
        if !candidates.is_empty() {
            let all: String =
                candidates.iter().map(|candidate| listed(candidate.definition)).collect();
            let problem = source.problem(line, format!("ambiguous step: it matches{all}"));
            return problem.help("remove a definition, or make its pattern narrower");
        }
        let (pattern, _) = generalise(text);
        let mut problem =
            source.problem(line, format!("undefined step `{}`", shorten(text, COMPARED_CHARS)));
        if let Some(odd) = text.chars().find(|&c| is_lookalike(c)) {
            let code = u32::from(odd);
            problem = problem
                .help(format!("it holds U+{code:04X}; retype it with plain quotes and spaces"));
        }
        if let Some(name) = bracketed_names(text).next() {
            problem =
                problem.help(format!("`<{name}>` names no column of an Examples header here"));
        }
        let elsewhere = self.candidates(Role::Any, text, Holes::None).unwrap_or_default();
        let nearest: String = self.nearest(&pattern).into_iter().map(listed).collect();
        let in_part: String = self.matching_in_part(planned.role, text).map(listed).collect();
        if !in_part.is_empty() {
            problem = problem.help(format!(
                "a regular expression must match the whole step, so add `.*` where more may \
                 stand; these match a part of it:{in_part}"
            ));
        }
        if !elsewhere.is_empty() {
            let all: String =
                elsewhere.iter().map(|candidate| listed(candidate.definition)).collect();
            let every = match source.conventions.passes_whole_steps {
                false => "`.step`",
                true => "a function with an attribute for each",
            };
            problem = problem
                .help(format!("it is defined for another keyword ({every} serves all):{all}"));
        } else if in_part.is_empty() && !nearest.is_empty() {
            problem = problem.help(format!("the nearest definitions are{nearest}"));
        }
        #[cfg(feature = "macros")]
        if let Some(place) = self.place_for_another_world(text) {
            let world = self.world_name();
            problem = problem.help(format!("{place} defines it, but not for the world `{world}`"));
        }
        let snippet = match source.conventions.passes_whole_steps {
            false => self.snippet(planned, text),
            true => self.snippet_with_attribute(planned, text),
        };
        problem.help(format!("define it:\n  {snippet}"))
    }

    /// The regular expressions that would match `text` if they were not anchored.
    fn matching_in_part(&self, role: Role, text: &str) -> impl Iterator<Item = usize> {
        let words = Words::of(text);
        (0..self.definitions.len()).filter(move |&index| {
            let Definition { role: own, pattern, .. } = &self.definitions[index];
            pattern.is_regex
                && own.overlaps(role)
                && words.include(Words::of_skeleton(&skeleton(&pattern.source), false))
                && Matcher::of_regex(&pattern.source, false)
                    .is_ok_and(|matcher| matcher.spans(text, Holes::None).is_some())
        })
    }

    fn nearest(&self, pattern: &str) -> Vec<usize> {
        let compared = |text| shorten(text, COMPARED_CHARS).to_lowercase();
        let wanted = compared(pattern);
        let sources =
            self.definitions.iter().map(|definition| compared(&definition.pattern.source));
        let scores = sources.map(|source| strsim::normalized_levenshtein(&wanted, &source));
        let mut scored: Vec<_> =
            scores.enumerate().filter(|(_, score)| *score >= LEAST_SIMILARITY).collect();
        scored.sort_by(|a, b| b.1.total_cmp(&a.1));
        scored.into_iter().take(NEAREST_SHOWN).map(|(index, _)| index).collect()
    }

    /// Rust code that defines the step, whose text is `text`.
    pub fn snippet(&self, planned: &PlannedStep, text: &str) -> String {
        let (pattern, mut arguments) = pattern_and_arguments(text, &self.world_name());
        if !planned.step.table.is_empty() {
            arguments.push_str(", _table: gherkin_trials::Table");
        }
        if planned.step.doc.is_some() {
            arguments.push_str(", _doc: gherkin_trials::DocString");
        }
        format!(".{}({pattern:?}, |{arguments}| gherkin_trials::{PENDING})", method(planned.role))
    }

    fn snippet_with_attribute(&self, planned: &PlannedStep, text: &str) -> String {
        // The front end wraps the suite's world in a type of its own.
        let wrapped = self.world_name();
        let world = wrapped.strip_prefix("Stage<").and_then(|rest| rest.strip_suffix('>'));
        let (pattern, mut arguments) = pattern_and_arguments(text, world.unwrap_or(&wrapped));
        if !planned.step.table.is_empty() || planned.step.doc.is_some() {
            arguments.push_str(", step: &cucumber::gherkin::Step");
        }
        let (attribute, line) = (method(planned.role), planned.step.line);
        let function = format!("fn step_{line}({arguments}) {{ cucumber::{PENDING} }}");
        format!("#[{attribute}(expr = {pattern:?})]\n  {function}")
    }
}

fn pattern_and_arguments(text: &str, world: &str) -> (String, String) {
    let (pattern, types) = generalise(text);
    let mut arguments = format!("_world: &mut {world}");
    for (index, rust_type) in types.into_iter().enumerate() {
        arguments.push_str(&format!(", _arg{}: {rust_type}", index + 1));
    }
    (pattern, arguments)
}

/// What word processors put in place of quotes, spaces and minus signs.
fn is_lookalike(c: char) -> bool {
    matches!(c, '‘'..='‟' | '\u{2212}' | '\u{200b}'..='\u{200f}' | '\u{feff}')
        || (c.is_whitespace() && c != ' ')
}

/// A Cucumber Expression that matches `text`, and the Rust types of its parameters.
pub(super) fn generalise(text: &str) -> (String, Vec<&'static str>) {
    static VALUE: LazyLock<Regex> = LazyLock::new(|| {
        let values = r#""(?:[^"\\]|\\.)*"|\B'[^'\\]*'\B|(?:\B-|\b)[0-9]+(?:\.[0-9]+)?\b"#;
        Regex::new(values).expect("the pattern is valid")
    });
    let (mut pattern, mut types, mut done) = (String::new(), Vec::new(), 0);
    // Two places stay free for a table and a doc string.
    for value in VALUE.find_iter(text).take(MAX_ARGUMENTS - 2) {
        let (parameter, rust_type) = match &text[value.range()] {
            quoted if quoted.starts_with(['"', '\'']) => ("{string}", "String"),
            number if number.contains('.') => ("{float}", "f64"),
            _ => ("{int}", "i64"),
        };
        pattern.push_str(&escape(&text[done..value.start()]));
        pattern.push_str(parameter);
        types.push(rust_type);
        done = value.end();
    }
    (pattern + &escape(&text[done..]), types)
}
