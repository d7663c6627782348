//! A scenario's steps, each marked passed, failed or skipped, with what it said.

use super::page::{BOLD, CYAN, DIM, GREEN, Page, RED, counted, paint, seconds, visible};
use crate::result::{Attachment, StepInfo, TestStepResult, TrialResult};
use crate::result::{AttemptResult, Failure, FailureKind, HeadingInfo, ScenarioInfo, Status};
use crate::text::one_line;

/// The indent of a step.
const STEP: usize = 4;
/// The text of an attachment is shown if it is within both of these. Any other is only named.
const MAX_SHOWN_BYTES: usize = 4096;
const MAX_SHOWN_LINES: usize = 40;

impl Page {
    /// Adds the feature, the rule and the scenario, each with its place.
    pub fn headings(&mut self, scenario: &ScenarioInfo) {
        let file = visible(&scenario.shown_file);
        let mut add = |indent, HeadingInfo { keyword, title, line }: &HeadingInfo| {
            let title = paint(BOLD, format!("{keyword}: {}", one_line(title)));
            self.add(indent, format!("{title}  {}", paint(DIM, format!("{file}:{line}"))));
        };
        add(0, &scenario.feature);
        scenario.rule.iter().for_each(|rule| add(2, rule));
        add(2, &scenario.heading);
    }

    /// Adds a hook, if it failed, logged or printed.
    pub fn hook(&mut self, result: &TestStepResult) {
        let Some(hook) = result.hook() else { return };
        if result.failure.is_some() || !result.logs.is_empty() || !result.output.is_empty() {
            self.add(
                STEP,
                match result.status {
                    Status::Skipped => paint(DIM, format!("- {hook} (skipped)")),
                    Status::Passed => paint(DIM, format!("✓ {hook}")),
                    _ => paint(RED, format!("✗ {hook}")),
                },
            );
            self.logs(STEP + 4, &result.logs);
            self.logs(STEP + 4, &result.output);
            result.failure.iter().for_each(|failure| self.failure(STEP + 4, failure));
        }
    }

    fn logs(&mut self, indent: usize, lines: &[String]) {
        for line in lines.iter().flat_map(|line| line.split('\n')) {
            self.add(indent, format!("{} {line}", paint(DIM, '│')));
        }
    }

    fn attachments(&mut self, indent: usize, label: &str, result: &TestStepResult) {
        for attachment in &result.attachments {
            let Attachment { name, media_type, bytes } = attachment;
            let size = counted(bytes.len() as u64, "byte");
            self.labelled(
                indent,
                CYAN,
                label,
                &one_line(&format!("{name} ({media_type}, {size})")),
            );
            let is_small = bytes.len() <= MAX_SHOWN_BYTES && !media_type.starts_with("image/");
            if let Some(text) = is_small.then(|| attachment.text()).flatten()
                && text.lines().count() <= MAX_SHOWN_LINES
            {
                self.logs(indent + 2, &text.lines().map(String::from).collect::<Vec<_>>());
            }
        }
    }

    fn failure(&mut self, indent: usize, failure: &Failure) {
        self.add(indent, failure.message.trim_end());
        if let Some(place) = &failure.place {
            self.add(indent, paint(DIM, format!("at {place}")));
        }
        if let Some(frames) = &failure.backtrace {
            self.add(indent, paint(DIM, "backtrace:"));
            self.add(indent, frames);
        }
    }
}

/// The steps of the attempt that decided, then how the others went.
pub(super) struct Tree<'a> {
    pub file: &'a str,
    pub attempts: &'a [AttemptResult],
    pub shows_notes: bool,
    pub shows_times: bool,
}

impl<'a> Tree<'a> {
    /// Makes a tree that shows notes, and no times.
    pub fn of(trial: &'a TrialResult) -> Self {
        let file = trial.info.scenario.as_ref().map_or("", |scenario| &scenario.shown_file);
        Self { file, attempts: &trial.attempts, shows_notes: true, shows_times: false }
    }

