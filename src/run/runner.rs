//! Runs a script as often as the scenario's tags ask.

use std::sync::Arc;
use std::time::Duration;

use super::attempt::Attempt;
use super::attempt_state::AttemptState;
use super::fixture::{Fixtures, WorldFactory};
use super::hook::Hooks;
use super::metadata::Scenario;
use super::result::{Failure, Run, Trace};
use super::script::{BoundScenario, Script};
use super::tier::FeatureTier;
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

/// Runs scripts of one case.
#[derive(Clone)]
pub(crate) struct Runner {
    pub engine: Arc<Engine>,
    pub program: Arc<BoundScenario>,
    pub(super) scenario: Arc<Scenario>,
    pub attempts: Attempts,
    pub timeout: Option<Duration>,
    pub wants_times: bool,
    pub wants_backtrace: bool,
}

impl Runner {
    /// Opens the outer tiers, and fails if one of their before-hooks did.
    pub fn open(
        case: &Case,
        program: Arc<BoundScenario>,
        tier: &FeatureTier,
    ) -> Result<Self, Failure> {
        tier.open()?;
        let scenario =
            Scenario { case: case.clone(), name: case.title(), feature: Arc::clone(&tier.feature) };
        Ok(Self {
            engine: Arc::clone(tier.engine()),
            program,
            scenario: Arc::new(scenario),
            attempts: Attempts::One,
            timeout: None,
            wants_times: false,
            wants_backtrace: true,
        })
    }

    pub fn run(&self, script: &Script) -> Run {
        let mut run = Run { trace: self.attempt(script), attempts: 1, retried: Vec::new() };
        loop {
            let goes_on = match self.attempts {
                Attempts::One => false,
                Attempts::UntilOnePasses(most) => {
                    run.attempts < most && run.trace.only_failed_step().is_some()
                }
                Attempts::AllMustPass(all) => run.attempts < all && run.trace.is_pass(),
            };
            if !goes_on {
                return run;
            }
            run.retried.extend(run.trace.failure.take().map(|failure| *failure));
            run.trace = self.attempt(script);
            run.attempts += 1;
        }
    }

    /// One attempt, whatever the tags say.
    pub fn attempt(&self, script: &Script) -> Trace {
        let journal = AttemptState::new(self.timeout, self.wants_backtrace);
        if self.timeout.is_none() {
            journal.enter(|| Attempt { runner: self, script, journal: &journal }.perform());
            return std::mem::take(&mut journal.state().trace);
        }
        let (runner, script) = (self.clone(), script.clone());
        watch(journal, move |journal| {
            Attempt { runner: &runner, script: &script, journal }.perform()
        })
    }
}
