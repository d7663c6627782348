//! Collects hints for drawing from the scenario, its handwritten rows, and the package's source.

use std::sync::Arc;

use super::prepared::PreparedProperty;
use crate::feature::Row;
use crate::plan::texts_of;
use crate::sample::{Guide, Hints, Literal, Literals, Value};
use crate::step::Registry;

/// Later rows are ignored, since a run would hardly ever use them.
const MAX_ROWS: usize = 200;
/// The steps and the rows each give a limited number of hints, so as not to crowd out the source's.
const MAX_OF_THE_SCENARIO: usize = 24;

impl PreparedProperty {
    pub fn guide(&self, registry: &Registry, source: Option<&Literals>) -> Guide {
        let definitions = self.bound.steps.iter().filter_map(|step| step.definition);
        let places: Vec<_> = definitions.map(|index| registry.definitions[index].place).collect();
        let mut near = self.literals_of_steps();
        near.extend(source.map(|source| source.near(&places)).unwrap_or_default());
        let far = source.map(Literals::far).unwrap_or_default();
        let mut starts = Vec::new();
        for (header, row) in self.typed_rows().take(MAX_ROWS) {
            starts
                .extend(Some(self.start(header, row)).filter(|it| it.iter().any(Option::is_some)));
            if starts.len() <= MAX_OF_THE_SCENARIO {
                near.extend(row.cells.iter().map(|cell| Literal::of_text(cell)));
            }
        }
        Guide { near: Arc::new(Hints::of(&near)), far, starts, corpus: Arc::default() }
    }

    /// Returns the numbers and the quoted texts that the steps spell out.
    fn literals_of_steps(&self) -> Vec<Literal> {
        let mut literals = Vec::new();
        for text in self.bound.steps.iter().flat_map(|step| texts_of(&step.planned.step)) {
            let is_part = |c: char| c.is_alphanumeric() || matches!(c, '-' | '.' | '_' | '<');
            let words = text.split(|c| !is_part(c)).map(|word| word.trim_end_matches('.'));
            let numbers = words.filter(|word| word.ends_with(|c: char| c.is_ascii_digit()));
            literals.extend(numbers.map(Literal::of_text).filter(Literal::is_number));
            let quoted = text.split('"').skip(1).step_by(2).filter(|text| !text.contains('<'));
            literals.extend(quoted.map(Literal::of_text));
        }
        literals.truncate(MAX_OF_THE_SCENARIO);
        literals
    }

    /// Returns each handwritten row with its header: the outline's own rows, and then those of
    /// other outlines with the same columns.
    fn typed_rows(&self) -> impl Iterator<Item = (&Row, &Row)> {
        let (own, columns) = (self.case.scenario(), &self.case.columns);
        let others = self.case.document.scenarios.iter().filter(|it| !std::ptr::eq(*it, own));
        let has_all = |header: &Row| {
            header.cells.len() == columns.len()
                && header.cells.iter().all(|cell| columns.iter().any(|it| it == name_of(cell)))
        };
        let of_others = others.flat_map(|scenario| &scenario.examples);
        let of_others = of_others.filter(move |it| it.table.len() > 1 && has_all(&it.table[0]));
        let tables = own.examples.iter().chain(of_others).filter_map(|it| it.table.split_first());
        tables.flat_map(|(header, rows)| rows.iter().map(move |row| (header, row)))
    }

    /// Returns a value for each field of the space that `row` has a fitting cell for.
    fn start(&self, header: &Row, row: &Row) -> Vec<Option<Value>> {
        let fields = self.space.fields().iter().map(|field| {
            let column = header.cells.iter().position(|cell| name_of(cell) == field.name)?;
            field.domain.read(row.cells.get(column)?)
        });
        fields.collect()
    }
}

fn name_of(cell: &str) -> &str {
    cell.split_once(':').map_or(cell, |(name, _)| name.trim_end())
}
