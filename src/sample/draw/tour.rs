//! Enumerates combinations of special values for the samples of [`Theme::Special`].
//!
//! A number has five special values, and a bug may need a certain one in each of three columns.
//! Random choice would need about 400 samples to hit nearly all of those 125 combinations. The
//! *tour* is an orthogonal array of strength three: in 125 samples, any three of six numbers take
//! every combination. A text goes through a list of numerals in the same samples.

use super::Theme;
use super::chooser::Chooser;

/// A number has this many special values. It must be a prime.
pub(super) const LEVELS: usize = 5;

/// A step of the tour has three digits, and each number takes a weighted sum of them. Any three of
/// these weightings are linearly independent modulo [`LEVELS`].
const WEIGHTINGS: [[usize; 3]; 6] =
    [[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 1], [1, 2, 3], [1, 3, 4]];

/// This stride has no factor in common with the tour's length, and changes each digit at once.
const STRIDE: usize = 38;

#[derive(Clone, Copy)]
pub(super) struct Tour {
    /// This many samples of the run have been on the tour before.
    step: usize,
    /// Each seed starts at a different place, so that several short runs cover different
    /// combinations.
    start: usize,
    /// After this many steps, the numbers have had each combination.
    length: usize,
    numbers_drawn: usize,
}

impl Tour {
    /// Makes a step of the tour for a space with this many `numbers` outside its lists.
    pub fn new(step: usize, seed: u64, numbers: usize) -> Self {
        let digits = if numbers == 0 { 3 } else { numbers.min(3) };
        let start = usize::from(seed as u16);
        Self { step, start, length: LEVELS.pow(digits as u32), numbers_drawn: 0 }
    }
}

/// Outside the tour, all numbers of a sample choose among the same few levels, which makes
/// combinations of four or more likely. For integers the levels are zero, the greatest, one, the
/// least and minus one.
const PALETTES: [&[usize]; 8] =
    [&[0, 1], &[0, 1], &[1, 2], &[1, 3], &[3, 4], &[0, 1, 2], &[0, 3, 4], &[0, 1, 2, 3, 4]];

/// Returns which of its special values the next number takes, or now and then none of them.
pub(super) fn level(chooser: &mut Chooser) -> Option<usize> {
    let palette = PALETTES[chooser.swarm as usize % PALETTES.len()];
    let odds_of_none = if palette.len() == LEVELS { 2 } else { 16 };
    next_level(chooser)
        .or_else(|| (!chooser.rng.one_in(odds_of_none)).then(|| chooser.rng.pick(palette)))
}

/// Returns the level of the next number, until the tour is over.
fn next_level(chooser: &mut Chooser) -> Option<usize> {
    let is_on_tour = chooser.theme == Theme::Special;
    let tour = chooser.tour.as_mut().filter(|tour| is_on_tour && tour.step < tour.length)?;
    let place = tour.start + tour.step * STRIDE;
    let [a, b, c] = WEIGHTINGS[tour.numbers_drawn % WEIGHTINGS.len()];
    tour.numbers_drawn += 1;
    Some((a * place + b * (place / LEVELS) + c * (place / LEVELS / LEVELS)) % LEVELS)
}

/// Returns one of `all` on every other step, until each has had its turn.
pub(super) fn next_of<'a, T>(chooser: &Chooser, all: &'a [T]) -> Option<&'a T> {
    let Tour { step, start, .. } = chooser.tour.filter(|_| chooser.theme == Theme::Special)?;
    (step % 2 == 0 && step / 2 < all.len()).then(|| &all[(start + step / 2) % all.len()])
}

#[test]
fn any_three_of_six_numbers_meet_in_every_combination() {
    let mut step = 0;
    let rows = super::chooser::draws(|chooser| {
        (chooser.theme, chooser.tour) = (Theme::Special, Some(Tour::new(step, 77, 6)));
        step += 1;
        WEIGHTINGS.iter().map(|_| next_level(chooser)).collect::<Option<Vec<_>>>()
    });
    assert_eq!(rows.len(), 125);
    for columns in (0..1_u32 << 6).filter(|columns| columns.count_ones() == 3) {
        let chosen = |row: &Vec<usize>| -> Vec<_> {
            (0..6).filter(|column| columns >> column & 1 == 1).map(|column| row[column]).collect()
        };
        assert_eq!(std::collections::BTreeSet::from_iter(rows.iter().map(chosen)).len(), 125);
    }
}
