//! The numbers in a sample that can be turned up and down, each on its own.

use super::strings::{self, Text};
use crate::sample::domain::{Domain, Ints, Lists, Path, Sample, Spelling, Value};
use crate::sample::space::Space;

pub(super) struct Dial<'a> {
    space: &'a Space,
    path: Path,
    kind: Kind<'a>,
}

enum Kind<'a> {
    /// A number, or the code point of a character.
    Int(&'a Ints),
    /// The whole part of a float.
    Float { min: f64, max: f64 },
    /// The length of a list, which grows and shrinks before its last `tail` items.
    Length { lists: &'a Lists, tail: usize },
    /// The digits from this byte of a text on.
    Digits { domain: &'a Domain, start: usize },
}

impl<'a> Dial<'a> {
    pub fn all(space: &'a Space, sample: &Sample) -> Vec<Self> {
        let mut dials = Vec::new();
        let mut add = |path: &Path, kind| dials.push(Self { space, path: path.clone(), kind });
        for (path, domain) in space.root.nodes(&sample.0, |_| true) {
            match domain {
                Domain::Int(ints) if ints.min == ints.max => {}
                Domain::Int(ints) if ints.is_number() => add(&path, Kind::Int(ints)),
                Domain::Int(ints @ Ints { spelling: Spelling::Char(_), .. }) => {
                    add(&path, Kind::Int(ints));
                }
                Domain::Float(it) => add(&path, Kind::Float { min: it.min, max: it.max }),
                Domain::List(lists) if lists.max_len != Some(lists.min_len) => {
                    let items = sample.0.at(&path).map_or(&[][..], Value::children);
                    // A field may end before a separator, and start after one.
                    let is_beside_separator = |at: &usize| {
                        items[at.saturating_sub(1)..=*at].iter().any(|it| is_separator(lists, it))
                    };
                    let ends = (0..items.len()).filter(is_beside_separator);
                    // Bytes may end in a checksum.
                    let trailers = if lists.is_text() { &[0][..] } else { &[0, 1, 2, 4] };
                    let tails = ends.map(|end| items.len() - end).chain(trailers.iter().copied());
                    for tail in tails.filter(|tail| *tail <= items.len()) {
                        add(&path, Kind::Length { lists, tail });
                    }
                }
                _ => {}
            }
        }
        for Text { path, domain, bytes } in strings::of(space, sample) {
            let is_digit = |at: usize| bytes[at].is_ascii_digit();
            let starts_number = |at: &usize| is_digit(*at) && (*at == 0 || !is_digit(at - 1));
            for start in (0..bytes.len()).filter(starts_number) {
                add(&path, Kind::Digits { domain, start });
            }
        }
        dials
    }

    /// Whether it has too many values for chance to meet a given one.
    pub fn is_wide(&self) -> bool {
        match self.kind {
            Kind::Int(ints) => ints.is_number() && ints.max.abs_diff(ints.min) > 1 << 10,
            Kind::Float { .. } | Kind::Digits { .. } => true,
            Kind::Length { .. } => false,
        }
    }

    pub fn get(&self, sample: &Sample) -> Option<i128> {
        match (&self.kind, sample.0.at(&self.path)?) {
            (Kind::Int(ints), Value::Int(int)) => Some(match &ints.spelling {
                Spelling::Char(alphabet) => u32::from(alphabet.char_at(*int as u32)).into(),
                Spelling::Unsigned => int.wrapping_sub(i128::MIN),
                _ => *int,
            }),
            (Kind::Float { .. }, Value::Float(float)) => Some(*float as i128),
            (Kind::Length { .. }, Value::List(items)) => Some(items.len() as i128),
            (Kind::Digits { domain, start }, value) if domain.contains(value) => {
                let text = strings::bytes_of(domain, value)?;
                str::from_utf8(digits(&text, *start)?).ok()?.parse().ok()
            }
            _ => None,
        }
    }

    /// `sample` with the dial as near to `wanted` as its generator allows, if that is a change.
    pub fn set(&self, sample: &Sample, wanted: i128) -> Option<Sample> {
        let mut turned = sample.clone();
        match (&self.kind, turned.0.at_mut(&self.path)?) {
            (Kind::Int(ints), Value::Int(int)) => *int = nearest(ints, wanted)?,
            (Kind::Float { min, max }, Value::Float(float)) => {
                *float = (wanted as f64).max(*min).min(*max);
            }
            (Kind::Length { lists, tail }, Value::List(items)) => {
                let longest = lists.longest(self.space.max_size).max(items.len());
                let length = wanted.clamp(lists.min_len as i128, longest as i128) as usize;
                resize(lists, items, length, *tail)?;
            }
            (Kind::Digits { domain, start }, value) if domain.contains(value) => {
                let text = strings::bytes_of(domain, value)?;
                let width = digits(&text, *start)?.len();
                let spelled = |number: String| {
                    let text = [&text[..*start], number.as_bytes(), &text[start + width..]];
                    strings::value_of(self.space, domain, &text.concat())
                };
                *value =
                    spelled(wanted.to_string()).or_else(|| spelled(format!("{wanted:0width$}")))?;
            }
            _ => return None,
        }
        (self.space.fit(&mut turned) && turned != *sample).then_some(turned)
    }
}

fn nearest(ints: &Ints, wanted: i128) -> Option<i128> {
    let int = match &ints.spelling {
        Spelling::Char(alphabet) => {
            alphabet.number_of(char::from_u32(wanted.try_into().ok()?)?)?.into()
        }
        Spelling::Unsigned => wanted.max(0).wrapping_add(i128::MIN),
        _ => wanted,
    };
    Some(int.clamp(ints.min, ints.max))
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
