//! Gives the lines of a suite's own log format to the scenarios that log them.

use std::io;

use tracing_subscriber::fmt::MakeWriter;

/// Where the layer of [`configure_and_init_tracing`](crate::Builder::configure_and_init_tracing)
/// writes.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct CollectorWriter;

impl MakeWriter<'_> for CollectorWriter {
    type Writer = Self;

    fn make_writer(&self) -> Self {
        *self
    }
}

impl io::Write for CollectorWriter {
    /// The layer writes each event with one call.
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        gherkin_trials::unstable::record_log(String::from_utf8_lossy(event).trim_end());
        Ok(event.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
