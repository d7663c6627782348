//! `--live`, which prints each step as it starts and as it ends.

use std::time::Duration;

use crate::report::{Terminal, text};
use crate::result::Status;
use crate::run::{Step, StepObserver};

pub(super) struct LiveSteps {
    terminal: Terminal,
    /// Where trials run at the same time, each line starts with its trial's name.
    prefix: String,
}

impl LiveSteps {
    pub fn begin(trial: &str, is_alone: bool, terminal: Terminal) -> Self {
        if is_alone {
            terminal.err(trial);
        }
        Self { terminal, prefix: if is_alone { "  ".into() } else { format!("{trial}  ") } }
    }

    fn print(&self, step: &Step, end: Option<(Status, Duration)>) {
        self.terminal.err(&format!("{}{}", self.prefix, text::live_step(&step.as_typed(), end)));
    }
}

impl StepObserver for LiveSteps {
    fn started(&self, step: &Step) {
        self.print(step, None);
    }

    fn ended(&self, step: &Step, status: Status, time: Duration) {
        self.print(step, Some((status, time)));
    }
}
