//! Gives a trial the snippets for its undefined steps, which the end of the run prints together.

use crate::cli::Project;
use crate::diagnostic::Problem;
use crate::plan::Case;
use crate::result::TrialResult;
use crate::step::{Registry, ValueCrates};

pub(super) fn add_snippets(
    trial: &mut TrialResult,
    case: &Case,
    registry: &Registry,
    project: &Project,
) {
    // A cucumber-rs suite skips an undefined step without reporting an error.
    #[cfg(feature = "__drop-in")]
    let is_skipped = case.unbound_step().is_some();
    #[cfg(not(feature = "__drop-in"))]
    let is_skipped = false;
    if trial.problems.is_empty() && !is_skipped {
        return;
    }
    let snippets = registry.snippets(case, ValueCrates::among(|name| project.depends_on(name)));
    let is_about_one = |problem: &&mut Problem| {
        let line = problem.excerpt.as_ref().map(|excerpt| excerpt.line);
        snippets.iter().any(|snippet| Some(snippet.line) == line)
    };
    let mut is_the_cause = is_skipped;
    for problem in trial.problems.iter_mut().filter(is_about_one) {
        problem.help.push("define it with the snippet that the end of the run prints".into());
        is_the_cause = true;
    }
    if is_the_cause {
        trial.snippets = snippets;
    }
}
