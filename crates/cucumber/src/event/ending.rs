//! How a step or a scenario ended.

use std::any::Any;
use std::sync::Arc;
use std::{error, fmt};

use gherkin_trials::unstable::Place;

/// The message of a panic or of an `Err`. It is always a `String`.
pub type Info = Arc<dyn Any + Send + 'static>;

/// How a scenario ended.
#[derive(Clone, Debug)]
pub enum ScenarioFinished {
    /// The world could not be made, or the [`before`](crate::Builder::before) hook failed.
    BeforeHookFailed(Info),
    /// Every step passed.
    StepPassed,
    /// A step was undefined or called [`skip`](crate::skip), or an [`assume`](crate::assume) was false.
    StepSkipped,
    /// A step failed. The first field, in which cucumber-rs has a regex's state, is `None`.
    StepFailed(Option<()>, Option<Location>, StepError),
}

/// Where a step is defined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location {
    /// The Rust file.
    pub path: &'static str,
    /// The line of the attribute.
    pub line: u32,
    /// The column of the attribute.
    pub column: u32,
}

/// Why a step failed.
#[derive(Clone, Debug)]
pub enum StepError {
    /// No definition matches it, and the suite fails on such steps.
    NotFound,
    /// Several definitions match it. The text names them.
    AmbiguousMatch(String),
    /// It panicked, or returned an `Err`.
    Panic(Info),
}

impl Location {
    pub(crate) fn of(place: Place) -> Self {
        Self { path: place.file(), line: place.line(), column: place.column() }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.path, self.line, self.column)
    }
}

impl fmt::Display for StepError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NotFound => "the step is undefined",
            Self::AmbiguousMatch(definitions) => definitions,
            Self::Panic(info) => info.downcast_ref::<String>().map_or("a panic", String::as_str),
        })
    }
}

impl error::Error for StepError {}

impl From<Info> for StepError {
    fn from(info: Info) -> Self {
        Self::Panic(info)
    }
}

pub(crate) fn info(message: &str) -> Info {
    Arc::new(message.to_owned())
}
