//! Records which sample is running, in a journal that survives a crash of the process.
//!
//! Sampling, replaying, shrinking and fuzzing all note a sample here before they run it. It has
//! three readers: the thread that cuts a run short, the parent of a worker process, and the next
//! run after this one was killed.
//!
//! The journal is a memory-mapped file. So a write costs no system call, and still outlives the
//! process. A *drawn* sample depends only on the seed and its index, so only the index is recorded.
//! Any other sample is a *given* one, and is written out in full.

#![allow(unsafe_code)]

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use memmap2::MmapMut;

use crate::plan::MAX_WORKERS;
use crate::sample::StoredRow;
use crate::sync::lock;

/// The file starts with these numbers, in this order, and the given sample follows them.
const SEED: usize = 0;
const SAMPLES: usize = 1;
/// This counts the given samples that have started.
const RUNS: usize = 2;
/// This is the size of the given sample in bytes, or 0 while none runs.
const GIVEN_SIZE: usize = 3;
/// Each thread has a number from here on: the index of its drawn sample plus 1, or 0 while idle.
const THREADS: usize = 4;

const WORD: usize = size_of::<u64>();
const HEADER: usize = (THREADS + MAX_WORKERS) * WORD;
const FIRST_SIZE: usize = 4096;

pub(crate) struct Journal {
    page: Mutex<Page>,
    /// The file to remove when the property ends, so that only a killed run leaves one.
    temporary: Option<PathBuf>,
}

struct Page {
    bytes: MmapMut,
    /// Without a file, only this process can read the journal.
    file: Option<File>,
}

/// What a journal said at one moment.
pub(crate) struct JournalEntry {
    /// The seed and the number of samples of the batch, which are needed to draw a sample again.
    pub seed: u64,
    pub samples: u64,
    /// The indexes of the drawn samples that were under way.
    pub drawn: Vec<u64>,
    /// The sample under way that was replayed, proposed by shrinking, or made by the fuzzer.
    pub given: Option<StoredRow>,
    /// How many given samples have started.
    pub runs: u64,
}

impl Journal {
    /// Opens the journal of an ordinary run. Also returns what a killed run left in it.
    ///
    /// The file is locked, so that a process that still runs is never taken for a dead one. If the
    /// file cannot be had, the journal is kept in memory.
    pub fn open(path: &Path) -> io::Result<(Self, Option<JournalEntry>)> {
        let on_disk = || {
            let mut file = open_file(path)?;
            file.try_lock()?;
            let mut left = Vec::new();
            file.read_to_end(&mut left)?;
            let page = Mutex::new(Page::of_file(file)?);
            let journal = Self { page, temporary: Some(path.to_owned()) };
            io::Result::Ok((journal, JournalEntry::parse(&left)))
        };
        on_disk().or_else(|_| Ok((Self::in_memory()?, None)))
    }

    fn in_memory() -> io::Result<Self> {
        let page = Page { bytes: MmapMut::map_anon(FIRST_SIZE)?, file: None };
        Ok(Self { page: Mutex::new(page), temporary: None })
    }

    /// Creates the journal of a worker process, which its parent reads and removes.
    pub(super) fn for_parent(path: &Path) -> io::Result<Self> {
        Ok(Self { page: Mutex::new(Page::of_file(open_file(path)?)?), temporary: None })
    }

    pub(super) fn begin_batch(&self, seed: u64, samples: u64) {
        let mut page = lock(&self.page);
        page.set(SEED, seed);
        page.set(SAMPLES, samples);
    }

    /// Calls `run`, in which the thread with this number runs the sample that it drew at `index`.
    pub(super) fn while_drawn<T>(&self, thread: usize, index: u64, run: impl FnOnce() -> T) -> T {
        lock(&self.page).set(THREADS + thread, index + 1);
        let output = run();
        lock(&self.page).set(THREADS + thread, 0);
        output
    }

    /// Calls `run`, which runs `sample`.
    pub(super) fn while_given<T>(&self, sample: &StoredRow, run: impl FnOnce() -> T) -> T {
        let bytes = serde_json::to_vec(sample).unwrap_or_default();
        // If the disk is full, the sample goes unrecorded but still runs.
        lock(&self.page).note_given(&bytes).ok();
        let output = run();
        lock(&self.page).set(GIVEN_SIZE, 0);
        output
    }

    /// Never waits. Returns `None` while another thread, which may have died, is writing a note.
    pub(super) fn entry(&self) -> Option<JournalEntry> {
        let bytes = self.page.try_lock().ok()?.bytes.to_vec();
        JournalEntry::parse(&bytes)
    }

