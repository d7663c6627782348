//! Rules out most patterns for a step before they are matched, or even parsed.
//!
//! A step can match a pattern only if it holds every plain word of that pattern. Both sets of words
//! are summed up as Bloom filters, so that the test is one comparison. A pattern's filter may miss
//! some of its words, but it never has one that a matching step could lack.

use regex_syntax::ast::parse::Parser;
use regex_syntax::ast::{AssertionKind, Ast};

/// In the [skeleton] of a regular expression, this stands for a part that is not plain text.
const GAP: char = '\0';

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Words(u128);

impl Words {
    /// Returns the filter of the words of `text`, which spaces separate.
    pub fn of(text: &str) -> Self {
        let mut words = 0;
        let mut hash = 0;
        for &byte in text.as_bytes() {
            if byte == b' ' {
                words |= bits(hash);
                hash = 0;
            } else {
                hash = extended(hash, byte);
            }
        }
        Self(words | bits(hash))
    }

    pub fn include(self, required: Self) -> bool {
        required.0 & !self.0 == 0
    }

    /// Returns the words of a Cucumber Expression that have no syntax in or around them.
    pub fn of_expression(source: &str) -> Self {
        let mut words = 0;
        let mut is_in_brackets = false;
        // This is the hash of the word that is being read, as long as that word is plain.
        let mut hash = Some(0);
        for &byte in source.as_bytes() {
            match byte {
                // After an escape, a bracket or a space may be plain text, so the words end here.
                b'\\' => return Self(words),
                b' ' => {
                    words |= hash.map_or(0, bits);
                    hash = (!is_in_brackets).then_some(0);
                }
                b'(' | b')' | b'{' | b'}' => {
                    is_in_brackets = matches!(byte, b'(' | b'{');
                    hash = None;
                }
                b'/' => hash = None,
                _ => hash = hash.map(|hash| extended(hash, byte)),
            }
        }
        Self(words | hash.map_or(0, bits))
    }

    /// Returns the words that spaces or anchors enclose in the [skeleton] of a regular expression.
    pub fn of_skeleton(skeleton: &str, is_anchored: bool) -> Self {
        let edge = if is_anchored { ' ' } else { GAP };
        let enclosed = format!("{edge}{skeleton}{edge}");
        let words = enclosed.split(' ').filter(|word| !word.contains(GAP));
        Self(words.fold(0, |all, word| all | Self::of(word).0))
    }
}

/// Returns the plain text of a regular expression, with a space for each anchor and a [`GAP`] for
/// each other part. The step attributes make the same text at compile time.
pub(super) fn skeleton(regex: &str) -> String {
    let tree = Parser::new().parse(regex);
    let Ok(tree) = &tree else {
        // An invalid pattern matches nothing. Its error is for the steps that start as it does.
        let mut plain = regex.trim_start_matches('^').split(regex_syntax::is_meta_character);
        return format!("{}{GAP}", plain.next().unwrap_or_default());
    };
    let Ast::Concat(sequence) = tree else { return GAP.into() };
    // Flags such as `(?i)` change what the text after them matches.
    let parts = sequence.asts.iter().map(|part| match part {
        Ast::Flags(_) => None,
        Ast::Literal(literal) => Some(literal.c),
        Ast::Assertion(it)
            if matches!(it.kind, AssertionKind::StartLine | AssertionKind::EndLine) =>
        {
            Some(' ')
        }
        _ => Some(GAP),
    });
    parts.collect::<Option<_>>().unwrap_or_else(|| GAP.into())
}

/// Returns the hash of a word that is one `byte` longer.
fn extended(hash: u32, byte: u8) -> u32 {
    hash.wrapping_mul(131).wrapping_add(byte as u32)
}

/// Returns the two bits that stand for a word. The empty word has none.
fn bits(hash: u32) -> u128 {
    let mixed = hash.wrapping_mul(2_654_435_761) >> 16;
    if hash == 0 { 0 } else { 1 << (mixed % 128) | 1 << (mixed / 128 % 128) }
}
