//! Finds feature files and reads them as Cucumber does.
//!
//! The `gherkin` crate parses a file's headings, tags and steps. It misreads some ordinary files,
//! so [`scan`] goes over the lines first. That pass finds slips and misplaced lines, corrects a
//! few lines with the help of [`correct`], and keeps descriptions, tables and doc strings aside.
//! [`pieces`] hands the remaining lines to the crate, and [`tree`] makes a document of what the
//! crate returns and what was kept aside.
//!
//! A comment that starts with `Correction:` names a fault of the crate. Each fault has a test in
//! `crate_faults.rs`, which fails once the crate is mended, so that the correction can go.
//!
//! A cucumber-rs suite relies on the crate's reading, faults and all. [`uncorrected`] takes the
//! place of the scanner for its files.

mod ast;
mod conventions;
mod correct;
#[cfg(test)]
mod crate_faults;
mod dialect;
mod document;
mod find;
mod line;
mod misplaced;
mod pieces;
mod scan;
mod step_argument;
mod tag_expression;
mod tree;
mod typos;
mod uncorrected;

pub(crate) use ast::{Ast, NodeIds};
pub(crate) use conventions::Conventions;
pub(crate) use dialect::{Dialect, Keyword, Section};
pub(crate) use document::{Document, Examples, Heading, Row, Rule, Scenario, Source, Step, Tag};
pub(crate) use find::{FeatureFile, Roots};
pub(crate) use step_argument::escape_cell;
pub(crate) use tag_expression::TagExpression;

use self::scan::Scanned;
use crate::diagnostic::Problem;

/// Reads the text of one feature file.
pub(crate) fn parse(source: Source) -> Result<Document, Problem> {
    if source.conventions.keeps_uncorrected_tree {
        return uncorrected::parse(source);
    }
    let Scanned { dialect, lines, aside, comments, warnings, error, .. } = scan::scan(&source);
    if let Some(error) = error {
        return Err(error);
    }
    let expected = pieces::lines_of_nodes(&lines);
    let parsed = match lines.is_empty() {
        true => Ok(None),
        false => {
            pieces::parse(&lines, correct::language_for_the_crate(&dialect), &source).map(Some)
        }
    };
    let parsed = parsed.map_err(|line| misread(&source, line))?;
    let mut document = Document { comments, warnings, ..Document::empty(source, dialect) };
    if let Some(feature) = parsed {
        tree::fill(&mut document, &feature, aside);
    }
    match document.first_missing(expected) {
        Some(line) => Err(misread(&document.source, line)),
        None => Ok(document),
    }
}

/// Reports a line that the scanner accepted and the crate did not, so a correction is missing.
fn misread(source: &Source, line: usize) -> Problem {
    let problem = source.problem(line, "the lines from here on could not be read");
    problem.help("this is a fault of gherkin-trials; please report the file")
}
