//! Results as text for people. The console, JUnit and the JSON events all hold it.

mod page;
mod problem;
mod property;
mod tree;
mod trial;
mod usage;

pub(crate) use page::{plain, seconds};
pub(crate) use problem::{errors, warning};
pub(crate) use property::{labelled_values, passed, progress};
pub(crate) use trial::{cause, remark, report};
pub(crate) use usage::usage;
