//! Explains a step that matches no definition, or several.

use super::matcher::Matcher;
use super::parameter::Holes;
use super::registry::{Candidate, Registry};
use super::set::Definition;
use super::snippet::{StepStyle, pattern_for};
use super::words::{Words, skeleton};
use crate::diagnostic::Problem;
use crate::feature::Source;
use crate::plan::{PlannedStep, Role, bracketed_names};
use crate::text::shorten;

const MAX_NEAREST: usize = 3;
const MIN_SIMILARITY: f64 = 0.5;
/// Edit distance is quadratic, and the start of a long step is enough to go by.
const MAX_COMPARED_CHARS: usize = 200;

impl Registry {
    /// Returns the one definition that matches `text`.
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
        let pattern = pattern_for(text);
        let mut problem =
            source.problem(line, format!("undefined step `{}`", shorten(text, MAX_COMPARED_CHARS)));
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
            let every = match self.style {
                StepStyle::Builder => "`.step`",
                StepStyle::Attributes => "`#[step]`",
                StepStyle::CucumberRs => "a function with an attribute for each",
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
        problem
    }

    /// Returns the regular expressions that would match `text` if they were not anchored.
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
        let compared = |text| shorten(text, MAX_COMPARED_CHARS).to_lowercase();
        let wanted = compared(pattern);
        let sources =
            self.definitions.iter().map(|definition| compared(&definition.pattern.source));
        let scores = sources.map(|source| strsim::normalized_levenshtein(&wanted, &source));
        let mut scored: Vec<_> =
            scores.enumerate().filter(|(_, score)| *score >= MIN_SIMILARITY).collect();
        scored.sort_by(|a, b| b.1.total_cmp(&a.1));
        scored.into_iter().take(MAX_NEAREST).map(|(index, _)| index).collect()
    }
}

/// Recognises what word processors put in place of quotes, spaces and minus signs.
fn is_lookalike(c: char) -> bool {
    matches!(c, '‘'..='‟' | '\u{2212}' | '\u{200b}'..='\u{200f}' | '\u{feff}')
        || (c.is_whitespace() && c != ' ')
}
