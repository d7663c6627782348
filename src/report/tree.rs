//! A scenario's steps, each marked passed, failed or skipped, with what it said.

use std::backtrace::Backtrace;
use std::ops::Range;

use super::page::{BOLD, CYAN, DIM, GREEN, Page, RED, paint, seconds, visible};
use super::paste::step_argument_lines;
use crate::feature::Heading;
use crate::plan::{Case, one_line};
use crate::run::{BoundScenario, Cause, Failure, Fault, Position, Run, Script, Stage};

const STEP: usize = 4;

impl Page {
    /// The feature, rule and scenario, each with its place.
    pub fn headings(&mut self, case: &Case) {
        let file = visible(&case.document.source.shown);
        let mut add = |indent, heading: &Heading, title: &str, line| {
            let title = paint(BOLD, format!("{}: {}", heading.keyword, one_line(title)));
            self.add(indent, format!("{title}  {}", paint(DIM, format!("{file}:{line}"))));
        };
        let feature = &case.document.feature;
        add(0, feature, &feature.title, feature.line);
        if let Some(rule) = case.rule().map(|rule| &rule.heading) {
            add(2, rule, &rule.title, rule.line);
        }
        add(2, &case.scenario().heading, &case.label(""), case.line());
    }

    /// A failure of something that is not a step.
    pub fn outside_failure(&mut self, Failure { stage, fault }: &Failure) {
        self.add(STEP, paint(RED, format!("✗ {}", describe(*stage))));
        self.fault(STEP + 4, fault);
    }

    fn fault(&mut self, indent: usize, fault: &Fault) {
        self.add(indent, fault.message.trim_end());
        if let Some(place) = &fault.place {
            self.add(indent, paint(DIM, format!("at {place}")));
        }
        let frames = fault.backtrace.as_deref().map(users_frames).unwrap_or_default();
        if !frames.is_empty() {
            self.add(indent, paint(DIM, "backtrace:"));
            self.add(indent, frames);
        }
    }
}

pub(super) fn describe(stage: Stage) -> String {
    match stage {
        Stage::World => "the world factory".into(),
        Stage::Step(_) => "a step".into(),
        Stage::Hook(kind, place) => format!("the {kind} at {place}"),
        Stage::WorldDrop => "dropping the world".into(),
    }
}

/// The frames between the panic and the runner; all of them for `RUST_BACKTRACE=full`.
fn users_frames(backtrace: &Backtrace) -> String {
    let text = backtrace.to_string();
    let lines: Vec<_> = text.lines().collect();
    if std::env::var_os("RUST_BACKTRACE").is_some_and(|style| style == "full") {
        return lines.join("\n");
    }
    let is_frame = |line: &&str| !line.trim_start().starts_with("at ");
    let of = |names: &[&str], line: &&str| {
        is_frame(line) && names.iter().any(|name| line.contains(name))
    };
    let panicking = ["rust_begin_unwind", "core::panicking::", "panicking::begin_panic"];
    let lines = lines.into_iter().skip_while(|line| !of(&panicking, line));
    let lines = lines.skip_while(|line| !is_frame(line) || of(&panicking, line));
    lines.take_while(|line| !of(&["gherkin_trials::"], line)).collect::<Vec<_>>().join("\n")
}

/// One run of a script.
pub(super) struct Tree<'a> {
    pub program: &'a BoundScenario,
    pub script: &'a Script,
    pub run: &'a Run,
    pub shows_notes: bool,
}

