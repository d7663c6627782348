//! Runs one sample and says what it shows.

use super::commands::serial_orders::SerialOrders;
use super::prepared::PreparedProperty;
use crate::result::FailureKind;
use crate::run::{Race, Run, Runner, Script, Stage};
use crate::sample::domain::Sample;

/// How often a sample's threads are raced while searching, and while confirming a known race.
pub(crate) const RACES_TO_FIND: usize = 4;
const RACES_TO_CONFIRM: usize = 40;

/// Where a sample failed. Shrinking keeps to one origin.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum FailureOrigin {
    /// An index into the scenario's steps, and the place in the code that raised the failure.
    Step(usize, Option<String>),
    Timeout(usize),
    /// A hook or a clean-up that runs after steps.
    Teardown(Stage),
    NoSerialOrder {
        orders: u64,
    },
    /// One serial order observed different things in two replays.
    Unrepeatable,
    SetUp,
}

impl FailureOrigin {
    pub fn falsifies(&self) -> bool {
        !matches!(self, Self::SetUp | Self::Unrepeatable)
    }

    pub(crate) fn is_like(&self, other: &Self) -> bool {
        matches!((self, other), (Self::NoSerialOrder { .. }, Self::NoSerialOrder { .. }))
            || self == other
    }

    /// What is wrong, if no single step shows it.
    pub(crate) fn explanation(&self) -> Option<String> {
        match *self {
            Self::NoSerialOrder { orders } => Some(format!(
                "No serial order of the threads' steps sees the same ({orders} order{} tried).",
                if orders == 1 { "" } else { "s" }
            )),
            Self::Unrepeatable => Some(
                "One serial order saw different values in two runs; `observe` only what the \
                 commands decide."
                    .into(),
            ),
            _ => None,
        }
    }
}

/// A sample, and the run in which it failed.
pub(crate) struct FailingSample {
    pub sample: Sample,
    /// With the values that its pools gave.
    pub script: Script,
    pub run: Run,
    pub origin: FailureOrigin,
}

impl PreparedProperty {
    /// Gives the run of a sample that passed or was discarded. `script` is any earlier sample's.
    pub(crate) fn run(
        &self,
        sample: &Sample,
        runner: &Runner,
        races: usize,
        script: &mut Script,
    ) -> Result<Run, Box<FailingSample>> {
        self.load(sample, script);
        let Some(race) = &script.race else { return survived(sample, script, runner.run(script)) };
        match run_race(runner, script, race, races) {
            (run, Some(origin)) => Err(FailingSample::new(sample, script, run, origin)),
            (run, None) => Ok(run),
        }
    }

    /// Runs a sample that is known, or likely, to fail.
    pub(crate) fn failing(&self, sample: &Sample, runner: &Runner) -> Option<FailingSample> {
        let failing = self.run(sample, runner, RACES_TO_CONFIRM, &mut self.blank_script());
        failing.err().map(|failing| *failing)
    }
}

/// Gives `run` back if its sample, which has no threads, passed or was discarded.
pub(crate) fn survived(
    sample: &Sample,
    script: &Script,
    run: Run,
) -> Result<Run, Box<FailingSample>> {
    if run.trace.is_pass() {
        return Ok(run);
    }
    match origin(&run, script) {
        Some(origin) => Err(FailingSample::new(sample, script, run, origin)),
        None => Ok(run),
    }
}

/// The run that decided, and where it failed unless it passed or was discarded.
fn run_race(
    runner: &Runner,
    script: &Script,
    race: &Race,
    races: usize,
) -> (Run, Option<FailureOrigin>) {
    let mut serial_orders = SerialOrders::new(runner, script, race);
    let mut raced = 0;
    loop {
        let run = runner.run(script);
        let is_pass = run.trace.is_pass();
        let origin = if is_pass { serial_orders.origin(&run.trace) } else { origin(&run, script) };
        raced += 1;
        if origin.is_some() || !is_pass || raced == races {
            return (run, origin);
        }
    }
}

fn origin(run: &Run, script: &Script) -> Option<FailureOrigin> {
    let (stage, failure) = run.trace.failures().next()?;
    // What fails before the first step cannot depend on the sample.
    if !failure.is_of_the_code() || run.trace.reached.is_none() {
        return Some(FailureOrigin::SetUp);
    }
    Some(match *stage {
        Stage::Step(position) if failure.is_timeout() => {
            FailureOrigin::Timeout(script.step_at(position))
        }
        Stage::Step(position) => {
            FailureOrigin::Step(script.step_at(position), failure.place.clone())
        }
        _ if failure.is_timeout() => FailureOrigin::SetUp,
        stage => FailureOrigin::Teardown(stage),
    })
}

impl FailingSample {
    fn new(sample: &Sample, script: &Script, run: Run, origin: FailureOrigin) -> Box<Self> {
        Box::new(Self { sample: sample.clone(), script: script.as_run(&run.trace), run, origin })
    }

    pub fn has_timed_out(&self) -> bool {
        self.run.trace.failures().any(|(_, failure)| failure.is_timeout())
    }

    /// Whether its steps could not even be called with its values.
    pub fn is_unfit(&self) -> bool {
        let first = self.run.trace.failures().next();
        first.is_some_and(|(_, failure)| failure.kind == FailureKind::Unfit)
    }
}
