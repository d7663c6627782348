//! Warnings of what a run would lose in silence, and `--strict`, which makes them failures.

use std::collections::BTreeMap;

use super::discovery::Entry;
use crate::diagnostic::{Problem, nearest};
use crate::feature::Tag;
use crate::plan::Criteria;
use crate::result::{Status, TrialResult};
pub(super) use crate::result::{WARNINGS_TRIAL as TRIAL, strictly};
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

/// The tables and doc strings that their steps' functions never take.
pub(super) fn unused_arguments(scenario: &BoundScenario, registry: &Registry) -> Vec<Problem> {
    let mut warnings = Vec::new();
    for bound in &scenario.steps {
        let (step, Some(definition)) = (&bound.planned.step, bound.definition) else { continue };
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

/// `entries` are all of the suite's. `typed` are the criteria of the options, among `all`.
pub(super) fn of_criteria(entries: &[Entry], typed: &Criteria, all: &Criteria) -> Vec<Problem> {
    // What could not be read may hold any tag.
    if !all.is_set() || entries.iter().any(Entry::is_unreadable) {
        return Vec::new();
    }
    let cases = || entries.iter().filter_map(Entry::case);
    let tags = cases().flat_map(|case| case.headings()).flat_map(|heading| &heading.tags);
    let tags: BTreeMap<&str, &Tag> = tags.map(|tag| (tag.text.as_str(), tag)).collect();
    let is_left_empty = cases().all(|case| all.leaves_out(case).is_some());
    let mut warnings = Vec::new();
    for name in tag_names(all) {
        if tags.values().any(|tag| tag.answers_to(name)) {
            continue;
        }
        let nearest = nearest(name, tags.values().map(|tag| tag.name()));
        // A suite may well leave out a tag such as `@wip` that nothing has today.
        if nearest.is_some() || is_left_empty || tag_names(typed).contains(&name) {
            let help =
                nearest.map_or("check its spelling".into(), |it| format!("did you mean `@{it}`?"));
            warnings.push(Problem::new(format!("no scenario has the tag `@{name}`")).help(help));
        }
    }
    if let (true, Some(option)) = (is_left_empty, cases().find_map(|case| all.leaves_out(case))) {
        let warning = Problem::new(format!("the selection by {option} leaves no scenario to run"));
        warnings.push(warning.help("`--list --ignored` shows what it leaves out"));
    }
    warnings
}

fn tag_names(criteria: &Criteria) -> Vec<&str> {
    let lists = criteria.include_tags.iter().chain(&criteria.exclude_tags).flatten();
    let mut names: Vec<_> = lists.map(|name| name.trim_start_matches('@')).collect();
    names.extend(criteria.tags.iter().flat_map(|expression| expression.tag_names()));
    names.sort_unstable();
    names.dedup();
    names
}
