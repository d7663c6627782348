//! Turns result data into reports. It formats, and never decides.
//!
//! Text always carries its colours. Whoever prints it strips them where they are not wanted.

mod console;
mod destination;
pub(crate) mod events;
mod html;
mod junit;
mod log_file;
mod messages;
pub(crate) mod step_map;
mod streams;
pub(crate) mod text;

pub(crate) use console::Console;
pub(crate) use destination::{Destination, cannot_write};
pub(crate) use events::Events;
pub(crate) use html::Html;
pub(crate) use junit::Junit;
pub(crate) use log_file::LogFile;
pub(crate) use messages::{Messages, Stream};
pub(crate) use streams::{ReservedStdout, Terminal, are_streams_free_within};

use crate::diagnostic::Problem;
use crate::result::{RunInfo, RunResult, Status, TrialInfo, TrialResult};

/// One format of report. Calls come one at a time, and trials in the order in which they end.
pub(crate) trait Reporter: Send {
    /// Whether it shows the scenario, steps and times of a plain pass, which cost time to keep.
    fn wants_details(&self) -> bool {
        false
    }

    /// Whether it also needs the suite's files and code, and a pickle for each trial.
    fn documents_the_suite(&self) -> bool {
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

/// Takes apart a place in Rust code, `file:line:column`.
fn file_and_line(place: &str) -> (String, Option<usize>) {
    let mut parts = place.rsplitn(3, ':').skip(1);
    let line = parts.next().and_then(|line| line.parse().ok());
    (parts.next().unwrap_or(place).replace('\\', "/"), line)
}
