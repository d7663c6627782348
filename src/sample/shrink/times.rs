//! A pass for dates and times. Bisection misses failures that come round with the calendar.

use super::Shrinker;
use crate::sample::domain::calendar::{DAY, date_of, day_of};
use crate::sample::domain::{Spelling, Value};

/// Weekdays and leap years repeat after this many.
const YEARS: i32 = 28;
const MONTHS: i32 = 24;
const DAYS: i128 = 31;

/// Tries the same day and time in an earlier year, month or day, and then each earlier field.
pub(super) fn earlier_times(shrinker: &mut Shrinker) {
    for node in shrinker.int_nodes().iter().filter(|(_, ints)| ints.spelling.is_time()) {
        let Some(int) = shrinker.int(node) else { continue };
        let seconds_of_a_step = if int.ints.spelling == Spelling::Date { DAY } else { 1 };
        let (origin, now) = (int.ints.origin * seconds_of_a_step, int.value * seconds_of_a_step);
        let mut candidates = like(now, origin);
        candidates.retain(|second| (origin..now).contains(second));
        candidates.sort_unstable();
        for second in candidates {
            let earlier = Value::Int(second / seconds_of_a_step);
            if !shrinker.may_search(u64::MAX) || shrinker.replace(&[(int.path, earlier)]) {
                break;
            }
        }
    }
}

/// The seconds that differ from `now` in one field, or lie soon after `origin` at its time of day.
fn like(now: i128, origin: i128) -> Vec<i128> {
    let (today, time) = (now.div_euclid(DAY), now.rem_euclid(DAY));
    let (year, month, day) = date_of(today);
    let first_day = origin.div_euclid(DAY);
    let (first_year, first_month, _) = date_of(first_day);
    let in_month = |months: i32| day_of(months / 12, (months % 12 + 1) as u8, day);
    let first_months = first_year * 12 + i32::from(first_month) - 1;
    let mut days: Vec<_> = (first_day..=first_day + DAYS).collect();
    days.extend((first_months..=first_months + MONTHS).filter_map(in_month));
    days.extend((first_year..=first_year + YEARS).filter_map(|year| day_of(year, month, day)));
    days.extend((1..month).filter_map(|month| day_of(year, month, day)));
    days.extend((1..day).filter_map(|day| day_of(year, month, day)));
    let mut seconds: Vec<_> = days.into_iter().map(|day| day * DAY + time).collect();
    for (unit, field) in [(3600, time / 3600), (60, time / 60 % 60), (1, time % 60)] {
        seconds.extend((1..=field).map(|less| now - less * unit));
    }
    seconds
}
