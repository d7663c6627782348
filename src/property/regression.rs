//! Renders a counterexample as Gherkin that can be pasted into a feature file as a regression test.

use super::prepared::PreparedProperty;
use crate::feature::{Keyword, Section, Step, escape_cell};
use crate::plan::{Case, PlannedStep, Role, fill_step, texts_of};
use crate::result::{Regression, StepInfo, table_lines};
use crate::run::{Script, Trace};
use crate::step::{BoundStep, Registry, escape_quotes};
use crate::text::one_line;

/// Returns the Gherkin for a sample whose `script` ran as `trace` says.
///
/// It is a row if a row can hold the values faithfully. Otherwise it is a plain scenario, which can
/// also hold commands, generated tables, and blanks at the edges of a quoted value. A race has
/// none, since no plain scenario runs steps at the same time. A value of a pool is pasted as a
/// reference, such as `<order#2>`, since it may differ in the next run.
pub(super) fn regression(
    property: &PreparedProperty,
    script: &Script,
    trace: &Trace,
    registry: &Registry,
) -> Option<Regression> {
    if script.race.is_some() {
        return None;
    }
    let paster = Paster { property, script, trace, registry };
    let has_table = property.bound.steps.iter().any(BoundStep::has_generated_table);
    if property.machine.is_some() || has_table {
        return Some(paster.scenario());
    }
    let row = paster.row();
    if row.is_faithful {
        return Some(row);
    }
    Some(Some(paster.scenario()).filter(|scenario| scenario.is_faithful).unwrap_or(row))
}

struct Paster<'a> {
    property: &'a PreparedProperty,
    script: &'a Script,
    trace: &'a Trace,
    registry: &'a Registry,
}

impl Paster<'_> {
    fn row(&self) -> Regression {
        let case = &self.property.case;
        let steps = &self.property.bound.steps;
        let values = &self.script.groups[0].values;
        let mut cells = values.clone();
        for used in steps.iter().flat_map(|step| &step.uses) {
            if let Some(quote) = used.quote {
                cells[used.column] = escape_quotes(&values[used.column], quote);
            }
        }
        let is_as_sampled = |bound: &BoundStep| {
            let outlined = &bound.planned.step;
            let step = fill_step(outlined, &case.columns, &cells);
            let planned = PlannedStep { step, ..bound.planned.clone() };
            let row = (&*case.columns, &*cells);
            let pasted =
                BoundStep::of_row(planned, outlined, row, self.registry, &case.document.source);
            pasted.is_ok_and(|pasted| self.is_same_call(bound, values, &pasted))
        };
        let is_faithful = cells.iter().all(|cell| fits_a_cell(cell))
            && steps.iter().filter(|step| !step.uses.is_empty()).all(is_as_sampled);
        let mut lines = Lines::default();
        lines.tags(4, case, case.scenario().heading.line + 1);
        lines.add(4, &format!("{}:", case.document.dialect.spell(Section::Examples)));
        lines.add(6, &table_lines(&[case.columns.to_vec(), cells]).join("\n"));
        Regression { text: lines.0.join("\n"), is_scenario: false, is_faithful }
    }

    fn scenario(&self) -> Regression {
        let PreparedProperty { case, bound: bound_scenario, .. } = self.property;
        let dialect = &case.document.dialect;
        let title = one_line(&case.title());
        let mut lines = Lines::default();
        lines.tags(2, case, case.scenario().heading.line);
        lines.add(2, &format!("{}: {title} (regression)", dialect.spell(Section::Scenario)));
        let Self { script, trace, .. } = self;
        let mut role = Role::Any;
        let mut is_faithful = true;
        for position in script.positions(0..script.groups.len()) {
            let bound = &bound_scenario.steps[script.step_at(position)];
            if trace.skipped_groups.contains(&position.group) {
                continue;
            }
            let role_before = std::mem::replace(&mut role, bound.planned.role);
            if bound.planned.is_background {
                continue;
            }
            let values = &script.groups[position.group].values;
            let picked = trace.picked.get(&position.group);
            let to_paste = picked.map_or(values, |picked| &picked.to_paste);
            let step = bound.filled(&bound_scenario.columns, to_paste);
            // In a sequence an `And` may follow another keyword than it does in the outline.
            let spelling = match step.keyword {
                Keyword::And if role != role_before => dialect.spell_step(role.keyword()),
                _ => step.spelling,
            };
            lines.add(4, &format!("{spelling}{}", one_line(&step.text)));
            StepInfo::of(&step).argument_lines().iter().for_each(|line| lines.add(6, line));
            is_faithful &= bound.uses.is_empty() || self.can_be_typed(bound, values, &step);
            if trace.only_failed_step() == Some(position) {
                break;
            }
        }
        Regression { text: lines.0.join("\n"), is_scenario: true, is_faithful }
    }

    /// Whether `step`, typed in a plain scenario, does what `bound` did with `values`.
    fn can_be_typed(&self, bound: &BoundStep, values: &[String], step: &Step) -> bool {
        let planned = PlannedStep { step: step.clone(), ..bound.planned.clone() };
        let pasted =
            BoundStep::literal(planned, self.registry, &self.property.case.document.source);
        one_line(step.text.trim()) == step.text
            && texts_of(step).all(|text| is_printable(text))
            && step.table.iter().flat_map(|row| &row.cells).all(|cell| fits_a_cell(cell))
            && pasted.is_ok_and(|pasted| self.is_same_call(bound, values, &pasted))
    }

    fn is_same_call(&self, bound: &BoundStep, values: &[String], pasted: &BoundStep) -> bool {
        let Case { columns, document, .. } = &self.property.case;
        let produced = |reference: &_| self.trace.pools.value(reference);
        let values = bound.with_produced(values, produced);
        let sampled = bound.resolve(columns, &values, self.registry, &document.source);
        let of_references = pasted.with_produced(&[], produced);
        let pasted = pasted.resolve(&[], &of_references, self.registry, &document.source);
        matches!((sampled, pasted), (Ok(sampled), Ok(pasted)) if sampled.is_same_call(&pasted))
    }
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

    /// Adds the tags of the headings from `first_line` on, which the pasted text would not inherit.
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
}

fn fits_a_cell(value: &str) -> bool {
    is_printable(value) && escape_cell(value).1
}

/// Says whether a terminal shows `value`, once a cell has escaped its line ends.
fn is_printable(value: &str) -> bool {
    !value.contains(|c: char| c.is_control() && c != '\n')
}
