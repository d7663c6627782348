//! The table that a `rows` column stands for.

use crate::feature::Row;
use crate::text::json;

#[derive(Clone, Debug)]
pub(super) struct GeneratedTable {
    pub column: usize,
    pub header: Vec<String>,
}

impl GeneratedTable {
    /// The header and a row for each object of the column's JSON, all said to be on `line`.
    pub fn rows(&self, values: &[String], line: usize) -> Vec<Row> {
        let cells = |object| {
            let entries = json::entries(object).unwrap_or_default();
            let value = |name: &String| entries.iter().find(|(key, _)| key == name);
            let cell = |name| value(name).map(|(_, it)| json::cell_text(it)).unwrap_or_default();
            self.header.iter().map(cell).collect()
        };
        let objects = json::items(&values[self.column]).unwrap_or_default();
        let rows = std::iter::once(self.header.clone()).chain(objects.into_iter().map(cells));
        rows.map(|cells| Row { cells, line }).collect()
    }
}
