//! Holds the state of one selected trial during a run.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::cli::Options;
use crate::plan::Directives;
use crate::result::TestStepResult;
use crate::run::{FeatureTier, GlobalTier};
use crate::select::TrialEntry;
use crate::text::StableHash;

pub(super) struct Job {
    /// The trial's place in the order of the files.
    pub number: usize,
    pub entry: TrialEntry,
    pub reason_to_skip: Option<String>,
    /// A case that is to run shares this with the others of its file.
    pub tier: Option<Arc<FeatureTier>>,
    has_left_feature: AtomicBool,
    has_left_process: AtomicBool,
}

/// Jobs start by rank, and then in the order of the files.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    First,
    InPlace,
    Last,
}

impl Job {
    /// `entries` are in the order of the files.
    pub fn all(entries: Vec<TrialEntry>, options: &Options, global: &Arc<GlobalTier>) -> Vec<Self> {
        let mut latest: Option<Arc<FeatureTier>> = None;
        let job = |(number, entry): (usize, TrialEntry)| {
            let reason_to_skip = entry.reason_to_skip(options).map(String::from);
            let tier = entry.case().filter(|_| reason_to_skip.is_none()).map(|case| {
                latest.take_if(|tier| !tier.is_of(&case.document));
                let tier = latest.get_or_insert_with(|| FeatureTier::new(global, &case.document));
                tier.expect_trial();
                global.expect_trial();
                Arc::clone(tier)
            });
            Self {
                number,
                entry,
                reason_to_skip,
                tier,
                has_left_feature: AtomicBool::new(false),
                has_left_process: AtomicBool::new(false),
            }
        };
        entries.into_iter().enumerate().map(job).collect()
    }

    /// Sorts by a hash of the seed and the name. So two trials keep their order when a filter
    /// leaves out the others, which helps to find the pair that interferes.
    pub fn shuffle(jobs: &mut [Self], seed: u64) {
        let seed = seed.to_string();
        jobs.sort_by_cached_key(|job| StableHash::of([&seed, &job.entry.name, &seed]).short_hex());
    }

    /// Returns what the tags ask for, if this is a case that is to run and its tags are well formed.
    pub fn directives(&self) -> Option<&Directives> {
        let case = self.entry.case().filter(|_| self.tier.is_some())?;
        (*case.directives).as_ref().ok()
    }

    pub fn rank(&self, threads: usize) -> Rank {
        let (Some(case), Some(directives)) = (self.entry.case(), self.directives()) else {
            return Rank::InPlace;
        };
        if !directives.is_exclusive {
            Rank::InPlace
        } else if case.document.source.conventions.starts_exclusive_first {
            Rank::First
        } else if threads > 1 && directives.serial.is_empty() {
            // In file order, it would make every thread wait for the slowest trial before it.
            Rank::Last
        } else {
            Rank::InPlace
        }
    }

    /// Marks the trial as ended in its feature and in the process, and tears down either if it was
    /// the last.
    ///
    /// If the run is cut short, a second thread may call this too. Each tier still counts it once.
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
