//! The life of the two outer tiers: opened by the first trial that runs, closed by the last.
//!
//! Closing inside a trial lets a teardown error show in every runner's own results.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use super::fixture::Store;
use super::metadata::{Feature, Outcome};
use super::result::Failure;
use super::runner::Engine;
use crate::feature::Document;

#[derive(Default)]
struct Lifetime {
    /// Selected trials that have not ended.
    pending: AtomicUsize,
    failed: AtomicUsize,
    /// How the before-hooks went, once they have run.
    opened: OnceLock<Result<(), Failure>>,
}

impl Lifetime {
    /// The tier's outcome, if this was its last trial and the tier was ever opened.
    fn end_trial(&self, has_failed: bool) -> Option<Outcome> {
        self.failed.fetch_add(usize::from(has_failed), Ordering::SeqCst);
        if self.pending.fetch_sub(1, Ordering::SeqCst) > 1 {
            return None;
        }
        self.opened.get().map(|_| match self.failed.load(Ordering::SeqCst) {
            0 => Outcome::Passed,
            failed => Outcome::Failed { message: format!("{failed} trial(s) failed") },
        })
    }
}

pub(crate) struct GlobalTier {
    engine: Arc<Engine>,
    fixtures: Arc<Store>,
    lifetime: Lifetime,
}

impl GlobalTier {
    pub fn new(engine: &Arc<Engine>) -> Arc<Self> {
        let fixtures = Arc::new(Store::new(&engine.fixtures, true));
        Arc::new(Self { engine: Arc::clone(engine), fixtures, lifetime: Lifetime::default() })
    }

    /// Counts a trial that will call [`end_trial`](Self::end_trial).
    pub fn expect_trial(&self) {
        self.lifetime.pending.fetch_add(1, Ordering::SeqCst);
    }

    fn open(&self) -> Result<(), Failure> {
        let mut hooks = self.engine.hooks.before_all.iter();
        self.lifetime
            .opened
            .get_or_init(|| hooks.try_for_each(|hook| hook.call(|hook| hook())))
            .clone()
    }

    pub fn end_trial(&self, has_failed: bool) -> Vec<Failure> {
        let Some(outcome) = self.lifetime.end_trial(has_failed) else { return Vec::new() };
        let hooks = self.engine.hooks.after_all.iter().rev();
        let mut failures: Vec<_> =
            hooks.filter_map(|hook| hook.call(|hook| hook(&outcome)).err()).collect();
        failures.extend(self.fixtures.close());
        failures
    }
}

pub(crate) struct FeatureTier {
    global: Arc<GlobalTier>,
    pub(super) feature: Arc<Feature>,
    lifetime: Lifetime,
}

impl FeatureTier {
    pub fn new(global: &Arc<GlobalTier>, document: &Arc<Document>) -> Arc<Self> {
        let feature = Arc::new(Feature {
            document: Arc::clone(document),
            globals: Arc::clone(&global.fixtures),
            fixtures: Store::new(&global.engine.fixtures, false),
        });
        Arc::new(Self { global: Arc::clone(global), feature, lifetime: Lifetime::default() })
    }

    pub fn is_of(&self, document: &Arc<Document>) -> bool {
        Arc::ptr_eq(&self.feature.document, document)
    }

    pub(super) fn engine(&self) -> &Arc<Engine> {
        &self.global.engine
    }

    /// Counts a trial that will call [`end_trial`](Self::end_trial).
    pub fn expect_trial(&self) {
        self.lifetime.pending.fetch_add(1, Ordering::SeqCst);
    }

    /// Runs the before-hooks of both tiers, unless they have run.
    pub(super) fn open(&self) -> Result<(), Failure> {
        self.global.open()?;
        let mut hooks = self.engine().hooks.before_feature.iter();
        let run_hooks = || hooks.try_for_each(|hook| hook.call(|hook| hook(&self.feature)));
        self.lifetime.opened.get_or_init(run_hooks).clone()
    }

    pub fn end_trial(&self, has_failed: bool) -> Vec<Failure> {
        let Some(outcome) = self.lifetime.end_trial(has_failed) else { return Vec::new() };
        let hooks = self.engine().hooks.after_feature.iter().rev();
        let hooks = hooks.filter_map(|hook| hook.call(|hook| hook(&self.feature, &outcome)).err());
        let mut failures: Vec<_> = hooks.collect();
        failures.extend(self.feature.fixtures.close());
        failures
    }
}
