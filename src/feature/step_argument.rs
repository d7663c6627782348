//! Table rows and doc strings.
//!
//! Correction: the `gherkin` crate drops surplus cells and refuses a lone backslash. It leaves the
//! media type, the outer line ends and the escapes in a doc string. So both are read here.

/// Returns the cells of a row, and the text after its last `|`, which Cucumber ignores.
pub(super) fn cells(row: &str) -> (Vec<String>, String) {
    let mut cells = Vec::new();
    let mut cell = String::new();
    let mut chars = row.chars().skip(1);
    while let Some(c) = chars.next() {
        match c {
            '|' => {
                cells.push(cell.trim_matches(is_padding).to_owned());
                cell.clear();
            }
            '\\' => match chars.next() {
                Some('n') => cell.push('\n'),
                Some(escaped @ ('|' | '\\')) => cell.push(escaped),
                other => cell.extend(std::iter::once('\\').chain(other)),
            },
            c => cell.push(c),
        }
    }
    (cells, cell.trim().to_owned())
}

/// Returns the column of each cell's first character in the line `row`, or of an empty cell's end.
pub(super) fn cell_columns(row: &str) -> Vec<usize> {
    let mut columns = Vec::new();
    let mut is_before_cell = false;
    let mut is_escaped = false;
    for (column, c) in (1..).zip(row.chars()) {
        if is_before_cell && !is_padding(c) {
            columns.push(column);
            is_before_cell = false;
        }
        is_before_cell |= c == '|' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
    }
    columns
}

fn is_padding(c: char) -> bool {
    c.is_whitespace() && c != '\n'
}

/// Returns `value` as it is typed in a table cell, and whether that cell reads back as `value`.
pub(crate) fn escape_cell(value: &str) -> (String, bool) {
    let typed = value.replace('\\', "\\\\").replace('|', "\\|").replace('\n', "\\n");
    let is_faithful = value.trim_matches(is_padding) == value && !value.contains('\r');
    (typed, is_faithful)
}

/// Takes a doc string's lines, up to its closing fence, and returns its content and media type.
/// Returns `None` if the file ends first.
pub(super) fn doc_string<'a>(
    opening: &str,
    fence: &str,
    lines: impl Iterator<Item = &'a str>,
) -> Option<(String, Option<String>)> {
    let indent = indentation(opening);
    let media_type = opening.trim().strip_prefix(fence)?.trim();
    let escaped_fence: String = fence.chars().flat_map(|c| ['\\', c]).collect();
    let mut content = Vec::new();
    for line in lines {
        if line.trim_start().starts_with(fence) {
            let media_type = (!media_type.is_empty()).then(|| media_type.to_owned());
            return Some((content.join("\n"), media_type));
        }
        let mut chars = line.chars();
        chars.by_ref().take(indent.min(indentation(line))).for_each(drop);
        content.push(chars.as_str().replace(&escaped_fence, fence));
    }
    None
}

pub(super) fn indentation(line: &str) -> usize {
    line.chars().take_while(|c| c.is_whitespace()).count()
}
