//! Makes jobs start in their order. libtest-mimic's threads take them in order, but then race.

use std::sync::{Condvar, Mutex, PoisonError};

use crate::sync::lock;

pub(super) struct StartOrder {
    /// The index of the job that starts next.
    next: Mutex<usize>,
    /// Each job has its own, so that a start wakes one thread and not all.
    is_next: Vec<Condvar>,
}

impl StartOrder {
    pub fn of(jobs: usize) -> Self {
        Self { next: Mutex::new(0), is_next: (0..jobs).map(|_| Condvar::new()).collect() }
    }

    /// Calls `start` once every earlier job's `start` has returned.
    pub fn in_turn<T>(&self, index: usize, start: impl FnOnce() -> T) -> T {
        let woken = self.is_next[index].wait_while(lock(&self.next), |next| *next < index);
        drop(woken.unwrap_or_else(PoisonError::into_inner));
        let started = start();
        *lock(&self.next) = index + 1;
        self.is_next.get(index + 1).inspect(|is_next| is_next.notify_one());
        started
    }
}
