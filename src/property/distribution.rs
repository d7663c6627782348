//! Counts the labels of a batch, and checks what `cover` asked of them.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::run::Trace;

/// This keeps memory flat when `collect` is given values that hardly repeat.
const MAX_LABELS: usize = 1_000;
const OTHER_LABELS: &str = "(other labels)";
/// The one-sided normal quantile of one in a thousand.
const Z: f64 = 3.09;

#[derive(Default)]
pub(crate) struct Distribution {
    counts: BTreeMap<String, u64>,
    required: BTreeMap<String, f64>,
}

/// A label that too few samples had.
pub(super) struct Shortfall<'a> {
    pub label: &'a str,
    pub count: u64,
    pub percent: f64,
}

impl Distribution {
    /// Counts a sample that passed.
    pub fn add(&mut self, trace: &mut Trace) {
        if trace.labels.is_empty() && trace.coverage.is_empty() {
            return;
        }
        for (label, percent) in trace.coverage.drain(..) {
            self.counts.entry(label.clone()).or_default();
            let required = self.required.entry(label).or_default();
            *required = required.max(percent);
        }
        for label in &mut trace.labels {
            if self.counts.len() >= MAX_LABELS && !self.counts.contains_key(label) {
                *label = OTHER_LABELS.to_owned();
            }
        }
        trace.labels.sort_unstable();
        trace.labels.dedup();
        for label in trace.labels.drain(..) {
            *self.counts.entry(label).or_default() += 1;
        }
    }

    pub(super) fn shortfalls(&self, samples: u64) -> impl Iterator<Item = Shortfall<'_>> {
        let all = self.required.iter().map(|(label, &percent)| Shortfall {
            label,
            count: self.counts[label],
            percent,
        });
        all.filter(move |&Shortfall { count, percent, .. }| {
            percent > 0.0
                && (count == 0
                    || (count < samples && upper_bound(count, samples) < percent / 100.0))
        })
    }

    pub fn commonest_first(self) -> Vec<(String, u64)> {
        let mut counts: Vec<_> = self.counts.into_iter().collect();
        counts.sort_by_key(|(_, count)| Reverse(*count));
        counts
    }
}

/// Returns the top of the Wilson score interval for the true share.
fn upper_bound(count: u64, samples: u64) -> f64 {
    let n = samples as f64;
    let share = count as f64 / n;
    let spread = Z * (share * (1.0 - share) / n + Z * Z / (4.0 * n * n)).sqrt();
    (share + Z * Z / (2.0 * n) + spread) / (1.0 + Z * Z / n)
}
