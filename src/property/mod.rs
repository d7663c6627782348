//! Property scenarios: columns, generators, sampling, shrinking, replay and command sequences.

mod batch;
mod bless;
mod commands;
mod corpus;
mod distribution;
mod driver;
#[cfg(all(feature = "fuzz", target_os = "linux"))]
mod fuzz;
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
pub(crate) use corpus::Corpus;
pub(crate) use driver::Driver;
#[cfg(all(feature = "fuzz", target_os = "linux"))]
pub(crate) use fuzz::{Crash, Journal, LastEntry, Sample, SearchProgress, request_stop};
pub(crate) use generate::generator::{Generators, Key};
pub(crate) use literals::Literals;
pub(crate) use prepared::PreparedProperty;
pub(crate) use record::{Records, Store};
