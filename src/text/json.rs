//! Cuts JSON into the texts of its parts, so that a number keeps all its digits on the way.

use serde::de::IgnoredAny;

pub(crate) fn is_json(text: &str) -> bool {
    serde_json::from_str::<IgnoredAny>(text).is_ok()
}

/// Returns the text of each item, if `json` is an array.
pub(crate) fn items(json: &str) -> Option<Vec<&str>> {
    parts(json, ['[', ']'], first_value)
}

/// Returns each key with the text of its value, if `json` is an object.
pub(crate) fn entries(json: &str) -> Option<Vec<(String, &str)>> {
    parts(json, ['{', '}'], |rest| {
        let (key, rest) = first_value(rest)?;
        let (value, rest) = first_value(rest.strip_prefix(':')?)?;
        Some(((serde_json::from_str(key).ok()?, value), rest))
    })
}

/// Returns the text of one field of an object, or of the item of an array that `key` counts to.
pub(crate) fn field<'a>(json: &'a str, key: &str) -> Option<&'a str> {
    match entries(json) {
        Some(entries) => entries.into_iter().rfind(|(own, _)| own == key).map(|(_, value)| value),
        None => items(json)?.get(key.parse::<usize>().ok()?).copied(),
    }
}

/// Returns a value as a step reads it from a cell: a string without quotes, and `null` as nothing.
pub(crate) fn cell_text(json: &str) -> String {
    match json.as_bytes() {
        b"null" => String::new(),
        [b'"', ..] => serde_json::from_str(json).unwrap_or_default(),
        _ => json.to_owned(),
    }
}

/// Reads the parts between two `brackets`. `first` splits one part off the start of a text.
fn parts<'a, T>(
    json: &'a str,
    [open, close]: [char; 2],
    first: impl Fn(&'a str) -> Option<(T, &'a str)>,
) -> Option<Vec<T>> {
    let mut rest = json.trim().strip_prefix(open)?.strip_suffix(close)?.trim_start();
    let mut parts = Vec::new();
    while !rest.is_empty() {
        let part;
        (part, rest) = first(if parts.is_empty() { rest } else { rest.strip_prefix(',')? })?;
        parts.push(part);
    }
    Some(parts)
}

/// Splits the value at the start of `text` from what follows, without the blanks around either.
fn first_value(text: &str) -> Option<(&str, &str)> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    values.next()?.ok()?;
    let (value, rest) = text.split_at(values.byte_offset());
    Some((value.trim_start(), rest.trim_start()))
}

#[test]
fn parts_keep_their_text_and_anything_else_is_refused() {
    let json = r#" [1.10, "a,]", {"k" : [null], "\"": 1e400},true] "#;
    let all = items(json).unwrap();
    assert_eq!(all, ["1.10", r#""a,]""#, r#"{"k" : [null], "\"": 1e400}"#, "true"]);
    assert_eq!(entries(all[2]).unwrap(), [("k".into(), "[null]"), ("\"".into(), "1e400")]);
    assert_eq!((field(json, "3"), field(all[2], "k")), (Some("true"), Some("[null]")));
    assert_eq!(items("[ ]"), Some(Vec::new()));
    for broken in ["[1,]", "[,1]", "[1 2]", "[1],[2]", "[", "1", "{1:2}", r#"{"a"}"#] {
        assert!(items(broken).is_none() && entries(broken).is_none(), "{broken}");
    }
}
