//! The messages that say how the attempts at a test case went, and how a global hook did.

use serde::Serialize;
use serde_json::{Value, json};

use super::RUN_ID;
use super::attachment::add_evidence;
use super::lines::{MessageLines, MessageTime};
use super::pickle::{pickle_step_id, test_case_id, test_step_id};
use crate::report::test_case::{CucumberStatus, TestCase, TestStepOutcome, TestStepSlot};
use crate::report::text;
use crate::result::{Failure, FailureKind};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct TestCaseStarted<'a> {
    id: &'a str,
    test_case_id: String,
    attempt: usize,
    timestamp: MessageTime,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct TestCaseFinished<'a> {
    test_case_started_id: &'a str,
    will_be_retried: bool,
    timestamp: MessageTime,
}

/// A `testStepStarted` or a `testStepFinished`. With only the ids, it owns an attachment.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
struct TestStepEvent<'a> {
    test_case_started_id: &'a str,
    test_step_id: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    timestamp: Option<MessageTime>,
    #[serde(skip_serializing_if = "Option::is_none")]
    test_step_result: Option<&'a ResultMessage<'a>>,
}

#[derive(Serialize)]
struct ResultMessage<'a> {
    status: CucumberStatus,
    duration: MessageTime,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    exception: Option<Value>,
}

pub(super) fn attempts(case: &TestCase) -> MessageLines {
    let trial = case.trial.info.number;
    let attempts = case.attempts();
    let mut lines = MessageLines::default();
    for (number, attempt) in attempts.iter().enumerate() {
        let id = &format!("c{trial}a{number}");
        let started = TestCaseStarted {
            id,
            test_case_id: test_case_id(trial),
            attempt: number,
            timestamp: attempt.start.into(),
        };
        lines.push("testCaseStarted", &started);
        for (index, outcome) in attempt.outcomes.iter().enumerate() {
            let ids = TestStepEvent {
                test_case_started_id: id,
                test_step_id: &test_step_id(trial, index),
                timestamp: None,
                test_step_result: None,
            };
            let timestamp = Some(outcome.timing.start.into());
            lines.push("testStepStarted", &TestStepEvent { timestamp, ..ids });
            add_evidence(&mut lines, outcome, &ids);
            if let (CucumberStatus::Undefined, &TestStepSlot::Step(step)) =
                (outcome.status, &case.slots[index])
            {
                lines.push("suggestion", &suggestion(case, step, number));
            }
            let finished = TestStepEvent {
                timestamp: Some(outcome.timing.end().into()),
                test_step_result: Some(&ResultMessage::of(outcome)),
                ..ids
            };
            lines.push("testStepFinished", &finished);
        }
        let finished = TestCaseFinished {
            test_case_started_id: id,
            will_be_retried: number + 1 < attempts.len(),
            timestamp: attempt.end.into(),
        };
        lines.push("testCaseFinished", &finished);
    }
    lines
}

pub(super) fn global_hook(id: &str, hook_id: &str, outcome: &TestStepOutcome) -> MessageLines {
    let [start, end] = [outcome.timing.start, outcome.timing.end()].map(MessageTime::from);
    let started =
        json!({ "id": id, "hookId": hook_id, "testRunStartedId": RUN_ID, "timestamp": start });
    let mut lines = MessageLines::of("testRunHookStarted", &started);
    add_evidence(&mut lines, outcome, &json!({ "testRunHookStartedId": id }));
    let result = ResultMessage::of(outcome);
    let finished = json!({ "testRunHookStartedId": id, "timestamp": end, "result": result });
    lines.push("testRunHookFinished", &finished);
    lines
}

fn suggestion(case: &TestCase, step: usize, attempt: usize) -> Value {
    let step_id = pickle_step_id(case.trial.info.number, step);
    let snippet = json!({ "language": "rust", "code": case.pickle.steps[step].snippet });
    json!({ "id": format!("{step_id}s{attempt}"), "pickleStepId": step_id, "snippets": [snippet] })
}

impl<'a> ResultMessage<'a> {
    fn of(outcome: &'a TestStepOutcome) -> Self {
        Self {
            status: outcome.status,
            duration: outcome.timing.duration.into(),
            message: outcome.message.as_deref(),
            exception: outcome.failure.map(|failure| exception(failure, &outcome.message)),
        }
    }
}

/// Cucumber's formatter shows the trace alone, so `trace` starts with the message, as Java's does.
fn exception(failure: &Failure, trace: &Option<String>) -> Value {
    let kind = match failure.kind {
        FailureKind::Pending => "PendingException",
        FailureKind::Skipped => "SkippedException",
        FailureKind::Failed => "AssertionError",
        _ if failure.is_timeout() => "TimeoutError",
        _ => "Error",
    };
    json!({ "type": kind, "message": text::plain(failure.reason()), "stackTrace": trace })
}
