//! `@serial` and `@exclusive` within a process: a trial waits for the earlier ones that exclude it.
//!
//! Trials start in order, so those that it waits for have always started, and no two can wait for
//! each other.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::job::Job;
use crate::diagnostic::Problem;
use crate::run::while_waiting;
use crate::sync::lock;

/// A step that outlived its timeout may keep other trials waiting this long before they fail.
const MAX_WAIT_FOR_ABANDONED: Duration = Duration::from_secs(10);

/// Describes which other trials may not run at the same time as one trial.
struct Demand {
    trial: String,
    /// A bare `@serial` is the group with the empty name.
    groups: BTreeSet<String>,
    is_exclusive: bool,
    /// The time at which the trial ended while one of its steps was still running.
    abandoned: Option<Instant>,
}

impl Demand {
    fn excludes(&self, other: &Self) -> bool {
        self.is_exclusive
            || other.is_exclusive
            || (self.is_bare_serial() && !other.groups.is_empty())
            || (other.is_bare_serial() && !self.groups.is_empty())
            || !self.groups.is_disjoint(&other.groups)
    }

    fn is_bare_serial(&self) -> bool {
        self.groups.contains("")
    }
}

pub(super) struct Exclusions {
    /// The demands of the trials that have not ended, by their indexes in the order of starting.
    demands: Mutex<BTreeMap<usize, Demand>>,
    changed: Condvar,
}

/// Keeps out the later trials that one trial excludes, until it is dropped.
pub(super) struct Claim {
    exclusions: Arc<Exclusions>,
    index: usize,
}

impl Exclusions {
    pub fn of(jobs: &[Job]) -> Arc<Self> {
        let has_exclusive = jobs.iter().filter_map(Job::directives).any(|it| it.is_exclusive);
        let demand = |(index, job): (usize, &Job)| {
            let directives =
                job.directives().filter(|it| has_exclusive || !it.serial.is_empty())?;
            let demand = Demand {
                trial: job.entry.name.clone(),
                groups: directives.serial.clone(),
                is_exclusive: directives.is_exclusive,
                abandoned: None,
            };
            Some((index, demand))
        };
        let demands = Mutex::new(jobs.iter().enumerate().filter_map(demand).collect());
        Arc::new(Self { demands, changed: Condvar::new() })
    }

    /// Every trial must call this, whether or not it runs, or later ones would wait for ever.
    pub fn claim(self: &Arc<Self>, index: usize) -> Option<Claim> {
        let has_demand = lock(&self.demands).contains_key(&index);
        has_demand.then(|| Claim { exclusions: Arc::clone(self), index })
    }

    pub fn wait(&self, index: usize) -> Result<(), Problem> {
        if first_in_the_way(&lock(&self.demands), index).is_none() {
            return Ok(());
        }
        while_waiting(|| self.wait_for_earlier(index))
    }

    fn wait_for_earlier(&self, index: usize) -> Result<(), Problem> {
        let mut demands = lock(&self.demands);
        while let Some(other) = first_in_the_way(&demands, index) {
            let waited = other.abandoned.map_or(Duration::ZERO, |since| since.elapsed());
            let Some(wait) = MAX_WAIT_FOR_ABANDONED.checked_sub(waited) else {
                let message = format!(
                    "this trial may not run beside `{}`, whose step timed out and is still running",
                    other.trial
                );
                return Err(Problem::new(message).help("mend that step, or make it async"));
            };
            let woken = self.changed.wait_timeout(demands, wait);
            demands = woken.unwrap_or_else(PoisonError::into_inner).0;
        }
        Ok(())
    }

    /// Notes that a trial has ended while a step that timed out still holds its claim.
    pub fn abandon(&self, index: usize) {
        if let Some(demand) = lock(&self.demands).get_mut(&index) {
            demand.abandoned = Some(Instant::now());
        }
    }
}

fn first_in_the_way(demands: &BTreeMap<usize, Demand>, index: usize) -> Option<&Demand> {
    let own = demands.get(&index)?;
    demands.range(..index).map(|(_, demand)| demand).find(|other| other.excludes(own))
}

impl Drop for Claim {
    fn drop(&mut self) {
        lock(&self.exclusions.demands).remove(&self.index);
        self.exclusions.changed.notify_all();
    }
}
