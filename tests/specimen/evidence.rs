//! Suites that attach, log, skip and are pending.

use std::process::ExitCode;

/// `None` if no suite here has this name.
pub fn run(_name: &str) -> Option<ExitCode> {
    None
}
