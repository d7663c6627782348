//! What a property found.

use serde::{Deserialize, Serialize};

use super::{AttemptResult, Failure};
use crate::diagnostic::Problem;
use crate::text::shorten;

/// A longer value is shortened in tables and lines. The steps and the regression give it whole.
const MAX_VALUE_LENGTH: usize = 200;
const MAX_CELL_LENGTH: usize = 60;

/// The trial's attempts are those of its failing sample, or if a report asks, of a passing one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PropertyResult {
    pub seed: String,
    pub columns: Vec<ColumnInfo>,
    pub passed: u64,
    pub discarded: u64,
    /// Samples that passed only on a later attempt.
    pub retried: u64,
    /// Labels with their numbers of samples, commonest first.
    pub distribution: Vec<(String, u64)>,
    /// With `@commands`, each command in the order of the scenario.
    #[serde(default)]
    pub commands: Vec<CommandCount>,
    /// The samples that a dry run drew, and did not run.
    #[serde(default)]
    pub previews: Vec<String>,
    /// Failure records that now pass, and were removed.
    #[serde(default)]
    pub dropped_records: Vec<DroppedRecord>,
    /// How many cases the property has, if each of them was among its samples.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub all_cases: Option<u64>,
    pub conclusion: Conclusion,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct DroppedRecord {
    pub file: String,
    pub values: String,
}

/// How often a command came up in the samples that passed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct CommandCount {
    /// Its first step, as the outline has it.
    pub text: String,
    pub ran: u64,
    /// Its precondition was false, or its pool empty.
    pub skipped: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ColumnInfo {
    pub name: String,
    pub generator: String,
    /// In a dry run, these cells of a header state the generator that came from its type.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub derived: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Conclusion {
    Passed,
    Falsified(Box<Counterexample>),
    /// A sample could not be run.
    Broken {
        sample: SampleInfo,
        explanation: Option<String>,
    },
    /// No sample failed, but the batch proves too little, or could not be drawn.
    Unsound(Vec<Problem>),
}

impl Conclusion {
    /// Lists the failures of `other`, whose sample ran as `attempts`, beside this counterexample.
    pub fn add_failures(&mut self, other: Self, attempts: &[AttemptResult]) {
        let (Self::Falsified(ours), Self::Falsified(theirs)) = (self, other) else { return };
        let failed_step = attempts.last().and_then(|attempt| attempt.failed_steps().next());
        let failure = failed_step.and_then(|step| step.failure.as_ref());
        let first = OtherFailure {
            sample: theirs.minimal,
            summary: theirs.explanation.or(failure.map(Failure::summary)).unwrap_or_default(),
            commands: Vec::new(),
            regression: theirs.regression,
            record: theirs.record,
            blessed: theirs.blessed,
            shrinking: Some(theirs.shrinking),
        };
        for failure in std::iter::once(first).chain(theirs.others) {
            // Each worker of a search replays every record, and reports those that fail.
            let is_known = failure.record == ours.record
                || ours.others.iter().any(|other| other.record == failure.record);
            if failure.record.is_none() || !is_known {
                ours.others.push(failure);
            }
        }
    }
}

/// A sample as reports show it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SampleInfo {
    /// Indexes into [`PropertyResult::columns`], with their texts; with `@commands`, the set-up's.
    pub values: Vec<(usize, String)>,
    pub commands: Option<usize>,
}

impl SampleInfo {
    /// Returns a line such as `a=1, b=2, 3 commands`.
    pub fn line(&self, columns: &[ColumnInfo]) -> String {
        let named = |(column, text): &(usize, String)| {
            format!("{}={}", columns[*column].name, shown_value(text))
        };
        self.values.iter().map(named).chain(self.length()).collect::<Vec<_>>().join(", ")
    }

    /// Returns a text such as `3 commands`, for a sample that has commands.
    pub fn length(&self) -> Option<String> {
        self.commands.map(|count| format!("{count} command{}", if count == 1 { "" } else { "s" }))
    }
}

/// Returns a value on one line, in quotes if its ends would not show otherwise.
pub(crate) fn shown_value(text: &str) -> String {
    quoted_if_unclear(shorten(text, MAX_VALUE_LENGTH))
}

