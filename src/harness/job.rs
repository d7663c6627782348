//! A selected entry on its way through a run.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use super::discovery::Entry;
use super::options::{Ignored, Options};
use crate::plan::Directives;
use crate::result::TestStepResult;
use crate::run::{Activity, FeatureTier, GlobalTier};

pub(super) struct Job {
    /// Its place in the order of the files.
    pub number: usize,
    pub entry: Entry,
    pub reason_to_skip: Option<String>,
    /// Set for a case that is to run.
    pub tier: Option<Arc<FeatureTier>>,
    pub phase: Mutex<Phase>,
    has_left_feature: AtomicBool,
    has_left_process: AtomicBool,
}

/// Whoever moves a job to `Reported` reports it: its own thread, or one that cuts the run short.
pub(super) enum Phase {
    Waiting,
    Running(Arc<Activity>),
    Reported,
}

impl Job {
    /// `entries` are in the order of the files.
    pub fn all(entries: Vec<Entry>, options: &Options, global: &Arc<GlobalTier>) -> Vec<Self> {
        let mut latest: Option<Arc<FeatureTier>> = None;
        let job = |(number, entry): (usize, Entry)| {
            let reason_to_skip = match options.ignored {
                _ if options.benchmarks_only => Some("not a benchmark".to_owned()),
                Ignored::Skip => entry.reason_to_ignore.clone(),
                Ignored::Include | Ignored::Only => None,
            };
            let tier = entry.case().filter(|_| reason_to_skip.is_none()).map(|case| {
                latest.take_if(|tier| !tier.is_of(&case.document));
                let tier = latest.get_or_insert_with(|| FeatureTier::new(global, &case.document));
                tier.expect_trial();
                global.expect_trial();
                Arc::clone(tier)
            });
            let phase = Mutex::new(Phase::Waiting);
            let (has_left_feature, has_left_process) = Default::default();
            Self { number, entry, reason_to_skip, tier, phase, has_left_feature, has_left_process }
        };
        entries.into_iter().enumerate().map(job).collect()
    }

    /// Set for a case that is to run, unless its tags are malformed.
    pub fn directives(&self) -> Option<&Directives> {
        let case = self.entry.case().filter(|_| self.tier.is_some())?;
        (*case.directives).as_ref().ok()
    }

    /// Jobs start by rank, and then in the order of the files.
    pub fn rank(&self, threads: usize) -> i8 {
        let Some(directives) = self.directives().filter(|it| it.is_exclusive) else { return 0 };
        match self.entry.case().map(|case| case.document.source.conventions.starts_exclusive_first)
        {
            Some(true) => -1,
            // Each would otherwise make all threads wait for the slowest trial before it.
            _ => i8::from(threads > 1 && directives.serial.is_empty()),
        }
    }

    /// Leaves each outer tier, once, and tears down those that this was the last trial of.
    pub fn leave_tiers(&self, global: &GlobalTier, has_failed: bool) -> Vec<TestStepResult> {
        let mut hooks = Vec::new();
        let Some(tier) = &self.tier else { return hooks };
        if !self.has_left_feature.swap(true, Ordering::SeqCst) {
            hooks = tier.end_trial(has_failed);
        }
        if !self.has_left_process.swap(true, Ordering::SeqCst) {
            let has_failed = has_failed || hooks.iter().any(|hook| hook.status.is_failure());
            hooks.extend(global.end_trial(has_failed));
        }
        hooks
    }
}
