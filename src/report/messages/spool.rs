//! A file that takes lines as they come, and is sorted when it is complete.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::atomic_file::{is_special, write_atomically_with};
use crate::diagnostic::Problem;
use crate::report::destination::cannot_write;

pub(super) struct Spool<Part> {
    path: PathBuf,
    file: Option<BufWriter<File>>,
    length: u64,
    /// Where the lines of each key lie, so that none is held in memory.
    places: BTreeMap<Part, Vec<Range<u64>>>,
    error: Option<io::Error>,
}

impl<Part: Ord> Spool<Part> {
    pub fn new(path: PathBuf) -> Self {
        Self { path, file: None, length: 0, places: BTreeMap::new(), error: None }
    }

    pub fn create(&mut self) -> Result<(), Problem> {
        let folder = self.path.parent().unwrap_or(Path::new(""));
        let file = fs::create_dir_all(folder).and_then(|()| File::create(&self.path));
        self.file = Some(BufWriter::new(file.map_err(|error| cannot_write(&self.path, &error))?));
        Ok(())
    }

    pub fn add(&mut self, key: Part, line: &str) {
        self.write(&|file| writeln!(file, "{line}"));
        let place = self.length..self.length + line.len() as u64 + 1;
        self.length = place.end;
        let places = self.places.entry(key).or_default();
        match places.last_mut() {
            Some(last) if last.end == place.start => last.end = place.end,
            _ => places.push(place),
        }
    }

    /// Leaves the lines of `key` out of the sorted file.
    pub fn withdraw(&mut self, key: &Part) {
        self.places.remove(key);
    }

    pub fn flush(&mut self) {
        self.write(&|file| file.flush());
    }

    /// Nothing follows an error, so the file never has a hole.
    fn write(&mut self, write: &dyn Fn(&mut dyn Write) -> io::Result<()>) {
        if let (Some(file), None) = (&mut self.file, &self.error) {
            self.error = write(file).err();
        }
    }

    pub fn check(&self) -> Result<(), Problem> {
        self.error.as_ref().map_or(Ok(()), |error| Err(cannot_write(&self.path, error)))
    }

    pub fn finish(&mut self) -> Result<(), Problem> {
        self.flush();
        self.file = None;
        self.check()?;
        // A pipe or a device keeps the order in which the lines came.
        if is_special(&self.path) {
            return Ok(());
        }
        let sorted = write_atomically_with(&self.path, &|sorted| self.copy_in_order(sorted));
        sorted.map_err(|error| cannot_write(&self.path, &error))
    }

    fn copy_in_order(&self, sorted: &mut dyn Write) -> io::Result<()> {
        let mut file = File::open(&self.path)?;
        for place in self.places.values().flatten() {
            let length = place.end - place.start;
            file.seek(SeekFrom::Start(place.start))?;
            if io::copy(&mut (&file).take(length), sorted)? < length {
                return Err(io::Error::other("another process changed it during the run"));
            }
        }
        Ok(())
    }
}
