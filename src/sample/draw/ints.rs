//! Draws integers, and so decimals and dates: uniform, at an edge, round, or near a hint.

use super::chooser::Chooser;
use super::tour::{self, LEVELS};
use super::{Theme, numbers, texts};
use crate::sample::domain::{Ints, Spelling};
use crate::sample::hints::Hints;
use crate::sample::rng::{Rng, Weighted};

/// Uniform sampling covers a range of this width quickly, so it needs no bias.
const NARROW: u128 = 16;
/// These are the bit widths of the narrower integer types, and of the mantissas of floats.
const BITS_OF_TYPES: [u32; 10] = [7, 8, 15, 16, 24, 31, 32, 53, 63, 64];
pub(super) fn is_narrow(ints: &Ints) -> bool {
    ints.max.abs_diff(ints.min) <= NARROW
}

pub(super) fn draw(chooser: &mut Chooser, ints: &Ints) -> i128 {
    let &Ints { min, max, .. } = ints;
    let int = match (&ints.spelling, chooser.theme) {
        (Spelling::Char(alphabet), _) => Some(texts::char(chooser, alphabet).into()),
        (Spelling::Words { .. }, _) => Some(chooser.in_swarm(max as usize + 1) as i128),
        (Spelling::Pool(_), _) => {
            // Small indexes come back to the same few values, however large the pool grows.
            let reach = chooser.rng.pick(&[0, 3, 3, 11, 11, 59, 59, max]);
            Some(chooser.rng.between(min, reach.min(max)))
        }
        (_, Theme::Plain) => None,
        (_, Theme::Least) => Some(min),
        (_, Theme::Greatest) => Some(max),
        (_, Theme::Special) => special(chooser, ints).filter(|int| ints.contains(*int)),
        (_, Theme::Literal) if is_written_as_counted(ints) => {
            chooser.near_hints().int_between(min, max, chooser.rng)
        }
        _ => {
            let int = leaning(chooser, ints).filter(|int| ints.contains(*int));
            chooser.last_int = Some(int.unwrap_or_else(|| chooser.rng.between(min, max)));
            chooser.last_int
        }
    };
    int.unwrap_or_else(|| chooser.rng.between(min, max))
}

fn is_written_as_counted(ints: &Ints) -> bool {
    let notation = ints.notation();
    notation.unit() == 1 && notation.zero() == 0 && notation.cycles().is_none()
}

fn leaning(chooser: &mut Chooser, ints: &Ints) -> Option<i128> {
    // A `u128` is stored with an offset, so its special values are drawn as written and then
    // shifted.
    let zero = ints.notation().zero();
    if zero != 0 && ints.min < 0 && chooser.rng.one_in(2) {
        let as_written = Ints::between(ints.min.min(-1) - zero, ints.max.min(-1) - zero);
        return leaning(chooser, &as_written)?.checked_add(zero);
    }
    if let Some(rank) = chooser.rank.take()
        && let Some(int) = ranked(chooser.near_hints(), ints, rank)
    {
        return Some(int);
    }
    let leaning = numbers::leaning(chooser);
    if is_narrow(ints) && !leaning.suits_narrow_ranges {
        None
    } else {
        (leaning.int)(chooser, ints)
    }
}

/// Draws a bound or the origin, or a value one or two inside of that.
pub(super) fn edge(chooser: &mut Chooser, ints: &Ints) -> Option<i128> {
    let rng = &mut *chooser.rng;
    if let Some(cycles) = ints.notation().cycles().filter(|_| !rng.one_in(4)) {
        return cycles.landmark(ints, rng);
    }
    let &Ints { min, max, origin, .. } = ints;
    let (edge, inward) = rng.pick(&[(origin, 1), (origin, -1), (min, 1), (max, -1)]);
    Some(edge.saturating_add(inward * rng.pick(&[0, 0, 0, 1, 1, 2])).clamp(min, max))
}

