//! libtest's JSON events, which editors read.

use std::time::Duration;

use serde_json::{Value, json};

use super::page::plain;
use super::result::{Finding, TrialResult};

pub(crate) struct Totals {
    pub passed: u64,
    pub failed: u64,
    pub ignored: u64,
    pub filtered_out: u64,
}

/// `type` comes first, since some readers pick events out of other output by it.
fn event(kind: &str, fields: Value) -> String {
    format!("{{ \"type\": \"{kind}\", {}", &fields.to_string()[1..])
}

pub(crate) fn suite_started(trials: usize) -> String {
    event("suite", json!({ "event": "started", "test_count": trials }))
}

pub(crate) fn trial_started(name: &str) -> String {
    event("test", json!({ "event": "started", "name": name }))
}

pub(crate) fn trial_ended(name: &str, trial: &TrialResult, text: Option<&str>) -> String {
    let outcome = trial.verdict.word();
    let mut fields =
        json!({ "event": outcome, "name": name, "exec_time": trial.time.as_secs_f64() });
    if let Some(text) = text {
        fields["stdout"] = (plain(text) + "\n").into();
    }
    if let Finding::Skipped(reason) = &trial.finding {
        fields["message"] = reason.as_str().into();
    }
    event("test", fields)
}

pub(crate) fn suite_ended(totals: &Totals, time: Duration) -> String {
    let fields = json!({
        "event": if totals.failed == 0 { "ok" } else { "failed" },
        "passed": totals.passed,
        "failed": totals.failed,
        "ignored": totals.ignored,
        "measured": 0,
        "filtered_out": totals.filtered_out,
        "exec_time": time.as_secs_f64(),
    });
    event("suite", fields)
}

/// A trial as `--list` finds it.
pub(crate) struct Listed<'a> {
    pub name: &'a str,
    pub reason_to_ignore: Option<&'a str>,
    pub file: &'a str,
    pub line: usize,
}

pub(crate) fn listing(trials: &[Listed]) -> Vec<String> {
    let discovered = |trial: &Listed| {
        let fields = json!({
            "event": "discovered",
            "name": trial.name,
            "ignore": trial.reason_to_ignore.is_some(),
            "ignore_message": trial.reason_to_ignore.unwrap_or_default(),
            "source_path": trial.file,
            "start_line": trial.line,
            "start_col": 1,
            "end_line": trial.line,
            "end_col": 1,
        });
        event("test", fields)
    };
    let completed = json!({
        "event": "completed",
        "tests": trials.len(),
        "benchmarks": 0,
        "total": trials.len(),
        "ignored": trials.iter().filter(|trial| trial.reason_to_ignore.is_some()).count(),
    });
    let mut events = vec![event("suite", json!({ "event": "discovery" }))];
    events.extend(trials.iter().map(discovered));
    events.push(event("suite", completed));
    events
}