    pub fn write(&self, page: &mut Page) {
        self.attempts.last().into_iter().for_each(|last| self.attempt(page, last));
        if let Some(text) = attempts(self.attempts) {
            page.gap();
            page.add(STEP, text);
        }
    }

    /// Writes the hooks of a set-up or a teardown.
    pub fn hooks(&self, page: &mut Page, hooks: &[TestStepResult]) {
        for hook in hooks {
            if self.shows_notes {
                notes_of_hook(page, hook);
            }
            page.hook(hook);
        }
    }

    pub fn attempt(&self, page: &mut Page, attempt: &AttemptResult) {
        if self.shows_notes {
            attempt.steps.iter().for_each(|result| notes_of_hook(page, result));
        }
        let mut thread = None;
        for result in &attempt.steps {
            let Some(step) = result.step() else {
                page.hook(result);
                continue;
            };
            if let Some(number) = step.thread.filter(|_| step.thread != thread) {
                page.add(STEP, paint(BOLD, format!("thread {number}:")));
            }
            thread = step.thread;
            self.step(page, if thread.is_some() { STEP + 2 } else { STEP }, step, result);
        }
        for (caption, lines) in attempt.evidence() {
            page.gap();
            page.add(STEP, paint(DIM, format!("{caption}:")));
            page.logs(STEP + 4, lines);
        }
    }

    fn step(&self, page: &mut Page, indent: usize, step: &StepInfo, result: &TestStepResult) {
        let text = visible(&format!("{}{}", step.keyword, step.text)).replace('\n', "\\n");
        let mut line = match result.status {
            Status::Failed | Status::Error => {
                let place = format!("{}:{}", visible(self.file), step.line);
                format!("{}  {}", paint(RED, format!("✗ {text}")), paint(DIM, place))
            }
            Status::Passed => format!("{} {text}", paint(GREEN, '✓')),
            Status::Skipped => paint(DIM, format!("- {text} (skipped)")),
        };
        if let Some(timing) = result.timing.filter(|_| self.shows_times) {
            line.push_str(&paint(DIM, format!("  {}", seconds(timing.duration))));
        }
        page.add(indent, line);
        let indent = indent + 4;
        step.argument_lines().iter().for_each(|line| page.add(indent, visible(line)));
        if self.shows_notes {
            result.notes.iter().for_each(|note| page.labelled(indent, CYAN, "note", note));
            result.observations.iter().for_each(|seen| page.labelled(indent, CYAN, "saw", seen));
            page.attachments(indent, "attached", result);
        }
        page.logs(indent, &result.logs);
        page.logs(indent, &result.output);
        if let Some(failure) = &result.failure {
            page.failure(indent, failure);
            if failure.kind == FailureKind::Discarded {
                let help = "only a `@property` can discard values; change these, or use `assert!`";
                page.labelled(indent, BOLD, "help", help);
            }
        }
    }
}

fn notes_of_hook(page: &mut Page, result: &TestStepResult) {
    let Some(hook) = result.hook() else { return };
    for note in &result.notes {
        page.labelled(STEP, CYAN, &format!("note from {hook}"), note);
    }
    page.attachments(STEP, &format!("attached by {hook}"), result);
}

/// Returns how the attempts went, if there was more than one.
pub(crate) fn attempts(attempts: &[AttemptResult]) -> Option<String> {
    let (last, retried) = attempts.split_last().filter(|(last, _)| last.number > 1)?;
    let count = last.number;
    let mut text = match (last.status == Status::Passed, retried.is_empty()) {
        (true, true) => format!("passed all {count} attempts"),
        (true, false) => format!("passed on attempt {count}"),
        (false, true) => format!("failed on attempt {count}, after {} passed", count - 1),
        (false, false) => format!("failed all {count} attempts"),
    };
    for attempt in retried {
        let failure = attempt.failed_steps().find_map(|step| step.failure.as_ref());
        let summary = failure.map(Failure::summary).unwrap_or_default();
        text.push_str(&format!("\n  attempt {}: {}", attempt.number, one_line(&summary)));
    }
    Some(text)
}
