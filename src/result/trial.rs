//! One test, as the test runner counts them.

use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::{AttemptResult, FailureKind, Meta, Pickle, PropertyResult, Status};
use super::{TestStepResult, Timing};
use crate::diagnostic::Problem;
use crate::feature::Heading;
use crate::plan::Case;
use crate::step::Snippet;

/// What is known of a trial before it runs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct TrialInfo {
    /// Its place among the selected trials, in the order of the files.
    pub number: usize,
    pub name: String,
    /// Its path in the IDE index, if the suite has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stub: Option<String>,
    /// Its feature file's path under the package, the same on every machine.
    pub file: Option<String>,
    /// This is `None` for a trial that stands for a file or a folder.
    pub scenario: Option<ScenarioInfo>,
    /// The [test target](super::Origin::owner). It is empty unless a report documents the suite.
    pub owner: String,
    /// This is `None` unless a report documents the suite.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pickle: Option<Pickle>,
    /// Whether it is ignored only because the run's tags or `--scenario-name` do not select it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_left_out: bool,
    /// In a merge, the pairs of its `--meta` that not all trials have.
    #[serde(default, skip_serializing_if = "Meta::is_empty")]
    pub meta: Meta,
    /// The name that its suite gave it, if a merge has added to that name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name_in_suite: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ScenarioInfo {
    /// The file's path as a terminal can open it.
    pub shown_file: String,
    pub feature: HeadingInfo,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule: Option<HeadingInfo>,
    /// Its title has the row's values and the flags, and its line is the row's.
    pub heading: HeadingInfo,
    /// Its own and its inherited tags, as they are written.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct HeadingInfo {
    pub keyword: String,
    pub title: String,
    pub line: usize,
}

/// How a trial went. A plain pass has no scenario and no steps, unless a report wants details.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct TrialResult {
    pub info: TrialInfo,
    pub status: Status,
    pub timing: Timing,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason_to_skip: Option<String>,
    /// The process's and the feature's before-hooks.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub set_up: Vec<TestStepResult>,
    /// The attempts that failed and were retried come first. The last one decided the status.
    pub attempts: Vec<AttemptResult>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub property: Option<PropertyResult>,
    /// The hooks and fixtures of the feature and the process that ended with this trial.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub teardown: Vec<TestStepResult>,
    /// Why it could not run, or fails although its steps did not.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<Problem>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Problem>,
    /// The definitions that its undefined steps need. They are printed, and never stored.
    #[serde(skip)]
    pub snippets: Vec<Snippet>,
    /// For a failure, the command that runs it again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rerun: Option<String>,
}

impl TrialInfo {
    pub fn new(number: usize) -> Self {
        Self { number, ..Self::default() }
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
            tags: case.tags().iter().map(|tag| tag.text.clone()).collect(),
        }
    }
}

impl TrialResult {
    /// Makes a result whose status is an error until it is set, so that a forgotten one is red.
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
            snippets: Vec::new(),
            rerun: None,
        }
    }

    /// Returns the steps and hooks of the set-up, of every attempt and of the teardown.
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

    /// Removes logs and captured output, except those of attempts that failed and were retried.
    pub fn drop_logs(&mut self) {
        let mut steps = &mut [][..];
        if let Some(attempt) = self.attempts.last_mut() {
            attempt.outside_logs.clear();
            attempt.outside_output.clear();
            steps = &mut attempt.steps;
        }
        for step in self.set_up.iter_mut().chain(steps).chain(&mut self.teardown) {
            step.logs.clear();
            step.output.clear();
        }
    }

    pub fn skip(&mut self, reason: String) {
        self.status = Status::Skipped;
        self.reason_to_skip = Some(reason);
    }

    /// Returns the reason that a step or hook gave to `skip`, if one did.
    pub fn skip_at_run_time(&self) -> Option<&str> {
        let steps = self.attempts.last().map_or(&[][..], |attempt| &attempt.steps);
        let mut failures = self.set_up.iter().chain(steps).filter_map(|it| it.failure.as_ref());
        failures.find(|it| it.kind == FailureKind::Skipped).map(|it| it.message.as_str())
    }

    /// Makes the trial an error, for these reasons.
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

    /// Makes the trial an error, unless it has failed already.
    pub fn spoil(&mut self) {
        if !self.status.is_failure() {
            self.status = Status::Error;
        }
    }
}
