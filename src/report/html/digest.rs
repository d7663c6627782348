//! The numbered list of failures under the verdict, each in a line or two.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::headline::Headline;
use super::markup::{Markup, counted, html, number};
use super::trial::ShownTrial;

/// Up to this many failures fit a laptop's screen one by one. More are grouped by their causes.
const MAX_UNGROUPED: usize = 8;
/// A larger group shows its first few failures and folds the rest, so that other causes show too.
const MAX_UNFOLDED: usize = 4;
const SHOWN_BEFORE_THE_FOLD: usize = 2;
const MAX_LISTED_IN_A_GROUP: usize = 200;
const MAX_GROUPS: usize = 200;

/// A trial that failed, and why.
type Failed<'a> = (&'a ShownTrial, &'a Headline);

pub(super) fn digest(trials: &[ShownTrial]) -> Markup {
    let failures: Vec<Failed> =
        trials.iter().filter_map(|trial| Some((trial, trial.headline.as_deref()?))).collect();
    if failures.is_empty() {
        return Markup::default();
    }
    let groups = match failures.len() {
        ..=MAX_UNGROUPED => failures.iter().map(|failure| vec![*failure]).collect(),
        _ => by_cause(&failures),
    };
    let mut lists = Markup::default();
    let mut next_number = 1;
    for run in groups[..groups.len().min(MAX_GROUPS)].chunk_by(|a, b| a.len() + b.len() == 2) {
        let members = run.concat();
        lists.push(match run {
            [group] if group.len() > 1 => self::group(group, next_number),
            _ => list(&members, next_number, None),
        });
        next_number += members.len();
    }
    html! {
        section #failures {
            h2 {
                "Failures"
                @if failures.len() > MAX_UNGROUPED {
                    " " small { @counted(groups.len() as u64, "cause") }
                }
            }
            @lists
            @unlisted(failures.len() + 1 - next_number)
        }
    }
}

/// Returns the groups, the largest first.
///
/// Failures have the same cause if their errors say the same, or if they were raised at the same
/// place and differ only in their numbers.
fn by_cause<'a>(failures: &[Failed<'a>]) -> Vec<Vec<Failed<'a>>> {
    let mut places_of_errors = HashMap::<&str, HashSet<_>>::new();
    for (_, headline) in failures {
        places_of_errors.entry(&headline.error).or_default().insert(&headline.place);
    }
    let mut groups: Vec<Vec<Failed>> = Vec::new();
    let mut group_of_cause = HashMap::new();
    for &failure @ (_, Headline { error, place, .. }) in failures {
        let cause = match places_of_errors[error.as_str()].len() {
            1 => (place.as_deref(), error.replace(|c: char| c.is_ascii_digit() || c == '-', "")),
            _ => (None, error.clone()),
        };
        let index = *group_of_cause.entry(cause).or_insert(groups.len());
        groups.resize_with(groups.len().max(index + 1), Vec::new);
        groups[index].push(failure);
    }
    groups.sort_by_key(|group| Reverse(group.len()));
    groups
}

fn group(members: &[Failed], first_number: usize) -> Markup {
    let error = &members[0].1.error;
    let listed = &members[..members.len().min(MAX_LISTED_IN_A_GROUP)];
    let unfolded = if listed.len() <= MAX_UNFOLDED { listed.len() } else { SHOWN_BEFORE_THE_FOLD };
    let (shown, folded) = listed.split_at(unfolded);
    let is_uniform = members.iter().all(|(_, headline)| headline.error == *error);
    let common = is_uniform.then_some(error.as_str());
    html! {
        div.cause {
            h3 {
                span.error[title = error] { @error }
                small {
                    @counted(members.len() as u64, "scenario")
                    @if !is_uniform { ", with differing numbers" }
                }
            }
            @list(shown, first_number, common)
            @if !folded.is_empty() {
                details {
                    summary { @number((members.len() - unfolded) as u64) " more with this cause" }
                    @list(folded, first_number + unfolded, common)
                    @unlisted(members.len() - listed.len())
                }
            }
        }
    }
}

/// `common_error` stands above the list, and is not repeated in it.
fn list(failures: &[Failed], first_number: usize, common_error: Option<&str>) -> Markup {
    let item = |&(trial, headline): &Failed| {
        let Headline { feature, step, error, what_matters, further_failures, .. } = headline;
        html! {
            li {
                div {
                    a[href = trial.link()] {
                        @if !feature.is_empty() { span { @feature " › " } }
                        @trial.title
                        @if *further_failures > 0 {
                            span { " · fails in " @{further_failures + 1} " ways" }
                        }
                    }
                    p {
                        @if let Some(step) = step { span.step[title = step] { @step } " " }
                        @if common_error != Some(error) { span.error[title = error] { @error } " " }
                        @if let Some(it) = what_matters { span.matters[title = it] { @it } }
                    }
                }
            }
        }
    };
    let items: Markup = failures.iter().map(item).collect();
    html! { ol[start = first_number] { @items } }
}

fn unlisted(count: usize) -> Markup {
    html! {
        @if count > 0 {
            p.unlisted { a[href = "#status=failed"] { "Show " @number(count as u64) " more" } }
        }
    }
}
