//! Runtimes that are lent to one attempt at a time, so that we know whose a task is.
//!
//! Stable tokio does not say who spawned a task, but a thread knows its runtime. None is ever shut
//! down. One in which tasks live on, such as a server that a step started for all, is not lent
//! again until they end, so what they log and spawn belongs to no scenario.

use std::cell::Cell;
use std::sync::{Arc, Mutex, Weak};
use std::thread;

use tokio::runtime::Runtime;
use tokio::task;

use super::with_tokio::builder;
use crate::run::attempt_state::{AttemptState, Scope};
use crate::run::this_thread;
use crate::sync::lock;

/// Each runtime holds threads and open files. So once this many are set aside for the tasks that
/// live on in them, the next such runtime is lent again.
const MAX_SET_ASIDE: usize = 16;
const MAX_WORKERS: usize = 4;

static LOANS: Mutex<Vec<Loan>> = Mutex::new(Vec::new());

thread_local! {
    /// On a thread of a runtime, this is that runtime's index in [`LOANS`].
    static LOAN: Cell<Option<usize>> = const { Cell::new(None) };
}

struct Loan {
    runtime: &'static Runtime,
    borrower: Weak<AttemptState>,
    /// Tasks with a lower number were left by earlier borrowers.
    first_task: u64,
}

impl Loan {
    fn is_over(&self) -> bool {
        self.borrower.strong_count() == 0
    }

    fn has_tasks(&self) -> bool {
        self.runtime.metrics().num_alive_tasks() > 0
    }
}

/// Returns `None` outside an attempt, or if the system has no threads or files to spare.
pub(super) fn to_this_attempt() -> Option<&'static Runtime> {
    let (attempt, _) = this_thread::call().filter(|(it, _)| it.scope == Scope::Scenario)?;
    let mut loans = lock(&LOANS);
    if let Some(loan) = loans.iter().find(|loan| loan.borrower.as_ptr() == Arc::as_ptr(&attempt)) {
        return Some(loan.runtime);
    }
    let index = free(&loans).or_else(|| add(&mut loans))?;
    let loan = &mut loans[index];
    loan.borrower = Arc::downgrade(&attempt);
    if loan.has_tasks() {
        loan.first_task = number(loan.runtime.spawn(async {}).id());
    }
    Some(loan.runtime)
}

fn free(loans: &[Loan]) -> Option<usize> {
    let over = || (0..loans.len()).filter(|&index| loans[index].is_over());
    let idle = over().find(|&index| !loans[index].has_tasks());
    idle.or_else(|| over().nth(MAX_SET_ASIDE))
}

fn add(loans: &mut Vec<Loan>) -> Option<usize> {
    let index = loans.len();
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let mut builder = builder();
    builder.worker_threads(cores.min(MAX_WORKERS));
    let runtime = builder.on_thread_start(move || LOAN.set(Some(index))).build().ok()?;
    let runtime = Box::leak(Box::new(runtime));
    loans.push(Loan { runtime, borrower: Weak::new(), first_task: 0 });
    Some(index)
}

pub(in crate::run) fn spawner_of_this_task() -> Option<Arc<AttemptState>> {
    let index = LOAN.get()?;
    let task = number(task::try_id()?);
    let loans = lock(&LOANS);
    loans.get(index).filter(|loan| task >= loan.first_task)?.borrower.upgrade()
}

/// tokio numbers the tasks of all runtimes as they are spawned, and shows that only as text.
fn number(task: task::Id) -> u64 {
    task.to_string().parse().unwrap_or(0)
}
