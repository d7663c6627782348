//! Tells a mistyped keyword from the prose of a description.
//!
//! Gherkin takes any unknown line under a heading for description, so `Scenaro:` loses a test
//! without a word. A slip is certain only when the line is laid out as the keyword would be and
//! does not read as a sentence. Anything less is a warning.

use super::dialect::{Dialect, Keyword, Section};
use super::document::Source;
use super::line::{Line, SourceLine};
use super::step_argument::indentation;
use crate::diagnostic::{Problem, nearest};

/// English words that are one letter away from a step keyword.
const ORDINARY_WORDS: [&str; 14] = [
    "the", "them", "they", "thee", "than", "thin", "ten", "hen", "wren", "whet", "whey", "give",
    "gives", "giver",
];

impl SourceLine<'_> {
    fn reads_as_sentence(&self) -> bool {
        self.raw.trim_end().ends_with(['.', ',', ';', '!', '?', '。'])
    }

    fn indent(&self) -> usize {
        indentation(self.raw)
    }
}

pub(super) struct Description<'a> {
    pub section: Section,
    pub heading: SourceLine<'a>,
    pub lines: Vec<SourceLine<'a>>,
}

pub(super) struct Typo {
    line: usize,
    intended: String,
    pub is_certain: bool,
}

impl Typo {
    pub fn problem(&self, source: &Source) -> Problem {
        let message = if self.is_certain {
            "this line has no keyword that fits here, so steps would be lost"
        } else {
            "this line is read as description and does not run"
        };
        source
            .problem(self.line, message)
            .help(format!("did you mean `{}`?", self.intended))
            .help("if it is prose, start it with `#`, or word it as a sentence with a full stop")
    }
}

impl<'a> Description<'a> {
    /// Returns its lines and the blank ones between them, as they were typed.
    pub fn text(&self, source: &Source) -> String {
        let (Some(first), Some(last)) = (self.lines.first(), self.lines.last()) else {
            return String::new();
        };
        let lines = (first.number..=last.number).map(|number| source.line(number));
        lines.filter(|line| !line.trim_start().starts_with('#')).collect::<Vec<_>>().join("\n")
    }

    /// Finds the slips in it. `next` is the step or table row that ends the description.
    pub fn typos(mut self, next: Option<SourceLine<'a>>, dialect: &Dialect) -> Vec<Typo> {
        let described = self.lines.len();
        self.lines.extend(next);
        let mut typos = Vec::from_iter(self.wrong_heading(dialect));
        // Where the steps end in full stops too, a full stop is no sign of prose.
        let are_steps_punctuated =
            next.is_some_and(|next| next.is_step() && next.reads_as_sentence());
        for index in 0..described {
            if !self.lines[index].reads_as_sentence() {
                let heading = self.mistyped_heading(index, dialect);
                typos.extend(heading.or_else(|| self.mistyped_step(index, dialect)));
            } else if are_steps_punctuated {
                let typo = self.mistyped_step(index, dialect);
                typos.extend(typo.map(|typo| Typo { is_certain: false, ..typo }));
            }
        }
        if typos.is_empty() {
            typos.extend(self.steps_without_heading(dialect));
        }
        typos
    }

    fn takes_steps(&self) -> bool {
        matches!(self.section, Section::Background | Section::Scenario)
    }

    /// Finds an `Example:` that stands over a table, or a `Scenarios:` that stands over steps.
    fn wrong_heading(&self, dialect: &Dialect) -> Option<Typo> {
        let Line::Heading { spelling, .. } = self.heading.kind else { return None };
        let first = self.lines.first()?;
        let (intended, is_certain) = match self.section {
            Section::Scenario if first.kind == Line::Row => {
                let examples = dialect.spell(Section::Examples);
                nearest(spelling, [examples])?;
                (examples, !self.lines.iter().any(SourceLine::is_step))
            }
            Section::Examples if first.is_step() && !first.reads_as_sentence() => {
                let has_table = self.lines.iter().any(|line| line.kind == Line::Row);
                (dialect.spell(Section::Scenario), !has_table)
            }
            _ => return None,
        };
        Some(Typo { line: self.heading.number, intended: format!("{intended}:"), is_certain })
    }

