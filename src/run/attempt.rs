//! One attempt: a fresh world, its hooks, its steps and its teardown.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

use super::attempt_state::AttemptState;
use super::executor::drive;
use super::metadata::{Outcome, Step};
use super::panic::{catch, catch_own, interruption};
use super::race::run_race;
use super::references::fill_references;
use super::runner::Runner;
use super::script::{Position, Script, StepGroup};
use super::trace::{FailureAt, Stage};
use crate::feature::TagExpression;
use crate::interrupt;
use crate::result::{Failure, FailureKind, Status};
use crate::step::{CallError, Resolved, World};
use crate::text::shorten;

/// Says whether the attempt goes on, or else what ended it and where.
pub(super) type Progress = Result<(), FailureAt>;

type StepCall<'a> = &'a mut dyn FnMut(&Resolved) -> Result<(), CallError>;

/// A longer text of a world is cut.
const MAX_WORLD_LENGTH: usize = 20_000;

#[derive(Clone, Copy)]
pub(super) struct Attempt<'a> {
    pub runner: &'a Runner,
    pub script: &'a Script,
    pub state: &'a Arc<AttemptState>,
}

impl Attempt<'_> {
    pub fn perform(self) {
        let engine = &self.runner.engine;
        let mut world = None;
        let mut progress = check_interrupt(Stage::WORLD_FACTORY);
        if progress.is_ok() {
            progress = self.state.call_hook(Stage::WORLD_FACTORY, &mut || {
                world = Some((engine.world)(&self.runner.scenario)?);
                Ok(())
            });
        }
        let is_set_up = progress.is_ok();
        if let (true, Some(world)) = (is_set_up, world.as_deref_mut()) {
            match catch_own(|| self.run_steps(world)) {
                Ok(ended) => progress = ended,
                Err(failure) => self.state.fail_at_latest_call(failure),
            }
        }
        if let (Err(failed), Some(world)) = (&progress, world.as_deref()) {
            self.show_world(world, &failed.1);
        }
        let (is_abandoned, has_deferred) = {
            let mut record = self.state.lock();
            if let Err(failure) = progress {
                record.fail(failure);
            }
            record.is_tearing_down = true;
            (record.is_abandoned, !record.deferred.is_empty())
        };
        // The fixtures that the hooks of an abandoned attempt would use may be gone.
        if let (true, Some(world)) = (is_set_up && !is_abandoned, world.as_deref_mut()) {
            self.after_hooks(world);
        }
        // Every sample comes this way, and most have nothing to clean up. A hook may have deferred.
        if has_deferred || !engine.hooks.after_scenario.is_empty() {
            self.state.clean_up();
        }
        if engine.world_needs_drop {
            self.state.call_teardown(Stage::WORLD_DROP, &mut || {
                world = None;
                Ok(())
            });
        }
    }

    /// Keeps the text of the world as the failure left it, before any after-hook changes it.
    fn show_world(&self, world: &World, failure: &Failure) {
        let Some(show) = self.runner.engine.show_world.filter(|_| failure.is_of_the_code()) else {
            return;
        };
        let text = catch(false, || Ok(show(world)))
            .unwrap_or_else(|panic| format!("its `Debug` panicked: {}", panic.summary()));
        self.state.lock().trace.world = Some(shorten(&text, MAX_WORLD_LENGTH));
    }

    fn applies(&self, tags: &Option<TagExpression>) -> bool {
        tags.as_ref().is_none_or(|tags| tags.matches(&self.runner.scenario.case.tags()))
    }

    fn before_hooks(&self, world: &mut World) -> Progress {
        for hook in &self.runner.engine.hooks.before_scenario {
            if self.applies(&hook.tags) {
                self.state
                    .call_hook(hook.stage, &mut || (hook.function)(world, &self.runner.scenario))?;
            }
        }
        Ok(())
    }

    fn after_hooks(&self, world: &mut World) {
        let hooks = &self.runner.engine.hooks.after_scenario;
        if hooks.is_empty() {
            return;
        }
        let outcome = outcome(self.state.lock().trace.failure.as_deref());
        for hook in hooks.iter().rev().filter(|hook| self.applies(&hook.tags)) {
            let scenario = &self.runner.scenario;
            self.state
                .call_teardown(hook.stage, &mut || (hook.function)(world, scenario, &outcome));
        }
    }

    fn run_steps(&self, world: &mut World) -> Progress {
        if !self.runner.engine.hooks.before_scenario.is_empty() {
            self.before_hooks(world)?;
        }
        let end = self.script.groups.len();
        let Some(race) = &self.script.race else { return self.groups(0..end, world) };
        self.groups(0..race.groups().start, world)?;
        run_race(self, race, world)?;
        self.groups(race.groups().end..end, world)
    }

    fn groups(&self, groups: Range<usize>, world: &mut World) -> Progress {
        for group in groups {
            let StepGroup { steps, picks, .. } = &self.script.groups[group];
            if !picks.is_empty() && !self.pick(group) {
                continue;
            }
            for step in 0..steps.len() {
                let position = Position { group, step };
                match self.step(position, world) {
                    Ok(()) => {}
                    Err(failure) if self.skips_command(&failure) => break,
                    Err(failure) => return Err(failure),
                }
            }
        }
        Ok(())
    }

    /// Takes a command's values from the pools. If a pool is empty, this skips the command and
    /// returns `false`.
    pub fn pick(&self, group: usize) -> bool {
        let mut record = self.state.lock();
        let columns = &self.runner.bound.columns;
        let Some(picked) = record.trace.pools.fill(group, &self.script.groups[group], columns)
        else {
            record.skip(group);
            return false;
        };
        record.trace.picked.insert(group, picked);
        true
    }

    fn values(&self, index: usize) -> Cow<'_, [String]> {
        let group = &self.script.groups[index];
        if !group.picks.is_empty()
            && let Some(picked) = self.state.lock().trace.picked.get(&index)
        {
            return Cow::Owned(picked.values.clone());
        }
        Cow::Borrowed(&group.values)
    }

    /// Says whether `failure` is only a false precondition, and if so skips its command.
    pub fn skips_command(&self, (stage, failure): &(Stage, Failure)) -> bool {
        let Stage::Step(Position { group, step: 0 }) = *stage else { return false };
        let skips =
            self.script.groups[group].command.is_some() && failure.kind == FailureKind::Discarded;
        if skips {
            self.state.lock().skip(group);
        }
        skips
    }

    /// Runs a step between its hooks.
    fn step(&self, position: Position, world: &mut World) -> Progress {
        let hooks = &self.runner.engine.hooks;
        if hooks.before_step.is_empty() && hooks.after_step.is_empty() {
            return self.call_step(position, &mut |resolved| resolved.call(world, drive));
        }
        let step = self.describe(position);
        self.state.lock().step_of_hook = Some(Stage::Step(position));
        let mut before = hooks.before_step.iter();
        let mut progress = before
            .try_for_each(|hook| {
                self.state.call_hook(hook.stage, &mut || (hook.function)(world, &step))
            })
            .and_then(|()| self.call_step(position, &mut |resolved| resolved.call(world, drive)));
        let outcome = outcome(progress.as_ref().err().map(|failure| &**failure));
        for hook in hooks.after_step.iter().rev() {
            let call = &mut || (hook.function)(world, &step, &outcome);
            match progress {
                Ok(()) => progress = self.state.call_hook(hook.stage, call),
                Err(_) if self.state.lock().is_abandoned => {}
                Err(_) => self.state.call_teardown(hook.stage, call),
            }
        }
        self.state.lock().step_of_hook = None;
        progress
    }

    /// Calls a step without its hooks, and tells the observer if there is one.
    pub fn call_step(&self, position: Position, call: StepCall) -> Progress {
        check_interrupt(Stage::Step(position))?;
        let Some(observer) = &self.runner.observer else {
            return self.resolve_and_call(position, call);
        };
        let step = self.describe(position);
        observer.started(&step);
        let started = Instant::now();
        let progress = self.resolve_and_call(position, call);
        let status = progress.as_ref().map_or_else(|it| it.1.status(true), |()| Status::Passed);
        observer.ended(&step, status, started.elapsed());
        progress
    }

    fn resolve_and_call(&self, position: Position, call: StepCall) -> Progress {
        let stage = Stage::Step(position);
        let bound = &*self.runner.bound;
        let step = self.script.step_at(position);
        let mut values = self.values(position.group);
        if !bound.steps[step].references().is_empty() {
            values = fill_references(self, position, &values)?.into();
        }
        let resolved = match bound.resolve(step, &values, &self.runner.engine.registry) {
            Ok(resolved) => resolved,
            // Only a cucumber-rs suite runs a scenario that has an undefined step.
            #[cfg(feature = "__drop-in")]
            Err(problem)
                if self.runner.scenario.case.is_skipped_from(&bound.steps[step].planned) =>
            {
                return Err(Box::new((stage, Failure::new(FailureKind::Skipped, problem.message))));
            }
            Err(problem) => {
                let lines: Vec<_> = [problem.message].into_iter().chain(problem.help).collect();
                let failure = Failure::new(FailureKind::Unfit, lines.join("\nhelp: "));
                return Err(Box::new((stage, failure)));
            }
        };
        let line = bound.steps[step].planned.step.line;
        let mut progress = self.state.call_step(position, line, &mut || call(&resolved));
        if let Err(failed) = &mut progress {
            // An `Err` or a timeout has no place of its own.
            let (_, failure) = &mut **failed;
            failure.place.get_or_insert_with(|| resolved.definition.place.to_string());
        }
        progress
    }

    /// Returns the step as step hooks see it.
    fn describe(&self, position: Position) -> Step {
        let scenario = &self.runner.bound;
        let bound = &scenario.steps[self.script.step_at(position)];
        let step = &bound.planned.step;
        let values = self.values(position.group);
        let values = bound.with_produced(&values, |it| self.state.lock().trace.pools.value(it));
        let text = bound.filled_with(&scenario.columns, &values).text.clone();
        Step { keyword: step.spelling, text, line: step.line }
    }
}

/// Fails at `stage` if the run is being cut short.
fn check_interrupt(stage: Stage) -> Progress {
    if interrupt::is_requested()
        && let Some(failure) = interruption()
    {
        return Err(Box::new((stage, failure)));
    }
    Ok(())
}

fn outcome(failed: Option<&(Stage, Failure)>) -> Outcome {
    match failed {
        None => Outcome::Passed,
        Some((_, failure)) if failure.kind == FailureKind::Discarded => Outcome::Discarded,
        Some((_, failure)) if failure.kind == FailureKind::Skipped => {
            Outcome::Skipped { reason: failure.message.clone() }
        }
        Some((_, failure)) => Outcome::Failed { message: failure.message.clone() },
    }
}
