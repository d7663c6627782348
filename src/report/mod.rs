//! Turns result data into reports. It formats, and never decides.
//!
//! Text always carries its colours. Whoever prints it strips them where they are not wanted.

mod console;
mod destination;
pub(crate) mod events;
mod junit;
mod log_file;
mod streams;
pub(crate) mod text;

pub(crate) use console::Console;
pub(crate) use destination::Destination;
pub(crate) use events::Events;
pub(crate) use junit::Junit;
pub(crate) use log_file::LogFile;
pub(crate) use streams::{ReservedStdout, Terminal, are_streams_free_within};

use crate::diagnostic::Problem;
use crate::result::{RunInfo, RunResult, Status, TrialInfo, TrialResult};

/// One format of report. Calls come one at a time, and trials in the order in which they end.
pub(crate) trait Reporter: Send {
    /// Whether it shows the scenario, steps and times of a plain pass, which cost time to keep.
    fn wants_details(&self) -> bool {
        false
    }

    /// An error stops the run before its first trial.
    fn run_started(&mut self, _run: &RunInfo) -> Result<(), Problem> {
        Ok(())
    }

    fn trial_started(&mut self, _trial: &TrialInfo) {}

    fn trial_ended(&mut self, trial: &TrialResult);

    /// An error fails the run.
    fn run_ended(&mut self, run: &RunResult) -> Result<(), Problem>;
}

/// As libtest's log and events spell it.
fn libtest_word(status: Status) -> &'static str {
    match status {
        Status::Passed => "ok",
        Status::Failed | Status::Error => "failed",
        Status::Skipped => "ignored",
    }
}
