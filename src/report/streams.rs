//! Standard output and standard error.
//!
//! A reader that has gone, as `head` does, is no failure of the tests, so write errors are dropped.

use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};

/// Prints coloured text, without its colours where they are not wanted.
#[derive(Clone, Copy, Default)]
pub(crate) struct Terminal(pub ColorChoice);

impl Terminal {
    pub fn out(self, text: &str) {
        AutoStream::new(io::stdout(), self.0).write_all(format!("{text}\n").as_bytes()).ok();
    }

    pub fn err(self, text: &str) {
        self.err_without_line_end(&format!("{text}\n"));
    }

    pub fn err_without_line_end(self, text: &str) {
        AutoStream::new(io::stderr(), self.0).write_all(text.as_bytes()).ok();
    }
}

/// Standard output for our lines alone. While it lives, what steps print goes to standard error.
#[cfg(unix)]
pub(crate) struct ReservedStdout(std::sync::Mutex<std::fs::File>);

#[cfg(unix)]
impl ReservedStdout {
    pub fn take() -> io::Result<Self> {
        use std::os::fd::AsFd;
        io::stdout().flush()?;
        let original = io::stdout().as_fd().try_clone_to_owned()?;
        rustix::stdio::dup2_stdout(io::stderr())?;
        Ok(Self(std::sync::Mutex::new(original.into())))
    }

    pub fn write_line(&self, line: &[u8]) {
        crate::sync::lock(&self.0).write_all(&[line, b"\n"].concat()).ok();
    }
}

#[cfg(unix)]
impl Drop for ReservedStdout {
    fn drop(&mut self) {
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
        io::stdout().write_all(&[start, line, b"\n"].concat()).ok();
    }
}
