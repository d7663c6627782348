//! `--list` and `--steps`, which run nothing.

use std::collections::HashSet;
use std::io::{self, Write};

use super::discovery::{Entry, Subject};
use super::options::{Format, Options};
use crate::diagnostic::Problem;
use crate::plan::{Case, Shape};
use crate::report::Terminal;
use crate::report::{events, text};
use crate::result::DefinitionUsage;
use crate::step::{BoundStep, Registry};

pub(super) fn trials(entries: &[Entry], options: &Options) {
    let lines = if options.format == Format::Json {
        events::listing(&entries.iter().map(listed).collect::<Vec<_>>())
    } else {
        let line = |entry: &Entry| match options.ide_names {
            true => format!("{}: test", entry.stub_or_name()),
            false => format!("{}: test", entry.name),
        };
        let mut lines: Vec<_> = entries.iter().map(line).collect();
        if options.format != Format::Terse {
            let (count, ending) = (entries.len(), if entries.len() == 1 { "" } else { "s" });
            lines.extend((count > 0).then(String::new));
            lines.push(format!("{count} test{ending}, 0 benchmarks"));
        }
        lines
    };
    // Not through libtest-mimic, which panics when the reader goes away, as `head` does.
    io::stdout()
        .write_all(lines.into_iter().map(|line| line + "\n").collect::<String>().as_bytes())
        .ok();
}

fn listed(entry: &Entry) -> events::Listed<'_> {
    events::Listed {
        name: entry.stub_or_name(),
        reason_to_ignore: entry.reason_to_ignore.as_deref(),
        file: entry.case().map_or("", |case| &case.document.source.shown),
        line: entry.case().map_or(1, Case::line),
    }
}

/// Fails if a file could not be read, since its steps would be missing from the counts.
pub(super) fn steps(
    entries: &[Entry],
    registry: &Registry,
    terminal: Terminal,
) -> Result<(), Vec<Problem>> {
    let (mut uses, mut problems) = (HashSet::new(), Vec::new());
    for entry in entries {
        match &entry.subject {
            Subject::Case { case, .. } => {
                let file = &case.document.source.path;
                uses.extend(definitions(case, registry).map(|(line, found)| (file, line, found)));
            }
            Subject::BrokenFile { problem, .. } => problems.push(problem.clone()),
            Subject::Problems(more) => problems.extend(more.iter().cloned()),
            Subject::StaleIndex(_) => {}
        }
    }
    let usages = registry.definitions.iter().map(|definition| DefinitionUsage {
        signature: definition.signature(),
        place: definition.place.to_string(),
        uses: 0,
    });
    let (mut usages, mut unmatched) = (usages.collect::<Vec<_>>(), 0);
    for (_, _, definition) in uses {
        match definition {
            Some(index) => usages[index].uses += 1,
            None => unmatched += 1,
        }
    }
    terminal.out(&text::usage(&usages, unmatched));
    if problems.is_empty() { Ok(()) } else { Err(problems) }
}

/// The line of each step, and its definition if it has just one.
fn definitions(case: &Case, registry: &Registry) -> impl Iterator<Item = (usize, Option<usize>)> {
    let source = &case.document.source;
    case.steps().into_iter().map(move |planned| {
        let line = planned.step.line;
        let bound = match case.shape {
            Shape::Plain | Shape::Row { .. } => BoundStep::literal(planned, registry, source),
            _ => BoundStep::template(planned, &case.columns, |_| true, registry, source),
        };
        (line, bound.ok().and_then(|bound| bound.definition))
    })
}
