//! The free functions that work in every step and hook: `note`, `attach`, `skip` and `pending`.

use std::fmt::Display;
use std::panic::Location;

use super::panic::leave;
use super::this_thread;
use crate::result::{Attachment, Failure, FailureKind};

/// Records a line that appears under the current step or hook if the trial fails.
///
/// `--html` and `--messages` hold the lines of a pass too. On a thread that a step started, the
/// line goes to standard error at once; use [`current`](crate::current) there.
pub fn note(message: impl Display) {
    let message = message.to_string();
    match this_thread::call() {
        Some((attempt, stage)) => attempt.lock().add_note(Some(stage), message),
        None => eprintln!("note: {message}"),
    }
}

/// Adds a screenshot, a response or any other file to the report of the current step or hook.
///
/// `--html` shows it and `--messages` holds it. A failure's report names it.
///
/// ```
/// # use gherkin_trials::{Steps, attach};
/// Steps::<String>::new().then("the receipt is printed", |receipt: &mut String| {
///     attach("receipt", "text/plain", receipt.as_str());
/// });
/// ```
///
/// # Panics
///
/// If it is called from a thread that the step spawned, or outside a step or hook. Another thread
/// can use [`current`](crate::current).
#[track_caller]
pub fn attach(name: impl Into<String>, media_type: impl Into<String>, bytes: impl Into<Vec<u8>>) {
    let attachment =
        Attachment { name: name.into(), media_type: media_type.into(), bytes: bytes.into() };
    let (attempt, stage) =
        this_thread::call().expect("`attach` works only in a step or a hook, on its own thread");
    attempt.lock().add_attachment(Some(stage), attachment);
}

/// Leaves the current step or hook, and skips the rest of the scenario without failing it.
///
/// In a before-hook or a fixture it skips every trial that needs that one. Teardown runs as
/// usual. `--strict` makes a skip a failure.
///
/// nextest shows a trial that skips while it runs as passed. Where the reason is known before the
/// run, use [`Suite::ignore_if`](crate::Suite::ignore_if).
///
/// # Panics
///
/// As [`attach`].
#[track_caller]
pub fn skip(reason: impl Display) -> ! {
    leave_as(FailureKind::Skipped, reason.to_string())
}

/// Leaves the current step or hook, and fails the scenario as not yet written.
///
/// It is not retried or shrunk, and does not meet `@expectedFailure`.
///
/// # Panics
///
/// As [`attach`].
#[track_caller]
pub fn pending(reason: impl Display) -> ! {
    leave_as(FailureKind::Pending, format!("{}{reason}", Failure::PENDING))
}

#[track_caller]
fn leave_as(kind: FailureKind, message: String) -> ! {
    leave(Failure { place: Some(Location::caller().to_string()), ..Failure::new(kind, message) })
}
