//! Signal handlers that exist only while a run needs them.
//!
//! We take a signal only if it has its default action. One that is ignored, as under `nohup`, or
//! that the program handles itself, is left alone. When the last run ends we restore the default,
//! unless the code under test has installed a handler of its own in the meantime. signal-hook
//! cannot remove a handler, which is why this module calls the C library.

#![allow(unsafe_code)]

use std::ffi::c_int;
use std::sync::Mutex;
use std::sync::atomic::{AtomicI32, AtomicU64, Ordering::SeqCst};

use libc::{SIG_DFL, SIGABRT, SIGINT, SIGTERM, sighandler_t};

use super::{MAX_TIME_AFTER_ABORT, PROCESS};
use crate::interrupt::Cause;
use crate::run::TrialTag;
use crate::sync::lock;

const TERMINATION: &[(c_int, &str)] = &[
    (SIGINT, "SIGINT"),
    (SIGTERM, "SIGTERM"),
    #[cfg(unix)]
    (libc::SIGHUP, "SIGHUP"),
];

/// Holds a signal's number once for each run that wants it handled.
static WANTED: Mutex<Vec<c_int>> = Mutex::new(Vec::new());
/// The number of the latest signal that asked the process to end, or 0.
static TERMINATED_BY: AtomicI32 = AtomicI32::new(0);
/// After an abort this is the tag of the trial that aborted, or else `UNKNOWN_TRIAL`.
static ABORTED_IN: AtomicU64 = AtomicU64::new(NOT_ABORTED);
const NOT_ABORTED: u64 = u64::MAX;
const UNKNOWN_TRIAL: u64 = u64::MAX - 1;

/// Handles some signals until it is dropped.
pub(super) struct Handlers(Vec<c_int>);

impl Handlers {
    pub fn for_termination() -> Self {
        // A handler that chains to the previous one may have called ours after an earlier run.
        TERMINATED_BY.store(0, SeqCst);
        Self::install(TERMINATION.iter().map(|(signal, _)| *signal).collect())
    }

    /// `process::abort`, a stack overflow, a failed allocation, a corrupted heap and a panic that
    /// cannot unwind all raise SIGABRT. On Windows, Rust aborts without a signal.
    pub fn for_abort() -> Self {
        Self::install(if cfg!(unix) { vec![SIGABRT] } else { Vec::new() })
    }

    fn install(signals: Vec<c_int>) -> Self {
        let mut wanted = lock(&WANTED);
        for &signal in &signals {
            replace_action(signal, SIG_DFL, our_action());
            wanted.push(signal);
        }
        Self(signals)
    }
}

impl Drop for Handlers {
    fn drop(&mut self) {
        let mut wanted = lock(&WANTED);
        for signal in &self.0 {
            if let Some(index) = wanted.iter().position(|it| it == signal) {
                wanted.swap_remove(index);
            }
            if !wanted.contains(signal) {
                replace_action(*signal, our_action(), SIG_DFL);
            }
        }
    }
}

/// Returns the signal that asked the process to end, if one did.
pub(super) fn termination() -> Option<Cause> {
    let received = TERMINATED_BY.load(SeqCst);
    let (signal, name) = TERMINATION.iter().find(|(signal, _)| *signal == received)?;
    Some(Cause::Signal { number: *signal as u8, name })
}

/// Returns `Some` after an abort, with the trial whose thread aborted if that is known.
pub(super) fn abort() -> Option<Option<TrialTag>> {
    match ABORTED_IN.load(SeqCst) {
        NOT_ABORTED => None,
        UNKNOWN_TRIAL => Some(None),
        tag => Some(Some(TrialTag(tag))),
    }
}

fn our_action() -> sighandler_t {
    handle as extern "C" fn(c_int) as sighandler_t
}

/// It uses only atomics and system calls that are safe in a signal handler.
extern "C" fn handle(signal: c_int) {
    if !PROCESS.is_this_one() {
        // A forked child must die of the signal, as it would without us.
        if replace_action(signal, our_action(), SIG_DFL) {
            // SAFETY: Raising a signal touches no memory.
            unsafe { libc::raise(signal) };
        }
    } else if signal == SIGABRT {
        PROCESS.is_ending.store(true, SeqCst);
        ABORTED_IN.store(TrialTag::of_this_thread().map_or(UNKNOWN_TRIAL, |tag| tag.0), SeqCst);
        // When the handler returns, `abort` goes on to end the process.
        PROCESS.wait_for_every_run(MAX_TIME_AFTER_ABORT);
    } else {
        TERMINATED_BY.store(signal, SeqCst);
    }
}

/// Sets the action of `signal` to `new`, if it is `expected` now. Says whether it was.
#[cfg(unix)]
fn replace_action(signal: c_int, expected: sighandler_t, new: sighandler_t) -> bool {
    // SAFETY: All zeros are a valid `sigaction`, and both pointers are to a live one or null. `new`
    // is the default action or `handle`, which is safe to run as a signal handler.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        if action.sa_sigaction != expected {
            return false;
        }
        action.sa_sigaction = new;
        action.sa_flags = libc::SA_RESTART;
        libc::sigaction(signal, &action, std::ptr::null_mut()) == 0
    }
}

/// Sets the action of `signal` to `new`, if it is `expected` now. Says whether it was.
#[cfg(not(unix))]
fn replace_action(signal: c_int, expected: sighandler_t, new: sighandler_t) -> bool {
    // SAFETY: `new` is the default action or `handle`, which is safe to run as a signal handler.
    // `present` is what the program had installed.
    unsafe {
        let present = libc::signal(signal, new);
        if present != expected {
            libc::signal(signal, present);
        }
        present == expected
    }
}
