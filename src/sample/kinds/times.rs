//! Times of day, in whole seconds: `time(09:00..=17:00)`.

use super::calendar::{self, DAY};
use super::{Function, Kind};
use crate::sample::domain::{Cycles, Domain, Ints, Notation, Spelling};
use crate::sample::header::{Builder, Building, Call, Range};
use crate::sample::hints::{HintPicker, Hints};
use crate::sample::rng::Rng;

pub(super) const KIND: Kind =
    Kind { names: &[], functions: &[Function::new("time", "time(09:00..=17:00)", time)] };

const MINUTE: i128 = 60;
const HOUR: i128 = 60 * MINUTE;

fn time(builder: &mut Builder, call: &Call) -> Building {
    let range = Range::read(call.word()?, &mut builder.slots)?;
    Ok(Domain::Int(range.counted(Spelling::counted(Clock))?))
}

/// A count of seconds since midnight.
#[derive(Debug, PartialEq)]
struct Clock;

impl Notation for Clock {
    fn write(&self, int: i128, text: &mut String) {
        text.push_str(&calendar::time_text(int));
    }

    fn span(&self, text: &str) -> Option<(i128, i128)> {
        calendar::time_of_day(text).map(|time| (time, time))
    }

    fn description(&self) -> &'static str {
        "a time of day, such as 09:30 or 23:59:59"
    }

    fn widest(&self) -> [i128; 2] {
        [0, DAY - 1]
    }

    fn unit(&self) -> i128 {
        MINUTE
    }

    /// The source may name a time, an hour, or a count of minutes.
    fn hinted(&self, ints: &Ints, hints: &mut HintPicker) -> Option<i128> {
        let typed = hints.text().and_then(calendar::time_of_day);
        let unit = hints.rng.pick(&[HOUR, HOUR, MINUTE]);
        typed.or_else(|| Some(unit * hints.int_between(ints.min / unit, ints.max / unit)?))
    }

    /// These are the times in the source, the hours that it names, and noon.
    fn ranked(&self, _: &Ints, hints: &Hints) -> Vec<i128> {
        let hours = hints.ints.iter().filter(|hour| (0..24).contains(*hour)).chain(&[12]);
        let typed = hints.texts.iter().filter_map(|text| calendar::time_of_day(text));
        typed.chain(hours.map(|hour| hour * HOUR)).collect()
    }

    fn cycles(&self) -> Option<&dyn Cycles> {
        Some(self)
    }
}

impl Cycles for Clock {
    /// Draws a full hour, quarter or minute, or the second before or after it.
    fn landmark(&self, ints: &Ints, rng: &mut Rng) -> Option<i128> {
        let (any, period) = (rng.between(ints.min, ints.max), self.period(rng));
        Some(any - any % period + rng.pick(&[0, 0, 0, -1, 1]))
    }

    fn period(&self, rng: &mut Rng) -> i128 {
        rng.pick(&[HOUR, HOUR, HOUR, 30 * MINUTE, 15 * MINUTE, MINUTE])
    }

    fn lookalikes(&self, int: i128, _: i128) -> Vec<i128> {
        calendar::with_a_lower_field(int).collect()
    }
}
