//! Defines the inputs and the result of a search.

use std::path::PathBuf;

use crate::diagnostic::Problem;
use crate::property::Verdict;
use crate::result::TrialResult;

/// The test target of which an instrumented copy is built.
pub(crate) struct TestTarget {
    pub package: PathBuf,
    /// Its name in the manifest.
    pub name: String,
    /// A command that fuzzes it, for the help of an error.
    pub fuzz_command: String,
}

/// Holds the constraints on the search of one property.
pub(crate) struct SearchTerms<'a> {
    /// The scenario is `@serial` or `@exclusive`, so it gets one worker.
    pub runs_alone: bool,
    /// The scenario has a timeout, by which its workers notice a hang themselves.
    pub has_timeout: bool,
    /// Prints a line of progress.
    pub print: &'a dyn Fn(&str),
}

pub(crate) enum SearchEnd {
    /// A worker ran the trial to its end, with this result.
    Reported(Box<TrialResult>),
    /// A sample ended or hung its worker, so the supervisor has judged it.
    Crashed(Box<Verdict>),
    /// The search could not be made.
    Failed(Problem),
}
