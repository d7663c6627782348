//! The samples that fuzzing has kept for a property: a folder with a file for each.
//!
//! A file is named by its content, so processes and branches can add to a corpus without conflict.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::record::Store;
use crate::diagnostic::Problem;
use crate::plan::{Case, Shape};
use crate::sample::{Codec, Purpose, Rng, Sample, Space, StoredRow};
use crate::text::slug;

const FOLDER: &str = ".gherkin-trials/corpus";
const VERSION: u32 = 1;
const MAX_BYTES: u64 = 64 << 10;
const MAX_SUGGESTIONS: usize = 3;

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
    /// `id` is the test target, `::`, and the trial's name.
    pub fn of_trial(package: &Path, id: &str) -> Self {
        Self { folder: package.join(FOLDER).join(slug(id)) }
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
        Codec::new(space, Purpose::Corpus).decode(&self.values(file)?)
    }

    fn values(&self, file: &str) -> Option<StoredRow> {
        let path = self.folder.join(file);
        fs::metadata(&path).ok().filter(|it| it.len() <= MAX_BYTES)?;
        let entry: CorpusFile = serde_json::from_slice(&fs::read(path).ok()?).ok()?;
        (entry.version == VERSION).then_some(entry.values)
    }

    /// Returns up to `count` entries, which `seed` chooses.
    pub fn some(&self, count: usize, seed: u64, space: &Space) -> Vec<Sample> {
        let mut files = self.files();
        Rng::new(seed, 0).shuffle(&mut files);
        files.iter().filter_map(|file| self.read(file, space)).take(count).collect()
    }
}

/// Warns of each corpus that none of `trials` uses, if it could belong to a trial that has none.
///
/// A corpus is identified only by the name of its trial. So after the scenario or the test target
/// is renamed, only the names of its columns suggest which trial it belongs to.
pub(super) fn orphans(store: &Store, trials: &[(&str, &Case)]) -> Vec<Problem> {
    let entries = fs::read_dir(store.package.join(FOLDER)).into_iter().flatten().flatten();
    let mut unused: BTreeSet<_> =
        entries.filter_map(|it| it.file_name().into_string().ok()).collect();
    if unused.is_empty() {
        return Vec::new();
    }
    let properties = trials.iter().filter(|(_, case)| matches!(case.shape, Shape::Property { .. }));
    let properties = properties.map(|(trial, case)| (slug(&store.id(trial)), *trial, *case));
    let without_corpus: Vec<_> = properties.filter(|(name, ..)| !unused.remove(name)).collect();
    let targets = (store.targets_of)(&store.package).unwrap_or_default();
    let others = targets.iter().filter(|target| **target != store.target);
    for prefix in others.map(|target| target.to_lowercase().replace('_', "-") + "-") {
        // A target whose name is the start of ours must not hide our own folders.
        let own_prefix = store.target.to_lowercase().replace('_', "-") + "-";
        let is_ours = |name: &str| name.starts_with(&own_prefix) && own_prefix.len() > prefix.len();
        unused.retain(|name| !name.starts_with(&prefix) || is_ours(name));
    }
    let warning = |name: String| {
        let corpus = Corpus { folder: store.package.join(FOLDER).join(&name) };
        let values = corpus.files().iter().find_map(|file| corpus.values(file))?;
        // A sequence of commands has a key with a colon, which no column's name can have.
        let (sequences, columns): (Vec<_>, Vec<_>) = values.keys().partition(|it| it.contains(':'));
        let could_use_it = |(_, _, case): &&(String, &str, &Case)| {
            columns.iter().all(|column| case.columns.contains(column))
                && (!sequences.is_empty() || columns.len() == case.columns.len())
        };
        let mends = without_corpus.iter().filter(could_use_it).take(MAX_SUGGESTIONS);
        let mut mends = mends
            .map(|(name, trial, _)| format!("if it is that of `{trial}`, rename it to {name}"))
            .peekable();
        mends.peek()?;
        let problem = Problem::new(format!("the corpus {FOLDER}/{name} belongs to no trial"));
        Some(mends.fold(problem, Problem::help).help("otherwise delete it"))
    };
    unused.into_iter().filter_map(warning).collect()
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
