//! Gives each column of a property its generator, after the columns that it depends on.

use super::column_types::ColumnTypes;
use crate::diagnostic::Problem;
use crate::plan::Case;
use crate::run::BoundScenario;
use crate::sample::{
    Builder, Built, Domain, Field, Form, GeneratorKey, Generators, Header, Precision, Remark,
    Unbuilt,
};
use crate::step::{ColumnUse, Registry};

pub(crate) struct Column {
    /// The field's slot is the column's place in the header.
    pub field: Field,
    /// This names its generator in reports and records.
    pub label: String,
    /// If its generator is derived from its type, these header cells are equivalent to it.
    pub derived: Vec<String>,
    /// These steps hold its placeholder.
    pub steps: Vec<usize>,
    /// Its generator refers to these columns.
    pub needs: Vec<usize>,
}

pub(crate) struct Columns {
    /// These are in the order of the header.
    pub all: Vec<Column>,
    /// This has each column after those that it needs.
    pub order: Vec<usize>,
    pub warnings: Vec<Problem>,
}

/// Where the generator of a column comes from. See [`Column`] for the fields.
#[derive(Clone, Default)]
struct Origin {
    label: String,
    derived: Vec<String>,
}

impl Origin {
    fn labelled(label: impl Into<String>) -> Self {
        Self { label: label.into(), derived: Vec::new() }
    }
}

/// The placeholders of one column, each with the index of its step.
pub(super) type Uses = Vec<(usize, ColumnUse)>;

pub(crate) struct Resolver<'a> {
    pub case: &'a Case,
    pub registry: &'a Registry,
    pub generators: &'a Generators,
    pub max_size: usize,
}

/// Returns the generator that the header states for `column`.
pub(crate) fn stated(case: &Case, column: usize) -> Option<&str> {
    let (_, generator) = case.examples()?.table.first()?.cells.get(column)?.split_once(':')?;
    Some(generator.trim())
}

