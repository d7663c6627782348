//! The threads that run trials side by side.
//!
//! libtest-mimic's own have small stacks that cannot be set, so they only wait for the verdicts.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex, Once, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use libtest_mimic::{Completion, Failed};

use super::session::Session;
use crate::interrupt;
use crate::run::{catch_runner, thread_builder};
use crate::step::baton::{self, Baton};
use crate::sync::lock;

/// Quick trials are printed in bursts, since waking a printer costs a good part of one.
const GATHERING: Duration = Duration::from_millis(2);

pub(super) type LibtestResult = Result<Completion, Failed>;

pub(super) struct Workers {
    session: Arc<Session>,
    /// The job that starts next.
    next: AtomicUsize,
    verdicts: Vec<(Mutex<Option<LibtestResult>>, Condvar)>,
    baton: Option<Arc<Baton>>,
    first: Once,
    threads: Mutex<Vec<JoinHandle<()>>>,
}

impl Workers {
    pub fn new(session: &Arc<Session>) -> Arc<Self> {
        Arc::new(Self {
            session: Arc::clone(session),
            next: AtomicUsize::new(0),
            verdicts: session.jobs.iter().map(|_| Default::default()).collect(),
            baton: session.executor.options.shares_baton.then(Arc::default),
            first: Once::new(),
            threads: Mutex::default(),
        })
    }

    /// The first call starts the trials, so none runs before libtest-mimic has announced them.
    pub fn verdict(self: &Arc<Self>, index: usize) -> LibtestResult {
        self.first.call_once(|| self.start(1));
        let (verdict, decided) = &self.verdicts[index];
        let has_more_to_start = self.next.load(Ordering::SeqCst) < self.verdicts.len();
        if has_more_to_start && lock(verdict).is_none() {
            thread::sleep(GATHERING);
        }
        let verdict = decided.wait_while(lock(verdict), |verdict| verdict.is_none());
        verdict.unwrap_or_else(PoisonError::into_inner).take().expect("it was waited for")
    }

    /// Call it after the last verdict, when no further thread can start.
    pub fn join(&self) {
        let threads = std::mem::take(&mut *lock(&self.threads));
        threads.into_iter().for_each(|thread| drop(thread.join()));
    }

    fn start(self: &Arc<Self>, number: usize) {
        let workers = Arc::clone(self);
        match spawn(move || catch_runner(|| workers.work(number))) {
            Ok(thread) => lock(&self.threads).push(thread),
            Err(error) => interrupt::request(format!(
                "a thread for trials failed ({error}); try fewer --test-threads"
            )),
        }
    }

    /// Each worker starts the next once it has work, so scenarios that never put down the baton
    /// all run on one thread.
    fn work(self: &Arc<Self>, number: usize) {
        self.baton.iter().for_each(baton::join);
        let mut needs_successor = number < self.session.threads;
        loop {
            baton::take_to_start();
            let index = self.next.fetch_add(1, Ordering::SeqCst);
            let Some((verdict, decided)) = self.verdicts.get(index) else { break };
            if std::mem::take(&mut needs_successor) {
                self.start(number + 1);
            }
            let result = self.session.trial(index);
            *lock(verdict) = Some(result);
            decided.notify_one();
        }
        baton::put_down();
    }
}

/// Its name, which is short enough for the system to keep, tells which trial started a thread.
pub(super) fn spawn(work: impl FnOnce() + Send + 'static) -> io::Result<JoinHandle<()>> {
    static THREADS: AtomicUsize = AtomicUsize::new(1);
    let number = THREADS.fetch_add(1, Ordering::Relaxed);
    thread_builder().name(format!("trials-{number}")).spawn(work)
}
