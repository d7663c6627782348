//! Why a step or hook did not pass.

use serde::{Deserialize, Serialize};

use super::Status;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum FailureKind {
    /// The code panicked or returned an `Err`.
    Failed,
    /// The code could not be called as the feature file asks.
    Unfit,
    /// The code called `assume(false)`.
    Discarded,
    TimedOut,
    /// The code timed out and could not be cancelled, so its thread was left behind.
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
    /// The `file:line:column` of the panic, or else that of the step's definition.
    pub place: Option<String>,
    pub backtrace: Option<String>,
}

impl Failure {
    /// The message of every [`FailureKind::Pending`] starts with this.
    pub const PENDING: &str = "pending: ";

    pub fn new(kind: FailureKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), place: None, backtrace: None }
    }

    /// Returns the message as the step gave it, without what `pending` puts before it.
    pub fn reason(&self) -> &str {
        let label = if self.kind == FailureKind::Pending { Self::PENDING } else { "" };
        self.message.get(label.len()..).unwrap_or_default()
    }

    pub fn is_timeout(&self) -> bool {
        matches!(self.kind, FailureKind::TimedOut | FailureKind::Hung)
    }

    /// Whether this failure, if a step had it, shows a fault in the code under test.
    pub fn is_of_the_code(&self) -> bool {
        self.kind == FailureKind::Failed || self.is_timeout()
    }

    /// Returns the status of the step or hook that had this failure.
    pub fn status(&self, is_in_step: bool) -> Status {
        match self.kind {
            FailureKind::Skipped => Status::Skipped,
            FailureKind::Pending => Status::Failed,
            _ if is_in_step && self.is_of_the_code() => Status::Failed,
            _ => Status::Error,
        }
    }

    /// Returns the message, the place and the backtrace, each on lines of its own.
    pub fn description(&self) -> String {
        let place = self.place.as_ref().map(|place| format!("at {place}"));
        let parts = [Some(self.message.trim_end()), place.as_deref(), self.backtrace.as_deref()];
        parts.into_iter().flatten().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
    }

    /// Returns the message, followed by the place in brackets.
    pub fn summary(&self) -> String {
        match &self.place {
            Some(place) => format!("{} (at {place})", self.message),
            None => self.message.clone(),
        }
    }
}
