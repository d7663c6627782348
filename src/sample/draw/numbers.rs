//! Lists the biases, or *leanings*, that integers and floats share, and picks one for a theme.

use super::chooser::Chooser;
use super::{Theme, floats, ints};
use crate::sample::domain::{Floats, Ints};
use crate::sample::rng::Weighted;

/// A way to draw a number. With `None`, or a value out of range, the number is uniform.
pub(super) struct Leaning {
    pub int: fn(&mut Chooser, &Ints) -> Option<i128>,
    pub float: fn(&mut Chooser, &Floats) -> Option<f64>,
    /// Chance covers a narrow range quickly, so most leanings leave those alone.
    pub suits_narrow_ranges: bool,
}

impl Leaning {
    const fn of_wide_ranges(
        int: fn(&mut Chooser, &Ints) -> Option<i128>,
        float: fn(&mut Chooser, &Floats) -> Option<f64>,
    ) -> Self {
        Self { int, float, suits_narrow_ranges: false }
    }
}

const NONE: Leaning = Leaning::of_wide_ranges(|_, _| None, floats::any_size);
const ANY_SIZE: Leaning = Leaning::of_wide_ranges(ints::any_size, floats::few_decimals);
const EDGE: Leaning = Leaning::of_wide_ranges(ints::edge, floats::edge);
const ROUND: Leaning = Leaning::of_wide_ranges(ints::round_or_landmark, floats::round);
const SPECIAL: Leaning = Leaning::of_wide_ranges(ints::special, floats::special);
const NEAR_THE_LAST: Leaning = Leaning::of_wide_ranges(ints::near_the_last, floats::few_decimals);
const HINT: Leaning =
    Leaning { int: ints::hinted, float: floats::hinted, suits_narrow_ranges: true };

const LEANINGS: Weighted<&Leaning> =
    &[(1, &NONE), (2, &ANY_SIZE), (2, &EDGE), (1, &ROUND), (1, &HINT), (1, &NEAR_THE_LAST)];

/// Returns the leaning of the sample's theme for most values, and any leaning for the others.
pub(super) fn leaning(chooser: &mut Chooser) -> &'static Leaning {
    // The swarm decides, so that all numbers of a sample are special together.
    let is_special = chooser.swarm_has(62);
    let rng = &mut *chooser.rng;
    match chooser.theme {
        Theme::Edges if is_special => &SPECIAL,
        Theme::Edges if !rng.one_in(6) => &EDGE,
        Theme::Round if !rng.one_in(6) => &ROUND,
        Theme::Related if !rng.one_in(6) => &ANY_SIZE,
        Theme::Hinted if !rng.one_in(6) => &HINT,
        Theme::Ranked if rng.one_in(2) => &HINT,
        Theme::Literal => &HINT,
        _ => rng.weighted(LEANINGS),
    }
}
