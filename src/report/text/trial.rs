//! Renders one trial's result as text, and the summary lines of a run.

use super::page::{BOLD, GREEN, Page, RED, paint, plain, visible};
use super::problem::warning;
use super::property::{falsified, labelled_values};
use super::tree::{Tree, attempts};
use crate::diagnostic::Problem;
use crate::result::{AttemptResult, Conclusion, Status, TestStepResult, Totals, TrialResult};

/// Returns the whole report. A verbose one has the time of each step.
pub(crate) fn report(trial: &TrialResult, is_verbose: bool) -> String {
    let shows_notes = trial.status.is_failure() || trial.property.is_some();
    let shows_times = is_verbose && trial.property.is_none();
    report_of(trial, &Tree { shows_notes, shows_times, ..Tree::of(trial) }).finish()
}

/// Returns the report for a report file. It includes warnings, and notes even if the trial passed.
pub(crate) fn report_with_all_evidence(trial: &TrialResult) -> String {
    let mut page = report_of(trial, &Tree::of(trial));
    for problem in &trial.warnings {
        page.gap();
        page.add(0, warning(problem));
    }
    page.finish()
}

fn report_of(trial: &TrialResult, tree: &Tree) -> Page {
    let mut page = Page::default();
    trial.info.scenario.iter().for_each(|scenario| page.headings(scenario));
    tree.hooks(&mut page, &trial.set_up);
    match &trial.property {
        Some(property) => page.property(property, tree),
        None => tree.write(&mut page),
    }
    tree.hooks(&mut page, &trial.teardown);
    page.errors(&trial.problems);
    if let Some(rerun) = &trial.rerun {
        page.gap();
        page.labelled(0, BOLD, "rerun", rerun);
    }
    page
}

/// Returns the steps of one of a trial's attempts.
pub(crate) fn attempt(attempt: &AttemptResult, trial: &TrialResult) -> String {
    let mut page = Page::default();
    Tree::of(trial).attempt(&mut page, attempt);
    page.finish()
}

/// Returns a failure as libtest prints one, and the messages file that it came from.
pub(crate) fn merged_failure(trial: &TrialResult, file: Option<&str>, is_verbose: bool) -> String {
    let from = file.map(|file| format!("{}: {}\n", paint(BOLD, "from"), visible(file)));
    let report = report(trial, is_verbose);
    format!("---- {} ----\n{report}\n{}", visible(&trial.info.name), from.unwrap_or_default())
}

/// Returns the summary line of a merged run. `left_out` is a subset of the ignored trials, and
/// `flaky` is a subset of the passed ones.
pub(crate) fn merged_totals(totals: Totals, left_out: usize, flaky: usize) -> String {
    let Totals { passed, failed, ignored, .. } = totals;
    let verdict = if failed == 0 { paint(GREEN, "ok") } else { paint(RED, "FAILED") };
    let mut line =
        format!("merged result: {verdict}. {passed} passed; {failed} failed; {ignored} ignored");
    if left_out > 0 {
        line += &format!(", of which {left_out} left out by tags in every shard");
    }
    if flaky > 0 {
        line += &format!("; {flaky} flaky");
    }
    line
}

/// Returns the line with which libtest ends a run, and the empty one after it.
#[cfg(feature = "__drop-in")]
pub(crate) fn total(totals: Totals, duration: std::time::Duration) -> String {
    let Totals { passed, failed, ignored, filtered_out } = totals;
    let verdict = if failed == 0 { paint(GREEN, "ok") } else { paint(RED, "FAILED") };
    format!(
        "test result: {verdict}. {passed} passed; {failed} failed; {ignored} ignored; 0 measured; \
         {filtered_out} filtered out; finished in {:.2}s\n",
        duration.as_secs_f64()
    )
}

/// Returns a line for each fact about a run, such as `browser: firefox`.
pub(crate) fn facts(facts: &[(&str, &str)]) -> String {
    let lines: Vec<_> = facts.iter().map(|(name, value)| format!("{name}: {value}")).collect();
    lines.join("\n")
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

/// Returns the text to print for a trial that did not fail, or `None` if there is nothing to add.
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
    let of_attempt = || cause_of_attempt(trial.attempts.last()?);
    let of_run = match trial.property.as_ref().map(|it| (it, &it.conclusion)) {
        None => of_attempt(),
        Some((_, Conclusion::Passed)) => None,
        Some((property, Conclusion::Falsified(found))) => {
            let values = labelled_values(property, &found.minimal);
            let opening =
                format!("{}\nMinimal counterexample: {values}", falsified(property, found));
            let error = of_attempt().or_else(|| found.explanation.clone());
            let sentence = found.what_matters.as_ref().map(|it| it.sentence.clone());
            Some(
                [Some(opening), error, sentence]
                    .into_iter()
                    .flatten()
                    .collect::<Vec<_>>()
                    .join("\n"),
            )
        }
        Some((_, Conclusion::Broken { explanation, .. })) => of_attempt().or(explanation.clone()),
        Some((_, Conclusion::Unsound(problems))) => problems.first().map(of_problem),
    };
    let cause = of_run.or_else(|| trial.problems.first().map(of_problem));
    let cause = cause.or_else(|| trial.set_up.iter().chain(&trial.teardown).find_map(of_step));
    plain(&cause.unwrap_or_default())
}

/// Returns the message of the first step or hook that failed in an attempt, without colours.
pub(crate) fn cause_of_attempt(attempt: &AttemptResult) -> Option<String> {
    attempt.failed_steps().find_map(of_step).map(|cause| plain(&cause))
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
