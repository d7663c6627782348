//! `LOW..=HIGH`: of integers, floats, decimals, dates and lengths. An end may be another column.

use std::sync::Arc;

use super::{Builder, Precision, column_name};
use crate::sample::builtin;
use crate::sample::domain::calendar::{DAY, FIRST_DAY, LAST_DAY};
use crate::sample::domain::{
    Bound, Bounds, Domain, Floats, Ints, ListForm, Lists, Spelling, decimal_parts,
};

/// What fixed-point types, such as `rust_decimal`'s, hold exactly.
const MOST_PLACES: u32 = 28;
const GREATEST_DECIMAL: i128 = (1 << 96) - 1;
/// The most that a length can be whose column has no greatest value that we know.
const UNKNOWN_LENGTH: i128 = 1_000;

enum End {
    /// With its constant looked up, and without its underscores.
    Typed(String),
    /// With the numbers that the column holds, if they are known.
    Column(usize, Option<Domain>),
}

pub(super) struct Range<'a> {
    text: &'a str,
    ends: [End; 2],
    is_inclusive: bool,
}

impl Builder<'_> {
    /// A lone value is the range of just that value.
    pub(super) fn range<'t>(&mut self, text: &'t str) -> Result<Range<'t>, String> {
        if text.contains("...") {
            return Err(format!("`{text}` has three dots; write `{}`", text.replace("...", "..=")));
        }
        let (start, end) = text.split_once("..").unwrap_or((text, text));
        let is_inclusive = end.starts_with('=') || !text.contains("..");
        let mut read = |typed: &str| match column_name(typed.trim()) {
            Some(name) => {
                let slot = self.refer_to(name)?;
                Ok(End::Column(slot, self.numbers_of(&self.slots[slot].domain)))
            }
            None if typed.trim().is_empty() => Err(format!("the range `{text}` needs two bounds")),
            None if typed.contains('<') => Err(format!(
                "a bound is a value or one `<column>`, so `{}` cannot be one",
                typed.trim()
            )),
            None => Ok(End::Typed(constant(typed.trim()))),
        };
        Ok(Range { text, ends: [read(start)?, read(end.trim_start_matches('='))?], is_inclusive })
    }

    fn numbers_of(&self, domain: &Domain) -> Option<Domain> {
        match domain {
            Domain::Int(ints) if ints.is_number() => Some(domain.clone()),
            Domain::Int(Ints { spelling: Spelling::Words { words, .. }, .. }) => {
                let numbers: Vec<_> =
                    words.iter().map(|it| it.parse().ok()).collect::<Option<_>>()?;
                Some(Domain::Int(Ints::between(*numbers.iter().min()?, *numbers.iter().max()?)))
            }
            Domain::Float(_) => Some(domain.clone()),
            Domain::Copy(source) => match &self.slots[source.slot].domain {
                Domain::List(lists) if source.is_element => self.numbers_of(&lists.item),
                copied => self.numbers_of(copied).filter(|_| !source.is_element),
            },
            _ => None,
        }
    }

    /// A range outside `decimal` or `date` is of the kind that its bounds are.
    pub(super) fn bare_range(&mut self, text: &str) -> Result<Domain, String> {
        let range = self.range(text)?;
        let is_float = |typed: &str| typed.contains(['.', 'e']) && typed.parse::<f64>().is_ok();
        match range.inherited() {
            Some(Domain::Int(Ints { spelling: Spelling::Decimal { .. }, .. })) => {
                range.decimal(self.quotes_decimals)
            }
            Some(Domain::Int(Ints { spelling, .. })) if spelling.is_time() => range.time(spelling),
            Some(Domain::Float(_)) => range.floats(self.precision),
            _ if range.typed().any(is_float) => range.floats(self.precision),
            _ if range.typed().any(|typed| Spelling::Date.span(typed).is_some()) => {
                Err(format!("`{text}` is a range of dates; write `date({text})`"))
            }
            _ => range.integers().map(Domain::Int),
        }
    }

    pub(super) fn list(
        &mut self,
        form: ListForm,
        item: Domain,
        len: Option<&str>,
    ) -> Result<Domain, String> {
        let Some(len) = len else { return Ok(Domain::list(form, item, 0, None)) };
        let range = self.range(len)?;
        let Ints { min, max, bounds, .. } = range.integers()?;
        let (min, max) = match &range.ends {
            [End::Column(..), End::Column(_, None)] => (0, UNKNOWN_LENGTH),
            [End::Column(..), _] => (min.max(0), max),
            [_, End::Column(_, None)] => (min, UNKNOWN_LENGTH.max(min)),
            _ => (min, max),
        };
        let length = |bound: i128| match usize::try_from(bound) {
            Err(_) if bound < 0 => Err(format!("{bound} is not a length")),
            length => Ok(length.unwrap_or(usize::MAX)),
        };
        let (min_len, max_len) = (length(min)?, Some(length(max)?));
        Ok(Domain::List(Box::new(Lists { item, min_len, max_len, bounds, form })))
    }
}