impl Tree<'_> {
    pub fn write(&self, page: &mut Page) {
        let trace = &self.run.trace;
        let outside = trace.failure.as_deref().filter(|it| !matches!(it.stage, Stage::Step(_)));
        self.notes_outside_steps(page);
        if let (Some(failure), None) = (outside, trace.reached) {
            page.outside_failure(failure);
        }
        let end = self.script.groups.len();
        let raced = self.script.race.as_ref().map_or(end..end, |race| race.groups());
        self.groups(page, STEP, 0..raced.start);
        for (index, lane) in self.script.race.iter().flat_map(|race| &race.lanes).enumerate() {
            page.add(STEP, paint(BOLD, format!("thread {}:", index + 1)));
            self.groups(page, STEP + 2, lane.clone());
        }
        self.groups(page, STEP, raced.end..end);
        let late = outside.filter(|_| trace.reached.is_some());
        late.into_iter().chain(&trace.later_failures).for_each(|it| page.outside_failure(it));
        self.attempts(page);
    }

    fn notes_outside_steps(&self, page: &mut Page) {
        for (stage, note) in self.run.trace.notes.iter().filter(|_| self.shows_notes) {
            if !matches!(stage, Stage::Step(_)) {
                page.labelled(STEP, CYAN, &format!("note from {}", describe(*stage)), note);
            }
        }
    }

    fn groups(&self, page: &mut Page, indent: usize, groups: Range<usize>) {
        let skipped = &self.run.trace.skipped_groups;
        for position in self.script.positions(groups).filter(|at| !skipped.contains(&at.group)) {
            self.step(page, indent, position);
        }
    }

    fn step(&self, page: &mut Page, indent: usize, position: Position) {
        let (trace, stage) = (&self.run.trace, Stage::Step(position));
        let bound = &self.program.steps[self.script.step_at(position)];
        let step = bound.filled(&self.program.columns, &self.script.groups[position.group].values);
        let text = visible(&format!("{}{}", step.spelling, step.text)).replace('\n', "\\n");
        let failure = trace.failure.as_deref().filter(|failure| failure.stage == stage);
        let mut line = match failure {
            Some(_) => {
                let place =
                    format!("{}:{}", visible(&self.program.document.source.shown), step.line);
                format!("{}  {}", paint(RED, format!("✗ {text}")), paint(DIM, place))
            }
            None if self.has_run(position) => format!("{} {text}", paint(GREEN, '✓')),
            None => paint(DIM, format!("- {text} (skipped)")),
        };
        if let Some((_, time)) = trace.times.iter().find(|(at, _)| *at == position) {
            line.push_str(&paint(DIM, format!("  {}", seconds(*time))));
        }
        page.add(indent, line);
        step_argument_lines(&step).iter().for_each(|line| page.add(indent + 4, visible(line)));
        for (label, said) in [("note", &trace.notes), ("saw", &trace.observations)] {
            for (_, text) in said.iter().filter(|(at, _)| self.shows_notes && *at == stage) {
                page.labelled(indent + 4, CYAN, label, text);
            }
        }
        if let Some(Failure { fault, .. }) = failure {
            page.fault(indent + 4, fault);
            if fault.cause == Cause::Discarded {
                let help = "only a `@property` can discard values; change these, or use `assert!`";
                page.labelled(indent + 4, BOLD, "help", help);
            }
        }
    }

    fn has_run(&self, position: Position) -> bool {
        let trace = &self.run.trace;
        match &self.script.race {
            Some(race) if race.groups().contains(&position.group) => {
                trace.raced.contains(&position)
            }
            _ => Some(position) <= trace.reached,
        }
    }

    fn attempts(&self, page: &mut Page) {
        if self.run.attempts > 1 {
            page.gap();
            page.add(STEP, attempts(self.run));
        }
    }
}

/// How the attempts of a retried run went.
pub(super) fn attempts(run: &Run) -> String {
    let count = run.attempts;
    let mut text = match (run.trace.is_pass(), run.retried.is_empty()) {
        (true, true) => format!("passed all {count} attempts"),
        (true, false) => format!("passed on attempt {count}"),
        (false, true) => format!("failed on attempt {count}, after {} passed", count - 1),
        (false, false) => format!("failed all {count} attempts"),
    };
    for (index, failure) in run.retried.iter().enumerate() {
        text.push_str(&format!(
            "\n  attempt {}: {}",
            index + 1,
            one_line(&failure.fault.summary())
        ));
    }
    text
}
