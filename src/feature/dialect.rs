//! The keywords of each spoken language.
//!
//! Correction: the crate's keyword lists are private, lag behind Cucumber's, and let the first
//! keyword win over the longest. So keywords are recognised here and reach the crate in English.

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
    /// Longest first.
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

    pub fn help_for_unknown(code: &str) -> String {
        let dialects = DIALECTS.lines().filter(|line| !line.starts_with('#'));
        let codes: Vec<_> = dialects.filter_map(|line| line.split('|').next()).collect();
        match nearest(code, codes.iter().copied()) {
            Some(known) => format!("did you mean `{known}`?"),
            None => format!("the languages are {}", codes.join(", ")),
        }
    }

    /// One spelling of a step's keyword.
    pub fn spell_step(&self, keyword: Keyword) -> &'static str {
        self.steps.iter().rfind(|(_, known)| *known == keyword).map_or("* ", |(word, _)| word)
    }

    /// The usual spelling of a section's keyword.
    pub fn spell(&self, section: Section) -> &'static str {
        self.sections.iter().find(|(_, known)| *known == section).map_or("", |(word, _)| word)
    }
}
