//! Finds one operand of a comparison in the texts of a sample, and puts the other in its place.

use gherkin_trials_coverage::Comparison;

use crate::sample::{Part, Sample, Space};

/// An operand is replaced at no more than this many places of one text.
const MAX_PLACES: usize = 3;

/// A text or a list of bytes in a sample, with what the code under test reads of it.
pub(super) struct Text<'a> {
    pub part: Part<'a>,
    pub bytes: Vec<u8>,
}

pub(super) fn of<'a>(space: &'a Space, sample: &Sample) -> Vec<Text<'a>> {
    let parts = Part::root(space).outside_text(sample).into_iter();
    parts.filter_map(|part| Some(Text { bytes: part.bytes(sample)?, part })).collect()
}

/// Returns copies of `sample`, whose `texts` these are, each with `new` at one place of `old`.
pub(super) fn replaced(
    space: &Space,
    sample: &Sample,
    texts: &[Text],
    (old, new): (&[u8], &[u8]),
) -> Vec<Sample> {
    let mut samples = Vec::new();
    for Text { part, bytes } in texts {
        // The code may have changed the case before it compared.
        let windows = bytes.windows(old.len().max(1)).enumerate();
        let places = windows.filter(|(_, window)| window.eq_ignore_ascii_case(old));
        let replace = |(at, _)| {
            let bytes = [&bytes[..at], new, &bytes[at + old.len()..]].concat();
            space.edited(sample, |copy| part.set_bytes(copy, &bytes, space))
        };
        // The last places come first, since a checksum or the part parsed last tends to be there.
        samples.extend(places.rev().take(MAX_PLACES).filter_map(replace));
    }
    samples
}

/// Returns each way in which an input may have spelled the operand `old`, with `new` spelled alike.
pub(super) fn spellings(old: u64, new: u64, of: &Comparison) -> Vec<(Vec<u8>, Vec<u8>)> {
    let needed = (u64::BITS - (old | new).leading_zeros()).div_ceil(8).max(1) as usize;
    let mut spellings = Vec::new();
    let mut add = |spell: &dyn Fn(u64) -> Vec<u8>| spellings.push((spell(old), spell(new)));
    for width in [needed, needed.next_power_of_two()] {
        add(&|number| number.to_le_bytes()[..width].to_vec());
        add(&|number| number.to_be_bytes()[8 - width..].to_vec());
        add(&|number| format!("{number:00$x}", 2 * width).into_bytes());
        add(&|number| format!("{number:00$X}", 2 * width).into_bytes());
    }
    add(&|number| of.signed(number.into()).to_string().into_bytes());
    add(&|number| number.to_string().into_bytes());
    add(&|number| format!("{number:x}").into_bytes());
    // The longer a spelling, the less likely it is to be in the input by chance.
    spellings.sort_unstable_by(|a, b| b.0.len().cmp(&a.0.len()).then_with(|| a.cmp(b)));
    spellings.dedup();
    spellings
}
