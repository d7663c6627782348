//! The request to end the run early, and its cause.
//!
//! Any code may make the request. From then on no step starts, async steps are cancelled, and the
//! dispatcher in `harness/` tears down, reports and ends the process. So the request holds for the
//! whole process and is never taken back.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};

use smol::lock::OnceCell;

static CAUSE: OnceCell<Cause> = OnceCell::new();
/// Every step asks whether to go on, and a flag is quicker to read than the cell.
static IS_REQUESTED: AtomicBool = AtomicBool::new(false);

#[derive(Debug)]
pub(crate) enum Cause {
    Signal {
        number: u8,
        name: &'static str,
    },
    /// Only glibc tells the `status`. The `trial` is the one that made the call, if that is known.
    Exit {
        status: Option<i32>,
        trial: Option<String>,
    },
    /// The process received SIGABRT.
    Abort,
    /// The reader of standard output has gone, as `head` does.
    OutputClosed,
    /// A thread of the code under test keeps standard output locked.
    OutputLocked,
    /// Our own code, or libtest-mimic, could not go on.
    RunnerFailed(String),
}

impl fmt::Display for Cause {
    /// Completes the sentence "the run was cut short: ".
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Signal { name, .. } => write!(f, "the process received {name}"),
            Self::Exit { status, trial } => {
                trial.iter().try_for_each(|trial| write!(f, "in `{trial}`, "))?;
                let status = status.map_or_else(String::new, |status| format!("({status})"));
                write!(f, "`process::exit{status}` was called")
            }
            Self::Abort => f.write_str(
                "the process was aborted, as by `abort`, a stack overflow or a panic that cannot \
                 unwind",
            ),
            Self::OutputClosed => f.write_str("standard output was closed"),
            Self::OutputLocked => f.write_str(
                "a thread that outlived its step held the lock of standard output, so nothing \
                 more could be printed",
            ),
            Self::RunnerFailed(reason) => write!(f, "the test runner failed: {reason}"),
        }
    }
}

/// Asks for the run to end. If that has been asked already, the first cause stands.
pub(crate) fn request(cause: Cause) {
    CAUSE.set_blocking(cause).ok();
    IS_REQUESTED.store(true, Ordering::Release);
}

pub(crate) fn is_requested() -> bool {
    IS_REQUESTED.load(Ordering::Acquire)
}

pub(crate) fn cause() -> Option<&'static Cause> {
    CAUSE.get()
}

/// Completes once the end has been requested.
pub(crate) async fn requested() {
    CAUSE.wait().await;
}
