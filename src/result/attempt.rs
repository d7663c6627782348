//! One run of a scenario or a sample, on one world.

use serde::{Deserialize, Serialize};

use super::{Status, TestStepResult};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct AttemptResult {
    /// The first attempt is number 1.
    pub number: u32,
    pub status: Status,
    /// The hooks that ran before the steps, every step, then the hooks that ran after.
    pub steps: Vec<TestStepResult>,
    /// What code that belongs to no scenario logged while it ran.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outside_logs: Vec<String>,
    /// What was printed while it ran, if it cannot be known which scenario printed it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outside_output: Vec<String>,
    /// The `Debug` text of the world after a failure, if the suite shows its world.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub world: Option<String>,
}

impl AttemptResult {
    pub fn new(number: u32, status: Status, steps: Vec<TestStepResult>) -> Self {
        Self {
            number,
            status,
            steps,
            outside_logs: Vec::new(),
            outside_output: Vec::new(),
            world: None,
        }
    }

    /// Returns the evidence that belongs to no one step, as captions with their lines.
    pub fn evidence(&self) -> impl Iterator<Item = (&'static str, &[String])> {
        let all = [
            ("The world after the failure", self.world.as_slice()),
            ("Logged meanwhile, outside any scenario", &self.outside_logs),
            ("Printed meanwhile, perhaps by another scenario", &self.outside_output),
        ];
        all.into_iter().filter(|(_, lines)| !lines.is_empty())
    }

    /// Returns the steps and hooks that failed, in the order in which they ran.
    pub fn failed_steps(&self) -> impl Iterator<Item = &TestStepResult> {
        self.steps.iter().filter(|step| step.status.is_failure())
    }
}