impl Range<'_> {
    fn typed(&self) -> impl Iterator<Item = &str> {
        self.ends.iter().filter_map(|end| if let End::Typed(it) = end { Some(&**it) } else { None })
    }

    fn columns(&self) -> impl Iterator<Item = &Domain> {
        self.ends
            .iter()
            .filter_map(|it| if let End::Column(_, it) = it { it.as_ref() } else { None })
    }

    /// A column among its bounds that holds more than whole numbers.
    fn inherited(&self) -> Option<&Domain> {
        self.columns().find(|numbers| match numbers {
            Domain::Int(ints) => ints.spelling.unit() > 1 || ints.spelling.is_time(),
            _ => true,
        })
    }

    fn bounds(&self) -> Option<Arc<Bounds>> {
        let bound = |end: &End, is_inclusive| match end {
            End::Column(slot, _) => Some(Bound { slot: *slot, is_inclusive }),
            End::Typed(_) => None,
        };
        let (low, high) = (bound(&self.ends[0], true), bound(&self.ends[1], self.is_inclusive));
        (low.is_some() || high.is_some()).then(|| Arc::new(Bounds { low, high }))
    }

    fn empty(&self) -> String {
        format!("the range `{}` is empty", self.text)
    }

    /// `widest` bounds a column of which nothing is known. `wanted` says what a bound must be.
    fn counted(&self, spelling: Spelling, widest: [i128; 2], wanted: &str) -> Result<Ints, String> {
        let span = |side: usize| match &self.ends[side] {
            End::Typed(typed) => {
                spelling.span(typed).ok_or_else(|| format!("the bound `{typed}` is not {wanted}"))
            }
            End::Column(_, None) => Ok((widest[side], widest[side])),
            End::Column(_, Some(numbers)) => {
                let extreme = extremes(numbers)[side].clone();
                let span = spelling.span(&extreme);
                let (least, most) = span.ok_or_else(|| {
                    format!("a column in `{}` holds `{extreme}`, which is not {wanted}", self.text)
                })?;
                Ok((least.clamp(widest[0], widest[1]), most.clamp(widest[0], widest[1])))
            }
        };
        let (min, (before, max)) = (span(0)?.0, span(1)?);
        let max = if self.is_inclusive { Some(max) } else { before.checked_sub(1) };
        let max = max.filter(|max| min <= *max).ok_or_else(|| self.empty())?;
        Ok(Ints { bounds: self.bounds(), ..Ints::spelled(spelling, min, max) })
    }

    /// The width of its lower bound, if that has leading zeros.
    fn padding(&self) -> Option<usize> {
        match &self.ends[0] {
            End::Typed(low) => {
                let digits = low.trim_start_matches('-');
                (digits.len() > 1 && digits.starts_with('0')).then_some(digits.len())
            }
            End::Column(_, Some(Domain::Int(Ints { spelling: Spelling::Padded(width), .. }))) => {
                Some(*width)
            }
            End::Column(..) => None,
        }
    }

    fn integers(&self) -> Result<Ints, String> {
        let all_are = |is_one: fn(&str) -> bool| self.typed().all(is_one);
        let is_unsigned =
            |it: &Domain| matches!(it, Domain::Int(Ints { spelling: Spelling::Unsigned, .. }));
        let are_signed = all_are(|typed| typed.parse::<i128>().is_ok());
        let spelling = if are_signed && !self.columns().any(is_unsigned) {
            self.padding().map_or(Spelling::Plain, Spelling::Padded)
        } else if all_are(|typed| typed.parse::<u128>().is_ok()) {
            Spelling::Unsigned
        } else {
            return Err(format!("the range `{}` needs two bounds that fit an i128", self.text));
        };
        self.counted(spelling, [i128::MIN, i128::MAX], "a whole number")
    }

    pub fn decimal(&self, is_quoted: bool) -> Result<Domain, String> {
        let inexact = |typed: &str| {
            format!(
                "the bound `{typed}` is not a decimal of at most {MOST_PLACES} digits, so its \
                 values could not be exact"
            )
        };
        let mut places = 0;
        for typed in self.typed() {
            let parts = decimal_parts(typed).filter(|(_, places)| *places <= MOST_PLACES);
            places = places.max(parts.ok_or_else(|| inexact(typed))?.1);
        }
        for column in self.columns() {
            if let Domain::Int(Ints { spelling: Spelling::Decimal { places: own, .. }, .. }) =
                column
            {
                places = places.max(*own);
            }
        }
        let spelling = Spelling::Decimal { places, is_quoted };
        let widest = [-GREATEST_DECIMAL, GREATEST_DECIMAL];
        let is_exact = |(steps, _)| widest[0] <= steps && steps <= widest[1];
        if let Some(typed) = self.typed().find(|typed| !spelling.span(typed).is_some_and(is_exact))
        {
            return Err(inexact(typed));
        }
        self.counted(spelling, widest, "a decimal").map(Domain::Int)
    }

    pub fn time(&self, spelling: &Spelling) -> Result<Domain, String> {
        let (widest, wanted) = match spelling {
            Spelling::Date => ([FIRST_DAY, LAST_DAY], "a day of the calendar, such as 2024-02-29"),
            _ => (
                [FIRST_DAY * DAY, (LAST_DAY + 1) * DAY - 1],
                "a day of the calendar or a time in UTC, such as 2024-02-29T23:59:59Z",
            ),
        };
        self.counted(spelling.clone(), widest, wanted).map(Domain::Int)
    }

    fn floats(&self, precision: Precision) -> Result<Domain, String> {
        let is_single = precision == Precision::Single;
        let greatest = if is_single { f32::MAX.into() } else { f64::MAX };
        let widest = Floats::between(-greatest, greatest, is_single);
        let end = |side: usize| match &self.ends[side] {
            End::Typed(typed) => {
                let number = typed.parse().map(|number| widest.narrow(number));
                let number = number.ok().filter(|number| number.is_finite());
                number.ok_or_else(|| format!("the bound `{typed}` is not a finite number"))
            }
            End::Column(_, numbers) => {
                let extreme = numbers.as_ref().and_then(|it| extremes(it)[side].parse().ok());
                let extreme = extreme.unwrap_or([-greatest, greatest][side]);
                Ok(widest.narrow(extreme.clamp(-greatest, greatest)))
            }
        };
        let (min, end) = (end(0)?, end(1)?);
        let mut max = if self.is_inclusive { end } else { widest.next(end, false) };
        // The last double below the end would round up to it, if the step reads an `f32`.
        let below_as_single = f64::from((end as f32).next_down());
        let may_round_up = precision == Precision::Unknown && (end as f32).is_normal();
        if may_round_up && !self.is_inclusive && min <= below_as_single {
            max = max.min(below_as_single);
        }
        if min > max {
            return Err(self.empty());
        }
        Ok(Domain::Float(Floats { min, max, bounds: self.bounds(), ..widest }))
    }
}

