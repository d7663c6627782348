//! What happened to a step, an attempt, a property, a trial and a run.
//!
//! These types are owned, plain and serialisable, and reports are made from them and from the text
//! of the feature files. Messages files store them for `--merge`, so a new field needs
//! `#[serde(default)]`, and no field or variant may be renamed.

mod attempt;
mod failure;
mod long_texts;
mod origin;
mod pickle;
mod property;
mod run;
mod step;
mod step_map;
mod strict;
mod suite;
mod trial;
mod unstarted;

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize, Serializer};

pub(crate) use attempt::AttemptResult;
pub(crate) use failure::{Failure, FailureKind};
pub(crate) use long_texts::cut_middle;
pub(crate) use origin::*;
pub(crate) use pickle::*;
pub(crate) use property::*;
pub(crate) use run::*;
pub(crate) use step::*;
pub(crate) use step_map::*;
pub(crate) use strict::*;
pub(crate) use suite::*;
pub(crate) use trial::*;
pub(crate) use unstarted::*;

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

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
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

    pub fn end(self) -> SystemTime {
        self.start.checked_add(self.duration).unwrap_or(self.start)
    }
}

/// Every step has a timing, so it is stored without the names of its fields. serde reads a list of
/// a struct's values as well as it reads the named fields that older files have.
impl Serialize for Timing {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let parts = |time: Duration| (time.as_secs(), time.subsec_nanos());
        let start = self.start.duration_since(UNIX_EPOCH).unwrap_or_default();
        (parts(start), parts(self.duration)).serialize(serializer)
    }
}
