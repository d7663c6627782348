//! Shows generated JSON as a table if it is a list of like objects, and else as a tree.
//!
//! serde_json's `Value` sorts keys and rounds numbers, and a counterexample must be shown exactly.
//! So serde_json only checks the text, and this module cuts it into its parts.

use std::ops::Range;

use serde::de::IgnoredAny;

use super::markup::{Markup, counted, html};
use crate::result::{PickleStep, StepInfo, shown_value};

/// JSON that is nested deeper is shown as text.
const MAX_DEPTH: usize = 24;
/// A list of plain values that is no longer than this reads best where it stands.
const MAX_INLINE_LENGTH: usize = 60;

pub(super) enum JsonNode<'a> {
    /// A string, number, boolean or null, as it is written.
    Plain(&'a str),
    List(Vec<Self>),
    /// Each key is as it is written.
    Object(Vec<(&'a str, Self)>),
}

impl<'a> JsonNode<'a> {
    /// Returns `None` unless `text` is JSON that reads better as a table or a tree.
    pub fn structure_of(text: &'a str) -> Option<Self> {
        let text = text.trim();
        if !text.starts_with(['[', '{']) {
            return None;
        }
        serde_json::from_str::<IgnoredAny>(text).ok()?;
        let node = Self::take(&mut &*text, 0)?;
        let is_inline = node.inline().is_some();
        (!is_inline).then_some(node)
    }

    /// Takes one value off the start of valid JSON.
    fn take(rest: &mut &'a str, depth: usize) -> Option<Self> {
        if depth > MAX_DEPTH {
            return None;
        }
        let mut items = Vec::new();
        let first = next_token(rest)?;
        if !matches!(first, "[" | "{") {
            return Some(Self::Plain(first));
        }
        while !matches!(next_token(&mut &**rest)?, "]" | "}") {
            let key = if first == "{" { next_token(rest)? } else { "" };
            items.push((key, Self::take(rest, depth + 1)?));
        }
        next_token(rest)?;
        Some(match first {
            "{" => Self::Object(items),
            _ => Self::List(items.into_iter().map(|(_, item)| item).collect()),
        })
    }

    /// Returns what stands in a step's text for the structure that is shown under it.
    pub fn label(&self) -> String {
        match self {
            Self::Plain(text) => (*text).to_owned(),
            Self::List(items) => format!("[{}]", counted(items.len() as u64, "item")),
            Self::Object(fields) => format!("{{{}}}", counted(fields.len() as u64, "field")),
        }
    }

    /// Returns the value on one line, if it is that simple.
    fn inline(&self) -> Option<String> {
        match self {
            Self::Plain(text) => Some(unquoted(text)),
            Self::Object(fields) => fields.is_empty().then(|| "{}".into()),
            Self::List(items) => {
                let plain =
                    |item: &Self| if let Self::Plain(text) = item { Some(*text) } else { None };
                let line = items.iter().map(plain).collect::<Option<Vec<_>>>()?.join(", ");
                (line.len() <= MAX_INLINE_LENGTH).then(|| format!("[{line}]"))
            }
        }
    }

    pub fn show(&self) -> Markup {
        match (self.inline(), self) {
            (Some(line), _) => html! { @line },
            (None, Self::Object(fields)) => html! {
                ul.tree { @for (key, value) in fields { li { b { @unquoted(key) ": " } @value.show() } } }
            },
            (None, Self::List(items)) => as_table(items).unwrap_or_else(|| {
                let is_flat = items.iter().all(|item| matches!(item, Self::Plain(_)));
                let class = if is_flat { "tree flat" } else { "tree" };
                html! {
                    ul[class = class] {
                        @for (item, number) in items.iter().zip(1..) {
                            li { @if !is_flat { b { @number ". " } } @item.show() }
                        }
                    }
                }
            }),
            (None, Self::Plain(text)) => html! { @text },
        }
    }

    fn keys(&self) -> Option<Vec<&'a str>> {
        let Self::Object(fields) = self else { return None };
        Some(fields.iter().map(|(key, _)| *key).collect())
    }
}

/// Returns `None` unless all the items are objects with the same keys.
fn as_table(items: &[JsonNode]) -> Option<Markup> {
    let keys = items.first()?.keys().filter(|keys| !keys.is_empty())?;
    items.iter().all(|item| item.keys().as_ref() == Some(&keys)).then(|| {
        html! {
            div.scroll { table {
                tr { @for key in &keys { th { @unquoted(key) } } }
                @for item in items {
                    @if let JsonNode::Object(fields) = item {
                        tr { @for (_, value) in fields { td { @value.show() } } }
                    }
                }
            } }
        }
    })
}

/// Takes a bracket or a plain value off the start of valid JSON, and passes over separators.
fn next_token<'a>(rest: &mut &'a str) -> Option<&'a str> {
    let is_separator = |c: char| c.is_ascii_whitespace() || matches!(c, ',' | ':');
    let text = rest.trim_start_matches(is_separator);
    let length = match text.chars().next()? {
        '[' | ']' | '{' | '}' => 1,
        '"' => {
            let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
            values.next()?.ok()?;
            values.byte_offset()
        }
        _ => text.find(|c| is_separator(c) || matches!(c, ']' | '}')).unwrap_or(text.len()),
    };
    let (token, after) = text.split_at(length);
    *rest = after;
    Some(token)
}