impl Resolver<'_> {
    /// Says whether `column` needs no type from a step.
    pub fn has_generator(&self, column: usize) -> bool {
        stated(self.case, column).is_some()
            || self.is_field(column)
            || self.of_column(column).is_some()
    }

    /// Says whether `column` is not in the header, but a field that a step names, as `<line.sku>`.
    fn is_field(&self, column: usize) -> bool {
        let header = self.case.examples().and_then(|examples| examples.table.first());
        header.is_some_and(|header| column >= header.cells.len())
    }

    fn of_column(&self, column: usize) -> Option<Domain> {
        self.generators
            .get(&GeneratorKey::Column(self.case.columns[column].clone()))
            .map(Domain::Opaque)
    }

    pub fn resolve(
        &self,
        bound: &BoundScenario,
        quotes_decimals: bool,
    ) -> Result<Columns, Vec<Problem>> {
        let names = &self.case.columns;
        let mut uses = vec![Uses::new(); names.len()];
        for (index, step) in bound.steps.iter().enumerate() {
            step.uses.iter().for_each(|used| uses[used.column].push((index, *used)));
        }
        let mut builder = Builder::new(self.generators, names, self.max_size);
        builder.quotes_decimals = quotes_decimals;
        let mut origins = vec![Origin::default(); names.len()];
        let mut warnings = Vec::new();
        let mut problems = Vec::new();
        for first in 0..names.len() {
            // Each of these columns waits for the one after it.
            let mut waiting = vec![first];
            while let Some(&column) = waiting.last().filter(|it| !builder.is_defined(**it)) {
                match self.column(column, &uses[column], bound, &mut builder) {
                    Ok((origin, built)) => {
                        let remarks = builder.define(column, built);
                        warnings.extend(remarks.into_iter().map(|remark| self.warning(remark)));
                        origins[column] = origin;
                        waiting.pop();
                    }
                    Err(Unbuilt::Needs(other)) if !waiting.contains(&other) => waiting.push(other),
                    Err(Unbuilt::Needs(other)) => return Err(vec![self.cycle(&waiting, other)]),
                    Err(Unbuilt::Mistake(mistake)) => {
                        let problem = self.problem(column, mistake);
                        problems.extend((!problems.contains(&problem)).then_some(problem));
                        break;
                    }
                }
            }
        }
        if !problems.is_empty() {
            return Err(problems);
        }
        let Header { columns, order } =
            builder.finish().map_err(|(column, mistake)| vec![self.problem(column, mistake)])?;
        let needed: Vec<_> = columns.iter().flat_map(|tied| tied.needs.clone()).collect();
        let mut all = Vec::new();
        for ((tied, Origin { label, derived }), uses) in columns.into_iter().zip(origins).zip(uses)
        {
            let slot = tied.field.slot;
            let is_needed = tied.field.is_referred_to || tied.is_rule || needed.contains(&slot);
            if uses.is_empty() && !is_needed {
                problems.push(self.problem(slot, self.unused(slot)));
            }
            let steps = uses.into_iter().map(|(step, _)| step).collect();
            all.push(Column { field: tied.field, label, derived, steps, needs: tied.needs });
        }
        if problems.is_empty() { Ok(Columns { all, order, warnings }) } else { Err(problems) }
    }

    fn unused(&self, column: usize) -> Remark {
        let name = &self.case.columns[column];
        if self.case.columns[..column].contains(name) {
            return Remark::new("is in the header twice", "rename or remove one");
        }
        Remark::new("is used by no step", format!("put `<{name}>` in a step, or remove the column"))
    }

    fn cycle(&self, waiting: &[usize], again: usize) -> Problem {
        let circle = waiting.iter().skip_while(|column| **column != again).chain([&again]);
        let names: Vec<_> =
            circle.map(|column| format!("`{}`", self.case.columns[*column])).collect();
        let cause = format!("depends on itself: {}", names.join(" needs "));
        self.problem(again, Remark::new(cause, "give one of them bounds of its own"))
    }

    fn column(
        &self,
        column: usize,
        uses: &Uses,
        bound: &BoundScenario,
        builder: &mut Builder,
    ) -> Result<(Origin, Built), Unbuilt> {
        let name = &self.case.columns[column];
        let types = ColumnTypes { resolver: self, name, uses, bound };
        let unusable = |unbuilt| match unbuilt {
            Unbuilt::Mistake(Remark { cause, help }) => {
                let cause = format!("has a generator that cannot be used: {cause}");
                Unbuilt::Mistake(Remark { cause, help })
            }
            needs => needs,
        };
        if let Some(stated) = stated(self.case, column) {
            builder.precision = Precision::Unknown;
            let mut built = builder.build(stated).map_err(unusable)?;
            // Learning the precision runs the user's code, so only a column of floats asks for it.
            if built.domain.has(&|domain| matches!(domain, Domain::Float(_))) {
                builder.precision = types.precision();
                built = builder.build(stated).map_err(unusable)?;
            }
            return Ok((Origin::labelled(stated), built));
        }
        if self.is_field(column) {
            let built = builder.build_field(name).map_err(unusable)?;
            return Ok((Origin::labelled(format!("<{name}>")), built));
        }
        if let Some(domain) = self.of_column(column) {
            return Ok((Origin::labelled("column generator"), domain.into()));
        }
        if uses.is_empty() {
            return Err(Unbuilt::Mistake(self.unused(column)));
        }
        let typed = types.generator().map_err(Unbuilt::Mistake)?;
        Ok((Origin { label: typed.label, derived: typed.derived }, typed.domain.into()))
    }

    fn problem(&self, column: usize, Remark { cause, help }: Remark) -> Problem {
        help.into_iter().fold(column_problem(self.case, column, &cause), Problem::help)
    }

    fn warning(&self, Remark { cause, help }: Remark) -> Problem {
        help.into_iter().fold(at_header(self.case, cause), Problem::help)
    }
}

impl Columns {
    /// Returns the fields of the columns that `is_wanted`, each after those that it needs.
    pub fn fields(&self, is_wanted: impl Fn(usize) -> bool) -> Vec<Field> {
        let wanted = self.order.iter().filter(|column| is_wanted(**column));
        wanted.map(|column| self.all[*column].field.clone()).collect()
    }

    /// Says for each column whether `steps` use it, or use another that needs it.
    pub fn needed_by(&self, steps: &[usize]) -> Vec<bool> {
        let is_used = |column: &Column| column.steps.iter().any(|step| steps.contains(step));
        let mut are_needed: Vec<_> = self.all.iter().map(is_used).collect();
        for &column in self.order.iter().rev() {
            if are_needed[column] {
                self.all[column].needs.iter().for_each(|needed| are_needed[*needed] = true);
            }
        }
        are_needed
    }
}

impl Column {
    /// Returns the names of its fields, if it is a `rows` column.
    pub fn table_header(&self) -> Option<Vec<String>> {
        let Domain::List(lists) = self.field.domain.resolved() else { return None };
        let Domain::Variant(row) = lists.item.resolved() else { return None };
        let names = row.rows[0].iter().map(|field| field.name.clone());
        (row.form == Form::Object).then(|| names.collect())
    }
}

fn at_header(case: &Case, message: String) -> Problem {
    let header = case.examples().and_then(|examples| examples.table.first());
    case.document.source.problem(header.map_or(case.line(), |header| header.line), message)
}

pub(crate) fn column_problem(case: &Case, column: usize, cause: &str) -> Problem {
    at_header(case, format!("the column `{}` {cause}", case.columns[column]))
}
