//! Reads `LOW..=HIGH`, of numbers, dates or lengths. An end may be another column.

use std::sync::Arc;

use super::slots::Slots;
use super::{Unbuilt, placeholder};
use crate::sample::domain::{Bound, Bounds, Domain, Ints, Reference, Spelling};
use crate::sample::kinds;

pub(in crate::sample) enum End {
    /// This is a typed value, with its constant looked up and without its underscores.
    Typed(String),
    Column {
        reference: Reference,
        /// This is the number that is added to the column, with its sign if it is negative.
        distance: Option<String>,
        /// These are the numbers that the column holds, if they are known.
        numbers: Option<Domain>,
    },
}

pub(in crate::sample) struct Range<'a> {
    pub text: &'a str,
    pub ends: [End; 2],
    pub is_inclusive: bool,
}

impl<'a> Range<'a> {
    /// Reads `text`. A lone value is the range of just that value.
    pub fn read(text: &'a str, slots: &mut Slots) -> Result<Self, Unbuilt> {
        if text.contains("...") {
            let mended = text.replace("...", "..=");
            return Err(format!("`{text}` has three dots; write `{mended}`").into());
        }
        let (start, end) = text.split_once("..").unwrap_or((text, text));
        let is_inclusive = end.starts_with('=') || !text.contains("..");
        let mut read = |typed: &str| match typed.trim() {
            "" => Err(format!("the range `{text}` needs two bounds").into()),
            typed => End::read(typed, slots),
        };
        Ok(Self { text, ends: [read(start)?, read(end.trim_start_matches('='))?], is_inclusive })
    }

    /// Returns the ends that are typed values.
    pub fn typed(&self) -> impl Iterator<Item = &str> {
        self.ends.iter().filter_map(|end| if let End::Typed(it) = end { Some(&**it) } else { None })
    }

    /// Returns the domains of the ends that are columns of known numbers.
    pub fn columns(&self) -> impl Iterator<Item = &Domain> {
        self.ends.iter().filter_map(|end| match end {
            End::Column { numbers, .. } => numbers.as_ref(),
            End::Typed(_) => None,
        })
    }

    pub fn int_columns(&self) -> impl Iterator<Item = &Ints> {
        self.columns().filter_map(|it| if let Domain::Int(ints) = it { Some(ints) } else { None })
    }

    /// Returns the distances of the ends from their columns.
    pub fn distances(&self) -> impl Iterator<Item = &str> {
        self.ends.iter().filter_map(|end| match end {
            End::Column { distance, .. } => distance.as_deref(),
            End::Typed(_) => None,
        })
    }

    /// Returns the lower end (0) or the upper end (1), if that is a column.
    pub fn bound(&self, side: usize) -> Option<Bound> {
        let End::Column { reference, distance, .. } = &self.ends[side] else { return None };
        let is_inclusive = side == 0 || self.is_inclusive;
        Some(Bound { reference: reference.clone(), is_inclusive, distance: distance.clone() })
    }

    pub fn bounds(&self) -> Option<Arc<Bounds>> {
        let (low, high) = (self.bound(0), self.bound(1));
        (low.is_some() || high.is_some()).then(|| Arc::new(Bounds { low, high }))
    }

    pub fn empty(&self) -> String {
        format!("the range `{}` is empty", self.text)
    }

    /// Returns the range as steps of the notation of `spelling`.
    pub fn counted(&self, spelling: Spelling) -> Result<Ints, String> {
        let notation = spelling.notation();
        let wanted = notation.description();
        let widest = notation.widest();
        if let Some(distance) = self.distances().find(|it| notation.distance(it).is_none()) {
            return Err(format!("the distance `{distance}` in `{}` is no whole number", self.text));
        }
        let span = |side: usize| match &self.ends[side] {
            End::Typed(typed) => {
                notation.span(typed).ok_or_else(|| format!("the bound `{typed}` is not {wanted}"))
            }
            End::Column { numbers: None, .. } => Ok((widest[side], widest[side])),
            End::Column { numbers: Some(numbers), .. } => {
                let extreme = &numbers.extremes()[side];
                let (least, most) = notation.span(extreme).ok_or_else(|| {
                    format!("a column in `{}` holds `{extreme}`, which is not {wanted}", self.text)
                })?;
                let steps = self.bound(side).and_then(|it| it.steps(notation)).unwrap_or(0);
                let moved = |int: i128| int.saturating_add(steps).clamp(widest[0], widest[1]);
                Ok((moved(least), moved(most)))
            }
        };
        let (min, _) = span(0)?;
        let (first_of_end, last_of_end) = span(1)?;
        let max = if self.is_inclusive { Some(last_of_end) } else { first_of_end.checked_sub(1) };
        let max = max.filter(|max| min <= *max).ok_or_else(|| self.empty())?;
        Ok(Ints { bounds: self.bounds(), ..Ints::spelled(spelling, min, max) })
    }
}

impl End {
    fn read(typed: &str, slots: &mut Slots) -> Result<Self, Unbuilt> {
        if !typed.contains('<') {
            return Ok(Self::Typed(kinds::constant(typed)));
        }
        let (name, distance) = column_and_distance(typed).ok_or_else(|| {
            format!(
                "a bound is a value, a `<column>`, or a `<column>` plus or minus a number, so \
                 `{typed}` cannot be one"
            )
        })?;
        let reference = slots.refer_to(name)?;
        let numbers = slots.domain_of(&reference).and_then(numbers_of);
        Ok(Self::Column { reference, distance, numbers })
    }
}

/// Reads `<n> - 1` as `n` and `-1`.
fn column_and_distance(typed: &str) -> Option<(&str, Option<String>)> {
    let (column, rest) = typed.split_at(typed.rfind('>')? + 1);
    let Some((sign, amount)) = rest.trim_start().split_at_checked(1) else {
        return Some((placeholder(column)?, None)).filter(|_| rest.trim().is_empty());
    };
    let amount = kinds::constant(amount.trim());
    let is_number = amount.starts_with(|c: char| c.is_ascii_digit())
        && amount.parse::<f64>().is_ok_and(f64::is_finite);
    match sign {
        "+" if is_number => Some((placeholder(column)?, Some(amount))),
        "-" if is_number => Some((placeholder(column)?, Some(format!("-{amount}")))),
        _ => None,
    }
}

/// Returns a range that holds all the values of `domain`, if those are known to be numbers.
fn numbers_of(domain: &Domain) -> Option<Domain> {
    match domain {
        _ if domain.is_number() => Some(domain.clone()),
        Domain::Int(Ints { spelling: Spelling::Words { words, .. }, .. }) => {
            let numbers: Vec<_> = words.iter().map(|it| it.parse().ok()).collect::<Option<_>>()?;
            Some(Domain::Int(Ints::between(*numbers.iter().min()?, *numbers.iter().max()?)))
        }
        _ => kinds::instant_of(domain).cloned(),
    }
}
