//! The lines that tell of a step while its trial is still running.

use std::time::Duration;

use super::page::{DIM, GREEN, RED, paint, seconds, visible};
use crate::result::Status;

/// Returns the line of a step that starts, or of one that has come to this `end`.
pub(crate) fn live_step(step: &str, end: Option<(Status, Duration)>) -> String {
    let step = visible(step).replace('\n', "\\n");
    let Some((status, time)) = end else { return paint(DIM, format!("… {step}")) };
    let line = match status {
        Status::Passed => format!("{} {step}", paint(GREEN, '✓')),
        Status::Failed | Status::Error => paint(RED, format!("✗ {step}")),
        Status::Skipped => paint(DIM, format!("- {step} (skipped)")),
    };
    format!("{line}  {}", paint(DIM, seconds(time)))
}

/// Returns the notice about a slow trial. `place` completes "and is", and `output` was captured.
pub(crate) fn slow_trial(name: &str, age: Duration, place: &str, output: &[String]) -> String {
    let age = humantime::format_duration(age);
    let mut text =
        visible(&format!("`{name}` has been running for {age}, and is {place}")).to_string();
    for line in output {
        text.push_str(&format!("\n    {} {}", paint(DIM, '│'), visible(line)));
    }
    text
}
