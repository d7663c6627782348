//! The comparisons of one run, in their order.

use rustc_hash::{FxHashMap, FxHashSet};

const MAX_NUMBERS: usize = 1 << 14;
const MAX_BYTES: usize = 256;
/// One hot loop must leave room for the comparisons that come after it.
const MAX_OF_A_SITE: usize = 200;

/// Names a comparison across runs, by its place in the code and how often that was passed before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ComparisonId {
    site: usize,
    occurrence: usize,
}

impl ComparisonId {
    /// Names the first comparison that a run makes at the address `site`.
    pub fn first_at(site: usize) -> Self {
        Self { site, occurrence: 0 }
    }

    /// Returns an id that every comparison at its site shares.
    pub fn of_site(self) -> Self {
        Self::first_at(self.site)
    }
}

/// Two integers that the code compared. Whether for equality or order is not known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Comparison {
    /// This finds it again in another run.
    pub id: ComparisonId,
    /// The first operand, without its sign extended.
    pub left: u64,
    /// The second operand.
    pub right: u64,
    /// The width of both operands.
    pub bits: u32,
    /// Whether `right` is a constant of the program.
    pub is_constant: bool,
    /// Whether the workspace's own code made it, and not a library's.
    pub is_own: bool,
}

impl Comparison {
    /// Returns `left - right` twice: for unsigned operands, and for signed ones.
    pub fn gaps(&self) -> [i128; 2] {
        let [left, right] = [self.left, self.right].map(i128::from);
        [left - right, self.signed(left) - self.signed(right)]
    }

    /// Returns `left - right` as arithmetic that wraps at their width gives it, with a sign.
    pub fn signed_gap(&self) -> i128 {
        self.signed(self.gaps()[0])
    }

    /// Returns the size of the smaller gap, which is zero when the operands are equal.
    pub fn distance(&self) -> u128 {
        let [unsigned, signed] = self.gaps();
        unsigned.unsigned_abs().min(signed.unsigned_abs())
    }

    /// Returns how much the gap grew from this run to `later`, in wrapping arithmetic.
    pub fn growth(&self, later: &Self) -> i128 {
        self.signed(later.gaps()[0] - self.gaps()[0])
    }

    /// Returns the low bits of `number`, read as a signed operand.
    pub fn signed(&self, number: i128) -> i128 {
        let unused = i128::BITS - self.bits;
        number << unused >> unused
    }
}

/// What one run compared.
#[derive(Clone, Default)]
pub struct Trace {
    /// The comparisons of integers and characters.
    pub numbers: Vec<Comparison>,
    /// Texts and other bytes of one length that were not equal.
    pub bytes: Vec<(Vec<u8>, Vec<u8>)>,
    by_site: FxHashMap<usize, Vec<Comparison>>,
}

impl Trace {
    /// Returns `None` if this run did not make that comparison.
    pub fn get(&self, id: ComparisonId) -> Option<Comparison> {
        self.by_site.get(&id.site)?.get(id.occurrence).copied()
    }

    /// Returns each comparison whose operands differ in `later`, as it is here and as it is there.
    pub fn changes(&self, later: &Self) -> Vec<(Comparison, Comparison)> {
        let pairs = self.numbers.iter().filter_map(|it| Some((*it, later.get(it.id)?)));
        pairs.filter(|(before, after)| before != after).collect()
    }

    /// Returns the equality that kept `later` from going as far as this run did.
    ///
    /// That is the last one that fails in `later`, before the last site that `later` missed.
    /// Optimised code may miss none, since it joins conditions without a branch.
    pub fn broken_guard(&self, later: &Self) -> Option<Comparison> {
        let before = &self.numbers[..self.last_missed_by(later).unwrap_or(self.numbers.len())];
        let equalities = before.iter().rev().filter(|it| it.left == it.right);
        equalities.filter_map(|it| later.get(it.id)).find(|it| it.left != it.right)
    }

    /// Returns the index of the last comparison at a site that `later` never came to.
    pub fn last_missed_by(&self, later: &Self) -> Option<usize> {
        self.numbers.iter().rposition(|it| !later.by_site.contains_key(&it.id.site))
    }

    /// Leaves out what differs in `again`, a run of the same input: addresses, times and hashes.
    pub fn keep_what_repeats(&mut self, again: &Self) {
        self.numbers.retain(|it| again.get(it.id) == Some(*it));
    }

    /// Returns the unequal bytes that `earlier` did not compare.
    pub fn bytes_beyond(&self, earlier: &Self) -> Vec<&(Vec<u8>, Vec<u8>)> {
        self.bytes.iter().filter(|pair| !earlier.bytes.contains(pair)).collect()
    }

    /// Returns the unequal operands that `earlier` did not compare at the same site, each pair once.
    pub fn inequalities_beyond(&self, earlier: &Self) -> Vec<Comparison> {
        let operands = |it: &Comparison| (it.id.site, it.left, it.right);
        let mut seen: FxHashSet<_> = earlier.numbers.iter().map(operands).collect();
        let unequal = self.numbers.iter().filter(|it| it.left != it.right);
        unequal.filter(|it| seen.insert(operands(it))).copied().collect()
    }

    /// Returns up to `count` different pairs of unequal operands, the latest first.
    pub fn distinct_inequalities(&self, count: usize) -> Vec<Comparison> {
        let mut seen = FxHashSet::default();
        let unequal = self.numbers.iter().rev().filter(|it| it.left != it.right);
        unequal.filter(|it| seen.insert((it.left, it.right))).take(count).copied().collect()
    }

    /// Adds the next comparison of the run, and numbers it among those at its site.
    pub fn add_numbers(&mut self, mut comparison: Comparison) {
        let of_site = self.by_site.entry(comparison.id.site).or_default();
        if of_site.len() < MAX_OF_A_SITE && self.numbers.len() < MAX_NUMBERS {
            comparison.id.occurrence = of_site.len();
            self.numbers.push(comparison);
            of_site.push(comparison);
        }
    }

    pub(crate) fn add_bytes(&mut self, left: &[u8], right: &[u8]) {
        let known = &mut self.bytes;
        if known.len() < MAX_BYTES && !known.iter().any(|(a, b)| a == left && b == right) {
            known.push((left.to_vec(), right.to_vec()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn traced(operands: &[(usize, u64, u64)]) -> Trace {
        let mut trace = Trace::default();
        for &(site, left, right) in operands {
            let id = ComparisonId::first_at(site);
            trace.add_numbers(Comparison {
                id,
                left,
                right,
                bits: 8,
                is_constant: false,
                is_own: true,
            });
        }
        trace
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
