//! Finds feature files and reads them as Cucumber does.
//!
//! [`scan`] reads every line: keywords, tags, descriptions, steps, tables and doc strings, and
//! makes every error. The `gherkin` crate gets the headings' keywords and nests them; [`tree`]
//! hangs the rest on its tree. A comment that starts with `Correction:` names what the crate gets
//! wrong, and so why that work is done here.

mod ast;
mod conventions;
mod dialect;
mod document;
mod find;
mod line;
mod scan;
mod step_argument;
mod tag_expression;
mod tree;
mod typos;

pub(crate) use ast::Ast;
pub(crate) use conventions::Conventions;
pub(crate) use dialect::{Dialect, Keyword, Section};
pub(crate) use document::{Document, Examples, Heading, Row, Rule, Scenario, Source, Step, Tag};
pub(crate) use find::{FeatureFile, Roots};
pub(crate) use step_argument::escape_cell;
pub(crate) use tag_expression::TagExpression;

use crate::diagnostic::Problem;

/// Reads the text of one feature file.
pub(crate) fn parse(source: Source) -> Result<Document, Problem> {
    let scanned = scan::scan(&source)?;
    tree::build(source, scanned)
}
