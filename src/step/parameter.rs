//! The parameter types of Cucumber Expressions. A regular expression defines what each accepts.

use std::sync::{Arc, OnceLock};

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, Hir, HirKind, Look};
use serde::de::IgnoredAny;

use super::lazy_regex::{LazyRegex, Spans, anchored, parse, rewrite};
use super::pattern::PatternSyntax;

/// Stands for a property's placeholder while its step is matched. It is a Unicode noncharacter, so
/// no feature file holds it.
pub(super) const HOLE: char = '\u{fdd0}';

/// What a [`HOLE`] may stand for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Holes {
    None,
    /// It may be a whole argument, or a part of one where a digit could stand.
    Whole,
    /// It may also be any part of a word in an argument.
    Part,
}

impl Holes {
    /// Returns `argument` with a placeholder as its last alternative.
    pub fn or(self, argument: Hir) -> Hir {
        let placeholder = match self {
            Self::None => return argument,
            Self::Whole => HOLE.to_string(),
            Self::Part => format!(r#"[^ "']*{HOLE}[^ "']*"#),
        };
        Hir::alternation(vec![argument, parse(&placeholder).expect("the pattern is valid")])
    }
}

/// What a parameter type does beyond matching its regular expression.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Plain,
    /// It accepts every integer, so a generated one needs no check.
    Integer,
    /// Its value is the text between its quotes.
    Quoted,
    /// Its regular expression finds only the ends of a value, and `serde_json` checks the rest.
    Json,
    Uuid,
    /// It is a type of the user's own.
    Custom,
}

pub(super) struct BuiltIn {
    pub names: &'static [&'static str],
    kind: Kind,
    regex: &'static str,
    parameter: OnceLock<Arc<Parameter>>,
}

const fn built_in(names: &'static [&'static str], kind: Kind, regex: &'static str) -> BuiltIn {
    BuiltIn { names, kind, regex, parameter: OnceLock::new() }
}

