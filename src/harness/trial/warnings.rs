//! Warnings about one trial, and `--strict`, which makes them failures.

use crate::diagnostic::Problem;
use crate::result::{Status, TrialResult, strictly};
use crate::run::BoundScenario;
use crate::step::Registry;

pub(super) fn apply_strict(trial: &mut TrialResult) {
    if !trial.warnings.is_empty() {
        trial.spoil();
        trial.problems.extend(trial.warnings.drain(..).map(strictly));
    }
    if let (Status::Skipped, Some(reason)) = (trial.status, trial.skip_at_run_time()) {
        let problem = Problem::new(format!("the trial was skipped while it ran: {reason}"))
            .help("`--strict` makes that a failure; `.ignore_if` decides before the run");
        trial.reason_to_skip = None;
        trial.reject([problem]);
    }
}

/// Warns of each table and doc string that its step's function does not take.
pub(super) fn unused_arguments(scenario: &BoundScenario, registry: &Registry) -> Vec<Problem> {
    let mut warnings = Vec::new();
    for bound in &scenario.steps {
        let step = &bound.planned.step;
        let Some(definition) = bound.definition else { continue };
        if step.table.is_empty() && step.doc.is_none() {
            continue;
        }
        let definition = &registry.definitions[definition];
        let table = step.table.first().filter(|_| !definition.takes_table());
        let doc = step.doc.as_ref().filter(|_| !definition.takes_doc_string());
        let table = table.map(|row| (row.line, "table", "`Table` or `Rows<T>`"));
        let doc = doc.map(|doc| (doc.line, "doc string", "`DocString`"));
        for (line, what, types) in table.into_iter().chain(doc) {
            let types = match scenario.document.source.conventions.passes_whole_steps {
                false => types,
                true => "`step: &gherkin::Step`",
            };
            let message =
                format!("nothing reads this {what}, since its step's function takes none");
            let help =
                format!("move it under the step that it is for, or take {types} in {definition}");
            warnings.push(scenario.document.source.problem(line, message).help(help));
        }
    }
    warnings
}
