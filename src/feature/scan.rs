//! Sorts a file's lines into those the crate will parse and those kept aside.
//!
//! Correction: the crate reports most errors on the wrong line, and refuses or misreads
//! descriptions. So a line that is out of place is refused here, and descriptions stop here.

use std::sync::Arc;

use super::dialect::{Dialect, Section};
use super::document::{DocText, Heading, Row, Source, Step, Tag};
use super::line::{self, Line};
use super::step_argument;
use super::typos::{self, Description, SourceLine};
use crate::diagnostic::Problem;

/// The crate's time is quadratic in the lines of one scenario, which cannot be cut into chunks.
const MAX_PARTS_OF_A_SCENARIO: usize = 2_000;
const MAX_WARNINGS: usize = 20;

/// A heading for the crate to nest, with all that is kept aside for it.
pub(super) struct Item {
    pub section: Section,
    pub heading: Heading,
    /// Correction: the crate refuses a step without text, and mistakes the meaning of `*`, and of
    /// `And` after a background.
    pub steps: Vec<Step>,
    /// Of an Examples block.
    pub table: Vec<Row>,
}

pub(super) struct Scanned {
    pub dialect: Arc<Dialect>,
    pub items: Vec<Item>,
    pub comments: Vec<usize>,
    pub warnings: Vec<Problem>,
    pub last_line: usize,
}

struct Scanner<'a> {
    source: &'a Source,
    scanned: Scanned,
    section: Option<Section>,
    /// Open from a heading until its first step or row.
    description: Option<Description<'a>>,
    tag_lines: Vec<SourceLine<'a>>,
    parts_of_scenario: usize,
    /// A doc string that follows a step's table ends that table.
    is_table_closed: bool,
}

pub(super) fn scan(source: &Source) -> Result<Scanned, Problem> {
    let mut scanner = Scanner {
        source,
        scanned: Scanned {
            dialect: source.language.clone().unwrap_or_else(Dialect::english),
            items: Vec::new(),
            comments: Vec::new(),
            warnings: Vec::new(),
            last_line: 0,
        },
        section: None,
        description: None,
        tag_lines: Vec::new(),
        parts_of_scenario: 0,
        is_table_closed: false,
    };
    let mut lines = source.text.lines();
    while let Some(raw) = lines.next() {
        scanner.scanned.last_line += 1;
        let kind = line::classify(raw.trim(), &scanner.scanned.dialect);
        scanner.take(SourceLine { number: scanner.scanned.last_line, raw, kind }, &mut lines)?;
    }
    scanner.finish()
}

