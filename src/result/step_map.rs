//! Which definitions a suite's step lines lead to.

use std::collections::BTreeSet;

use serde::Serialize;

pub(crate) struct StepMap {
    /// The steps are in the order of their files and lines.
    pub steps: Vec<StepLine>,
    pub definitions: Vec<DefinitionUsage>,
}

pub(crate) struct StepLine {
    pub file: String,
    pub line: usize,
    /// The step as it is written, with its keyword.
    pub text: String,
    pub binding: Binding,
    /// Indexes into [`StepMap::definitions`]. The rows of an outline may lead to several.
    pub definitions: BTreeSet<usize>,
}

/// How a step line finds its definition. If the rows of an outline differ, the last variant wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Binding {
    Defined,
    /// A generated value picks its definition.
    Generated,
    Ambiguous,
    Undefined,
}

pub(crate) struct DefinitionUsage {
    pub signature: String,
    pub pattern: String,
    pub place: String,
    /// The number of step lines that match it, however often they run.
    pub uses: u64,
}
