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
    let [year, month, day] = numbers(date, '-', 4)?;
    let midnight = day_of(year.into(), month as u8, day as u8)? * DAY;
    if time.is_empty() {
        return Some((midnight, midnight + DAY - 1));
    }
    let (time, zone) = time.strip_prefix('T')?.split_at_checked(8)?;
    let moment = midnight + time_of_day(time)? - offset(zone)?;
    Some((moment, moment))
}

/// Reads `09:30` or `09:30:15` as seconds since midnight.
pub(super) fn time_of_day(text: &str) -> Option<i128> {
    let to_the_minute = || numbers(text, ':', 2).map(|[hour, minute]| [hour, minute, 0]);
    let [hour, minute, second] = numbers(text, ':', 2).or_else(to_the_minute)?.map(i128::from);
    (hour < 24 && minute < 60 && second < 60).then_some(hour * 3600 + minute * 60 + second)
}

/// Reads `Z` or `-05:30` as the seconds by which a clock is ahead of UTC.
pub(super) fn offset(zone: &str) -> Option<i128> {
    match zone.split_at_checked(1)? {
        ("Z", "") => Some(0),
        ("+", time) => time_of_day(time),
        ("-", time) => time_of_day(time).map(|behind| -behind),
        _ => None,
    }
}

/// Reads `N` numbers, of which each but the first has two digits.
fn numbers<const N: usize>(text: &str, separator: char, first_width: usize) -> Option<[u16; N]> {
    let number = |(index, part): (usize, &str)| {
        let width = if index == 0 { first_width } else { 2 };
        let is_number = part.len() == width && part.bytes().all(|it| it.is_ascii_digit());
        is_number.then(|| part.parse().ok())?
    };
    text.split(separator).enumerate().map(number).collect::<Option<Vec<_>>>()?.try_into().ok()
}