/// Draws one of the few numbers at which arithmetic changes its behaviour. The bounds and zero are
/// the likeliest, so that several columns often have them at once.
pub(super) fn special(chooser: &mut Chooser, ints: &Ints) -> Option<i128> {
    let &Ints { min, max, origin, .. } = ints;
    let (above, half) = (origin.saturating_add(1), origin.midpoint(max));
    // A range with nothing below its origin uses the unsigned counterparts of negative values.
    let [below, least] = if origin > min {
        [origin - 1, min]
    } else {
        [max.saturating_sub(1), half.saturating_add(1)]
    };
    let common: [_; LEVELS] = [origin, max, above, least, below];
    if let Some(level) = tour::level(chooser) {
        return Some(common[level]);
    }
    let root = origin.saturating_add_unsigned(max.abs_diff(origin).isqrt().saturating_add(1));
    let inside = [min.saturating_add(1), max.saturating_sub(1), above.saturating_add(1)];
    let between = [half, half.saturating_add(1), origin.midpoint(min), root];
    let rarer = if chooser.rng.one_in(2) { &inside[..] } else { &between };
    Some(chooser.rng.pick(rarer))
}

/// Draws a number of any length, since uniform values of a wide range nearly all have the most
/// digits.
pub(super) fn any_size(chooser: &mut Chooser, ints: &Ints) -> Option<i128> {
    let is_wide = ints.max.abs_diff(ints.min) >> 31 > 0;
    (is_wide || chooser.rng.one_in(2)).then(|| of_any_length(chooser.rng, ints))
}

/// Makes each number of bits about as likely, and the first 32 a little more so.
pub(super) fn of_any_length(rng: &mut Rng, &Ints { min, max, origin, .. }: &Ints) -> i128 {
    let is_up = origin == min || (origin < max && rng.one_in(2));
    let room = origin.abs_diff(if is_up { max } else { min });
    let width = 128 - room.leading_zeros() as usize;
    let width = if width > 32 && rng.one_in(2) { 32 } else { width };
    let bits = 1 + rng.below(width);
    let distance = rng.up_to(room.min(u128::MAX >> (128 - bits))) as i128;
    if is_up { origin.wrapping_add(distance) } else { origin.wrapping_sub(distance) }
}

/// Draws the number that was drawn last, or one beside it.
pub(super) fn near_the_last(chooser: &mut Chooser, _: &Ints) -> Option<i128> {
    chooser.last_int?.checked_add(chooser.rng.pick(&[0, 0, 0, 0, 1, -1, 2, -2]))
}

/// Usually returns `int` itself, and otherwise a neighbour, to catch off-by-one errors.
fn or_neighbour(rng: &mut Rng, int: i128) -> i128 {
    int.saturating_add(rng.pick(&[0, 0, 0, 0, 1, -1]))
}

pub(super) fn round_or_landmark(chooser: &mut Chooser, ints: &Ints) -> Option<i128> {
    match ints.notation().cycles().filter(|_| !chooser.rng.one_in(4)) {
        Some(cycles) => cycles.landmark(ints, chooser.rng),
        None => round(chooser.rng, ints),
    }
}

/// Returns a round number of `ints`, mostly one that is near the given one.
type Rounding = fn(&mut Rng, &Ints, i128) -> Option<i128>;

const ROUNDINGS: Weighted<Rounding> = &[
    (2, power_of_two),
    (1, power_of_ten),
    (1, one_digit),
    (1, trailing_zeros),
    (1, trailing_zero_bits),
    (1, limit_of_a_type),
    (1, quarter_of_the_range),
];

pub(super) fn round(rng: &mut Rng, ints: &Ints) -> Option<i128> {
    let near =
        if rng.one_in(2) { of_any_length(rng, ints) } else { rng.between(ints.min, ints.max) };
    let has_fractions = ints.notation().unit() > 1;
    let rounding =
        if has_fractions && rng.one_in(3) { simple_fraction } else { rng.weighted(ROUNDINGS) };
    let round = rounding(rng, ints, near)?;
    Some(or_neighbour(rng, round))
}

