//! Integers, and so decimals and dates: uniform, at an edge, round, or near a hint.

use super::hints::likely;
use super::{Hints, Sampler, Theme, times};
use crate::sample::domain::{Ints, Spelling};

/// A range this narrow is covered quickly without leaning to its edges.
pub(super) const NARROW: u128 = 16;
/// The bits of the narrower types, and of the whole numbers that a float holds.
const LIMITS: [u32; 10] = [7, 8, 15, 16, 24, 31, 32, 53, 63, 64];
/// A bound, the origin, or a number next to that.
const EDGES: usize = 5;
const MOST_COLUMNS_OF_A_CORNER: usize = 3;
/// The turns that limits and landmarks can take.
const TURNS_WITHOUT_HINTS: usize = 45;

impl Sampler<'_> {
    pub(super) fn int(&mut self, ints: &Ints) -> i128 {
        let &Ints { min, max, .. } = ints;
        match (&ints.spelling, self.theme) {
            (Spelling::Char(alphabet), _) => self.char(alphabet).into(),
            (Spelling::Words { .. }, _) => self.in_swarm(max as usize + 1) as i128,
            (Spelling::Pool(_), _) => {
                let most = self.rng.pick(&[0, 3, 3, 11, 11, 59, 59, max]);
                self.rng.between(min, most)
            }
            (_, Theme::Plain) => self.rng.between(min, max),
            (_, Theme::Least) => min,
            (_, Theme::Greatest) => max,
            (Spelling::Plain, Theme::Edges) if self.corner.is_some() => self.next_corner(ints),
            (Spelling::Plain | Spelling::Padded(_), Theme::Literal) => {
                let hint = self.guide.near.int_between(min, max, &mut self.rng);
                hint.unwrap_or_else(|| self.rng.between(min, max))
            }
            _ => {
                let int = match self.leaning_int(ints) {
                    Some(int) if min <= int && int <= max => int,
                    _ => self.rng.between(min, max),
                };
                self.last_int = Some(int);
                int
            }
        }
    }

    /// The sample's theme for most values, and any leaning for the others.
    pub(super) fn leaning(&mut self) -> Theme {
        use Theme::*;
        match self.theme {
            Edges | Round | Hinted | Related if !self.rng.one_in(6) => self.theme,
            Literal => Hinted,
            Ranked if self.rng.one_in(2) => Hinted,
            _ => self.rng.pick(&[Plain, Related, Related, Edges, Edges, Round, Hinted, Mixed]),
        }
    }

    fn leaning_int(&mut self, ints: &Ints) -> Option<i128> {
        let span = ints.max.abs_diff(ints.min);
        if matches!(ints.spelling, Spelling::Unsigned) && ints.min < 0 && self.rng.one_in(2) {
            let unbiased = |int: i128| int.min(-1) - i128::MIN;
            let int = self.leaning_int(&Ints::between(unbiased(ints.min), unbiased(ints.max)))?;
            return int.checked_add(i128::MIN);
        }
        if let Some(turn) = self.turn.take()
            && let Some(int) = ranked(&self.guide.near, ints, turn)
        {
            return Some(int);
        }
        match self.leaning() {
            Theme::Hinted => self.hinted_int(ints),
            _ if span <= NARROW => None,
            Theme::Edges | Theme::Round if ints.spelling.is_time() && !self.rng.one_in(4) => {
                self.landmark(ints)
            }
            Theme::Edges => Some(self.edge(ints)),
            Theme::Round => self.round(ints),
            // Uniform values of a whole type nearly all have the most digits.
            Theme::Related if span >> 31 > 0 || self.rng.one_in(2) => Some(self.of_any_size(ints)),
            Theme::Mixed => self.last_int?.checked_add(self.rng.pick(&[0, 0, 0, 0, 1, -1, 2, -2])),
            _ => None,
        }
    }

    fn edge(&mut self, &Ints { min, max, origin, .. }: &Ints) -> i128 {
        let (edge, inward) = self.rng.pick(&[(origin, 1), (origin, -1), (min, 1), (max, -1)]);
        edge.saturating_add(inward * self.rng.pick(&[0, 0, 0, 1, 1, 2])).clamp(min, max)
    }

    fn next_corner(&mut self, &Ints { min, max, origin, .. }: &Ints) -> i128 {
        let digits = self.corner.unwrap_or(0);
        self.corner = Some(digits / EDGES);
        let below = if origin > min { origin - 1 } else { max.saturating_sub(1) };
        let edges: [_; EDGES] = [origin, max, min, below, origin.saturating_add(1)];
        edges[digits % EDGES].clamp(min, max)
    }

    /// Each number of digits is about as likely, the fewer a little more.
    pub(super) fn of_any_size(&mut self, &Ints { min, max, origin, .. }: &Ints) -> i128 {
        let is_up = origin == min || (origin < max && self.rng.one_in(2));
        let room = origin.abs_diff(if is_up { max } else { min });
        let width = 128 - room.leading_zeros() as usize;
        let width = if width > 32 && self.rng.one_in(2) { 32 } else { width };
        let bits = 1 + self.rng.below(width);
        let distance = self.rng.up_to(room.min(u128::MAX >> (128 - bits))) as i128;
        if is_up { origin.wrapping_add(distance) } else { origin.wrapping_sub(distance) }
    }

    /// Mostly `int` itself; a mistake of one is the next likeliest.
    fn or_neighbour(&mut self, int: i128) -> i128 {
        int.saturating_add(self.rng.pick(&[0, 0, 0, 0, 1, -1]))
    }

    pub(super) fn round(&mut self, ints: &Ints) -> Option<i128> {
        let near = match self.rng.one_in(2) {
            true => self.of_any_size(ints),
            false => self.rng.between(ints.min, ints.max),
        };
        let (size, unit) = (near.checked_abs()?.max(1), ints.spelling.unit());
        let digits = size.ilog10();
        let round = match self.rng.below(if unit > 1 { 12 } else { 8 }) {
            0 | 1 => unit.checked_mul(1 << (size / unit).max(1).ilog2())?,
            2 => 10_i128.pow(digits),
            3 => size - size % 10_i128.pow(digits),
            4 => size - size % 10_i128.pow(self.rng.between(1, digits.max(1).into()) as u32),
            5 => size - size % (1 << self.rng.below(size.ilog2() as usize + 1)),
            6 => {
                let fitting = LIMITS.partition_point(|bits| ints.max >> (bits - 1) > 0);
                (1 << self.rng.choose(&LIMITS[..fitting])?) - self.rng.between(0, 1)
            }
            7 => {
                let quarter = (ints.max.abs_diff(ints.min) / 4) as i128;
                let part = ints.min.wrapping_add(quarter.wrapping_mul(self.rng.between(1, 3)));
                return Some(self.or_neighbour(part));
            }
            _ => size - size % unit + unit / 4 * self.rng.pick(&[0, 0, 1, 2, 2, 3]),
        };
        Some(self.or_neighbour(round * if near < 0 { -1 } else { 1 }))
    }

    pub(super) fn hinted_int(&mut self, ints: &Ints) -> Option<i128> {
        let (&Ints { min, max, .. }, unit) = (ints, ints.spelling.unit());
        let hint = match (&ints.spelling, self.rng.below(8)) {
            (Spelling::Date | Spelling::DateTime, _) => self.hinted_time(ints)?,
            (Spelling::Decimal { .. }, 0..=2) => {
                let float = self.hinted(|hints, rng| likely(&hints.floats, rng).copied());
                ints.spelling.span(&float?.to_string())?.0
            }
            (Spelling::Decimal { .. }, 3..=5) => {
                unit * self.hinted(|hints, rng| hints.int_between(min / unit, max / unit, rng))?
            }
            // A hint is often a divisor, or one factor of a limit.
            (_, 0) if max > NARROW as i128 => {
                let factor = self.hinted(|hints, rng| hints.int_between(2, max / 2, rng))?;
                let other = self.hinted(|hints, rng| hints.int_between(2, max / factor, rng));
                match other.filter(|_| self.rng.one_in(3)) {
                    Some(other) => factor * other,
                    None => factor * self.of_any_size(&Ints::between(1, max / factor)),
                }
            }
            (_, 1) if min < 0 => {
                -self.hinted(|hints, rng| hints.int_between(0, min.saturating_neg(), rng))?
            }
            _ => self.hinted(|hints, rng| hints.int_between(min, max, rng))?,
        };
        Some(self.or_neighbour(hint))
    }
}

