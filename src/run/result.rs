//! What came of running a scenario.

use std::backtrace::Backtrace;
use std::sync::Arc;
use std::time::Duration;

use super::script::Position;
use crate::step::Place;

/// Which piece of users' code was running.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stage {
    World,
    Step(Position),
    /// A hook or a clean-up: what to call it, and where it was registered.
    Hook(&'static str, Place),
    WorldDrop,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cause {
    /// A panic or an `Err`.
    Failed,
    /// The code could not be called as the feature file asks.
    Unfit,
    /// `assume(false)`.
    Discarded,
    TimedOut,
    /// Timed out in code that cannot be cancelled, whose thread was left behind.
    Hung,
}

#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub cause: Cause,
    pub message: String,
    /// The place of a panic.
    pub place: Option<String>,
    pub backtrace: Option<Arc<Backtrace>>,
}

impl Fault {
    pub fn new(cause: Cause, message: impl Into<String>) -> Self {
        Self { cause, message: message.into(), place: None, backtrace: None }
    }

    /// The message and the place on one line.
    pub fn summary(&self) -> String {
        match &self.place {
            Some(place) => format!("{} (at {place})", self.message),
            None => self.message.clone(),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub stage: Stage,
    pub fault: Fault,
}

impl Failure {
    /// The step that ran and failed; `None` for a mistake in the set-up or the teardown.
    pub fn failed_step(&self) -> Option<Position> {
        match (self.stage, self.fault.cause) {
            (Stage::Step(position), Cause::Failed | Cause::TimedOut | Cause::Hung) => {
                Some(position)
            }
            _ => None,
        }
    }

    pub fn is_timeout(&self) -> bool {
        matches!(self.fault.cause, Cause::TimedOut | Cause::Hung)
    }
}

/// What users' code said, and what was seen of it, in one attempt.
#[derive(Clone, Debug, Default)]
pub(crate) struct Trace {
    /// What ended the steps early. A discarded sample has one too.
    pub failure: Option<Box<Failure>>,
    /// What went wrong after that, or after the last step.
    pub later_failures: Vec<Failure>,
    /// The last step that was started.
    pub reached: Option<Position>,
    pub notes: Vec<(Stage, String)>,
    pub observations: Vec<(Stage, String)>,
    pub labels: Vec<String>,
    /// The percentage of samples that must have a label.
    pub coverage: Vec<(String, f64)>,
    /// Commands whose precondition was false.
    pub skipped_groups: Vec<usize>,
    /// The steps of a race, in the order in which they ended.
    pub raced: Vec<Position>,
    pub times: Vec<(Position, Duration)>,
}

impl Trace {
    pub fn is_pass(&self) -> bool {
        self.failure.is_none() && self.later_failures.is_empty()
    }

    pub fn is_discarded(&self) -> bool {
        let is_discard = |failure: &Failure| failure.fault.cause == Cause::Discarded;
        self.failure.as_deref().is_some_and(is_discard) && self.later_failures.is_empty()
    }

    pub fn failures(&self) -> impl Iterator<Item = &Failure> {
        let all = self.failure.as_deref().into_iter().chain(&self.later_failures);
        all.filter(|failure| failure.fault.cause != Cause::Discarded)
    }

    /// The step that failed, when nothing else did.
    pub fn only_failed_step(&self) -> Option<Position> {
        self.failure.as_ref().filter(|_| self.later_failures.is_empty())?.failed_step()
    }
}

/// The attempts at one scenario or sample.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    /// The attempt that decided it.
    pub trace: Trace,
    pub attempts: u32,
    /// Why each attempt before it failed.
    pub retried: Vec<Failure>,
}
