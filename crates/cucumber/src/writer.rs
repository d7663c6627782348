//! The counts that [`Cucumber::run`](crate::Cucumber::run) gives. There are no custom writers.

use std::cell::Cell;
use std::marker::PhantomData;

pub use gherkin_trials::unstable::Counts;
use gherkin_trials::unstable::Tally;

/// What a run came to. A listing, and a run whose trials nextest did not ask for, count nothing.
#[derive(Debug)]
pub struct Summary<W> {
    tally: Tally,
    is_read: Cell<bool>,
    world: PhantomData<fn() -> W>,
}

impl<W> Summary<W> {
    pub(crate) fn new(tally: Tally) -> Self {
        Self { tally, is_read: Cell::new(false), world: PhantomData }
    }

    fn read(&self) -> &Tally {
        self.is_read.set(true);
        &self.tally
    }

    /// The counts of scenarios. A property is one.
    pub fn scenarios_stats(&self) -> &Counts {
        &self.read().scenarios
    }

    /// The counts of steps.
    pub fn steps_stats(&self) -> &Counts {
        &self.read().steps
    }
}

impl<W> Drop for Summary<W> {
    fn drop(&mut self) {
        if self.tally.has_failed && !self.is_read.get() {
            eprintln!(
                "warning: the run failed, but nothing read its result, so `cargo test` may pass\n  \
                 help: call `run_and_exit` in place of `run`"
            );
        }
    }
}

/// Reads the [`Summary`] of a run of the world `W`.
pub trait Stats<W> {
    /// The steps that passed.
    fn passed_steps(&self) -> usize;
    /// One for each scenario that was left out for an undefined step, or skipped itself.
    fn skipped_steps(&self) -> usize;
    /// The steps that failed in the last attempt of their scenario.
    fn failed_steps(&self) -> usize;
    /// The steps that failed in an earlier attempt.
    fn retried_steps(&self) -> usize;
    /// The files and folders that could not be read.
    fn parsing_errors(&self) -> usize;
    /// The hooks that failed, and the worlds that could not be made.
    fn hook_errors(&self) -> usize;
    /// Whether anything failed, a bad option included.
    fn execution_has_failed(&self) -> bool;
}

impl<W> Stats<W> for Summary<W> {
    fn passed_steps(&self) -> usize {
        self.read().steps.passed
    }

    fn skipped_steps(&self) -> usize {
        self.read().steps.skipped
    }

    fn failed_steps(&self) -> usize {
        self.read().steps.failed
    }

    fn retried_steps(&self) -> usize {
        self.read().steps.retried
    }

    fn parsing_errors(&self) -> usize {
        self.read().unreadable
    }

    fn hook_errors(&self) -> usize {
        self.read().failed_hooks
    }

    fn execution_has_failed(&self) -> bool {
        self.read().has_failed
    }
}
