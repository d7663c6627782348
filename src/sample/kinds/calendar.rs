//! Converts between the calendar and counts of days or seconds since the start of 1970 in UTC.

use time::{Date, Month};

pub(super) const DAY: i128 = 24 * 60 * 60;
/// These are 0001-01-01 and 9999-12-31. Every library writes the years between in four digits.
pub(super) const FIRST_DAY: i128 = -719_162;
pub(super) const LAST_DAY: i128 = 2_932_896;
const JULIAN_DAY_OF_1970: i128 = 2_440_588;

/// Returns `None` if the calendar has no such day.
pub(super) fn day_of(year: i32, month: u8, day: u8) -> Option<i128> {
    let date = Date::from_calendar_date(year, Month::try_from(month).ok()?, day).ok()?;
    Some(i128::from(date.to_julian_day()) - JULIAN_DAY_OF_1970).filter(|_| year > 0)
}

pub(super) fn month_end(year: i32, month: u8) -> Option<i128> {
    (28..=31).rev().find_map(|day| day_of(year, month, day))
}

/// Returns the year, the month and the day of the month.
pub(super) fn date_of(day: i128) -> (i32, u8, u8) {
    let julian = day.clamp(FIRST_DAY, LAST_DAY) + JULIAN_DAY_OF_1970;
    let date = Date::from_julian_day(julian as i32).unwrap_or(Date::MIN);
    let (year, month, day) = date.to_calendar_date();
    (year, month.into(), day)
}

pub(super) fn date_text(day: i128) -> String {
    let (year, month, day) = date_of(day);
    format!("{year:04}-{month:02}-{day:02}")
}

pub(super) fn time_text(time: i128) -> String {
    format!("{:02}:{:02}:{:02}", time / 3600, time / 60 % 60, time % 60)
}

pub(super) fn instant_text(second: i128) -> String {
    format!("{}T{}Z", date_text(second.div_euclid(DAY)), time_text(second.rem_euclid(DAY)))
}

/// Returns the times of day that differ from `time` in a lower hour, minute or second alone.
pub(super) fn with_a_lower_field(time: i128) -> impl Iterator<Item = i128> {
    let fields = [(3600, time / 3600), (60, time / 60 % 60), (1, time % 60)];
    fields
        .into_iter()
        .flat_map(move |(unit, field)| (1..=field).map(move |less| time - less * unit))
}

/// Returns the first and the last second that `2024-02-29` or `2024-02-29T12:00:00Z` covers.
pub(super) fn seconds(text: &str) -> Option<(i128, i128)> {
    let (date, time) = text.split_at_checked(10)?;
    let [year, month, day] = three_numbers(date, '-', 4)?;
    let midnight = day_of(year.into(), month as u8, day as u8)? * DAY;
    if time.is_empty() {
        return Some((midnight, midnight + DAY - 1));
    }
    let time = time.strip_prefix('T')?.strip_suffix('Z')?;
    let [hour, minute, second] = three_numbers(time, ':', 2)?.map(i128::from);
    let moment = midnight + hour * 3600 + minute * 60 + second;
    (hour < 24 && minute < 60 && second < 60).then_some((moment, moment))
}

/// Reads three numbers, of which each but the first has two digits.
fn three_numbers(text: &str, separator: char, first_width: usize) -> Option<[u16; 3]> {
    let mut parts = text.split(separator);
    let mut next = |width| {
        let is_number = |it: &&str| it.len() == width && it.bytes().all(|it| it.is_ascii_digit());
        parts.next().filter(is_number)?.parse().ok()
    };
    let numbers = [next(first_width)?, next(2)?, next(2)?];
    parts.next().is_none().then_some(numbers)
}
