//! Days and instants: `date(2020-01-01..=2030-12-31)` and `datetime(...)`.

use super::calendar::{self, DAY, FIRST_DAY, LAST_DAY, date_of, day_of, month_end};
use super::{Function, Kind, offsets};
use crate::sample::domain::{Cycles, Domain, Ints, Notation, Spelling};
use crate::sample::header::{Builder, Building, Call, Range};
use crate::sample::hints::{HintPicker, Hints};
use crate::sample::rng::{Rng, Weighted};

pub(super) const KIND: Kind = Kind {
    names: &[],
    functions: &[
        Function::new("date", "date(2020-01-01..=2030-12-31)", date),
        Function::new("datetime", "datetime(2020-01-01..=2030-12-31)", datetime)
            .with_options(&["offsets"]),
    ],
};

fn date(builder: &mut Builder, call: &Call) -> Building {
    counted_in(Calendar::Days, builder, call)
}

fn datetime(builder: &mut Builder, call: &Call) -> Building {
    let instants = counted_in(Calendar::Seconds, builder, call)?;
    Ok(if call.is_on("offsets")? { offsets::with_offsets(instants) } else { instants })
}

fn counted_in(calendar: Calendar, builder: &mut Builder, call: &Call) -> Building {
    let range = Range::read(call.word()?, &mut builder.slots)?;
    Ok(Domain::Int(range.counted(Spelling::counted(calendar))?))
}

/// A count of days or of seconds since the start of 1970 in UTC.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Calendar {
    Days,
    Seconds,
}

impl Calendar {
    fn day(self, int: i128) -> i128 {
        int.div_euclid(self.unit())
    }
}

impl Notation for Calendar {
    fn write(&self, int: i128, text: &mut String) {
        text.push_str(&match self {
            Self::Days => calendar::date_text(int),
            Self::Seconds => calendar::instant_text(int),
        });
    }

    fn span(&self, text: &str) -> Option<(i128, i128)> {
        let (first, last) = calendar::seconds(text)?;
        Some(match self {
            Self::Days => (first.div_euclid(DAY), first.div_euclid(DAY)),
            Self::Seconds => (first, last),
        })
    }

    fn description(&self) -> &'static str {
        match self {
            Self::Days => "a day of the calendar, such as 2024-02-29",
            Self::Seconds => "a day of the calendar or an instant, such as 2024-02-29T23:59:59Z",
        }
    }

    fn widest(&self) -> [i128; 2] {
        [FIRST_DAY * self.unit(), (LAST_DAY + 1) * self.unit() - 1]
    }

    fn unit(&self) -> i128 {
        if *self == Self::Days { 1 } else { DAY }
    }

    fn origin(&self, min: i128, _: i128) -> i128 {
        min
    }

    /// The source may name a date, a year, or a count of seconds since 1970.
    fn hinted(&self, ints: &Ints, hints: &mut HintPicker) -> Option<i128> {
        let hint = if hints.rng.one_in(3) {
            hints.text().and_then(|text| Some(self.span(text)?.0))
        } else if hints.rng.one_in(2) {
            let [first, last] = [ints.min, ints.max].map(|int| date_of(self.day(int)).0.into());
            let year = hints.int_between(first, last);
            year.and_then(|year| Some(day_of(year as i32, 1, 1)? * self.unit()))
        } else {
            hints.int_between(ints.min, ints.max)
        };
        hint.or_else(|| self.landmark(ints, hints.rng))
    }

    /// These are the dates in the source, then the [`MARKED_DAYS`] of some years in the middle.
    fn ranked(&self, ints: &Ints, hints: &Hints) -> Vec<i128> {
        let (middle, ..) = date_of(self.day(ints.min.midpoint(ints.max)));
        let midnight = |year, (month, day)| {
            Some(day_of(year, month, day)? * self.unit()).filter(|int| ints.contains(*int))
        };
        let after_a_leap_year = |later: i32| {
            let years = [0, 4, -4].map(|leap| middle - middle % 4 + leap + later);
            let in_range = move |day| years.into_iter().find_map(|year| midnight(year, day));
            MARKED_DAYS.into_iter().filter_map(in_range)
        };
        let marked = (0..4).flat_map(after_a_leap_year).take(2 * MARKED_DAYS.len());
        hints.texts.iter().filter_map(|text| Some(self.span(text)?.0)).chain(marked).collect()
    }

    fn cycles(&self) -> Option<&dyn Cycles> {
        Some(self)
    }
}

