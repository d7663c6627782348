//! Looks at the running trials from outside, for what they cannot tell themselves.

use std::time::{Duration, Instant};

use super::Dispatcher;
use crate::interrupt::{self, Cause};
use crate::report::is_stdout_full;
use crate::sync::lock;

/// Every running trial may wait this long for the lock of standard output.
const MAX_WAIT_FOR_STDOUT: Duration = Duration::from_secs(3);

#[derive(Default)]
pub(super) struct Watch {
    /// Says which jobs have all been waiting for standard output, and since when.
    stalled: Option<(Vec<usize>, Instant)>,
}

impl Watch {
    pub fn look(&mut self, dispatcher: &Dispatcher) {
        self.end_run_if_stdout_stays_locked(dispatcher);
    }

    /// While a step runs, it may yet release the lock. Once none does, nothing will.
    fn end_run_if_stdout_stays_locked(&mut self, dispatcher: &Dispatcher) {
        let board = lock(&dispatcher.board);
        let all_wait = board.running().all(|(_, activity)| activity.is_flushing());
        let jobs: Vec<_> = board.running().map(|(index, _)| index).collect();
        drop(board);
        if !all_wait || jobs.is_empty() || is_stdout_full() {
            self.stalled = None;
            return;
        }
        self.stalled.take_if(|(stalled, _)| *stalled != jobs);
        let (_, since) = self.stalled.get_or_insert((jobs, Instant::now()));
        if since.elapsed() > MAX_WAIT_FOR_STDOUT {
            interrupt::request(Cause::OutputLocked);
        }
    }
}
