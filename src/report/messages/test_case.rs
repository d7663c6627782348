//! A trial as a test case, and its attempts at it.
//!
//! All attempts share one list of test steps. It holds the scenario's hooks and steps, and any
//! other code, such as the world factory, that failed or left evidence in one of them.

use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use super::pickle::{match_arguments, pickle_id, step_id};
use super::suite::hook_id;
use super::time::{duration, span, timestamp};
use super::{Emit, RUN_ID, attachment, set_some};
use crate::report::text;
use crate::result::{Attachment, Failure, FailureKind, HookInfo, HookKind, Pickle, PickleStep};
use crate::result::{Status, TestStepResult, TrialResult};

#[derive(Clone, PartialEq)]
enum TestStepSlot {
    Hook(HookInfo),
    /// An index into the pickle's steps.
    Step(usize),
}

pub(super) struct TestCase<'a> {
    trial: &'a TrialResult,
    pickle: &'a Pickle,
    slots: Vec<TestStepSlot>,
    /// What each attempt ran, and for which slot. A trial that ran nothing has one attempt.
    attempts: Vec<Vec<(TestStepSlot, &'a TestStepResult)>>,
    /// Why the trial failed, if no step or hook says so.
    verdict: Option<TestStepResult>,
}

impl<'a> TestCase<'a> {
    pub fn of(trial: &'a TrialResult, pickle: &'a Pickle) -> Self {
        let attempts = attempts(trial, pickle);
        let verdict = verdict(trial, pickle);
        let mut slots: Vec<_> = pickle.hooks.iter().cloned().map(TestStepSlot::Hook).collect();
        let ran = attempts.iter().flatten().filter_map(|(_, result)| result.hook());
        for hook in ran.chain(verdict.as_ref().and_then(TestStepResult::hook)) {
            let slot = TestStepSlot::Hook(hook.clone());
            if !slots.contains(&slot) {
                slots.push(slot);
            }
        }
        slots.extend((0..pickle.steps.len()).map(TestStepSlot::Step));
        slots.sort_by_key(|slot| match slot {
            TestStepSlot::Hook(hook) => (hook.kind, false),
            TestStepSlot::Step(_) => (HookKind::BeforeStep, true),
        });
        Self { trial, pickle, slots, attempts, verdict }
    }

    pub fn hooks(&self) -> impl Iterator<Item = &HookInfo> {
        self.slots.iter().filter_map(|slot| match slot {
            TestStepSlot::Hook(hook) => Some(hook),
            TestStepSlot::Step(_) => None,
        })
    }

    fn id(&self) -> String {
        format!("c{}", self.trial.info.number)
    }

    fn slot_id(&self, index: usize) -> String {
        format!("{}-{index}", self.id())
    }

    pub fn message(&self) -> Value {
        let number = self.trial.info.number;
        let test_step = |(index, slot): (usize, &TestStepSlot)| {
            let mut message = json!({ "id": self.slot_id(index) });
            match slot {
                TestStepSlot::Hook(hook) => message["hookId"] = hook_id(hook).into(),
                TestStepSlot::Step(index) => {
                    let PickleStep { step, matches, .. } = &self.pickle.steps[*index];
                    message["pickleStepId"] = step_id(number, *index).into();
                    message["stepDefinitionIds"] =
                        matches.iter().map(|it| it.definition.as_str()).collect();
                    message["stepMatchArgumentsLists"] =
                        matches.iter().map(|it| match_arguments(it, &step.text)).collect();
                }
            }
            message
        };
        let mut message =
            json!({ "id": self.id(), "pickleId": pickle_id(number), "testRunStartedId": RUN_ID });
        message["testSteps"] = self.slots.iter().enumerate().map(test_step).collect();
        message
    }

