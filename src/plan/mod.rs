//! Expands a feature file into cases, one for each trial, and names and selects them.

mod case;
#[cfg(test)]
mod conformance;
mod directives;
mod expand;
mod lints;
mod name;
mod placeholder;
mod pool_reference;
mod property_settings;
#[cfg(test)]
mod round_trip;
mod select;
mod tag_arguments;

pub use case::Role;
pub(crate) use case::{Case, PlannedStep, Shape};
pub(crate) use directives::{Attempts, Directives, checked_timeout, positive, timeout};
#[cfg(feature = "__drop-in")]
pub(crate) use directives::{UnboundStep, WhenUnbound};
pub(crate) use expand::expand;
pub(crate) use lints::lints;
pub(crate) use name::{UniqueNames, file_prefix};
pub(crate) use placeholder::{Piece, bracketed_names, fill, fill_step, pieces, texts_of};
pub(crate) use pool_reference::PoolReference;
pub(crate) use property_settings::{Commands, MAX_WORKERS, PropertySettings, Seed};
pub(crate) use select::{Criteria, cases_at_line};
pub(crate) use tag_arguments::{split_at_commas, unquoted};
