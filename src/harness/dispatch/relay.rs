//! Carries what libtest-mimic prints to the process's original standard output.
//!
//! Left alone, libtest-mimic prints through the same locked stream as the steps. It would then
//! wait for ever on a lock that a step's thread keeps, be captured with the steps' output, and
//! panic when the reader goes away. So we give it a pipe as its log file. The relay passes on whole
//! lines, which keeps them apart from all else that is printed. It also takes out padding, since
//! libtest-mimic pads every name to the longest, however long that is.

use std::io::PipeWriter;
use std::os::fd::AsRawFd;
use std::path::Path;
use std::sync::Arc;

use libtest_mimic::Arguments;

use super::Dispatcher;
use crate::cli::Format;
use crate::pipe::{DrainedPipe, Sink};
use crate::report::write_to_stdout;

/// Verdicts line up after the names that have at most this many characters.
const MAX_ALIGNED_NAME: usize = 80;

pub(super) struct Relay {
    pipe: Arc<DrainedPipe<Lines>>,
    /// A trial's name is shown while it runs, on a line that its verdict will end.
    shows_open_lines: bool,
    omits_total: bool,
    _writer: PipeWriter,
}

struct Lines {
    /// The bytes that have arrived and are not yet printed.
    pending: Vec<u8>,
    /// The terse format prints a dot for each trial, and no line ends.
    waits_for_line_ends: bool,
    /// libtest-mimic pads every name to this many characters.
    padded_width: usize,
    wanted_width: usize,
    /// If the total is to be left out, this counts the trials that have not ended. What comes after
    /// the last one is held back, since it ends with the total.
    trials_before_total: Option<usize>,
}

impl Relay {
    /// Makes libtest-mimic print through a relay, if it prints and the system can name a pipe.
    pub fn attach(arguments: &mut Arguments, dispatcher: &Dispatcher) -> Option<Arc<Self>> {
        let format = Some(dispatcher.executor.invocation.options.format);
        let format = format.filter(|format| format.is_for_people())?;
        let widths = dispatcher.jobs.iter().map(|job| job.entry.name.chars().count());
        let omits_total = dispatcher.schedule.omits_total;
        let lines = Lines {
            pending: Vec::new(),
            trials_before_total: omits_total.then_some(dispatcher.jobs.len()),
            waits_for_line_ends: format == Format::Pretty,
            padded_width: widths.clone().max().unwrap_or(0),
            wanted_width: widths.filter(|width| *width <= MAX_ALIGNED_NAME).max().unwrap_or(0),
        };
        let (pipe, writer) = DrainedPipe::open(lines).ok()?;
        let path = format!("/dev/fd/{}", writer.as_raw_fd());
        arguments.logfile = Some(Some(path).filter(|path| Path::new(path).exists())?);
        let shows_open_lines = dispatcher.executor.manner.has_open_line;
        Some(Arc::new(Self { pipe, shows_open_lines, omits_total, _writer: writer }))
    }

    /// Returns once all that libtest-mimic has printed so far has been passed on.
    pub fn catch_up(&self) {
        let lines = &mut self.pipe.drain().sink;
        if self.shows_open_lines {
            lines.print(lines.pending.len());
        }
    }

    pub fn count_ended_trial(&self) {
        if self.omits_total
            && let Some(left) = &mut self.pipe.drain().sink.trials_before_total
        {
            *left -= 1;
        }
    }

    /// Passes on the rest once libtest-mimic has returned, but not a total that was held back.
    pub fn finish(&self) {
        let lines = &mut self.pipe.drain().sink;
        let mut count = lines.pending.len();
        if self.omits_total {
            let last_line = lines.pending.trim_ascii_end().iter().rposition(|byte| *byte == b'\n');
            count = last_line.map_or(0, |line_end| line_end + 1);
        }
        lines.print(count);
    }
}

impl Lines {
    fn print(&mut self, count: usize) {
        let rest = self.pending.split_off(count);
        let mut bytes = std::mem::replace(&mut self.pending, rest);
        if self.waits_for_line_ends && self.wanted_width < self.padded_width {
            let text = String::from_utf8_lossy(&bytes);
            let shortened = |line: &str| self.with_less_padding(line).unwrap_or(line.to_owned());
            bytes = text.split_inclusive('\n').map(shortened).collect::<String>().into();
        }
        // A failed write has already requested the end of the run.
        write_to_stdout(&bytes).ok();
    }

    /// Returns `None` for a line that does not start with a padded name.
    fn with_less_padding(&self, line: &str) -> Option<String> {
        let line = line.strip_prefix("test ")?;
        let (name, rest) = line.split_at(line.char_indices().nth(self.padded_width)?.0);
        let verdict = rest.strip_prefix(" ... ")?;
        Some(format!("test {:1$} ... {verdict}", name.trim_end_matches(' '), self.wanted_width))
    }
}

impl Sink for Lines {
    fn accept(&mut self, bytes: &[u8]) {
        let start = self.pending.len();
        self.pending.extend_from_slice(bytes);
        if self.trials_before_total == Some(0) {
            return;
        }
        if !self.waits_for_line_ends {
            self.print(self.pending.len());
        } else if let Some(line_end) = bytes.iter().rposition(|byte| *byte == b'\n') {
            self.print(start + line_end + 1);
        }
    }
}
