//! The table that a `rows` column stands for.

use std::collections::HashMap;

use serde_json::value::RawValue;

use crate::feature::Row;

#[derive(Clone, Debug)]
pub(super) struct GeneratedTable {
    pub column: usize,
    pub header: Vec<String>,
}

impl GeneratedTable {
    /// The header and a row for each object of the column's JSON, all said to be on `line`.
    pub fn rows(&self, values: &[String], line: usize) -> Vec<Row> {
        let objects: Vec<HashMap<String, &RawValue>> =
            serde_json::from_str(&values[self.column]).unwrap_or_default();
        let cells = |object: &HashMap<String, &RawValue>| {
            let cell =
                |name| object.get(name).map(|json| cell_text(json.get())).unwrap_or_default();
            self.header.iter().map(cell).collect()
        };
        let rows = std::iter::once(self.header.clone()).chain(objects.iter().map(cells));
        rows.map(|cells| Row { cells, line }).collect()
    }
}

/// A JSON value as a step reads it from a cell: a string without its quotes, `null` as nothing.
pub(crate) fn cell_text(json: &str) -> String {
    match json.as_bytes() {
        b"null" => String::new(),
        [b'"', ..] => serde_json::from_str(json).unwrap_or_default(),
        _ => json.to_owned(),
    }
}
