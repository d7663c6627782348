//! Detects when the default length limit of a text or a list keeps the search from reaching code.
//!
//! A generator that states no length stops at `maxSize`. If the code compares the length of such a
//! value with a larger constant, then no sample can get past that comparison.

use std::collections::BTreeMap;

use gherkin_trials_coverage::{Comparison, Trace};

use crate::diagnostic::Problem;
use crate::property::{PreparedProperty, column_problem};
use crate::sample::{Hints, MAX_OPEN_LENGTH, Sample, Space};

/// Maps a column's slot to the least size that the code compared it with and that it cannot reach.
#[derive(Default)]
pub(super) struct PressedBounds(BTreeMap<usize, u64>);

impl PressedBounds {
    /// Records the unreachable sizes in `trace`. `named` holds the literals of the source code.
    pub fn note(&mut self, space: &Space, sample: &Sample, trace: &Trace, named: &Hints) {
        for (column, length) in space.full_lengths(sample) {
            let sizes = trace.numbers.iter().filter_map(|it| size_wanted(it, length as u64, named));
            if let Some(size) = sizes.chain(self.0.get(&column).copied()).min() {
                self.0.insert(column, size);
            }
        }
    }

    pub fn warnings(&self, property: &PreparedProperty) -> Vec<Problem> {
        let warning = |(column, size): (&usize, &u64)| {
            let bound = property.space.max_size;
            let cause =
                format!("stops at a length of {bound}, which the code compares with {size}");
            let help = "give it an open length, as in `text(len=0..)` or `list(u8, len=0..)`";
            column_problem(&property.case, *column, &cause).help(help)
        };
        self.0.iter().map(warning).collect()
    }
}

/// Returns the size with which `comparison` compares `length`, if an open length could reach it.
fn size_wanted(comparison: &Comparison, length: u64, named: &Hints) -> Option<u64> {
    let &Comparison { left, right, bits, is_constant, is_own, .. } = comparison;
    let size = left.max(right);
    let is_of_the_length = bits == usize::BITS && left.min(right) == length;
    // Libraries also compare lengths with vector capacities, so the size must come from user code.
    let is_of_the_code = (is_own && is_constant) || named.has_int(size.into());
    let is_within_reach = (length + 1..=MAX_OPEN_LENGTH as u64).contains(&size);
    (is_of_the_length && is_of_the_code && is_within_reach).then_some(size)
}
