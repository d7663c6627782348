//! Reads a file of a cucumber-rs suite, which means what the `gherkin` crate makes of it.
//!
//! The crate gets every line. Only our tags with arguments and the backslashes of our generators
//! are corrected, since the crate would refuse them. The scanner adds warnings and better errors,
//! but it has no say in what runs.

use std::collections::BTreeMap;

use super::dialect::{Dialect, Section};
use super::document::{Document, Source};
use super::line::{self, Line};
use super::pieces::{self, Cut, InputLine};
use super::scan::{self, Scanned};
use super::{correct, tree};
use crate::diagnostic::Problem;

pub(super) fn parse(source: Source) -> Result<Document, Problem> {
    let Scanned { dialect, lines, comments, mut warnings, error, surplus_cells, .. } =
        scan::scan(&source);
    let expected = pieces::lines_of_nodes(&lines);
    let feature = pieces::parse(&input_lines(&source, &dialect), dialect.code, &source)
        .map_err(|line| error.unwrap_or_else(|| refused(&source, line)))?;

    warnings.extend(surplus_cells);
    let mut document = Document { comments, warnings, ..Document::empty(source, dialect) };
    tree::fill(&mut document, &feature, BTreeMap::new());
    if let Some(line) = document.first_missing(expected) {
        let problem = document.source.problem(line, "cucumber-rs reads this line as description");
        let help = "indent it with plain spaces, and give the heading above it a step";
        document.warnings.push(problem.help(help));
    }
    document.uncorrected_tree = Some(feature);
    Ok(document)
}

fn refused(source: &Source, line: usize) -> Problem {
    source.problem(line, "cucumber-rs's parser cannot read the file from here on").help(
        "it needs an unindented `Feature:`, text in each step, nothing after a row's last `|`, \
         and no description that starts like a keyword",
    )
}

fn input_lines<'a>(source: &'a Source, dialect: &Dialect) -> Vec<InputLine<'a>> {
    let mut lines: Vec<InputLine> = Vec::new();
    let mut open_fence = None;
    // This is the index of the first of the tag lines that no heading has followed yet.
    let mut first_tags = None;
    for (index, raw) in source.text.lines().enumerate() {
        lines.push(InputLine::new(index + 1, raw));
        if let Some(fence) = open_fence {
            open_fence = open_fence.filter(|_| !closes_doc_string(raw, fence));
            continue;
        }
        let text = raw.trim_start_matches([' ', '\t']);
        match line::classify(text, dialect) {
            Line::Blank | Line::Comment => continue,
            Line::Tags => {
                if let (true, Ok(tags)) = (text.contains('('), line::tags(text)) {
                    let indentation = &raw[..raw.len() - text.len()];
                    let tags = correct::tag_line(tags.iter().map(|(tag, _)| tag.as_str()));
                    lines[index].text = format!("{indentation}{tags}").into();
                }
                first_tags.get_or_insert(index);
                continue;
            }
            Line::Row if text.contains('\\') => lines[index].text = correct::row(raw).into(),
            Line::Fence(fence) if !closes_doc_string(&text[fence.len()..], fence) => {
                open_fence = Some(fence);
            }
            Line::Heading { section: Section::Scenario, .. } => {
                lines[first_tags.unwrap_or(index)].cut = Some(Cut::BeforeScenario);
            }
            _ => {}
        }
        first_tags = None;
    }
    lines
}

/// The crate ends a doc string at a fence anywhere in a line, unless a `#` stands before it.
fn closes_doc_string(line: &str, fence: &str) -> bool {
    line.split('#').next().is_some_and(|before_comment| before_comment.contains(fence))
}

#[cfg(test)]
mod tests {
    use gherkin::GherkinEnv;

    use super::*;
    use crate::feature::Conventions;

    fn read(text: &str) -> Result<Document, Problem> {
        parse(Source::new("x".into(), "x".into(), text.into(), Conventions::CUCUMBER_RS))
    }

    #[test]
    fn a_long_file_gives_the_tree_that_the_crate_makes_of_it_in_one_piece() {
        let scenario = "@a\n# b\n@c\nScenario: s\n  prose\n  * x\n  \"\"\"json\n  # \"\"\"\n\
                        Scenario: not one\n  \"\"\"\n  And y\n  | \u{a0}1 |\n  | 2 | 3 |\n\n";
        let many = scenario.repeat(20);
        let text = format!("Feature: f\n{many}Rule: r\n{many}{many}Rule: q\n{many}");
        let whole = gherkin::Feature::parse(&text, GherkinEnv::default()).unwrap();
        assert_eq!(whole.rules[0].scenarios.len(), 40);
        assert_eq!(read(&text).unwrap().uncorrected_tree, Some(whole));
    }

    #[test]
    fn our_tags_and_generators_are_read_though_the_crate_refuses_them() {
        let text = "Feature: f\n  @property(samples=5, seed=1) @flags(to=a@b.c)\n  Scenario: s\n\
                    * <a>\nExamples:\n| a: regex(\"\\d\\|\\\\\") |\n";
        let scenario = &read(text).unwrap().scenarios[0];
        let tags: Vec<_> = scenario.heading.tags.iter().map(|tag| tag.text.as_str()).collect();
        assert_eq!(tags, ["@property(samples=5, seed=1)", "@flags(to=a@b.c)"]);
        assert_eq!(scenario.examples[0].table[0].cells, [r#"a: regex("\d|\")"#]);
    }

    #[test]
    fn what_the_crate_loses_or_refuses_is_named_by_its_line() {
        let line = |problem: &Problem| problem.excerpt.as_ref().unwrap().line;
        let lost = read("Feature: f\nScenario: s\n\u{a0}Given x\n").unwrap();
        assert_eq!(lost.warnings.iter().map(line).collect::<Vec<_>>(), [3]);
        assert_eq!(line(&read("Feature: f\n\nRules of the shop\nScenario: s\n").unwrap_err()), 3);
        assert_eq!(line(&read("Feature: f\nScenario: s\nGiven x\nstray\n\n").unwrap_err()), 4);
    }
}
