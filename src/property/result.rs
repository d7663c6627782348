//! What came of running a property.

use std::sync::Arc;

use super::prepared::{PreparedProperty, Sample};
use crate::diagnostic::Problem;
use crate::plan::Seed;
use crate::run::{Run, Script, Stage};

pub(crate) struct PropertyResult {
    pub property: Arc<PreparedProperty>,
    pub seed: Seed,
    pub passed: u64,
    pub discarded: u64,
    /// Samples that passed only on a later attempt.
    pub retried: u64,
    /// Labels with their numbers of samples, commonest first.
    pub distribution: Vec<(String, u64)>,
    pub ending: Ending,
    pub warnings: Vec<Problem>,
}

pub(crate) enum Ending {
    Passed,
    Falsified(Box<Counterexample>),
    /// A sample could not be run.
    Broken(Box<Evidence>),
    /// No sample failed, but the batch proves too little, or could not be drawn.
    Unsound(Vec<Problem>),
}

/// How a sample failed. Shrinking keeps to one flaw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Flaw {
    /// An index into the program's steps.
    Step(usize),
    Timeout(usize),
    /// A hook or a clean-up that runs after steps.
    Teardown(Stage),
    NoSerialOrder {
        orders: u64,
    },
    /// One serial order observed different things in two replays.
    Unrepeatable,
    SetUp,
}

impl Flaw {
    pub fn falsifies(self) -> bool {
        !matches!(self, Self::SetUp | Self::Unrepeatable)
    }

    pub(super) fn is_like(self, other: Self) -> bool {
        matches!((self, other), (Self::NoSerialOrder { .. }, Self::NoSerialOrder { .. }))
            || self == other
    }
}

/// A failing sample, and the run that showed it.
pub(crate) struct Evidence {
    pub sample: Sample,
    pub script: Script,
    pub run: Run,
    pub flaw: Flaw,
}

pub(crate) struct Counterexample {
    pub minimal: Evidence,
    pub original: Sample,
    pub shrinking: Shrinking,
    /// Each sample that shrinking kept, if `verbose` asked for them.
    pub path: Vec<Sample>,
    /// The file in which it is stored, as reports show it.
    pub record: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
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
