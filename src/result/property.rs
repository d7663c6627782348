//! What a property found.

use serde::{Deserialize, Serialize};

use crate::diagnostic::Problem;

/// The steps of its failing sample are the trial's attempts.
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
    pub conclusion: Conclusion,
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
    Off,
    DoesNotRepeat,
    Replayed,
}

/// How far a property that is still running has come.
#[derive(Clone, Copy)]
pub(crate) enum Progress {
    Sampling { done: u64 },
    Shrinking { runs: u64 },
}
