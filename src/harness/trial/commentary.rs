//! Prints the seed and the progress of a property while it runs.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::plan::Seed;
use crate::property::{Assignment, Observer};
use crate::report::{Terminal, is_stderr_a_terminal, text};
use crate::result::Progress;
use crate::sync::lock;
use crate::text::{one_line, shorten};

const FIRST_REPORT: Duration = Duration::from_secs(2);
const BETWEEN_REPORTS: Duration = Duration::from_secs(5);
const MAX_VALUES_LENGTH: usize = 400;

pub(super) struct Commentary {
    name: String,
    samples: u64,
    terminal: Terminal,
    /// The runner has printed `test NAME ... `, and the verdict will follow on that line.
    is_inline: AtomicBool,
    is_at_a_terminal: bool,
    next_report: Mutex<Instant>,
}

impl Observer for Commentary {
    fn seed(&self, seed: Seed) {
        if Assignment::of_this_process().is_none() {
            self.say(&format!("seed={seed}"));
        }
    }

    fn announce(&self, news: &str) {
        self.say_on_a_line(news);
    }

    fn falsified(&self, values: &str) {
        self.say_on_a_line(&format!(
            "falsified by {}; shrinking",
            shorten(values, MAX_VALUES_LENGTH)
        ));
        *lock(&self.next_report) = Instant::now() + FIRST_REPORT;
    }

    fn follows_samples(&self) -> bool {
        // Sampling progress would only clutter a log, so it is shown only at a terminal.
        self.is_at_a_terminal
    }

    fn progress(&self, progress: Progress) {
        let now = Instant::now();
        let mut next_report = lock(&self.next_report);
        if now >= *next_report {
            *next_report = now + BETWEEN_REPORTS;
            let news = text::progress(progress, self.samples);
            if self.is_at_a_terminal { self.say(&news) } else { self.say_on_a_line(&news) }
        }
    }
}

impl Commentary {
    pub fn new(name: &str, samples: u64, terminal: Terminal, is_inline: bool) -> Self {
        Self {
            name: name.to_owned(),
            samples,
            terminal,
            is_inline: is_inline.into(),
            is_at_a_terminal: is_stderr_a_terminal(),
            next_report: Mutex::new(Instant::now() + FIRST_REPORT),
        }
    }

    /// Ends the runner's open line first, since whoever reads a pipe sees only whole lines.
    fn say_on_a_line(&self, news: &str) {
        if self.is_inline.swap(false, Ordering::Relaxed) {
            self.terminal.err("");
        }
        self.say(&one_line(news));
    }

    /// Never redraws a line, since other trials print in between.
    fn say(&self, news: &str) {
        match Assignment::of_this_process() {
            Some(assignment) => assignment.tell(news),
            None if self.is_inline.load(Ordering::Relaxed) => {
                self.terminal.err_without_line_end(&format!("({news}) "))
            }
            None => self.terminal.err(&format!("     {} ... {news}", self.name)),
        }
    }
}
