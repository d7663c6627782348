//! Keeps `process::exit` from ending a run with a pass before its trials have ended.
//!
//! `process::exit` runs no destructor, so only the C library's exit handlers can see it. On Windows
//! Rust skips even those, unless `main` returns.

#![allow(unsafe_code)]

use std::ffi::c_int;
use std::process;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Once, OnceLock};

use super::{MAX_TIME_TO_END, PROCESS};
use crate::harness::status::FAILURE;
use crate::interrupt::{self, Cause};
use crate::run::Activity;

/// Returns whether the process may pass.
static LAST_CHECK: OnceLock<fn() -> bool> = OnceLock::new();

// SAFETY: These are the C library's declarations. `_exit` takes any status. The others only store
// their arguments, and we give them functions that live as long as the program and cannot unwind.
unsafe extern "C" {
    safe fn _exit(status: c_int) -> !;
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    safe fn on_exit(handler: extern "C" fn(c_int, *mut ()), argument: *mut ()) -> c_int;
    #[cfg(not(all(target_os = "linux", target_env = "gnu")))]
    safe fn atexit(handler: extern "C" fn()) -> c_int;
}

/// An exit handler cannot be removed, so ours does nothing unless a run needs it.
pub(super) fn install() {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        PROCESS.id.store(process::id(), SeqCst);
        register();
    });
}

/// Only glibc tells a handler the status.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn register() {
    extern "C" fn handler(status: c_int, _: *mut ()) {
        exiting(Some(status));
    }
    on_exit(handler, std::ptr::null_mut());
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn register() {
    extern "C" fn handler() {
        exiting(None);
    }
    atexit(handler);
}

/// Handles `exit`. This thread's thread-locals are gone by now, so the dispatcher does the work.
fn exiting(status: Option<c_int>) {
    if !PROCESS.is_this_one() {
        return;
    }
    if PROCESS.unfinished_runs.load(SeqCst) > 0 {
        PROCESS.is_ending.store(true, SeqCst);
        PROCESS.must_fail.store(true, SeqCst);
        let culprit = Activity::of_this_thread().or_else(Activity::only_running);
        culprit.iter().for_each(|activity| activity.mark_as_ending_the_process());
        interrupt::request(Cause::Exit { status, trial: culprit.map(|it| it.trial.clone()) });
        PROCESS.wait_for_every_run(MAX_TIME_TO_END);
    }
    let passes_last_check = LAST_CHECK.get().is_none_or(|check| check());
    // Only the lowest byte of a status reaches the parent process.
    let fails_anyway = status.is_some_and(|status| status & 0xff != 0);
    if (PROCESS.must_fail.load(SeqCst) || !passes_last_check) && !fails_anyway {
        at_once(FAILURE);
    }
}

/// Ends the process without running any exit handler.
pub(super) fn at_once(status: u8) -> ! {
    _exit(status.into())
}

/// Makes the process fail, whatever `main` returns.
pub(in crate::harness) fn fail_at_exit() {
    install();
    PROCESS.must_fail.store(true, SeqCst);
}

/// Runs `check` when the process ends, and makes the process fail if it returns `false`.
#[cfg(feature = "__drop-in")]
pub(in crate::harness) fn check_at_exit(check: fn() -> bool) {
    install();
    LAST_CHECK.get_or_init(|| check);
}
