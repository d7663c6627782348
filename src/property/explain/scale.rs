//! Numbers the values of a column, so that one search serves integers, dates, decimals and floats.

use crate::sample::{Floats, Ints, Part, Sample};

pub(super) struct Scale<'a> {
    /// The positions of the column's first and last value.
    pub min: i128,
    pub max: i128,
    /// This says whether the order is meaningful to a reader. It is false for words.
    pub is_ordered: bool,
    column: Column<'a>,
}

enum Column<'a> {
    Int(Part<'a, Ints>),
    Float(Part<'a, Floats>),
}

impl<'a> Scale<'a> {
    /// Returns `None` for a column whose values cannot be numbered, such as text.
    pub fn of(part: &Part<'a>) -> Option<Self> {
        if let Some(int) = part.clone().into_int() {
            let Ints { min, max, .. } = *int.domain;
            return Some(Self {
                min,
                max,
                is_ordered: int.domain.is_number(),
                column: Column::Int(int),
            });
        }
        let float = part.clone().into_float()?;
        let [min, max] = [float.domain.min, float.domain.max].map(position_of);
        Some(Self { min, max, is_ordered: true, column: Column::Float(float) })
    }

    pub fn position(&self, sample: &Sample) -> Option<i128> {
        match &self.column {
            Column::Int(int) => int.get(sample),
            Column::Float(float) => float.get(sample).map(position_of),
        }
    }

    pub fn set(&self, sample: &mut Sample, position: i128) -> Option<()> {
        match &self.column {
            Column::Int(int) => int.set(sample, position),
            Column::Float(float) => {
                let magnitude = f64::from_bits(position.unsigned_abs().try_into().ok()?);
                float.set(sample, if position < 0 { -magnitude } else { magnitude })
            }
        }
    }
}

/// The bits of a positive float rise with its value.
fn position_of(float: f64) -> i128 {
    let magnitude = i128::from(float.abs().to_bits());
    if float < 0.0 { -magnitude } else { magnitude }
}
