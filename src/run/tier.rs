//! Manages the two scopes, or *tiers*, that outlive a scenario: the process and the feature file.
//!
//! Each has hooks and fixtures. The first of its trials to run opens it, and the last closes it.
//! Closing it inside a trial lets an error in its teardown show in every test runner's results.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use super::fixture::FixtureStore;
use super::hook::Hooks;
use super::metadata::{Feature, Outcome};
use super::results::hooks;
use super::runner::Engine;
use super::trace::Trace;
use crate::feature::Document;
use crate::result::TestStepResult;

#[derive(Default)]
struct Lifetime {
    /// Counts the selected trials that have not ended.
    pending: AtomicUsize,
    failed: AtomicUsize,
    has_begun_to_open: AtomicBool,
    /// It is set once the before-hooks have run, and holds the one that failed or skipped, if any.
    opened: OnceLock<Vec<TestStepResult>>,
}

impl Lifetime {
    /// Runs the before-hooks once, up to one that fails, and says whether all passed.
    ///
    /// The trial that runs the hooks gets all their results. Later trials get only the result of a
    /// hook that failed or skipped.
    fn open<Hook>(
        &self,
        before_hooks: &[Hook],
        call: impl Fn(&Hook, &mut Trace),
        results: &mut Vec<TestStepResult>,
    ) -> bool {
        let failed = self.opened.get_or_init(|| {
            self.has_begun_to_open.store(true, Ordering::SeqCst);
            let mut trace = Trace::default();
            for hook in before_hooks {
                if trace.later_failures.is_empty() {
                    call(hook, &mut trace);
                }
            }
            let (failed, passed): (Vec<_>, Vec<_>) =
                hooks(&trace).into_iter().partition(|hook| hook.failure.is_some());
            results.extend(passed);
            failed
        });
        results.extend_from_slice(failed);
        failed.is_empty()
    }

    /// Returns the tier's outcome, if this was its last trial and the tier was ever opened.
    fn end_trial(&self, has_failed: bool) -> Option<Outcome> {
        self.failed.fetch_add(usize::from(has_failed), Ordering::SeqCst);
        if self.pending.fetch_sub(1, Ordering::SeqCst) > 1 {
            return None;
        }
        self.has_begun_to_open.load(Ordering::SeqCst).then(|| {
            match self.failed.load(Ordering::SeqCst) {
                0 => Outcome::Passed,
                failed => Outcome::Failed { message: format!("{failed} trial(s) failed") },
            }
        })
    }
}

pub(crate) struct GlobalTier {
    engine: Arc<Engine>,
    fixtures: Arc<FixtureStore>,
    lifetime: Lifetime,
}

impl GlobalTier {
    pub fn new(engine: &Arc<Engine>) -> Arc<Self> {
        let fixtures = Arc::new(FixtureStore::new(&engine.fixtures));
        Arc::new(Self { engine: Arc::clone(engine), fixtures, lifetime: Lifetime::default() })
    }

    /// Counts a trial that will call [`end_trial`](Self::end_trial).
    pub fn expect_trial(&self) {
        self.lifetime.pending.fetch_add(1, Ordering::SeqCst);
    }

    pub fn end_trial(&self, has_failed: bool) -> Vec<TestStepResult> {
        let Some(outcome) = self.lifetime.end_trial(has_failed) else { return Vec::new() };
        let mut trace = Trace::default();
        for hook in self.engine.hooks.after_all.iter().rev() {
            hook.call(&mut trace, |hook| hook(&outcome));
        }
        self.fixtures.close(&mut trace);
        hooks(&trace)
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
            fixtures: FixtureStore::new(&global.engine.fixtures),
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

    /// Runs the before-hooks of both tiers unless they have run, and says whether all passed.
    pub fn open(&self, results: &mut Vec<TestStepResult>) -> bool {
        let Hooks { before_all, before_feature, .. } = &self.engine().hooks;
        self.global.lifetime.open(
            before_all,
            |hook, trace| hook.call(trace, |hook| hook()),
            results,
        ) && self.lifetime.open(
            before_feature,
            |hook, trace| hook.call(trace, |hook| hook(&self.feature)),
            results,
        )
    }

    pub fn end_trial(&self, has_failed: bool) -> Vec<TestStepResult> {
        let Some(outcome) = self.lifetime.end_trial(has_failed) else { return Vec::new() };
        let mut trace = Trace::default();
        for hook in self.engine().hooks.after_feature.iter().rev() {
            hook.call(&mut trace, |hook| hook(&self.feature, &outcome));
        }
        self.feature.fixtures.close(&mut trace);
        hooks(&trace)
    }
}
