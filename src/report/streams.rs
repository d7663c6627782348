//! Standard output and standard error, as they were when the process started.
//!
//! On Unix we write to our own copies of the two streams. So what we print still arrives while the
//! streams are redirected, and never waits for a lock that the code under test may hold.

use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};

use crate::interrupt::{self, Cause};

/// Prints coloured text, and strips the colours where they are not wanted.
///
/// It drops errors, since a reader that has gone, as `head` does, does not make a listing fail.
#[derive(Clone, Copy, Default)]
pub(crate) struct Terminal(pub ColorChoice);

impl Terminal {
    pub fn out(self, text: &str) {
        let text = self.painted(self.colors_stdout(), &format!("{text}\n"));
        original::stdout().write_all(text.as_bytes()).ok();
    }

    pub fn err(self, text: &str) {
        self.err_without_line_end(&format!("{text}\n"));
    }

    pub fn err_without_line_end(self, text: &str) {
        let text = self.painted(self.wants_color(original::color_of_stderr), text);
        original::stderr().write_all(text.as_bytes()).ok();
    }

    pub fn colors_stdout(self) -> bool {
        self.wants_color(original::color_of_stdout)
    }

    fn wants_color(self, of_stream: fn() -> ColorChoice) -> bool {
        let choice = if self.0 == ColorChoice::Auto { of_stream() } else { self.0 };
        choice != ColorChoice::Never
    }

    /// The text is finished in memory, so that one write keeps it apart from other threads' lines.
    fn painted(self, has_color: bool, text: &str) -> String {
        if has_color { text.to_owned() } else { anstream::adapter::strip_str(text).to_string() }
    }
}

/// Says whether a person is likely to be watching standard error.
pub(crate) fn is_stderr_a_terminal() -> bool {
    original::is_stderr_a_terminal()
}

/// Writes to standard output. If its reader has gone, nobody is left to report to, so the run ends.
pub(crate) fn write_to_stdout(bytes: &[u8]) -> io::Result<()> {
    let mut stdout = original::stdout();
    let written = stdout.write_all(bytes).and_then(|()| stdout.flush());
    written.inspect_err(|_| interrupt::request(Cause::OutputClosed))
}

/// Says whether a write to standard output would wait for its reader, as under a pager.
pub(crate) fn is_stdout_full() -> bool {
    #[cfg(unix)]
    {
        use rustix::event::{PollFd, PollFlags, Timespec, poll};
        let mut stream = [PollFd::new(original::stdout(), PollFlags::OUT)];
        poll(&mut stream, Some(&Timespec::default())) == Ok(0)
    }
    #[cfg(not(unix))]
    false
}

/// Writes to standard error without allocating, for use after an abort.
pub(crate) fn write_to_stderr(text: std::fmt::Arguments) {
    original::stderr().write_fmt(text).ok();
}

/// Keeps standard output for lines that a program reads.
///
/// On Unix, what steps print goes to standard error while this lives. Elsewhere steps share the
/// stream, and each of our lines starts on a fresh one.
pub(crate) struct ReservedStdout {
    #[cfg(unix)]
    _redirection: Redirection,
    has_written: std::sync::Once,
}

impl ReservedStdout {
    pub fn take() -> io::Result<Self> {
        Ok(Self {
            #[cfg(unix)]
            _redirection: Redirection::of_stdout(original::stderr())?,
            has_written: std::sync::Once::new(),
        })
    }

    pub fn write_line(&self, line: &[u8]) -> io::Result<()> {
        let mut start: &[u8] = if cfg!(unix) { b"" } else { b"\n" };
        self.has_written.call_once(|| start = b"");
        write_to_stdout(&[start, line, b"\n"].concat())
    }
}

/// Sends what the process prints somewhere else, until it is dropped.
#[cfg(unix)]
pub(crate) struct Redirection(());

#[cfg(unix)]
impl Redirection {
    pub fn of_both(target: impl std::os::fd::AsFd) -> io::Result<Self> {
        let redirection = Self::of_stdout(&target)?;
        rustix::stdio::dup2_stderr(target)?;
        Ok(redirection)
    }

    fn of_stdout(target: impl std::os::fd::AsFd) -> io::Result<Self> {
        // The copies must be made while the streams still lead where they did.
        original::stdout();
        io::stdout().flush()?;
        rustix::stdio::dup2_stdout(target)?;
        Ok(Self(()))
    }
}

#[cfg(unix)]
impl Drop for Redirection {
    fn drop(&mut self) {
        // A run that is cut short leaves steps running, and they may print until the very end.
        if !interrupt::is_requested() {
            rustix::stdio::dup2_stdout(original::stdout()).ok();
            rustix::stdio::dup2_stderr(original::stderr()).ok();
        }
    }
}

#[cfg(unix)]
mod original {
    use std::fs::File;
    use std::io::{self, IsTerminal};
    use std::os::fd::AsFd;
    use std::sync::LazyLock;

    use super::{AutoStream, ColorChoice};

    static STREAMS: LazyLock<[File; 2]> = LazyLock::new(|| {
        [io::stdout().as_fd(), io::stderr().as_fd()].map(|stream| {
            stream.try_clone_to_owned().expect("a starting process can open two more files").into()
        })
    });

    pub fn stdout() -> &'static File {
        &STREAMS[0]
    }

    pub fn stderr() -> &'static File {
        &STREAMS[1]
    }

    pub fn color_of_stdout() -> ColorChoice {
        AutoStream::choice(stdout())
    }

    pub fn color_of_stderr() -> ColorChoice {
        AutoStream::choice(stderr())
    }

    pub fn is_stderr_a_terminal() -> bool {
        stderr().is_terminal()
    }
}

/// A Windows console needs the standard library's own handles to show UTF-8.
#[cfg(not(unix))]
mod original {
    use std::io::{self, IsTerminal};

    use super::{AutoStream, ColorChoice};

    pub fn stdout() -> AutoStream<io::Stdout> {
        AutoStream::always(io::stdout())
    }

    pub fn stderr() -> AutoStream<io::Stderr> {
        AutoStream::always(io::stderr())
    }

    pub fn color_of_stdout() -> ColorChoice {
        AutoStream::choice(&io::stdout())
    }

    pub fn color_of_stderr() -> ColorChoice {
        AutoStream::choice(&io::stderr())
    }

    pub fn is_stderr_a_terminal() -> bool {
        io::stderr().is_terminal()
    }
}
