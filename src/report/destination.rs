//! Where a report goes.

use std::io;
use std::path::{Path, PathBuf};

use super::streams::ReservedStdout;
use crate::atomic_file::write_atomically;
use crate::diagnostic::Problem;

pub(crate) enum Destination {
    File(PathBuf),
    Stdout(ReservedStdout),
}

impl Destination {
    /// Writes the whole report.
    pub fn write(&self, bytes: &[u8]) -> Result<(), Problem> {
        match self {
            Self::Stdout(stdout) => stdout
                .write_line(bytes)
                .map_err(|error| Problem::new(format!("standard output was closed ({error})"))),
            Self::File(path) => {
                write_atomically(path, bytes).map_err(|error| cannot_write(path, &error))
            }
        }
    }
}

pub(crate) fn cannot_write(path: &Path, error: &io::Error) -> Problem {
    Problem::new(format!("cannot write {}: {error}", path.display()))
        .help("name a file in a folder that can be written")
}
