//! Carries what libtest-mimic prints to the process's original standard output.
//!
//! Left alone, libtest-mimic prints through the same locked stream as the steps. It would then
//! wait for ever on a lock that a step's thread keeps, be captured with the steps' output, and
//! panic when the reader goes away. So we give it a pipe as its log file. The relay passes on whole
//! lines, which keeps them apart from all else that is printed.

use std::io::PipeWriter;
use std::os::fd::AsRawFd;
use std::path::Path;
use std::sync::Arc;

use libtest_mimic::Arguments;

use super::Dispatcher;
use crate::cli::Format;
use crate::pipe::{DrainedPipe, Sink};
use crate::report::write_to_stdout;

pub(super) struct Relay {
    pipe: Arc<DrainedPipe<Lines>>,
    /// A trial's name is shown while it runs, on a line that its verdict will end.
    shows_open_lines: bool,
    _writer: PipeWriter,
}

struct Lines {
    /// The bytes that have arrived and are not yet printed.
    pending: Vec<u8>,
    /// The terse format prints a dot for each trial, and no line ends.
    waits_for_line_ends: bool,
}

impl Relay {
    /// Makes libtest-mimic print through a relay, if it prints and the system can name a pipe.
    pub fn attach(arguments: &mut Arguments, dispatcher: &Dispatcher) -> Option<Arc<Self>> {
        let format = Some(dispatcher.executor.invocation.options.format);
        let format = format.filter(|format| format.is_for_people())?;
        let lines = Lines { pending: Vec::new(), waits_for_line_ends: format == Format::Pretty };
        let (pipe, writer) = DrainedPipe::open(lines).ok()?;
        let path = format!("/dev/fd/{}", writer.as_raw_fd());
        arguments.logfile = Some(Some(path).filter(|path| Path::new(path).exists())?);
        let shows_open_lines = dispatcher.executor.manner.has_open_line;
        Some(Arc::new(Self { pipe, shows_open_lines, _writer: writer }))
    }

    /// Returns once all that libtest-mimic has printed so far has been passed on.
    pub fn catch_up(&self) {
        let lines = &mut self.pipe.drain().sink;
        if self.shows_open_lines {
            lines.print(lines.pending.len());
        }
    }
}

impl Lines {
    fn print(&mut self, count: usize) {
        if count > 0 {
            // An error has asked for the end of the run already.
            write_to_stdout(&self.pending[..count]).ok();
            self.pending.drain(..count);
        }
    }
}

impl Sink for Lines {
    fn accept(&mut self, bytes: &[u8]) {
        let start = self.pending.len();
        self.pending.extend_from_slice(bytes);
        if !self.waits_for_line_ends {
            self.print(self.pending.len());
        } else if let Some(line_end) = bytes.iter().rposition(|byte| *byte == b'\n') {
            self.print(start + line_end + 1);
        }
    }
}
