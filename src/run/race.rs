//! Runs the lanes of a race on a shared world: at the same time, or in one serial order.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use super::attempt::{Attempt, Progress};
use super::script::{Position, Race};
use crate::step::World;

/// Spinning keeps the threads within nanoseconds of each other; waking one takes microseconds.
const SPINS_BEFORE_YIELDING: u32 = 2_000;
const SPINS_BEFORE_SLEEPING: u32 = 20_000;

/// The steps of one thread.
struct Lane {
    positions: std::vec::IntoIter<Position>,
    skipped_group: Option<usize>,
    progress: Progress,
}

impl Lane {
    fn advance(&mut self, attempt: &Attempt, world: &World) {
        let Some(position) = self.positions.next() else { return };
        if self.progress.is_err() || self.skipped_group == Some(position.group) {
            return;
        }
        match attempt.call_step(position, &mut |resolved| resolved.call_shared(world)) {
            Err(failure) if attempt.skips_command(&failure) => {
                self.skipped_group = Some(position.group)
            }
            progress => self.progress = progress,
        }
        attempt.state.lock().trace.raced.push(position);
    }
}

impl Attempt<'_> {
    pub(super) fn race(&self, race: &Race, world: &World) -> Progress {
        let lanes = race.lanes.iter().map(|groups| Lane {
            positions: self.script.positions(groups.clone()).collect::<Vec<_>>().into_iter(),
            skipped_group: None,
            progress: Ok(()),
        });
        let mut lanes: Vec<_> = lanes.collect();
        match &race.serial_order {
            Some(order) => order.iter().for_each(|&lane| lanes[lane].advance(self, world)),
            None => self.run_together(&mut lanes, (race.share)(world)),
        }
        // A real failure in one lane must not hide behind a discard in another.
        let failures = lanes.into_iter().filter_map(|lane| lane.progress.err());
        failures.min_by_key(|failed| !failed.1.is_of_the_code()).map_or(Ok(()), Err)
    }

    /// The threads start each step together, which makes a race far likelier to show.
    fn run_together(&self, lanes: &mut [Lane], world: &(dyn std::any::Any + Sync)) {
        let rounds = lanes.iter().map(|lane| lane.positions.len()).max().unwrap_or(0);
        let (threads, arrivals) = (lanes.len(), &AtomicUsize::new(0));
        thread::scope(|scope| {
            for lane in lanes {
                scope.spawn(move || {
                    self.state.enter(|| {
                        for round in 1..=rounds {
                            meet(arrivals, round * threads);
                            lane.advance(self, world);
                        }
                    });
                });
            }
        });
    }
}

fn meet(arrivals: &AtomicUsize, expected: usize) {
    arrivals.fetch_add(1, Ordering::SeqCst);
    let mut spins = 0;
    while arrivals.load(Ordering::SeqCst) < expected {
        match spins {
            ..SPINS_BEFORE_YIELDING => std::hint::spin_loop(),
            SPINS_BEFORE_YIELDING..SPINS_BEFORE_SLEEPING => thread::yield_now(),
            _ => thread::sleep(Duration::from_millis(1)),
        }
        spins = spins.saturating_add(1);
    }
}
