//! Standard output and standard error.
//!
//! A reader that has gone, as `head` does, is no failure of a listing, so those errors are dropped.

use std::fs::File;
use std::io::{self, Write};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};

use crate::interrupt;

/// Prints coloured text, without its colours where they are not wanted.
#[derive(Clone, Copy, Default)]
pub(crate) struct Terminal(pub ColorChoice);

impl Terminal {
    pub fn out(self, text: &str) {
        let text = format!("{text}\n");
        match interrupt::cause().and_then(|_| without_lock(&io::stdout()).ok()) {
            Some(file) => AutoStream::new(file, self.0).write_all(text.as_bytes()).ok(),
            None => AutoStream::new(io::stdout(), self.0).write_all(text.as_bytes()).ok(),
        };
    }

    pub fn err(self, text: &str) {
        self.err_without_line_end(&format!("{text}\n"));
    }

    pub fn err_without_line_end(self, text: &str) {
        match interrupt::cause().and_then(|_| without_lock(&io::stderr()).ok()) {
            Some(file) => AutoStream::new(file, self.0).write_all(text.as_bytes()).ok(),
            None => AutoStream::new(io::stderr(), self.0).write_all(text.as_bytes()).ok(),
        };
    }
}

/// A second handle to a stream. When a run is cut short, a step may hold the first for ever.
#[cfg(unix)]
fn without_lock(stream: &impl std::os::fd::AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

#[cfg(windows)]
fn without_lock(stream: &impl std::os::windows::io::AsHandle) -> io::Result<File> {
    stream.as_handle().try_clone_to_owned().map(File::from)
}

#[cfg(not(any(unix, windows)))]
fn without_lock<S>(_: &S) -> io::Result<File> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Whether the locks of standard output and standard error can both be had.
pub(crate) fn are_streams_free_within(limit: Duration) -> bool {
    let (had, outcome) = mpsc::channel();
    let probe = thread::Builder::new().spawn(move || {
        drop(io::stdout().lock());
        drop(io::stderr().lock());
        had.send(())
    });
    probe.is_err() || outcome.recv_timeout(limit).is_ok()
}

/// A program that reads our events has gone, so the run has no one left to report to.
fn end_the_run(error: io::Error) {
    interrupt::request(format!("standard output was closed ({error})"));
}

/// Standard output for our lines alone. While it lives, what steps print goes to standard error.
#[cfg(unix)]
pub(crate) struct ReservedStdout(std::sync::Mutex<File>);

#[cfg(unix)]
impl ReservedStdout {
    pub fn take() -> io::Result<Self> {
        io::stdout().flush()?;
        let original = without_lock(&io::stdout())?;
        rustix::stdio::dup2_stdout(io::stderr())?;
        Ok(Self(std::sync::Mutex::new(original)))
    }

    pub fn write_line(&self, line: &[u8]) {
        crate::sync::lock(&self.0).write_all(&[line, b"\n"].concat()).unwrap_or_else(end_the_run);
    }
}

#[cfg(unix)]
impl Drop for ReservedStdout {
    fn drop(&mut self) {
        if interrupt::cause().is_some() {
            return;
        }
        io::stdout().flush().ok();
        rustix::stdio::dup2_stdout(&*crate::sync::lock(&self.0)).ok();
    }
}

/// Elsewhere steps share the stream, and each of our lines starts on a fresh one.
#[cfg(not(unix))]
pub(crate) struct ReservedStdout(std::sync::Once);

#[cfg(not(unix))]
impl ReservedStdout {
    pub fn take() -> io::Result<Self> {
        Ok(Self(std::sync::Once::new()))
    }

    pub fn write_line(&self, line: &[u8]) {
        let mut start: &[u8] = b"\n";
        self.0.call_once(|| start = b"");
        io::stdout().write_all(&[start, line, b"\n"].concat()).unwrap_or_else(end_the_run);
    }
}
