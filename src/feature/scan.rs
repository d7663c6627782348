//! The pass over a file's lines before the `gherkin` crate reads them.
//!
//! Headings, tags and steps go on to the crate. Descriptions, tables and doc strings are kept
//! aside under the line of their heading or step. The pass stops at the first misplaced line.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::dialect::{Dialect, Keyword, Section};
use super::document::{DocText, Row, Source};
use super::line::{self, Line, SourceLine};
use super::pieces::{Cut, InputLine};
use super::tree::Aside;
use super::typos::Description;
use super::{correct, misplaced, step_argument};
use crate::diagnostic::Problem;

/// The crate's time is quadratic in the lines of a piece, and one scenario cannot be cut in two.
const MAX_PARTS_OF_A_SCENARIO: usize = 2_000;
const MAX_WARNINGS: usize = 20;

pub(super) struct Scanned<'a> {
    pub dialect: Arc<Dialect>,
    /// The lines for the crate.
    pub lines: Vec<InputLine<'a>>,
    pub aside: BTreeMap<usize, Aside>,
    /// Correction: the crate drops comments, and Cucumber Messages has them.
    pub comments: Vec<usize>,
    /// These include every slip, certain or not.
    pub warnings: Vec<Problem>,
    /// The first misplaced line or certain slip.
    pub error: Option<Problem>,
    /// The same as `error`, if that is about a row with more cells than the first of its table.
    pub surplus_cells: Option<Problem>,
}

struct Scanner<'a> {
    source: &'a Source,
    scanned: Scanned<'a>,
    /// The number of the last line that was read.
    line_number: usize,
    section: Option<Section>,
    /// The line of the last heading or step, which owns what is kept aside next.
    owner: usize,
    is_owner_a_step: bool,
    /// A description is open from its heading until the first step or row.
    description: Option<Description<'a>>,
    /// The lines of tags that wait for their heading.
    tag_lines: Vec<SourceLine<'a>>,
    parts_of_scenario: usize,
    /// A doc string that follows a step's table ends that table.
    is_table_closed: bool,
}

pub(super) fn scan(source: &Source) -> Scanned<'_> {
    let mut scanner = Scanner {
        source,
        scanned: Scanned {
            dialect: source.language.clone().unwrap_or_else(Dialect::english),
            lines: Vec::new(),
            aside: BTreeMap::new(),
            comments: Vec::new(),
            warnings: Vec::new(),
            error: None,
            surplus_cells: None,
        },
        line_number: 0,
        section: None,
        owner: 0,
        is_owner_a_step: false,
        description: None,
        tag_lines: Vec::new(),
        parts_of_scenario: 0,
        is_table_closed: false,
    };
    if let Err(problem) = scanner.take_all() {
        scanner.scanned.error.get_or_insert(problem);
    }
    scanner.scanned
}

impl<'a> Scanner<'a> {
    fn take_all(&mut self) -> Result<(), Problem> {
        let mut lines = self.source.text.lines();
        while let Some(raw) = lines.next() {
            self.line_number += 1;
            let kind = line::classify(raw.trim(), &self.scanned.dialect);
            self.take(SourceLine { number: self.line_number, raw, kind }, &mut lines)?;
        }
        self.close_description(None);
        let Some(tags) = self.tag_lines.first() else { return Ok(()) };
        let message = format!("the file ends after the tags of line {}", tags.number);
        let problem = self.source.problem(self.line_number + 1, message);
        Err(problem.help("add the scenario that they belong to, or remove them"))
    }

    fn take(
        &mut self,
        line: SourceLine<'a>,
        following: &mut impl Iterator<Item = &'a str>,
    ) -> Result<(), Problem> {
        match line.kind {
            Line::Blank => return Ok(()),
            Line::Comment => return self.comment(line),
            Line::Tags => {
                self.tag_lines.push(line);
                return Ok(());
            }
            Line::Heading { section, spelling, title } if self.allows(section) => {
                return self.heading(line, section, spelling, title);
            }
            _ => self.refuse_tags_before(line)?,
        }
        let takes_steps = matches!(self.section, Some(Section::Background | Section::Scenario));
        match line.kind {
            Line::Step { keyword, spelling, text } if takes_steps => {
                self.step(line, keyword, spelling, text)
            }
            Line::Row if self.takes_row() => self.row(line),
            Line::Fence(fence) if self.takes_doc_string() => {
                self.doc_string(line, fence, following)
            }
            _ => match &mut self.description {
                Some(description) => {
                    description.lines.push(line);
                    Ok(())
                }
                None => Err(self.misplaced(line)),
            },
        }
    }

