//! Reads `LOW..=HIGH`, of numbers, dates or lengths. An end may be another column.

use std::sync::Arc;

use super::slots::Slots;
use super::{Unbuilt, placeholder};
use crate::sample::domain::{Bound, Bounds, Domain, Ints, Spelling};
use crate::sample::kinds;

pub(in crate::sample) enum End {
    /// This is a typed value, with its constant looked up and without its underscores.
    Typed(String),
    Column {
        slot: usize,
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

    pub fn bounds(&self) -> Option<Arc<Bounds>> {
        let bound = |end: &End, is_inclusive| match end {
            End::Column { slot, .. } => Some(Bound { slot: *slot, is_inclusive }),
            End::Typed(_) => None,
        };
        let low = bound(&self.ends[0], true);
        let high = bound(&self.ends[1], self.is_inclusive);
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
                Ok((least.clamp(widest[0], widest[1]), most.clamp(widest[0], widest[1])))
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
        match placeholder(typed) {
            Some(name) => {
                let slot = slots.refer_to(name)?;
                let numbers = slots.field(slot).and_then(|it| numbers_of(&it.domain, slots));
                Ok(Self::Column { slot, numbers })
            }
            None if typed.contains('<') => {
                Err(format!("a bound is a value or one `<column>`, so `{typed}` cannot be one")
                    .into())
            }
            None => Ok(Self::Typed(kinds::constant(typed))),
        }
    }
}

/// Returns a range that holds all the values of `domain`, if those are known to be numbers.
fn numbers_of(domain: &Domain, slots: &Slots) -> Option<Domain> {
    match domain {
        Domain::Int(ints) if ints.is_number() => Some(domain.clone()),
        Domain::Int(Ints { spelling: Spelling::Words { words, .. }, .. }) => {
            let numbers: Vec<_> = words.iter().map(|it| it.parse().ok()).collect::<Option<_>>()?;
            Some(Domain::Int(Ints::between(*numbers.iter().min()?, *numbers.iter().max()?)))
        }
        Domain::Float(_) => Some(domain.clone()),
        Domain::Copy(reference) => match &slots.field(reference.slot)?.domain {
            Domain::List(lists) if reference.is_element => numbers_of(&lists.item, slots),
            copied => numbers_of(copied, slots).filter(|_| !reference.is_element),
        },
        _ => None,
    }
}
