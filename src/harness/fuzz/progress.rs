//! The line that shows how a search goes.

use std::time::{Duration, Instant};

use crate::fuzz::SearchProgress;
use crate::report::Terminal;

const FIRST_WAIT: Duration = Duration::from_secs(1);
/// A log of a night's search stays short.
const LONGEST_WAIT: Duration = Duration::from_secs(60);
const AT_A_TERMINAL: Duration = Duration::from_secs(2);

pub(super) struct ProgressLine {
    terminal: Terminal,
    longest_wait: Duration,
    wait: Duration,
    last_shown: Instant,
}

impl ProgressLine {
    pub fn new(terminal: Terminal) -> Self {
        let is_watched = std::io::IsTerminal::is_terminal(&std::io::stderr());
        let longest_wait = if is_watched { AT_A_TERMINAL } else { LONGEST_WAIT };
        Self { terminal, longest_wait, wait: FIRST_WAIT, last_shown: Instant::now() }
    }

    pub fn show_now_and_then(&mut self, workers: &[SearchProgress]) {
        if self.last_shown.elapsed() >= self.wait {
            self.wait = (2 * self.wait).min(self.longest_wait);
            self.show(workers);
        }
    }

    pub fn show(&mut self, workers: &[SearchProgress]) {
        self.last_shown = Instant::now();
        self.terminal.err(&line(workers));
    }
}

/// Workers share their corpus, so each soon covers what any does.
fn line(workers: &[SearchProgress]) -> String {
    let most = |of: fn(&SearchProgress) -> u64| workers.iter().map(of).max().unwrap_or(0);
    let (runs, millis) = (workers.iter().map(|it| it.runs).sum::<u64>(), most(|it| it.millis));
    format!(
        "{:>6}s: {runs} runs, {} a second; coverage {} of {} edges; corpus {}; last gain {}s ago",
        millis / 1000,
        runs * 1000 / millis.max(1),
        most(|it| it.reached),
        most(|it| it.edges),
        most(|it| it.corpus),
        millis.saturating_sub(most(|it| it.last_gain)) / 1000,
    )
}
