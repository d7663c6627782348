//! One test, as the test runner counts them.

use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::{AttemptResult, FailureKind, Pickle, PropertyResult, Status, TestStepResult, Timing};
use crate::diagnostic::Problem;
use crate::feature::Heading;
use crate::plan::Case;

/// What is known of a trial before it runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct TrialInfo {
    /// Its place among the selected trials, in the order of the files.
    pub number: usize,
    pub name: String,
    /// Its path in the IDE index, if the suite has one.
    pub stub: Option<String>,
    /// Its feature file's path under the package, the same on every machine.
    pub file: Option<String>,
    /// `None` for a trial that stands for a file or a folder.
    pub scenario: Option<ScenarioInfo>,
    /// As [`Origin::owner`](super::Origin::owner). Only if a report documents the suite.
    pub owner: String,
    /// Only if a report documents the suite.
    pub pickle: Option<Pickle>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ScenarioInfo {
    /// The file's path as a terminal can open it.
    pub shown_file: String,
    pub feature: HeadingInfo,
    pub rule: Option<HeadingInfo>,
    /// Its title has the row's values and the flags, and its line is the row's.
    pub heading: HeadingInfo,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct HeadingInfo {
    pub keyword: String,
    pub title: String,
    pub line: usize,
}

/// A plain pass has no scenario and no steps here, unless a report asks for details.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct TrialResult {
    pub info: TrialInfo,
    pub status: Status,
    pub timing: Timing,
    pub reason_to_skip: Option<String>,
    /// The process's and the feature's before-hooks.
    pub set_up: Vec<TestStepResult>,
    /// Those that failed and were retried, then the one that decided.
    pub attempts: Vec<AttemptResult>,
    pub property: Option<PropertyResult>,
    /// The hooks and fixtures of the feature and the process that ended with this trial.
    pub teardown: Vec<TestStepResult>,
    /// Why it could not run, or fails although its steps did not.
    pub problems: Vec<Problem>,
    pub warnings: Vec<Problem>,
    /// For a failure, the command that runs it again.
    pub rerun: Option<String>,
}

impl TrialInfo {
    pub fn new(number: usize) -> Self {
        let (name, stub, file, scenario, owner, pickle) = Default::default();
        Self { number, name, stub, file, scenario, owner, pickle }
    }

    pub fn stub_or_name(&self) -> &str {
        self.stub.as_deref().unwrap_or(&self.name)
    }
}

impl ScenarioInfo {
    pub fn of(case: &Case) -> Self {
        let plain = |heading: &Heading| HeadingInfo {
            keyword: heading.keyword.to_owned(),
            title: heading.title.clone(),
            line: heading.line,
        };
        let keyword = case.scenario().heading.keyword.to_owned();
        Self {
            shown_file: case.document.source.shown.clone(),
            feature: plain(&case.document.feature),
            rule: case.rule().map(|rule| plain(&rule.heading)),
            heading: HeadingInfo { keyword, title: case.label(""), line: case.line() },
        }
    }
}

impl TrialResult {
    /// An error until something says otherwise.
    pub fn new(info: TrialInfo) -> Self {
        Self {
            info,
            status: Status::Error,
            timing: Timing { start: SystemTime::now(), duration: Duration::ZERO },
            reason_to_skip: None,
            set_up: Vec::new(),
            attempts: Vec::new(),
            property: None,
            teardown: Vec::new(),
            problems: Vec::new(),
            warnings: Vec::new(),
            rerun: None,
        }
    }

    /// The steps and hooks of all its attempts, with its set-up and its teardown.
    pub fn steps(&self) -> impl Iterator<Item = &TestStepResult> {
        let own = self.attempts.iter().flat_map(|attempt| &attempt.steps);
        self.set_up.iter().chain(own).chain(&self.teardown)
    }

    pub fn steps_mut(&mut self) -> impl Iterator<Item = &mut TestStepResult> {
        let own = self.attempts.iter_mut().flat_map(|attempt| &mut attempt.steps);
        self.set_up.iter_mut().chain(own).chain(&mut self.teardown)
    }

    /// Whether no step was tried. A merge gives such a trial an empty attempt if it was retried.
    pub fn is_unrun(&self) -> bool {
        self.attempts.last().is_none_or(|attempt| attempt.steps.is_empty())
    }

    /// Whether it passed a dry run. Only a result with details can tell.
    pub fn is_only_checked(&self) -> bool {
        let has_samples = self.property.as_ref().is_some_and(|it| it.previews.is_empty());
        let is_scenario = self.info.scenario.is_some();
        self.status == Status::Passed && is_scenario && self.is_unrun() && !has_samples
    }

    /// Attempts that failed and were retried keep theirs.
    pub fn drop_logs(&mut self) {
        self.set_up.iter_mut().chain(&mut self.teardown).for_each(|hook| hook.logs.clear());
        if let Some(attempt) = self.attempts.last_mut() {
            attempt.outside_logs.clear();
            attempt.steps.iter_mut().for_each(|step| step.logs.clear());
        }
    }

    pub fn skip(&mut self, reason: String) {
        (self.status, self.reason_to_skip) = (Status::Skipped, Some(reason));
    }

    /// The reason that a step or hook gave to `skip`, if one did.
    pub fn skip_at_run_time(&self) -> Option<&str> {
        let steps = self.attempts.last().map_or(&[][..], |attempt| &attempt.steps);
        let mut failures = self.set_up.iter().chain(steps).filter_map(|it| it.failure.as_ref());
        failures.find(|it| it.kind == FailureKind::Skipped).map(|it| it.message.as_str())
    }

    /// Makes it an error, for these reasons.
    pub fn reject(&mut self, problems: impl IntoIterator<Item = Problem>) {
        self.status = Status::Error;
        self.problems.extend(problems);
    }

    pub fn add_teardown(&mut self, hooks: Vec<TestStepResult>) {
        if hooks.iter().any(|hook| hook.status.is_failure()) {
            self.spoil();
        }
        self.teardown.extend(hooks);
    }

    /// Makes a trial that has not failed an error.
    pub fn spoil(&mut self) {
        if !self.status.is_failure() {
            self.status = Status::Error;
        }
    }
}
