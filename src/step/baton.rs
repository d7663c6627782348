//! Lets the scenarios of a cucumber-rs suite take turns, as they do on that runner's one thread.
//!
//! Such a suite may share variables, statics and the working folder among its scenarios without a
//! lock, since none runs while another does. So a thread holds the baton while it runs a trial, and
//! puts it down only to wait. On a thread that has joined none, all of this does nothing.

use std::cell::RefCell;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use crate::sync::lock;

#[derive(Default)]
pub(crate) struct Baton {
    state: Mutex<State>,
    for_resuming: Condvar,
    for_starting: Condvar,
}

#[derive(Default)]
struct State {
    is_held: bool,
    /// The threads whose wait is over. They go before those that would start a trial.
    resuming: usize,
}

struct Member {
    baton: Arc<Baton>,
    holds: bool,
}

thread_local! {
    static MEMBER: RefCell<Option<Member>> = const { RefCell::new(None) };
}

fn wait<'a>(signal: &Condvar, state: MutexGuard<'a, State>) -> MutexGuard<'a, State> {
    signal.wait(state).unwrap_or_else(PoisonError::into_inner)
}

impl Baton {
    fn signal(&self, state: &State) {
        if state.resuming > 0 { &self.for_resuming } else { &self.for_starting }.notify_one();
    }
}

pub(crate) fn join(baton: &Arc<Baton>) {
    MEMBER.set(Some(Member { baton: Arc::clone(baton), holds: false }));
}

/// Returns with the baton, once no trial that is under way wants it.
pub(crate) fn take_to_start() {
    with_member(|Member { baton, holds }| {
        let mut state = lock(&baton.state);
        if *holds {
            if state.resuming == 0 {
                return;
            }
            state.is_held = false;
            baton.signal(&state);
        }
        while state.is_held || state.resuming > 0 {
            state = wait(&baton.for_starting, state);
        }
        (state.is_held, *holds) = (true, true);
    });
}

pub(crate) fn put_down() {
    with_member(|Member { baton, holds }| {
        if std::mem::take(holds) {
            let mut state = lock(&baton.state);
            state.is_held = false;
            baton.signal(&state);
        }
    });
}

pub(super) fn take_back() {
    with_member(|Member { baton, holds }| {
        if !*holds {
            let mut state = lock(&baton.state);
            state.resuming += 1;
            while state.is_held {
                state = wait(&baton.for_resuming, state);
            }
            state.resuming -= 1;
            (state.is_held, *holds) = (true, true);
        }
    });
}

/// Lets other trials run while this one waits.
pub(crate) fn while_waiting<T>(wait: impl FnOnce() -> T) -> T {
    put_down();
    let output = wait();
    take_back();
    output
}

fn with_member(act: impl FnOnce(&mut Member)) {
    MEMBER.with_borrow_mut(|member| member.as_mut().map(act));
}
