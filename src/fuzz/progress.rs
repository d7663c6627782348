//! The line that shows how a search goes.

use std::time::{Duration, Instant};

use super::pace::SearchProgress;

const FIRST_WAIT: Duration = Duration::from_secs(1);
/// The wait between two lines doubles up to this, so that the log of a night's search stays short.
const MAX_WAIT: Duration = Duration::from_secs(60);
const MAX_WAIT_AT_A_TERMINAL: Duration = Duration::from_secs(2);

pub(super) struct ProgressLine<'a> {
    print: &'a dyn Fn(&str),
    max_wait: Duration,
    wait: Duration,
    last_shown: Instant,
}

impl<'a> ProgressLine<'a> {
    pub fn new(print: &'a dyn Fn(&str)) -> Self {
        let is_watched = std::io::IsTerminal::is_terminal(&std::io::stderr());
        let max_wait = if is_watched { MAX_WAIT_AT_A_TERMINAL } else { MAX_WAIT };
        Self { print, max_wait, wait: FIRST_WAIT, last_shown: Instant::now() }
    }

    pub fn is_due(&self) -> bool {
        self.last_shown.elapsed() >= self.wait
    }

    pub fn show(&mut self, workers: &[SearchProgress]) {
        self.wait = (2 * self.wait).min(self.max_wait);
        self.last_shown = Instant::now();
        (self.print)(&line(workers));
    }
}

/// Workers share their corpus, so each soon covers what any does.
fn line(workers: &[SearchProgress]) -> String {
    let most = |of: fn(&SearchProgress) -> u64| workers.iter().map(of).max().unwrap_or(0);
    let runs: u64 = workers.iter().map(|it| it.runs).sum();
    let millis = most(|it| it.millis);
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
