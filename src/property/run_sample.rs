//! Runs one sample and says what it shows.

use super::commands::serial_orders::SerialOrders;
use super::result::Flaw;
use crate::run::{Cause, Run, Runner, Script, Stage};

/// How often a sample's threads are raced while searching, and while confirming a known race.
pub(super) const RACES_TO_FIND: usize = 4;
pub(super) const RACES_TO_CONFIRM: usize = 40;

/// The run that decided, and its flaw unless it passed or was discarded.
pub(super) fn run_sample(runner: &Runner, script: &Script, races: usize) -> (Run, Option<Flaw>) {
    let Some(race) = &script.race else {
        let run = runner.run(script);
        let flaw = flaw(&run, script);
        return (run, flaw);
    };
    let mut serial_orders = SerialOrders::new(runner, script, race);
    let mut raced = 0;
    loop {
        let run = runner.run(script);
        let is_pass = run.trace.is_pass();
        let flaw = if is_pass { serial_orders.flaw(&run.trace) } else { flaw(&run, script) };
        raced += 1;
        if flaw.is_some() || !is_pass || raced == races {
            return (run, flaw);
        }
    }
}

fn flaw(run: &Run, script: &Script) -> Option<Flaw> {
    if run.trace.is_pass() {
        return None;
    }
    let failure = run.trace.failures().next()?;
    // What fails before the first step cannot depend on the sample.
    if failure.fault.cause == Cause::Unfit || run.trace.reached.is_none() {
        return Some(Flaw::SetUp);
    }
    Some(match failure.stage {
        Stage::Step(position) if failure.is_timeout() => Flaw::Timeout(script.step_at(position)),
        Stage::Step(position) => Flaw::Step(script.step_at(position)),
        _ if failure.is_timeout() => Flaw::SetUp,
        stage => Flaw::Teardown(stage),
    })
}
