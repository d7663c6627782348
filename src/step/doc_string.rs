//! A step's doc string.

use std::fmt::{self, Display};
use std::ops::Deref;

use super::compare::{json_differences, line_differences};
use super::error::Error;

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
        let without_parameters = self.media_type().and_then(|it| it.split(';').next());
        let subtype = without_parameters.and_then(|it| it.rsplit(['/', '+']).next());
        subtype.is_some_and(|it| it.trim().eq_ignore_ascii_case("json"))
    }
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
