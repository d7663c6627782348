//! The comparisons of one run, in their order.

use std::collections::{HashMap, HashSet};

use crate::recorder::{PEAKS, slot_of};

const MOST_NUMBERS: usize = 1 << 14;
const MOST_BYTES: usize = 256;
/// So that one hot loop leaves room for what comes after it.
const MOST_OF_A_SITE: u8 = 200;

/// Finds a comparison again in another run: its place in the code, and how often that was passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key {
    site: usize,
    occurrence: u8,
}

/// Two integers that the code compared. Whether for equality or order is not known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Comparison {
    /// Which one it is.
    pub key: Key,
    /// The first operand, without its sign extended.
    pub left: u64,
    /// The second.
    pub right: u64,
    /// The width of both.
    pub bits: u32,
    /// Whether `right` is a constant of the program.
    pub is_constant: bool,
}

impl Comparison {
    /// `left - right`, if they are unsigned and if they are signed.
    pub fn gaps(&self) -> [i128; 2] {
        let (left, right) = (i128::from(self.left), i128::from(self.right));
        [left - right, self.signed(left) - self.signed(right)]
    }

    /// Zero when they are equal.
    pub fn distance(&self) -> u128 {
        let [unsigned, signed] = self.gaps();
        unsigned.unsigned_abs().min(signed.unsigned_abs())
    }

    /// How much the gap grew from this run to `later`, in wrapping arithmetic.
    pub fn growth(&self, later: &Self) -> i128 {
        self.signed(later.gaps()[0] - self.gaps()[0])
    }

    /// The low bits of `number`, read as a signed operand.
    pub fn signed(&self, number: i128) -> i128 {
        let unused = i128::BITS - self.bits;
        number << unused >> unused
    }
}

/// What one run compared.
#[derive(Clone, Default)]
pub struct Trace {
    /// Integers and characters.
    pub numbers: Vec<Comparison>,
    /// Texts and other bytes of one length that were not equal.
    pub bytes: Vec<(Vec<u8>, Vec<u8>)>,
}

impl Trace {
    /// `None` if this run did not come there.
    pub fn get(&self, key: Key) -> Option<Comparison> {
        self.numbers.iter().find(|comparison| comparison.key == key).copied()
    }

    /// The comparisons whose operands are others in `later`: as they are here, and there.
    pub fn changes(&self, later: &Self) -> Vec<(Comparison, Comparison)> {
        let later: HashMap<_, _> = later.numbers.iter().map(|it| (it.key, it)).collect();
        let pairs = self.numbers.iter().filter_map(|it| Some((*it, **later.get(&it.key)?)));
        pairs.filter(|(before, after)| before != after).collect()
    }

    /// The last equality that fails in `later`, before the last site that it missed.
    ///
    /// Optimised code may miss none, since it joins conditions without a branch.
    pub fn broken_guard(&self, later: &Self) -> Option<Comparison> {
        let later_of: HashMap<_, _> = later.numbers.iter().map(|it| (it.key, *it)).collect();
        let before = &self.numbers[..self.last_missed_by(later).unwrap_or(self.numbers.len())];
        let equalities = before.iter().rev().filter(|it| it.left == it.right);
        equalities.filter_map(|it| later_of.get(&it.key).copied()).find(|it| it.left != it.right)
    }

    /// The index of the last comparison at a site that `later` never came to.
    pub fn last_missed_by(&self, later: &Self) -> Option<usize> {
        let sites: HashSet<_> = later.numbers.iter().map(|it| it.key.site).collect();
        self.numbers.iter().rposition(|it| !sites.contains(&it.key.site))
    }

    /// Leaves out what differs in `again`, a run of the same input: addresses, times and hashes.
    pub fn keep_what_repeats(&mut self, again: &Self) {
        let again: HashMap<_, _> = again.numbers.iter().map(|it| (it.key, it)).collect();
        self.numbers.retain(|it| again.get(&it.key) == Some(&it));
    }

    /// Each pair of unequal operands once, the latest first.
    pub fn distinct_inequalities(&self, most: usize) -> Vec<Comparison> {
        let mut seen = HashSet::new();
        let unequal = self.numbers.iter().rev().filter(|it| it.left != it.right);
        unequal.filter(|it| seen.insert((it.left, it.right))).take(most).copied().collect()
    }
}

pub(crate) struct Tracer {
    trace: Trace,
    occurrences: Vec<u8>,
}

impl Tracer {
    pub fn new() -> Self {
        Self { trace: Trace::default(), occurrences: vec![0; PEAKS] }
    }

    pub fn numbers(&mut self, site: usize, left: u64, right: u64, bits: u32, is_constant: bool) {
        let occurrence = &mut self.occurrences[slot_of(site)];
        if *occurrence < MOST_OF_A_SITE && self.trace.numbers.len() < MOST_NUMBERS {
            let key = Key { site, occurrence: *occurrence };
            self.trace.numbers.push(Comparison { key, left, right, bits, is_constant });
            *occurrence += 1;
        }
    }

    pub fn bytes(&mut self, left: &[u8], right: &[u8]) {
        let known = &mut self.trace.bytes;
        if known.len() < MOST_BYTES && !known.iter().any(|(a, b)| a == left && b == right) {
            known.push((left.to_vec(), right.to_vec()));
        }
    }

    pub fn finish(self) -> Trace {
        self.trace
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn traced(operands: &[(usize, u64, u64)]) -> Trace {
        let mut tracer = Tracer::new();
        operands.iter().for_each(|&(site, a, b)| tracer.numbers(site, a, b, 8, false));
        tracer.finish()
    }

    #[test]
    fn runs_are_aligned_by_site_and_occurrence() {
        let before = traced(&[(1, 5, 9), (2, 0, 0), (2, 7, 3)]);
        let after = traced(&[(3, 1, 2), (1, 5, 9), (2, 0, 0), (2, 9, 3), (2, 4, 4)]);
        let [(old, new)] = before.changes(&after)[..] else { panic!("one comparison changed") };
        assert_eq!((old.left, new.left, old.growth(&new)), (7, 9, 2));
    }

    #[test]
    fn a_gap_is_read_with_and_without_sign() {
        let comparison = traced(&[(1, 0xfe, 3)]).numbers[0];
        assert_eq!((comparison.gaps(), comparison.distance()), ([251, -5], 5));
    }
}
