//! One run of a scenario or a sample, on one world.

use serde::{Deserialize, Serialize};

use super::{Status, TestStepResult};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct AttemptResult {
    /// Counted from 1.
    pub number: u32,
    pub status: Status,
    /// The hooks that ran before the steps, every step, then the hooks that ran after.
    pub steps: Vec<TestStepResult>,
    /// What code that belongs to no scenario logged while it ran.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outside_logs: Vec<String>,
}

impl AttemptResult {
    pub fn new(number: u32, status: Status, steps: Vec<TestStepResult>) -> Self {
        Self { number, status, steps, outside_logs: Vec::new() }
    }

    /// What went wrong, in the order in which it did.
    pub fn failed_steps(&self) -> impl Iterator<Item = &TestStepResult> {
        self.steps.iter().filter(|step| step.status.is_failure())
    }
}
