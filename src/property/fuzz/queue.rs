//! The samples that a search builds on, and whose turn it is.

use std::sync::Arc;

use gherkin_trials_coverage::Feedback;

use super::tester::Discovery;
use crate::property::generate::draw::Hints;

/// An entry that leads in something gets this many turns for one of any other.
const ADVANTAGE: u32 = 8;

pub(super) struct Entry {
    pub discovery: Discovery,
    /// Its file in the corpus, if it has one.
    pub file: Option<String>,
    /// The operands that it compares, once it has had a turn.
    pub operands: Arc<Hints>,
    pub turns: u32,
    /// Whether it led when it last had a turn.
    leads: bool,
}

#[derive(Default)]
pub(super) struct Queue {
    pub entries: Vec<Entry>,
}

impl Queue {
    pub fn push(&mut self, discovery: Discovery, file: Option<String>) {
        self.entries.push(Entry {
            discovery,
            file,
            operands: Arc::default(),
            turns: 0,
            leads: true,
        });
    }

    /// The entry that has had the least of its share; of those the newest, which is the deepest.
    pub fn most_due(&mut self, feedback: &Feedback) -> Option<usize> {
        let due = |entry: &Entry| (entry.turns + 1) * if entry.leads { 1 } else { ADVANTAGE };
        loop {
            let newest_first = self.entries.iter_mut().enumerate().rev();
            let (index, entry) = newest_first.min_by_key(|(_, entry)| due(entry))?;
            if !entry.leads || feedback.leads(&entry.discovery.gains) {
                return Some(index);
            }
            entry.leads = false;
        }
    }

    /// The entry that goes where the fewest runs have been, for the turns that it has had.
    pub fn rarest(&self, feedback: &Feedback) -> Option<usize> {
        let commonness = |entry: &Entry| {
            u64::from(feedback.rarity(&entry.discovery.path)) * u64::from(entry.turns + 1)
        };
        Some(self.entries.iter().enumerate().rev().min_by_key(|(_, entry)| commonness(entry))?.0)
    }
}
