//! Holds the settings, the observer and the failure records of one run of one property.

use std::sync::{Arc, Mutex, OnceLock};

use super::prepared::PreparedProperty;
use super::record::{RecordFile, Records, Store, StoredFind};
use crate::diagnostic::Problem;
use crate::plan::{PropertySettings, Seed};
use crate::result::Progress;
use crate::run::Engine;
use crate::sample::Sample;
use crate::step::Registry;
use crate::sync::lock;

/// Receives a property's progress before its verdict.
pub(crate) trait Observer: Send + Sync {
    /// Receives the seed before any step runs, in case one ends the process.
    fn seed(&self, seed: Seed);

    /// Receives a message that must be shown at once, since the process may end right after it.
    fn announce(&self, news: &str);

    /// Receives the values of a sample that has failed, before it is shrunk.
    fn falsified(&self, values: &str);

    /// Says whether to report every sample to [`progress`](Self::progress), which costs time.
    fn follows_samples(&self) -> bool;

    fn progress(&self, progress: Progress);
}

pub(crate) struct PropertyTrial {
    pub name: String,
    pub property: Arc<PreparedProperty>,
    pub settings: PropertySettings,
    /// The seed of the settings, or else a random one.
    pub seed: Seed,
    pub observer: Box<dyn Observer>,
    pub store: Store,
    /// If this is false, a replayed failure is reported as it is, without shrinking or explaining.
    pub reexamines_records: bool,
    engine: Arc<Engine>,
    /// These are opened on first use, so that a supervisor does not overwrite a worker's record.
    records: OnceLock<Option<Records>>,
    warnings: Mutex<Vec<Problem>>,
}

impl PropertyTrial {
    pub fn new(
        name: String,
        property: Arc<PreparedProperty>,
        settings: PropertySettings,
        engine: Arc<Engine>,
        store: Store,
        observer: Box<dyn Observer>,
    ) -> Self {
        Self {
            name,
            property,
            seed: settings.seed.unwrap_or_else(Seed::random),
            settings,
            observer,
            store,
            reexamines_records: true,
            engine,
            records: OnceLock::new(),
            warnings: Mutex::default(),
        }
    }

    pub fn registry(&self) -> &Registry {
        &self.engine.registry
    }

    fn records(&self) -> Option<&Records> {
        let open = || {
            let (records, warnings) = self.store.open(&self.name, &self.property);
            lock(&self.warnings).extend(warnings);
            records
        };
        self.records.get_or_init(|| self.settings.replay.then(open)).as_ref()
    }

    /// Returns the failures that earlier runs stored for this property.
    pub(super) fn stored(&self) -> &[StoredFind] {
        self.records().map_or(&[], |records| &records.stored)
    }

    /// Returns a place for one more record, or `None` if records are turned off.
    pub(super) fn new_record_file(&self) -> Option<RecordFile> {
        self.records().map(Records::new_file)
    }

    /// Says at once that `sample` has failed, since shrinking it may take long.
    pub(super) fn announce_failure(&self, sample: &Sample) {
        self.observer.falsified(&self.property.describe(sample));
    }

    pub fn warn(&self, warning: Problem) {
        let mut warnings = lock(&self.warnings);
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }

    pub(super) fn take_warnings(&self) -> Vec<Problem> {
        std::mem::take(&mut lock(&self.warnings))
    }
}
