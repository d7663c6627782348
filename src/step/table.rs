//! A step's data table.

use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::cell::CellError;
use super::compare::{Order, row_differences};
use super::error::Error;
use super::row;
use crate::feature::Row;

/// The data table under a step.
///
/// ```
/// # use gherkin_trials::{Steps, Table};
/// Steps::<Vec<String>>::new().given("these guests:", |names: &mut Vec<String>, table: Table| {
///     names.extend(table.by_header().iter().map(|row| row["name"].to_owned()));
/// });
/// ```
#[derive(Clone, Debug)]
pub struct Table {
    rows: Vec<Vec<String>>,
    file: String,
    /// The line of each row as it was typed.
    lines: Vec<usize>,
    is_transposed: bool,
}

impl Table {
    pub(super) fn new(rows: &[Row], file: &str) -> Self {
        Self {
            rows: rows.iter().map(|row| row.cells.clone()).collect(),
            file: file.to_owned(),
            lines: rows.iter().map(|row| row.line).collect(),
            is_transposed: false,
        }
    }

    /// Every row, the first included. All have the same number of cells.
    pub fn rows(&self) -> &[Vec<String>] {
        &self.rows
    }

    /// Each row after the first, as a map from the first row's cells to its own.
    ///
    /// Of two columns with one name, the later is kept; [`rows`](Self::rows) has both.
    pub fn by_header(&self) -> Vec<BTreeMap<&str, &str>> {
        let Some((header, rows)) = self.rows.split_first() else { return Vec::new() };
        let names = || header.iter().map(String::as_str);
        rows.iter().map(|row| names().zip(row.iter().map(String::as_str)).collect()).collect()
    }

    /// The table with rows and columns swapped, for one whose names run down its first column.
    #[must_use]
    pub fn transposed(&self) -> Self {
        let width = self.rows.first().map_or(0, Vec::len);
        let column = |index: usize| self.rows.iter().map(|row| row[index].clone()).collect();
        Self {
            rows: (0..width).map(column).collect(),
            file: self.file.clone(),
            lines: self.lines.clone(),
            is_transposed: !self.is_transposed,
        }
    }

    /// Each row after the first as a `T`, whose fields the first row names.
    ///
    /// An empty cell is `None` for an `Option`. A cell for a list or a struct holds JSON.
    ///
    /// # Errors
    ///
    /// If a row does not fit `T`. The error names the line, the row and the column.
    pub fn deserialize<T: DeserializeOwned>(&self) -> Result<Vec<T>, Error> {
        let Some(header) = self.rows.first() else { return Ok(Vec::new()) };
        let typed = |(row, cells): (usize, &Vec<String>)| {
            row::deserialize(header, cells).map_err(|error| self.locate(row, error))
        };
        self.rows.iter().enumerate().skip(1).map(typed).collect()
    }

    /// Checks that `rows` are the rows after the first, in the same order.
    ///
    /// `rows` is anything that serialises as a list. A struct or a map gives its cells by the names
    /// in the first row, and its other fields do not count. A tuple or a list gives them by
    /// position. A number equals the same number however it is written, and `None` equals an empty
    /// cell.
    ///
    /// ```
    /// # use gherkin_trials::{Steps, Table};
    /// #[derive(serde::Serialize)]
    /// struct Account { name: String, balance: f64 }
    ///
    /// Steps::<Vec<Account>>::new()
    ///     .then("the accounts are:", |all: &mut Vec<Account>, table: Table| table.compare(all));
    /// ```
    ///
    /// # Errors
    ///
    /// If they differ. The error is a table that marks missing and extra rows and changed cells.
    pub fn compare(&self, rows: impl Serialize) -> Result<(), Error> {
        Error::if_any(row_differences(&self.rows, rows, Order::Counts))
    }

    /// Checks as [`compare`](Self::compare) does, but takes the rows in any order.
    ///
    /// # Errors
    ///
    /// If a row is not there as often as the table has it.
    pub fn compare_unordered(&self, rows: impl Serialize) -> Result<(), Error> {
        Error::if_any(row_differences(&self.rows, rows, Order::IsFree))
    }

    fn locate(&self, row: usize, CellError { column, cause, .. }: CellError) -> Error {
        let typed_row = if self.is_transposed { column.unwrap_or(0) } else { row };
        let file = &self.file;
        let line = self.lines[typed_row];
        let column = column.map(|column| format!(", column `{}`", self.rows[0][column]));
        Error::new(format!("{file}:{line}: row {row}{}: {cause}", column.unwrap_or_default()))
    }
}

/// A step's table as typed rows: the step argument for [`Table::deserialize`].
///
/// ```
/// # use gherkin_trials::{Rows, Steps};
/// #[derive(serde::Deserialize)]
/// struct Item { cents: u32, note: Option<String> }
///
/// Steps::<u32>::new().given("a basket of:", |total: &mut u32, Rows(items): Rows<Item>| {
///     *total = items.iter().map(|item| item.cents).sum();
/// });
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rows<T>(pub Vec<T>);
