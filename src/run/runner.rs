//! Runs a script as often as the scenario's tags ask.

use std::sync::Arc;
use std::time::Duration;

use super::attempt::Attempt;
use super::attempt_state::AttemptState;
use super::fixture::{Fixtures, WorldFactory};
use super::hook::Hooks;
use super::metadata::Scenario;
use super::script::{BoundScenario, Script};
use super::tier::FeatureTier;
use super::trace::{Run, Trace};
use super::watchdog::watch;
use crate::plan::{Attempts, Case};
use crate::step::Registry;

/// All of a suite's own code.
pub(crate) struct Engine {
    pub registry: Registry,
    pub world: WorldFactory,
    pub hooks: Hooks,
    pub fixtures: Arc<Fixtures>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct RunSettings {
    pub attempts: Attempts,
    pub timeout: Option<Duration>,
    /// Each step and hook is timed.
    pub is_detailed: bool,
    /// A panic has a backtrace if `RUST_BACKTRACE` asks for one.
    pub has_backtraces: bool,
}

/// Runs scripts of one case.
#[derive(Clone)]
pub(crate) struct Runner {
    pub(super) engine: Arc<Engine>,
    pub(super) bound: Arc<BoundScenario>,
    pub(super) scenario: Arc<Scenario>,
    settings: RunSettings,
}

impl Runner {
    /// `tier` must have been opened.
    pub fn new(
        case: &Case,
        bound: Arc<BoundScenario>,
        tier: &FeatureTier,
        settings: RunSettings,
    ) -> Self {
        let scenario =
            Scenario { case: case.clone(), name: case.title(), feature: Arc::clone(&tier.feature) };
        Self { engine: Arc::clone(tier.engine()), bound, scenario: Arc::new(scenario), settings }
    }

    /// A runner that spends nothing on what only a report would show.
    pub fn for_sampling(&self) -> Self {
        let settings = RunSettings { is_detailed: false, has_backtraces: false, ..self.settings };
        Self { settings, ..self.clone() }
    }

    pub fn run(&self, script: &Script) -> Run {
        let mut run = Run { trace: self.attempt(script), attempts: 1, retried: Vec::new() };
        loop {
            match self.settings.attempts {
                Attempts::UntilOnePasses(most)
                    if run.attempts < most && run.trace.only_failed_step().is_some() =>
                {
                    run.retried.push(std::mem::take(&mut run.trace));
                }
                Attempts::AllMustPass(all) if run.attempts < all && run.trace.is_pass() => {}
                _ => return run,
            }
            run.trace = self.attempt(script);
            run.attempts += 1;
        }
    }

    /// One attempt, whatever the tags say.
    pub fn attempt(&self, script: &Script) -> Trace {
        let state = AttemptState::new(self.settings);
        if self.settings.timeout.is_none() {
            state.enter(|| Attempt { runner: self, script, state: &state }.perform());
            return std::mem::take(&mut state.lock().trace);
        }
        let (runner, script) = (self.clone(), script.clone());
        watch(state, move |state| Attempt { runner: &runner, script: &script, state }.perform())
    }
}
