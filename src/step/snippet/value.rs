//! Tells what kind of value a step holds, and which parameter and Rust type take it.

use super::StepStyle;
use crate::plan::{Case, split_at_commas, unquoted};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ValueKind {
    Integer,
    /// An integer that may not fit an `i64`.
    LargeInteger,
    Decimal,
    Float,
    Date,
    DateTime,
    Bool,
    /// Any other text without spaces.
    Word,
    /// Text between quotes.
    Quoted,
    AnyText,
}

/// The crates for dates and decimals that the package under test depends on.
///
/// Pasted code can name no others, so without them a date is a `String` and a decimal an `f64`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct ValueCrates {
    chrono: bool,
    jiff: bool,
    rust_decimal: bool,
    bigdecimal: bool,
}

impl ValueCrates {
    pub fn among(is_dependency: impl Fn(&str) -> bool) -> Self {
        Self {
            chrono: is_dependency("chrono"),
            jiff: is_dependency("jiff"),
            rust_decimal: is_dependency("rust_decimal"),
            bigdecimal: is_dependency("bigdecimal"),
        }
    }
}

impl ValueKind {
    /// Returns the kind of a value that is typed in a step, with any quotes around it.
    pub fn of_typed(text: &str) -> Self {
        if text.starts_with(['"', '\'']) { Self::Quoted } else { Self::of_cell(text) }
    }

