//! Runs a script as often as the scenario's tags ask.

use std::sync::{Arc, Weak};
use std::time::Duration;

use super::activity::{Activity, SampleWitness};
use super::attempt::Attempt;
use super::attempt_state::{AttemptState, Scope};
use super::factory::WorldFactory;
use super::fixture::Fixtures;
use super::hook::Hooks;
use super::metadata::{Scenario, Step};
use super::script::{BoundScenario, Script};
use super::this_thread::{self, while_waiting};
use super::tier::FeatureTier;
use super::trace::{Run, Trace};
use super::watchdog::{Watch, watch};
use crate::feature::Conventions;
use crate::plan::{Attempts, Case};
use crate::result::Status;
use crate::step::{Registry, World};

/// All of a suite's own code.
pub(crate) struct Engine {
    pub conventions: Conventions,
    pub registry: Registry,
    pub world: WorldFactory,
    /// Says whether dropping a world runs any code.
    pub world_needs_drop: bool,
    /// Writes the world as text, if the suite shows it under a failure.
    pub show_world: Option<fn(&World) -> String>,
    pub hooks: Hooks,
    pub fixtures: Arc<Fixtures>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct RunSettings {
    pub attempts: Attempts,
    /// The wait after an attempt that failed.
    pub retry_delay: Duration,
    pub timeout: Option<Duration>,
    /// Each step and hook is timed.
    pub is_detailed: bool,
    /// A panic has a backtrace if `RUST_BACKTRACE` asks for one.
    pub has_backtraces: bool,
}

/// Is told of each step as it runs, on that step's thread.
pub(crate) trait StepObserver: Send + Sync {
    fn started(&self, step: &Step);
    fn ended(&self, step: &Step, status: Status, time: Duration);
}

/// Says where the first attempt of a run comes from.
pub(crate) enum FirstAttempt<'a> {
    /// It is made as any other, on a thread of its own if it has a timeout.
    Ordinary,
    /// It is made on this thread, which is watched already.
    Under(&'a Watch),
    /// It was made on a watched thread, and hung there.
    Hung(Box<Trace>),
}

/// Runs scripts of one case.
#[derive(Clone)]
pub(crate) struct Runner {
    pub(super) engine: Arc<Engine>,
    pub(super) bound: Arc<BoundScenario>,
    pub(super) scenario: Arc<Scenario>,
    pub(super) observer: Option<Arc<dyn StepObserver>>,
    settings: RunSettings,
    activity: Arc<Activity>,
}

impl Runner {
    /// Call it on the trial's own thread, once `tier` has been opened.
    pub fn new(
        case: &Case,
        bound: Arc<BoundScenario>,
        tier: &FeatureTier,
        settings: RunSettings,
        observer: Option<Arc<dyn StepObserver>>,
    ) -> Self {
        let scenario = Arc::new(Scenario::new(case, Arc::clone(&tier.feature)));
        let activity = this_thread::activity().unwrap_or_default();
        Self { engine: Arc::clone(tier.engine()), bound, scenario, observer, settings, activity }
    }

    /// Says whether a report shows the steps of a pass.
    pub fn is_detailed(&self) -> bool {
        self.settings.is_detailed
    }

    /// For as long as `witness` lives, a run that is cut short asks it for the sample under way.
    pub fn set_witness(&self, witness: Weak<dyn SampleWitness>) {
        self.activity.set_witness(witness);
    }

    /// Returns a runner that spends nothing on what only a report would show.
    pub fn for_sampling(&self) -> Self {
        let settings = RunSettings { is_detailed: false, has_backtraces: false, ..self.settings };
        Self { settings, observer: None, ..self.clone() }
    }

    /// Returns a runner with `timeout`, unless the scenario has a timeout of its own.
    pub fn or_with_timeout(&self, timeout: Option<Duration>) -> Self {
        let settings = RunSettings { timeout: self.settings.timeout.or(timeout), ..self.settings };
        Self { settings, ..self.clone() }
    }

    /// Makes as many attempts as the tags ask for.
    pub fn run(&self, script: &Script) -> Run {
        self.run_from(FirstAttempt::Ordinary, script)
    }

    /// Does what [`run`](Self::run) does, starting with `first`.
    pub fn run_from(&self, first: FirstAttempt, script: &Script) -> Run {
        let (trace, is_given_up) = match first {
            FirstAttempt::Ordinary => (self.attempt(script), false),
            FirstAttempt::Under(watch) => (self.attempt_under(watch, script), watch.is_given_up()),
            FirstAttempt::Hung(trace) => (*trace, false),
        };
        let mut run = Run { trace, attempts: 1, retried: Vec::new() };
        if is_given_up {
            return run;
        }
        loop {
            let is_retry = match self.settings.attempts {
                Attempts::UntilOnePasses(most)
                    if run.attempts < most && self.is_worth_a_retry(&run.trace) =>
                {
                    while_waiting(|| std::thread::sleep(self.settings.retry_delay));
                    true
                }
                Attempts::AllMustPass(all) if run.attempts < all && run.trace.is_pass() => false,
                _ => return run,
            };
            let next = self.attempt(script);
            // Only a pass makes up for a failure.
            if is_retry && next.status() == Status::Skipped {
                run.trace.note_skipped_retry(&next);
                return run;
            }
            let previous = std::mem::replace(&mut run.trace, next);
            run.retried.extend(is_retry.then_some(previous));
            run.attempts += 1;
        }
    }

    fn is_worth_a_retry(&self, trace: &Trace) -> bool {
        if self.bound.document.source.conventions.retries_failed_hooks {
            return trace.failures().any(|(_, failure)| failure.is_of_the_code());
        }
        trace.only_failed_step().is_some()
    }

    /// Makes one attempt, whatever the tags say.
    pub fn attempt(&self, script: &Script) -> Trace {
        if self.has_timeout() {
            let (runner, script) = (self.clone(), script.clone());
            let attempt = move |watch: &Watch| runner.attempt_under(watch, &script);
            return self.watch(attempt).unwrap_or_else(|trace| *trace);
        }
        let state = AttemptState::new(Scope::Scenario, self.settings, &self.activity);
        state.enter(|| Attempt { runner: self, script, state: &state }.perform());
        std::mem::take(&mut state.lock().trace)
    }

    pub fn has_timeout(&self) -> bool {
        self.settings.timeout.is_some()
    }

    /// Runs `work` on a watched thread. Fails with the trace of an attempt that hung there.
    pub fn watch<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Watch) -> T + Send + 'static,
    ) -> Result<T, Box<Trace>> {
        watch(self.settings.timeout, work)
    }

    fn attempt_under(&self, watch: &Watch, script: &Script) -> Trace {
        let state = AttemptState::new(Scope::Scenario, self.settings, &self.activity);
        watch.attempt(&state, || Attempt { runner: self, script, state: &state }.perform())
    }
}
