//! Panics on threads and tasks that the code under test started.
//!
//! Such a panic fails no step by itself, so it could go unnoticed. We call it a stray, and warn of
//! it, unless some code is there to receive it:
//!
//! - A thread's panic is received by whoever holds its `JoinHandle`. The system knows whether that
//!   handle has been dropped.
//! - A tokio task's panic is received by a step that awaits the task. tokio does not tell who
//!   awaits what, but the task then wakes that step directly, from the thread on which it panicked.
//!
//! A stray belongs to a trial only if we know that it does: by a span, by the runtime that was lent
//! to the trial, or by the tag of its thread. Any other belongs to the run and fails no bystander.

use std::cell::{Cell, RefCell};
use std::pin::Pin;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Wake, Waker};
use std::thread;
use std::time::{Duration, Instant};

use super::activity::{Activity, running_attempts};
use super::attempt_state::AttemptState;
use super::runtime::{self, TaskId};
use super::thread_facts::can_be_joined;
use crate::diagnostic::Problem;
use crate::result::Failure;
use crate::sync::lock;

/// A thread that panics for every sample must not fill the memory.
const MAX_STRAYS: usize = 5;
/// A new thread may panic before its parent has had the time to drop its handle.
const TIME_TO_DETACH: Duration = Duration::from_millis(50);
/// Likewise, a new task may panic before the step that spawned it has begun to await it.
const TIME_TO_AWAIT: Duration = Duration::from_secs(1);

/// The strays of the trials that are not known.
static OF_THE_RUN: Strays = Strays(Mutex::new(Vec::new()));

thread_local! {
    /// Holds the panic of a task from the moment of the panic until its thread has gone on.
    static UNDELIVERED: RefCell<Option<(TaskId, Arc<Stray>)>> = const { RefCell::new(None) };
    /// A worker of a runtime is a task too, whose id shows between the tasks that it runs.
    static WORKER: Cell<Option<TaskId>> = const { Cell::new(None) };
}

struct Stray {
    warning: Problem,
    was_awaited: AtomicBool,
}

#[derive(Default)]
pub(super) struct Strays(Mutex<Vec<Arc<Stray>>>);

impl Strays {
    fn add(&self, stray: &Arc<Stray>) {
        let mut strays = lock(&self.0);
        strays.retain(|stray| !stray.was_awaited.load(SeqCst));
        let is_new = strays.iter().all(|known| known.warning != stray.warning);
        if is_new && strays.len() < MAX_STRAYS {
            strays.push(Arc::clone(stray));
        }
    }

    pub fn take_warnings(&self) -> Vec<Problem> {
        let strays = std::mem::take(&mut *lock(&self.0)).into_iter();
        strays.filter(|it| !it.was_awaited.load(SeqCst)).map(|it| it.warning.clone()).collect()
    }
}

/// Returns a warning for each stray panic that belongs to no known trial.
pub(crate) fn take_unowned_panics() -> Vec<Problem> {
    OF_THE_RUN.take_warnings()
}

/// The panic hook calls this on a thread that is none of ours.
pub(super) fn observe(panic: &Failure) {
    let task = runtime::this_task();
    let kind = if task.is_some() { "task" } else { "thread" };
    let attempt = super::logs::owner_of_this_thread();
    let trial = attempt.as_ref().map(|attempt| Arc::clone(&attempt.activity));
    let trial = trial.or_else(Activity::of_this_thread);
    if let Some(attempt) = attempt.or_else(|| trial.as_ref()?.attempts().pop()) {
        attempt.lock().add_note(None, format!("a {kind} panicked: {}", panic.summary()));
    }
    if task.is_none() && !holds_within(TIME_TO_DETACH, || !can_be_joined()) {
        return;
    }
    let (strays, whose) = match &trial {
        Some(trial) => (&trial.strays, "that this trial started"),
        None => (&OF_THE_RUN, "that belongs to no known scenario"),
    };
    let verb = if task.is_some() { "await" } else { "join" };
    let warning = Problem::new(format!("a {kind} {whose} panicked: {}", panic.summary()))
        .help(format!("{verb} the {kind} and unwrap its result, so that its panic fails the step"));
    let stray = Arc::new(Stray { warning, was_awaited: AtomicBool::new(false) });
    strays.add(&stray);
    if let Some(task) = task {
        wait_for_polls_under_way();
        UNDELIVERED.try_with(|undelivered| undelivered.replace(Some((task, stray)))).ok();
    }
}

/// A runtime calls this when a worker is about to sleep. Any later wake from that thread is of a
/// timer or a socket, and not of the task that panicked.
#[cfg(feature = "tokio")]
pub(super) fn forget_task() {
    UNDELIVERED.take();
    WORKER.set(runtime::this_task());
}

fn wait_for_polls_under_way() {
    let attempts = running_attempts();
    let polls: Vec<_> = attempts.iter().map(|attempt| attempt.poll_edges.load(SeqCst)).collect();
    let has_returned = |(attempt, edges): (&Arc<AttemptState>, &u64)| {
        edges % 2 == 0 || attempt.poll_edges.load(SeqCst) != *edges
    };
    holds_within(TIME_TO_AWAIT, || attempts.iter().zip(&polls).all(has_returned));
}

fn holds_within(limit: Duration, condition: impl Fn() -> bool) -> bool {
    let started = Instant::now();
    while !condition() {
        if started.elapsed() > limit {
            return false;
        }
        thread::sleep(Duration::from_millis(1));
    }
    true
}

/// Polls a step's future so that a task that panics can learn whether the step awaited it.
pub(super) struct Poller<'a> {
    attempt: Option<&'a AttemptState>,
    waker: Option<Waker>,
}

impl<'a> Poller<'a> {
    pub fn of(attempt: Option<&'a AttemptState>) -> Self {
        Self { attempt, waker: None }
    }

    /// Every call must pass a context with the same waker, as one `block_on` does.
    pub fn poll(
        &mut self,
        future: Pin<&mut dyn Future<Output = ()>>,
        context: &Context,
    ) -> Poll<()> {
        let wrap = || Waker::from(Arc::new(StepWaker(context.waker().clone())));
        let waker = self.waker.get_or_insert_with(wrap);
        let _polling = self.attempt.map(Polling::begin);
        future.poll(&mut Context::from_waker(waker))
    }
}

/// Counts the start and the end of a poll, even of one that panics.
struct Polling<'a>(&'a AttemptState);

impl<'a> Polling<'a> {
    fn begin(attempt: &'a AttemptState) -> Self {
        attempt.poll_edges.fetch_add(1, SeqCst);
        Self(attempt)
    }
}

impl Drop for Polling<'_> {
    fn drop(&mut self) {
        self.0.poll_edges.fetch_add(1, SeqCst);
    }
}

struct StepWaker(Waker);

impl Wake for StepWaker {
    fn wake(self: Arc<Self>) {
        let deliver = |undelivered: &RefCell<Option<(TaskId, Arc<Stray>)>>| {
            if let Some((task, stray)) = &*undelivered.borrow()
                && !is_in_another_task(*task)
            {
                stray.was_awaited.store(true, SeqCst);
            }
        };
        UNDELIVERED.try_with(deliver).ok();
        self.0.wake_by_ref();
    }
}

/// Says whether this thread is known to have gone on from `task` to another. A wake from there is
/// the other task's own doing.
fn is_in_another_task(task: TaskId) -> bool {
    let (Some(running), Some(worker)) = (runtime::this_task(), WORKER.get()) else { return false };
    running != task && running != worker
}
