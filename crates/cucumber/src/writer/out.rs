//! Outputs for writers.

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::ops::{Deref, DerefMut};

/// Writes text to any output.
pub trait WriteStrExt: Write {
    /// Writes `text`.
    ///
    /// # Errors
    ///
    /// If the output has one.
    fn write_str(&mut self, text: impl AsRef<str>) -> io::Result<()> {
        self.write_all(text.as_ref().as_bytes())
    }

    /// Writes `text` and a line end.
    ///
    /// # Errors
    ///
    /// If the output has one.
    fn write_line(&mut self, text: impl AsRef<str>) -> io::Result<()> {
        self.write_str(format!("{}\n", text.as_ref()))
    }
}

impl<Out: Write + ?Sized> WriteStrExt for Out {}

/// An output that collects text.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WritableString(pub String);

impl Write for WritableString {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.push_str(str::from_utf8(bytes).map_err(io::Error::other)?);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Deref for WritableString {
    type Target = String;

    fn deref(&self) -> &String {
        &self.0
    }
}

impl DerefMut for WritableString {
    fn deref_mut(&mut self) -> &mut String {
        &mut self.0
    }
}

impl Display for WritableString {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl From<String> for WritableString {
    fn from(text: String) -> Self {
        Self(text)
    }
}

impl From<WritableString> for String {
    fn from(text: WritableString) -> Self {
        text.0
    }
}

/// A writer cannot return an error, and a lost report must not leave the run green.
pub(super) fn write_or_panic(output: &mut impl Write, bytes: &[u8]) {
    if let Err(error) = output.write_all(bytes).and_then(|()| output.flush()) {
        panic!("a writer cannot write to its output: {error}");
    }
}