    fn of_cell(text: &str) -> Self {
        let shape: String =
            text.chars().map(|c| if c.is_ascii_digit() { '9' } else { c }).collect();
        let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte == b'9');
        let unsigned = shape.strip_prefix('-').unwrap_or(&shape);
        let has_offset =
            shape.ends_with('Z') || shape.ends_with("+99:99") || shape.ends_with("-99:99");
        if is_digits(unsigned) && text.parse::<i64>().is_ok() {
            Self::Integer
        } else if is_digits(unsigned) && text.parse::<i128>().is_ok() {
            Self::LargeInteger
        } else if unsigned.split_once('.').is_some_and(|(a, b)| is_digits(a) && is_digits(b)) {
            Self::Decimal
        } else if shape == "9999-99-99" {
            Self::Date
        } else if text.is_empty() || text.contains(char::is_whitespace) {
            Self::AnyText
        } else if shape.starts_with("9999-99-99T99:99:99") && has_offset {
            Self::DateTime
        } else if text.parse::<bool>().is_ok() {
            Self::Bool
        } else {
            Self::Word
        }
    }

    /// Goes by the row's cell, the column's generator, or a cell of another Examples block.
    pub fn of_column(case: &Case, column: usize) -> Self {
        if let Some(row) = case.row() {
            return Self::of_cell(&row.cells[column]);
        }
        if let Some(generator) = generator(case, column) {
            return Self::of_generator(generator);
        }
        let typed = case.scenario().examples.iter().find_map(|block| {
            let [header, row, ..] = &block.table[..] else { return None };
            let index = header.cells.iter().position(|name| *name == case.columns[column])?;
            Some(Self::of_cell(&row.cells[index]))
        });
        // The argument's type chooses the generator, so it has to be a type that has one.
        match typed {
            None => Self::Integer,
            Some(Self::Decimal) => Self::Float,
            Some(Self::Date | Self::DateTime) => Self::Word,
            Some(kind) => kind,
        }
    }

    /// Any generator whose kind its first word does not tell gets a parameter that takes all.
    fn of_generator(generator: &str) -> Self {
        let word = generator.split('(').next().unwrap_or_default().trim();
        match word {
            "decimal" => Self::Decimal,
            "date" => Self::Date,
            "datetime" => Self::DateTime,
            "bool" => Self::Bool,
            "f32" | "f64" | "any_f32" | "any_f64" => Self::Float,
            "i8" | "i16" | "i32" | "i64" | "isize" | "u8" | "u16" | "u32" => Self::Integer,
            "u64" | "usize" | "i128" => Self::LargeInteger,
            "one_of" => {
                words(generator).map(Self::of_cell).reduce(Self::or).unwrap_or(Self::AnyText)
            }
            _ => word.split_once("..").map_or(Self::AnyText, Self::of_range),
        }
    }

    fn of_range((low, high): (&str, &str)) -> Self {
        let of_bound = |bound: &str| match bound.trim_start_matches('=').trim() {
            // Another column's value is of the same kind as the other bound.
            bound if bound.is_empty() || bound.starts_with('<') => None,
            bound => Some(match bound.split_once("::") {
                Some((number_type, _)) => Self::of_generator(number_type.trim_start_matches('-')),
                None => Self::of_cell(&bound.replace('_', "")),
            }),
        };
        match [low, high].into_iter().filter_map(of_bound).reduce(Self::or) {
            Some(kind @ (Self::Integer | Self::LargeInteger)) => kind,
            Some(Self::Decimal | Self::Float) => Self::Float,
            _ => Self::AnyText,
        }
    }

    /// Returns the narrowest kind that takes the values of both.
    pub fn or(self, other: Self) -> Self {
        const NUMBERS: [ValueKind; 4] =
            [ValueKind::Integer, ValueKind::LargeInteger, ValueKind::Decimal, ValueKind::Float];
        let width = |kind| NUMBERS.iter().position(|number| *number == kind);
        let may_have_spaces = |kind| matches!(kind, Self::Quoted | Self::AnyText);
        match (width(self), width(other)) {
            _ if self == other => self,
            (Some(a), Some(b)) => NUMBERS[a.max(b)],
            _ if may_have_spaces(self) || may_have_spaces(other) => Self::AnyText,
            _ => Self::Word,
        }
    }

    pub fn parameter(self, style: StepStyle, crates: ValueCrates) -> &'static str {
        let is_native = style != StepStyle::CucumberRs;
        match self {
            Self::Integer | Self::LargeInteger => "{int}",
            Self::Decimal if is_native && (crates.rust_decimal || crates.bigdecimal) => {
                "{bigdecimal}"
            }
            Self::Decimal | Self::Float => "{float}",
            Self::Bool if is_native => "{bool}",
            Self::Date | Self::DateTime | Self::Bool | Self::Word => "{word}",
            Self::Quoted => "{string}",
            Self::AnyText => "{}",
        }
    }

    pub fn rust_type(self, crates: ValueCrates) -> &'static str {
        match self {
            Self::Integer => "i64",
            Self::LargeInteger => "i128",
            Self::Decimal if crates.rust_decimal => "rust_decimal::Decimal",
            Self::Decimal if crates.bigdecimal => "bigdecimal::BigDecimal",
            Self::Decimal | Self::Float => "f64",
            Self::Date if crates.chrono => "chrono::NaiveDate",
            Self::Date if crates.jiff => "jiff::civil::Date",
            Self::DateTime if crates.chrono => "chrono::DateTime<chrono::FixedOffset>",
            Self::DateTime if crates.jiff => "jiff::Timestamp",
            Self::Bool => "bool",
            Self::Date | Self::DateTime | Self::Word | Self::Quoted | Self::AnyText => "String",
        }
    }

    /// Returns the name of an argument that no column names.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Integer | Self::LargeInteger | Self::Float => "number",
            Self::Decimal => "decimal",
            Self::Date => "date",
            Self::DateTime => "time",
            Self::Bool | Self::Word => "value",
            Self::Quoted | Self::AnyText => "text",
        }
    }
}

/// Returns what the header of a property states after the column's name.
fn generator(case: &Case, column: usize) -> Option<&str> {
    let header = case.examples()?.table.first()?;
    Some(header.cells.get(column)?.split_once(':')?.1.trim())
}

/// Returns the first word of the column's generator, if that is a `one_of`.
pub(super) fn first_word(case: &Case, column: usize) -> Option<String> {
    words(generator(case, column)?).next().map(String::from)
}

fn words(generator: &str) -> impl Iterator<Item = &str> {
    let inside = generator.strip_prefix("one_of(").and_then(|rest| rest.strip_suffix(')'));
    let words = split_at_commas(inside.unwrap_or_default()).map(str::trim);
    words.map(|word| unquoted(word).unwrap_or(word))
}
