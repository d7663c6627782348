//! JSON values that keep their numbers exactly, and the paths at which two of them differ.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::de::IgnoredAny;
use serde_json::Value;

use super::{MAX_SHOWN_LINES, differ_only_in_blanks, number};
use crate::text::shorten;

const MAX_SHOWN_CHARS: usize = 200;

#[derive(Clone, Debug)]
pub(super) enum ExactJson {
    Null,
    Bool(bool),
    /// The number as it was written.
    Number(String),
    Text(String),
    List(Vec<ExactJson>),
    Object(BTreeMap<String, ExactJson>),
}

impl ExactJson {
    /// `serde_json` rounds long numbers. So it gets each number as a string that starts with `n`,
    /// and each real string with an `s` before it.
    pub fn parse(text: &str) -> serde_json::Result<Self> {
        serde_json::from_str::<IgnoredAny>(text)?;
        let mut marked = String::new();
        let mut is_in_string = false;
        let mut chars = text.chars().peekable();
        while let Some(c) = chars.next() {
            match c {
                '"' => {
                    is_in_string = !is_in_string;
                    marked.push_str(if is_in_string { "\"s" } else { "\"" });
                }
                '\\' => marked.extend([c].into_iter().chain(chars.next())),
                '-' | '0'..='9' if !is_in_string => {
                    marked.extend(['"', 'n', c]);
                    let is_of_number = |c: &char| c.is_ascii_digit() || "+-.eE".contains(*c);
                    marked.extend(std::iter::from_fn(|| chars.next_if(is_of_number)));
                    marked.push('"');
                }
                _ => marked.push(c),
            }
        }
        serde_json::from_str(&marked).map(Self::unmarked)
    }

    fn unmarked(value: Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(truth) => Self::Bool(truth),
            Value::Number(number) => Self::Number(number.to_string()),
            Value::String(text) if text.starts_with('n') => Self::Number(text[1..].into()),
            Value::String(text) => Self::Text(text[1..].into()),
            Value::Array(items) => Self::List(items.into_iter().map(Self::unmarked).collect()),
            Value::Object(fields) => {
                let field =
                    |(key, value): (String, Value)| (key[1..].into(), Self::unmarked(value));
                Self::Object(fields.into_iter().map(field).collect())
            }
        }
    }

    /// Returns one text for all spellings of the same value.
    pub fn canonical(&self) -> String {
        self.written(&|number| number::canonical(number).unwrap_or_else(|| number.into()))
    }

    fn written(&self, spell: &dyn Fn(&str) -> String) -> String {
        match self {
            Self::Null => "null".into(),
            Self::Bool(truth) => truth.to_string(),
            Self::Number(number) => spell(number),
            Self::Text(text) => quoted(text),
            Self::List(items) => {
                let items: Vec<_> = items.iter().map(|item| item.written(spell)).collect();
                format!("[{}]", items.join(", "))
            }
            Self::Object(fields) => {
                let field = |(key, value): (&String, &Self)| {
                    format!("{}: {}", quoted(key), value.written(spell))
                };
                format!("{{{}}}", fields.iter().map(field).collect::<Vec<_>>().join(", "))
            }
        }
    }
}

impl fmt::Display for ExactJson {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.written(&str::to_owned))
    }
}

fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

/// Names each path at which the JSON `actual` differs from the doc string `expected`.
pub(in crate::step) fn json_differences(expected: &str, actual: &str) -> Option<String> {
    let expected = match ExactJson::parse(expected) {
        Ok(value) => value,
        Err(error) => return Some(format!("the doc string is not JSON: {error}")),
    };
    let actual = match ExactJson::parse(actual) {
        Ok(value) => value,
        Err(error) => {
            return Some(format!("the text is not JSON: {error}\n{}", shorten(actual, 1000)));
        }
    };
    let mut lines = Vec::new();
    add_differences("$", Some(&expected), Some(&actual), &mut lines);
    let count = lines.len();
    if count > MAX_SHOWN_LINES {
        lines.truncate(MAX_SHOWN_LINES);
        lines.push(format!("… {} more", count - MAX_SHOWN_LINES));
    }
    let places = if count == 1 { "place" } else { "places" };
    let heading = format!("the JSON differs from the doc string in {count} {places}");
    (count > 0).then(|| format!("{heading}\n{}", lines.join("\n")))
}

fn add_differences(
    path: &str,
    expected: Option<&ExactJson>,
    actual: Option<&ExactJson>,
    lines: &mut Vec<String>,
) {
    use ExactJson::{List, Object, Text};
    let shown = |value: &ExactJson| shorten(&value.to_string(), MAX_SHOWN_CHARS);
    match (expected, actual) {
        (Some(List(expected)), Some(List(actual))) => {
            for index in 0..expected.len().max(actual.len()) {
                let path = format!("{path}[{index}]");
                add_differences(&path, expected.get(index), actual.get(index), lines);
            }
        }
        (Some(Object(expected)), Some(Object(actual))) => {
            for key in expected.keys().chain(actual.keys()).collect::<BTreeSet<_>>() {
                let is_plain =
                    !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || c == '_');
                let path = match is_plain {
                    true => format!("{path}.{key}"),
                    false => format!("{path}[{}]", quoted(key)),
                };
                add_differences(&path, expected.get(key), actual.get(key), lines);
            }
        }
        (Some(Text(expected)), Some(Text(actual))) if differ_only_in_blanks(expected, actual) => {
            lines.push(format!(
                "~ {path}: expected {expected:?}, found {actual:?}; only blanks differ"
            ));
        }
        (Some(expected), Some(actual)) if expected.canonical() != actual.canonical() => {
            lines.push(format!("~ {path}: expected {}, found {}", shown(expected), shown(actual)));
        }
        (Some(expected), None) => {
            lines.push(format!("- {path}: missing; expected {}", shown(expected)));
        }
        (None, Some(actual)) => lines.push(format!("+ {path}: extra; found {}", shown(actual))),
        _ => {}
    }
}
