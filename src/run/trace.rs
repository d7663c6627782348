//! What an attempt notes down as it runs. It is light, since every sample makes one.

use std::collections::BTreeMap;

use crate::result::{Attachment, Failure, FailureKind, HookInfo, HookKind, Status, Timing};
use crate::step::Place;

use super::logs::Logs;
use super::pools::{Picked, Pools};
use super::script::Position;

/// Which piece of the user's code was running.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stage {
    Step(Position),
    /// A hook is known by its kind and the place where it was registered.
    Hook(HookKind, Option<Place>),
}

impl Stage {
    pub const WORLD_FACTORY: Self = Self::Hook(HookKind::WorldFactory, None);
    pub const WORLD_DROP: Self = Self::Hook(HookKind::WorldDrop, None);

    pub fn is_teardown(self) -> bool {
        matches!(self, Self::Hook(kind, _) if kind >= HookKind::AfterStep)
    }

    pub fn position(self) -> Option<Position> {
        match self {
            Self::Step(position) => Some(position),
            Self::Hook(..) => None,
        }
    }

    pub fn hook(self) -> Option<HookInfo> {
        match self {
            Self::Step(_) => None,
            Self::Hook(kind, place) => {
                Some(HookInfo { kind, place: place.map(ToString::to_string) })
            }
        }
    }
}

/// It is boxed to keep small the result that every call of a step returns.
pub(crate) type FailureAt = Box<(Stage, Failure)>;

/// What the user's code said, and what was seen of it, in one attempt.
#[derive(Clone, Debug, Default)]
pub(crate) struct Trace {
    /// What ended the steps early. A discarded sample has one too.
    pub failure: Option<FailureAt>,
    /// What went wrong after that, or after the last step.
    pub later_failures: Vec<(Stage, Failure)>,
    /// The last step that was started.
    pub reached: Option<Position>,
    pub notes: Vec<(Stage, String)>,
    pub observations: Vec<(Stage, String)>,
    pub attachments: Vec<(Stage, Attachment)>,
    /// The first line makes it, so that a sample without one pays nothing.
    pub logs: Option<Box<Logs>>,
    /// What was printed, if output is captured.
    pub output: Option<Box<Logs>>,
    /// The `Debug` text of the world after a failure, if the suite shows its world.
    pub world: Option<String>,
    pub labels: Vec<String>,
    /// Each pair is a label and the percentage of samples that must have it.
    pub coverage: Vec<(String, f64)>,
    /// Commands whose precondition was false, or whose pool was empty.
    pub skipped_groups: Vec<usize>,
    /// The values of each command that uses a pool, as it got them.
    pub picked: BTreeMap<usize, Picked>,
    pub pools: Pools,
    /// The values of each step that has references, as it got them.
    pub referred: BTreeMap<Position, Vec<String>>,
    /// The steps of a race, in the order in which they ended.
    pub raced: Vec<Position>,
    /// Every call that has ended, if a report asks for details.
    pub calls: Vec<(Stage, Timing)>,
}

impl Trace {
    pub fn is_pass(&self) -> bool {
        self.failure.is_none() && self.later_failures.is_empty()
    }

    pub fn is_discarded(&self) -> bool {
        self.ending() == Some(FailureKind::Discarded) && self.later_failures.is_empty()
    }

    fn ending(&self) -> Option<FailureKind> {
        self.failure.as_deref().map(|(_, failure)| failure.kind)
    }

    pub fn failures(&self) -> impl Iterator<Item = &(Stage, Failure)> {
        let all = self.failure.as_deref().into_iter().chain(&self.later_failures);
        all.filter(|(_, failure)| failure.kind != FailureKind::Discarded)
    }

    /// Returns the step that ran and failed. A mistake in the set-up or the teardown has none.
    fn failed_step(&self) -> Option<Position> {
        let (stage, failure) = self.failure.as_deref()?;
        stage.position().filter(|_| failure.is_of_the_code())
    }

    /// Returns the step that failed, if nothing else did.
    pub fn only_failed_step(&self) -> Option<Position> {
        self.failed_step().filter(|_| self.later_failures.is_empty())
    }

    /// Says under this attempt's failure that `retry` was skipped, and so decided nothing.
    pub(super) fn note_skipped_retry(&mut self, retry: &Trace) {
        let failed_at = self.failures().next().map(|(stage, _)| *stage);
        if let (Some(stage), Some((_, skip))) = (failed_at, retry.failure.as_deref()) {
            let note = format!("the retry was skipped, so this failure stands: {}", skip.message);
            self.notes.push((stage, note));
        }
    }

    pub fn status(&self) -> Status {
        let first = self.failure.as_deref();
        match first.map(|(stage, failure)| failure.status(stage.position().is_some())) {
            None if self.later_failures.is_empty() => Status::Passed,
            Some(Status::Skipped) if self.later_failures.is_empty() => Status::Skipped,
            Some(Status::Failed) => Status::Failed,
            _ => Status::Error,
        }
    }
}

/// The attempts at one scenario or sample.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    /// The attempt that decided it.
    pub trace: Trace,
    pub attempts: u32,
    /// The attempts before it that failed.
    pub retried: Vec<Trace>,
}
