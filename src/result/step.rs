//! One call of users' code. As in Cucumber, a test step is a Gherkin step or a hook.

use std::fmt;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use serde::{Deserialize, Serialize};

use super::{Failure, FailureKind, Status, Timing};
use crate::feature::{Step, escape_cell};
use crate::text::aligned;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct TestStepResult {
    pub subject: TestStep,
    pub status: Status,
    /// The time is measured only when a report shows it.
    pub timing: Option<Timing>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<Failure>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub observations: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub logs: Vec<String>,
    /// The lines that it printed, if output is captured.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub output: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attachments: Vec<Attachment>,
}

#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub(crate) struct Attachment {
    pub name: String,
    pub media_type: String,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum TestStep {
    Step(StepInfo),
    Hook(HookInfo),
}

/// A Gherkin step, with values in place of its placeholders.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct StepInfo {
    /// The keyword as it was typed, with the space that follows it in most languages.
    pub keyword: String,
    pub text: String,
    pub line: usize,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub table: Vec<Vec<String>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub doc_string: Option<DocStringInfo>,
    /// If `@commands(threads=N)` ran the step beside others, this is its thread, counted from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub thread: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct DocStringInfo {
    pub content: String,
    pub media_type: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct HookInfo {
    pub kind: HookKind,
    /// Where it was registered.
    pub place: Option<String>,
}

/// All of users' code that is not a step, in the order in which it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum HookKind {
    BeforeAll,
    BeforeFeature,
    WorldFactory,
    BeforeScenario,
    BeforeStep,
    AfterStep,
    AfterScenario,
    Deferred,
    WorldDrop,
    AfterFeature,
    AfterAll,
    FixtureTeardown,
    FixtureDrop,
    /// This stands for the trial itself, in formats where only a step or a hook can fail.
    Runner,
}

impl HookKind {
    pub fn is_before(self) -> bool {
        self <= Self::BeforeStep
    }
}

impl Attachment {
    /// Returns the bytes as text, unless they are binary.
    pub fn text(&self) -> Option<&str> {
        let is_binary = |c: char| c.is_control() && !matches!(c, '\n' | '\r' | '\t' | '\x1b');
        str::from_utf8(&self.bytes).ok().filter(|text| !text.contains(is_binary))
    }
}

impl TestStepResult {
    pub fn new(subject: TestStep, status: Status) -> Self {
        Self {
            subject,
            status,
            timing: None,
            failure: None,
            notes: Vec::new(),
            observations: Vec::new(),
            logs: Vec::new(),
            output: Vec::new(),
            attachments: Vec::new(),
        }
    }

    /// Makes a result that carries the failure of a trial in which no step or hook failed.
    pub fn of_runner(message: String) -> Self {
        let runner = TestStep::Hook(HookInfo { kind: HookKind::Runner, place: None });
        let failure = Some(Failure::new(FailureKind::Unfit, message));
        Self { failure, ..Self::new(runner, Status::Error) }
    }

    /// Whether it has more to show than its status and its time.
    pub fn is_notable(&self) -> bool {
        let texts = [&self.notes, &self.observations, &self.logs, &self.output];
        let has_text = texts.iter().any(|lines| !lines.is_empty());
        self.failure.is_some() || has_text || !self.attachments.is_empty()
    }

    /// Returns a hash that is equal for two runs of a hook that differ only in their times.
    pub fn fingerprint(&self) -> u64 {
        let failure = self.failure.as_ref().map(|failure| &failure.message);
        let content =
            (self.hook(), failure, &self.notes, &self.logs, &self.output, &self.attachments);
        BuildHasherDefault::<DefaultHasher>::default().hash_one(content)
    }

    pub fn step(&self) -> Option<&StepInfo> {
        match &self.subject {
            TestStep::Step(step) => Some(step),
            TestStep::Hook(_) => None,
        }
    }

    pub fn hook(&self) -> Option<&HookInfo> {
        match &self.subject {
            TestStep::Step(_) => None,
            TestStep::Hook(hook) => Some(hook),
        }
    }

    pub fn fail(&mut self, failure: Failure) {
        self.status = failure.status(self.step().is_some());
        self.failure = Some(failure);
    }
}

impl StepInfo {
    pub fn of(step: &Step) -> Self {
        Self {
            keyword: step.spelling.to_owned(),
            text: step.text.clone(),
            line: step.line,
            table: step.table.iter().map(|row| row.cells.clone()).collect(),
            doc_string: step.doc.as_ref().map(|doc| DocStringInfo {
                content: doc.content.clone(),
                media_type: doc.media_type.clone(),
            }),
            thread: None,
        }
    }

    /// Returns the table and the doc string as lines of a feature file.
    pub fn argument_lines(&self) -> Vec<String> {
        let mut lines = table_lines(&self.table);
        if let Some(doc) = &self.doc_string {
            lines.push(format!("\"\"\"{}", doc.media_type.as_deref().unwrap_or_default()));
            lines.push(doc.content.replace("\"\"\"", r#"\"\"\""#));
            lines.push("\"\"\"".into());
        }
        lines
    }
}

/// Returns a table as lines of a feature file.
pub(crate) fn table_lines(rows: &[Vec<String>]) -> Vec<String> {
    let typed = |row: &Vec<String>| row.iter().map(|cell| escape_cell(cell).0).collect();
    let rows: Vec<_> = rows.iter().map(typed).collect();
    aligned(&rows, " | ").into_iter().map(|row| format!("| {row} |")).collect()
}

impl fmt::Display for HookKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            HookKind::BeforeAll => "the before_all hook",
            HookKind::BeforeFeature => "the before_feature hook",
            HookKind::WorldFactory => "the world factory",
            HookKind::BeforeScenario => "the before_scenario hook",
            HookKind::BeforeStep => "the before_step hook",
            HookKind::AfterStep => "the after_step hook",
            HookKind::AfterScenario => "the after_scenario hook",
            HookKind::Deferred => "the deferred clean-up",
            HookKind::WorldDrop => "dropping the world",
            HookKind::AfterFeature => "the after_feature hook",
            HookKind::AfterAll => "the after_all hook",
            HookKind::FixtureTeardown => "the fixture teardown",
            HookKind::FixtureDrop => "the drop of the fixture",
            HookKind::Runner => "the test runner",
        })
    }
}

impl fmt::Display for HookInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind.fmt(f)?;
        self.place.iter().try_for_each(|place| write!(f, " at {place}"))
    }
}
