//! Warnings about a selection as a whole.

use std::collections::BTreeMap;

use super::entry::TrialEntry;
use crate::cli::Project;
use crate::diagnostic::{Problem, nearest};
use crate::feature::Tag;
use crate::plan::Criteria;

/// Warns of tags that no scenario has, and of criteria that leave nothing to run.
///
/// `entries` are all of the suite's. `all` are the criteria in force, of which `typed` are those
/// from the options.
pub(super) fn of_criteria(
    entries: &[TrialEntry],
    typed: &Criteria,
    all: &Criteria,
) -> Vec<Problem> {
    // What could not be read may hold any tag.
    if !all.is_set() || entries.iter().any(TrialEntry::is_unreadable) {
        return Vec::new();
    }
    let cases = || entries.iter().filter_map(TrialEntry::case);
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

/// Warns of the failure records that none of `entries`, which are all of the suite's, would replay.
pub(super) fn orphan_records(entries: &[TrialEntry], project: &Project) -> Vec<Problem> {
    // What could not be read may hold any scenario.
    if entries.iter().any(TrialEntry::is_unreadable) {
        return Vec::new();
    }
    let trials = entries.iter().filter_map(|entry| Some((entry.name.as_str(), entry.case()?)));
    project.store().orphans(&trials.collect::<Vec<_>>())
}
