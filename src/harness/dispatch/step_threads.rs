//! Threads with large stacks, which trials borrow for the user's code.
//!
//! The thread that became idle last is lent first. So trials that never overlap all run on one
//! thread, and see each other's thread-locals as they would under cucumber-rs.

use std::sync::Mutex;
use std::sync::mpsc::{self, Sender};
use std::thread::JoinHandle;

use crate::interrupt::{self, Cause};
use crate::run::{catch_runner, thread_builder};
use crate::sync::lock;

type Task = Box<dyn FnOnce() + Send>;

#[derive(Default)]
pub(super) struct StepThreads {
    idle: Mutex<Vec<StepThread>>,
}

struct StepThread {
    tasks: Sender<Task>,
    handle: JoinHandle<()>,
}

impl StepThreads {
    /// Runs `work` on a step thread. If that fails, it cuts the run short and returns `None`.
    pub fn run<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Option<T> {
        let idle = lock(&self.idle).pop();
        let thread = idle.or_else(StepThread::start)?;
        let (reply, output) = mpsc::sync_channel(1);
        thread.tasks.send(Box::new(move || drop(reply.send(work())))).ok()?;
        let output = output.recv().ok()?;
        lock(&self.idle).push(thread);
        Some(output)
    }

    /// Ends the idle threads, which runs the destructors of their thread-locals.
    pub fn join(&self) {
        let idle = std::mem::take(&mut *lock(&self.idle));
        for StepThread { tasks, handle } in idle {
            drop(tasks);
            handle.join().ok();
        }
    }
}

impl StepThread {
    fn start() -> Option<Self> {
        let (tasks, received) = mpsc::channel::<Task>();
        let work = move || received.into_iter().for_each(catch_runner);
        match thread_builder().name("steps".into()).spawn(work) {
            Ok(handle) => Some(Self { tasks, handle }),
            Err(error) => {
                let reason = format!("a thread did not start ({error}); try fewer --test-threads");
                interrupt::request(Cause::RunnerFailed(reason));
                None
            }
        }
    }
}
