//! `@serial` and `@exclusive` within a process: a trial waits for the earlier ones that exclude it.
//!
//! Trials are started in order, so those that it waits for are always running, or about to.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::job::Job;
use crate::diagnostic::Problem;
use crate::step::baton;
use crate::sync::lock;

/// How long a step that outlived its timeout may keep others waiting before they fail.
const PATIENCE: Duration = Duration::from_secs(10);

struct Claim {
    trial: String,
    groups: BTreeSet<String>,
    is_exclusive: bool,
    /// When its trial ended with a step still running.
    abandoned: Option<Instant>,
}

impl Claim {
    fn excludes(&self, other: &Self) -> bool {
        let is_bare_against = |a: &Self, b: &Self| a.groups.contains("") && !b.groups.is_empty();
        self.is_exclusive
            || other.is_exclusive
            || is_bare_against(self, other)
            || is_bare_against(other, self)
            || !self.groups.is_disjoint(&other.groups)
    }
}

pub(super) struct Turns {
    /// Of the trials that have not ended, by their places in the order of starting.
    claims: Mutex<BTreeMap<usize, Claim>>,
    changed: Condvar,
}

/// Lets later trials start when it is dropped.
pub(super) struct Turn(Arc<Turns>, usize);

impl Turns {
    pub fn of(jobs: &[Job]) -> Arc<Self> {
        let has_exclusive = jobs.iter().filter_map(Job::directives).any(|it| it.is_exclusive);
        let claim = |(index, job): (usize, &Job)| {
            let directives =
                job.directives().filter(|it| has_exclusive || !it.serial.is_empty())?;
            let claim = Claim {
                trial: job.entry.name.clone(),
                groups: directives.serial.clone(),
                is_exclusive: directives.is_exclusive,
                abandoned: None,
            };
            Some((index, claim))
        };
        let claims = Mutex::new(jobs.iter().enumerate().filter_map(claim).collect());
        Arc::new(Self { claims, changed: Condvar::new() })
    }

    /// Every trial must take its turn, whether or not it runs. `None` if it needs none.
    pub fn take(self: &Arc<Self>, index: usize) -> Option<Turn> {
        lock(&self.claims).contains_key(&index).then(|| Turn(Arc::clone(self), index))
    }

    pub fn wait(&self, index: usize) -> Result<(), Problem> {
        if first_in_the_way(&lock(&self.claims), index).is_none() {
            return Ok(());
        }
        baton::while_waiting(|| self.wait_for_earlier(index))
    }

    fn wait_for_earlier(&self, index: usize) -> Result<(), Problem> {
        let mut claims = lock(&self.claims);
        loop {
            let Some(other) = first_in_the_way(&claims, index) else { return Ok(()) };
            let waited = other.abandoned.map_or(Duration::ZERO, |since| since.elapsed());
            let Some(wait) = PATIENCE.checked_sub(waited) else {
                let message = format!(
                    "this trial may not run beside `{}`, whose step timed out and is still running",
                    other.trial
                );
                return Err(Problem::new(message).help("mend that step, or make it async"));
            };
            let woken = self.changed.wait_timeout(claims, wait);
            claims = woken.unwrap_or_else(PoisonError::into_inner).0;
        }
    }

    /// Its trial has ended, but a step that it abandoned may still have the turn.
    pub fn abandon(&self, index: usize) {
        if let Some(claim) = lock(&self.claims).get_mut(&index) {
            claim.abandoned = Some(Instant::now());
        }
    }
}

fn first_in_the_way(claims: &BTreeMap<usize, Claim>, index: usize) -> Option<&Claim> {
    let own = claims.get(&index)?;
    claims.range(..index).map(|(_, claim)| claim).find(|other| other.excludes(own))
}

impl Drop for Turn {
    fn drop(&mut self) {
        let Self(turns, index) = self;
        lock(&turns.claims).remove(index);
        turns.changed.notify_all();
    }
}
