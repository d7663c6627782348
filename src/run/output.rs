//! Gives what the process prints to the steps that printed it.
//!
//! Standard output and standard error belong to the whole process, so a line does not say who wrote
//! it. But the pipe that they lead to is emptied at the end of every step and hook. If only one
//! attempt is under way, a line is therefore of the call that it is in. If several are, each of them
//! gets the line as one that was printed meanwhile.

use std::io::{self, PipeWriter};
use std::sync::{Arc, OnceLock};

use super::activity::{Activity, running_attempts};
use super::logs::MAX_LINE_LENGTH;
use crate::pipe::{DrainedPipe, Sink};
use crate::text::shorten;

/// A character takes up to four bytes, and the rest of a longer line is cut anyway.
const MAX_LINE_BYTES: usize = 4 * MAX_LINE_LENGTH + 1;

/// A child process may keep the pipe after its run, so the pipe lasts as long as our process.
static CAPTURE: OnceLock<(Arc<DrainedPipe<Output>>, PipeWriter)> = OnceLock::new();

/// Returns the pipe to which the caller must redirect the streams that are to be captured.
pub(crate) fn capture_pipe() -> io::Result<&'static PipeWriter> {
    let capture = match CAPTURE.get() {
        Some(capture) => capture,
        None => {
            let opened = DrainedPipe::open(Output::default())?;
            CAPTURE.get_or_init(|| opened)
        }
    };
    Ok(&capture.1)
}

/// Collects what has been printed up to the end of a call by `activity`.
pub(super) fn end_call(activity: &Activity, has_failed: bool) {
    let Some((pipe, _)) = CAPTURE.get() else { return };
    activity.flush_stdout();
    let output = &mut pipe.drain().sink;
    // Beside other attempts, a line without its end may be one that they are still writing.
    if !output.open_line.is_empty() && (has_failed || running_attempts().len() == 1) {
        give_out(vec![output.take_line()]);
    }
}

/// Collects what has been printed so far, for a thread that watches the trials from outside.
pub(super) fn catch_up() {
    let Some((pipe, _)) = CAPTURE.get() else { return };
    let output = &mut pipe.drain().sink;
    if !output.open_line.is_empty() {
        give_out(vec![output.take_line()]);
    }
}

#[derive(Default)]
struct Output {
    open_line: Vec<u8>,
}

impl Output {
    fn take_line(&mut self) -> String {
        let text = String::from_utf8_lossy(&self.open_line);
        let line = shorten(text.trim_end_matches(['\n', '\r']), MAX_LINE_LENGTH);
        self.open_line.clear();
        line
    }
}

impl Sink for Output {
    fn accept(&mut self, bytes: &[u8]) {
        let mut lines = Vec::new();
        for piece in bytes.split_inclusive(|byte| *byte == b'\n') {
            let room = MAX_LINE_BYTES - self.open_line.len();
            self.open_line.extend_from_slice(&piece[..piece.len().min(room)]);
            if piece.ends_with(b"\n") {
                lines.push(self.take_line());
            }
        }
        give_out(lines);
    }
}

fn give_out(lines: Vec<String>) {
    if lines.is_empty() {
        return;
    }
    let attempts = running_attempts();
    if let [only] = &attempts[..] {
        let mut record = only.lock();
        let stage = record.stage_for_evidence(None);
        record.trace.output.get_or_insert_default().of_stage(stage).extend(lines);
        return;
    }
    for attempt in attempts {
        attempt.lock().trace.output.get_or_insert_default().outside.extend(lines.iter().cloned());
    }
}
