//! Gherkin to paste into a feature file, which fails as a counterexample does.

use super::prepared::PreparedProperty;
use super::run_sample::FailingSample;
use crate::feature::{Keyword, Section, escape_cell};
use crate::plan::{Case, Role, one_line};
use crate::result::{Regression, StepInfo, table_lines};

/// `None` for a race, since no plain scenario runs steps at the same time.
pub(super) fn regression(
    property: &PreparedProperty,
    failing: &FailingSample,
) -> Option<Regression> {
    if failing.script.race.is_some() {
        return None;
    }
    let (case, is_scenario) = (&property.case, property.has_commands());
    let (mut lines, outline) = (Lines::default(), case.scenario().heading.line);
    let is_faithful = if is_scenario {
        lines.tags(2, case, outline);
        lines.scenario(property, failing)
    } else {
        lines.tags(4, case, outline + 1);
        lines.examples(case, &failing.script.groups[0].values)
    };
    Some(Regression { text: lines.0.join("\n"), is_scenario, is_faithful })
}

#[derive(Default)]
struct Lines(Vec<String>);

impl Lines {
    fn add(&mut self, indent: usize, text: &str) {
        for line in text.split('\n') {
            let indent = if line.is_empty() { 0 } else { indent };
            self.0.push(format!("{:indent$}{line}", ""));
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
            self.add(indent, &tags.join(" "));
        }
    }

    fn examples(&mut self, case: &Case, values: &[String]) -> bool {
        self.add(4, &format!("{}:", case.document.dialect.spell(Section::Examples)));
        self.add(6, &table_lines(&[case.columns.to_vec(), values.to_vec()]).join("\n"));
        values.iter().all(|value| is_printable(value) && escape_cell(value).1)
    }

    fn scenario(&mut self, property: &PreparedProperty, failing: &FailingSample) -> bool {
        let (case, bound_scenario) = (&property.case, &property.bound);
        let (dialect, title) = (&case.document.dialect, one_line(&case.title()));
        self.add(2, &format!("{}: {title} (regression)", dialect.spell(Section::Scenario)));
        let (script, trace) = (&failing.script, &failing.run.trace);
        let (mut role, mut is_faithful) = (Role::Any, true);
        for position in script.positions(0..script.groups.len()) {
            let bound = &bound_scenario.steps[script.step_at(position)];
            if trace.skipped_groups.contains(&position.group) {
                continue;
            }
            let role_before = std::mem::replace(&mut role, bound.planned.role);
            if bound.planned.is_background {
                continue;
            }
            let step = bound.filled(&bound_scenario.columns, &script.groups[position.group].values);
            // In a sequence an `And` may follow another keyword than it does in the outline.
            let spelling = match step.keyword {
                Keyword::And if role != role_before => dialect.spell_step(role.keyword()),
                _ => step.spelling,
            };
            self.add(4, &format!("{spelling}{}", one_line(&step.text)));
            StepInfo::of(&step).argument_lines().iter().for_each(|line| self.add(6, line));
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
