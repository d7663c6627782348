//! libtest's JSON events, which editors read.

use serde_json::{Value, json};

use super::{Destination, Reporter, libtest_word, text};
use crate::diagnostic::Problem;
use crate::result::{RunInfo, RunResult, TrialInfo, TrialResult};

pub(crate) struct Events {
    stream: Destination,
    is_verbose: bool,
}

/// Returns one line of JSON. Its `type` comes first, since some readers find events by it.
fn event(kind: &str, fields: Value) -> String {
    format!("{{ \"type\": \"{kind}\", {}", &fields.to_string()[1..])
}

impl Events {
    pub fn new(stream: Destination, is_verbose: bool) -> Self {
        Self { stream, is_verbose }
    }

    fn emit(&self, kind: &str, fields: Value) {
        // An error has asked for the end of the run already.
        self.stream.write(event(kind, fields).as_bytes()).ok();
    }
}

impl Reporter for Events {
    fn wants_details(&self) -> bool {
        self.is_verbose
    }

    fn run_started(&mut self, run: &RunInfo) -> Result<(), Problem> {
        self.emit("suite", json!({ "event": "started", "test_count": run.trials }));
        Ok(())
    }

    fn trial_started(&mut self, trial: &TrialInfo) {
        self.emit("test", json!({ "event": "started", "name": trial.stub_or_name() }));
    }

    fn trial_ended(&mut self, trial: &TrialResult) {
        let mut fields = json!({
            "event": libtest_word(trial.status),
            "name": trial.info.stub_or_name(),
            "exec_time": trial.timing.duration.as_secs_f64(),
        });
        let report = trial.status.is_failure().then(|| text::report(trial, self.is_verbose));
        if let Some(report) = report.or_else(|| text::remark(trial, self.is_verbose)) {
            fields["stdout"] = (text::plain(&report) + "\n").into();
        }
        if let Some(reason) = &trial.reason_to_skip {
            fields["message"] = reason.as_str().into();
        }
        self.emit("test", fields);
    }

    fn run_ended(&mut self, RunResult { totals, timing }: &RunResult) -> Result<(), Problem> {
        let fields = json!({
            "event": if totals.failed == 0 { "ok" } else { "failed" },
            "passed": totals.passed,
            "failed": totals.failed,
            "ignored": totals.ignored,
            "measured": 0,
            "filtered_out": totals.filtered_out,
            "exec_time": timing.duration.as_secs_f64(),
        });
        self.emit("suite", fields);
        Ok(())
    }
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
