//! Gathers the snippets of a run, so that each step gets exactly one definition.

use std::collections::HashMap;

use super::code::numbered;
use super::{Snippet, StepStyle};
use crate::plan::{Role, UniqueNames};
use crate::step::matcher::Matcher;
use crate::step::parameter::{Holes, Parameter};
use crate::step::pattern::PatternSyntax;
use crate::step::words::Words;

/// The place of a snippet in the run: the number of its trial, and the line of its step.
type Rank = (usize, usize);

#[derive(Default)]
pub(crate) struct Snippets {
    /// The snippets with the same plain texts, one for each role.
    by_texts: HashMap<Vec<String>, Vec<(Rank, Snippet)>>,
}

impl Snippets {
    /// Adds a snippet of the trial with this number. The trials may come in any order.
    pub fn add(&mut self, trial: usize, snippet: &Snippet) {
        let alike = self.by_texts.entry(snippet.texts.clone()).or_default();
        let mut merged = ((trial, snippet.line), snippet.clone());
        // A snippet for any keyword takes in all the others, so its role is widened first.
        if alike.iter().any(|(_, other)| other.role == Role::Any) {
            merged.1.role = Role::Any;
        }
        let role = merged.1.role;
        for other in alike.extract_if(.., |(_, other)| other.role.overlaps(role)) {
            let (mut first, second) =
                if other.0 < merged.0 { (other, merged) } else { (merged, other) };
            first.1.widen(&second.1);
            merged = first;
        }
        merged.1.role = role;
        alike.push(merged);
    }

    /// Returns a sentence that says where the code goes, and the code. Returns `None` if no step
    /// was undefined.
    pub fn block(&self) -> Option<(String, String)> {
        let mut ranked: Vec<_> = self.by_texts.values().flatten().collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        let snippets = without_covered(ranked.into_iter().map(|(_, snippet)| snippet).collect());
        let (place, separator) = match snippets.first()?.style {
            StepStyle::Builder => ("into the suite's builder", "\n"),
            StepStyle::Attributes | StepStyle::CucumberRs => ("beside the suite's steps", "\n\n"),
        };
        let sentence = match snippets.len() {
            1 => format!("1 step is undefined. Paste this snippet {place}:"),
            count => format!("{count} steps are undefined. Paste these snippets {place}:"),
        };
        let mut names = UniqueNames::default();
        let code = |it: &&Snippet| it.code(&names.claim(it.function_name(), numbered));
        Some((sentence, snippets.iter().map(code).collect::<Vec<_>>().join(separator)))
    }
}

impl Snippet {
    /// Makes it serve the step of `other` too, which has the same plain texts.
    fn widen(&mut self, other: &Self) {
        for (own, others) in self.values.iter_mut().zip(&other.values) {
            own.kind = own.kind.or(others.kind);
            own.column = own.column.take().or_else(|| others.column.clone());
        }
        // A function that takes a table fails on a step that has none.
        self.has_table &= other.has_table;
        self.has_doc_string &= other.has_doc_string;
    }
}

/// Drops each snippet whose step the pattern of another matches, since both would be ambiguous.
/// That happens to `I open the front door` beside the outline's `I open the <side> door`.
fn without_covered(snippets: Vec<&Snippet>) -> Vec<&Snippet> {
    let compiled = |snippet: &&Snippet| {
        let pattern = snippet.pattern();
        let built_in =
            |name: &str| Parameter::built_in(name, PatternSyntax::Native).ok_or_else(String::new);
        (Words::of_expression(&pattern), Matcher::of_expression(&pattern, built_in))
    };
    let patterns: Vec<_> = snippets.iter().map(compiled).collect();
    let mut is_kept = vec![true; snippets.len()];
    for (index, snippet) in snippets.iter().enumerate() {
        let words = Words::of(&snippet.example);
        let covers = |other: usize| {
            let (required, matcher) = &patterns[other];
            words.include(*required)
                && snippets[other].values.len() > snippet.values.len()
                && is_kept[other]
                && (snippets[other].role == snippet.role || snippets[other].role == Role::Any)
                && matcher
                    .as_ref()
                    .is_ok_and(|it| it.spans(&snippet.example, Holes::None).is_some())
        };
        is_kept[index] = !(0..snippets.len()).any(covers);
    }
    snippets.into_iter().zip(is_kept).filter_map(|(it, is_kept)| is_kept.then_some(it)).collect()
}
