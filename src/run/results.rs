//! Turns the traces of a run into result data.

use super::script::{BoundScenario, Position, Script};
use super::trace::{Run, Stage, Trace};
use crate::result::{AttemptResult, HookKind, Status, StepInfo, TestStep, TestStepResult};
use crate::step::broken_json;

impl Run {
    pub fn results(&self, scenario: &BoundScenario, script: &Script) -> Vec<AttemptResult> {
        let attempts = self.retried.iter().zip(1..).chain([(&self.trace, self.attempts)]);
        let result = |(trace, number): (&Trace, u32)| AttemptResult {
            outside_logs: trace.logs.iter().flat_map(|logs| logs.outside.shown()).collect(),
            outside_output: trace.output.iter().flat_map(|it| it.outside.shown()).collect(),
            world: trace.world.clone(),
            ..AttemptResult::new(number, trace.status(), test_steps(trace, scenario, script))
        };
        attempts.map(result).collect()
    }
}

fn test_steps(trace: &Trace, scenario: &BoundScenario, script: &Script) -> Vec<TestStepResult> {
    let positions = script.positions(0..script.groups.len());
    let positions = positions.filter(|at| !trace.skipped_groups.contains(&at.group));
    let steps = positions.map(|at| (at, step(at, trace, scenario, script)));
    let mut results = StageResults { steps: steps.collect(), hooks: Vec::new() };
    results.fill(trace);
    results.hooks.sort_by_key(|(_, entry)| entry.hook().map(|hook| hook.kind));
    let ran_first = |(stage, _): &(Stage, TestStepResult)| match stage {
        Stage::Hook(HookKind::BeforeStep, _) => trace.reached.is_none(),
        Stage::Hook(kind, _) => *kind < HookKind::BeforeStep,
        Stage::Step(_) => false,
    };
    let (before, after): (Vec<_>, Vec<_>) = results.hooks.into_iter().partition(ran_first);
    let mut all: Vec<_> = before.into_iter().map(|(_, hook)| hook).collect();
    all.extend(results.steps.into_iter().map(|(_, step)| step));
    all.extend(after.into_iter().map(|(_, hook)| hook));
    all
}

/// Returns the results of a trace that has only hooks.
pub(super) fn hooks(trace: &Trace) -> Vec<TestStepResult> {
    let mut results = StageResults { steps: Vec::new(), hooks: Vec::new() };
    results.fill(trace);
    results.hooks.into_iter().map(|(_, hook)| hook).collect()
}

fn step(at: Position, trace: &Trace, scenario: &BoundScenario, script: &Script) -> TestStepResult {
    let bound = &scenario.steps[script.step_at(at)];
    let filled = match trace.referred.get(&at) {
        Some(values) => bound.filled_with(&scenario.columns, values),
        None => bound.filled(&scenario.columns, &script.groups[at.group].values),
    };
    let mut lanes = script.race.iter().flat_map(|race| &race.lanes);
    let lane = lanes.position(|lane| lane.contains(&at.group));
    let has_run = match lane {
        Some(_) => trace.raced.contains(&at),
        None => Some(at) <= trace.reached,
    };
    let info = StepInfo { thread: lane.map(|lane| lane + 1), ..StepInfo::of(&filled) };
    let status = if has_run { Status::Passed } else { Status::Skipped };
    let mut result = TestStepResult::new(TestStep::Step(info), status);
    if has_run && trace.failure.is_some() && !bound.uses.is_empty() {
        let values = &script.groups[at.group].values;
        result.notes.extend(broken_json(&bound.planned.step, &scenario.columns, values));
    }
    result
}

/// A result for each step and hook of one trace.
struct StageResults {
    /// The steps are in the order of their positions.
    steps: Vec<(Position, TestStepResult)>,
    hooks: Vec<(Stage, TestStepResult)>,
}

impl StageResults {
    fn fill(&mut self, trace: &Trace) {
        for (stage, timing) in &trace.calls {
            self.edit(*stage, |entry| entry.timing = Some(*timing));
        }
        for (stage, failure) in trace.failure.as_deref().into_iter().chain(&trace.later_failures) {
            // Clean-ups that a loop defers share their stage, and each may fail.
            let has_failed =
                |(known, it): &(Stage, TestStepResult)| known == stage && it.failure.is_some();
            if self.hooks.iter().any(has_failed) {
                self.add_hook(*stage);
            }
            self.edit(*stage, |entry| entry.fail(failure.clone()));
        }
        for (stage, note) in &trace.notes {
            self.edit(*stage, |entry| entry.notes.push(note.clone()));
        }
        for (stage, attachment) in &trace.attachments {
            self.edit(*stage, |entry| entry.attachments.push(attachment.clone()));
        }
        for (stage, lines) in trace.logs.iter().flat_map(|logs| &logs.of_stages) {
            self.edit(*stage, |entry| entry.logs = lines.shown());
        }
        for (stage, lines) in trace.output.iter().flat_map(|output| &output.of_stages) {
            self.edit(*stage, |entry| entry.output = lines.shown());
        }
        for (stage, seen) in &trace.observations {
            self.edit(*stage, |entry| entry.observations.push(seen.clone()));
        }
    }

    fn add_hook(&mut self, stage: Stage) {
        let entry = |hook| (stage, TestStepResult::new(TestStep::Hook(hook), Status::Passed));
        self.hooks.extend(stage.hook().map(entry));
    }

    /// Does nothing for a step of a command that was skipped.
    fn edit(&mut self, stage: Stage, edit: impl FnOnce(&mut TestStepResult)) {
        if let Some(position) = stage.position() {
            if let Ok(index) = self.steps.binary_search_by_key(&position, |(at, _)| *at) {
                edit(&mut self.steps[index].1);
            }
            return;
        }
        if !self.hooks.iter().any(|(known, _)| *known == stage) {
            self.add_hook(stage);
        }
        if let Some((_, entry)) = self.hooks.iter_mut().rfind(|(known, _)| *known == stage) {
            edit(entry);
        }
    }
}
