//! The text of one trial's result.

use super::page::{BOLD, GREEN, Page, RED, paint, plain, visible};
use super::property::{falsified, labelled_values};
use super::tree::{Tree, attempts};
use crate::diagnostic::Problem;
use crate::result::{Conclusion, Status, TestStepResult, Totals, TrialResult};

/// Returns the whole report. A verbose one has the time of each step.
pub(crate) fn report(trial: &TrialResult, is_verbose: bool) -> String {
    let mut page = Page::default();
    let scenario = trial.info.scenario.as_ref();
    scenario.iter().for_each(|scenario| page.headings(scenario));
    trial.set_up.iter().for_each(|hook| page.hook(hook));
    let tree = Tree {
        file: scenario.map_or("", |scenario| &scenario.shown_file),
        attempts: &trial.attempts,
        shows_notes: trial.status.is_failure() || trial.property.is_some(),
        shows_times: is_verbose && trial.property.is_none(),
    };
    match &trial.property {
        Some(property) => page.property(property, &tree),
        None => tree.write(&mut page),
    }
    trial.teardown.iter().for_each(|hook| page.hook(hook));
    page.errors(&trial.problems);
    if let Some(rerun) = &trial.rerun {
        page.gap();
        page.labelled(0, BOLD, "rerun", rerun);
    }
    page.finish()
}

/// Returns the report under the trial's name, as libtest prints a failure.
pub(crate) fn named_report(trial: &TrialResult, is_verbose: bool) -> String {
    format!("---- {} ----\n{}\n", visible(&trial.info.name), report(trial, is_verbose))
}

pub(crate) fn merged_totals(Totals { passed, failed, ignored, .. }: Totals) -> String {
    let verdict = if failed == 0 { paint(GREEN, "ok") } else { paint(RED, "FAILED") };
    format!("merged result: {verdict}. {passed} passed; {failed} failed; {ignored} ignored")
}

/// Returns what a property found, without the steps of its sample.
pub(crate) fn property_summary(trial: &TrialResult) -> String {
    let Some(property) = &trial.property else { return String::new() };
    let mut page = Page::default();
    let no_steps = Tree { file: "", attempts: &[], shows_notes: false, shows_times: false };
    page.property(property, &no_steps);
    page.gap();
    for column in &property.columns {
        page.labelled(0, BOLD, &format!("column {}", column.name), &column.generator);
    }
    page.finish()
}

/// Returns what is worth telling of a trial that did not fail, if anything is.
pub(crate) fn remark(trial: &TrialResult, is_verbose: bool) -> Option<String> {
    if let (Status::Skipped, Some(reason)) = (trial.status, trial.skip_at_run_time()) {
        // nextest shows such a trial as a pass, so under nextest only this line tells of the skip.
        return Some(format!("SKIPPED while it ran: {}", visible(reason)));
    }
    if trial.status != Status::Passed {
        return None;
    }
    if is_verbose && trial.info.scenario.is_some() {
        return Some(report(trial, is_verbose));
    }
    let Some(property) = &trial.property else { return attempts(&trial.attempts) };
    if let Conclusion::Falsified(found) = &property.conclusion {
        return Some(format!("{}, as expected", falsified(property, found)));
    }
    let mut page = Page::default();
    page.tally(0, property);
    Some(page.finish())
}

/// Returns why the trial failed, without its steps and without colours.
pub(crate) fn cause(trial: &TrialResult) -> String {
    let of_attempt = || trial.attempts.last()?.failed_steps().find_map(of_step);
    let of_run = match trial.property.as_ref().map(|it| (it, &it.conclusion)) {
        None => of_attempt(),
        Some((_, Conclusion::Passed)) => None,
        Some((property, Conclusion::Falsified(found))) => {
            let values = labelled_values(property, &found.minimal);
            Some(format!("{}\nMinimal counterexample: {values}", falsified(property, found)))
        }
        Some((_, Conclusion::Broken { explanation, .. })) => of_attempt().or(explanation.clone()),
        Some((_, Conclusion::Unsound(problems))) => problems.first().map(of_problem),
    };
    let cause = of_run.or_else(|| trial.problems.first().map(of_problem));
    let cause = cause.or_else(|| trial.set_up.iter().chain(&trial.teardown).find_map(of_step));
    plain(&cause.unwrap_or_default())
}

fn of_problem(problem: &Problem) -> String {
    match &problem.excerpt {
        Some(excerpt) => format!("{}:{}: {}", excerpt.file, excerpt.line, problem.message),
        None => problem.message.clone(),
    }
}

fn of_step(step: &TestStepResult) -> Option<String> {
    let message = &step.failure.as_ref()?.message;
    Some(step.hook().map_or_else(|| message.clone(), |hook| format!("{hook} failed: {message}")))
}