static NATIVE: [BuiltIn; 8] = [
    built_in(&["int", "byte", "short", "long", "biginteger"], Kind::Integer, "-?[0-9]+"),
    built_in(
        &["float", "double", "bigdecimal"],
        Kind::Plain,
        r"[-+]?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)[eE][-+]?[0-9]+|[0-9]*\.[0-9]+|[0-9]+)|-?inf|NaN",
    ),
    built_in(&["word"], Kind::Plain, r"\S+"),
    built_in(&["string"], Kind::Quoted, r#"(?s)"[^"\\]*(?:\\.[^"\\]*)*"|'[^'\\]*(?:\\.[^'\\]*)*'"#),
    built_in(&[""], Kind::Plain, "(?s).*"),
    built_in(&["bool"], Kind::Plain, "true|false"),
    built_in(&["uuid"], Kind::Uuid, "[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}"),
    built_in(&["json"], Kind::Json, r#"(?s)\{.*\}|\[.*\]|".*"|[-+.eE0-9]+|true|false|null"#),
];

/// These take the digits of every script and no line end, and `{float}` prefers the fewest digits.
static OF_CUCUMBER_RS: [BuiltIn; 5] = [
    built_in(&["int"], Kind::Integer, r"-?\d+"),
    built_in(
        &["float"],
        Kind::Plain,
        r"[-+]?(?:inf|NaN|(?:\d+|\d+\.\d*|\d*\.\d+)(?:[eE][-+]?\d+)?)",
    ),
    built_in(&["word"], Kind::Plain, r"\S+"),
    built_in(&["string"], Kind::Quoted, r#""[^"\\]*(?:\\.[^"\\]*)*"|'[^'\\]*(?:\\.[^'\\]*)*'"#),
    built_in(&[""], Kind::Plain, ".*"),
];

fn built_ins(syntax: PatternSyntax) -> &'static [BuiltIn] {
    match syntax {
        PatternSyntax::Native => &NATIVE,
        PatternSyntax::CucumberRs => &OF_CUCUMBER_RS,
    }
}

pub(super) fn built_in_names(syntax: PatternSyntax) -> impl Iterator<Item = &'static str> {
    built_ins(syntax).iter().flat_map(|built_in| built_in.names).copied()
}

#[derive(Debug)]
pub(super) struct Parameter {
    pub kind: Kind,
    syntax: PatternSyntax,
    /// This matches whole texts only, and has the groups of a custom type.
    whole: LazyRegex,
    /// This has no groups and no anchors, so that it can stand inside an expression.
    pub embeddable: Hir,
}

impl Parameter {
    pub fn built_in(name: &str, syntax: PatternSyntax) -> Option<Arc<Self>> {
        let found = built_ins(syntax).iter().find(|built_in| built_in.names.contains(&name))?;
        let new = || Self::new(found.kind, found.regex, syntax).expect("the pattern is valid");
        Some(Arc::clone(found.parameter.get_or_init(new)))
    }

    pub fn custom(regex: &str, syntax: PatternSyntax) -> Result<Arc<Self>, String> {
        Self::new(Kind::Custom, regex, syntax)
    }

    fn new(kind: Kind, regex: &str, syntax: PatternSyntax) -> Result<Arc<Self>, String> {
        let hir = parse(regex)?;
        let embeddable = rewrite(&hir, &|node| match node.kind() {
            HirKind::Capture(group) => Hir::clone(&group.sub),
            HirKind::Look(Look::Start | Look::End) => Hir::empty(),
            _ => node,
        });
        let whole = LazyRegex::new(anchored(vec![hir]));
        Ok(Arc::new(Self { kind, syntax, whole, embeddable }))
    }

    /// Returns its regular expression, widened to take a property's placeholders.
    pub fn with(&self, holes: Holes) -> Hir {
        let widened = rewrite(&self.embeddable, &hole_for_a_digit);
        match (self.kind, holes) {
            // A placeholder without quotes is a last resort for `{string}`.
            (Kind::Quoted, Holes::Whole) => widened,
            (Kind::Custom | Kind::Uuid, _) => holes.or(widened),
            _ => Holes::Whole.or(widened),
        }
    }

    /// Checks what its regular expression cannot, of a `text` that matches that.
    pub fn is_well_formed(&self, text: &str, holes: Holes) -> bool {
        let is_json = |text: &str| serde_json::from_str::<IgnoredAny>(text).is_ok();
        self.kind != Kind::Json
            || is_json(text)
            || (holes != Holes::None && is_json(&text.replace(HOLE, "1")))
    }

    /// Returns the spans of a custom type's own groups in `text`, which it has matched.
    pub fn groups(&self, text: &str) -> Spans {
        if self.whole.groups == 0 { Vec::new() } else { self.whole.spans(text).unwrap_or_default() }
    }

    /// Returns what the step function gets for the matched `text`.
    pub fn value(&self, text: &str) -> String {
        match (self.kind, self.syntax) {
            (Kind::Quoted, syntax) => {
                let inside = text.get(1..text.len().saturating_sub(1)).unwrap_or(text);
                // cucumber-rs leaves the backslash of `\"` in the value.
                if syntax == PatternSyntax::Native && inside.contains('\\') {
                    inside.replace("\\\"", "\"").replace("\\'", "'")
                } else {
                    inside.to_owned()
                }
            }
            // cucumber-rs takes the first group that is not empty.
            (Kind::Custom, PatternSyntax::CucumberRs) if self.whole.groups > 0 => {
                let first = self.groups(text).into_iter().flatten().find(|span| !span.is_empty());
                first.map_or("", |span| &text[span]).to_owned()
            }
            _ => text.to_owned(),
        }
    }

    /// Whether `text` is one placeholder, with the quotes that this parameter needs around it.
    pub fn is_filled_by(&self, text: &str) -> bool {
        text.chars().count() == if self.kind == Kind::Quoted { 3 } else { 1 }
    }

    /// Whether a placeholder that fills this parameter passes `value` on unchanged.
    pub fn passes_on(&self, value: &str) -> bool {
        match self.kind {
            Kind::Quoted => true,
            // A custom type may prefer a part of the value, as `left|left hand` does.
            Kind::Custom => false,
            _ => self.whole.spans(value).is_some() && self.is_well_formed(value, Holes::None),
        }
    }
}

/// Lets a placeholder stand where the digit 1 could.
fn hole_for_a_digit(node: Hir) -> Hir {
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
