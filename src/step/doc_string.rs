//! A step's doc string.

use std::fmt::{self, Display};
use std::ops::Deref;

use super::compare::{json_differences, line_differences};
use super::error::Error;
use crate::feature::Step;
use crate::plan::{Piece, pieces};
use crate::text::json::is_json;

/// The doc string under a step. It derefs to its text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DocString {
    pub(super) content: String,
    pub(super) media_type: Option<String>,
}

impl DocString {
    /// The word after the opening quotes: `json` for `"""json`.
    pub fn media_type(&self) -> Option<&str> {
        self.media_type.as_deref()
    }

    /// Checks that `text` is this doc string.
    ///
    /// If the media type is `json`, or one such as `application/json`, the two are compared by
    /// value. Then spacing, the order of keys and the spelling of numbers do not count.
    ///
    /// ```
    /// # use gherkin_trials::{DocString, Steps};
    /// Steps::<String>::new()
    ///     .then("the reply is:", |reply: &mut String, doc: DocString| doc.compare(reply));
    /// ```
    ///
    /// # Errors
    ///
    /// If they differ. The error is a diff of the lines, or for JSON names each path that differs.
    pub fn compare(&self, text: impl AsRef<str>) -> Result<(), Error> {
        let differences = if self.is_json() { json_differences } else { line_differences };
        Error::if_any(differences(&self.content, text.as_ref()))
    }

    fn is_json(&self) -> bool {
        means_json(self.media_type())
    }
}

fn means_json(media_type: Option<&str>) -> bool {
    let without_parameters = media_type.and_then(|it| it.split(';').next());
    let subtype = without_parameters.and_then(|it| it.rsplit(['/', '+']).next());
    subtype.is_some_and(|it| it.trim().eq_ignore_ascii_case("json"))
}

/// Returns advice if the doc string of `step` is meant as JSON, and one of `values` breaks that.
pub(crate) fn broken_json(step: &Step, columns: &[String], values: &[String]) -> Option<String> {
    let doc = step.doc.as_ref().filter(|doc| means_json(doc.media_type.as_deref()))?;
    // A digit is JSON both inside quotes and outside, so it stands in for the other values.
    let is_json_with = |is_filled: &dyn Fn(usize) -> bool| {
        let texts = pieces(&doc.content, columns).into_iter().map(|piece| match piece {
            Piece::Text(text) => text,
            Piece::Column(column) if is_filled(column) => &values[column],
            Piece::Column(_) => "1",
        });
        is_json(&texts.collect::<String>())
    };
    if is_json_with(&|_| true) || !is_json_with(&|_| false) {
        return None;
    }
    let name = &columns[(0..columns.len()).find(|column| !is_json_with(&|it| it == *column))?];
    Some(format!(
        "the value of `<{name}>` makes this doc string stop being JSON; write the placeholder \
         without quotes, and its column as `{name}: json(...)`"
    ))
}

impl Deref for DocString {
    type Target = str;

    fn deref(&self) -> &str {
        &self.content
    }
}

impl Display for DocString {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.content)
    }
}
