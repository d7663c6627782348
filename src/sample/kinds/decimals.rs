//! Exact decimals, such as money: `decimal(0.01..=999.99)`.

use super::{Function, Kind};
use crate::sample::domain::{Domain, Ints, Notation, Plain, Spelling, decimal_parts, scaled};
use crate::sample::header::{Builder, Building, Call, Range};
use crate::sample::hints::{HintPicker, Hints};

pub(super) const KIND: Kind =
    Kind { names: &[], functions: &[Function::new("decimal", "decimal(0.01..=999.99)", decimal)] };

/// Fixed-point types, such as that of `rust_decimal`, hold this much exactly.
const MAX_PLACES: u32 = 28;
const MAX_STEPS: i128 = (1 << 96) - 1;

fn decimal(builder: &mut Builder, call: &Call) -> Building {
    let range = Range::read(call.word()?, &mut builder.slots)?;
    Ok(of_range(&range, builder.quotes_decimals)?)
}

/// Returns the number of places of `ints`, if those are decimals.
pub(super) fn places(ints: &Ints) -> Option<u32> {
    ints.notation_of::<Decimal>().map(|decimal| decimal.places)
}

/// Builds the decimals with as many places as the bounds of `range` have.
pub(super) fn of_range(range: &Range, is_quoted: bool) -> Result<Domain, String> {
    let inexact = |typed: &str| {
        format!(
            "the bound `{typed}` is not a decimal of at most {MAX_PLACES} digits, so its values \
             could not be exact"
        )
    };
    let mut places = range.int_columns().filter_map(places).max().unwrap_or(0);
    for typed in range.typed().chain(range.distances()) {
        let parts = decimal_parts(typed).filter(|(_, places)| *places <= MAX_PLACES);
        places = places.max(parts.ok_or_else(|| inexact(typed))?.1);
    }
    let decimal = Decimal { places, is_quoted };
    let is_exact = |(steps, _)| (-MAX_STEPS..=MAX_STEPS).contains(&steps);
    if let Some(typed) = range.typed().find(|typed| !decimal.span(typed).is_some_and(is_exact)) {
        return Err(inexact(typed));
    }
    range.counted(Spelling::counted(decimal)).map(Domain::Int)
}

/// A count of the last decimal place.
#[derive(Debug, PartialEq)]
struct Decimal {
    places: u32,
    /// In JSON, only a string keeps a decimal exact.
    is_quoted: bool,
}

impl Decimal {
    fn of_float(&self, float: f64) -> Option<i128> {
        Some(self.span(&float.to_string())?.0)
    }
}

impl Notation for Decimal {
    fn write(&self, int: i128, text: &mut String) {
        if self.places == 0 {
            return Plain.write(int, text);
        }
        let sign = if int < 0 { "-" } else { "" };
        let (whole, fraction) = ((int / self.unit()).abs(), (int % self.unit()).abs());
        text.push_str(&format!("{sign}{whole}.{fraction:0places$}", places = self.places as usize));
    }

    fn span(&self, text: &str) -> Option<(i128, i128)> {
        scaled(text, self.places)
    }

    fn description(&self) -> &'static str {
        "a decimal"
    }

    fn widest(&self) -> [i128; 2] {
        [-MAX_STEPS, MAX_STEPS]
    }

    fn is_json(&self) -> bool {
        !self.is_quoted
    }

    fn is_inherited(&self) -> bool {
        self.places > 0
    }

    fn unit(&self) -> i128 {
        10_i128.pow(self.places)
    }

    fn distance(&self, text: &str) -> Option<i128> {
        Some(self.span(text)?.0)
    }

    /// The source may name an amount as a float, as a whole number, or as a count of cents.
    fn hinted(&self, ints: &Ints, hints: &mut HintPicker) -> Option<i128> {
        let unit = self.unit();
        if hints.rng.one_in(4) {
            None
        } else if hints.rng.one_in(2) {
            self.of_float(hints.float()?)
        } else {
            Some(unit * hints.int_between(ints.min / unit, ints.max / unit)?)
        }
    }

    fn ranked(&self, ints: &Ints, hints: &Hints) -> Vec<i128> {
        let floats = hints.floats.iter().filter_map(|float| self.of_float(*float));
        let whole = Plain.ranked(ints, hints).into_iter();
        floats.chain(whole.flat_map(|int| [int.saturating_mul(self.unit()), int])).collect()
    }
}
