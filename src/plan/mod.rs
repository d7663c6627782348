//! Expands a feature file into cases, one for each trial, and names and selects them.

mod case;
#[cfg(test)]
mod conformance;
mod directives;
mod doubts;
mod expand;
mod hash;
mod name;
mod placeholder;
#[cfg(test)]
mod round_trip;
mod select;
mod tag_arguments;

pub(crate) use case::{Case, PlannedStep, Role, Shape};
pub(crate) use directives::{
    Attempts, Commands, Directives, PropertySettings, Seed, checked_timeout, positive, timeout,
};
pub(crate) use doubts::doubts;
pub(crate) use expand::expand;
pub(crate) use hash::StableHash;
pub(crate) use name::{UniqueNames, file_prefix, one_line, shorten, slug};
pub(crate) use placeholder::{Piece, bracketed_names, fill, fill_step, pieces, texts_of};
pub(crate) use select::{Criteria, cases_at_line};
pub(crate) use tag_arguments::{split_at_commas, unquoted};
