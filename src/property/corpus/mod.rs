//! The samples that fuzzing has kept for a property: a folder with a file for each.
//!
//! A file is named by its content, so processes and branches can add to a corpus without conflict.

mod stored;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use self::stored::Stored;
use crate::sample::domain::{Field, Sample};
use crate::sample::draw::{Rng, Sampler};
use crate::sample::space::Space;
use crate::text::slug;

const FOLDER: &str = ".gherkin-trials/corpus";
const VERSION: u32 = 1;
const MOST_BYTES: u64 = 64 << 10;

#[derive(Clone)]
pub(crate) struct Corpus {
    folder: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    version: u32,
    /// By column. A sequence of commands has no name, and goes by its number.
    values: BTreeMap<String, Stored>,
}

fn keys(fields: &[Field]) -> impl Iterator<Item = (String, &Field)> {
    let mut sequences = 0;
    fields.iter().map(move |field| {
        if !field.name.is_empty() {
            return (field.name.clone(), field);
        }
        sequences += 1;
        (format!("commands: {sequences}"), field)
    })
}

impl Corpus {
    pub fn of_trial(package: &Path, target: &str, trial: &str) -> Self {
        Self { folder: package.join(FOLDER).join(slug(&format!("{target}::{trial}"))) }
    }

    /// In the same order on every system.
    pub(crate) fn files(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        let mut files: Vec<_> = names.filter(|name| name.ends_with(".json")).collect();
        files.sort_unstable();
        files
    }

    /// `None` unless it is an entry that fits the generators as they are now.
    pub(crate) fn read(&self, file: &str, space: &Space, sampler: &mut Sampler) -> Option<Sample> {
        let path = self.folder.join(file);
        fs::metadata(&path).ok().filter(|it| it.len() <= MOST_BYTES)?;
        let entry: Entry = serde_json::from_slice(&fs::read(path).ok()?).ok()?;
        let values = Some(entry.values).filter(|_| entry.version == VERSION)?;
        let value =
            |(key, field): (String, &Field)| values.get(&key)?.value(&field.domain, sampler);
        let mut sample = Sample::of(keys(space.fields()).map(value).collect::<Option<_>>()?);
        space.fit(&mut sample).then_some(sample)
    }

    /// Up to `most` entries, which `seed` chooses.
    pub(crate) fn some(&self, most: usize, seed: u64, space: &Space) -> Vec<Sample> {
        let (mut files, mut sampler) = (self.files(), Sampler::new(space, Default::default()));
        Rng::new(seed, 0).shuffle(&mut files);
        files.iter().filter_map(|file| self.read(file, space, &mut sampler)).take(most).collect()
    }
}

#[cfg(all(feature = "fuzz", target_os = "linux"))]
impl Corpus {
    /// Gives the file's name, or `None` for a sample that is too large to keep.
    pub(crate) fn write(&self, sample: &Sample, space: &Space) -> std::io::Result<Option<String>> {
        let fields = keys(space.fields()).zip(sample.values());
        let values = fields.map(|((key, field), value)| (key, Stored::of(value, &field.domain)));
        let json =
            serde_json::to_string(&Entry { version: VERSION, values: values.collect() })? + "\n";
        if json.len() as u64 > MOST_BYTES {
            return Ok(None);
        }
        let file = format!("{}.json", crate::text::StableHash::of([&json]).hex());
        crate::atomic_file::write_atomically(&self.folder.join(&file), json.as_bytes())?;
        Ok(Some(file))
    }

    /// Says whether it was there.
    pub(crate) fn remove(&self, file: &str) -> bool {
        fs::remove_file(self.folder.join(file)).is_ok()
    }
}
