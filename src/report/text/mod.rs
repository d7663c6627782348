//! Results as text for people. The console, JUnit and the JSON events all hold it.

mod live;
mod page;
mod problem;
mod property;
mod tree;
mod trial;
mod usage;

pub(crate) use live::{live_step, slow_trial};
pub(crate) use page::{plain, seconds};
pub(crate) use problem::{errors, warning};
pub(crate) use property::{falsified, heading as shrinking, labelled_values, passed, progress};
pub(crate) use tree::attempts;
#[cfg(feature = "__drop-in")]
pub(crate) use trial::total;
pub(crate) use trial::{attempt, cause, cause_of_attempt, facts, merged_failure, merged_totals};
pub(crate) use trial::{property_summary, remark, report, report_with_all_evidence};
pub(crate) use usage::usage;
