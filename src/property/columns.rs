//! Gives each column of a property its generator, after the columns that it depends on.

use std::any::TypeId;

use crate::diagnostic::Problem;
use crate::plan::Case;
use crate::run::BoundScenario;
use crate::sample::builtin;
use crate::sample::domain::{Domain, Field, Form};
use crate::sample::generator::{Generators, Key};
use crate::sample::header::{Builder, Precision, Unbuilt};
use crate::step::{ColumnUse, RustType};

pub(crate) struct Column {
    /// Its slot is its place in the header.
    pub field: Field,
    /// Names its generator in reports and records.
    pub label: String,
    /// The steps that hold its placeholder.
    pub steps: Vec<usize>,
    /// The columns that its generator refers to.
    pub needs: Vec<usize>,
}

pub(crate) struct Columns {
    /// In the order of the header.
    pub all: Vec<Column>,
    /// Each column after those that it needs.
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

/// The generator that the header states for `column`.
pub(crate) fn stated(case: &Case, column: usize) -> Option<&str> {
    let (_, generator) = case.examples()?.table.first()?.cells[column].split_once(':')?;
    Some(generator.trim())
}

impl Resolver<'_> {
    /// Whether `column` needs no type from a step.
    pub fn has_generator(&self, column: usize) -> bool {
        stated(self.case, column).is_some() || self.of_column(column).is_some()
    }

    fn of_column(&self, column: usize) -> Option<Domain> {
        self.generators.get(&Key::Column(self.case.columns[column].clone())).map(Domain::Opaque)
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
        let mut labels = vec![(String::new(), Vec::new()); names.len()];
        let (mut order, mut warnings, mut problems) = (Vec::new(), Vec::new(), Vec::new());
        for first in 0..names.len() {
            // Each waits for the one after it.
            let mut waiting = vec![first];
            while let Some(&column) = waiting.last().filter(|it| !builder.slots[**it].is_built) {
                match self.column(column, &uses[column], bound, &mut builder) {
                    Ok((label, domain)) => {
                        builder.define(column, domain);
                        labels[column] = (label, std::mem::take(&mut builder.referred_to));
                        let warn = |(cause, help)| at_header(self.case, cause).help(help);
                        warnings.extend(builder.warnings.drain(..).map(warn));
                        order.extend(waiting.pop());
                    }
                    Err(Unbuilt::Needs(other)) if !waiting.contains(&other) => waiting.push(other),
                    Err(Unbuilt::Needs(other)) => return Err(vec![self.cycle(&waiting, other)]),
                    Err(Unbuilt::Mistake { cause, help }) => {
                        let problem = self.problem(column, &cause).help(help);
                        problems.extend((!problems.contains(&problem)).then_some(problem));
                        break;
                    }
                }
            }
        }
        let slots = builder.slots.into_iter().zip(labels).zip(uses).enumerate();
        let all = slots.map(|(slot, ((built, (label, needs)), uses))| {
            let (domain, is_referred_to) = (built.domain, built.is_referred_to);
            let field = Field { domain, name: names[slot].clone(), slot, is_referred_to };
            Column { field, label, steps: uses.iter().map(|(step, _)| *step).collect(), needs }
        });
        let all: Vec<_> = all.collect();
        if problems.is_empty() {
            problems.extend(all.iter().filter_map(|column| self.surplus(column)));
        }
        if problems.is_empty() { Ok(Columns { all, order, warnings }) } else { Err(problems) }
    }

    fn surplus(&self, Column { field, steps, .. }: &Column) -> Option<Problem> {
        if !steps.is_empty() || field.is_referred_to {
            return None;
        }
        let (cause, help) = self.unused(field.slot);
        Some(self.problem(field.slot, &cause).help(help))
    }

    fn unused(&self, column: usize) -> (String, String) {
        let name = &self.case.columns[column];
        match self.case.columns[..column].contains(name) {
            true => ("is in the header twice".into(), "rename or remove one".into()),
            false => (
                "is used by no step".into(),
                format!("put `<{name}>` in a step, or remove the column"),
            ),
        }
    }

