//! Where a report goes.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::streams::ReservedStdout;
use crate::atomic_file::{is_special, write_atomically_with};
use crate::diagnostic::Problem;

pub(crate) enum Destination {
    File(PathBuf),
    Stdout(ReservedStdout),
    /// The report is for a writer of a cucumber-rs suite, which has its own output.
    #[cfg(feature = "__drop-in")]
    Memory(std::sync::Arc<std::sync::Mutex<Vec<u8>>>),
}

impl Destination {
    /// Writes the whole report.
    pub fn write(&self, bytes: &[u8]) -> Result<(), Problem> {
        self.write_with(&|file| file.write_all(bytes))
    }

    /// Has `fill` write the whole report, so that a large one need not be in memory.
    pub fn write_with(
        &self,
        fill: &dyn Fn(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Problem> {
        match self {
            Self::Stdout(stdout) => {
                let mut bytes = Vec::new();
                fill(&mut bytes)
                    .and_then(|()| stdout.write_line(&bytes))
                    .map_err(|error| Problem::new(format!("standard output was closed ({error})")))
            }
            #[cfg(feature = "__drop-in")]
            Self::Memory(bytes) => {
                let bytes = &mut *crate::sync::lock(bytes);
                fill(bytes).map_err(|error| Problem::new(error.to_string()))?;
                bytes.push(b'\n');
                Ok(())
            }
            Self::File(path) => {
                write_atomically_with(path, fill).map_err(|error| cannot_write(path, &error))
            }
        }
    }

    /// Returns the path, unless the report goes to a stream or a device.
    pub fn regular_file(&self) -> Option<&Path> {
        match self {
            Self::File(path) if !is_special(path) => Some(path),
            _ => None,
        }
    }
}

pub(crate) fn cannot_write(path: &Path, error: &io::Error) -> Problem {
    Problem::new(format!("cannot write {}: {error}", path.display()))
        .help("name a file in a folder that can be written")
}
