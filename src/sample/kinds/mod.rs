//! The kinds of value that a header can name, one to a file.
//!
//! A kind says which words it adds to the header, and builds them from the shapes of
//! [`Domain`]. Whatever is built that way is drawn, shrunk, fuzzed and stored with no further
//! code. To add a kind, write its file and put it in [`KINDS`].

mod bytes;
mod calendar;
mod choices;
mod dates;
mod decimals;
mod exclusions;
mod floats;
mod integers;
mod json;
mod lists;
mod maps;
mod objects;
mod offsets;
mod pools;
mod regex;
mod texts;
mod times;
mod tuples;
mod uuids;

use std::any::TypeId;

#[cfg(all(feature = "fuzz", target_os = "linux"))]
pub(crate) use lists::MAX_OPEN_LENGTH;
pub(super) use offsets::instant_of;
pub(super) use pools::repeating;
pub(super) use regex::matching;
pub(super) use texts::AWKWARD;
pub(super) use tuples::items_of_a_tuple;

use super::domain::Domain;
use super::header::{Builder, Building, Call, Range};

const KINDS: &[Kind] = &[
    integers::KIND,
    floats::KIND,
    choices::KIND,
    exclusions::KIND,
    texts::KIND,
    bytes::KIND,
    lists::KIND,
    objects::KIND,
    tuples::KIND,
    maps::KIND,
    json::KIND,
    decimals::KIND,
    dates::KIND,
    times::KIND,
    uuids::KIND,
    pools::KIND,
];

struct Kind {
    names: &'static [Name],
    functions: &'static [Function],
}

/// A generator that takes no arguments, such as `u8`.
struct Name {
    name: &'static str,
    /// A column that fills an argument of this type gets the generator without naming it.
    rust_type: Option<fn() -> TypeId>,
    domain: fn() -> Domain,
}

impl Name {
    const fn new(name: &'static str, domain: fn() -> Domain) -> Self {
        Self { name, rust_type: None, domain }
    }

    const fn of_type<T: 'static>(name: &'static str, domain: fn() -> Domain) -> Self {
        Self { name, rust_type: Some(TypeId::of::<T>), domain }
    }
}

/// A generator with arguments, such as `list(u8, len=3)`.
pub(super) struct Function {
    pub name: &'static str,
    /// An error in a call shows this as the right form.
    pub example: &'static str,
    pub takes: Takes,
    pub options: &'static [&'static str],
    pub build: Build,
}

type Build = fn(&mut Builder, &Call) -> Building;

/// How the arguments of a function are parsed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Takes {
    Generators,
    /// Each generator may have a label and a colon before it.
    Labelled,
    /// The text between two commas is taken as it is typed.
    Words,
}

impl Function {
    const fn new(name: &'static str, example: &'static str, build: Build) -> Self {
        Self { name, example, takes: Takes::Generators, options: &[], build }
    }

    const fn taking(self, takes: Takes) -> Self {
        Self { takes, ..self }
    }

    const fn with_options(self, options: &'static [&'static str]) -> Self {
        Self { options, ..self }
    }
}

pub(super) fn functions() -> impl Iterator<Item = &'static Function> {
    KINDS.iter().flat_map(|kind| kind.functions)
}

pub(super) fn function(name: &str) -> Option<&'static Function> {
    functions().find(|function| function.name == name)
}

fn all_names() -> impl Iterator<Item = &'static Name> {
    KINDS.iter().flat_map(|kind| kind.names)
}

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    all_names().map(|name| name.name)
}

pub(super) fn named(name: &str) -> Option<Domain> {
    all_names().find(|known| known.name == name).map(|known| (known.domain)())
}

/// Returns the built-in generator of a Rust type.
pub(crate) fn built_in(id: TypeId) -> Option<Domain> {
    let is_its = |name: &&Name| name.rust_type.is_some_and(|own| own() == id);
    all_names().find(is_its).map(|name| (name.domain)())
}

/// Builds a range that stands in no function. It is of the kind that its bounds are.
pub(super) fn bare_range(builder: &mut Builder, text: &str) -> Building {
    let range = Range::read(text, &mut builder.slots)?;
    let inherited = range.columns().find(|numbers| match numbers {
        Domain::Int(ints) => ints.notation().is_inherited(),
        _ => true,
    });
    let is_float = |typed: &str| typed.contains(['.', 'e']) && typed.parse::<f64>().is_ok();
    Ok(match inherited {
        Some(Domain::Int(ints)) if decimals::places(ints).is_some() => {
            decimals::of_range(&range, builder.quotes_decimals)?
        }
        Some(Domain::Int(ints)) => Domain::Int(range.counted(ints.spelling.clone())?),
        Some(_) => floats::of_range(&range, builder.precision)?,
        None if range.typed().chain(range.distances()).any(is_float) => {
            floats::of_range(&range, builder.precision)?
        }
        None if range.typed().any(|typed| calendar::seconds(typed).is_some()) => {
            return Err(format!("`{text}` is a range of dates; write `date({text})`").into());
        }
        None if range.typed().any(|typed| calendar::time_of_day(typed).is_some()) => {
            return Err(format!("`{text}` is a range of times; write `time({text})`").into());
        }
        None => Domain::Int(integers::of_range(&range)?),
    })
}

/// Works out a typed bound: `-i8::MAX` is `-127`, and `1_000` is `1000`.
pub(super) fn constant(typed: &str) -> String {
    let (sign, path) = typed.strip_prefix('-').map_or(("", typed), |path| ("-", path));
    let value = path.split_once("::").and_then(|(name, constant)| {
        let numbers = named(name).filter(Domain::is_number)?;
        let [min, max] = numbers.extremes();
        match (constant, &numbers) {
            ("MIN", _) => Some(min),
            ("MAX", _) => Some(max),
            (_, Domain::Float(of_type)) => floats::constant(constant, of_type),
            _ => None,
        }
    });
    value.map_or_else(|| typed.replace('_', ""), |value| format!("{sign}{value}").replace("--", ""))
}
