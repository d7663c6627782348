//! A trial as Cucumber models it: a test case, whose attempts all have the same test steps.
//!
//! Cucumber Messages and Cucumber JSON are both written from this. The test steps are the
//! scenario's hooks and steps, and any other code, such as the world factory, that failed or left
//! evidence in some attempt. In Cucumber only a test step can fail, so a trial that failed
//! elsewhere gets one more hook, which carries that failure.

use std::borrow::Cow;
use std::time::{Duration, SystemTime};

use serde::Serialize;

use super::text;
use crate::result::{Attachment, Failure, FailureKind, HookInfo, HookKind, Pickle, PickleStep};
use crate::result::{Status, TestStepResult, Timing, TrialResult};

#[derive(Clone, PartialEq)]
pub(super) enum TestStepSlot {
    Hook(HookInfo),
    /// An index into the pickle's steps.
    Step(usize),
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum CucumberStatus {
    Passed,
    Skipped,
    Pending,
    Undefined,
    Ambiguous,
    Failed,
}

/// How one test step went in one attempt.
pub(super) struct TestStepOutcome<'a> {
    pub status: CucumberStatus,
    pub timing: Timing,
    pub message: Option<String>,
    pub failure: Option<&'a Failure>,
    pub logs: Vec<String>,
    pub attachments: Vec<Cow<'a, Attachment>>,
}

pub(super) struct TestCaseAttempt<'a> {
    pub start: SystemTime,
    pub end: SystemTime,
    /// There is one for each of [`TestCase::slots`].
    pub outcomes: Vec<TestStepOutcome<'a>>,
}

pub(super) struct TestCase<'a> {
    pub trial: &'a TrialResult,
    pub pickle: &'a Pickle,
    pub slots: Vec<TestStepSlot>,
    /// What each attempt ran, and for which slot. A trial that ran nothing has one attempt.
    ran: Vec<Vec<(TestStepSlot, &'a TestStepResult)>>,
    /// Why the trial failed, if no step or hook says so.
    verdict: Option<TestStepResult>,
}

impl<'a> TestCase<'a> {
    pub fn of(trial: &'a TrialResult, pickle: &'a Pickle) -> Self {
        let ran = ran_in_attempts(trial, pickle);
        let verdict = verdict(trial, pickle);
        let mut slots: Vec<_> = pickle.hooks.iter().cloned().map(TestStepSlot::Hook).collect();
        let hooks = ran.iter().flatten().filter_map(|(_, result)| result.hook());
        for hook in hooks.chain(verdict.as_ref().and_then(TestStepResult::hook)) {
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
        Self { trial, pickle, slots, ran, verdict }
    }

    /// Returns at least one attempt.
    pub fn attempts(&self) -> Vec<TestCaseAttempt<'_>> {
        let mut now = self.trial.timing.start;
        let mut attempts = Vec::new();
        for (attempt, ran) in self.ran.iter().enumerate() {
            let start =
                ran.iter().filter_map(|(_, it)| Some(it.timing?.start)).min().unwrap_or(now);
            now = start;
            let mut outcomes = Vec::new();
            for index in 0..self.slots.len() {
                let outcome = self.outcome(attempt, index, now);
                now = now.max(outcome.timing.end());
                outcomes.push(outcome);
            }
            if self.is_last(attempt) {
                now = now.max(self.trial.timing.end());
            }
            attempts.push(TestCaseAttempt { start, end: now, outcomes });
        }
        attempts
    }

    fn is_last(&self, attempt: usize) -> bool {
        attempt + 1 == self.ran.len()
    }

