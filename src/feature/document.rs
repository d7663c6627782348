//! A parsed feature file.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use super::conventions::Conventions;
use super::dialect::{Dialect, Keyword};
use super::step_argument::indentation;
use crate::diagnostic::{Excerpt, Problem};

/// The text of a feature file, with `\n` line ends and no byte-order mark.
#[derive(Debug)]
pub(crate) struct Source {
    pub path: PathBuf,
    /// The path as reports print it.
    pub shown: String,
    pub text: String,
    pub conventions: Conventions,
    /// The dialect of a file without a `# language:` line, if not English.
    pub language: Option<Arc<Dialect>>,
    /// Where each line starts in `text`.
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn new(path: PathBuf, shown: String, mut text: String, conventions: Conventions) -> Self {
        // Correction: the crate refuses a byte-order mark and does not end a line at a lone CR.
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        if text.as_bytes().contains(&b'\r') {
            text = text.replace("\r\n", "\n").replace('\r', "\n");
        }
        Self { path, shown, text, conventions, language: None, line_starts: OnceLock::new() }
    }

    /// Returns another file, or another version of this one, to be read as this one is.
    pub fn read_alike(&self, path: PathBuf, text: String) -> Self {
        let shown = path.display().to_string();
        Self { language: self.language.clone(), ..Self::new(path, shown, text, self.conventions) }
    }

    pub fn line_count(&self) -> usize {
        self.text.lines().count()
    }

    /// Returns the text of a line, counted from 1. A line past the end is empty.
    pub fn line(&self, number: usize) -> &str {
        self.text[self.start_of(number)..].lines().next().unwrap_or_default()
    }

    /// Returns the offset at which a line starts in the text.
    pub fn start_of(&self, line: usize) -> usize {
        let starts = self.line_starts.get_or_init(|| {
            let after_ends = self.text.match_indices('\n').map(|(end, _)| end + 1);
            std::iter::once(0).chain(after_ends).collect()
        });
        starts.get(line.saturating_sub(1)).copied().unwrap_or(self.text.len())
    }

    /// Returns the column of the heading, step, row or doc string on a line, in characters from 1.
    pub fn column(&self, line: usize) -> usize {
        indentation(self.line(line)) + 1
    }

    pub fn problem(&self, line: usize, message: impl Into<String>) -> Problem {
        let text = self.line(line);
        let excerpt = Excerpt { file: self.shown.clone(), line, text: text.to_owned() };
        Problem { excerpt: Some(Box::new(excerpt)), ..Problem::new(message) }
    }
}

#[derive(Debug)]
pub(crate) struct Document {
    pub source: Source,
    pub dialect: Arc<Dialect>,
    /// This heading is blank, and on line 0, in a file that holds only comments.
    pub feature: Heading,
    pub background_heading: Option<Heading>,
    pub background: Vec<Step>,
    pub rules: Vec<Rule>,
    pub scenarios: Vec<Scenario>,
    /// The lines that are comments.
    pub comments: Vec<usize>,
    pub warnings: Vec<Problem>,
    /// The tree of the `gherkin` crate, which the hooks and filters of a cucumber-rs suite get.
    pub uncorrected_tree: Option<gherkin::Feature>,
}

impl Document {
    pub(super) fn empty(source: Source, dialect: Arc<Dialect>) -> Self {
        Self {
            source,
            dialect,
            feature: Heading::default(),
            background_heading: None,
            background: Vec::new(),
            rules: Vec::new(),
            scenarios: Vec::new(),
            comments: Vec::new(),
            warnings: Vec::new(),
            uncorrected_tree: None,
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Heading {
    /// The keyword as the file spells it.
    pub keyword: &'static str,
    pub title: String,
    /// The description keeps its indentation, but not its comments or the blank lines around it.
    pub description: String,
    pub line: usize,
    pub tags: Vec<Tag>,
    /// The lines from the first tag to the end of everything under the heading.
    pub lines: Range<usize>,
}

#[derive(Debug)]
pub(crate) struct Rule {
    pub heading: Heading,
    pub background_heading: Option<Heading>,
    pub background: Vec<Step>,
}

#[derive(Debug)]
pub(crate) struct Scenario {
    pub heading: Heading,
    /// An index into [`Document::rules`].
    pub rule: Option<usize>,
    pub steps: Vec<Step>,
    pub examples: Vec<Examples>,
}

#[derive(Debug)]
pub(crate) struct Examples {
    pub heading: Heading,
    /// The header, then the rows.
    pub table: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Tag {
    /// The whole tag, with its `@` and its arguments.
    pub text: String,
    pub line: usize,
    pub column: usize,
}

impl Tag {
    /// Returns the text between the `@` and the arguments.
    pub fn name(&self) -> &str {
        let text = self.text.trim_start_matches('@');
        text.split_once('(').map_or(text, |(name, _)| name)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub keyword: Keyword,
    /// The keyword as the file spells it, with the space that follows it in most languages.
    pub spelling: &'static str,
    pub text: String,
    pub line: usize,
    pub table: Vec<Row>,
    pub doc: Option<Box<DocText>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Row {
    pub cells: Vec<String>,
    pub line: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct DocText {
    pub content: String,
    pub media_type: Option<String>,
    pub delimiter: &'static str,
    /// The line of the opening delimiter.
    pub line: usize,
}