    fn allows(&self, next: Section) -> bool {
        use Section::*;
        match next {
            Feature => self.section.is_none(),
            Background => matches!(self.section, Some(Feature | Rule)) && self.tag_lines.is_empty(),
            Rule | Scenario => self.section.is_some(),
            Examples => matches!(self.section, Some(Scenario | Examples)),
        }
    }

    /// Correction: the crate sees `# language:` only as the first comment, with nothing after it.
    fn comment(&mut self, line: SourceLine) -> Result<(), Problem> {
        let code = line::language(line.raw.trim()).filter(|_| self.section.is_none());
        let Some(code) = code else {
            self.scanned.comments.push(line.number);
            return Ok(());
        };
        self.scanned.dialect = Dialect::named(code).ok_or_else(|| {
            let problem = self.source.problem(line.number, format!("unknown language `{code}`"));
            problem.help(Dialect::help_for_unknown(code))
        })?;
        Ok(())
    }

    fn heading(
        &mut self,
        line: SourceLine<'a>,
        section: Section,
        spelling: &'static str,
        title: &str,
    ) -> Result<(), Problem> {
        self.close_description(None);
        if section == Section::Examples {
            self.count_part(line)?;
        } else {
            self.parts_of_scenario = 0;
        }
        let first = self.scanned.lines.len();
        if matches!(section, Section::Rule | Section::Examples) && !self.is_owner_a_step {
            self.scanned.lines.push(InputLine::new(line.number, correct::SEPARATING_TAG));
        }
        self.pass_on_tags()?;
        let english = || correct::english_heading(section, title);
        self.pass_on(line, line.raw.trim().into(), spelling, english);
        self.scanned.lines[first].cut = match section {
            Section::Scenario => Some(Cut::BeforeScenario),
            Section::Rule => Some(Cut::BeforeRule),
            _ => None,
        };
        self.section = Some(section);
        self.description = Some(Description { section, heading: line, lines: Vec::new() });
        Ok(())
    }

    fn step(
        &mut self,
        line: SourceLine<'a>,
        keyword: Keyword,
        spelling: &'static str,
        text: &str,
    ) -> Result<(), Problem> {
        self.close_description(Some(line));
        self.count_part(line)?;
        let corrected = correct::step(line.raw.trim(), spelling, text);
        self.pass_on(line, corrected, spelling, || correct::english_step(keyword, text));
        Ok(())
    }

    /// Gives the crate a heading or a step, as `text` or else with an English keyword.
    fn pass_on(
        &mut self,
        line: SourceLine,
        mut text: Cow<'a, str>,
        spelling: &'static str,
        english: impl FnOnce() -> String,
    ) {
        self.owner = line.number;
        self.is_owner_a_step = line.is_step();
        self.is_table_closed = false;
        if correct::is_translated(&self.scanned.dialect) {
            self.aside().spelling = Some(spelling);
            text = english().into();
        }
        self.scanned.lines.push(InputLine { is_node: true, ..InputLine::new(line.number, text) });
    }

    /// Gives the crate the waiting tags, all in one line.
    fn pass_on_tags(&mut self) -> Result<(), Problem> {
        let Some(first) = self.tag_lines.first().map(|line| line.number) else { return Ok(()) };
        let mut tags = Vec::new();
        for SourceLine { number, raw, .. } in self.tag_lines.drain(..) {
            tags.extend(line::tags(raw).map_err(|word| {
                self.source
                    .problem(number, format!("`{word}` is not a tag"))
                    .help("start each tag with `@`; a tag holds spaces only between `(` and `)`")
            })?);
        }
        let text = correct::tag_line(tags.iter().map(|(tag, _)| tag.as_str()));
        self.scanned.lines.push(InputLine::new(first, text));
        Ok(())
    }

