//! Lets the scenarios of a cucumber-rs suite take turns, as they do on that runner's one thread.
//!
//! Such a suite may share variables, statics and the working folder among its scenarios without a
//! lock, because none runs while another does. So a trial holds one lock of the whole suite while
//! it runs, and releases it only to wait.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use crate::harness::dispatch::Admission;
use crate::run::Permit;
use crate::sync::lock;

thread_local! {
    /// Runs that one thread awaits would share that thread under cucumber-rs, so they share a lock.
    static OF_THIS_THREAD: Arc<RunLock> = Arc::default();
}

/// Returns the admission for a run that the calling thread awaits.
pub(super) fn admission() -> Admission {
    let run_lock = OF_THIS_THREAD.with(Arc::clone);
    Box::new(move || {
        run_lock.acquire_to_start();
        Arc::new(Turn { run_lock: Arc::clone(&run_lock), is_held: AtomicBool::new(true) })
    })
}

#[derive(Default)]
struct RunLock {
    state: Mutex<State>,
    may_resume: Condvar,
    may_start: Condvar,
}

#[derive(Default)]
struct State {
    is_held: bool,
    /// Counts the trials whose wait is over. They go before any that has yet to start.
    resuming: usize,
}

impl RunLock {
    fn acquire_to_start(&self) {
        let is_taken = |state: &mut State| state.is_held || state.resuming > 0;
        unpoisoned(self.may_start.wait_while(lock(&self.state), is_taken)).is_held = true;
    }

    fn acquire_to_resume(&self) {
        let mut state = lock(&self.state);
        state.resuming += 1;
        state = unpoisoned(self.may_resume.wait_while(state, |state| state.is_held));
        state.resuming -= 1;
        state.is_held = true;
    }

    fn release(&self) {
        let mut state = lock(&self.state);
        state.is_held = false;
        if state.resuming > 0 { &self.may_resume } else { &self.may_start }.notify_one();
    }
}

fn unpoisoned<'a>(
    woken: Result<MutexGuard<'a, State>, PoisonError<MutexGuard<'a, State>>>,
) -> MutexGuard<'a, State> {
    woken.unwrap_or_else(PoisonError::into_inner)
}

/// One trial's hold on the lock.
struct Turn {
    run_lock: Arc<RunLock>,
    is_held: AtomicBool,
}

impl Permit for Turn {
    fn release(&self) {
        if self.is_held.swap(false, SeqCst) {
            self.run_lock.release();
        }
    }

    fn reacquire(&self) {
        if !self.is_held.swap(true, SeqCst) {
            self.run_lock.acquire_to_resume();
        }
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        self.release();
    }
}