    fn cycle(&self, waiting: &[usize], again: usize) -> Problem {
        let circle = waiting.iter().skip_while(|column| **column != again).chain([&again]);
        let names: Vec<_> =
            circle.map(|column| format!("`{}`", self.case.columns[*column])).collect();
        self.problem(again, &format!("depends on itself: {}", names.join(" needs ")))
            .help("give one of them bounds of its own")
    }

    /// Its label and its domain.
    fn column(
        &self,
        column: usize,
        uses: &Uses,
        bound: &BoundScenario,
        builder: &mut Builder,
    ) -> Result<(String, Domain), Unbuilt> {
        builder.referred_to.clear();
        if let Some(stated) = stated(self.case, column) {
            builder.precision = precision(uses);
            return match builder.build(stated) {
                Ok(domain) => Ok((stated.to_owned(), domain)),
                Err(Unbuilt::Mistake { cause, help }) => {
                    let cause = format!("has a generator that cannot be used: {cause}");
                    Err(Unbuilt::Mistake { cause, help })
                }
                Err(needs) => Err(needs),
            };
        }
        if let Some(domain) = self.of_column(column) {
            return Ok(("column generator".to_owned(), domain));
        }
        if uses.is_empty() {
            let (cause, help) = self.unused(column);
            return Err(Unbuilt::Mistake { cause, help });
        }
        self.by_type(uses, bound).map_err(|cause| {
            let name = &self.case.columns[column];
            let help = format!(
                "state a generator in the header, as in `{name}: 0..=9`, or add \
                 `.column_generator({name:?}, ...)`"
            );
            Unbuilt::Mistake { cause, help }
        })
    }

    fn by_type(&self, uses: &Uses, bound: &BoundScenario) -> Result<(String, Domain), String> {
        let typed = |is_whole| {
            let uses = uses.iter().filter(move |(_, used)| used.is_whole_argument == is_whole);
            uses.filter_map(|(step, used)| {
                Some((bound.steps[*step].planned.step.line, used.argument?))
            })
        };
        let Some((line, rust_type)) = typed(true).next() else {
            // A part of a string is a string; a part of anything else could be anything.
            let string = builtin::of_type(TypeId::of::<String>());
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
        let users = self.generators.get(&Key::Type(rust_type)).map(Domain::Opaque);
        let domain = users.or_else(|| builtin::of_type(rust_type.id)).ok_or_else(|| {
            format!(
                "is a `{name}`, which has no generator; give that type one with `.generator(...)`"
            )
        })?;
        Ok((name, domain))
    }

    fn problem(&self, column: usize, cause: &str) -> Problem {
        column_problem(self.case, column, cause)
    }
}

impl Columns {
    /// The fields of the columns that `is_wanted`, each after those that it needs.
    pub fn fields(&self, is_wanted: impl Fn(usize) -> bool) -> Vec<Field> {
        let wanted = self.order.iter().filter(|column| is_wanted(**column));
        wanted.map(|column| self.all[*column].field.clone()).collect()
    }

    /// For each column, whether `steps` use it, or use another that needs it.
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
    /// The names of its fields, if it is a `rows` column.
    pub fn table_header(&self) -> Option<Vec<String>> {
        let Domain::List(lists) = &self.field.domain else { return None };
        let Domain::Variant(row) = &lists.item else { return None };
        let names = row.rows[0].iter().map(|field| field.name.clone());
        (row.form == Form::Object).then(|| names.collect())
    }
}

/// By the names of the arguments' types, which also tell of a `Json<Vec<f32>>`.
fn precision(uses: &Uses) -> Precision {
    let names: Vec<_> = uses.iter().map(|(_, used)| used.argument.map(RustType::name)).collect();
    let holds =
        |float| move |name: &Option<String>| name.as_ref().is_some_and(|it| it.contains(float));
    if names.iter().any(holds("f32")) {
        Precision::Single
    } else if names.iter().all(holds("f64")) {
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
