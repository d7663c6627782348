//! Runs the lanes of a race on a shared world: at the same time, or in one serial order.

use std::any::Any;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;
use std::{io, thread};

use super::attempt::{Attempt, Progress};
use super::executor::drive;
use super::script::{Position, Race};
use super::threads::thread_builder;
use super::trace::Stage;
use crate::result::{Failure, FailureKind};
use crate::step::World;

/// Spinning keeps the threads within nanoseconds of each other; waking one takes microseconds.
const SPINS_BEFORE_YIELDING: u32 = 2_000;
const SPINS_BEFORE_SLEEPING: u32 = 20_000;

/// The steps of one thread.
struct Lane {
    positions: std::vec::IntoIter<Position>,
    skipped_groups: Vec<usize>,
    progress: Progress,
}

impl Lane {
    fn advance(&mut self, attempt: &Attempt, world: &World) {
        let Some(position) = self.positions.next() else { return };
        if self.progress.is_err() || self.skipped_groups.contains(&position.group) {
            return;
        }
        match attempt.call_step(position, &mut |resolved| resolved.call_shared(world, drive)) {
            Err(failure) if attempt.skips_command(&failure) => {
                self.skipped_groups.push(position.group);
            }
            progress => self.progress = progress,
        }
        attempt.state.lock().trace.raced.push(position);
    }
}

pub(super) fn run_race(attempt: &Attempt, race: &Race, world: &World) -> Progress {
    // The pools are used before any thread starts, so every serial order gets the same values.
    let has_no_values =
        |group: &usize| !attempt.script.groups[*group].picks.is_empty() && !attempt.pick(*group);
    let mut skipped_groups: Vec<_> = race.groups().filter(has_no_values).collect();
    skipped_groups.extend(race.serial_order.iter().flat_map(|order| &order.skipped_groups));
    let lanes = race.lanes.iter().map(|groups| Lane {
        positions: attempt.script.positions(groups.clone()).collect::<Vec<_>>().into_iter(),
        skipped_groups: skipped_groups.clone(),
        progress: Ok(()),
    });
    let mut lanes: Vec<_> = lanes.collect();
    match &race.serial_order {
        Some(order) => {
            attempt.state.lock().ignores_assumptions = true;
            order.lanes.iter().for_each(|&lane| lanes[lane].advance(attempt, world));
            attempt.state.lock().ignores_assumptions = false;
        }
        None => run_together(attempt, &mut lanes, (race.share)(world)).map_err(|error| {
            let first = Stage::Step(Position { group: race.groups().start, step: 0 });
            let message = format!("cannot start a thread for the commands: {error}");
            Box::new((first, Failure::new(FailureKind::Unfit, message)))
        })?,
    }
    // A real failure in one lane must not hide behind a discard in another.
    let failures = lanes.into_iter().filter_map(|lane| lane.progress.err());
    failures.min_by_key(|failed| !failed.1.is_of_the_code()).map_or(Ok(()), Err)
}

/// The threads start each step together, which makes a race far likelier to show.
fn run_together(attempt: &Attempt, lanes: &mut [Lane], world: &(dyn Any + Sync)) -> io::Result<()> {
    let rounds = lanes.iter().map(|lane| lane.positions.len()).max().unwrap_or(0);
    let threads = lanes.len();
    let barrier = &SpinBarrier::default();
    thread::scope(|scope| {
        let _on_failure = CallOff(barrier);
        let mut started = Vec::new();
        for lane in lanes {
            started.push(thread_builder().spawn_scoped(scope, move || {
                let _at_the_end = CallOff(barrier);
                attempt.state.enter(|| {
                    for _ in (1..=rounds).take_while(|round| barrier.wait(round * threads)) {
                        lane.advance(attempt, world);
                    }
                });
            })?);
        }
        for thread in started {
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
        Ok(())
    })
}

/// A barrier that spins, and that a thread can leave.
#[derive(Default)]
struct SpinBarrier {
    arrivals: AtomicUsize,
    /// A thread has ended or could not start, so waiting for it is of no use.
    is_called_off: AtomicBool,
}

impl SpinBarrier {
    /// Waits for `expected` arrivals in all, and says whether they came.
    fn wait(&self, expected: usize) -> bool {
        self.arrivals.fetch_add(1, Ordering::SeqCst);
        let have_all_come = || self.arrivals.load(Ordering::SeqCst) >= expected;
        let mut spins = 0;
        while !have_all_come() && !self.is_called_off.load(Ordering::SeqCst) {
            match spins {
                ..SPINS_BEFORE_YIELDING => std::hint::spin_loop(),
                SPINS_BEFORE_YIELDING..SPINS_BEFORE_SLEEPING => thread::yield_now(),
                _ => thread::sleep(Duration::from_millis(1)),
            }
            spins = spins.saturating_add(1);
        }
        have_all_come()
    }
}

/// Calls off the barrier when it is dropped.
struct CallOff<'a>(&'a SpinBarrier);

impl Drop for CallOff<'_> {
    fn drop(&mut self) {
        self.0.is_called_off.store(true, Ordering::SeqCst);
    }
}