/// Returns a value for the cell of a table. A long one keeps its two ends, and says its length.
pub(crate) fn shown_in_a_cell(text: &str) -> String {
    let length = text.chars().count();
    if length <= MAX_CELL_LENGTH {
        return quoted_if_unclear(text.to_owned());
    }
    let start: String = text.chars().take(MAX_CELL_LENGTH / 2).collect();
    let end: String = text.chars().skip(length - MAX_CELL_LENGTH / 6).collect();
    format!("{} ({length} characters)", quoted_if_unclear(format!("{start}…{end}")))
}

fn quoted_if_unclear(text: String) -> String {
    let is_clear = !text.is_empty() && text.trim() == text && !text.contains(char::is_control);
    if is_clear { text } else { format!("{text:?}") }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Counterexample {
    pub minimal: SampleInfo,
    pub original: SampleInfo,
    pub shrinking: Shrinking,
    /// Each sample that shrinking kept, if `verbose` asked for them.
    pub path: Vec<SampleInfo>,
    /// What is wrong, if no single step shows it.
    pub explanation: Option<String>,
    /// A race has none, since no plain scenario runs steps at the same time.
    pub regression: Option<Regression>,
    /// The file in which it is stored, as reports show it.
    pub record: Option<String>,
    /// The `file:line` at which `--bless` wrote the regression, or found it.
    #[serde(default)]
    pub blessed: Option<String>,
    /// The failures at other places that shrinking met, or that `--keep-going` found.
    #[serde(default)]
    pub others: Vec<OtherFailure>,
    /// With `@commands`, the first step of each command of the sample before it was shrunk.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub original_commands: Vec<String>,
    /// The columns of bytes whose minimal value is UTF-8, each with that text.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub bytes_as_text: Vec<(usize, String)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub what_matters: Option<WhatMatters>,
    /// It came from a record that was not minimal, and shrinking went on from there.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_resumed: bool,
}

/// What came of varying each column of a minimal counterexample alone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct WhatMatters {
    /// One sentence for someone who reads no Rust, with which a report opens.
    pub sentence: String,
    /// One sentence that says how many values were tried.
    pub basis: String,
    /// For each of the minimal sample's values, the values that fail: `any`, `60..=69`, `only 3`.
    pub cells: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct OtherFailure {
    pub sample: SampleInfo,
    /// Its message and its place.
    pub summary: String,
    /// With `@commands`, the commands that led to it.
    pub commands: Vec<String>,
    /// This and the next two are as a [`Counterexample`] has them, under `--keep-going`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub regression: Option<Regression>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub record: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub blessed: Option<String>,
    /// How far it was shrunk. Without this, shrinking met it on the way to another failure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shrinking: Option<Shrinking>,
}

/// Gherkin that fails as a counterexample does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Regression {
    /// Indented as in most feature files.
    pub text: String,
    /// A scenario to put beside the outline, and not an Examples block to put under it.
    pub is_scenario: bool,
    /// Gherkin can spell all of its values.
    pub is_faithful: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Shrinking {
    Finished {
        runs: u64,
    },
    /// It made as many runs as `maxShrinks` allows.
    Capped {
        runs: u64,
    },
    /// It ran for as long as `maxShrinkTime` allows.
    OutOfTime {
        runs: u64,
    },
    /// A candidate hung, and each further one could cost a timeout and a thread.
    StoppedByTimeout,
    /// The run was interrupted.
    CutShort,
    Off,
    DoesNotRepeat,
    /// It came from a record, which holds a minimum.
    Replayed,
    /// It came from a record that was stored before shrinking had run to its end.
    ReplayedUnshrunk,
}

impl Shrinking {
    pub fn is_replayed(self) -> bool {
        matches!(self, Self::Replayed | Self::ReplayedUnshrunk)
    }

    /// Says whether shrinking ran to its end, in this run or in the one that stored the record.
    pub fn is_minimal(self) -> bool {
        matches!(self, Self::Finished { .. } | Self::Replayed)
    }

    /// Says whether the run knows of a sample before the one that it shows.
    pub fn has_original(self) -> bool {
        self != Self::Off && !self.is_replayed()
    }
}

/// How far a property that is still running has come.
#[derive(Clone, Copy)]
pub(crate) enum Progress {
    Sampling { done: u64 },
    Shrinking { runs: u64 },
}