    pub fn attempts(&self, emit: Emit) {
        let mut now = self.trial.timing.start;
        for (attempt, ran) in self.attempts.iter().enumerate() {
            let id = format!("{}a{attempt}", self.id());
            now = ran.iter().filter_map(|(_, it)| Some(it.timing?.start)).min().unwrap_or(now);
            let started = json!({
                "id": id, "testCaseId": self.id(), "attempt": attempt, "timestamp": timestamp(now),
            });
            emit("testCaseStarted", started);
            for index in 0..self.slots.len() {
                let owner = json!({ "testCaseStartedId": id, "testStepId": self.slot_id(index) });
                now = now.max(self.test_step(attempt, index, owner, now, emit));
            }
            let is_last = attempt + 1 == self.attempts.len();
            if is_last {
                now = now.max(self.trial.timing.start + self.trial.timing.duration);
            }
            let finished = json!({
                "testCaseStartedId": id, "willBeRetried": !is_last, "timestamp": timestamp(now),
            });
            emit("testCaseFinished", finished);
        }
    }

    /// Gives the time at which it ended.
    fn test_step(
        &self,
        attempt: usize,
        index: usize,
        mut owner: Value,
        now: SystemTime,
        emit: Emit,
    ) -> SystemTime {
        let (slot, is_last) = (&self.slots[index], attempt + 1 == self.attempts.len());
        let ran = self.attempts[attempt].iter().filter(|(own, _)| own == slot);
        let verdict = self.verdict.iter().filter(|_| is_last && index + 1 == self.slots.len());
        let ran: Vec<_> = ran.map(|(_, result)| *result).chain(verdict).collect();
        let decisive = ran.iter().find(|it| it.status.is_failure()).or(ran.first());
        let (start, end) = decisive.map_or((now, now), |result| span(result, now));
        owner["timestamp"] = timestamp(start);
        emit("testStepStarted", owner.clone());
        owner["timestamp"] = timestamp(end);
        let mut attachments: Vec<_> =
            ran.iter().flat_map(|result| attachment::of_step(result, &owner)).collect();
        if *slot == TestStepSlot::Step(self.pickle.steps.len().saturating_sub(1)) {
            attachments.extend(self.evidence_of_attempt(attempt, &owner));
        }
        attachments.into_iter().for_each(|message| emit("attachment", message));
        owner["testStepResult"] = match decisive {
            Some(result) => step_result(result),
            None => self.result_without_running(attempt, slot, emit),
        };
        let result = &mut owner["testStepResult"];
        if is_last && self.trial.status == Status::Passed && result["status"] == "FAILED" {
            let message = result["message"].as_str().unwrap_or_default();
            let message = format!("failed as expected: {message}");
            let time = result["duration"].take();
            *result = json!({ "status": "PASSED", "duration": time, "message": message });
        }
        emit("testStepFinished", owner);
        end
    }

    /// What belongs to no one step goes with the last.
    fn evidence_of_attempt(&self, attempt: usize, owner: &Value) -> Vec<Value> {
        let mut messages = Vec::new();
        for (caption, lines) in self.trial.attempts.get(attempt).iter().flat_map(|it| it.evidence())
        {
            messages.push(attachment::log(format!("{caption}:\n{}", lines.join("\n")), owner));
        }
        if self.trial.property.is_some() && attempt + 1 == self.attempts.len() {
            let summary = text::plain(&text::property_summary(self.trial));
            let (name, media_type) = ("property".into(), "text/plain".into());
            let summary = Attachment { name, media_type, bytes: summary.into_bytes() };
            messages.push(attachment::attachment(&summary, owner));
        }
        messages
    }

    fn result_without_running(&self, attempt: usize, slot: &TestStepSlot, emit: Emit) -> Value {
        let mut result = json!({ "status": "SKIPPED", "duration": duration(Duration::ZERO) });
        let (trial, &TestStepSlot::Step(index)) = (self.trial, slot) else {
            // Code with something to show in another attempt must not make this one look skipped.
            if self.trial.attempts.get(attempt).is_some_and(|it| it.status == Status::Passed) {
                result["status"] = "PASSED".into();
            }
            return result;
        };
        let step = &self.pickle.steps[index];
        if trial.is_unrun() && trial.status.is_failure() && step.is_ambiguous() {
            result["status"] = "AMBIGUOUS".into();
        } else if let Some(code) = step.snippet.as_ref().filter(|_| trial.status.is_failure()) {
            let id = step_id(trial.info.number, index);
            let snippet = json!({ "language": "rust", "code": code });
            let id_of_suggestion = format!("{id}s{attempt}");
            emit(
                "suggestion",
                json!({ "id": id_of_suggestion, "pickleStepId": id, "snippets": [snippet] }),
            );
            result["status"] = "UNDEFINED".into();
        } else if trial.is_unrun() && trial.property.as_ref().is_some_and(|it| it.passed > 0) {
            // Its samples ran, though none is kept.
            result["status"] = "PASSED".into();
        } else if index == 0 {
            set_some(&mut result, "message", trial.reason_to_skip.as_deref());
        }
        result
    }
}

