//! Monitors the running trials, to report slow ones and to detect a deadlock on standard output.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Dispatcher;
use crate::interrupt::{self, Cause};
use crate::report::{is_stdout_full, text};
use crate::run::{Activity, Running};
use crate::select::TrialEntry;
use crate::sync::try_lock;

/// Every running trial may wait this long for the lock of standard output.
const MAX_WAIT_FOR_STDOUT: Duration = Duration::from_secs(3);

/// A notice is printed for a trial that has run this long, and again each time its age doubles.
const FIRST_NOTICE: Duration = Duration::from_secs(60);

#[derive(Default)]
pub(super) struct Watch {
    /// Says for each job that has had a notice at what age it gets the next.
    next_notices: BTreeMap<usize, Duration>,
    /// Says which jobs have all been waiting for standard output, and since when.
    stalled: Option<(Vec<usize>, Instant)>,
}

impl Watch {
    /// While all is well, this neither allocates nor waits for the board. A step may be aborting
    /// with the allocator locked, and the dispatcher must stay free to name that step.
    pub fn look(&mut self, dispatcher: &Dispatcher) {
        self.end_run_if_stdout_stays_locked(dispatcher);
        self.tell_of_slow_trials(dispatcher);
    }

    fn tell_of_slow_trials(&mut self, dispatcher: &Dispatcher) {
        let age_for_notice = |index| *self.next_notices.get(&index).unwrap_or(&FIRST_NOTICE);
        let Some(board) = try_lock(&dispatcher.board) else { return };
        let ages = board.running().map(|(index, it)| (index, age_for_notice(index), it));
        let slow = ages.filter(|(_, age, activity)| activity.time_running() >= *age);
        let slow: Vec<_> = slow.map(|(index, age, it)| (index, age, Arc::clone(it))).collect();
        drop(board);
        for (index, age, activity) in slow {
            // A property may be between two samples, and then a later look finds it in a step.
            let Some(notice) = notice(&dispatcher.jobs[index].entry, &activity, age) else {
                continue;
            };
            let line_end = if dispatcher.executor.manner.has_open_line { "\n" } else { "" };
            dispatcher.executor.invocation.terminal.err(&format!("{line_end}{notice}"));
            self.next_notices.insert(index, 2 * age);
        }
    }

    /// Ends the run if all trials stay blocked on standard output. No step is left to release it
    /// then.
    fn end_run_if_stdout_stays_locked(&mut self, dispatcher: &Dispatcher) {
        let Some(board) = try_lock(&dispatcher.board) else { return };
        let all_wait = board.running().all(|(_, activity)| activity.is_flushing());
        let jobs: Vec<_> = board.running().filter(|_| all_wait).map(|(index, _)| index).collect();
        drop(board);
        if jobs.is_empty() || is_stdout_full() {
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

fn notice(entry: &TrialEntry, activity: &Activity, age: Duration) -> Option<String> {
    let source = &entry.case()?.document.source;
    let place = match activity.running()? {
        Running::Step { line } => {
            format!("at {}:{line}: {}", source.shown, source.line(line).trim())
        }
        Running::Hook(hook) => format!("in {hook}"),
    };
    Some(text::slow_trial(&entry.name, age, &place, &activity.output_so_far()))
}
