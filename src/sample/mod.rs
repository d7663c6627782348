//! Values alone, with no scenario in sight: domains, headers, drawing, shrinking and literals.

pub(crate) mod builtin;
mod codec;
pub(crate) mod domain;
pub(crate) mod draw;
pub(crate) mod generator;
pub(crate) mod header;
pub(crate) mod literals;
mod parts;
pub(crate) mod shrink;
pub(crate) mod space;
mod strategies;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;

pub(crate) use codec::{Codec, Purpose, Stored, StoredRow};
pub(crate) use domain::{
    Domain, Field, Floats, Form, Ints, ListForm, Lists, Sample, Value, Written,
};
pub(crate) use draw::{Guide, Hints, Rng, Sampler, Slot as SampleId, Undrawn};
pub(crate) use generator::{Generators, Key as GeneratorKey};
pub(crate) use literals::{Literal, Literals};
pub(crate) use parts::Part;
pub(crate) use shrink::shrink;
pub(crate) use space::Space;
