//! Gherkin to paste into a feature file, which fails as a counterexample does.

use super::page::{Page, aligned};
use crate::feature::{Keyword, Section, Step, escape_cell};
use crate::plan::{Case, Role, one_line};
use crate::property::{Evidence, PreparedProperty};

/// The lines of a table, as a feature file has them.
fn table<'a>(rows: impl Iterator<Item = &'a [String]>) -> Vec<String> {
    let typed = |row: &[String]| row.iter().map(|cell| escape_cell(cell).0).collect();
    let rows: Vec<_> = rows.map(typed).collect();
    aligned(&rows, " | ").into_iter().map(|row| format!("| {row} |")).collect()
}

/// The lines of a step's table and doc string.
pub(super) fn step_argument_lines(step: &Step) -> Vec<String> {
    let mut lines = table(step.table.iter().map(|row| &row.cells[..]));
    if let Some(doc) = &step.doc {
        lines.push(format!("\"\"\"{}", doc.media_type.as_deref().unwrap_or_default()));
        lines.push(doc.content.replace("\"\"\"", r#"\"\"\""#));
        lines.push("\"\"\"".into());
    }
    lines
}

impl Page {
    pub fn regression(&mut self, case: &Case, model: &PreparedProperty, evidence: &Evidence) {
        let is_faithful = if model.has_commands() {
            self.add(0, "To keep it as a regression, paste this beside the outline:");
            self.gap();
            self.tags(2, case, case.scenario().heading.line);
            self.scenario(case, model, evidence)
        } else {
            self.add(0, "To keep it as a regression, paste this under the outline:");
            self.gap();
            self.tags(4, case, case.scenario().heading.line + 1);
            self.examples(case, &evidence.script.groups[0].values)
        };
        if !is_faithful {
            self.gap();
            self.add(
                0,
                "Gherkin cannot spell the white space in one of these values, so the pasted",
            );
            self.add(0, "text may behave differently. The failure record keeps the exact value.");
        }
    }

    /// The tags of the headings from `first_line` on, which the pasted text would not inherit.
    fn tags(&mut self, indent: usize, case: &Case, first_line: usize) {
        let headings = case.headings().filter(|heading| heading.line >= first_line);
        let of_variant = case.tags();
        let tags: Vec<_> = headings
            .flat_map(|heading| &heading.tags)
            .filter(|tag| of_variant.contains(tag))
            .filter(|tag| !matches!(tag.name(), "property" | "commands" | "ignore"))
            .map(|tag| one_line(&tag.text))
            .collect();
        if !tags.is_empty() {
            self.add(indent, tags.join(" "));
        }
    }

    fn examples(&mut self, case: &Case, values: &[String]) -> bool {
        self.add(4, format!("{}:", case.document.dialect.spell(Section::Examples)));
        self.add(6, table([&case.columns[..], values].into_iter()).join("\n"));
        values.iter().all(|value| is_printable(value) && escape_cell(value).1)
    }

    fn scenario(&mut self, case: &Case, model: &PreparedProperty, evidence: &Evidence) -> bool {
        let (dialect, program) = (&case.document.dialect, &model.program);
        let title = one_line(&case.title());
        self.add(2, format!("{}: {title} (regression)", dialect.spell(Section::Scenario)));
        let trace = &evidence.run.trace;
        let (mut role, mut is_faithful) = (Role::Any, true);
        for position in evidence.script.positions(0..evidence.script.groups.len()) {
            let bound = &program.steps[evidence.script.step_at(position)];
            if trace.skipped_groups.contains(&position.group) {
                continue;
            }
            let role_before = std::mem::replace(&mut role, bound.planned.role);
            if bound.planned.is_background {
                continue;
            }
            let step =
                bound.filled(&program.columns, &evidence.script.groups[position.group].values);
            // In a sequence an `And` may follow another keyword than it does in the outline.
            let spelling = match step.keyword {
                Keyword::And if role != role_before => dialect.spell_step(role.keyword()),
                _ => step.spelling,
            };
            self.add(4, format!("{spelling}{}", one_line(&step.text)));
            step_argument_lines(&step).iter().for_each(|line| self.add(6, line));
            is_faithful &= one_line(step.text.trim()) == step.text;
            if trace.only_failed_step() == Some(position) {
                break;
            }
        }
        is_faithful
    }
}

/// Whether a terminal shows `value`, once a cell has escaped its line ends.
fn is_printable(value: &str) -> bool {
    !value.contains(|c: char| c.is_control() && c != '\n')
}
