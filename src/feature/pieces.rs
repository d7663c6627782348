//! Has the `gherkin` crate parse a file, a piece at a time.
//!
//! Correction: the crate's time is quadratic in the lines that it is given. So a long file is cut
//! before a scenario or a rule, each later piece is put under the headings that were open at the
//! cut, and the trees of the pieces are joined.

use std::borrow::Cow;

use gherkin::{Background, Feature, GherkinEnv, LineCol, Scenario, Span, Step, Table};

use super::correct::unmask;
use super::document::Source;

/// A piece ends at the first cut after this many lines.
const PIECE_LINES: usize = 200;

/// A line for the crate to read.
#[derive(Clone)]
pub(super) struct InputLine<'a> {
    /// The number of the line in the user's file.
    pub number: usize,
    pub text: Cow<'a, str>,
    /// The line is a heading or a step, so the crate should return a node for it.
    pub is_node: bool,
    /// A new piece may start with this line.
    pub cut: Option<Cut>,
}

/// What starts after a place where a file may be cut.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cut {
    BeforeScenario,
    BeforeRule,
}

impl<'a> InputLine<'a> {
    pub fn new(number: usize, text: impl Into<Cow<'a, str>>) -> Self {
        Self { number, text: text.into(), is_node: false, cut: None }
    }
}

/// Returns the numbers of the headings and steps among `lines`.
pub(super) fn lines_of_nodes(lines: &[InputLine]) -> Vec<usize> {
    lines.iter().filter(|line| line.is_node).map(|line| line.number).collect()
}

/// Returns the crate's tree, with the tags and the positions that its nodes have in `source`.
///
/// The error is the number of the line at which the crate gave up.
pub(super) fn parse(
    lines: &[InputLine],
    language: &str,
    source: &Source,
) -> Result<Feature, usize> {
    let (first, mut rest) = split_off_piece(lines);
    let mut feature = Piece::new(&[], first, source).parse(language)?;
    while let Some(next) = rest.first() {
        let reopened = |keyword: &str| InputLine::new(next.number, format!("{keyword}:"));
        let open_rule = feature.rules.last_mut().filter(|_| next.cut != Some(Cut::BeforeRule));
        let mut headings = vec![reopened(&feature.keyword)];
        headings.extend(open_rule.as_ref().map(|rule| reopened(&rule.keyword)));

        let (own, after) = split_off_piece(rest);
        let piece = Piece::new(&headings, own, source).parse(language)?;
        let mut rules = piece.rules.into_iter();
        if let Some(open_rule) = open_rule {
            let continued = rules.next().ok_or(next.number)?;
            open_rule.scenarios.extend(continued.scenarios);
            open_rule.span.end = continued.span.end;
        }
        feature.scenarios.extend(piece.scenarios);
        feature.rules.extend(rules);
        feature.span.end = piece.span.end;
        rest = after;
    }
    Ok(feature)
}

fn split_off_piece<'a, 'b>(
    lines: &'a [InputLine<'b>],
) -> (&'a [InputLine<'b>], &'a [InputLine<'b>]) {
    let cut = (PIECE_LINES..lines.len()).find(|&index| lines[index].cut.is_some());
    lines.split_at(cut.unwrap_or(lines.len()))
}

fn unmask_all(tags: &mut [String]) {
    for tag in tags {
        *tag = unmask(tag);
    }
}

/// The text of one call of the crate, and where its lines came from.
struct Piece<'a> {
    text: String,
    /// The offset of each line in `text`.
    starts: Vec<usize>,
    /// The number of each line in `source`.
    numbers: Vec<usize>,
    source: &'a Source,
}

impl<'a> Piece<'a> {
    fn new(headings: &[InputLine], lines: &[InputLine], source: &'a Source) -> Self {
        let mut piece = Self { text: String::new(), starts: vec![], numbers: vec![], source };
        for line in headings.iter().chain(lines) {
            piece.starts.push(piece.text.len());
            piece.numbers.push(line.number);
            piece.text.push_str(&line.text);
            piece.text.push('\n');
        }
        piece.starts.push(piece.text.len());
        piece.numbers.push(lines.last().map_or(1, |last| last.number + 1));
        piece
    }

    fn parse(&self, language: &str) -> Result<Feature, usize> {
        let env = GherkinEnv::new(language).map_err(|_| self.numbers[0])?;
        let mut feature = Feature::parse(&self.text, env).map_err(|error| self.line_of(&error))?;
        self.relocate(&mut feature.span, &mut feature.position);
        unmask_all(&mut feature.tags);
        self.restore_children(&mut feature.background, &mut feature.scenarios);
        for rule in &mut feature.rules {
            self.relocate(&mut rule.span, &mut rule.position);
            unmask_all(&mut rule.tags);
            self.restore_children(&mut rule.background, &mut rule.scenarios);
        }
        Ok(feature)
    }

    /// The crate's error keeps its position private, but its text has the line as its first number.
    fn line_of(&self, error: &gherkin::ParseError) -> usize {
        let text = error.to_string();
        let line = text.split(|c: char| !c.is_ascii_digit()).find_map(|it| it.parse().ok());
        let index = line.map_or(0, |line: usize| line.saturating_sub(1));
        *self.numbers.get(index).unwrap_or(&self.numbers[0])
    }

    fn restore_children(&self, background: &mut Option<Background>, scenarios: &mut [Scenario]) {
        if let Some(background) = background {
            self.relocate(&mut background.span, &mut background.position);
            self.relocate_steps(&mut background.steps);
        }
        for scenario in scenarios {
            self.relocate(&mut scenario.span, &mut scenario.position);
            unmask_all(&mut scenario.tags);
            self.relocate_steps(&mut scenario.steps);
            for examples in &mut scenario.examples {
                self.relocate(&mut examples.span, &mut examples.position);
                unmask_all(&mut examples.tags);
                self.relocate_table(&mut examples.table);
            }
        }
    }

    fn relocate_steps(&self, steps: &mut [Step]) {
        for step in steps {
            self.relocate(&mut step.span, &mut step.position);
            self.relocate_table(&mut step.table);
        }
    }

    fn relocate_table(&self, table: &mut Option<Table>) {
        if let Some(table) = table {
            self.relocate(&mut table.span, &mut table.position);
        }
    }

    /// Turns a place in this piece into the same place in the user's file.
    fn relocate(&self, span: &mut Span, position: &mut LineCol) {
        (position.line, span.start) = self.line_and_offset(span.start);
        (_, span.end) = self.line_and_offset(span.end);
    }

    fn line_and_offset(&self, offset: usize) -> (usize, usize) {
        let index = self.starts.partition_point(|&start| start <= offset) - 1;
        let line = self.numbers[index];
        (line, self.source.start_of(line) + offset - self.starts[index])
    }
}
