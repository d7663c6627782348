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
}

impl AttemptResult {
    /// What went wrong, in the order in which it did.
    pub fn failed_steps(&self) -> impl Iterator<Item = &TestStepResult> {
        self.steps.iter().filter(|step| step.status.is_failure())
    }
}
