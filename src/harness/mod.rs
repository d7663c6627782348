//! The test binary: it reads the options, selects the trials, runs them and ends the process.
//!
//! `start.rs` reads from top to bottom. `dispatch/` then runs the trials through libtest-mimic,
//! and `trial/` takes one of them to its result. `process/` watches for signals and exits.

mod dispatch;
#[cfg(feature = "__drop-in")]
mod drop_in;
mod invocation;
mod listing;
mod log_level;
mod process;
mod reports;
mod start;
mod status;
mod step_map;
mod trial;

#[cfg(feature = "__drop-in")]
pub use drop_in::{
    AttemptOutline, BY_NAME, Census, EndedTrial, FrontEnd, StartedRun, StepEnding, StepOutline,
    Terms, WriterFormat, host_test, is_stdout_for_programs,
};
pub(crate) use start::{Settings, run};
