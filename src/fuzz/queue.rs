//! Holds the samples that a search mutates, and schedules which one is fuzzed next.

use std::sync::Arc;

use gherkin_trials_coverage::{Feedback, Priority};

use super::tester::Discovery;
use crate::sample::{Hints, Rng};

/// Each priority has a fixed share of the runs, or the many low-priority entries would take them
/// all.
const SHARES: [(Priority, u64); 3] =
    [(Priority::NewCode, 5), (Priority::Lead, 4), (Priority::Slight, 1)];

pub(super) struct QueueEntry {
    pub discovery: Discovery,
    /// Its file in the corpus, if it has one.
    pub file: Option<String>,
    /// These are the operands of its comparisons, which are collected on its first turn.
    pub operands: Arc<Hints>,
    pub turns: u32,
    /// This is its priority when it was last scheduled. It falls once later runs beat its gains.
    priority: Priority,
}

#[derive(Default)]
pub(super) struct Queue {
    pub entries: Vec<QueueEntry>,
    /// The runs that the entries of each priority have had.
    runs: [u64; SHARES.len()],
}

impl Queue {
    pub fn push(&mut self, discovery: Discovery, file: Option<String>, feedback: &Feedback) {
        let priority = feedback.priority(&discovery.gains);
        self.entries.push(QueueEntry {
            discovery,
            file,
            operands: Arc::default(),
            turns: 0,
            priority,
        });
    }

    /// Returns the index of the entry whose turn it is.
    pub fn next(&mut self, feedback: &Feedback, rng: &mut Rng) -> Option<usize> {
        let mut shares = SHARES;
        shares.sort_by_key(|(priority, share)| self.runs[*priority as usize] / share);
        shares.into_iter().find_map(|(priority, _)| match priority {
            Priority::NewCode if rng.one_in(2) => self.rarest(feedback),
            _ => self.least_used(priority, feedback),
        })
    }

    pub fn charge(&mut self, index: usize, runs: u64) {
        self.runs[self.entries[index].priority as usize] += runs;
    }

    /// Picks an entry for crossover, usually not of the lowest priority. The queue must not be
    /// empty.
    pub fn donor(&self, rng: &mut Rng) -> &QueueEntry {
        let [first, others @ ..] = [(); 8].map(|()| &self.entries[rng.below(self.entries.len())]);
        others.into_iter().find(|entry| entry.priority != Priority::Slight).unwrap_or(first)
    }

    /// Returns the entry with the fewest turns. The newest wins a tie, since it tends to go
    /// deepest.
    fn least_used(&mut self, priority: Priority, feedback: &Feedback) -> Option<usize> {
        loop {
            let newest_first = self.entries.iter_mut().enumerate().rev();
            let alike = newest_first.filter(|(_, entry)| entry.priority == priority);
            let (index, entry) = alike.min_by_key(|(_, entry)| entry.turns)?;
            entry.priority = feedback.priority(&entry.discovery.gains);
            if entry.priority == priority {
                return Some(index);
            }
        }
    }

    /// Returns the entry whose path is rarest, weighted by the number of turns that it has had.
    fn rarest(&self, feedback: &Feedback) -> Option<usize> {
        let commonness = |entry: &QueueEntry| {
            u64::from(feedback.rarity(&entry.discovery.path)) * u64::from(entry.turns + 1)
        };
        let newest_first = self.entries.iter().enumerate().rev();
        let of_new_code = newest_first.filter(|(_, entry)| entry.priority == Priority::NewCode);
        Some(of_new_code.min_by_key(|(_, entry)| commonness(entry))?.0)
    }
}
