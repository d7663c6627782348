//! Has the `gherkin` crate nest the headings, then puts back what was kept aside.

use std::iter::Peekable;
use std::vec::IntoIter;

use gherkin::{GherkinEnv, LineCol};

use super::dialect::Section;
use super::document::{Document, Examples, Heading, Rule, Scenario, Source, Step};
use super::scan::{Item, Scanned};
use crate::diagnostic::Problem;

/// Correction: the crate's time is quadratic in lines, so it gets the file in chunks, cut before
/// the first scenario or rule after this many lines.
const CHUNK_LINES: usize = 48;
/// The crate tries every keyword at every line, and this dialect of its own has the fewest.
const DIALECT: &str = "formal";

pub(super) fn build(source: Source, scanned: Scanned) -> Result<Document, Problem> {
    let Scanned { dialect, mut items, comments, warnings, last_line } = scanned;
    close_line_ranges(&mut items, last_line);
    let mut document = Document {
        source,
        dialect,
        feature: Heading::default(),
        background_heading: None,
        background: Vec::new(),
        rules: Vec::new(),
        scenarios: Vec::new(),
        comments,
        warnings,
    };
    let mut items = items.into_iter().peekable();
    while let Some(first) = items.peek() {
        let line = first.heading.line;
        let mut chunk = Chunk::cut(&mut items, &document);
        if chunk.parse_into(&mut document).is_none() || !chunk.lines.iter().all(Vec::is_empty) {
            let problem = document.source.problem(line, "the lines from here on could not be read");
            return Err(problem.help("this is a fault of gherkin-trials; please report the file"));
        }
    }
    Ok(document)
}

/// Extends each heading's lines to the next heading that is not nested in it.
fn close_line_ranges(items: &mut [Item], last_line: usize) {
    let mut ends = [last_line + 1; 4];
    for Item { section, heading, .. } in items.iter_mut().rev() {
        let depth = match section {
            Section::Feature => 0,
            Section::Rule => 1,
            Section::Background | Section::Scenario => 2,
            Section::Examples => 3,
        };
        heading.lines.end = ends[depth];
        ends[depth..].fill(heading.lines.start);
    }
}

/// Text for the crate, and for each line of it the items that it stands for.
struct Chunk {
    text: String,
    /// None for a heading that only reopens one of an earlier chunk, and several for scenarios in a
    /// row, which are nested alike.
    lines: Vec<Vec<Item>>,
}

impl Chunk {
    fn cut(items: &mut Peekable<IntoIter<Item>>, so_far: &Document) -> Self {
        let mut chunk = Self { text: String::new(), lines: Vec::new() };
        if so_far.feature.line > 0 {
            chunk.push(Section::Feature, None);
        }
        if !so_far.rules.is_empty() {
            chunk.push(Section::Rule, None);
        }
        while let Some(item) = items.next_if(|item| {
            chunk.lines.len() < CHUNK_LINES
                || !matches!(item.section, Section::Scenario | Section::Rule)
        }) {
            let is_scenario = |item: &Item| item.section == Section::Scenario;
            match chunk.lines.last_mut() {
                Some(row) if is_scenario(&item) && row.last().is_some_and(is_scenario) => {
                    row.push(item)
                }
                _ => chunk.push(item.section, Some(item)),
            }
        }
        chunk
    }

    fn push(&mut self, section: Section, item: Option<Item>) {
        // Correction: an empty section swallows the next `Rule:` unless a tag comes between.
        // A tag also spares the crate a search for a description, a third of its time.
        if matches!(section, Section::Rule | Section::Scenario | Section::Examples) {
            self.text.push_str("@_ ");
        }
        self.text.push_str(keyword(section));
        self.text.push('\n');
        self.lines.push(item.into_iter().collect());
    }

    fn parse_into(&mut self, document: &mut Document) -> Option<()> {
        let feature = gherkin::Feature::parse(&self.text, GherkinEnv::new(DIALECT).ok()?).ok()?;
        if let Some(Item { heading, .. }) = self.take(feature.position) {
            document.feature = heading;
            (document.background_heading, document.background) =
                self.background(feature.background)?;
        }
        for scenario in feature.scenarios {
            self.add_scenarios(scenario, None, &mut document.scenarios)?;
        }
        for rule in feature.rules {
            if let Some(Item { heading, .. }) = self.take(rule.position) {
                let (background_heading, background) = self.background(rule.background)?;
                document.rules.push(Rule { heading, background_heading, background });
            }
            let index = document.rules.len().checked_sub(1);
            for scenario in rule.scenarios {
                self.add_scenarios(scenario, index, &mut document.scenarios)?;
            }
        }
        Some(())
    }

    fn take(&mut self, position: LineCol) -> Option<Item> {
        self.lines.get_mut(position.line.checked_sub(1)?)?.pop()
    }

    fn background(
        &mut self,
        background: Option<gherkin::Background>,
    ) -> Option<(Option<Heading>, Vec<Step>)> {
        let Some(background) = background else { return Some((None, Vec::new())) };
        let Item { heading, steps, .. } = self.take(background.position)?;
        Some((Some(heading), steps))
    }

    /// The Examples blocks are those of the last in the row.
    fn add_scenarios(
        &mut self,
        row: gherkin::Scenario,
        rule: Option<usize>,
        scenarios: &mut Vec<Scenario>,
    ) -> Option<()> {
        let items = self.lines.get_mut(row.position.line.checked_sub(1)?)?;
        for Item { heading, steps, .. } in items.drain(..) {
            scenarios.push(Scenario { heading, rule, steps, examples: Vec::new() });
        }
        for block in row.examples {
            let Item { heading, table, .. } = self.take(block.position)?;
            scenarios.last_mut()?.examples.push(Examples { heading, table });
        }
        Some(())
    }
}

fn keyword(section: Section) -> &'static str {
    match section {
        Section::Feature => "Section:",
        Section::Background => "Context:",
        Section::Rule => "Rule:",
        Section::Scenario => "Proof:",
        Section::Examples => "Examples:",
    }
}
