//! Property scenarios: columns, generators, sampling, shrinking, replay and command sequences.

mod batch;
mod bless;
mod commands;
mod distribution;
mod driver;
mod generate;
mod guide;
mod last_words;
mod literals;
mod minimise;
mod prepared;
mod preview;
mod record;
mod regression;
mod result;
mod run_sample;
mod shrink;
mod tally;
#[cfg(test)]
mod tests;

pub use generate::generator::sized;

pub(crate) use bless::{Blessed, bless};
pub(crate) use driver::Driver;
pub(crate) use generate::generator::{Generators, Key};
pub(crate) use literals::Literals;
pub(crate) use prepared::PreparedProperty;
pub(crate) use record::Store;
