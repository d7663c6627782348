//! What a property found.

use serde::{Deserialize, Serialize};

use crate::diagnostic::Problem;
use crate::text::shorten;

/// A longer value is shortened in tables and lines. The steps and the regression give it whole.
const MAX_VALUE_LENGTH: usize = 200;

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
    let text = shorten(text, MAX_VALUE_LENGTH);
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
    /// `None` for a race, since no plain scenario runs steps at the same time.
    pub regression: Option<Regression>,
    /// The file in which it is stored, as reports show it.
    pub record: Option<String>,
    /// The `file:line` at which `--bless` wrote the regression, or found it.
    #[serde(default)]
    pub blessed: Option<String>,
    /// Failures at other places that shrinking met.
    #[serde(default)]
    pub others: Vec<OtherFailure>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct OtherFailure {
    pub sample: SampleInfo,
    /// Its message and its place.
    pub summary: String,
    /// With `@commands`, the commands that led to it.
    pub commands: Vec<String>,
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
    Capped {
        runs: u64,
    },
    /// A candidate hung; each further one could cost a timeout and a thread.
    StoppedByTimeout,
    /// The run was interrupted.
    CutShort,
    Off,
    DoesNotRepeat,
    Replayed,
    /// From a record that was stored before shrinking had run to its end.
    ReplayedUnshrunk,
}

impl Shrinking {
    pub fn is_replayed(self) -> bool {
        matches!(self, Self::Replayed | Self::ReplayedUnshrunk)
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
