//! The samples that fuzzing has kept for a property: a folder with a file for each.
//!
//! A file is named by its content, so processes and branches can add to a corpus without conflict.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::sample::{Codec, Purpose, Rng, Sample, Space, StoredRow};
use crate::text::slug;

const FOLDER: &str = ".gherkin-trials/corpus";
const VERSION: u32 = 1;
const MAX_BYTES: u64 = 64 << 10;

#[derive(Clone)]
pub(crate) struct Corpus {
    folder: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct CorpusFile {
    version: u32,
    values: StoredRow,
}

impl Corpus {
    pub fn of_trial(package: &Path, target: &str, trial: &str) -> Self {
        Self { folder: package.join(FOLDER).join(slug(&format!("{target}::{trial}"))) }
    }

    /// Returns the names of its files, in the same order on every system.
    pub fn files(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        let mut files: Vec<_> = names.filter(|name| name.ends_with(".json")).collect();
        files.sort_unstable();
        files
    }

    /// Returns `None` unless the file holds a sample that fits the generators as they are now.
    pub fn read(&self, file: &str, space: &Space) -> Option<Sample> {
        let path = self.folder.join(file);
        fs::metadata(&path).ok().filter(|it| it.len() <= MAX_BYTES)?;
        let entry: CorpusFile = serde_json::from_slice(&fs::read(path).ok()?).ok()?;
        let values = Some(entry.values).filter(|_| entry.version == VERSION)?;
        Codec::new(space, Purpose::Corpus).decode(&values)
    }

    /// Returns up to `count` entries, which `seed` chooses.
    pub fn some(&self, count: usize, seed: u64, space: &Space) -> Vec<Sample> {
        let mut files = self.files();
        Rng::new(seed, 0).shuffle(&mut files);
        files.iter().filter_map(|file| self.read(file, space)).take(count).collect()
    }
}

#[cfg(all(feature = "fuzz", target_os = "linux"))]
impl Corpus {
    /// Gives the file's name, or `None` for a sample that is too large to keep.
    pub fn write(&self, sample: &Sample, space: &Space) -> std::io::Result<Option<String>> {
        let values = Codec::new(space, Purpose::Corpus).encode(sample);
        let json = serde_json::to_string(&CorpusFile { version: VERSION, values })? + "\n";
        if json.len() as u64 > MAX_BYTES {
            return Ok(None);
        }
        let file = format!("{}.json", crate::text::StableHash::of([&json]).hex());
        crate::atomic_file::write_atomically(&self.folder.join(&file), json.as_bytes())?;
        Ok(Some(file))
    }

    /// Removes a file, and says whether it was there.
    pub fn remove(&self, file: &str) -> bool {
        fs::remove_file(self.folder.join(file)).is_ok()
    }
}
