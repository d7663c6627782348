//! The errors of users' code and of the helpers that it calls.

use std::fmt;

/// A table that does not fit its row type, a comparison that found differences, or a fixture that
/// could not be had.
///
/// Its text names the cause and the place. Return it from a step or a world factory with `?`.
#[derive(Clone)]
pub struct Error {
    message: String,
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into() }
    }

    pub(super) fn if_any(message: Option<String>) -> Result<(), Self> {
        message.map_or(Ok(()), |message| Err(Self { message }))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// The same as `Display`, so that `unwrap` gives a readable report.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Why a call of a user's function failed without a panic.
///
/// Public only to appear in the hidden methods of public traits, which it thereby seals.
#[derive(Debug)]
#[doc(hidden)]
pub enum CallError {
    Returned(String),
    /// An argument could not be made from the step, so the function was not called.
    Unfit(String),
    TimedOut,
}

#[doc(hidden)]
impl CallError {
    pub fn returned(error: impl fmt::Display) -> Self {
        // The alternate form makes `anyhow` and its kin show their causes.
        Self::Returned(format!("{error:#}"))
    }
}
