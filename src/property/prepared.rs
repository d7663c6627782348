//! A property, ready to be sampled: its bound steps, its columns, and the shape of its samples.

use std::sync::Arc;

use super::columns::{Column, Columns, Resolver, column_problem};
use super::commands::Machine;
use super::probe::probe;
use crate::diagnostic::Problem;
use crate::plan::{Case, Directives};
use crate::run::{BoundScenario, Script};
use crate::sample::{Codec, Domain, Field, Generators, Purpose, Sample, Space};
use crate::step::{BoundStep, Registry};

pub(crate) struct PreparedProperty {
    pub bound: Arc<BoundScenario>,
    pub warnings: Vec<Problem>,
    pub case: Case,
    /// The columns are in the order of the header.
    pub(super) columns: Vec<Column>,
    /// The commands and their set-up, under `@commands`.
    pub(super) machine: Option<Machine>,
    pub(crate) space: Space,
}

impl PreparedProperty {
    /// Runs no step. Gives every set-up error that it can find.
    pub fn prepare(
        case: &Case,
        directives: &Directives,
        registry: &Registry,
        generators: &Generators,
    ) -> Result<Self, Vec<Problem>> {
        let resolver =
            Resolver { case, registry, generators, max_size: directives.property.max_size };
        let mut bound = BoundScenario::bind(case, |planned| {
            let has_generator = |column| resolver.has_generator(column);
            let source = &case.document.source;
            BoundStep::template(planned, &case.columns, has_generator, registry, source)
        })?;
        // Inside JSON a decimal is a string, which is exact, unless the step wants a number.
        let columns = probed(&resolver, &mut bound, registry, true).or_else(|problems| {
            probed(&resolver, &mut bound, registry, false).map_err(|_| problems)
        })?;
        let gives_integers = |column: usize| columns.all[column].field.domain.gives_integers();
        Arc::make_mut(&mut bound).steps.iter_mut().for_each(|step| step.rely_on(gives_integers));
        let machine =
            directives.commands.map(|it| Machine::new(case, &bound, &columns, it, registry));
        let machine = machine.transpose().map_err(|problem| vec![problem])?;
        let mut fields =
            machine.as_ref().map_or_else(|| columns.fields(|_| true), |it| it.setup.clone());
        if let Some(pooled) = fields.iter().find(|field| field.domain.has(&Domain::is_pool)) {
            let problem = column_problem(case, pooled.slot, "draws on a pool outside any command");
            return Err(vec![problem.help("use it only in `When` steps, under `@commands`")]);
        }
        fields.extend(machine.iter().flat_map(Machine::sequences));
        let space = Space::new(fields, resolver.max_size);
        let Columns { all: columns, warnings, .. } = columns;
        Ok(Self { bound, warnings, case: case.clone(), columns, machine, space })
    }

    /// Returns the codec by which another process gets exactly the same sample.
    pub(super) fn exact_codec(&self) -> Codec<'_> {
        Codec::new(&self.space, Purpose::Journal)
    }

    /// Returns a problem at its heading.
    pub(crate) fn problem(&self, message: String) -> Problem {
        self.case.document.source.problem(self.case.line(), message)
    }

    /// Returns the columns that are drawn once for a sample, in the order of its values.
    pub(super) fn outer_fields(&self) -> &[Field] {
        self.machine.as_ref().map_or(self.space.fields(), |machine| &machine.setup)
    }

    /// Returns a script to [`load`](Self::load) samples into.
    pub(super) fn blank_script(&self) -> Script {
        let mut script = Script::straight(&self.bound);
        script.groups[0].values = vec![String::new(); self.columns.len()];
        script
    }

    /// Overwrites `script` with the values of `sample`.
    pub(super) fn load(&self, sample: &Sample, script: &mut Script) {
        let values = sample.values();
        if let Some(machine) = &self.machine {
            *script = machine.script(values, self.columns.len());
            return;
        }
        let texts = &mut script.groups[0].values;
        for (field, value) in self.space.fields().iter().zip(values) {
            texts[field.slot] = field.domain.text(value);
        }
    }
}

fn probed(
    resolver: &Resolver,
    bound: &mut Arc<BoundScenario>,
    registry: &Registry,
    quotes_decimals: bool,
) -> Result<Columns, Vec<Problem>> {
    let mut columns = resolver.resolve(bound, quotes_decimals)?;
    for column in &columns.all {
        let Some(header) = column.table_header() else { continue };
        let (Field { slot, name, .. }, steps) = (&column.field, &mut Arc::make_mut(bound).steps);
        column.steps.iter().for_each(|step| steps[*step].generate_table(*slot, name, &header));
    }
    probe(resolver.case, bound, registry, &mut columns, resolver.max_size)
        .map_err(|it| vec![it])?;
    Ok(columns)
}