/// Which combination of edges a sample has, until the run has had each.
///
/// Some samples' turns go to other themes, so it goes through them twice.
pub(super) fn corner(ordinal: usize, columns: usize) -> Option<usize> {
    let corners =
        (2..=MOST_COLUMNS_OF_A_CORNER).contains(&columns).then(|| EDGES.pow(columns as u32))?;
    // A stride that has no factor in common with their number moves every column from the start.
    (ordinal < 2 * corners).then(|| ordinal * 38 % corners)
}

/// The value for a turn: each hint that fits, then each plus and less one, then the limits.
pub(super) fn ranked(hints: &Hints, ints: &Ints, turn: usize) -> Option<i128> {
    if turn
        > TURNS_WITHOUT_HINTS + 3 * (2 * hints.ints.len() + hints.floats.len() + hints.texts.len())
    {
        return None;
    }
    let (read, unit) = (|text: &str| Some(ints.spelling.span(text)?.0), ints.spelling.unit());
    // Every range leans to 0 and 1 anyway.
    let whole = hints.ints.iter().copied().filter(|int| !matches!(int, 0 | 1));
    let mut fitting: Vec<_> = match ints.spelling {
        Spelling::Date | Spelling::DateTime => {
            hints.texts.iter().filter_map(|it| read(it)).chain(times::landmarks(ints)).collect()
        }
        Spelling::Decimal { .. } => {
            let floats = hints.floats.iter().filter_map(|float| read(&float.to_string()));
            floats.chain(whole.flat_map(|it| [it.saturating_mul(unit), it])).collect()
        }
        _ => whole.collect(),
    };
    fitting.retain(|int| ints.contains(*int));
    let beside = |apart: i128| fitting.iter().map(move |int| int.saturating_add(apart));
    let powers = LIMITS.into_iter().map(|bits| 1_i128 << bits).filter(|_| !ints.spelling.is_time());
    let limits = powers.flat_map(|it| [it, it - 1, -it, -it - 1]);
    let all = [0, 1, -1].into_iter().flat_map(beside).chain(limits);
    all.filter(|int| ints.contains(*int)).nth(turn)
}
