//! The comparisons that 0.3.0 added.

use gherkin_trials::{DocString, Error, Table};

type Compared = Result<(), Error>;

const _: fn(&Table, Vec<(String, u8)>) -> Compared = |table, rows| table.compare(rows);
const _: fn(&Table, &[[f64; 2]]) -> Compared = |table, rows| table.compare_unordered(rows);
const _: fn(&DocString, String) -> Compared = |doc, text| doc.compare(&text).and(doc.compare(""));