/// Rounds the magnitude of `near`, taken as at least 1, and restores its sign.
fn by_size(near: i128, round: impl FnOnce(i128) -> Option<i128>) -> Option<i128> {
    Some(round(near.checked_abs()?.max(1))? * if near < 0 { -1 } else { 1 })
}

fn power_of_two(_: &mut Rng, ints: &Ints, near: i128) -> Option<i128> {
    let unit = ints.notation().unit();
    by_size(near, |size| unit.checked_mul(1 << (size / unit).max(1).ilog2()))
}

fn power_of_ten(_: &mut Rng, _: &Ints, near: i128) -> Option<i128> {
    by_size(near, |size| Some(10_i128.pow(size.ilog10())))
}

fn one_digit(_: &mut Rng, _: &Ints, near: i128) -> Option<i128> {
    by_size(near, |size| Some(size - size % 10_i128.pow(size.ilog10())))
}

fn trailing_zeros(rng: &mut Rng, _: &Ints, near: i128) -> Option<i128> {
    by_size(near, |size| {
        let zeros = rng.between(1, size.ilog10().max(1).into());
        Some(size - size % 10_i128.pow(zeros as u32))
    })
}

fn trailing_zero_bits(rng: &mut Rng, _: &Ints, near: i128) -> Option<i128> {
    by_size(near, |size| Some(size - size % (1 << rng.below(size.ilog2() as usize + 1))))
}

fn limit_of_a_type(rng: &mut Rng, ints: &Ints, near: i128) -> Option<i128> {
    let fitting = BITS_OF_TYPES.partition_point(|bits| ints.max >> (bits - 1) > 0);
    by_size(near, |_| Some((1 << rng.choose(&BITS_OF_TYPES[..fitting])?) - rng.between(0, 1)))
}

fn quarter_of_the_range(rng: &mut Rng, ints: &Ints, _: i128) -> Option<i128> {
    let quarter = (ints.max.abs_diff(ints.min) / 4) as i128;
    Some(ints.min.wrapping_add(quarter.wrapping_mul(rng.between(1, 3))))
}

fn simple_fraction(rng: &mut Rng, ints: &Ints, near: i128) -> Option<i128> {
    let unit = ints.notation().unit();
    by_size(near, |size| Some(size - size % unit + unit / 4 * rng.pick(&[0, 0, 1, 2, 2, 3])))
}

type HintUse = fn(&mut Chooser, &Ints) -> Option<i128>;

const USES_OF_A_HINT: Weighted<HintUse> = &[(1, multiple_of_a_hint), (7, hint_itself)];

/// Draws a value that is made from a hint, or its neighbour.
pub(super) fn hinted(chooser: &mut Chooser, ints: &Ints) -> Option<i128> {
    let hint = ints.notation().hinted(ints, &mut chooser.hints());
    let hint = hint.or_else(|| chooser.rng.weighted(USES_OF_A_HINT)(chooser, ints))?;
    Some(or_neighbour(chooser.rng, hint))
}

fn hint_itself(chooser: &mut Chooser, ints: &Ints) -> Option<i128> {
    chooser.hints().int_between(ints.min, ints.max)
}

/// A hint is often a divisor, or one factor of a limit.
fn multiple_of_a_hint(chooser: &mut Chooser, ints: &Ints) -> Option<i128> {
    if ints.max <= NARROW as i128 {
        return hint_itself(chooser, ints);
    }
    let factor = chooser.hints().int_between(2, ints.max / 2)?;
    let other = chooser.hints().int_between(2, ints.max / factor);
    let other = other.filter(|_| chooser.rng.one_in(3));
    let any = |rng| of_any_length(rng, &Ints::between(1, ints.max / factor));
    Some(factor * other.unwrap_or_else(|| any(chooser.rng)))
}

