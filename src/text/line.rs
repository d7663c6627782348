//! Text that has to fit on one line.

/// Cuts `text` after `longest` characters, and marks the cut with an ellipsis.
pub(crate) fn shorten(text: &str, longest: usize) -> String {
    match text.char_indices().nth(longest) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Returns `text` with a space for each character that could break or reorder a line.
pub(crate) fn one_line(text: &str) -> String {
    let breaks_the_line =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(breaks_the_line, " ")
}
