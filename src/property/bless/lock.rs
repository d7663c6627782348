//! Serialises the edits that threads and processes make to one feature file.
//!
//! The lock is on a hidden file beside it, which every process finds whatever its environment is.
//! The feature file itself would not do: an edit replaces it, and on Windows a lock stops readers.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{io, thread};

use same_file::Handle;

const MAX_WAIT: Duration = Duration::from_secs(60);
const POLL: Duration = Duration::from_millis(5);

/// Holds the lock until it is dropped, and then leaves no file behind.
pub(super) struct EditLock {
    path: PathBuf,
    _locked: Handle,
}

impl EditLock {
    pub fn wait_for(edited: &Path) -> io::Result<Self> {
        let name = edited.file_name().unwrap_or_default().display();
        let path = edited.with_file_name(format!(".{name}.lock"));
        let started = Instant::now();
        while started.elapsed() < MAX_WAIT {
            let file =
                File::options().read(true).write(true).create(true).truncate(false).open(&path)?;
            match file.try_lock() {
                Ok(()) => {
                    // The last holder may have removed the file after this process opened it.
                    let locked = Handle::from_file(file)?;
                    if Handle::from_path(&path).is_ok_and(|current| current == locked) {
                        return Ok(Self { path, _locked: locked });
                    }
                }
                Err(TryLockError::WouldBlock) => thread::sleep(POLL),
                Err(TryLockError::Error(error)) => return Err(error),
            }
        }
        Err(io::Error::other(format!("another process holds {}", path.display())))
    }
}

impl Drop for EditLock {
    fn drop(&mut self) {
        fs::remove_file(&self.path).ok();
    }
}