/// Every run tries these months and days, in a leap year and in the year after.
const MARKED_DAYS: [(u8, u8); 7] = [(2, 29), (12, 31), (1, 31), (2, 28), (1, 1), (3, 1), (3, 31)];

/// Returns a special day near the given year and month.
type Landmark = fn(i32, u8) -> Option<i128>;

const LANDMARKS: Weighted<Landmark> = &[
    (2, month_end),
    (1, year_end),
    (1, end_of_february),
    (1, last_leap_day),
    (1, next_leap_day),
    (1, february_of_the_century),
];

fn year_end(year: i32, _: u8) -> Option<i128> {
    day_of(year, 12, 31)
}

fn end_of_february(year: i32, _: u8) -> Option<i128> {
    month_end(year, 2)
}

fn last_leap_day(year: i32, _: u8) -> Option<i128> {
    day_of(year - year % 4, 2, 29)
}

fn next_leap_day(year: i32, month: u8) -> Option<i128> {
    last_leap_day(year + 4, month)
}

/// Most years that start a century are no leap years, although four divides them.
fn february_of_the_century(year: i32, _: u8) -> Option<i128> {
    month_end(year - year % 100, 2)
}

impl Cycles for Calendar {
    /// Draws one of the [`LANDMARKS`] or a day beside it, mostly at midnight or just before.
    fn landmark(&self, ints: &Ints, rng: &mut Rng) -> Option<i128> {
        let unit = self.unit();
        let any = rng.between(ints.min, ints.max);
        let (year, month, _) = date_of(self.day(any));
        let day = rng.weighted(LANDMARKS)(year, month).filter(|day| ints.contains(day * unit));
        let day = day.unwrap_or(self.day(any)) + rng.pick(&[0, 0, 0, 0, 1, 1, -1]);
        let hour = 3600 * rng.between(0, 23);
        let times = [0, 0, 0, DAY - 1, DAY - 1, 1, DAY / 2, hour, hour + 3599, any.rem_euclid(DAY)];
        Some(day * unit + rng.pick(&times) % unit)
    }

    fn period(&self, rng: &mut Rng) -> i128 {
        rng.pick(&[1, 7, 28, 29, 30, 31, 365, 366]) * self.unit()
    }

    /// These differ from `int` in one field, or lie soon after `origin` at the same time of day.
    fn lookalikes(&self, int: i128, origin: i128) -> Vec<i128> {
        /// Weekdays and leap years repeat after this many years.
        const YEARS: i32 = 28;
        const MONTHS: i32 = 24;
        const DAYS: i128 = 31;
        let (year, month, day) = date_of(self.day(int));
        let first_day = self.day(origin);
        let (first_year, first_month, _) = date_of(first_day);
        let in_month = |months: i32| day_of(months / 12, (months % 12 + 1) as u8, day);
        let first_months = first_year * 12 + i32::from(first_month) - 1;
        let mut days: Vec<_> = (first_day..=first_day + DAYS).collect();
        days.extend((first_months..=first_months + MONTHS).filter_map(in_month));
        days.extend((first_year..=first_year + YEARS).filter_map(|year| day_of(year, month, day)));
        days.extend((1..month).filter_map(|month| day_of(year, month, day)));
        days.extend((1..day).filter_map(|day| day_of(year, month, day)));
        let time = int.rem_euclid(self.unit());
        let on_other_days = days.into_iter().map(|day| day * self.unit() + time);
        on_other_days.chain(calendar::with_a_lower_field(time).map(|it| int - time + it)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_landmark_is_the_day_that_it_names() {
        let day = |landmark: Landmark| calendar::date_text(landmark(1905, 4).unwrap());
        assert_eq!(day(month_end), "1905-04-30");
        assert_eq!(day(year_end), "1905-12-31");
        assert_eq!(day(end_of_february), "1905-02-28");
        assert_eq!(day(last_leap_day), "1904-02-29");
        assert_eq!(day(next_leap_day), "1908-02-29");
        assert_eq!(day(february_of_the_century), "1900-02-28");
    }
}
