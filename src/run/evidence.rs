//! The free functions that work in every step and hook: `attach`, `skip` and `pending`.

use std::cell::RefCell;
use std::fmt::Display;
use std::panic::Location;

use super::attempt_state::with_current;
use super::logs::Lines;
use super::panic::leave;
use super::trace::{Stage, Trace};
use crate::result::{Attachment, Failure, FailureKind};

thread_local! {
    /// Set while a hook of the feature or the process runs.
    static OF_OUTER_HOOK: RefCell<Option<Evidence>> = const { RefCell::new(None) };
}

#[derive(Default)]
struct Evidence {
    attachments: Vec<Attachment>,
    lines: Lines,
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
/// If it is called from a thread that the step spawned, or outside a step or hook.
#[track_caller]
pub fn attach(name: impl Into<String>, media_type: impl Into<String>, bytes: impl Into<Vec<u8>>) {
    let attachment =
        Attachment { name: name.into(), media_type: media_type.into(), bytes: bytes.into() };
    let mut unplaced = Some(attachment);
    with_current(|shared, stage| {
        let stage = shared.step_of_hook.unwrap_or(stage);
        shared.trace.attachments.extend(unplaced.take().map(|attachment| (stage, attachment)));
    });
    OF_OUTER_HOOK.with_borrow_mut(|evidence| {
        evidence.iter_mut().for_each(|it| it.attachments.extend(unplaced.take()));
    });
    assert!(unplaced.is_none(), "`attach` works only in a step or a hook, on its own thread");
}

/// Runs a hook of the feature or the process, and gives `trace` what it attached and logged.
pub(super) fn collect_evidence(stage: Stage, trace: &mut Trace, hook: impl FnOnce()) {
    OF_OUTER_HOOK.set(Some(Evidence::default()));
    hook();
    let Evidence { attachments, lines } = OF_OUTER_HOOK.take().unwrap_or_default();
    trace.attachments.extend(attachments.into_iter().map(|attachment| (stage, attachment)));
    trace.logs.get_or_insert_default().of_stages.push((stage, lines));
}

/// Gives `line` back unless this thread runs such a hook. It may be called as the thread ends.
#[cfg(feature = "tracing")]
pub(super) fn log_for_outer_hook(line: String) -> Option<String> {
    let mut unplaced = Some(line);
    let place = |evidence: &RefCell<Option<Evidence>>| {
        evidence.borrow_mut().as_mut()?.lines.push(unplaced.take()?);
        Some(())
    };
    OF_OUTER_HOOK.try_with(place).ok();
    unplaced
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
    leave_as(FailureKind::Pending, format!("pending: {reason}"))
}

#[track_caller]
fn leave_as(kind: FailureKind, message: String) -> ! {
    leave(Failure { place: Some(Location::caller().to_string()), ..Failure::new(kind, message) })
}
