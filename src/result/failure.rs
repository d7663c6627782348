//! Why a call of users' code did not end well.

use serde::{Deserialize, Serialize};

use super::Status;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum FailureKind {
    /// A panic or an `Err`.
    Failed,
    /// The code could not be called as the feature file asks.
    Unfit,
    /// `assume(false)`.
    Discarded,
    TimedOut,
    /// Timed out in code that cannot be cancelled, whose thread was left behind.
    Hung,
    /// `skip` was called. It fails nothing.
    Skipped,
    /// `pending` was called.
    Pending,
    /// The run was cut short.
    Interrupted,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Failure {
    pub kind: FailureKind,
    pub message: String,
    /// Where it panicked, or else where its step is defined.
    pub place: Option<String>,
    pub backtrace: Option<String>,
}

impl Failure {
    pub fn new(kind: FailureKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), place: None, backtrace: None }
    }

    pub fn is_timeout(&self) -> bool {
        matches!(self.kind, FailureKind::TimedOut | FailureKind::Hung)
    }

    /// Whether, in a step, it tells against the code under test.
    pub fn is_of_the_code(&self) -> bool {
        self.kind == FailureKind::Failed || self.is_timeout()
    }

    /// What it makes of the step or hook in which it happened.
    pub fn status(&self, is_in_step: bool) -> Status {
        match self.kind {
            FailureKind::Skipped => Status::Skipped,
            FailureKind::Pending => Status::Failed,
            _ if is_in_step && self.is_of_the_code() => Status::Failed,
            _ => Status::Error,
        }
    }

    /// The message, the place and the backtrace, under each other.
    pub fn description(&self) -> String {
        let place = self.place.as_ref().map(|place| format!("at {place}"));
        let parts = [Some(self.message.trim_end()), place.as_deref(), self.backtrace.as_deref()];
        parts.into_iter().flatten().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
    }

    /// The message and the place on one line.
    pub fn summary(&self) -> String {
        match &self.place {
            Some(place) => format!("{} (at {place})", self.message),
            None => self.message.clone(),
        }
    }
}
