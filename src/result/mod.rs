//! What happened to a step, an attempt, a property, a trial and a run.
//!
//! These types are owned, plain and serialisable, and reports are made from them and from the text
//! of the feature files. Messages files store them for `--merge`, so a new field needs
//! `#[serde(default)]`, and no field or variant may be renamed.

mod attempt;
mod failure;
mod pickle;
mod property;
mod run;
mod step;
mod step_map;
mod strict;
mod suite;
mod trial;

use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

pub(crate) use attempt::AttemptResult;
pub(crate) use failure::{Failure, FailureKind};
pub(crate) use pickle::*;
pub(crate) use property::*;
pub(crate) use run::*;
pub(crate) use step::*;
pub(crate) use step_map::*;
pub(crate) use strict::*;
pub(crate) use suite::*;
pub(crate) use trial::*;

/// How a step, an attempt or a trial went.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Status {
    Passed,
    /// The code under test is wrong.
    Failed,
    /// It could not be set up, run to its end or torn down.
    Error,
    Skipped,
}

impl Status {
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Failed | Self::Error)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Timing {
    pub start: SystemTime,
    pub duration: Duration,
}

impl Timing {
    /// Starts a clock, and returns the function that reads it.
    pub fn start() -> impl Fn() -> Self + Copy {
        let (start, instant) = (SystemTime::now(), std::time::Instant::now());
        move || Self { start, duration: instant.elapsed() }
    }
}
