//! Gives each column of a property its generator.

use std::any::TypeId;
use std::sync::Arc;

use super::builtin;
use super::domain::Domain;
use super::draw::{Sampler, Slot};
use super::generator::{Generators, Key};
use super::header::{FORMS, Header};
use crate::diagnostic::Problem;
use crate::plan::Case;
use crate::run::BoundScenario;
use crate::step::{BoundStep, ColumnUse, Registry, RustType};

/// Enough to reach both bounds of every range.
const PROBES: u64 = 16;

pub(crate) struct Column {
    pub name: String,
    /// Names its generator in reports and records.
    pub label: String,
    pub(crate) domain: Domain,
}

pub(crate) struct Resolver<'a> {
    pub case: &'a Case,
    pub registry: &'a Registry,
    pub generators: &'a Generators,
}

impl Resolver<'_> {
    pub fn resolve(&self) -> Result<(Arc<BoundScenario>, Vec<Column>), Vec<Problem>> {
        let (names, source) = (&self.case.columns, &self.case.document.source);
        let has_generator =
            |column| self.stated(column).is_some() || self.of_column(column).is_some();
        let program = BoundScenario::bind(self.case, |planned| {
            BoundStep::template(planned, names, has_generator, self.registry, source)
        })?;
        let (mut columns, mut problems) = (Vec::new(), Vec::new());
        for column in 0..names.len() {
            match self.column(column, &program) {
                Ok(column) => columns.push(column),
                Err(problem) => problems.push(problem),
            }
        }
        if !problems.is_empty() {
            return Err(problems);
        }
        self.probe(&program, &mut columns).map_err(|problem| vec![problem])?;
        Ok((program, columns))
    }

    fn stated(&self, column: usize) -> Option<&str> {
        let (_, generator) = self.case.examples()?.table.first()?.cells[column].split_once(':')?;
        Some(generator.trim())
    }

    fn of_column(&self, column: usize) -> Option<Domain> {
        self.generators.get(&Key::Column(self.case.columns[column].clone())).map(Domain::Opaque)
    }

    fn column(&self, column: usize, program: &BoundScenario) -> Result<Column, Problem> {
        let name = self.case.columns[column].clone();
        let problem = |cause: &str| column_problem(self.case, &name, cause);
        if self.case.columns[..column].contains(&name) {
            return Err(problem("is in the header twice").help("rename or remove one"));
        }
        let steps = program.steps.iter();
        let uses =
            steps.flat_map(|step| step.uses.iter().map(|used| (step.planned.step.line, *used)));
        let uses: Vec<_> = uses.filter(|(_, used)| used.column == column).collect();
        if uses.is_empty() {
            return Err(problem("is used by no step")
                .help(format!("put `<{name}>` in a step, or remove the column")));
        }
        let (label, domain) = if let Some(stated) = self.stated(column) {
            let is_single =
                uses.iter().any(|(_, used)| used.argument == Some(RustType::of::<f32>()));
            let domain = Header { generators: self.generators, is_single }.domain(stated);
            let unusable = |cause| {
                problem(&format!("has a generator that cannot be used: {cause}")).help(FORMS)
            };
            (stated.to_owned(), domain.map_err(unusable)?)
        } else if let Some(domain) = self.of_column(column) {
            ("column generator".to_owned(), domain)
        } else {
            let help = format!(
                "state a generator in the header, as in `{name}: 0..=9`, or add `.column_generator({name:?}, ...)`"
            );
            self.by_type(&uses).map_err(|cause| problem(&cause).help(help))?
        };
        Ok(Column { name, label, domain })
    }

    fn by_type(&self, uses: &[(usize, ColumnUse)]) -> Result<(String, Domain), String> {
        let typed = |is_whole| {
            let uses = uses.iter().filter(move |(_, used)| used.is_whole_argument == is_whole);
            uses.filter_map(|(line, used)| Some((*line, used.argument?)))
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

    /// Checks that the steps take what the generators give, before any step runs.
    fn probe(&self, program: &BoundScenario, columns: &mut [Column]) -> Result<(), Problem> {
        let check = |values: &[String]| {
            (0..program.steps.len()).try_for_each(|step| program.check(step, values, self.registry))
        };
        // A built-in string may be empty only where its steps allow that; `{word}` does not.
        columns.iter_mut().for_each(|column| column.set_least_text(1));
        let domains: Vec<_> = columns.iter().map(|column| column.domain.clone()).collect();
        let mut sampler = Sampler::new();
        let mut values = Vec::new();
        for index in 0..PROBES {
            let drawn =
                sampler.sample(&domains, Slot { seed: 0, index, samples: PROBES, max_size: 20 });
            let drawn = drawn.map_err(|(column, cause)| {
                failed_generator(self.case, &columns[column].name, &cause)
            })?;
            values = domains.iter().zip(&drawn).map(|(domain, value)| domain.text(value)).collect();
            check(&values).map_err(|problem| {
                let line = problem.excerpt.as_ref().map(|excerpt| excerpt.line);
                let steps =
                    program.steps.iter().filter(|step| Some(step.planned.step.line) == line);
                let blamed = steps.flat_map(|step| &step.uses).map(|used| &columns[used.column]);
                blamed.fold(problem, |problem, Column { name, label, .. }| {
                    problem.help(format!("the column `{name}` is drawn from `{label}`"))
                })
            })?;
        }
        for (index, column) in columns.iter_mut().enumerate() {
            let mut emptied = values.clone();
            emptied[index].clear();
            if matches!(&column.domain, Domain::List(lists) if lists.is_text)
                && check(&emptied).is_ok()
            {
                column.set_least_text(0);
            }
        }
        Ok(())
    }
}

impl Column {
    fn set_least_text(&mut self, length: usize) {
        if let Domain::List(lists) = &mut self.domain
            && lists.is_text
        {
            lists.min_len = length;
        }
    }
}

fn column_problem(case: &Case, name: &str, cause: &str) -> Problem {
    let header = case.examples().and_then(|examples| examples.table.first());
    let line = header.map_or(case.line(), |header| header.line);
    case.document.source.problem(line, format!("the column `{name}` {cause}"))
}

pub(crate) fn failed_generator(case: &Case, column: &str, cause: &str) -> Problem {
    column_problem(case, column, &format!("has a generator that failed: {cause}"))
        .help("a strategy must not panic, and a filter must let most values through")
}
