//! The texts and lists of bytes in a sample, and one operand of a comparison put for the other.

use gherkin_trials_coverage::Comparison;

use crate::sample::domain::{Domain, Form, ListForm, Path, Sample, Value};
use crate::sample::space::Space;

/// A repetition in a regular expression has no bound of its own.
const MOST_BYTES: usize = 4096;
const MOST_PLACES: usize = 3;

pub(super) struct Text<'a> {
    pub path: Path,
    pub domain: &'a Domain,
    pub bytes: Vec<u8>,
}

fn is_written_as_text(domain: &Domain) -> bool {
    domain.is_text() || domain.form() == Some(Form::Joined)
}

pub(super) fn of<'a>(space: &'a Space, sample: &Sample) -> Vec<Text<'a>> {
    let nodes = space.root.nodes(&sample.0, |domain| !domain.is_text());
    let text = |(path, domain): (Path, &'a Domain)| {
        let bytes = bytes_of(domain, sample.0.at(&path)?)?;
        Some(Text { path, domain, bytes })
    };
    nodes.into_iter().filter_map(text).collect()
}

pub(super) fn bytes_of(domain: &Domain, value: &Value) -> Option<Vec<u8>> {
    let byte =
        |item: &Value| if let Value::Int(int) = item { u8::try_from(*int).ok() } else { None };
    match domain {
        _ if is_written_as_text(domain) => Some(domain.text(value).into_bytes()),
        Domain::List(lists) if matches!(&lists.item, Domain::Int(ints) if ints.is_number()) => {
            value.children().iter().map(byte).collect()
        }
        _ => None,
    }
}

pub(super) fn value_of(space: &Space, domain: &Domain, bytes: &[u8]) -> Option<Value> {
    let value = if is_written_as_text(domain) {
        domain.read(str::from_utf8(bytes).ok()?)?
    } else {
        Value::List(bytes.iter().map(|byte| Value::Int((*byte).into())).collect())
    };
    let is_too_long = match domain {
        Domain::List(lists) if lists.form != ListForm::Repeated => {
            value.children().len() > lists.longest(space.max_size)
        }
        _ => bytes.len() > MOST_BYTES,
    };
    (!is_too_long).then_some(value)
}

/// `sample`, whose `texts` these are, with `new` in each of the first places of `old`.
pub(super) fn replaced(
    space: &Space,
    sample: &Sample,
    texts: &[Text],
    (old, new): (&[u8], &[u8]),
) -> Vec<Sample> {
    let mut samples = Vec::new();
    for Text { path, domain, bytes } in texts {
        // The code may have changed the case before it compared.
        let windows = bytes.windows(old.len().max(1)).enumerate();
        let places = windows.filter(|(_, window)| window.eq_ignore_ascii_case(old));
        let replace = |(at, _)| {
            let bytes = [&bytes[..at], new, &bytes[at + old.len()..]].concat();
            let mut sample = sample.clone();
            *sample.0.at_mut(path)? = value_of(space, domain, &bytes)?;
            space.fit(&mut sample).then_some(sample)
        };
        // From the end, where a checksum or the part that was parsed last tends to be.
        samples.extend(places.rev().take(MOST_PLACES).filter_map(replace));
    }
    samples
}

/// The ways in which an input may have spelled the operand `old`, each with `new` in that way.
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
