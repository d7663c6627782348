//! What `--strict` makes of a warning, in a run and in a merge alike.

use crate::diagnostic::Problem;

/// The name of the trial that fails with the warnings that belong to no other trial.
pub(crate) const WARNINGS_TRIAL: &str = "[warnings]";

/// Adds to a warning why it is shown as an error.
pub(crate) fn strictly(warning: Problem) -> Problem {
    warning.help("`--strict` makes this warning a failure")
}