    fn outcome(&self, attempt: usize, index: usize, now: SystemTime) -> TestStepOutcome<'_> {
        let slot = &self.slots[index];
        let is_last = self.is_last(attempt);
        let ran = self.ran[attempt].iter().filter(|(own, _)| own == slot);
        let verdict = self.verdict.iter().filter(|_| is_last && index + 1 == self.slots.len());
        let ran: Vec<_> = ran.map(|(_, result)| *result).chain(verdict).collect();
        let mut outcome = match ran.iter().find(|it| it.status.is_failure()).or(ran.first()) {
            Some(decisive) => TestStepOutcome::without_evidence(decisive, now),
            None => self.outcome_without_running(attempt, slot, now),
        };
        // A cucumber-rs scenario runs up to its undefined step, and skips that one.
        let is_undefined =
            matches!(*slot, TestStepSlot::Step(it) if self.pickle.steps[it].is_undefined());
        if is_undefined
            && self.trial.status.is_failure()
            && outcome.status == CucumberStatus::Skipped
        {
            outcome.status = CucumberStatus::Undefined;
        }
        ran.into_iter().for_each(|result| outcome.add_evidence(result));
        if *slot == TestStepSlot::Step(self.pickle.steps.len().saturating_sub(1)) {
            self.add_evidence_of_attempt(attempt, &mut outcome);
        }
        let has_passed = is_last && self.trial.status == Status::Passed;
        if has_passed && outcome.status == CucumberStatus::Failed {
            let message = outcome.message.unwrap_or_default();
            outcome.message = Some(format!("failed as expected: {message}"));
            outcome.status = CucumberStatus::Passed;
            outcome.failure = None;
        }
        outcome
    }

    /// What belongs to no one step goes with the last step.
    fn add_evidence_of_attempt(&self, attempt: usize, last_step: &mut TestStepOutcome) {
        for (caption, lines) in self.trial.attempts.get(attempt).iter().flat_map(|it| it.evidence())
        {
            last_step.logs.push(format!("{caption}:\n{}", lines.join("\n")));
        }
        if self.trial.property.is_some() && self.is_last(attempt) {
            last_step.attachments.push(Cow::Owned(Attachment {
                name: "property".into(),
                media_type: "text/plain".into(),
                bytes: text::plain(&text::property_summary(self.trial)).into_bytes(),
            }));
        }
    }

    fn outcome_without_running(
        &self,
        attempt: usize,
        slot: &TestStepSlot,
        now: SystemTime,
    ) -> TestStepOutcome<'_> {
        let trial = self.trial;
        let has_failed = trial.status.is_failure();
        let status = match *slot {
            // Code with something to show in another attempt must not make this one look skipped.
            TestStepSlot::Hook(_) => match trial.attempts.get(attempt).map(|it| it.status) {
                Some(Status::Passed) => CucumberStatus::Passed,
                _ => CucumberStatus::Skipped,
            },
            TestStepSlot::Step(index) => {
                let step = &self.pickle.steps[index];
                let has_samples = trial.property.as_ref().is_some_and(|it| it.passed > 0);
                if has_failed && trial.is_unrun() && step.is_ambiguous() {
                    CucumberStatus::Ambiguous
                } else if has_failed && step.is_undefined() {
                    CucumberStatus::Undefined
                } else if has_samples && trial.is_unrun() {
                    // The samples ran, though none of them is kept.
                    CucumberStatus::Passed
                } else {
                    CucumberStatus::Skipped
                }
            }
        };
        let tells_why = status == CucumberStatus::Skipped && *slot == TestStepSlot::Step(0);
        let message = trial.reason_to_skip.clone().filter(|_| tells_why);
        TestStepOutcome { message, ..TestStepOutcome::new(status, now) }
    }
}

impl<'a> TestStepOutcome<'a> {
    fn new(status: CucumberStatus, start: SystemTime) -> Self {
        Self {
            status,
            timing: Timing { start, duration: Duration::ZERO },
            message: None,
            failure: None,
            logs: Vec::new(),
            attachments: Vec::new(),
        }
    }

    /// A result that has no time of its own is placed at `now`.
    pub fn of(result: &'a TestStepResult, now: SystemTime) -> Self {
        let mut outcome = Self::without_evidence(result, now);
        outcome.add_evidence(result);
        outcome
    }

    fn without_evidence(result: &'a TestStepResult, now: SystemTime) -> Self {
        let status = match (result.status, result.failure.as_ref().map(|failure| failure.kind)) {
            (_, Some(FailureKind::Pending)) => CucumberStatus::Pending,
            (Status::Passed, _) => CucumberStatus::Passed,
            (Status::Skipped, _) => CucumberStatus::Skipped,
            (Status::Failed | Status::Error, _) => CucumberStatus::Failed,
        };
        let mut outcome = Self::new(status, now);
        outcome.timing = result.timing.unwrap_or(outcome.timing);
        outcome.failure = result.failure.as_ref().filter(|failure| !failure.reason().is_empty());
        outcome.message = outcome.failure.map(|failure| text::plain(&failure.description()));
        outcome
    }

    fn add_evidence(&mut self, result: &'a TestStepResult) {
        if !result.is_notable() {
            return;
        }
        self.logs.extend(result.notes.iter().cloned());
        self.logs.extend(result.observations.iter().map(|seen| format!("saw: {seen}")));
        let lines = [&result.logs, &result.output].into_iter().filter(|lines| !lines.is_empty());
        self.logs.extend(lines.map(|lines| lines.join("\n")));
        self.attachments.extend(result.attachments.iter().map(Cow::Borrowed));
    }
}

fn ran_in_attempts<'a>(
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
            // In a merge, the counterexample of an earlier attempt may have had more steps.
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
        // Global hooks belong to the run, but a failed `before_all` is why the steps did not run.
        HookKind::BeforeAll => result.status.is_failure(),
        HookKind::AfterAll => false,
        _ => result.is_notable(),
    }
}

fn verdict(trial: &TrialResult, pickle: &Pickle) -> Option<TestStepResult> {
    if !trial.status.is_failure() {
        return None;
    }
    let own = trial.attempts.last().into_iter().flat_map(|attempt| &attempt.steps);
    let mut ran = trial.set_up.iter().chain(own).chain(&trial.teardown);
    let is_unmatched = |step: &PickleStep| step.is_undefined() || step.is_ambiguous();
    let is_explained = ran.any(|result| result.status.is_failure())
        || (trial.is_unrun() && pickle.steps.iter().any(is_unmatched));
    (!is_explained).then(|| TestStepResult::of_runner(text::cause(trial)))
}
