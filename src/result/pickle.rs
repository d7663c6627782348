//! What a trial is to run. As in Cucumber, a pickle is a scenario with all its steps filled in.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{HookInfo, StepInfo};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pickle {
    /// The scenario's title, with a row's values in place of its placeholders.
    pub title: String,
    pub position: PicklePosition,
    /// The line and column of each of its own and inherited tags, with its text.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<((usize, usize), String)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub flags: Vec<(String, String)>,
    /// The scenario hooks that apply to it, in the order in which they run.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hooks: Vec<HookInfo>,
    /// For a property, these are the steps of the sample that its trial shows.
    pub steps: Vec<PickleStep>,
}

/// The lines on which a pickle's parts stand. They sort as the trials of a file do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct PicklePosition {
    pub scenario: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub examples: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub row: Option<usize>,
    /// The line and column of its `@flags` tag.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub flags: Option<(usize, usize)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PickleStep {
    pub step: StepInfo,
    pub kind: StepKind,
    /// The definitions that match the step. It is ambiguous if there are several.
    pub matches: Vec<MatchInfo>,
    /// For an undefined step, the code that would define it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub snippet: Option<String>,
}

/// Cucumber's words for `Given`, `When`, `Then` and `*`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum StepKind {
    Context,
    Action,
    Outcome,
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct MatchInfo {
    /// A [`DefinitionInfo::id`](super::DefinitionInfo::id).
    pub definition: String,
    pub arguments: Vec<ArgumentInfo>,
}

/// Spans are in bytes of the step's text, and `None` for a group that took no part.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ArgumentInfo {
    pub span: Option<Range<usize>>,
    pub parameter_type: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<Option<Range<usize>>>,
}

impl PickleStep {
    pub fn is_undefined(&self) -> bool {
        self.snippet.is_some()
    }

    pub fn is_ambiguous(&self) -> bool {
        self.matches.len() > 1
    }
}
