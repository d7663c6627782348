//! Mutates a sample by crossover with another, the *donor*, or with words from a dictionary of
//! hints.

use std::collections::BTreeSet;
use std::ops::Range;

use super::strings::{self, Text};
use crate::sample::{Part, Rng, Sample, Sampler, Space, Value};

/// Returns `sample` with a part of `donor`: a value in the same place, or a stretch of a list.
pub(super) fn splice(
    space: &Space,
    sample: &Sample,
    donor: &Sample,
    rng: &mut Rng,
) -> Option<Sample> {
    // Descend while both samples have the same fields.
    let mut part = Part::root(space);
    while let (Value::Variant(row, values), Value::Variant(donors_row, _)) =
        (part.value(sample)?, part.value(donor)?)
        && row == donors_row
        && !values.is_empty()
    {
        part = part.child(sample, rng.below(values.len()))?;
    }
    let Some(list) = part.clone().into_list() else {
        return space.edited(sample, |copy| part.set_value(copy, part.value(donor)?.clone()));
    };
    let ours = list.items(sample)?.len();
    let theirs = list.items(donor)?;
    let (replaced, inserted) = match rng.below(3) {
        // The end of the donor's list replaces the end of this one.
        0 => (rng.below(ours + 1)..ours, rng.below(theirs.len())..theirs.len()),
        // The donor's whole list is inserted, since a nested format can contain a complete input.
        1 => (stretch(ours, rng), 0..theirs.len()),
        // A random range of the donor's list replaces a random range of this one.
        _ => (stretch(ours, rng), stretch(theirs.len(), rng)),
    };
    space.edited(sample, |copy| {
        let items = list.items_mut(copy)?;
        items.splice(replaced, theirs[inserted].iter().cloned());
        items.truncate(list.domain.longest(space.max_size));
        Some(())
    })
}

/// Returns a stretch of a list of `length` items. It is mostly short, and may be empty.
fn stretch(length: usize, rng: &mut Rng) -> Range<usize> {
    let start = rng.below(length + 1);
    let longest = rng.pick(&[1, 2, 4, length]);
    start..length.min(start + rng.below(longest + 1))
}

/// Returns `sample` with a word of a text replaced, or with fields added to the text.
///
/// A key that is looked up by its hash is never compared, so only whole words can reach it.
pub(super) fn reword(sample: &Sample, donor: &Sample, sampler: &mut Sampler) -> Option<Sample> {
    let space = sampler.space;
    let rng = &mut sampler.rng;
    let known = &sampler.guide.near.texts;
    let texts = strings::of(space, sample);
    let Text { part, bytes } = rng.choose(&texts)?;
    let donated = part.bytes(donor)?;
    let mut pieces: Vec<&[u8]> = bytes.chunk_by(|a, b| is_of_word(a) && is_of_word(b)).collect();
    let mut marks: BTreeSet<_> = bytes.iter().chain(&donated).collect();
    if rng.one_in(2) {
        marks.extend(known.iter().filter(|text| text.len() == 1).flat_map(|it| it.as_bytes()));
    }
    let separators: Vec<_> = marks.into_iter().filter(|byte| !is_of_word(byte)).collect();
    let separator = |rng: &mut Rng| Some(std::slice::from_ref(*rng.choose(&separators)?));
    let word = |rng: &mut Rng| rng.choose(known).map_or(&b"1"[..], |word| word.as_bytes());
    match rng.below(6) {
        // The donor's text follows ours, or comes before it.
        0 | 1 => pieces.extend([separator(rng)?, &donated]),
        2 => pieces = vec![&donated, separator(rng)?, bytes],
        // A known word becomes a new field, or goes anywhere, or replaces a word.
        3 => pieces.extend([separator(rng)?, word(rng), separator(rng)?]),
        4 => pieces.insert(rng.below(pieces.len() + 1), word(rng)),
        _ => {
            let words: Vec<_> =
                (0..pieces.len()).filter(|at| is_of_word(&pieces[*at][0])).collect();
            let at = *rng.choose(&words)?;
            pieces[at] = word(rng);
        }
    }
    space.edited(sample, |copy| part.set_bytes(copy, &pieces.concat(), space))
}

fn is_of_word(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii()
}
