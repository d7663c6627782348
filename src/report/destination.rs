//! Where a report goes.

use std::path::PathBuf;

use super::streams::ReservedStdout;
use crate::atomic_file::write_atomically;
use crate::diagnostic::Problem;

pub(crate) enum Destination {
    File(PathBuf),
    Stdout(ReservedStdout),
}

impl Destination {
    /// Writes the whole report.
    pub(super) fn write(&self, bytes: &[u8]) -> Result<(), Problem> {
        match self {
            Self::Stdout(stdout) => {
                stdout.write_line(bytes);
                Ok(())
            }
            Self::File(path) => write_atomically(path, bytes).map_err(|error| {
                Problem::new(format!("cannot write {}: {error}", path.display()))
                    .help("name a file in a folder that can be written")
            }),
        }
    }
}
