//! Keeps the process from ending well before its trials have, or after one failed under nextest.
//!
//! `process::exit` runs no destructor, so only the C library's exit handlers can see it. Rust
//! skips even those on Windows, unless `main` returns.

#![allow(unsafe_code)]

use std::ffi::c_int;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize, Ordering::SeqCst};
use std::sync::{Once, OnceLock};
use std::time::{Duration, Instant};
use std::{process, thread};

use super::FAILURE;
use crate::interrupt;
use crate::run::Activity;

/// Longer than a run may take to cut itself short.
const LONGEST_WAIT: Duration = Duration::from_secs(30);
const POLL: Duration = Duration::from_millis(5);

/// The runs of this process whose reports are not yet written.
static UNFINISHED: AtomicUsize = AtomicUsize::new(0);
static MUST_FAIL: AtomicBool = AtomicBool::new(false);
/// A thread is in `exit` or about to abort, and will end the process itself.
static IS_ENDING: AtomicBool = AtomicBool::new(false);
static LAST_CHECK: OnceLock<fn() -> Result<(), String>> = OnceLock::new();
static IS_HASTY: AtomicBool = AtomicBool::new(false);
static HAS_ABORTED: AtomicBool = AtomicBool::new(false);
/// A forked child inherits the handler, but is no run of ours.
static OWNER: AtomicU32 = AtomicU32::new(0);

// SAFETY: these are the C library's declarations. `_exit` takes any status, and the others only
// store what they are given: here functions that live as long as the program and cannot unwind.
unsafe extern "C" {
    safe fn _exit(status: c_int) -> !;
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    safe fn on_exit(handler: extern "C" fn(c_int, *mut ()), argument: *mut ()) -> c_int;
    #[cfg(not(all(target_os = "linux", target_env = "gnu")))]
    safe fn atexit(handler: extern "C" fn()) -> c_int;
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

fn install() {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        OWNER.store(process::id(), SeqCst);
        register();
        #[cfg(unix)]
        catch_aborts();
    });
}

/// `process::abort`, a stack overflow and a failed allocation all raise SIGABRT.
#[cfg(unix)]
fn catch_aborts() {
    use signal_hook::{consts::SIGABRT, low_level};
    let handler = || {
        if OWNER.load(SeqCst) == process::id() {
            IS_ENDING.store(true, SeqCst);
            HAS_ABORTED.store(true, SeqCst);
            wait_for_every_run();
        }
    };
    // SAFETY: the handler uses only atomics and calls that a signal handler may make: `getpid`,
    // `clock_gettime` and `nanosleep`. When it returns, `abort` goes on to end the process.
    unsafe { low_level::register(SIGABRT, handler) }.ok();
}

/// Whether a thread has aborted, and waits for the runs to cut themselves short.
pub(super) fn has_aborted() -> bool {
    HAS_ABORTED.load(SeqCst)
}

/// Whether a thread is ending the process.
pub(super) fn is_ending() -> bool {
    IS_ENDING.load(SeqCst)
}

/// This thread's own thread-locals are gone by now, so the runs' threads do the work.
fn exiting(status: Option<c_int>) {
    if OWNER.load(SeqCst) != process::id() {
        return;
    }
    let shown = status.map_or_else(String::new, |status| format!("({status})"));
    before_the_end(format!("`process::exit{shown}` was called"));
    if let Some(Err(complaint)) = LAST_CHECK.get().map(|check| check()) {
        writeln!(io::stderr(), "{complaint}").ok();
        MUST_FAIL.store(true, SeqCst);
    }
    // Only the lowest byte of a status is passed on.
    let fails_anyway = status.is_some_and(|status| status & 0xff != 0);
    if MUST_FAIL.load(SeqCst) && !fails_anyway {
        _exit(FAILURE.into());
    }
}

/// Lets every unfinished run cut itself short, before this thread ends the process.
pub(super) fn before_the_end(mut cause: String) {
    if UNFINISHED.load(SeqCst) == 0 {
        return;
    }
    IS_ENDING.store(true, SeqCst);
    MUST_FAIL.store(true, SeqCst);
    if let [culprit] = &Activity::suspects()[..] {
        cause = format!("in `{}`, {cause}", culprit.trial);
        culprit.mark_as_stuck();
    }
    interrupt::request(cause);
    wait_for_every_run();
}

fn wait_for_every_run() {
    let started = Instant::now();
    while !IS_HASTY.load(SeqCst) && UNFINISHED.load(SeqCst) > 0 && started.elapsed() < LONGEST_WAIT
    {
        thread::sleep(POLL);
    }
}

/// For a process of which only the exit status matters: it ends without teardown or reports.
pub(super) fn never_wait() {
    IS_HASTY.store(true, SeqCst);
}

/// Makes the process fail whatever `main` returns.
pub(super) fn fail_at_exit() {
    install();
    MUST_FAIL.store(true, SeqCst);
}

/// Makes the process fail if, when it ends, `check` has a complaint.
pub(super) fn check_at_exit(check: fn() -> Result<(), String>) {
    install();
    LAST_CHECK.get_or_init(|| check);
}

/// While it lives, an `exit` cuts the run short and fails.
pub(super) struct UnfinishedRun(());

impl UnfinishedRun {
    pub fn begin() -> Self {
        install();
        UNFINISHED.fetch_add(1, SeqCst);
        Self(())
    }

    /// For a run that was cut short, and may have left threads that never return.
    pub fn end_process(self, status: u8) -> ! {
        drop(self);
        wait_for_every_run();
        if has_aborted() {
            // The signal may have come from outside, with no `abort` to go on.
            process::abort();
        }
        while IS_ENDING.load(SeqCst) {
            thread::park();
        }
        process::exit(status.into())
    }
}

impl Drop for UnfinishedRun {
    fn drop(&mut self) {
        UNFINISHED.fetch_sub(1, SeqCst);
    }
}
