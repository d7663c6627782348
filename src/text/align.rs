//! Columns of text that line up.

use unicode_width::UnicodeWidthStr;

/// One long cell must not push the other rows' later cells off the screen.
const MAX_WIDTH: usize = 60;

/// Returns one line for each row, its cells padded to their columns' widths and joined by `separator`.
pub(crate) fn aligned(rows: &[Vec<String>], separator: &str) -> Vec<String> {
    let width = |column: usize| {
        let widths = rows.iter().filter_map(|row| Some(row.get(column)?.width()));
        widths.filter(|&width| width <= MAX_WIDTH).max().unwrap_or(0)
    };
    let widths: Vec<_> = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(width).collect();
    let padded = |(cell, width): (&String, &usize)| {
        format!("{cell}{}", " ".repeat(width.saturating_sub(cell.width())))
    };
    let line = |row: &Vec<String>| row.iter().zip(&widths).map(padded).collect::<Vec<_>>();
    rows.iter().map(|row| line(row).join(separator)).collect()
}
