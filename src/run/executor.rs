//! Runs the user's futures on smol, until their deadline or until the run is cut short.

use std::future::poll_fn;
use std::pin::{Pin, pin};

use smol::future::{or, pending};

use super::{stray, this_thread};
use crate::interrupt;
use crate::step::CallError;

/// Runs `future` on the calling thread, so it need not be `Send`.
#[doc(hidden)]
pub fn block_on<T>(future: impl Future<Output = T>) -> Result<T, CallError> {
    let mut output = None;
    drive(pin!(async { output = Some(future.await) }));
    output.ok_or(CallError::TimedOut)
}

/// Polls `future` until it ends or is cancelled. This function is not generic, so that the executor
/// is compiled once and not for each step.
pub(super) fn drive(mut future: Pin<&mut dyn Future<Output = ()>>) {
    let attempt = this_thread::call().map(|(attempt, _)| attempt);
    let timed_out = async {
        match attempt.as_ref().and_then(|attempt| attempt.deadline.as_ref()) {
            Some(deadline) => deadline.passed().await,
            None => pending().await,
        }
    };
    // Teardown is what a run that is cut short still has to do, so it is not cancelled.
    let is_teardown = this_thread::is_tearing_down();
    let interrupted =
        async { if is_teardown { pending().await } else { interrupt::requested().await } };
    let permit = this_thread::permit();
    let mut poller = stray::Poller::of(attempt.as_deref());
    let in_turns = poll_fn(|context| {
        permit.iter().for_each(|permit| permit.reacquire());
        let progress = poller.poll(future.as_mut(), context);
        if progress.is_pending() {
            permit.iter().for_each(|permit| permit.release());
        }
        progress
    });
    smol::block_on(or(in_turns, or(timed_out, interrupted)));
    permit.iter().for_each(|permit| permit.reacquire());
}
