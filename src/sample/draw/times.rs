//! Dates and times: those in the source, and the landmarks of the calendar.

use super::Sampler;
use super::hints::likely;
use crate::sample::domain::Ints;
use crate::sample::domain::calendar::{self, DAY};

/// As a month and a day. Each is tried in a leap year and in the year after.
const LANDMARKS: [(u8, u8); 7] = [(2, 29), (12, 31), (1, 31), (2, 28), (1, 1), (3, 1), (3, 31)];

impl Sampler<'_> {
    /// A date in the source, a year in it, or a count of seconds since 1970.
    pub(super) fn hinted_time(&mut self, ints: &Ints) -> Option<i128> {
        let unit = ints.spelling.unit();
        let [first, last] = [ints.min, ints.max].map(|it| calendar::date_of(it.div_euclid(unit)).0);
        let hint = match self.rng.below(3) {
            0 => self.hinted(|hints, rng| Some(ints.spelling.span(likely(&hints.texts, rng)?)?.0)),
            1 => self
                .hinted(|hints, rng| hints.int_between(first.into(), last.into(), rng))
                .and_then(|year| Some(calendar::day_of(year as i32, 1, 1)? * unit)),
            _ => self.hinted(|hints, rng| hints.int_between(ints.min, ints.max, rng)),
        };
        hint.or_else(|| self.landmark(ints))
    }

    /// The end of a month or a year, 29 February, and the days beside them; at midnight or noon.
    pub(super) fn landmark(&mut self, ints: &Ints) -> Option<i128> {
        let unit = ints.spelling.unit();
        let any = self.rng.between(ints.min, ints.max);
        let (year, month, _) = calendar::date_of(any.div_euclid(unit));
        let day = match self.rng.below(8) {
            0 | 1 => calendar::month_end(year, month),
            2 => calendar::day_of(year, 12, 31),
            3 => calendar::month_end(year, 2),
            4 | 5 => [0, 4].into_iter().find_map(|later| {
                let leap_day = calendar::day_of(year - year % 4 + later, 2, 29);
                leap_day.filter(|day| ints.contains(day * unit))
            }),
            // Most of these are no leap years.
            6 => calendar::month_end(year - year % 100, 2).filter(|day| ints.contains(day * unit)),
            _ => None,
        };
        let day = day.unwrap_or(any.div_euclid(unit)) + self.rng.pick(&[0, 0, 0, 0, 1, 1, -1]);
        let hour = 3600 * self.rng.between(0, 23);
        let times = [0, 0, 0, DAY - 1, DAY - 1, 1, DAY / 2, hour, hour + 3599, any.rem_euclid(DAY)];
        Some(day * unit + self.rng.pick(&times) % unit)
    }
}

/// The midnights of the [`LANDMARKS`] of some years in the middle of `ints`, likeliest first.
pub(super) fn landmarks(ints: &Ints) -> Vec<i128> {
    let unit = ints.spelling.unit();
    let (middle, ..) = calendar::date_of(ints.min.midpoint(ints.max).div_euclid(unit));
    let midnight = |year, (month, day)| Some(calendar::day_of(year, month, day)? * unit);
    let in_years = |apart: i32| {
        let years = [0, 4, -4].map(|leap| middle - middle % 4 + leap + apart);
        LANDMARKS.into_iter().filter_map(move |day| {
            years.into_iter().find_map(|year| midnight(year, day).filter(|it| ints.contains(*it)))
        })
    };
    (0..4).flat_map(in_years).take(2 * LANDMARKS.len()).collect()
}
