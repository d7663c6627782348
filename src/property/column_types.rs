//! Takes a column's generator from the Rust type of the argument that it fills.

use std::any::TypeId;

use super::columns::{Resolver, Uses};
use crate::run::{BoundScenario, catch};
use crate::sample::{
    Deserialized, Domain, GeneratorKey, Precision, Remark, built_in, derive, precision_of,
};
use crate::step::{Reflection, RustType};

/// One column, and the steps that use it.
pub(super) struct ColumnTypes<'a> {
    pub resolver: &'a Resolver<'a>,
    pub name: &'a str,
    pub uses: &'a Uses,
    pub bound: &'a BoundScenario,
}

pub(super) struct Typed {
    /// This names the type in reports and records.
    pub label: String,
    pub domain: Domain,
    /// If the generator is derived from `Deserialize`, these header cells are equivalent to it.
    pub derived: Vec<String>,
}

impl ColumnTypes<'_> {
    /// Returns the line and the type of each argument that the column fills, or else is a part of.
    fn arguments(&self, is_whole: bool) -> impl Iterator<Item = (usize, RustType)> {
        let uses = self.uses.iter().filter(move |(_, used)| used.is_whole_argument == is_whole);
        uses.filter_map(|(step, used)| {
            Some((self.bound.steps[*step].planned.step.line, used.argument?))
        })
    }

    /// Returns `T`, if a step takes `Rows<T>` and its table is just the column's placeholder.
    fn row_type(&self) -> Option<Reflection> {
        let table = [format!("<{}>", self.name)];
        self.uses.iter().find_map(|(step, _)| {
            let step = &self.bound.steps[*step];
            let is_the_table = matches!(&step.planned.step.table[..], [row] if row.cells == table);
            self.resolver.registry.definitions[step.definition.filter(|_| is_the_table)?].row_type()
        })
    }

    pub fn generator(&self) -> Result<Typed, Remark> {
        let typed = |label, domain| Typed { label, domain, derived: Vec::new() };
        let Some((line, rust_type)) = self.arguments(true).next() else {
            if let Some(reflection) = self.row_type() {
                return self.derived("Rows".into(), Deserialized { reflection, is_row: true });
            }
            // A part of a string is a string; a part of anything else could be anything.
            let is_in_a_string =
                self.arguments(false).any(|(_, of)| of == RustType::of::<String>());
            let string = built_in(TypeId::of::<String>()).filter(|_| is_in_a_string);
            let cause = "fills no whole argument, so it has no Rust type to take a generator from";
            return Ok(typed("String".into(), string.ok_or_else(|| self.mistake(cause.into()))?));
        };
        let name = rust_type.name();
        if let Some((other_line, other)) = self.arguments(true).find(|(_, it)| *it != rust_type) {
            let other = other.name();
            let cause =
                format!("is a `{name}` on line {line} and a `{other}` on line {other_line}");
            return Err(self.mistake(cause));
        }
        let users = self.resolver.generators.get(&GeneratorKey::Type(rust_type));
        if let Some(domain) = users.map(Domain::Opaque).or_else(|| built_in(rust_type.id)) {
            return Ok(typed(name, domain));
        }
        match inside_json(rust_type) {
            Some(reflection) => self.derived(name, Deserialized { reflection, is_row: false }),
            None => Err(self.mistake(format!(
                "is a `{name}`, which has no generator; give that type one with `.generator(...)`"
            ))),
        }
    }

    fn derived(&self, label: String, of: Deserialized) -> Result<Typed, Remark> {
        match derive(of, self.name, self.resolver.generators, self.resolver.max_size) {
            Ok(derived) => Ok(Typed { label, domain: derived.domain, derived: derived.cells }),
            Err(Remark { cause, help }) => {
                let mistake =
                    self.mistake(format!("cannot take a generator from its type: {cause}"));
                Err(Remark { help: help.or(mistake.help), ..mistake })
            }
        }
    }

    fn mistake(&self, cause: String) -> Remark {
        let name = self.name;
        let help = format!(
            "state a generator in the header, as in `{name}: 0..=9`, or add \
             `.column_generator({name:?}, ...)`"
        );
        Remark::new(cause, help)
    }

    /// Returns the precision with which the steps read the column's floats.
    pub fn precision(&self) -> Precision {
        let inside = |reflection| precision_of(reflection, self.resolver.generators);
        let of_argument = |argument: Option<RustType>| match argument {
            Some(single) if single == RustType::of::<f32>() => Precision::Single,
            Some(double) if double == RustType::of::<f64>() => Precision::Double,
            Some(other) => inside_json(other).map_or(Precision::Unknown, inside),
            None => self.row_type().map_or(Precision::Unknown, inside),
        };
        let all: Vec<_> = self.uses.iter().map(|(_, used)| of_argument(used.argument)).collect();
        if all.contains(&Precision::Single) {
            Precision::Single
        } else if all.contains(&Precision::Unknown) {
            Precision::Unknown
        } else {
            Precision::Double
        }
    }
}

/// Returns the `T` of a `Json<T>`. This calls `FromStr` on an empty text, so it catches panics.
fn inside_json(rust_type: RustType) -> Option<Reflection> {
    catch(false, || Ok(rust_type.inside_json())).ok().flatten()
}
