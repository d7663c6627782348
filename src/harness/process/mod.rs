//! Intercepts the ways in which a process can end during a run: a signal, `exit` or an abort.
//!
//! The handlers here decide nothing. Each passes the cause to the dispatcher. The handlers for
//! `exit` and abort then block their thread for a bounded time, since the process ends when they
//! return. That gives the dispatcher time to tear down and write the reports.

mod exit;
mod signals;

use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};
use std::{process, thread};

#[cfg(feature = "__drop-in")]
pub(super) use self::exit::check_at_exit;
pub(super) use self::exit::fail_at_exit;
use self::signals::Handlers;
use crate::interrupt::Cause;
use crate::run::TrialTag;

/// A run that is cut short ends the process after this long, whatever is still undone.
pub(super) const MAX_TIME_TO_END: Duration = Duration::from_secs(30);
/// After an abort the crashed thread may hold any lock, even the allocator's, so the wait is short.
const MAX_TIME_AFTER_ABORT: Duration = Duration::from_secs(5);
const POLL: Duration = Duration::from_millis(5);

/// Signal and exit handlers can reach only statics, and may use only atomics.
static PROCESS: Process = Process {
    id: AtomicU32::new(0),
    unfinished_runs: AtomicUsize::new(0),
    is_ending: AtomicBool::new(false),
    must_fail: AtomicBool::new(false),
    never_waits: AtomicBool::new(false),
    extra_millis: AtomicU64::new(0),
};

struct Process {
    /// A forked child inherits the handlers, and compares this id to see that the run is not its
    /// own.
    id: AtomicU32,
    /// Counts the runs whose reports are not yet written.
    unfinished_runs: AtomicUsize,
    /// A thread is in `exit` or in `abort`, and will end the process itself.
    is_ending: AtomicBool,
    /// The process fails, whatever status it is about to end with.
    must_fail: AtomicBool,
    never_waits: AtomicBool,
    /// A thread that is ending the process waits this much longer than it otherwise would.
    extra_millis: AtomicU64,
}

impl Process {
    fn is_this_one(&self) -> bool {
        self.id.load(SeqCst) == process::id()
    }

    /// It only reads the clock and sleeps, so a signal handler may call it.
    fn wait_for_every_run(&self, limit: Duration) {
        let started = Instant::now();
        while !self.never_waits.load(SeqCst)
            && self.unfinished_runs.load(SeqCst) > 0
            && started.elapsed() < limit + Duration::from_millis(self.extra_millis.load(SeqCst))
        {
            thread::sleep(POLL);
        }
    }
}

/// Watches over the process during one run. While it lives, an `exit` fails and cuts the run short.
pub(super) struct Guard {
    /// The handlers for the signals with which others ask the process to end.
    termination: Option<Handlers>,
    _abort: Handlers,
}

impl Guard {
    pub fn begin(handles_signals: bool) -> Self {
        exit::install();
        PROCESS.unfinished_runs.fetch_add(1, SeqCst);
        Self {
            termination: handles_signals.then(Handlers::for_termination),
            _abort: Handlers::for_abort(),
        }
    }

    /// Returns what the signal handlers have seen. It does not allocate.
    pub fn signalled(&self) -> Option<Cause> {
        if signals::abort().is_some() { Some(Cause::Abort) } else { signals::termination() }
    }

    /// Returns the trial whose thread aborted, if the process was aborted and that is known.
    pub fn aborted_in(&self) -> Option<TrialTag> {
        signals::abort().flatten()
    }

    /// Says whether the code under test is ending the process, through `exit` or an abort.
    pub fn has_crashed(&self) -> bool {
        PROCESS.is_ending.load(SeqCst)
    }

    /// From now on, a signal ends the process at once.
    pub fn stop_handling_signals(&mut self) {
        self.termination = None;
    }

    /// Ends the process after a run that was cut short, which may have left threads that never end.
    pub fn end_process(self, status: u8) -> ! {
        drop(self);
        PROCESS.wait_for_every_run(MAX_TIME_TO_END);
        if signals::abort().is_some() {
            // The signal may have come from another process, and then no `abort` is under way.
            process::abort();
        }
        if PROCESS.is_ending.load(SeqCst) {
            // Two threads must not be in `exit` at once, and the other one has the right status.
            thread::sleep(MAX_TIME_TO_END);
            exit::at_once(status);
        }
        process::exit(status.into())
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        PROCESS.unfinished_runs.fetch_sub(1, SeqCst);
    }
}

/// Holds back a thread that is ending the process for `time` more, since the run is still working.
pub(super) fn wait_longer(time: Duration) {
    PROCESS.extra_millis.fetch_add(time.as_millis() as u64, SeqCst);
}

/// Lets an exit or an abort end the process at once, if nothing but its status matters.
pub(super) fn never_wait() {
    PROCESS.never_waits.store(true, SeqCst);
}

/// Ends the process after [`MAX_TIME_TO_END`], in case the dispatcher blocks, as on a full pipe.
pub(super) fn end_at_the_latest(status: u8) {
    let end_later = move || {
        thread::sleep(MAX_TIME_TO_END);
        exit::at_once(status);
    };
    thread::Builder::new().spawn(end_later).ok();
}
