//! The keywords of each spoken language.
//!
//! The `gherkin` crate keeps its own lists private, and they lag behind Cucumber's. The scanner
//! needs these to tell a description from a step, and to find slips.

use std::cmp::Reverse;
use std::sync::{Arc, LazyLock};

use crate::diagnostic::nearest;

const DIALECTS: &str = include_str!("dialects.txt");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Section {
    Feature,
    Background,
    Rule,
    Scenario,
    Examples,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Keyword {
    Given,
    When,
    Then,
    /// `And` or `But`.
    And,
    /// `*`, or a word that its language uses for several keywords.
    Any,
}

#[derive(Debug)]
pub(crate) struct Dialect {
    pub code: &'static str,
    pub sections: Vec<(&'static str, Section)>,
    /// The spellings of [`Section::Scenario`] that announce Examples.
    pub outlines: Vec<&'static str>,
    /// The longest keywords come first, so that they win over those that they start with.
    pub steps: Vec<(&'static str, Keyword)>,
}

impl Dialect {
    pub fn english() -> Arc<Self> {
        static ENGLISH: LazyLock<Arc<Dialect>> =
            LazyLock::new(|| Dialect::named("en").expect("dialects.txt has English"));
        Arc::clone(&ENGLISH)
    }

    pub fn named(code: &str) -> Option<Arc<Self>> {
        use {Keyword::*, Section::*};
        let mut dialects = DIALECTS.lines().filter_map(|line| line.split_once('|'));
        let (code, line) = dialects.find(|(known, _)| *known == code)?;
        let mut fields = line.split('|');
        let mut sections = Vec::new();
        for section in [Feature, Background, Rule, Scenario] {
            sections.extend(fields.next()?.split(';').map(|word| (word, section)));
        }
        let outlines: Vec<_> = fields.next()?.split(';').collect();
        sections.extend(outlines.iter().map(|word| (*word, Scenario)));
        sections.extend(fields.next()?.split(';').map(|word| (word, Examples)));
        let mut steps = vec![("* ", Any)];
        for keyword in [Given, When, Then, And] {
            for word in fields.next()?.split(';') {
                match steps.iter_mut().find(|(known, _)| *known == word) {
                    Some((_, meaning)) => *meaning = Any,
                    None => steps.push((word, keyword)),
                }
            }
        }
        steps.sort_by_key(|(word, _)| Reverse(word.len()));
        Some(Arc::new(Self { code, sections, outlines, steps }))
    }

    pub fn codes() -> impl Iterator<Item = &'static str> {
        let dialects = DIALECTS.lines().filter(|line| !line.starts_with('#'));
        dialects.filter_map(|line| line.split('|').next())
    }

    pub fn help_for_unknown(code: &str) -> String {
        let codes: Vec<_> = Self::codes().collect();
        match nearest(code, codes.iter().copied()) {
            Some(known) => format!("did you mean `{known}`?"),
            None => format!("the languages are {}", codes.join(", ")),
        }
    }

    /// Returns our copy of the heading keyword `word`.
    pub(super) fn heading_spelled(&self, word: &str) -> &'static str {
        self.sections.iter().map(|(known, _)| *known).find(|known| *known == word).unwrap_or("")
    }

    /// Returns our copy of the step keyword `word`, and its meaning.
    pub(super) fn step_spelled(&self, word: &str) -> (&'static str, Keyword) {
        let known = self.steps.iter().find(|(known, _)| *known == word);
        known.copied().unwrap_or(("* ", Keyword::Any))
    }

    /// Returns the shortest spelling of a step's keyword.
    pub fn spell_step(&self, keyword: Keyword) -> &'static str {
        self.steps.iter().rfind(|(_, known)| *known == keyword).map_or("* ", |(word, _)| word)
    }

    /// Returns the usual spelling of a section's keyword.
    pub fn spell(&self, section: Section) -> &'static str {
        self.sections.iter().find(|(_, known)| *known == section).map_or("", |(word, _)| word)
    }
}
