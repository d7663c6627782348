//! Shows how a text differs from a doc string, line by line.

use similar::ChangeTag;

use super::{Shown, around_differences, diff, differ_only_in_blanks};

pub(in crate::step) fn line_differences(expected: &str, actual: &str) -> Option<String> {
    if expected == actual {
        return None;
    }
    let old: Vec<_> = expected.split('\n').collect();
    let new: Vec<_> = actual.split('\n').collect();
    let operations = diff(&old, &new);
    let mut lines = Vec::new();
    for operation in &operations {
        let removed = old[operation.old_range()].concat();
        let added = new[operation.new_range()].concat();
        // Quotes and escapes show the blanks of lines that would otherwise look the same.
        let shows_blanks = removed == added || differ_only_in_blanks(&removed, &added);
        for change in operation.iter_changes(&old, &new) {
            let line = change.value();
            let line = match change.tag() {
                ChangeTag::Delete | ChangeTag::Insert if shows_blanks => format!("{line:?}"),
                _ => line.to_owned(),
            };
            lines.push((change.tag(), line));
        }
    }
    let mut text = String::from("the text differs from the doc string (- expected, + found)");
    if differ_only_in_blanks(expected, actual) {
        text.push_str("; only blanks differ");
    }
    for shown in around_differences(lines, |(tag, _)| *tag != ChangeTag::Equal) {
        match shown {
            Shown::Line((tag, line)) => text.push_str(&format!("\n{tag} {line}")),
            Shown::Gap(count) => text.push_str(&format!("\n  … {count} more line(s)")),
        }
    }
    if actual.strip_suffix('\n') == Some(expected) {
        text.push_str(
            "\nthe text ends with a line end; trim it, or end the doc string with an empty line",
        );
    }
    Some(text)
}
