//! Runs one sample, and locates its failure if it has one.

use super::commands::serial_orders::SerialOrders;
use super::prepared::PreparedProperty;
use crate::result::FailureKind;
use crate::run::{FirstAttempt, Race, Run, Runner, Script, Stage};
use crate::sample::Sample;

/// A sample's threads are raced this often while searching, and while confirming a known race.
const RACES_TO_FIND: usize = 4;
const RACES_TO_CONFIRM: usize = 40;

/// Where a sample failed. Shrinking keeps to one origin.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum FailureOrigin {
    /// An index into the scenario's steps, and the place in the code that raised the failure.
    Step(usize, Option<String>),
    /// The step with this index ran past the timeout.
    Timeout(usize),
    /// A hook or a clean-up that runs after steps.
    Teardown(Stage),
    /// Concurrent steps observed what none of this many serial orders does.
    NoSerialOrder { orders: u64 },
    /// One serial order observed different things in two replays.
    Unrepeatable,
    /// The sample could not be run, or something failed that cannot depend on it.
    SetUp,
}

impl FailureOrigin {
    /// Says whether the sample is to blame, and not the set-up or the test itself.
    pub fn falsifies(&self) -> bool {
        !matches!(self, Self::SetUp | Self::Unrepeatable)
    }

    /// Says whether two failures count as one bug.
    pub fn is_like(&self, other: &Self) -> bool {
        matches!((self, other), (Self::NoSerialOrder { .. }, Self::NoSerialOrder { .. }))
            || self == other
    }

    /// Returns what is wrong, if no single step shows it.
    pub fn explanation(&self) -> Option<String> {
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
    /// The script holds the values that its pools gave.
    pub script: Script,
    pub run: Run,
    pub origin: FailureOrigin,
}

/// This is `Ok` for a sample that passed or was discarded.
pub(crate) type SampleOutcome = Result<Run, Box<FailingSample>>;

/// Runs one sample after another, on one thread.
pub(crate) struct SampleRunner<'a> {
    pub(super) property: &'a PreparedProperty,
    pub(super) runner: Runner,
    /// The script of the last sample, whose memory the next one uses.
    pub(super) script: Script,
    races: usize,
}

impl<'a> SampleRunner<'a> {
    /// Makes a runner for samples that are expected to pass.
    pub fn searching(property: &'a PreparedProperty, runner: Runner) -> Self {
        Self { property, runner, script: property.blank_script(), races: RACES_TO_FIND }
    }

    /// Makes a runner for samples that are expected to fail, which gives a race more chances.
    pub fn confirming(property: &'a PreparedProperty, runner: Runner) -> Self {
        Self { races: RACES_TO_CONFIRM, ..Self::searching(property, runner) }
    }

    pub fn run(&mut self, sample: &Sample) -> SampleOutcome {
        self.run_from(FirstAttempt::Ordinary, sample)
    }

    /// Runs `sample`. A race starts its own threads, so it ignores `first`.
    pub(super) fn run_from(&mut self, first: FirstAttempt, sample: &Sample) -> SampleOutcome {
        self.property.load(sample, &mut self.script);
        let script = &self.script;
        if let Some(race) = &script.race {
            return match run_race(&self.runner, script, race, self.races) {
                (run, Some(origin)) => Err(FailingSample::new(sample, script, run, origin)),
                (run, None) => Ok(run),
            };
        }
        let run = self.runner.run_from(first, script);
        if run.trace.is_pass() {
            return Ok(run);
        }
        match origin(&run, script) {
            Some(origin) => Err(FailingSample::new(sample, script, run, origin)),
            None => Ok(run),
        }
    }
}

/// Returns the run that decided, and where it failed unless it passed or was discarded.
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

    /// Says whether its steps could not even be called with its values.
    pub fn is_unfit(&self) -> bool {
        let first = self.run.trace.failures().next();
        first.is_some_and(|(_, failure)| failure.kind == FailureKind::Unfit)
    }
}
