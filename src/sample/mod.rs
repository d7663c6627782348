//! Values alone, with no scenario in sight.
//!
//! A [`header`] names a generator, and the table of [`kinds`] builds a [`Domain`] for it. The
//! domains of a property's columns are its [`Space`], and a [`Sample`] is one value of that. The
//! [`Sampler`] draws samples, leaning on hints such as the [`Literals`] of the source, and
//! [`shrink()`] makes a failing one simple. Both of them, and the fuzzer, edit a sample through its
//! [`Part`]s, and the [`Codec`] stores it.

mod cases;
mod codec;
mod derive;
mod domain;
mod draw;
mod generator;
mod header;
mod hints;
mod kinds;
mod literals;
// Only the fuzzer needs some of its edits.
#[cfg_attr(not(all(feature = "fuzz", target_os = "linux")), allow(dead_code))]
mod parts;
mod rng;
mod shrink;
mod space;
mod strategies;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;

pub use generator::sized;

pub(crate) use codec::{Codec, Purpose, Stored, StoredRow};
pub(crate) use derive::{Deserialized, derive, precision_of};
pub(crate) use domain::{
    Domain, Field, Floats, Form, Ints, ListForm, Lists, MAX_WEIGHT, Sample, Value,
};
pub(crate) use draw::{Guide, Obstacle, SampleId, Sampler, Undrawn};
pub(crate) use generator::{GeneratorKey, Generators};
pub(crate) use header::{Builder, Built, Header, Precision, Remark, Unbuilt};
pub(crate) use hints::Hints;
#[cfg(all(feature = "fuzz", target_os = "linux"))]
pub(crate) use kinds::MAX_OPEN_LENGTH;
pub(crate) use kinds::built_in;
pub(crate) use literals::{Literal, Literals};
pub(crate) use parts::Part;
pub(crate) use rng::Rng;
pub(crate) use shrink::shrink;
pub(crate) use space::Space;
