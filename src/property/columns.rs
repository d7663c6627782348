//! Gives each column of a property its generator, after the columns that it depends on.

use std::any::TypeId;

use crate::diagnostic::Problem;
use crate::plan::Case;
use crate::run::BoundScenario;
use crate::sample::{
    Builder, Built, Domain, Field, Form, GeneratorKey, Generators, Precision, Remark, Unbuilt,
    built_in,
};
use crate::step::{ColumnUse, RustType};

pub(crate) struct Column {
    /// The field's slot is the column's place in the header.
    pub field: Field,
    /// This names its generator in reports and records.
    pub label: String,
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

/// The placeholders of one column, each with the index of its step.
type Uses = Vec<(usize, ColumnUse)>;

pub(crate) struct Resolver<'a> {
    pub case: &'a Case,
    pub generators: &'a Generators,
    pub max_size: usize,
}

/// Returns the generator that the header states for `column`.
pub(crate) fn stated(case: &Case, column: usize) -> Option<&str> {
    let (_, generator) = case.examples()?.table.first()?.cells[column].split_once(':')?;
    Some(generator.trim())
}

impl Resolver<'_> {
    /// Says whether `column` needs no type from a step.
    pub fn has_generator(&self, column: usize) -> bool {
        stated(self.case, column).is_some() || self.of_column(column).is_some()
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
        let mut labels = vec![String::new(); names.len()];
        let mut needs = vec![Vec::new(); names.len()];
        let mut order = Vec::new();
        let mut warnings = Vec::new();
        let mut problems = Vec::new();
        for first in 0..names.len() {
            // Each of these columns waits for the one after it.
            let mut waiting = vec![first];
            while let Some(&column) = waiting.last().filter(|it| builder.column(**it).is_none()) {
                match self.column(column, &uses[column], bound, &mut builder) {
                    Ok((label, built)) => {
                        builder.define(column, built.domain);
                        labels[column] = label;
                        needs[column] = built.needs;
                        warnings.extend(built.warnings.into_iter().map(|it| self.warning(it)));
                        order.extend(waiting.pop());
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
        let column = |(slot, (label, needs)): (usize, _)| {
            let steps = uses[slot].iter().map(|(step, _)| *step).collect();
            Some(Column { field: builder.column(slot)?.clone(), label, steps, needs })
        };
        let all: Vec<_> = labels.into_iter().zip(needs).enumerate().filter_map(column).collect();
        if problems.is_empty() {
            problems.extend(all.iter().filter_map(|column| self.surplus(column)));
        }
        if problems.is_empty() { Ok(Columns { all, order, warnings }) } else { Err(problems) }
    }

    /// Returns a problem if neither a step nor another column uses this one.
    fn surplus(&self, Column { field, steps, .. }: &Column) -> Option<Problem> {
        let is_used = !steps.is_empty() || field.is_referred_to;
        (!is_used).then(|| self.problem(field.slot, self.unused(field.slot)))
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

    /// Builds one column, and returns it after its label.
    fn column(
        &self,
        column: usize,
        uses: &Uses,
        bound: &BoundScenario,
        builder: &mut Builder,
    ) -> Result<(String, Built), Unbuilt> {
        if let Some(stated) = stated(self.case, column) {
            builder.precision = precision(uses);
            return match builder.build(stated) {
                Ok(built) => Ok((stated.to_owned(), built)),
                Err(Unbuilt::Mistake(Remark { cause, help })) => {
                    let cause = format!("has a generator that cannot be used: {cause}");
                    Err(Unbuilt::Mistake(Remark { cause, help }))
                }
                Err(needs) => Err(needs),
            };
        }
        if let Some(domain) = self.of_column(column) {
            return Ok(("column generator".to_owned(), domain.into()));
        }
        if uses.is_empty() {
            return Err(Unbuilt::Mistake(self.unused(column)));
        }
        let (label, domain) = self.by_type(uses, bound).map_err(|cause| {
            let name = &self.case.columns[column];
            let help = format!(
                "state a generator in the header, as in `{name}: 0..=9`, or add \
                 `.column_generator({name:?}, ...)`"
            );
            Unbuilt::Mistake(Remark::new(cause, help))
        })?;
        Ok((label, domain.into()))
    }

    /// Returns the name and the generator of the Rust type that a column fills.
    fn by_type(&self, uses: &Uses, bound: &BoundScenario) -> Result<(String, Domain), String> {
        let typed = |is_whole| {
            let uses = uses.iter().filter(move |(_, used)| used.is_whole_argument == is_whole);
            uses.filter_map(|(step, used)| {
                Some((bound.steps[*step].planned.step.line, used.argument?))
            })
        };
        let Some((line, rust_type)) = typed(true).next() else {
            // A part of a string is a string; a part of anything else could be anything.
            let string = built_in(TypeId::of::<String>());
            let string =
                string.filter(|_| typed(false).any(|(_, of)| of == RustType::of::<String>()));
            let cause = "fills no whole argument, so it has no Rust type to take a generator from";
            return string
                .map(|domain| ("String".to_owned(), domain))
                .ok_or_else(|| cause.to_owned());
        };
        let name = rust_type.name();
        if let Some((other_line, other)) = typed(true).find(|(_, other)| *other != rust_type) {
            let other = other.name();
            return Err(format!(
                "is a `{name}` on line {line} and a `{other}` on line {other_line}"
            ));
        }
        let users = self.generators.get(&GeneratorKey::Type(rust_type)).map(Domain::Opaque);
        let domain = users.or_else(|| built_in(rust_type.id)).ok_or_else(|| {
            format!(
                "is a `{name}`, which has no generator; give that type one with `.generator(...)`"
            )
        })?;
        Ok((name, domain))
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
        let Domain::List(lists) = &self.field.domain else { return None };
        let Domain::Variant(row) = &lists.item else { return None };
        let names = row.rows[0].iter().map(|field| field.name.clone());
        (row.form == Form::Object).then(|| names.collect())
    }
}

fn precision(uses: &Uses) -> Precision {
    let mut types = uses.iter().map(|(_, used)| used.argument);
    if types.clone().any(|argument| argument == Some(RustType::of::<f32>())) {
        Precision::Single
    } else if types.all(|argument| argument == Some(RustType::of::<f64>())) {
        Precision::Double
    } else {
        Precision::Unknown
    }
}

fn at_header(case: &Case, message: String) -> Problem {
    let header = case.examples().and_then(|examples| examples.table.first());
    case.document.source.problem(header.map_or(case.line(), |header| header.line), message)
}

pub(crate) fn column_problem(case: &Case, column: usize, cause: &str) -> Problem {
    at_header(case, format!("the column `{}` {cause}", case.columns[column]))
}
