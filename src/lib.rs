#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

// Data flows down this list: a module imports only from those above it.
mod feature;

mod plan;

mod step;

mod run;

mod property;

mod report;

mod harness;

mod suite;

pub use proptest;

pub use property::sized;
pub use run::{Cleanup, Factory, Feature, Hook, Outcome, Scenario, Step};
pub use run::{assume, classify, collect, cover, defer, note, observe};
pub use step::{DocString, Error, Json, Pattern, Rows, Steps, Table, regex};
pub use step::{StepArgument, StepFn, StepResult};
pub use suite::Suite;

#[cfg(test)]
mod testing;