    /// Lines that start with `@` and lead to no heading are prose, or else misplaced tags.
    fn refuse_tags_before(&mut self, line: SourceLine) -> Result<(), Problem> {
        if self.tag_lines.is_empty() {
            return Ok(());
        }
        let has_words = self.tag_lines.iter().any(|tags| line::tags(tags.raw).is_err());
        match &mut self.description {
            Some(description) if has_words || line.kind == Line::Other => {
                description.lines.append(&mut self.tag_lines);
                Ok(())
            }
            _ => Err(self.misplaced(line)),
        }
    }

    fn aside(&mut self) -> &mut Aside {
        self.scanned.aside.entry(self.owner).or_default()
    }

    fn takes_row(&self) -> bool {
        self.section == Some(Section::Examples) || (self.is_owner_a_step && !self.is_table_closed)
    }

    fn row(&mut self, line: SourceLine<'a>) -> Result<(), Problem> {
        self.close_description(Some(line));
        let source = self.source;
        let (cells, ignored) = step_argument::cells(line.raw.trim());
        let table = &mut self.aside().table;
        if let Some(first) = table.first().filter(|first| first.cells.len() != cells.len()) {
            let found = cells.len();
            let wanted = first.cells.len();
            let message = format!(
                "this row has {found} cell(s), but the table's first row, on line {}, has {wanted}",
                first.line
            );
            let help = "end each cell with `|`, and write a `|` inside a cell as `\\|`";
            let problem = source.problem(line.number, message).help(help);
            self.scanned.surplus_cells = (found > wanted).then(|| problem.clone());
            return Err(problem);
        }
        table.push(Row { cells, line: line.number });
        if !ignored.is_empty() && !ignored.starts_with('#') {
            self.warn(|| {
                let message = format!("`{ignored}` is not part of the table");
                source.problem(line.number, message).help("end the row with `|`")
            });
        }
        Ok(())
    }

    fn takes_doc_string(&self) -> bool {
        let aside = self.scanned.aside.get(&self.owner);
        self.is_owner_a_step && aside.is_none_or(|aside| aside.doc.is_none())
    }

    fn doc_string(
        &mut self,
        line: SourceLine,
        fence: &'static str,
        following: &mut impl Iterator<Item = &'a str>,
    ) -> Result<(), Problem> {
        let lines = following.inspect(|_| self.line_number += 1);
        let Some((content, media_type)) = step_argument::doc_string(line.raw, fence, lines) else {
            let message = format!("the file ends inside the doc string of line {}", line.number);
            let help = format!("close it with {fence} on a line of its own");
            return Err(self.source.problem(self.line_number + 1, message).help(help));
        };
        let aside = self.aside();
        aside.doc = Some(DocText { content, media_type, delimiter: fence, line: line.number });
        self.is_table_closed = !aside.table.is_empty();
        Ok(())
    }

    fn count_part(&mut self, line: SourceLine) -> Result<(), Problem> {
        self.parts_of_scenario += 1;
        if self.parts_of_scenario > MAX_PARTS_OF_A_SCENARIO {
            let message = format!(
                "a scenario may have at most {MAX_PARTS_OF_A_SCENARIO} steps and Examples blocks"
            );
            return Err(self.source.problem(line.number, message).help("split the scenario"));
        }
        Ok(())
    }

    /// Correction: the crate refuses a description that starts like a keyword, and drops the
    /// indentation of any other. `next` is the step or row that ends the description.
    fn close_description(&mut self, next: Option<SourceLine<'a>>) {
        let Some(description) = self.description.take().filter(|it| !it.lines.is_empty()) else {
            return;
        };
        let source = self.source;
        self.aside().description = Some(description.text(source));
        for typo in description.typos(next, &self.scanned.dialect) {
            if typo.is_certain {
                self.scanned.error.get_or_insert_with(|| typo.problem(source));
            }
            self.warn(|| typo.problem(source));
        }
    }

    fn warn(&mut self, warning: impl FnOnce() -> Problem) {
        if self.scanned.warnings.len() < MAX_WARNINGS {
            self.scanned.warnings.push(warning());
        }
    }

    fn misplaced(&self, line: SourceLine) -> Problem {
        let follows_tags = !self.tag_lines.is_empty();
        misplaced::problem(line, self.section, follows_tags, &self.scanned.dialect, self.source)
    }
}
