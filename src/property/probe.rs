//! Checks that the steps take what the generators give, before any step runs.

use super::columns::{Column, Columns, column_problem};
use crate::diagnostic::Problem;
use crate::plan::Case;
use crate::run::BoundScenario;
use crate::sample::{
    Domain, Guide, ListForm, Lists, MAX_WEIGHT, Obstacle, SampleId, Sampler, Space, Undrawn,
};
use crate::step::Registry;

/// The samples that are checked are no larger than this, so that the check is quick.
const MAX_SIZE: usize = 20;

pub(crate) fn probe(
    case: &Case,
    bound: &BoundScenario,
    registry: &Registry,
    columns: &mut Columns,
    max_size: usize,
) -> Result<(), Problem> {
    // Text of no stated length may be empty only where its steps allow that; `{word}` does not.
    columns.all.iter_mut().filter_map(free_text).for_each(|text| text.min_len = 1);
    let space = Space::new(columns.fields(|_| true), max_size.min(MAX_SIZE));
    let mut sampler = Sampler::new(&space, Guide::default());
    // What a pool will hold is not known yet.
    let pooled = columns.all.iter().filter(|column| column.field.domain.has(&Domain::is_pool));
    let pooled: Vec<_> = pooled.flat_map(|column| column.steps.clone()).collect();
    let check = |step: usize, values: &[String]| match pooled.contains(&step) {
        true => Ok(()),
        false => bound.check(step, values, registry),
    };
    let mut values = vec![String::new(); columns.all.len()];
    for id in SampleId::probes() {
        let sample = sampler.draw(id).map_err(|undrawn| undrawn.problem(case))?;
        for (field, value) in space.fields().iter().zip(sample.values()) {
            values[field.slot] = field.domain.text(value);
        }
        for step in 0..bound.steps.len() {
            check(step, &values).map_err(|problem| {
                let blamed = columns.all.iter().filter(|column| column.steps.contains(&step));
                blamed.fold(problem, |problem, Column { field, label, .. }| {
                    problem.help(format!("the column `{}` is drawn from `{label}`", field.name))
                })
            })?;
        }
    }
    for column in &mut columns.all {
        let (slot, steps) = (column.field.slot, column.steps.clone());
        let Some(text) = free_text(column) else { continue };
        let drawn = std::mem::take(&mut values[slot]);
        text.min_len = usize::from(steps.iter().any(|step| check(*step, &values).is_err()));
        values[slot] = drawn;
    }
    Ok(())
}

fn free_text(column: &mut Column) -> Option<&mut Lists> {
    let Domain::List(lists) = &mut column.field.domain else { return None };
    (lists.form == ListForm::Text && lists.max_len.is_none()).then_some(lists)
}

impl Undrawn {
    pub fn problem(&self, case: &Case) -> Problem {
        let (cause, help) = match &self.cause {
            Obstacle::Strategy(cause) => (
                &*format!("has a generator that failed: {cause}"),
                "a strategy must not panic, and a filter must let most values through",
            ),
            Obstacle::EmptyRange => (
                "had no value in any of many draws",
                "change the columns that it depends on, so that its range is not empty",
            ),
            Obstacle::AllExcluded => (
                "had no value in any of many draws, since `except` left out each",
                "widen its generator, or leave out fewer values",
            ),
            Obstacle::TooFewDistinct => (
                "did not get as many different items as it needs, in any of many draws",
                "widen the generator of its items, or lower the least `len`",
            ),
            Obstacle::TooLarge => (
                &*format!("grew past what a column may hold: {MAX_WEIGHT} items and characters"),
                "lower a `len`, or `maxSize`",
            ),
        };
        column_problem(case, self.column, cause).help(help)
    }
}
