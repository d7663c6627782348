//! Compares a step's table or doc string with what the code under test gave.
//!
//! Each comparison returns the text of its differences, or `None` if there are none. The verdict
//! never rests on the diff algorithm, which only arranges what is shown.

mod json;
mod lines;
mod number;
mod rows;

use std::hash::Hash;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffOp};

pub(super) use json::json_differences;
pub(super) use lines::line_differences;
pub(super) use rows::{Order, row_differences};

/// The unchanged lines that are shown on each side of a difference.
const CONTEXT_LINES: usize = 2;
const MAX_SHOWN_LINES: usize = 100;
/// After this time the diff gets coarser, so that two long texts cannot stall a run.
const MAX_DIFF_TIME: Duration = Duration::from_secs(2);

fn diff<T: Hash + Ord>(expected: &[T], actual: &[T]) -> Vec<DiffOp> {
    let deadline = Some(Instant::now() + MAX_DIFF_TIME);
    similar::capture_diff_slices_deadline(Algorithm::Myers, expected, actual, deadline)
}

/// A line of a diff, or the number of lines that are left out at its place.
enum Shown<T> {
    Line(T),
    Gap(usize),
}

/// Keeps the lines that differ and their neighbours, up to a limit.
fn around_differences<T>(lines: Vec<T>, differs: impl Fn(&T) -> bool) -> Vec<Shown<T>> {
    let differing: Vec<_> = lines.iter().map(differs).collect();
    let mut shown = Vec::new();
    for (index, line) in lines.into_iter().enumerate() {
        let end = differing.len().min(index + CONTEXT_LINES + 1);
        let is_near = differing[index.saturating_sub(CONTEXT_LINES)..end].contains(&true);
        if is_near && shown.len() < MAX_SHOWN_LINES {
            shown.push(Shown::Line(line));
        } else if let Some(Shown::Gap(count)) = shown.last_mut() {
            *count += 1;
        } else {
            shown.push(Shown::Gap(1));
        }
    }
    shown
}

/// Whether two texts are equal once their spaces, line ends and invisible characters are gone.
fn differ_only_in_blanks(a: &str, b: &str) -> bool {
    let is_visible = |c: &char| !c.is_whitespace() && !matches!(c, '\u{200b}' | '\u{feff}');
    a != b && a.chars().filter(is_visible).eq(b.chars().filter(is_visible))
}
