//! Prints the progress of a search, and the functions that it covered least.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use gherkin_trials_coverage::Feedback;

use super::pace::SearchProgress;

const FIRST_WAIT: Duration = Duration::from_secs(1);
/// The wait between two lines doubles up to this, so that the log of a night's search stays short.
const MAX_WAIT: Duration = Duration::from_secs(60);
const MAX_WAIT_AT_A_TERMINAL: Duration = Duration::from_secs(2);
const MAX_FUNCTIONS: usize = 8;

pub(super) struct ProgressLine<'a> {
    print: &'a dyn Fn(&str),
    max_wait: Duration,
    wait: Duration,
    last_shown: Instant,
    shown_news: HashSet<String>,
}

impl<'a> ProgressLine<'a> {
    pub fn new(print: &'a dyn Fn(&str)) -> Self {
        let is_watched = std::io::IsTerminal::is_terminal(&std::io::stderr());
        let max_wait = if is_watched { MAX_WAIT_AT_A_TERMINAL } else { MAX_WAIT };
        Self {
            print,
            max_wait,
            wait: FIRST_WAIT,
            last_shown: Instant::now(),
            shown_news: HashSet::new(),
        }
    }

    pub fn is_due(&self) -> bool {
        self.last_shown.elapsed() >= self.wait
    }

    /// Prints a message from a worker, and delays the next line since that worker has paused.
    ///
    /// Every worker replays the same records, so a message is printed only the first time.
    pub fn show_news(&mut self, news: &str) {
        if self.shown_news.insert(news.to_owned()) {
            self.last_shown = Instant::now();
            (self.print)(news);
        }
    }

    /// Workers share their corpus, so the first one's list stands for all.
    pub fn show_least_covered(&self, workers: &[SearchProgress]) {
        if let Some(worker) = workers.iter().find(|worker| !worker.least_covered.is_empty()) {
            (self.print)("the functions that were entered but covered least:");
            worker.least_covered.iter().for_each(|line| (self.print)(line));
        }
    }

    pub fn show(&mut self, workers: &[SearchProgress]) {
        // No worker has finished starting up, which may include building fixtures.
        if workers.iter().all(|worker| worker.runs == 0) {
            return;
        }
        self.wait = (2 * self.wait).min(self.max_wait);
        self.last_shown = Instant::now();
        (self.print)(&line(workers));
    }
}

/// Formats the progress. Workers share their corpus, so the highest coverage stands for all.
fn line(workers: &[SearchProgress]) -> String {
    let most = |of: fn(&SearchProgress) -> u64| workers.iter().map(of).max().unwrap_or(0);
    let runs: u64 = workers.iter().map(|it| it.runs).sum();
    let millis = most(|it| it.millis);
    let discarded = match workers.iter().map(|it| it.discarded).sum::<u64>() {
        0 => String::new(),
        count => format!(", {count} discarded"),
    };
    format!(
        "{:>6}s: {runs} runs, {} a second{discarded}; coverage {} of {} edges; corpus {}; last gain {}s ago",
        millis / 1000,
        runs * 1000 / millis.max(1),
        most(|it| it.reached),
        most(|it| it.edges),
        most(|it| it.corpus),
        millis.saturating_sub(most(|it| it.last_gain)) / 1000,
    )
}

/// Returns a line for each of the workspace's functions that runs entered but covered least.
pub(super) fn least_covered(feedback: &Feedback) -> Vec<String> {
    let mut functions = feedback.entered_functions();
    functions.retain(|function| function.reached < function.edges);
    functions.sort_by(|a, b| (a.reached * b.edges).cmp(&(b.reached * a.edges)));
    let lines = functions.iter().take(MAX_FUNCTIONS).map(|function| {
        format!("{:>7} of {:>3} edges  {}", function.reached, function.edges, function.name)
    });
    lines.collect()
}
