//! The trials that a run which is cut short never started.
//!
//! There may be a hundred thousand of them, and whoever stopped the run waits only seconds before
//! they kill it. So reports get their names at once, and no steps.

use serde::{Deserialize, Serialize};

use super::{Meta, Status, TrialInfo, TrialResult};
use crate::diagnostic::Problem;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Unstarted {
    /// The error of each of these trials that was to run.
    pub message: String,
    /// As [`TrialInfo::owner`].
    pub owner: String,
    /// As [`TrialInfo::meta`].
    pub meta: Meta,
    pub trials: Vec<UnstartedTrial>,
}

/// The fields are those of [`TrialInfo`] and [`TrialResult`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct UnstartedTrial {
    pub number: usize,
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name_in_suite: Option<String>,
    #[serde(skip)]
    pub stub: Option<String>,
    pub file: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason_to_skip: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_left_out: bool,
}

impl Unstarted {
    /// Returns a result for each trial.
    pub fn results(&self) -> impl Iterator<Item = TrialResult> {
        self.trials.iter().map(|trial| {
            let mut result = TrialResult::new(TrialInfo {
                name: trial.name.clone(),
                stub: trial.stub.clone(),
                file: trial.file.clone(),
                owner: self.owner.clone(),
                meta: self.meta.clone(),
                ..TrialInfo::new(trial.number)
            });
            match &trial.reason_to_skip {
                Some(reason) => result.skip(reason.clone()),
                None => result.reject([Problem::new(&self.message)]),
            }
            result
        })
    }

    /// Returns at most two results, each with the number of trials that it stands for: one for
    /// those that were to run, and one for those that are ignored anyway.
    pub fn summaries(&self) -> impl Iterator<Item = (TrialResult, usize)> {
        [Status::Error, Status::Skipped].into_iter().filter_map(|status| {
            let mut trials = self.trials.iter().filter(|trial| trial.status() == status);
            let first = trials.next()?;
            let count = 1 + trials.count();
            let mut result = TrialResult::new(TrialInfo {
                name: match count {
                    1 => first.name.clone(),
                    _ => format!("{} and {} more", first.name, count - 1),
                },
                owner: self.owner.clone(),
                meta: self.meta.clone(),
                ..TrialInfo::new(first.number)
            });
            match status {
                Status::Skipped => result.skip("they are ignored".into()),
                _ => result.reject([Problem::new(&self.message)]),
            }
            Some((result, count))
        })
    }
}

impl UnstartedTrial {
    pub fn status(&self) -> Status {
        if self.reason_to_skip.is_some() { Status::Skipped } else { Status::Error }
    }
}
