//! Catches panics, so that each is reported once and under its step.

use std::any::Any;
use std::backtrace::{Backtrace, BacktraceStatus};
use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe, PanicHookInfo};
use std::sync::Once;

use super::activity::Activity;
use super::runtime::in_runtime;
use crate::diagnostic::Problem;
use crate::interrupt;
use crate::result::{Failure, FailureKind};
use crate::step::CallError;
use crate::step::executor::off_the_clock;

/// Users' code may catch any number of panics itself.
const PANICS_KEPT: usize = 4;

#[derive(Clone, Copy, PartialEq)]
enum Catching {
    No,
    Message,
    WithBacktrace,
    /// The run cannot go on, and waiting for the unwinding would let further trials start.
    ToEndTheRun,
}

thread_local! {
    static CATCHING: Cell<Catching> = const { Cell::new(Catching::No) };
    /// The latest panics of this thread that have not been reported.
    static SEEN: RefCell<Vec<(Failure, Option<Backtrace>)>> = const { RefCell::new(Vec::new()) };
}

/// Leaves users' code without a panic's message or backtrace, as `assume` and `skip` do.
#[track_caller]
pub(super) fn leave(failure: Failure) -> ! {
    let can_be_caught = cfg!(panic = "unwind") && CATCHING.get() != Catching::No;
    assert!(
        can_be_caught,
        "{}; a step or hook can be left only on its own thread, and not with `panic = \"abort\"`",
        failure.message
    );
    panic::resume_unwind(Box::new(failure))
}

/// Panics outside [`catch`] still reach the hook that was there before.
///
/// `before_abort` is told the cause when the process is about to abort, and may take its time.
pub(crate) fn install_panic_hook(before_abort: fn(String)) {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            let mut failure = Failure::new(FailureKind::Failed, message(info.payload()));
            failure.place = info.location().map(ToString::to_string);
            match CATCHING.get() {
                _ if will_abort(info) => {
                    before_abort(cause_of_abort(failure));
                    previous(info);
                }
                Catching::No => {
                    warn_of_stray(&failure);
                    previous(info);
                }
                Catching::ToEndTheRun => interrupt::request(cause_of_ending(&failure)),
                catching => keep(failure, catching == Catching::WithBacktrace),
            }
        }));
    });
}

fn keep(failure: Failure, wants_backtrace: bool) {
    let backtrace = wants_backtrace.then(Backtrace::capture);
    let backtrace = backtrace.filter(|trace| trace.status() == BacktraceStatus::Captured);
    let kept = SEEN.try_with(|seen| {
        let mut seen = seen.borrow_mut();
        if seen.len() == PANICS_KEPT {
            seen.remove(0);
        }
        seen.push((failure, backtrace));
    });
    kept.ok();
}

/// No report follows such a panic unless it is made now. `can_unwind` is not stable.
fn will_abort(info: &PanicHookInfo) -> bool {
    let signs = [
        "panic in a destructor",
        "panic in a function that cannot",
        "unsafe precondition",
        "misaligned pointer dereference",
        "null pointer dereference",
    ];
    let message = message(info.payload());
    cfg!(panic = "abort") || signs.iter().any(|sign| message.starts_with(sign))
}

fn cause_of_abort(last: Failure) -> String {
    let earlier = SEEN.try_with(RefCell::take).unwrap_or_default();
    let panics = earlier.into_iter().map(|(failure, _)| failure).chain([last]);
    let lines: String = panics.map(|failure| format!("\n{}", failure.summary())).collect();
    format!("a panic aborts the process; first to last, its thread panicked with{lines}")
}

fn cause_of_ending(failure: &Failure) -> String {
    if failure.message.contains("BrokenPipe") {
        return "standard output was closed".into();
    }
    format!("the test runner failed: {}", failure.summary())
}

fn warn_of_stray(failure: &Failure) {
    let suspects = Activity::suspects();
    let thread = match suspects.len() {
        1 => "a thread that this trial started",
        _ => "a thread that this trial or one beside it started",
    };
    let warning = Problem::new(format!("{thread} panicked: {}", failure.summary()))
        .help("join the thread and unwrap its result, so that its panic fails the step");
    suspects.iter().for_each(|suspect| suspect.add_stray_panic(warning.clone()));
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
    match catching(mode, || in_runtime(work)) {
        Ok(Ok(output)) => Ok(output),
        Ok(Err(CallError::Returned(message))) => Err(Failure::new(FailureKind::Failed, message)),
        Ok(Err(CallError::Unfit(message))) => Err(Failure::new(FailureKind::Unfit, message)),
        Ok(Err(CallError::TimedOut)) => {
            Err(interruption().unwrap_or_else(|| Failure::new(FailureKind::TimedOut, "timed out")))
        }
        Err(failure) => Err(*failure),
    }
}

/// Calls our own code, whose panic is an error of the trial and no fault of the code under test.
pub(crate) fn catch_own<T>(work: impl FnOnce() -> T) -> Result<T, Failure> {
    catching(Catching::WithBacktrace, work).map_err(|failure| {
        let message = format!("a panic outside any step or hook: {}", failure.message);
        Failure { kind: FailureKind::Unfit, message, ..*failure }
    })
}

/// Calls the test runner, whose panic cuts the run short. It panics when it cannot print.
pub(crate) fn catch_runner(work: impl FnOnce()) {
    if let Err(failure) = catching(Catching::ToEndTheRun, work) {
        interrupt::request(cause_of_ending(&failure));
    }
}

fn catching<T>(mode: Catching, work: impl FnOnce() -> T) -> Result<T, Box<Failure>> {
    CATCHING.with(|catching| {
        let outer = catching.replace(mode);
        let result = match panic::catch_unwind(AssertUnwindSafe(work)) {
            Ok(output) => Ok(output),
            Err(payload) => Err(Box::new(failure_of(payload))),
        };
        catching.set(outer);
        result
    })
}

/// The failure of whatever would start now, if the run is being cut short.
pub(super) fn interruption() -> Option<Failure> {
    let cause = interrupt::cause()?;
    Some(Failure::new(FailureKind::Interrupted, format!("the run was cut short: {cause}")))
}

fn failure_of(payload: Box<dyn Any + Send>) -> Failure {
    let payload = match payload.downcast::<Failure>() {
        Ok(left) => return *left,
        Err(payload) => payload,
    };
    let message = message(&*payload).to_owned();
    // The hook also saw the panics that the step caught itself.
    let seen = SEEN.take().into_iter().rfind(|(failure, _)| failure.message == message);
    // A payload is users' code too, and may panic when it is dropped.
    panic::catch_unwind(AssertUnwindSafe(|| drop(payload))).unwrap_or_else(std::mem::forget);
    let Some((mut failure, backtrace)) = seen else {
        return Failure::new(FailureKind::Failed, message);
    };
    // Looking up the names of the frames is slow.
    let frames = backtrace.map(|backtrace| off_the_clock(|| users_frames(&backtrace)));
    failure.backtrace = frames.filter(|frames| !frames.is_empty());
    if !cfg!(feature = "tokio") && failure.message.contains("context of a Tokio") {
        failure.message += "\nhelp: turn on the cargo feature `tokio` of gherkin-trials; steps do \
                            not run inside a `#[tokio::main]`";
    }
    failure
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
    lines
        .take_while(|line| !of(&["gherkin_trials::", "__INVENTORY"], line))
        .collect::<Vec<_>>()
        .join("\n")
}