fn attempts<'a>(
    trial: &'a TrialResult,
    pickle: &Pickle,
) -> Vec<Vec<(TestStepSlot, &'a TestStepResult)>> {
    let count = trial.attempts.len().max(1);
    let attempt = |index: usize| {
        let set_up = trial.set_up.iter().filter(|_| index + 1 == count);
        let own = trial.attempts.get(index).into_iter().flat_map(|attempt| &attempt.steps);
        let teardown = trial.teardown.iter().filter(|_| index + 1 == count);
        let mut steps = 0..;
        let with_slot = |result: &'a TestStepResult| match result.hook() {
            Some(hook) => {
                is_test_step(hook, result).then(|| (TestStepSlot::Hook(hook.clone()), result))
            }
            // An earlier process's counterexample may have had more steps.
            None => {
                let index = steps.next()?.min(pickle.steps.len().checked_sub(1)?);
                Some((TestStepSlot::Step(index), result))
            }
        };
        set_up.chain(own).chain(teardown).filter_map(with_slot).collect()
    };
    (0..count).map(attempt).collect()
}

fn is_test_step(hook: &HookInfo, result: &TestStepResult) -> bool {
    match hook.kind {
        HookKind::BeforeScenario | HookKind::AfterScenario => true,
        // These have messages of their own, but one that fails first is why the steps did not run.
        HookKind::BeforeAll => result.status.is_failure(),
        HookKind::AfterAll => false,
        _ => result.is_notable(),
    }
}

fn verdict(trial: &TrialResult, pickle: &Pickle) -> Option<TestStepResult> {
    let own = trial.attempts.last().into_iter().flat_map(|attempt| &attempt.steps);
    let mut ran = trial.set_up.iter().chain(own).chain(&trial.teardown);
    let is_unmatched = |step: &PickleStep| step.is_undefined() || step.is_ambiguous();
    let is_explained = ran.any(|result| result.status.is_failure())
        || (trial.is_unrun() && pickle.steps.iter().any(is_unmatched));
    (trial.status.is_failure() && !is_explained)
        .then(|| TestStepResult::of_runner(text::cause(trial)))
}

pub(super) fn step_result(result: &TestStepResult) -> Value {
    let status = match (result.status, result.failure.as_ref().map(|failure| failure.kind)) {
        (_, Some(FailureKind::Pending)) => "PENDING",
        (Status::Passed, _) => "PASSED",
        (Status::Skipped, _) => "SKIPPED",
        (Status::Failed | Status::Error, _) => "FAILED",
    };
    let time = result.timing.map_or(Duration::ZERO, |timing| timing.duration);
    let mut message = json!({ "status": status, "duration": duration(time) });
    if let Some(failure) = result.failure.as_ref().filter(|failure| !failure.reason().is_empty()) {
        message["message"] = failure.description().into();
        message["exception"] = exception(failure);
    }
    message
}

fn exception(failure: &Failure) -> Value {
    let kind = match failure.kind {
        FailureKind::Pending => "PendingException",
        FailureKind::Skipped => "SkippedException",
        _ if failure.is_timeout() => "TimeoutError",
        FailureKind::Failed => "AssertionError",
        _ => "Error",
    };
    // Cucumber's formatter shows the trace alone, so it starts with the message, as Java's does.
    json!({ "type": kind, "message": failure.reason(), "stackTrace": failure.description() })
}
