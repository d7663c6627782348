//! Instants as a clock that is ahead of UTC or behind it shows them: `datetime(..., offsets=true)`.
//!
//! The bounds of the range hold for the instant, whatever its offset.

use super::calendar::{self, DAY, FIRST_DAY, LAST_DAY};
use crate::sample::domain::{Domain, Field, Form, Ints, Layout, Reader, Value, Writer};

/// Every offset in use is a whole number of quarters of an hour, from -12:00 to +14:00.
const QUARTER: i128 = 15 * 60;
const QUARTERS: (i128, i128) = (-48, 56);

/// The row holds the instant, and the offset in quarters of an hour.
static WITH_OFFSET: Layout = Layout { name: "offsets", is_json: false, write, read };

pub(super) fn with_offsets(instants: Domain) -> Domain {
    let offsets = Domain::Int(Ints::between(QUARTERS.0, QUARTERS.1));
    Domain::sequence(Form::Laid(&WITH_OFFSET), [instants, offsets])
}

/// Returns the instants of `domain`, if it gives them with offsets.
pub(in crate::sample) fn instant_of(domain: &Domain) -> Option<&Domain> {
    match domain {
        Domain::Variant(it) if it.form == Form::Laid(&WITH_OFFSET) => Some(&it.rows[0][0].domain),
        _ => None,
    }
}

fn write(writer: &mut Writer, _: &[Field], values: &[Value]) {
    let &[Value::Int(instant), Value::Int(quarters)] = values else { return };
    let local = instant + quarters * QUARTER;
    // In the first and the last hours of the calendar, some clocks show a year that has no text.
    if quarters == 0 || !(FIRST_DAY..=LAST_DAY).contains(&local.div_euclid(DAY)) {
        return writer.push(&calendar::instant_text(instant));
    }
    let sign = if quarters < 0 { '-' } else { '+' };
    let (hours, minutes) = (quarters.abs() / 4, quarters.abs() % 4 * 15);
    writer.push(calendar::instant_text(local).trim_end_matches('Z'));
    writer.push(&format!("{sign}{hours:02}:{minutes:02}"));
}

fn read(reader: &mut Reader, fields: &[Field], text: &str) -> Option<Vec<Value>> {
    let zone = text.get("2024-02-29T12:00:00".len()..)?;
    let offset = calendar::offset(zone).filter(|offset| offset % QUARTER == 0)?;
    Some(vec![reader.text(&fields[0].domain, text)?, Value::Int(offset / QUARTER)])
}
