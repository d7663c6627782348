//! Property scenarios: columns, generators, sampling, shrinking, replay and command sequences.

mod batch;
mod builtin;
mod columns;
mod commands;
mod distribution;
mod domain;
mod draw;
mod driver;
mod generator;
mod header;
mod judge;
mod model;
mod record;
mod result;
mod serial_orders;
mod shrink;
#[cfg(test)]
mod tests;

pub use generator::sized;

pub(crate) use driver::{Driver, Progress};
pub(crate) use generator::{Generators, Key};
pub(crate) use model::{Model, Sample};
pub(crate) use record::Record;
pub(crate) use result::{Counterexample, Ending, Evidence, Flaw, PropertyResult, Shrinking};
