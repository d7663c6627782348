//! Changes that build a sample from the parts of others, and from the words that the code knows.

use std::collections::BTreeSet;
use std::ops::Range;

use super::strings::{self, Text};
use crate::sample::domain::{Domain, Sample, Value};
use crate::sample::draw::{Rng, Sampler};
use crate::sample::space::Space;

/// `sample` with a part of `donor`: a value in the same place, or a stretch of a list.
pub(super) fn splice(
    space: &Space,
    sample: &Sample,
    donor: &Sample,
    rng: &mut Rng,
) -> Option<Sample> {
    let mut sample = sample.clone();
    let (mut domain, mut ours, mut theirs) = (&space.root, &mut sample.0, &donor.0);
    while let (Value::Variant(row, values), Value::Variant(same_row, _)) = (&*ours, theirs)
        && row == same_row
        && !values.is_empty()
    {
        let child = rng.below(values.len());
        domain = domain.child(ours, child)?;
        (ours, theirs) = (ours.at_mut(&[child])?, theirs.at(&[child])?);
    }
    match (domain, ours, theirs) {
        (Domain::List(lists), Value::List(items), Value::List(others)) => {
            let (ours, theirs) = (items.len(), others.len());
            let (replaced, inserted) = match rng.below(3) {
                0 => (rng.below(ours + 1)..ours, rng.below(theirs)..theirs),
                // In a nested format a whole input may be a part of another.
                1 => (stretch(ours, rng), 0..theirs),
                _ => (stretch(ours, rng), stretch(theirs, rng)),
            };
            items.splice(replaced, others[inserted].iter().cloned());
            items.truncate(lists.longest(space.max_size));
        }
        (_, ours, theirs) => *ours = theirs.clone(),
    }
    space.fit(&mut sample).then_some(sample)
}

/// Of a list of `length` items: mostly a short one, and perhaps empty.
fn stretch(length: usize, rng: &mut Rng) -> Range<usize> {
    let (start, longest) = (rng.below(length + 1), rng.pick(&[1, 2, 4, length]));
    start..length.min(start + rng.below(longest + 1))
}

/// `sample` with a word of a text replaced, or with fields added to the text.
///
/// A key that is looked up by its hash is never compared, so only whole words can reach it.
pub(super) fn reword(sample: &Sample, donor: &Sample, sampler: &mut Sampler) -> Option<Sample> {
    let (space, rng, known) = (sampler.space, &mut sampler.rng, &sampler.guide.near.texts);
    let texts = strings::of(space, sample);
    let Text { path, domain, bytes } = rng.choose(&texts)?;
    let donated = strings::bytes_of(domain, donor.0.at(path).filter(|it| domain.contains(it))?)?;
    let mut parts: Vec<&[u8]> = bytes.chunk_by(|a, b| is_of_word(a) && is_of_word(b)).collect();
    let mut marks: BTreeSet<_> = bytes.iter().chain(&donated).collect();
    if rng.one_in(2) {
        marks.extend(known.iter().filter(|text| text.len() == 1).flat_map(|it| it.as_bytes()));
    }
    let separators: Vec<_> = marks.into_iter().filter(|byte| !is_of_word(byte)).collect();
    let separator = |rng: &mut Rng| Some(std::slice::from_ref(*rng.choose(&separators)?));
    let word = |rng: &mut Rng| rng.choose(known).map_or(&b"1"[..], |word| word.as_bytes());
    match rng.below(6) {
        0 | 1 => parts.extend([separator(rng)?, &donated]),
        2 => parts = vec![&donated, separator(rng)?, bytes],
        3 => parts.extend([separator(rng)?, word(rng), separator(rng)?]),
        4 => parts.insert(rng.below(parts.len() + 1), word(rng)),
        _ => {
            let words: Vec<_> = (0..parts.len()).filter(|at| is_of_word(&parts[*at][0])).collect();
            let at = *rng.choose(&words)?;
            parts[at] = word(rng);
        }
    }
    let mut sample = sample.clone();
    *sample.0.at_mut(path)? = strings::value_of(space, domain, &parts.concat())?;
    space.fit(&mut sample).then_some(sample)
}

fn is_of_word(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii()
}
