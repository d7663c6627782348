//! The parameter types of Cucumber Expressions: which text each accepts.

use std::sync::Arc;

use regex::Regex;
use serde::de::IgnoredAny;

/// Stands for a property's placeholder while its step is matched. A noncharacter, so no
/// feature file holds it.
pub(super) const HOLE: char = '\u{fdd0}';

/// What a [`HOLE`] may stand for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Holes {
    None,
    /// A whole argument, or a part of one that takes any text.
    Whole,
    /// Also a part of any argument.
    Part,
}

#[derive(Clone, Debug)]
pub(super) enum Parameter {
    Integer,
    Float,
    Word,
    Quoted,
    Anything,
    Bool,
    Uuid,
    Json,
    Custom(Arc<Regex>),
}

pub(super) const BUILT_IN: [(&str, Parameter); 14] = [
    ("int", Parameter::Integer),
    ("float", Parameter::Float),
    ("word", Parameter::Word),
    ("string", Parameter::Quoted),
    ("", Parameter::Anything),
    ("bool", Parameter::Bool),
    ("uuid", Parameter::Uuid),
    ("json", Parameter::Json),
    ("byte", Parameter::Integer),
    ("short", Parameter::Integer),
    ("long", Parameter::Integer),
    ("biginteger", Parameter::Integer),
    ("double", Parameter::Float),
    ("bigdecimal", Parameter::Float),
];

impl Parameter {
    /// The most bytes at the start of `text` that it could accept.
    pub fn reach(&self, text: &str, holes: Holes) -> usize {
        let bytes = text.as_bytes();
        match self {
            _ if holes != Holes::None => text.len(),
            Self::Integer => digits(bytes, usize::from(matches!(bytes, [b'-', ..]))),
            Self::Quoted => quoted(bytes).unwrap_or(0),
            Self::Float | Self::Word | Self::Bool | Self::Uuid => word(text),
            Self::Anything | Self::Json | Self::Custom(_) => text.len(),
        }
    }

    pub fn accepts(&self, text: &str) -> bool {
        let bytes = text.as_bytes();
        match self {
            Self::Integer => {
                let start = usize::from(matches!(bytes, [b'-', ..]));
                bytes.len() > start && digits(bytes, start) == bytes.len()
            }
            Self::Float => {
                // Rust's own grammar, less a bare trailing point and words like "Infinity".
                let is_numeral = matches!(bytes, [.., b'0'..=b'9']);
                (is_numeral || matches!(text, "inf" | "-inf" | "NaN"))
                    && text.parse::<f64>().is_ok()
            }
            Self::Word => !bytes.is_empty() && word(text) == bytes.len(),
            Self::Quoted => quoted(bytes) == Some(bytes.len()),
            Self::Anything => true,
            Self::Bool => matches!(text, "true" | "false"),
            Self::Uuid => bytes.len() == 36 && uuid::Uuid::try_parse(text).is_ok(),
            Self::Json => {
                text.trim().len() == text.len() && serde_json::from_str::<IgnoredAny>(text).is_ok()
            }
            Self::Custom(regex) => regex.is_match(text),
        }
    }

    pub fn accepts_with(&self, text: &str, holes: Holes) -> bool {
        if holes == Holes::None || !text.contains(HOLE) {
            return self.accepts(text);
        }
        let is_alone = text.chars().eq([HOLE]);
        self.accepts(&text.replace(HOLE, "1"))
            || match (self, holes) {
                (Self::Quoted, Holes::Whole) => false,
                (Self::Custom(_) | Self::Uuid, Holes::Part) => !text.contains([' ', '"', '\'']),
                _ => is_alone,
            }
    }

    /// What the step function gets for the accepted `text`.
    pub fn value(&self, text: &str) -> String {
        let Self::Quoted = self else { return text.to_owned() };
        let inside = text.get(1..text.len().saturating_sub(1)).unwrap_or(text);
        if inside.as_bytes().contains(&b'\\') {
            inside.replace("\\\"", "\"").replace("\\'", "'")
        } else {
            inside.to_owned()
        }
    }

    /// Whether `text` is one placeholder in the form that this parameter needs.
    pub fn is_filled_by(&self, text: &str) -> bool {
        text.chars().count() == if let Self::Quoted = self { 3 } else { 1 }
    }

    /// Whether a placeholder that fills this parameter passes `value` on unchanged.
    pub fn passes_on(&self, value: &str) -> bool {
        match self {
            Self::Quoted => !value.contains(['"', '\'', '\\']),
            _ => self.accepts(value),
        }
    }
}

// These scans are the inner loop of matching. In the dev profile, plain indexing is several
// times faster than iterator adapters.

fn digits(bytes: &[u8], mut end: usize) -> usize {
    while end < bytes.len() && bytes[end].is_ascii_digit() {
        end += 1;
    }
    end
}

fn word(text: &str) -> usize {
    let bytes = text.as_bytes();
    let mut end = 0;
    while end < bytes.len() && matches!(bytes[end], b'!'..=b'~') {
        end += 1;
    }
    if end == bytes.len() || bytes[end] == b' ' {
        return end;
    }
    text.find(char::is_whitespace).unwrap_or(text.len())
}

/// The length of the quoted string that `bytes` starts with.
fn quoted(bytes: &[u8]) -> Option<usize> {
    let [quote @ (b'"' | b'\''), ..] = *bytes else { return None };
    let mut end = 1;
    while end < bytes.len() {
        match bytes[end] {
            b'\\' => end += 2,
            byte if byte == quote => return Some(end + 1),
            _ => end += 1,
        }
    }
    None
}
