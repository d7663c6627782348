//! Builds indented, coloured lines that are safe to print on a terminal.

use std::fmt::{Display, Write};
use std::time::Duration;

use anstyle::{AnsiColor, Style};

pub(super) const BOLD: Style = Style::new().bold();
pub(super) const DIM: Style = Style::new().dimmed();
pub(super) const RED: Style = AnsiColor::Red.on_default().bold();
pub(super) const GREEN: Style = AnsiColor::Green.on_default();
pub(super) const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
pub(super) const CYAN: Style = AnsiColor::Cyan.on_default();

#[derive(Default)]
pub(super) struct Page(String);

impl Page {
    /// Adds each line of `text`, indented by `indent` spaces.
    pub fn add(&mut self, indent: usize, text: impl AsRef<str>) {
        for line in only_colours(text.as_ref()).split('\n') {
            let indent = if line.is_empty() { 0 } else { indent };
            writeln!(self.0, "{:indent$}{line}", "").ok();
        }
    }

    /// Starts a new paragraph.
    pub fn gap(&mut self) {
        if !self.0.is_empty() && !self.0.ends_with("\n\n") {
            self.0.push('\n');
        }
    }

    /// Adds `label: text`, with further lines of `text` under its first.
    pub fn labelled(&mut self, indent: usize, style: Style, label: &str, text: &str) {
        let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
        self.add(indent, format!("{}: {first}", paint(style, label)));
        if !rest.is_empty() {
            self.add(indent + 2, rest);
        }
    }

    pub fn finish(mut self) -> String {
        self.0.truncate(self.0.trim_end_matches('\n').len());
        self.0
    }
}

pub(super) fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

/// Returns `text` without its colours.
pub(crate) fn plain(text: &str) -> String {
    anstream::adapter::strip_str(&only_colours(text)).to_string()
}

/// Escapes the control characters that a terminal would obey and not show.
pub(super) fn visible(text: &str) -> String {
    if !text.contains(char::is_control) {
        return text.to_owned();
    }
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\n' | '\t' => shown.push(c),
            c if c.is_control() => shown.extend(c.escape_default()),
            c => shown.push(c),
        }
    }
    shown
}

/// Does what [`visible`] does, but keeps colour codes, such as those of an assertion's diff.
fn only_colours(text: &str) -> String {
    let mut pieces = text.split('\x1b');
    let mut shown = visible(pieces.next().unwrap_or_default());
    for piece in pieces {
        let is_parameter = |c: char| c.is_ascii_digit() || matches!(c, ';' | ':');
        let after = piece.strip_prefix('[').map(|rest| rest.trim_start_matches(is_parameter));
        let is_colour = after.is_some_and(|after| after.starts_with('m'));
        shown.push_str(if is_colour { "\x1b" } else { r"\u{1b}" });
        shown.push_str(&visible(piece));
    }
    shown
}

pub(crate) fn seconds(time: Duration) -> String {
    format!("{:.3}s", time.as_secs_f64())
}

pub(super) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