impl<'a> Scanner<'a> {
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
                self.close_description(Some(line))?;
                self.count_part(line)?;
                self.is_table_closed = false;
                let (text, line) = (text.to_owned(), line.number);
                let step = Step { keyword, spelling, text, line, table: Vec::new(), doc: None };
                if let Some(item) = self.scanned.items.last_mut() {
                    item.steps.push(step);
                }
                Ok(())
            }
            Line::Row if self.open_table().is_some() => self.row(line),
            Line::Fence(fence) if self.takes_doc_string() => {
                self.doc_string(line, fence, following)
            }
            _ => match &mut self.description {
                Some(description) => {
                    description.lines.push(line);
                    Ok(())
                }
                None => Err(self.unexpected(line)),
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
        self.scanned.comments.push(line.number);
        let code = self.section.is_none().then(|| line::language(line.raw.trim())).flatten();
        let Some(code) = code else { return Ok(()) };
        self.scanned.comments.pop();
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
        keyword: &'static str,
        title: &str,
    ) -> Result<(), Problem> {
        self.close_description(None)?;
        if section == Section::Examples {
            self.count_part(line)?;
        } else {
            self.parts_of_scenario = 0;
        }
        let first_line = self.tag_lines.first().unwrap_or(&line).number;
        let heading = Heading {
            keyword,
            title: title.to_owned(),
            description: String::new(),
            line: line.number,
            tags: self.take_tags()?,
            lines: first_line..first_line,
        };
        self.scanned.items.push(Item { section, heading, steps: Vec::new(), table: Vec::new() });
        self.section = Some(section);
        self.description = Some(Description { section, heading: line, lines: Vec::new() });
        Ok(())
    }

    fn take_tags(&mut self) -> Result<Vec<Tag>, Problem> {
        let mut tags = Vec::new();
        for SourceLine { number, raw, .. } in self.tag_lines.drain(..) {
            let texts = line::tags(raw).map_err(|word| {
                self.source
                    .problem(number, format!("`{word}` is not a tag"))
                    .help("start each tag with `@`; a tag holds spaces only between `(` and `)`")
            })?;
            tags.extend(texts.into_iter().map(|(text, column)| Tag { text, line: number, column }));
        }
        Ok(tags)
    }

    /// Lines that start with `@` and lead to no heading are prose, or misplaced tags.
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
            _ => Err(self.unexpected(line)),
        }
    }

    fn open_table(&mut self) -> Option<&mut Vec<Row>> {
        let item = self.scanned.items.last_mut()?;
        match item.steps.last_mut() {
            Some(step) => (!self.is_table_closed).then_some(&mut step.table),
            None => (item.section == Section::Examples).then_some(&mut item.table),
        }
    }

    fn row(&mut self, line: SourceLine<'a>) -> Result<(), Problem> {
        self.close_description(Some(line))?;
        let source = self.source;
        let (mut cells, mut ignored) = step_argument::cells(line.raw.trim());
        let Some(table) = self.open_table() else { return Ok(()) };
        // cucumber-rs drops the cells past the first row's.
        if let (true, Some(first)) = (source.conventions.keeps_uncorrected_tree, table.first())
            && cells.len() > first.cells.len()
        {
            ignored = cells.split_off(first.cells.len()).join(" | ");
        }
        if let Some(first) = table.first().filter(|first| first.cells.len() != cells.len()) {
            let (found, wanted) = (cells.len(), first.cells.len());
            let message = format!(
                "this row has {found} cell(s), but the table's first row, on line {}, has {wanted}",
                first.line
            );
            let help = "end each cell with `|`, and write a `|` inside a cell as `\\|`";
            return Err(source.problem(line.number, message).help(help));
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
        let step = self.scanned.items.last().and_then(|item| item.steps.last());
        step.is_some_and(|step| step.doc.is_none())
    }

    fn doc_string(
        &mut self,
        line: SourceLine,
        fence: &'static str,
        following: &mut impl Iterator<Item = &'a str>,
    ) -> Result<(), Problem> {
        let lines = following.inspect(|_| self.scanned.last_line += 1);
        let doc = match self.source.conventions.keeps_uncorrected_tree {
            false => step_argument::doc_string(line.raw, fence, lines),
            true => step_argument::raw_doc_string(line.raw, fence, lines),
        };
        let (content, media_type) = doc.ok_or_else(|| {
            let message = format!("the file ends inside the doc string of line {}", line.number);
            let help = format!("close it with {fence} on a line of its own");
            self.source.problem(self.scanned.last_line + 1, message).help(help)
        })?;
        if let Some(step) = self.scanned.items.last_mut().and_then(|item| item.steps.last_mut()) {
            let doc = DocText { content, media_type, delimiter: fence, line: line.number };
            step.doc = Some(Box::new(doc));
            self.is_table_closed = !step.table.is_empty();
        }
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

    fn close_description(&mut self, next: Option<SourceLine<'a>>) -> Result<(), Problem> {
        let Some(description) = self.description.take() else { return Ok(()) };
        let source = self.source;
        if let Some(Item { heading, .. }) = self.scanned.items.last_mut() {
            heading.description = description.text(source);
        }
        for typo in description.typos(next, &self.scanned.dialect) {
            // cucumber-rs runs such a file, so its suites get a warning.
            if typo.is_certain && !source.conventions.keeps_uncorrected_tree {
                return Err(typo.problem(source));
            }
            self.warn(|| typo.problem(source));
        }
        Ok(())
    }

    fn warn(&mut self, warning: impl FnOnce() -> Problem) {
        if self.scanned.warnings.len() < MAX_WARNINGS {
            self.scanned.warnings.push(warning());
        }
    }

    fn unexpected(&self, line: SourceLine) -> Problem {
        let dialect = &self.scanned.dialect;
        let [feature, scenario, examples, rule] =
            [Section::Feature, Section::Scenario, Section::Examples, Section::Rule]
                .map(|section| dialect.spell(section));
        let expected = match self.section {
            None => format!("`{feature}:`, a tag or a comment"),
            _ if !self.tag_lines.is_empty() => {
                format!("`{scenario}:`, `{examples}:` or `{rule}:` after the tags")
            }
            Some(Section::Examples) => format!("a table row, `{examples}:` or `{scenario}:`"),
            Some(Section::Background) => format!("a step, `{scenario}:` or `{rule}:`"),
            _ => format!("a step, `{examples}:`, `{scenario}:` or `{rule}:`"),
        };
        let help = match (line.kind, typos::intended_keyword(line.raw.trim(), dialect)) {
            (Line::Heading { section: Section::Feature, .. }, _) => {
                "a file holds one feature; move this one to a file of its own".to_owned()
            }
            (Line::Heading { section: Section::Background, .. }, _) if self.section.is_some() => {
                "a feature or rule has one background, without tags, before its scenarios".into()
            }
            (Line::Row | Line::Fence(_), _) => {
                "a step takes at most one table and one doc string".to_owned()
            }
            (Line::Other, Some(keyword)) => format!("did you mean `{keyword}`?"),
            _ if self.section.is_none() => format!(
                "start with `{feature}:`; for another language, put `# language: CODE` before it"
            ),
            (Line::Other, None) => "to keep the line as a remark, start it with `#`".to_owned(),
            _ => "move or remove the line".to_owned(),
        };
        self.source.problem(line.number, format!("expected {expected}")).help(help)
    }

    fn finish(mut self) -> Result<Scanned, Problem> {
        self.close_description(None)?;
        if let Some(tags) = self.tag_lines.first() {
            let message = format!("the file ends after the tags of line {}", tags.number);
            let problem = self.source.problem(self.scanned.last_line + 1, message);
            return Err(problem.help("add the scenario that they belong to, or remove them"));
        }
        Ok(self.scanned)
    }
}
