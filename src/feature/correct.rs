//! Rewrites the single lines that the `gherkin` crate would refuse or misread.
//!
//! A character that the crate cannot take in some place is *masked*: it is written as its number
//! between two [`MASK`]s, and [`unmask`] restores it in what the crate returns.

use std::borrow::Cow;

use super::dialect::{Dialect, Keyword, Section};

/// A Unicode noncharacter, which no feature file holds.
const MASK: char = '\u{fdd1}';
/// Stands for an empty text where the crate needs at least one character.
const MASKED_NOTHING: &str = "\u{fdd1}\u{fdd1}";

/// Correction: the crate takes a `Rule:` or `Examples:` line for description if the heading above
/// it has no steps. A tag ends a description, so such a line gets this one.
pub(super) const SEPARATING_TAG: &str = "@\u{fdd2}";

/// Correction: in these languages the crate lacks keywords, or takes the first keyword that fits
/// and not the longest. It gets their files with English keywords.
pub(super) const MISREAD_LANGUAGES: &[&str] = &[
    "af", "amh", "be", "da", "en-old", "en-tx", "eo", "es", "fa", "ga", "gj", "ht", "it", "ja",
    "jv", "ka", "ko", "ml", "mn", "ne", "nl", "ru", "sk", "sl", "ta", "tr", "uz", "vi", "zh-CN",
];

pub(super) fn is_translated(dialect: &Dialect) -> bool {
    MISREAD_LANGUAGES.contains(&dialect.code)
}

/// Returns the code of the language in which the crate gets a file of `dialect`.
pub(super) fn language_for_the_crate(dialect: &Dialect) -> &'static str {
    if is_translated(dialect) { "en" } else { dialect.code }
}

pub(super) fn english_heading(section: Section, title: &str) -> String {
    format!("{}: {title}", Dialect::english().spell(section))
}

pub(super) fn english_step(keyword: Keyword, text: &str) -> String {
    with_keyword(Dialect::english().spell_step(keyword), text)
}

/// Returns the trimmed `line` of a step, whose keyword is `spelling` and whose text is `text`.
///
/// Correction: the crate refuses a step without text, and one with a tab after its keyword.
pub(super) fn step<'a>(line: &'a str, spelling: &str, text: &str) -> Cow<'a, str> {
    if line.starts_with(spelling) && !text.is_empty() {
        return line.into();
    }
    with_keyword(spelling, text).into()
}

fn with_keyword(spelling: &str, text: &str) -> String {
    format!("{spelling}{}", if text.is_empty() { MASKED_NOTHING } else { text })
}

/// Returns the line of `tags`, each of which starts with its `@`.
///
/// Correction: the crate ends a tag at a space or an `@`, even between parentheses.
pub(super) fn tag_line<'a>(tags: impl Iterator<Item = &'a str>) -> String {
    let masked = |tag: &str| {
        let mut masked = String::from('@');
        for c in tag.chars().skip(1) {
            if c.is_whitespace() || c == '@' || c == MASK {
                masked.push_str(&format!("{MASK}{}{MASK}", u32::from(c)));
            } else {
                masked.push(c);
            }
        }
        if masked == "@" { masked + MASKED_NOTHING } else { masked }
    };
    tags.map(masked).collect::<Vec<_>>().join(" ")
}

pub(super) fn unmask(text: &str) -> String {
    let mut unmasked = String::new();
    for (index, part) in text.split(MASK).enumerate() {
        if index % 2 == 0 {
            unmasked.push_str(part);
        } else {
            unmasked.extend(part.parse().ok().and_then(char::from_u32));
        }
    }
    unmasked
}

/// Returns the text of a step from the value that the crate has read.
pub(super) fn step_text(value: &str) -> &str {
    if value == MASKED_NOTHING { "" } else { value.trim_start() }
}

/// Returns the table row `line` with each lone backslash doubled.
///
/// Correction: the crate refuses a lone backslash, which a generator such as `regex("\d+")` has.
pub(super) fn row(line: &str) -> String {
    let mut corrected = String::new();
    let mut chars = line.chars().peekable();
    while let Some(c) = chars.next() {
        corrected.push(c);
        if c == '\\' {
            let escaped = chars.next_if(|next| matches!(next, 'n' | '|' | '\\'));
            corrected.push(escaped.unwrap_or('\\'));
        }
    }
    corrected
}
