//! Whole numbers: `u8`, `18..=120` and `0000..=9999`.

use super::{Kind, Name};
use crate::sample::domain::{Domain, Ints, Notation, Plain, Spelling};
use crate::sample::header::{End, Range};

macro_rules! whole_type {
    ($type:ident) => {
        Name::of_type::<$type>(stringify!($type), || {
            Domain::Int(Ints::between($type::MIN as i128, $type::MAX as i128))
        })
    };
}

pub(super) const KIND: Kind = Kind {
    names: &[
        whole_type!(i8),
        whole_type!(i16),
        whole_type!(i32),
        whole_type!(i64),
        whole_type!(i128),
        whole_type!(isize),
        whole_type!(u8),
        whole_type!(u16),
        whole_type!(u32),
        whole_type!(u64),
        whole_type!(usize),
        Name::of_type::<u128>("u128", || {
            Domain::Int(Ints::spelled(Spelling::counted(Unsigned), i128::MIN, i128::MAX))
        }),
    ],
    functions: &[],
};

pub(super) fn of_range(range: &Range) -> Result<Ints, String> {
    let has_unsigned_column = range.int_columns().any(|it| it.notation_of::<Unsigned>().is_some());
    let spelling = if !has_unsigned_column && range.typed().all(|it| it.parse::<i128>().is_ok()) {
        padding(&range.ends[0]).map_or(Spelling::Plain, Spelling::counted)
    } else if range.typed().all(|typed| typed.parse::<u128>().is_ok()) {
        Spelling::counted(Unsigned)
    } else {
        return Err(format!("the range `{}` needs two bounds that fit an i128", range.text));
    };
    range.counted(spelling)
}

/// A range is padded to the width of its lower bound, if that has leading zeros.
fn padding(low: &End) -> Option<Padded> {
    match low {
        End::Typed(low) => {
            let digits = low.trim_start_matches('-');
            (digits.len() > 1 && digits.starts_with('0')).then_some(Padded { width: digits.len() })
        }
        End::Column { numbers: Some(Domain::Int(ints)), .. } => ints.notation_of().copied(),
        End::Column { .. } => None,
    }
}

/// An integer with leading zeros.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Padded {
    width: usize,
}

impl Notation for Padded {
    fn write(&self, int: i128, text: &mut String) {
        text.push_str(&format!("{int:0width$}", width = self.width + usize::from(int < 0)));
    }

    fn span(&self, text: &str) -> Option<(i128, i128)> {
        Plain.span(text)
    }

    fn is_inherited(&self) -> bool {
        false
    }

    fn weight(&self) -> usize {
        self.width
    }
}

/// A `u128`, which is counted up from `i128::MIN` so that it fits the integer of a sample.
#[derive(Debug, PartialEq)]
struct Unsigned;

impl Notation for Unsigned {
    fn write(&self, int: i128, text: &mut String) {
        text.push_str(&int.abs_diff(i128::MIN).to_string());
    }

    fn span(&self, text: &str) -> Option<(i128, i128)> {
        let int = i128::MIN.wrapping_add_unsigned(text.parse().ok()?);
        Some((int, int))
    }

    fn is_json(&self) -> bool {
        true
    }

    fn is_inherited(&self) -> bool {
        false
    }

    fn zero(&self) -> i128 {
        i128::MIN
    }
}
