//! All that one trial has to show. Its steps come first, and what only a developer needs is folded.

use super::attachments::Attachments;
use super::markup::{Markup, block, fold, html, to_copy};
use super::property;
use super::steps::{self, StepList};
use super::trial::Look;
use crate::report::text;
use crate::result::{AttemptResult, PickleStep, Status, TestStepResult, TrialResult};
use crate::text::shorten;

const MAX_BRIEF_CAUSE_LENGTH: usize = 100;

pub(super) fn full(trial: &TrialResult, attachments: &mut Attachments) -> Markup {
    let is_generated = trial.property.is_some();
    let mut list = StepList { planned: planned(trial), is_generated, attachments };
    let (last, earlier) = trial.attempts.split_last().unzip();
    let steps = match last.filter(|_| !trial.is_unrun()) {
        Some(attempt) => steps_of(trial, attempt, &mut list),
        None if is_generated => Markup::default(),
        None => steps::unrun(planned(trial), trial.status),
    };
    // A failed set-up is why the steps did not run. One that passed must not push them down.
    let set_up = list.show(trial.set_up.iter());
    let has_set_up_failed = trial.set_up.iter().any(|hook| hook.failure.is_some());
    let (above, below) =
        if has_set_up_failed { (set_up, Markup::default()) } else { (Markup::default(), set_up) };

    let mut panel = reason_to_skip(trial);
    panel.push(above);
    panel.push(match &trial.property {
        Some(result) => property::findings(result, steps),
        None => steps,
    });
    panel.push(block(Some("error"), &text::errors(&trial.problems)));
    for attempt in earlier.unwrap_or_default() {
        let look = Look::of(attempt.status);
        let steps = steps_of(trial, attempt, &mut list);
        panel.push(html! {
            details.fold.{look.class()} {
                summary.ui { "Attempt " @attempt.number " " span.badge { @look.word() } }
                div.panel { @steps }
            }
        });
    }
    panel.push(below);
    panel.push(list.show(trial.teardown.iter()));
    for warning in &trial.warnings {
        panel.push(block(Some("warning"), &text::warning(warning)));
    }
    let mut to_repeat = to_copy("Run it again", trial.rerun.as_deref().unwrap_or_default());
    to_repeat.push(trial.property.iter().map(property::regressions).collect());
    panel.push(fold("How to repeat it", to_repeat));
    html! { div.panel { @panel } }
}

/// For a large run, shows the steps as text, and the start of a failure's cause.
pub(super) fn brief(trial: &TrialResult) -> Markup {
    let mut panel = match trial.attempts.last().filter(|_| !trial.is_unrun()) {
        Some(attempt) => {
            let shown = attempt.steps.iter().filter(|result| is_shown(trial, result));
            steps::as_text(shown.filter_map(|result| Some((result.step()?, remark(result)))))
        }
        None => steps::as_text(planned(trial).iter().map(|planned| (&planned.step, None))),
    };
    if trial.status.is_failure() {
        panel.push(block(Some("error"), &shorten(&text::cause(trial), MAX_BRIEF_CAUSE_LENGTH)));
    }
    panel.push(block(None, trial.reason_to_skip.as_deref().unwrap_or_default()));
    panel
}

fn remark(result: &TestStepResult) -> Option<String> {
    match result.status {
        Status::Passed => steps::step_time(result),
        other => Some(Look::of(other).class().into()),
    }
}

fn reason_to_skip(trial: &TrialResult) -> Markup {
    let reason = trial.reason_to_skip.as_ref().filter(|_| trial.attempts.is_empty());
    html! { @if let Some(reason) = reason { p.label { span.ui { "Not run: " } @reason } } }
}

fn planned(trial: &TrialResult) -> &[PickleStep] {
    trial.info.pickle.as_ref().map_or(&[], |pickle| &pickle.steps)
}

fn steps_of(trial: &TrialResult, attempt: &AttemptResult, list: &mut StepList) -> Markup {
    let mut steps = list.show(attempt.steps.iter().filter(|result| is_shown(trial, result)));
    for (caption, lines) in attempt.evidence() {
        steps.push(fold(caption, block(Some("log"), &lines.join("\n"))));
    }
    steps
}

/// A background stands once above its scenarios, so a pass does not repeat it.
fn is_shown(trial: &TrialResult, result: &TestStepResult) -> bool {
    let scenario = trial.info.pickle.as_ref().map_or(0, |pickle| pickle.position.scenario);
    let is_background = result.step().is_some_and(|step| step.line < scenario);
    !is_background || result.is_notable() || trial.status.is_failure()
}
