//! Catches the panics of users' code, so that each is reported once and under its step.

use std::any::Any;
use std::backtrace::{Backtrace, BacktraceStatus};
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe, PanicHookInfo};
use std::sync::Once;

use crate::result::{Failure, FailureKind};
use crate::step::CallError;
use crate::step::executor::{in_runtime, off_the_clock};

#[derive(Clone, Copy, PartialEq)]
enum Catching {
    No,
    Message,
    WithBacktrace,
}

thread_local! {
    static CATCHING: Cell<Catching> = const { Cell::new(Catching::No) };
    static CAUGHT: Cell<Option<(Failure, Option<Backtrace>)>> = const { Cell::new(None) };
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
                if let Some((first, _)) =
                    CAUGHT.try_with(Cell::take).ok().flatten().filter(|_| will_abort(info))
                {
                    eprintln!("a step panicked: {}", first.summary());
                }
                return previous(info);
            }
            let backtrace = (CATCHING.get() == Catching::WithBacktrace).then(Backtrace::capture);
            let backtrace = backtrace.filter(|trace| trace.status() == BacktraceStatus::Captured);
            let mut failure = Failure::new(FailureKind::Failed, message(info.payload()));
            failure.place = info.location().map(ToString::to_string);
            CAUGHT.set(Some((failure, backtrace)));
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
) -> Result<T, Failure> {
    let mode = if wants_backtrace { Catching::WithBacktrace } else { Catching::Message };
    let outer = CATCHING.replace(mode);
    let result = panic::catch_unwind(AssertUnwindSafe(|| in_runtime(work)));
    CATCHING.set(outer);
    match result {
        Ok(Ok(output)) => Ok(output),
        Ok(Err(CallError::Returned(message))) => Err(Failure::new(FailureKind::Failed, message)),
        Ok(Err(CallError::Unfit(message))) => Err(Failure::new(FailureKind::Unfit, message)),
        Ok(Err(CallError::TimedOut)) => Err(Failure::new(FailureKind::TimedOut, "timed out")),
        Err(payload) if payload.is::<Discard>() => {
            Err(Failure::new(FailureKind::Discarded, "`assume` was false"))
        }
        Err(payload) => {
            // What the hook saw last may be a panic that the step caught itself.
            let message = message(&*payload);
            let seen = CAUGHT.take().filter(|(failure, _)| failure.message == message);
            let Some((mut failure, backtrace)) = seen else {
                return Err(Failure::new(FailureKind::Failed, message));
            };
            // Looking up the names of the frames is slow.
            let frames = backtrace.map(|backtrace| off_the_clock(|| users_frames(&backtrace)));
            failure.backtrace = frames.filter(|frames| !frames.is_empty());
            Err(failure)
        }
    }
}

/// The frames between the panic and the runner; all of them for `RUST_BACKTRACE=full`.
fn users_frames(backtrace: &Backtrace) -> String {
    let text = backtrace.to_string();
    let lines: Vec<_> = text.lines().collect();
    if std::env::var_os("RUST_BACKTRACE").is_some_and(|style| style == "full") {
        return lines.join("\n");
    }
    let is_frame = |line: &&str| !line.trim_start().starts_with("at ");
    let of = |names: &[&str], line: &&str| {
        is_frame(line) && names.iter().any(|name| line.contains(name))
    };
    let panicking = ["rust_begin_unwind", "core::panicking::", "panicking::begin_panic"];
    let lines = lines.into_iter().skip_while(|line| !of(&panicking, line));
    let lines = lines.skip_while(|line| !is_frame(line) || of(&panicking, line));
    lines.take_while(|line| !of(&["gherkin_trials::"], line)).collect::<Vec<_>>().join("\n")
}