/// Returns the candidate at index `rank`. The order is each hint in range, then each plus one, each
/// minus one, and then the limits of the narrower types.
pub(super) fn ranked(hints: &Hints, ints: &Ints, rank: usize) -> Option<i128> {
    /// The limits of types and the notable dates take no more ranks than this.
    const MAX_RANKS_WITHOUT_HINTS: usize = 45;
    let hinted = 2 * hints.ints.len() + hints.floats.len() + hints.texts.len();
    if rank > MAX_RANKS_WITHOUT_HINTS + 3 * hinted {
        return None;
    }
    let mut fitting = ints.notation().ranked(ints, hints);
    fitting.retain(|int| ints.contains(*int));
    let beside = |apart: i128| fitting.iter().map(move |int| int.saturating_add(apart));
    let bits = BITS_OF_TYPES.into_iter().filter(|_| ints.notation().cycles().is_none());
    let limits = bits.map(|bits| 1_i128 << bits).flat_map(|it| [it, it - 1, -it, -it - 1]);
    let all = [0, 1, -1].into_iter().flat_map(beside).chain(limits);
    all.filter(|int| ints.contains(*int)).nth(rank)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::super::chooser::draws;
    use super::*;
    use crate::sample::testing::ints_of;

    fn drawn(leaning: HintUse) -> Vec<i128> {
        let all = draws(|chooser| leaning(chooser, &Ints::between(-1_000, 1_000_000)));
        BTreeSet::from_iter(all).into_iter().collect()
    }

    fn rounded(rounding: Rounding, header: &str, near: i128) -> Vec<i128> {
        let ints = ints_of(header);
        BTreeSet::from_iter(draws(|it| rounding(it.rng, &ints, near))).into_iter().collect()
    }

    #[test]
    fn each_leaning_draws_what_it_names() {
        let edges = [-1_000, -999, -998, -2, -1, 0, 1, 2, 999_998, 999_999, 1_000_000];
        assert_eq!(drawn(edge), edges);
        let specials =
            [-1_000, -999, -500, -1, 0, 1, 2, 1_001, 500_000, 500_001, 999_999, 1_000_000];
        assert_eq!(drawn(special), specials);
        let digits = drawn(any_size).into_iter().map(|int| int.abs().to_string().len());
        assert_eq!(BTreeSet::from_iter(digits), (1..=6).collect());
        let after_fifty = |chooser: &mut Chooser, ints: &Ints| {
            chooser.last_int = Some(50);
            near_the_last(chooser, ints)
        };
        assert_eq!(drawn(after_fifty), [48, 49, 50, 51, 52]);
        assert_eq!(drawn(hint_itself), [40, 700]);
        let multiples = drawn(multiple_of_a_hint);
        assert!(multiples.contains(&28_000) && multiples.iter().all(|int| int % 20 == 0));
    }

    #[test]
    fn each_rounding_draws_what_it_names() {
        assert_eq!(rounded(power_of_two, "i16", -4_321), [-4_096]);
        assert_eq!(rounded(power_of_ten, "i16", 4_321), [1_000]);
        assert_eq!(rounded(one_digit, "i16", 4_321), [4_000]);
        assert_eq!(rounded(trailing_zeros, "i16", 4_321), [4_000, 4_300, 4_320]);
        assert_eq!(rounded(trailing_zero_bits, "i16", 0b1011), [0b1000, 0b1010, 0b1011]);
        assert_eq!(rounded(limit_of_a_type, "0..=300", 1), [127, 128, 255, 256]);
        assert_eq!(rounded(quarter_of_the_range, "0..=400", 1), [100, 200, 300]);
        assert_eq!(rounded(simple_fraction, "decimal(0..=9.99)", 317), [300, 325, 350, 375]);
    }

    #[test]
    fn ranks_go_through_the_hints_and_then_the_limits() {
        let hints = Hints::new(vec![40, 700], Vec::new(), Vec::new());
        let all = (0..).map_while(|rank| ranked(&hints, &Ints::between(0, 255), rank));
        assert_eq!(Vec::from_iter(all), [40, 41, 39, 128, 127, 255]);
    }
}