/// The texts of the least and the greatest value of a range.
fn extremes(numbers: &Domain) -> [String; 2] {
    use crate::sample::domain::Value;
    match numbers {
        Domain::Int(ints) => [ints.min, ints.max].map(|it| numbers.text(&Value::Int(it))),
        Domain::Float(it) => [it.min, it.max].map(|it| numbers.text(&Value::Float(it))),
        _ => Default::default(),
    }
}

/// `-i8::MAX` as `-127`, and `1_000` as `1000`.
fn constant(typed: &str) -> String {
    let (sign, path) = typed.strip_prefix('-').map_or(("", typed), |path| ("-", path));
    let value = path.split_once("::").and_then(|(name, constant)| {
        let numbers = builtin::named(name).filter(|_| name.starts_with(['i', 'u', 'f']))?;
        let [min, max] = extremes(&numbers);
        match (name, constant) {
            (_, "MIN") => Some(min),
            (_, "MAX") => Some(max),
            ("f32", "EPSILON") => Some(format!("{:?}", f32::EPSILON)),
            ("f64", "EPSILON") => Some(format!("{:?}", f64::EPSILON)),
            ("f32", "MIN_POSITIVE") => Some(format!("{:?}", f32::MIN_POSITIVE)),
            ("f64", "MIN_POSITIVE") => Some(format!("{:?}", f64::MIN_POSITIVE)),
            _ => None,
        }
    });
    value.map_or_else(|| typed.replace('_', ""), |value| format!("{sign}{value}").replace("--", ""))
}