/// A string keeps its quotes if it would look like another value, or show less, without them.
fn unquoted(token: &str) -> String {
    let is_clear = |text: &String| {
        shown_value(text) == *text && serde_json::from_str::<IgnoredAny>(text).is_err()
    };
    serde_json::from_str(token).ok().filter(is_clear).unwrap_or_else(|| token.to_owned())
}

/// Returns where the arguments lie in a step's text, if the pickle has that step.
pub(super) fn argument_spans(step: &StepInfo, planned: Option<&PickleStep>) -> Vec<Range<usize>> {
    let matches = planned.filter(|it| it.step.text == step.text).map(|it| &it.matches);
    let arguments = matches.into_iter().flatten().flat_map(|it| &it.arguments);
    arguments.filter_map(|argument| argument.span.clone()).collect()
}

/// Returns a step's text with a label in place of each argument that is a structure.
pub(super) fn step_text_in_brief(step: &StepInfo, planned: &[PickleStep]) -> String {
    let spans = argument_spans(step, planned.iter().find(|it| it.step.text == step.text));
    let arguments = spans.into_iter().filter_map(|span| step.text.get(span));
    arguments.fold(step.text.clone(), |text, argument| match JsonNode::structure_of(argument) {
        Some(node) => text.replacen(argument, &node.label(), 1),
        None => text,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(json: &str) -> Option<String> {
        JsonNode::structure_of(json)
            .map(|node| String::from_utf8_lossy(node.show().as_bytes()).into())
    }

    #[test]
    fn keys_keep_their_order_and_values_their_spelling() {
        let table = shown(r#"[{"z": 90.28571428571429, "a": "x\"]"}, {"z": 1e400, "a": "7"}]"#);
        let wanted = "<tr><th>z</th><th>a</th></tr><tr><td>90.28571428571429</td><td>x&quot;]</td>\
                      </tr><tr><td>1e400</td><td>&quot;7&quot;</td></tr>";
        assert!(table.as_ref().unwrap().contains(wanted), "{table:?}");
        assert_eq!(
            shown(r#"{"a":[1,2],"b":{}}"#).unwrap(),
            "<ul class=\"tree\"><li><b>a: </b>[1, 2]</li><li><b>b: </b>{}</li></ul>"
        );
    }

    #[test]
    fn what_is_short_broken_or_too_deep_stays_text() {
        let deep = "[".repeat(10_000) + &"]".repeat(10_000);
        assert_eq!(["[1,2]", "[{]", "7", &deep].map(shown), [None, None, None, None]);
    }
}
