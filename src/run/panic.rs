//! Catches the panics of users' code, so that each is reported once and under its step.

use std::any::Any;
use std::backtrace::{Backtrace, BacktraceStatus};
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe, PanicHookInfo};
use std::sync::{Arc, Once};

use super::result::{Cause, Fault};
use crate::step::CallError;
use crate::step::executor::in_runtime;

#[derive(Clone, Copy, PartialEq)]
enum Catching {
    No,
    Message,
    WithBacktrace,
}

thread_local! {
    static CATCHING: Cell<Catching> = const { Cell::new(Catching::No) };
    static CAUGHT: Cell<Option<Fault>> = const { Cell::new(None) };
}

/// The payload with which `assume` leaves a step.
pub(super) struct Discard;

/// Panics outside [`catch`] still reach the hook that was there before.
pub(crate) fn install_panic_hook() {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if CATCHING.get() == Catching::No || will_abort(info) {
                if let Some(first) =
                    CAUGHT.try_with(Cell::take).ok().flatten().filter(|_| will_abort(info))
                {
                    eprintln!("a step panicked: {}", first.summary());
                }
                return previous(info);
            }
            let backtrace = (CATCHING.get() == Catching::WithBacktrace).then(Backtrace::capture);
            let backtrace = backtrace.filter(|trace| trace.status() == BacktraceStatus::Captured);
            CAUGHT.set(Some(Fault {
                place: info.location().map(ToString::to_string),
                backtrace: backtrace.map(Arc::new),
                ..Fault::new(Cause::Failed, message(info.payload()))
            }));
        }));
    });
}

/// No report follows such a panic, so it must be printed now. `can_unwind` is not stable.
fn will_abort(info: &PanicHookInfo) -> bool {
    let message = message(info.payload());
    let signs = ["panic in a destructor", "panic in a function that cannot", "unsafe precondition"];
    signs.iter().any(|sign| message.starts_with(sign))
}

fn message(payload: &(dyn Any + Send)) -> &str {
    let owned = payload.downcast_ref::<String>().map(String::as_str);
    owned.or(payload.downcast_ref::<&str>().copied()).unwrap_or("a panic without a message")
}

/// Calls users' code. With `wants_backtrace`, a panic has one if `RUST_BACKTRACE` asks for it.
pub(crate) fn catch<T>(
    wants_backtrace: bool,
    work: impl FnOnce() -> Result<T, CallError>,
) -> Result<T, Fault> {
    let mode = if wants_backtrace { Catching::WithBacktrace } else { Catching::Message };
    let outer = CATCHING.replace(mode);
    let result = panic::catch_unwind(AssertUnwindSafe(|| in_runtime(work)));
    CATCHING.set(outer);
    match result {
        Ok(Ok(output)) => Ok(output),
        Ok(Err(CallError::Returned(message))) => Err(Fault::new(Cause::Failed, message)),
        Ok(Err(CallError::Unfit(message))) => Err(Fault::new(Cause::Unfit, message)),
        Ok(Err(CallError::TimedOut)) => Err(Fault::new(Cause::TimedOut, "timed out")),
        Err(payload) if payload.is::<Discard>() => {
            Err(Fault::new(Cause::Discarded, "`assume` was false"))
        }
        Err(payload) => {
            // What the hook saw last may be a panic that the step caught itself.
            let message = message(&*payload);
            let seen = CAUGHT.take().filter(|fault| fault.message == message);
            Err(seen.unwrap_or_else(|| Fault::new(Cause::Failed, message)))
        }
    }
}
