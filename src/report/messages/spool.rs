//! A file that takes chunks of a report as they come, and is sorted when it is complete.
//!
//! Only the places of the chunks are held in memory, and a process that dies leaves what it wrote.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::atomic_file::{is_special, write_atomically_with};
use crate::diagnostic::Problem;
use crate::report::cannot_write;

/// The chunks end up in the order of their `Rank`. Those of one rank keep their own order.
pub(super) struct Spool<Rank> {
    path: PathBuf,
    file: Option<File>,
    /// What was added since the last flush.
    unwritten: Vec<u8>,
    length: u64,
    chunks: Vec<(Rank, Range<u64>)>,
    error: Option<io::Error>,
}

impl<Rank: Ord> Spool<Rank> {
    pub fn new(path: PathBuf) -> Self {
        Self { path, file: None, unwritten: Vec::new(), length: 0, chunks: Vec::new(), error: None }
    }

    pub fn create(&mut self) -> Result<(), Problem> {
        let folder = self.path.parent().unwrap_or(Path::new(""));
        let file = fs::create_dir_all(folder).and_then(|()| File::create(&self.path));
        self.file = Some(file.map_err(|error| cannot_write(&self.path, &error))?);
        Ok(())
    }

    pub fn add(&mut self, rank: Rank, chunk: &[u8]) {
        let start = self.length;
        self.length += chunk.len() as u64;
        self.unwritten.extend_from_slice(chunk);
        self.chunks.push((rank, start..self.length));
    }

    /// Writes nothing after an error, so that the file never has a hole.
    pub fn flush(&mut self) {
        if let (Some(file), None) = (&mut self.file, &self.error) {
            self.error = file.write_all(&self.unwritten).err();
        }
        self.unwritten.clear();
    }

    pub fn check(&self) -> Result<(), Problem> {
        self.error.as_ref().map_or(Ok(()), |error| Err(cannot_write(&self.path, error)))
    }

    pub fn finish(&mut self) -> Result<(), Problem> {
        self.flush();
        self.file = None;
        self.check()?;
        // A pipe or a device keeps the order in which the chunks came.
        if is_special(&self.path) {
            return Ok(());
        }
        self.chunks.sort_by(|(a, _), (b, _)| a.cmp(b));
        let sorted = write_atomically_with(&self.path, &|sorted| self.copy_in_order(sorted));
        sorted.map_err(|error| cannot_write(&self.path, &error))
    }

    fn copy_in_order(&self, sorted: &mut dyn Write) -> io::Result<()> {
        let mut file = File::open(&self.path)?;
        for (_, place) in &self.chunks {
            let chunk = read_range(&mut file, place).map_err(|error| {
                io::Error::other(format!("another process changed it during the run ({error})"))
            })?;
            sorted.write_all(&chunk)?;
        }
        Ok(())
    }
}

pub(super) fn read_range(file: &mut File, range: &Range<u64>) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; (range.end - range.start) as usize];
    file.seek(SeekFrom::Start(range.start))?;
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}
