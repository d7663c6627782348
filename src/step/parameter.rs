//! The parameter types of Cucumber Expressions: which text each accepts.

use std::sync::Arc;

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, Hir, HirKind, Look};
use serde::de::IgnoredAny;

use super::automaton::{Automaton, anchored, parse, rewrite};
use super::pattern::PatternSyntax;
use super::shape::Shape;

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

impl Holes {
    /// What a placeholder adds to the texts of any argument.
    pub fn hir(self) -> Option<Hir> {
        match self {
            Self::None => None,
            Self::Whole => parse(&HOLE.to_string()).ok(),
            Self::Part => parse(&format!(r#"[^ "']*{HOLE}[^ "']*"#)).ok(),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) enum Parameter {
    Integer,
    /// cucumber-rs also takes `1.` and `+inf`.
    Float(PatternSyntax),
    Word,
    /// cucumber-rs leaves the backslash of `\"` in the value.
    Quoted(PatternSyntax),
    Anything,
    Bool,
    Uuid,
    Json,
    Custom(Arc<Custom>),
}

/// A parameter type of the user's own.
#[derive(Debug)]
pub(super) struct Custom {
    /// Matches whole texts only.
    pub automaton: Automaton,
    pub shape: Option<Shape>,
    /// cucumber-rs takes the first group that is not empty for the value.
    syntax: PatternSyntax,
}

impl Custom {
    pub fn new(source: &str, syntax: PatternSyntax) -> Result<Self, String> {
        let automaton = Automaton::new(anchored(parse(source)?));
        Ok(Self { shape: Shape::of(&embeddable(&automaton.hir)), automaton, syntax })
    }

    fn value<'a>(&self, text: &'a str) -> &'a str {
        if self.syntax == PatternSyntax::Native || self.automaton.groups() == 0 {
            return text;
        }
        let mut groups = self.automaton.spans(text).into_iter().flatten().flatten();
        groups.find(|span| !span.is_empty()).map_or("", |span| &text[span])
    }
}

/// `hir` without its groups and anchors, to stand inside another pattern.
fn embeddable(hir: &Hir) -> Hir {
    rewrite(hir, &|node| match node.kind() {
        HirKind::Capture(group) => Hir::clone(&group.sub),
        HirKind::Look(Look::Start | Look::End) => Hir::empty(),
        _ => node,
    })
}

/// Lets a placeholder stand where the digit 1 could.
fn or_hole(node: Hir) -> Hir {
    match node.kind() {
        HirKind::Class(Class::Unicode(class))
            if class.iter().any(|range| (range.start()..=range.end()).contains(&'1')) =>
        {
            let ranges = class.iter().copied().chain([ClassUnicodeRange::new(HOLE, HOLE)]);
            Hir::class(Class::Unicode(ClassUnicode::new(ranges)))
        }
        _ => node,
    }
}

pub(super) static BUILT_IN: [(&str, Parameter); 14] = [
    ("int", Parameter::Integer),
    ("float", Parameter::Float(PatternSyntax::Native)),
    ("word", Parameter::Word),
    ("string", Parameter::Quoted(PatternSyntax::Native)),
    ("", Parameter::Anything),
    ("bool", Parameter::Bool),
    ("uuid", Parameter::Uuid),
    ("json", Parameter::Json),
    ("byte", Parameter::Integer),
    ("short", Parameter::Integer),
    ("long", Parameter::Integer),
    ("biginteger", Parameter::Integer),
    ("double", Parameter::Float(PatternSyntax::Native)),
    ("bigdecimal", Parameter::Float(PatternSyntax::Native)),
];

impl Parameter {
    pub fn in_syntax(self, syntax: PatternSyntax) -> Self {
        match self {
            Self::Float(_) => Self::Float(syntax),
            Self::Quoted(_) => Self::Quoted(syntax),
            other => other,
        }
    }

    /// The fewest and the most bytes at the start of `text` that it could accept.
    pub fn lengths(&self, text: &str, holes: Holes) -> (usize, usize) {
        let bytes = text.as_bytes();
        let exactly = |length| (length, length);
        match self {
            _ if holes != Holes::None => (0, text.len()),
            Self::Integer => (0, digits(bytes, usize::from(matches!(bytes, [b'-', ..])))),
            Self::Quoted(_) if !matches!(bytes, [b'"' | b'\'', ..]) => (0, 0),
            Self::Quoted(_) => exactly(quoted(bytes).unwrap_or(bytes.len())),
            Self::Json if matches!(bytes, [b'"' | b'[' | b'{', ..]) => exactly(json(text)),
            Self::Float(_) | Self::Word | Self::Bool | Self::Uuid | Self::Json => (0, word(text)),
            Self::Anything | Self::Custom(_) => (0, text.len()),
        }
    }

    /// Its regular expression, without groups. That of `{json}` takes some other texts too.
    pub fn hir(&self, holes: Holes) -> Hir {
        let known = |source: &str| parse(source).expect("the pattern is valid");
        let mantissa = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)";
        let hir = match self {
            Self::Integer => known("-?[0-9]+"),
            Self::Float(PatternSyntax::Native) => known(&format!(
                r"[-+]?(?:{mantissa}[eE][-+]?[0-9]+|[0-9]*\.[0-9]+|[0-9]+)|-?inf|NaN"
            )),
            Self::Float(_) => known(&format!("[-+]?(?:{mantissa}(?:[eE][-+]?[0-9]+)?|inf|NaN)")),
            Self::Word => known(r"\S+"),
            Self::Quoted(_) => known(r#"(?s)"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'"#),
            Self::Anything => known("(?s).*"),
            Self::Bool => known("true|false"),
            Self::Uuid => known("[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}"),
            Self::Json => {
                known(r#"(?s)\{.*\}|\[.*\]|"(?:[^"\\]|\\.)*"|[-+.eE0-9]+|true|false|null"#)
            }
            Self::Custom(custom) => embeddable(&custom.automaton.hir),
        };
        let hole = match (self, holes) {
            (_, Holes::None) => return hir,
            (Self::Quoted(_), Holes::Whole) => None,
            (Self::Custom(_) | Self::Uuid, _) => holes.hir(),
            _ => Holes::Whole.hir(),
        };
        Hir::alternation([rewrite(&hir, &or_hole)].into_iter().chain(hole).collect())
    }

    pub fn accepts(&self, text: &str) -> bool {
        let bytes = text.as_bytes();
        match self {
            Self::Integer => {
                let start = usize::from(matches!(bytes, [b'-', ..]));
                bytes.len() > start && digits(bytes, start) == bytes.len()
            }
            Self::Float(PatternSyntax::CucumberRs) => {
                let is_numeral = matches!(bytes, [.., b'0'..=b'9' | b'.']);
                (is_numeral || text.ends_with("inf") || text.ends_with("NaN"))
                    && text.parse::<f64>().is_ok()
            }
            Self::Float(PatternSyntax::Native) => {
                // Rust's own grammar, less a bare trailing point and words like "Infinity".
                let is_numeral = matches!(bytes, [.., b'0'..=b'9']);
                (is_numeral || matches!(text, "inf" | "-inf" | "NaN"))
                    && text.parse::<f64>().is_ok()
            }
            Self::Word => !bytes.is_empty() && word(text) == bytes.len(),
            Self::Quoted(_) => quoted(bytes) == Some(bytes.len()),
            Self::Anything => true,
            Self::Bool => matches!(text, "true" | "false"),
            Self::Uuid => bytes.len() == 36 && uuid::Uuid::try_parse(text).is_ok(),
            Self::Json => {
                text.trim().len() == text.len() && serde_json::from_str::<IgnoredAny>(text).is_ok()
            }
            Self::Custom(custom) => custom.automaton.spans(text).is_some(),
        }
    }

    pub fn accepts_with(&self, text: &str, holes: Holes) -> bool {
        if holes == Holes::None || !text.contains(HOLE) {
            return self.accepts(text);
        }
        let is_alone = text.chars().eq([HOLE]);
        self.accepts(&text.replace(HOLE, "1"))
            || match (self, holes) {
                (Self::Quoted(_), Holes::Whole) => false,
                (Self::Custom(_) | Self::Uuid, Holes::Part) => !text.contains([' ', '"', '\'']),
                _ => is_alone,
            }
    }

    /// What the step function gets for the accepted `text`.
    pub fn value(&self, text: &str) -> String {
        let syntax = match self {
            Self::Quoted(syntax) => syntax,
            Self::Custom(custom) => return custom.value(text).to_owned(),
            _ => return text.to_owned(),
        };
        let inside = text.get(1..text.len().saturating_sub(1)).unwrap_or(text);
        if matches!(syntax, PatternSyntax::Native) && inside.as_bytes().contains(&b'\\') {
            inside.replace("\\\"", "\"").replace("\\'", "'")
        } else {
            inside.to_owned()
        }
    }

    /// Whether `text` is one placeholder in the form that this parameter needs.
    pub fn is_filled_by(&self, text: &str) -> bool {
        text.chars().count() == if let Self::Quoted(_) = self { 3 } else { 1 }
    }

    /// Whether a placeholder that fills this parameter passes `value` on unchanged.
    pub fn passes_on(&self, value: &str) -> bool {
        match self {
            Self::Quoted(_) => true,
            // It may prefer a part of the value, as `left|left hand` does.
            Self::Custom(_) => false,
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

/// The length of the JSON string, list or object that `text` starts with, or as far as it reads.
fn json(text: &str) -> usize {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    match values.next() {
        Some(Err(error)) => error.column().min(text.len()),
        _ => values.byte_offset(),
    }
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
