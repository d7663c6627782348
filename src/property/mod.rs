//! Property scenarios: columns, generators, sampling, shrinking, replay and command sequences.

mod batch;
mod bless;
mod columns;
mod commands;
pub(crate) mod corpus;
mod distribution;
pub(crate) mod driver;
mod guide;
mod last_words;
mod minimise;
pub(crate) mod prepared;
mod preview;
mod probe;
pub(crate) mod record;
pub(crate) mod regression;
mod result;
pub(crate) mod run_sample;
pub(crate) mod tally;

pub(crate) use bless::{Blessed, bless};
pub(crate) use corpus::Corpus;
pub(crate) use driver::Driver;
pub(crate) use prepared::PreparedProperty;
pub(crate) use record::{Records, Store};
