//! A file that exists while a property samples, so that the next run knows if it was killed.
//!
//! It is written once for each wave of samples, which costs them nothing. It is locked, so the
//! note of a process that still runs is never taken for that of a dead one.

use std::fs::{self, File};
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};

use crate::plan::Seed;

pub(crate) struct CrashNote {
    path: PathBuf,
    file: File,
}

/// All that is needed to draw the samples of a wave again.
#[derive(Clone, Copy)]
pub(crate) struct Checkpoint {
    pub seed: Seed,
    pub samples: u64,
    pub index: u64,
}

impl CrashNote {
    /// Also gives what a process that was killed left in it. `None` if it cannot be had.
    pub fn open(path: &Path) -> Option<(Self, Option<Checkpoint>)> {
        let mut options = File::options();
        let mut file =
            options.read(true).write(true).create(true).truncate(false).open(path).ok()?;
        file.try_lock().ok()?;
        let mut text = String::new();
        file.read_to_string(&mut text).ok();
        let mut words = text.split_whitespace();
        let mut checkpoint = || {
            let seed = words.next()?.parse().ok()?;
            let samples = words.next()?.parse().ok().filter(|samples| *samples > 0)?;
            Some(Checkpoint { seed, samples, index: words.next()?.parse().ok()? })
        };
        let left = checkpoint();
        if !text.is_empty() {
            file.set_len(0).ok();
        }
        Some((Self { path: path.to_owned(), file }, left))
    }

    pub fn write(&self, Checkpoint { seed, samples, index }: &Checkpoint) {
        let (mut file, line) = (&self.file, format!("{seed} {samples} {index}\n"));
        file.rewind().and_then(|()| file.write_all(line.as_bytes())).ok();
    }
}

impl Drop for CrashNote {
    fn drop(&mut self) {
        // Emptied first, for a process that has just opened it.
        self.file.set_len(0).ok();
        fs::remove_file(&self.path).ok();
    }
}
