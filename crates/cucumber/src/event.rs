//! How a scenario ended, as the [`after`](crate::Cucumber::after) hook is told.

use std::any::Any;
use std::sync::Arc;
use std::{error, fmt};

/// The message of a panic or of an `Err`. It is always a `String`.
pub type Info = Arc<dyn Any + Send + 'static>;

/// How a scenario ended.
#[derive(Clone, Debug)]
pub enum ScenarioFinished {
    /// The world could not be made, or the [`before`](crate::Cucumber::before) hook failed.
    BeforeHookFailed(Info),
    /// Every step passed.
    StepPassed,
    /// A step called [`skip`](crate::skip), or an [`assume`](crate::assume) was false.
    StepSkipped,
    /// A step failed. The first field, in which cucumber-rs has a regex's state, is `None`.
    StepFailed(Option<()>, Option<Location>, StepError),
}

/// Where a step is defined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    /// The Rust file.
    pub path: &'static str,
    /// The line of the attribute.
    pub line: u32,
    /// The column of the attribute.
    pub column: u32,
}

/// Why a step failed.
///
/// A scenario with an undefined or ambiguous step does not start, so a hook sees only `Panic`.
#[derive(Clone, Debug)]
pub enum StepError {
    /// No definition matches it.
    NotFound,
    /// Several definitions match it.
    AmbiguousMatch(String),
    /// It panicked, or returned an `Err`.
    Panic(Info),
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
