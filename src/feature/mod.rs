//! Finds feature files and reads them as Cucumber does.
//!
//! The `gherkin` crate builds the tree. [`scan`] hands it lines that it reads correctly, and
//! [`tree`] puts back what was kept aside. Each correction is marked `Correction:` where it is
//! made, so that it can go when the crate no longer needs it.

#[allow(dead_code)]
mod ast;
mod dialect;
mod document;
mod find;
mod line;
mod scan;
mod step_argument;
mod tag_expression;
mod tree;
mod typos;

#[allow(unused_imports)]
pub(crate) use ast::Ast;
pub(crate) use dialect::{Keyword, Section};
pub(crate) use document::{
    Document, Examples, Flavor, Heading, Row, Rule, Scenario, Source, Step, Tag,
};
pub(crate) use find::{FeatureFile, Roots};
pub(crate) use step_argument::escape_cell;
pub(crate) use tag_expression::TagExpression;

use crate::diagnostic::Problem;

/// Reads the text of one feature file.
pub(crate) fn parse(source: Source) -> Result<Document, Problem> {
    let scanned = scan::scan(&source)?;
    tree::build(source, scanned)
}
