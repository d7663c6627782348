//! Property scenarios: columns, generators, sampling, shrinking, replay and command sequences.

mod batch;
mod commands;
mod distribution;
mod driver;
mod generate;
mod prepared;
mod record;
mod regression;
mod result;
mod run_sample;
mod shrink;
#[cfg(test)]
mod tests;

pub use generate::generator::sized;

pub(crate) use driver::Driver;
pub(crate) use generate::generator::{Generators, Key};
pub(crate) use prepared::PreparedProperty;
pub(crate) use record::Record;
