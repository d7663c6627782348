//! Results as text for people. The console, JUnit and the JSON events all hold it.

mod page;
mod problem;
mod property;
mod tree;
mod trial;
mod usage;

pub(crate) use page::{plain, seconds};
pub(crate) use problem::{errors, warning};
pub(crate) use property::{falsified, heading as shrinking, labelled_values, passed, progress};
pub(crate) use trial::{cause, merged_totals, named_report, property_summary, remark, report};
pub(crate) use usage::usage;