    /// Removes the file, so that the next run does not take this one for killed.
    pub(super) fn remove_file(&self) {
        if let Some(path) = &self.temporary {
            fs::remove_file(path).ok();
        }
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        self.remove_file();
    }
}

fn open_file(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}

impl Page {
    fn of_file(file: File) -> io::Result<Self> {
        Ok(Self { bytes: map_blank_from(&file, 0, FIRST_SIZE)?, file: Some(file) })
    }

    fn set(&mut self, word: usize, number: u64) {
        self.bytes[word * WORD..(word + 1) * WORD].copy_from_slice(&number.to_le_bytes());
    }

    fn note_given(&mut self, sample: &[u8]) -> io::Result<()> {
        let runs = word_at(&self.bytes, RUNS);
        self.set(RUNS, runs + 1);
        let end = HEADER + sample.len();
        if end > self.bytes.len() {
            self.grow(end.next_power_of_two())?;
        }
        self.bytes[HEADER..end].copy_from_slice(sample);
        self.set(GIVEN_SIZE, sample.len() as u64);
        Ok(())
    }

    fn grow(&mut self, size: usize) -> io::Result<()> {
        let header = self.bytes[..HEADER].to_vec();
        self.bytes = match &self.file {
            Some(file) => map_blank_from(file, self.bytes.len(), size)?,
            None => MmapMut::map_anon(size)?,
        };
        self.bytes[..HEADER].copy_from_slice(&header);
        Ok(())
    }
}

/// Writes zeros into `file` from `start` up to `size`, and maps all of it.
fn map_blank_from(mut file: &File, start: usize, size: usize) -> io::Result<MmapMut> {
    // Writing allocates the disk space now. A sparse file would crash later if the disk were full.
    file.seek(SeekFrom::Start(start as u64))?;
    file.write_all(&vec![0; size - start])?;
    // SAFETY: no other process changes the file while it is mapped. An ordinary run holds its lock,
    // and a worker's file is in a folder of its parent, which only reads it.
    unsafe { MmapMut::map_mut(file) }
}

/// `bytes` must hold the whole header.
fn word_at(bytes: &[u8], word: usize) -> u64 {
    bytes[word * WORD..].first_chunk().map_or(0, |number| u64::from_le_bytes(*number))
}

impl JournalEntry {
    /// Reads another process's journal. A sample is intact only if that process has ended or hangs.
    pub(super) fn read(path: &Path) -> Option<Self> {
        Self::parse(&fs::read(path).ok()?)
    }

    fn parse(bytes: &[u8]) -> Option<Self> {
        let (header, rest) = bytes.split_at_checked(HEADER)?;
        let threads = (0..MAX_WORKERS).map(|thread| word_at(header, THREADS + thread));
        let given = rest.get(..word_at(header, GIVEN_SIZE) as usize)?;
        Some(Self {
            seed: word_at(header, SEED),
            samples: word_at(header, SAMPLES),
            drawn: threads.filter_map(|number| number.checked_sub(1)).collect(),
            given: serde_json::from_slice(given).ok(),
            runs: word_at(header, RUNS),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sample::Stored;

    #[test]
    fn another_reader_sees_a_sample_of_any_size_while_it_runs_and_not_after() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("journal");
        let journal = Journal::for_parent(&path).unwrap();
        journal.begin_batch(7, 100);
        for length in [0, 10_000, 3] {
            let sample = StoredRow::from([("a".into(), Stored::Text("x".repeat(length)))]);
            let entry = journal.while_given(&sample, || JournalEntry::read(&path).unwrap());
            assert_eq!((entry.seed, entry.samples, entry.given), (7, 100, Some(sample)));
        }
        let entry = JournalEntry::read(&path).unwrap();
        assert_eq!((entry.runs, entry.given), (3, None));
    }

    #[test]
    fn only_a_journal_whose_process_has_gone_is_read_by_the_next_run() {
        let folder = tempfile::tempdir().unwrap();
        let (path, copy) = (folder.path().join("journal"), folder.path().join("copy"));
        let (journal, _) = Journal::open(&path).unwrap();
        journal.while_drawn(2, 41, || {
            assert!(Journal::open(&path).unwrap().1.is_none());
            fs::write(&copy, &lock(&journal.page).bytes[..]).unwrap();
        });
        assert_eq!(Journal::open(&copy).unwrap().1.unwrap().drawn, [41]);
        drop(journal);
        assert!(!path.exists());
    }
}
