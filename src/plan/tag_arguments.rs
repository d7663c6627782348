//! The `(key=value, ...)` part of one of our tags.

use crate::feature::Tag;

/// Returns the text between a tag's parentheses, which is empty if it has none.
pub(super) fn inside(tag: &Tag) -> Result<&str, String> {
    let Some((_, rest)) = tag.text.split_once('(') else { return Ok("") };
    let inside = rest.strip_suffix(')').ok_or("its arguments do not end with `)`")?;
    Ok(inside.trim())
}

/// Returns the arguments in order. A bare key means `true`; double quotes let a value hold commas.
pub(super) fn pairs(tag: &Tag) -> Result<Vec<(&str, &str)>, String> {
    let mut pairs: Vec<(&str, &str)> = Vec::new();
    for argument in split_at_commas(inside(tag)?) {
        let (key, value) = argument.split_once('=').unwrap_or((argument, "true"));
        let (key, value) = (key.trim(), value.trim());
        let unquoted = unquoted(value);
        if key.is_empty() || key.contains(char::is_whitespace) {
            return Err(format!("`{}` is not of the form `key=value`", argument.trim()));
        }
        if unquoted.is_none() && is_missing_a_comma(value) {
            return Err(format!("a comma or a quote is missing in `{}`", argument.trim()));
        }
        if pairs.iter().any(|(known, _)| *known == key) {
            return Err(format!("`{key}` is given twice"));
        }
        pairs.push((key, unquoted.unwrap_or(value)));
    }
    Ok(pairs)
}

fn is_missing_a_comma(value: &str) -> bool {
    value.contains('"') || value.split_whitespace().skip(1).any(|word| word.contains('='))
}

/// Splits `text` at each comma that is not between double quotes.
pub(crate) fn split_at_commas(text: &str) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    text.split_terminator(move |c| {
        is_quoted ^= c == '"';
        c == ',' && !is_quoted
    })
}

pub(crate) fn unquoted(text: &str) -> Option<&str> {
    text.strip_prefix('"')?.strip_suffix('"')
}
