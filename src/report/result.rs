//! All that is known of a trial once it has ended.

use std::sync::Arc;
use std::time::Duration;

use crate::diagnostic::Problem;
use crate::plan::Case;
use crate::property::PropertyResult;
use crate::run::{BoundScenario, Failure, Run, Script};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Verdict {
    Passed,
    /// The code under test is wrong.
    Failed,
    /// The trial could not be set up or torn down.
    Error,
    Ignored,
}

impl Verdict {
    /// As libtest's log and events spell it.
    pub fn word(self) -> &'static str {
        match self {
            Self::Passed => "ok",
            Self::Failed | Self::Error => "failed",
            Self::Ignored => "ignored",
        }
    }

    pub fn is_failure(self) -> bool {
        matches!(self, Self::Failed | Self::Error)
    }
}

pub(crate) enum Finding {
    /// It did not run, for this reason.
    Skipped(String),
    /// It could not run.
    Problems(Vec<Problem>),
    /// A before-hook of the process or the feature failed.
    Unopened(Failure),
    /// It had no steps to run, as in a dry run, and all is well.
    Checked,
    Scenario {
        program: Arc<BoundScenario>,
        script: Script,
        run: Run,
    },
    Property(PropertyResult),
}

pub(crate) struct TrialResult<'a> {
    pub name: &'a str,
    /// `None` for a trial that stands for a file.
    pub case: Option<&'a Case>,
    pub finding: Finding,
    /// Why it fails although its steps did not.
    pub objection: Option<Problem>,
    /// What failed in the tiers that ended with this trial.
    pub teardown: Vec<Failure>,
    pub verdict: Verdict,
    pub time: Duration,
}