    fn mistyped_heading(&self, index: usize, dialect: &Dialect) -> Option<Typo> {
        let line = &self.lines[index];
        let (spelling, section, has_colon) = near_heading(line.raw.trim(), dialect)?;
        // Ten lines see past a scenario's own description, and keep a file of prose linear.
        let mut following = self.lines[index + 1..].iter().take(10);
        let step = following.find(|line| line.is_step())?;
        let is_next = self.lines[index + 1].is_step();
        let is_nested = step.indent() > line.indent();
        let is_out_of_description = !self.takes_steps() || line.indent() <= self.heading.indent();
        if !(is_next || is_nested) || !(is_out_of_description || has_colon) {
            return None;
        }
        let text = line.raw.trim();
        let is_bare = text.eq_ignore_ascii_case(spelling);
        let names_a_scenario = section == Section::Scenario
            && spelling.starts_with(dialect.spell(Section::Scenario))
            && !text.ends_with(':');
        let is_heading_like = if has_colon {
            !matches!(line.kind, Line::Heading { section: Section::Examples, .. })
                || line.raw.trim_end().len() > line.indent() + spelling.len() + 1
        } else {
            let is_step_list = following.next().is_some_and(SourceLine::is_step);
            (names_a_scenario || (is_bare && section == Section::Background))
                && (is_nested || is_step_list)
        };
        let is_certain = is_heading_like && is_out_of_description && !step.reads_as_sentence();
        let intended = match section {
            Section::Examples => dialect.spell(Section::Scenario),
            _ => spelling,
        };
        Some(Typo { line: line.number, intended: format!("{intended}:"), is_certain })
    }

    fn mistyped_step(&self, index: usize, dialect: &Dialect) -> Option<Typo> {
        let line = &self.lines[index];
        let text = line.raw.trim();
        let (spelling, keyword) = near_step(text, dialect).filter(|_| self.takes_steps())?;
        let first_step = self.lines.last().filter(|line| line.is_step());
        let is_adjacent = |a: &SourceLine, b: &SourceLine| a.number + 1 == b.number;
        let continues_prose =
            self.lines[..index].last().is_some_and(|above| is_adjacent(above, line));
        let starts_prose = self.lines.get(index + 1).is_some_and(|below| {
            below.kind == Line::Other && near_step(below.raw.trim(), dialect).is_none()
        });
        // A wrapped sentence may start a line with "given" or "when", but never with "Gven".
        let is_plain_word = text.starts_with(&spelling.to_lowercase());
        let is_out_of_order = keyword != Keyword::Given
            && matches!(
                first_step,
                Some(SourceLine { kind: Line::Step { keyword: Keyword::Given, .. }, .. })
            );
        if is_plain_word && continues_prose && (starts_prose || is_out_of_order) {
            return None;
        }
        let leads_into_steps = self.lines.get(index + 1).is_none_or(|below| {
            below.indent() >= line.indent() && (is_adjacent(line, below) || !is_plain_word)
        });
        let is_doubtful = (is_plain_word && continues_prose) || starts_prose || is_out_of_order;
        let is_certain = leads_into_steps && !is_doubtful;
        Some(Typo { line: line.number, intended: spelling.trim_end().to_owned(), is_certain })
    }

    /// Finds a step with a `When` or `Then` below it, where no heading would run them.
    fn steps_without_heading(&self, dialect: &Dialect) -> Option<Typo> {
        let is_bare_step = |line: &SourceLine| line.is_step() && !line.reads_as_sentence();
        let pair = self.lines.windows(2).find(|pair| {
            pair.iter().all(is_bare_step)
                && matches!(pair[1].kind, Line::Step { keyword: Keyword::When | Keyword::Then, .. })
        })?;
        let intended =
            format!("{}:` above `{}", dialect.spell(Section::Scenario), pair[0].raw.trim());
        Some(Typo { line: pair[0].number, intended, is_certain: false })
    }
}

/// Returns the keyword that an unreadable line was probably meant to start with.
pub(super) fn intended_keyword(text: &str, dialect: &Dialect) -> Option<String> {
    let heading = near_heading(text, dialect).map(|(spelling, ..)| format!("{spelling}:"));
    heading.or_else(|| near_step(text, dialect).map(|(spelling, _)| spelling.trim_end().into()))
}

/// Returns the heading keyword that `text` nearly starts with, and whether a colon follows it.
fn near_heading(text: &str, dialect: &Dialect) -> Option<(&'static str, Section, bool)> {
    let spellings = || dialect.sections.iter().map(|(spelling, _)| *spelling);
    let before_colon = text.split_once([':', '：']).map(|(word, _)| word.trim_end());
    let with_colon = before_colon.and_then(|word| nearest(word, spellings()));
    let spelling = with_colon.or_else(|| {
        let first_word = text.split([' ', ';']).next()?;
        nearest(first_word, spellings())
    })?;
    let (_, section) = dialect.sections.iter().find(|(known, _)| *known == spelling)?;
    Some((spelling, *section, with_colon.is_some()))
}

fn near_step(text: &str, dialect: &Dialect) -> Option<(&'static str, Keyword)> {
    dialect.steps.iter().copied().find(|&(spelling, _)| {
        let keyword = spelling.trim_end();
        let typed: Vec<_> = text.split_whitespace().take(keyword.split(' ').count()).collect();
        let typed = typed.join(" ");
        let word = typed.split([':', '：']).next().unwrap_or_default().to_lowercase();
        // Three-letter keywords are one letter away from too many words.
        let is_long = keyword.chars().count() > 3;
        let is_misspelt = is_long
            && !ORDINARY_WORDS.contains(&word.as_str())
            && nearest(&word, [keyword]).is_some();
        word == keyword.to_lowercase() || is_misspelt
    })
}
