//! The variables of a sample: the numbers in it that the solver can raise and lower one at a time.

use super::strings::{self, Text};
use crate::sample::{Domain, Floats, Ints, Lists, Part, Sample, Space, Value};

/// An integer with more values than this counts as wide.
const MAX_NARROW_RANGE: u128 = 1 << 10;

pub(super) struct Variable<'a> {
    space: &'a Space,
    kind: Kind<'a>,
}

enum Kind<'a> {
    /// A number, or the code point of a character.
    Int(Part<'a, Ints>),
    /// The whole part of a float.
    Float(Part<'a, Floats>),
    /// The length of a list, which grows and shrinks before its last `tail` items.
    Length { list: Part<'a, Lists>, tail: usize },
    /// The number whose digits begin at the byte `start` of a text.
    Digits { text: Part<'a>, start: usize },
}

impl<'a> Variable<'a> {
    pub fn all(space: &'a Space, sample: &Sample) -> Vec<Self> {
        let mut kinds = Vec::new();
        for part in Part::root(space).all(sample) {
            match part.domain {
                Domain::Int(ints) if ints.min == ints.max => {}
                Domain::Int(ints) if ints.is_number() || ints.alphabet().is_some() => {
                    kinds.extend(part.into_int().map(Kind::Int));
                }
                Domain::Float(_) => kinds.extend(part.into_float().map(Kind::Float)),
                _ => kinds.extend(part.into_list().into_iter().flat_map(|it| lengths(it, sample))),
            }
        }
        for Text { part, bytes } in strings::of(space, sample) {
            let is_digit = |at: usize| bytes[at].is_ascii_digit();
            let starts_number = |at: &usize| is_digit(*at) && (*at == 0 || !is_digit(at - 1));
            let starts = (0..bytes.len()).filter(starts_number);
            kinds.extend(starts.map(|start| Kind::Digits { text: part.clone(), start }));
        }
        kinds.into_iter().map(|kind| Self { space, kind }).collect()
    }

    /// Says whether it has too many values for chance to meet a given one.
    pub fn is_wide(&self) -> bool {
        match &self.kind {
            Kind::Int(Part { domain: ints, .. }) => {
                ints.is_number() && ints.max.abs_diff(ints.min) > MAX_NARROW_RANGE
            }
            Kind::Float(_) | Kind::Digits { .. } => true,
            Kind::Length { .. } => false,
        }
    }

    /// Returns its value in `sample`, as the code under test sees it.
    pub fn get(&self, sample: &Sample) -> Option<i128> {
        match &self.kind {
            Kind::Int(int) => Some(int.domain.as_seen(int.get(sample)?)),
            Kind::Float(float) => Some(float.get(sample)? as i128),
            Kind::Length { list, .. } => Some(list.items(sample)?.len() as i128),
            Kind::Digits { text, start } => {
                str::from_utf8(digits(&text.bytes(sample)?, *start)?).ok()?.parse().ok()
            }
        }
    }

    /// Returns `sample` with the value that is nearest to `wanted`, if that is a change.
    pub fn set(&self, sample: &Sample, wanted: i128) -> Option<Sample> {
        let changed = self.space.edited(sample, |copy| match &self.kind {
            Kind::Int(int) => int.set(copy, int.domain.nearest_seen_as(wanted)?),
            Kind::Float(float) => {
                float.set(copy, (wanted as f64).max(float.domain.min).min(float.domain.max))
            }
            Kind::Length { list, tail } => {
                let items = list.items_mut(copy)?;
                let longest = list.domain.longest(self.space.max_size).max(items.len());
                let length = wanted.clamp(list.domain.min_len as i128, longest as i128);
                resize(list.domain, items, length as usize, *tail)
            }
            Kind::Digits { text, start } => {
                let bytes = text.bytes(copy)?;
                let width = digits(&bytes, *start)?.len();
                // A format of fixed width takes only the spelling with leading zeros.
                [wanted.to_string(), format!("{wanted:0width$}")].iter().find_map(|number| {
                    let spliced = [&bytes[..*start], number.as_bytes(), &bytes[start + width..]];
                    text.set_bytes(copy, &spliced.concat(), self.space)
                })
            }
        });
        changed.filter(|changed| changed != sample)
    }
}

/// Returns a variable for each place at which the length of `list` may matter.
fn lengths<'a>(list: Part<'a, Lists>, sample: &Sample) -> Vec<Kind<'a>> {
    let lists = list.domain;
    let items = list.items(sample).unwrap_or_default();
    if lists.max_len == Some(lists.min_len) {
        return Vec::new();
    }
    // A field of a text may end before a separator, and start after one.
    let is_beside_separator =
        |at: &usize| items[at.saturating_sub(1)..=*at].iter().any(|it| is_separator(lists, it));
    let field_ends = (0..items.len()).filter(is_beside_separator);
    // Binary data may end in a checksum of one, two or four bytes.
    let trailers = if lists.is_text() { &[0][..] } else { &[0, 1, 2, 4] };
    let tails = field_ends.map(|end| items.len() - end).chain(trailers.iter().copied());
    let tails = tails.filter(|tail| *tail <= items.len());
    tails.map(|tail| Kind::Length { list: list.clone(), tail }).collect()
}

fn is_separator(lists: &Lists, item: &Value) -> bool {
    let (Some(alphabet), Value::Int(number)) = (lists.alphabet(), item) else { return false };
    let c = alphabet.char_at(*number as u32);
    c.is_ascii() && !c.is_ascii_alphanumeric()
}

fn resize(lists: &Lists, items: &mut Vec<Value>, length: usize, tail: usize) -> Option<()> {
    let end = items.len().checked_sub(tail)?;
    if let Some(surplus) = items.len().checked_sub(length) {
        items.drain(end.checked_sub(surplus)?..end);
    } else {
        let last = items[..end].last().filter(|item| !is_separator(lists, item));
        // A digit suits both a word and a number.
        let digit = || Some(Value::Int(lists.alphabet()?.number_of('1')?.into()));
        let filler = last.cloned().or_else(digit).or_else(|| lists.item.simplest())?;
        items.splice(end..end, vec![filler; length - items.len()]);
    }
    Some(())
}

fn digits(text: &[u8], start: usize) -> Option<&[u8]> {
    text.get(start..)?.split(|byte| !byte.is_ascii_digit()).next()
}
