//! What a property says while it runs.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::plan::Seed;
use crate::property::Observer;
use crate::report::{Terminal, is_stderr_a_terminal, text};
use crate::result::Progress;
use crate::sync::lock;
use crate::text::one_line;

const FIRST_REPORT: Duration = Duration::from_secs(2);
const BETWEEN_REPORTS: Duration = Duration::from_secs(5);

pub(super) struct Commentary {
    name: String,
    samples: u64,
    terminal: Terminal,
    /// The runner has printed `test NAME ... `, and the verdict will follow on that line.
    is_inline: bool,
    is_at_a_terminal: bool,
    next_report: Mutex<Instant>,
}

impl Observer for Commentary {
    fn seed(&self, seed: Seed) {
        self.say(&format!("seed={seed}"));
    }

    fn announce(&self, news: &str) {
        self.terminal.err(&format!("\n     {} ... {}", self.name, one_line(news)));
    }

    fn follows_samples(&self) -> bool {
        self.is_at_a_terminal
    }

    fn progress(&self, progress: Progress) {
        let now = Instant::now();
        let mut next_report = lock(&self.next_report);
        if self.is_at_a_terminal && now >= *next_report {
            *next_report = now + BETWEEN_REPORTS;
            self.say(&text::progress(progress, self.samples));
        }
    }
}

impl Commentary {
    pub fn new(name: &str, samples: u64, terminal: Terminal, is_inline: bool) -> Self {
        Self {
            name: name.to_owned(),
            samples,
            terminal,
            is_inline,
            is_at_a_terminal: is_stderr_a_terminal(),
            next_report: Mutex::new(Instant::now() + FIRST_REPORT),
        }
    }

    /// Never redraws a line, since other trials print in between.
    fn say(&self, news: &str) {
        match self.is_inline {
            true => self.terminal.err_without_line_end(&format!("({news}) ")),
            false => self.terminal.err(&format!("     {} ... {news}", self.name)),
        }
    }
}
