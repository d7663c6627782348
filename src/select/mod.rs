//! From a suite's folders to the trials that the options select.
//!
//! [`Query::discover`] reads the feature files into entries, one for each trial. Then
//! `Discovered::filter` keeps those that the filters name, and [`Selection::settle_warnings`]
//! prints what looked wrong on the way, or makes a failing trial of it under `--strict`.

mod discovery;
mod entry;
mod filter;
mod ide_index;
mod last_failed;
mod selection;
mod stubs;
mod warnings;

pub(crate) use discovery::Sources;
pub(crate) use entry::{Subject, TrialEntry};
pub(crate) use last_failed::FailureLog;
pub(crate) use selection::{Query, Selection};
