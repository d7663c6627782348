//! All that one trial has to show.

use super::attachments::Attachments;
use super::entry::Look;
use super::markup::{Markup, block, html, time, to_copy};
use super::{property, steps};
use crate::report::text;
use crate::result::{AttemptResult, PickleStep, Status, TestStepResult, TrialResult};
use crate::text::shorten;

const MAX_BRIEF_CAUSE_LENGTH: usize = 100;

pub(super) fn full(trial: &TrialResult, attachments: &mut Attachments) -> Markup {
    let mut panel = reason_to_skip(trial);
    if let Some(found) = &trial.property {
        panel.push(property::findings(found, !trial.is_unrun()));
    }
    let (last, earlier) = trial.attempts.split_last().unzip();
    for attempt in earlier.unwrap_or_default() {
        let look = Look::of(attempt.status);
        let steps = steps_of(trial, attempt, attachments);
        panel.push(html! {
            details.attempt.{look.class()} {
                summary { span { "Attempt " @attempt.number } em { @look.word() } }
                div.panel { @steps }
            }
        });
    }
    panel.push(steps::as_run(trial.set_up.iter(), &[], attachments));
    let number = last.map_or(1, |attempt| attempt.number);
    panel.push(html! { @if number > 1 { p.label { "Attempt " @number } } });
    match last.filter(|_| !trial.is_unrun()) {
        Some(attempt) => panel.push(steps_of(trial, attempt, attachments)),
        None if trial.property.is_some() => {}
        None => panel.push(steps::unrun(planned(trial), trial.status)),
    }
    panel.push(steps::as_run(trial.teardown.iter(), &[], attachments));
    if let Some(found) = &trial.property {
        panel.push(property::conclusion(found));
    }
    panel.push(block(Some("error"), &text::errors(&trial.problems)));
    trial.warnings.iter().for_each(|warning| panel.push(block(None, &text::warning(warning))));
    panel.push(to_copy("Run it again", trial.rerun.as_deref().unwrap_or_default()));
    html! { div.panel { @panel } }
}

/// For a large run: the steps as text, and the start of a failure's cause.
pub(super) fn brief(trial: &TrialResult) -> Markup {
    let mut panel = match trial.attempts.last().filter(|_| !trial.is_unrun()) {
        Some(attempt) => {
            let shown = attempt.steps.iter().filter(|result| is_shown(trial, result));
            steps::as_text(shown.filter_map(|result| Some((result.step()?, remark(result)))))
        }
        None => steps::as_text(planned(trial).iter().map(|planned| (&planned.step, None))),
    };
    let cause =
        trial.status.is_failure().then(|| shorten(&text::cause(trial), MAX_BRIEF_CAUSE_LENGTH));
    panel.push(block(Some("error"), &cause.unwrap_or_default()));
    panel.push(block(None, trial.reason_to_skip.as_deref().unwrap_or_default()));
    panel
}

fn remark(result: &TestStepResult) -> Option<String> {
    match result.status {
        Status::Passed => {
            result.timing.map(|it| it.duration).filter(|it| it.as_millis() > 0).map(time)
        }
        other => Some(Look::of(other).class().into()),
    }
}

fn reason_to_skip(trial: &TrialResult) -> Markup {
    let reason = trial.reason_to_skip.as_ref().filter(|_| trial.attempts.is_empty());
    html! { @if let Some(reason) = reason { p.label { "Not run: " @reason } } }
}

fn planned(trial: &TrialResult) -> &[PickleStep] {
    trial.info.pickle.as_ref().map_or(&[], |pickle| &pickle.steps)
}

fn steps_of(trial: &TrialResult, attempt: &AttemptResult, attachments: &mut Attachments) -> Markup {
    let shown = attempt.steps.iter().filter(|result| is_shown(trial, result));
    let mut steps = steps::as_run(shown, planned(trial), attachments);
    attempt.evidence().for_each(|(caption, lines)| steps.push(steps::log(caption, lines)));
    steps
}

/// A background stands once above its scenarios, so a pass does not repeat it.
fn is_shown(trial: &TrialResult, result: &TestStepResult) -> bool {
    let scenario = trial.info.pickle.as_ref().map_or(0, |pickle| pickle.position.scenario);
    let is_background = result.step().is_some_and(|step| step.line < scenario);
    !is_background || result.is_notable() || trial.status.is_failure()
}
