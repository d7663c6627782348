//! A property, ready to be sampled: its bound steps, its columns, and the shape of its samples.

use std::sync::Arc;

use super::commands::Machine;
use super::generate::columns::{Column, Resolver, failed_generator};
use super::generate::domain::{Domain, Value};
use super::generate::draw::{Sampler, Slot};
use super::generate::generator::Generators;
use crate::diagnostic::Problem;
use crate::plan::{Case, Commands, StableHash, texts_of};
use crate::run::{BoundScenario, Script};
use crate::step::Registry;

/// Columns, by index, with their texts.
pub(crate) type Texts = Vec<(usize, String)>;

/// A sample as its steps see it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Sample {
    /// Every column; with `@commands`, the set-up's.
    pub values: Texts,
    /// With `@commands`: the serial commands, then each thread's.
    pub sequences: Vec<Vec<Call>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Call {
    pub command: usize,
    pub values: Texts,
}

pub(crate) struct PreparedProperty {
    pub bound: Arc<BoundScenario>,
    pub columns: Vec<Column>,
    pub(super) case: Case,
    pub(super) machine: Option<Machine>,
    /// One for each value of a sample.
    pub(super) domains: Vec<Domain>,
    straight: Script,
}

impl PreparedProperty {
    /// Runs no step. Gives every set-up error that it can find.
    pub fn prepare(
        case: &Case,
        commands: Option<Commands>,
        registry: &Registry,
        generators: &Generators,
    ) -> Result<Self, Vec<Problem>> {
        let (bound, columns) = Resolver { case, registry, generators }.resolve()?;
        let machine = commands.map(|settings| Machine::new(case, &bound, settings, registry));
        let machine = machine.transpose().map_err(|problem| vec![problem])?;
        let domains = match &machine {
            Some(machine) => machine.domains(&columns),
            None => columns.iter().map(|column| column.domain.clone()).collect(),
        };
        let straight = Script::straight(&bound);
        Ok(Self { bound, columns, case: case.clone(), machine, domains, straight })
    }

    pub fn has_commands(&self) -> bool {
        self.machine.is_some()
    }

    pub(super) fn draw(&self, sampler: &mut Sampler, slot: Slot) -> Result<Vec<Value>, Problem> {
        sampler.sample(&self.domains, slot).map_err(|(index, cause)| {
            let column = self
                .machine
                .as_ref()
                .map_or(Some(&index), |machine| machine.setup_columns.get(index));
            failed_generator(
                &self.case,
                column.map_or("of a command", |&column| &self.columns[column].name),
                &cause,
            )
        })
    }

    pub(super) fn sample(&self, values: &[Value]) -> Sample {
        match &self.machine {
            Some(machine) => machine.sample(&self.columns, values),
            None => {
                let texts = self.domains.iter().zip(values).map(|(domain, it)| domain.text(it));
                Sample { values: texts.enumerate().collect(), sequences: Vec::new() }
            }
        }
    }

    pub(super) fn script(&self, sample: &Sample) -> Script {
        match &self.machine {
            Some(machine) => machine.script(sample, self.columns.len()),
            None => {
                let mut script = self.straight.clone();
                script.groups[0].values =
                    sample.values.iter().map(|(_, text)| text.clone()).collect();
                script
            }
        }
    }

    /// The script of `values`, in the place of the one before: the hot path of a passing property.
    pub(super) fn load<'a>(&self, values: &[Value], place: &'a mut Option<Script>) -> &'a Script {
        if self.machine.is_some() {
            return place.insert(self.script(&self.sample(values)));
        }
        let script = place.get_or_insert_with(|| self.straight.clone());
        let texts = &mut script.groups[0].values;
        texts.resize(values.len(), String::new());
        for (column, text) in texts.iter_mut().enumerate() {
            text.clear();
            self.domains[column].append_text(&values[column], text);
        }
        script
    }

    /// Changes with the steps and the generators, but not with comments, spacing or line numbers.
    ///
    /// Stored records hold it, so it must never be computed differently.
    pub(super) fn body_hash(&self) -> String {
        let mut parts = Vec::new();
        for bound_step in &self.bound.steps {
            let step = &bound_step.planned.step;
            parts.push(format!("{} {}", step.spelling.trim_end(), step.table.len()));
            parts.extend(texts_of(step).cloned());
        }
        let label = |column: &Column| column.label.split_whitespace().collect::<String>();
        let mut columns: Vec<_> = self
            .columns
            .iter()
            .map(|column| format!("{}:{}", column.name, label(column)))
            .collect();
        columns.sort();
        parts.extend(columns);
        parts.extend(self.machine.iter().map(|machine| format!("commands {}", machine.threads())));
        StableHash::of(parts).hex()
    }
}
