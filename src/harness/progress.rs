//! What a property says while it runs.

use std::io::{IsTerminal, stderr};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::plan::Seed;
use crate::report::Terminal;
use crate::report::text;
use crate::result::Progress;
use crate::sync::lock;
use crate::text::one_line;

const FIRST_REPORT: Duration = Duration::from_secs(2);
const BETWEEN_REPORTS: Duration = Duration::from_secs(5);

pub(super) struct Commentary<'a> {
    name: &'a str,
    samples: u64,
    terminal: Terminal,
    /// The runner has printed `test NAME ... `, and the verdict will follow on that line.
    is_inline: bool,
    next_report: Mutex<Instant>,
}

impl<'a> Commentary<'a> {
    pub fn new(name: &'a str, samples: u64, terminal: Terminal, is_inline: bool) -> Self {
        let next_report = Mutex::new(Instant::now() + FIRST_REPORT);
        Self { name, samples, terminal, is_inline, next_report }
    }

    pub fn is_watched(&self) -> bool {
        stderr().is_terminal()
    }

    pub fn seed(&self, seed: Seed) {
        self.say(&format!("seed={seed}"));
    }

    /// On a line of its own, since the process may end right after it.
    pub fn suspect(&self, news: &str) {
        self.terminal.err(&format!("\n     {} ... {}", self.name, one_line(news)));
    }

    pub fn progress(&self, progress: Progress) {
        let (now, mut next_report) = (Instant::now(), lock(&self.next_report));
        if now >= *next_report {
            *next_report = now + BETWEEN_REPORTS;
            self.say(&text::progress(progress, self.samples));
        }
    }

    /// A whole line at a time, never redrawn, since other trials print in between.
    fn say(&self, news: &str) {
        match self.is_inline {
            true => self.terminal.err_without_line_end(&format!("({news}) ")),
            false => self.terminal.err(&format!("     {} ... {news}", self.name)),
        }
    }
}
