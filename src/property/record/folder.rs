//! The folder of failure records. A process reads it once, however many properties it runs.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::io::ErrorKind;
use std::sync::{LazyLock, OnceLock};

use super::Store;
use super::format::{Labels, Record, body_hash};
use super::owner::StoredName;
use crate::plan::{Case, Shape};
use crate::property::columns::stated;

pub(super) const FOLDER: &str = ".gherkin-trials/failures";

#[derive(Default)]
pub(super) struct Folder {
    /// The path of each file that was there, under the package.
    pub paths: BTreeSet<String>,
    /// The records of this test target, and of targets that may have been its earlier names.
    pub records: Vec<FiledRecord>,
    /// The path of each file that holds no record, with what is wrong with it.
    pub unreadable: Vec<(String, String)>,
    /// The indexes of the records that have a body hash.
    by_hash: HashMap<String, Vec<usize>>,
    /// The generators that records name, by the sorted names of their columns.
    labels: BTreeMap<Vec<String>, BTreeSet<Labels>>,
}

pub(super) struct FiledRecord {
    /// Its place among the folder's records.
    pub index: usize,
    /// The path under the package.
    pub shown: String,
    pub record: Record,
    pub name: StoredName,
    /// It was stored by another target, and no manifest says whether that still exists.
    pub is_of_unknown_target: bool,
    /// This caches whether the property that it was stored for still has the same file and title.
    pub has_owner_in_place: OnceLock<bool>,
}

impl Folder {
    /// All the stores of one process have the same package and target.
    pub fn of(store: &Store) -> &'static Self {
        static FOLDER: OnceLock<Folder> = OnceLock::new();
        FOLDER.get_or_init(|| Self::read(store))
    }

    fn read(store: &Store) -> Self {
        let entries = fs::read_dir(store.package.join(FOLDER)).into_iter().flatten().flatten();
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        let names = names.filter(|name| name.ends_with(".json"));
        let paths: BTreeSet<_> = names.map(|name| format!("{FOLDER}/{name}")).collect();
        let targets = LazyLock::new(|| (store.targets_of)(&store.package));
        let mut folder = Self { paths: paths.clone(), ..Self::default() };
        for shown in paths {
            let record = match fs::read_to_string(store.package.join(&shown)) {
                Ok(text) => Record::parse(text.trim_start_matches('\u{feff}')),
                // Another process has just dropped it.
                Err(error) if error.kind() == ErrorKind::NotFound => continue,
                Err(error) => Err(error.to_string()),
            };
            let record = match record {
                Ok(record) => record,
                Err(cause) => {
                    folder.unreadable.push((shown, cause));
                    continue;
                }
            };
            let name = record.owner.name();
            let is_of_other_target = name.target != store.target;
            if is_of_other_target && targets.as_ref().is_some_and(|it| it.contains(&name.target)) {
                continue;
            }
            folder.add(FiledRecord {
                index: folder.records.len(),
                shown,
                record,
                name,
                is_of_unknown_target: is_of_other_target && targets.is_none(),
                has_owner_in_place: OnceLock::new(),
            });
        }
        folder
    }

    fn add(&mut self, filed: FiledRecord) {
        let Record { body_hash, generator_labels, .. } = &filed.record;
        self.by_hash.entry(body_hash.clone()).or_default().push(filed.index);
        let columns = generator_labels.keys().cloned().collect();
        self.labels.entry(columns).or_default().insert(generator_labels.clone());
        self.records.push(filed);
    }

    /// Returns the records that were stored for the steps and the header of `case`.
    pub fn fitting(&self, case: &Case) -> Vec<&FiledRecord> {
        if self.records.is_empty() || !matches!(case.shape, Shape::Property { .. }) {
            return Vec::new();
        }
        // The hash also covers generators that the header does not state, so their labels come from
        // records.
        let columns = BTreeSet::from_iter(case.columns.iter().cloned());
        let labels = self.labels.get(&Vec::from_iter(columns)).into_iter().flatten();
        let states_all = (0..case.columns.len()).all(|column| stated(case, column).is_some());
        let labels = labels.take(if states_all { 1 } else { usize::MAX });
        let hashes: BTreeSet<_> = labels.map(|labels| body_hash(case, labels)).collect();
        let indexes = hashes.iter().filter_map(|hash| self.by_hash.get(hash)).flatten();
        BTreeSet::from_iter(indexes).into_iter().map(|index| &self.records[*index]).collect()
    }
}
