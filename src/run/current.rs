//! A handle by which other threads, tasks and servers reach the scenario that they work for.

use std::fmt::{self, Display};
use std::process;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Weak};

use super::attempt_state::AttemptState;
use super::{logs, this_thread};
use crate::result::Attachment;

/// One run of a scenario, or one sample of a property. [`current`] returns it.
///
/// What it adds stands under the step or hook that is running at that moment.
#[derive(Clone)]
pub struct Current {
    /// A thread that outlives the scenario must not keep that scenario's locks.
    attempt: Weak<AttemptState>,
    id: String,
}

/// Returns a handle to the running scenario, which can be sent to another thread or task.
///
/// ```
/// # use gherkin_trials::{Steps, current};
/// Steps::<()>::new().when("the export runs in the background", |_: &mut ()| {
///     let scenario = current();
///     let export = std::thread::spawn(move || {
///         scenario.note("exported 3 rows");
///         scenario.attach("export.csv", "text/csv", "a\nb\nc\n");
///     });
///     export.join().unwrap();
/// });
/// ```
///
/// # Panics
///
/// If it is called outside a step, a hook or the world factory, or on a thread that one of them
/// started. Call it first, and move the handle to the thread.
#[track_caller]
pub fn current() -> Current {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    let attempt = this_thread::call().map(|(attempt, _)| attempt);
    let attempt = attempt.or_else(logs::owner_of_this_thread).expect(
        "`current` works only in a step, a hook or the world factory, on its own thread; call it \
         there, and move the handle to the thread or task",
    );
    let new_id = || format!("{}{}", id_prefix(), NEXT.fetch_add(1, Ordering::Relaxed));
    Current { id: attempt.id.get_or_init(new_id).clone(), attempt: Arc::downgrade(&attempt) }
}

/// Every id starts with this. Under nextest several processes may share a server, so it has theirs.
pub(super) fn id_prefix() -> String {
    format!("scenario-{}-", process::id())
}

impl Current {
    /// Does what [`note`](crate::note) does. After the scenario's end, it prints the line.
    pub fn note(&self, message: impl Display) {
        let message = message.to_string();
        match self.attempt.upgrade() {
            Some(attempt) => attempt.lock().add_note(None, message),
            None => eprintln!("note: {message}"),
        }
    }

    /// Does what [`attach`](crate::attach) does. After the scenario's end, it only says so.
    pub fn attach(
        &self,
        name: impl Into<String>,
        media_type: impl Into<String>,
        bytes: impl Into<Vec<u8>>,
    ) {
        let attachment =
            Attachment { name: name.into(), media_type: media_type.into(), bytes: bytes.into() };
        match self.attempt.upgrade() {
            Some(attempt) => attempt.lock().add_attachment(None, attachment),
            None => eprintln!("note: `{}` was attached after its scenario ended", attachment.name),
        }
    }

    /// Returns a short text that no other attempt has, fit for a header of a request.
    ///
    /// With the cargo feature `tracing`, a span whose field `scenario_id` has this value gives its
    /// logs and panics to this scenario, on whatever thread of the process it is entered.
    pub fn id(&self) -> String {
        self.id.clone()
    }
}

impl fmt::Debug for Current {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Current").field("id", &self.id).finish_non_exhaustive()
    }
}
