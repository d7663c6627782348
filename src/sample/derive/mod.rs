//! Derives a generator from a type's `Deserialize`.
//!
//! [`explore`] learns the type as a graph of nodes, and [`print`] writes that graph in the syntax
//! of a header. The header is then built like any that a person typed. So a derived column needs
//! no code of its own for drawing or shrinking, and what a dry run shows is just what runs.
//!
//! serde-reflection does not serve here. It tells types apart by their bare names, so `Page<A>`
//! and `Page<B>` collide; it needs each nested enum to be named in Rust, and a sample of each
//! date or UUID; and its errors do not say which field is at fault.

mod explore;
mod formats;
mod graph;
mod names;
mod print;

use self::graph::{Graph, ROOT};
use self::print::Printed;
use super::domain::Domain;
use super::draw::{Guide, SampleId, Sampler};
use super::generator::Generators;
use super::header::{Builder, Precision, Remark, Unbuilt};
use super::space::Space;
use crate::step::{Reflection, Request};

/// This many samples are offered to the type, in case it validates what it reads.
const CHECKED_SAMPLES: u64 = 100;
const SIZE_OF_CHECKED_SAMPLES: usize = 6;
/// If a type's nested lists could exceed the size limit of a column, their length is capped by the
/// first of these that fits.
const NESTED_LENGTHS: [Option<usize>; 4] = [None, Some(6), Some(2), Some(1)];

/// A type that is to be the generator of a column.
#[derive(Clone, Copy)]
pub(crate) struct Deserialized {
    pub reflection: Reflection,
    /// It is one row of a table, and not the whole value.
    pub is_row: bool,
}

pub(crate) struct Derived {
    pub domain: Domain,
    /// These header cells are equivalent to the domain: the column's own, and one for each rule.
    pub cells: Vec<String>,
}

/// Derives the generator of the column `name`. An error's cause is a clause for the caller to
/// embed.
pub(crate) fn derive(
    of: Deserialized,
    name: &str,
    users: &Generators,
    max_size: usize,
) -> Result<Derived, Remark> {
    let graph = explore::explore(of.reflection, users)?;
    let printed = |nested_length| print::print(&graph, name, of.is_row, nested_length);
    let mut built = Err(Remark { cause: String::new(), help: None });
    for nested_length in NESTED_LENGTHS {
        let printed = printed(nested_length)?;
        let cells = printed.columns.iter().map(|(name, text)| format!("{name}: {text}")).collect();
        built = build(&printed, &graph, max_size).map(|domain| Derived { domain, cells });
        if built.is_ok() {
            break;
        }
    }
    let derived = built?;
    check(&derived.domain, &graph, of.is_row)?;
    Ok(derived)
}

fn build(Printed { columns }: &Printed, graph: &Graph, max_size: usize) -> Result<Domain, Remark> {
    let names: Vec<_> = columns.iter().map(|(name, _)| name.clone()).collect();
    // Only the generators of types are in scope, so a user's named generator cannot shadow `text`.
    let mut builder = Builder::new(&graph.generators, &names, max_size);
    for (column, (_, text)) in columns.iter().enumerate() {
        let built = builder.build(text).map_err(|unbuilt| match unbuilt {
            Unbuilt::Mistake(mistake) => Remark { help: None, ..mistake },
            Unbuilt::Needs(_) => unreachable!("a derived generator refers to no column's value"),
        })?;
        builder.define(column, built);
    }
    let mut header = builder
        .finish()
        .map_err(|(_, mistake)| Remark { cause: format!("it {}", mistake.cause), help: None })?;
    Ok(header.columns.swap_remove(0).field.domain)
}

/// Fails if the type refuses a sample, as one does whose fields must agree with each other.
fn check(domain: &Domain, graph: &Graph, is_row: bool) -> Result<(), Remark> {
    let space = Space::new(vec![domain.clone().into()], SIZE_OF_CHECKED_SAMPLES);
    let mut sampler = Sampler::new(&space, Guide::default());
    for index in 0..CHECKED_SAMPLES {
        // What cannot be drawn is reported later, when the whole header is probed.
        let Ok(sample) = sampler.draw(SampleId { seed: 0, index, samples: 1 }) else { break };
        let value = &sample.values()[0];
        let values = if is_row { value.children() } else { std::slice::from_ref(value) };
        let domain = if is_row { domain.child(value, 0).unwrap_or(domain) } else { domain };
        for value in values {
            graph.check(ROOT, &graph.as_its_json(is_row, domain.json(value)))?;
        }
    }
    Ok(())
}

/// Returns the precision of the floats inside a type, if they all have the same.
pub(crate) fn precision_of(reflection: Reflection, users: &Generators) -> Precision {
    let nodes = explore::explore(reflection, users).map_or(Vec::new(), |graph| graph.nodes);
    let has = |float| nodes.iter().any(|node| node.request == Request::Primitive(float));
    match (has("f32"), has("f64")) {
        (true, false) => Precision::Single,
        (false, true) => Precision::Double,
        _ => Precision::Unknown,
    }
}
