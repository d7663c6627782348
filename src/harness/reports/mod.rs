//! Sets up the reports of a run: their files, their reporters, and what they say of the suite.

pub(super) mod describe;
mod failed_start;
mod last_failed;
mod paths;
mod reporters;

pub(super) use describe::run_info;
pub(super) use failed_start::FailedStart;
pub(super) use last_failed::RememberFailures;
pub(super) use paths::{ReportPaths, file_in, of_nextest_listing};
pub(super) use reporters::open;
#[cfg(feature = "__drop-in")]
pub(super) use reporters::open_files;
