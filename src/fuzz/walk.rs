//! Adds to a text or a list item by item, each time with a value that the code compares it with.
//!
//! A parser or a state machine takes several right items in a row before it reaches new code.

use gherkin_trials_coverage::Comparison;

use super::dial::Dial;
use super::strings;
use super::tester::{Step, Tester, Traced};
use crate::sample::domain::{Domain, Lists, Path, Sample, Value};
use crate::sample::draw::{Rng, Sampler};
use crate::sample::space::Space;

const MOST_STEPS: usize = 8;
const MOST_TRIES: usize = 8;

/// Where the next item goes.
struct Cursor<'a> {
    path: Path,
    lists: &'a Lists,
    index: usize,
}

pub(super) fn walk(mut sample: Sample, sampler: &mut Sampler, tester: &mut Tester) -> Step {
    let space = sampler.space;
    let Some(mut cursor) = Cursor::within(space, &mut sample, &mut sampler.rng) else {
        return Ok(());
    };
    let mut before = tester.trace(sample)?;
    for _ in 0..=sampler.rng.below(MOST_STEPS) {
        let Some(longer) = cursor.insert(&before.sample, sampler) else { break };
        let run = tester.trace(longer)?;
        before = match answer(space, &before, &run, &mut sampler.rng) {
            Some(answered) => tester.trace(answered)?,
            None => run,
        };
    }
    Ok(())
}

impl<'a> Cursor<'a> {
    /// At the end of one of the lists, or inside it. What comes after it may be cut off.
    fn within(space: &'a Space, sample: &mut Sample, rng: &mut Rng) -> Option<Self> {
        let can_grow = |(path, domain): (Path, &'a Domain)| match domain {
            Domain::List(lists) if lists.max_len != Some(lists.min_len) => Some((path, &**lists)),
            _ => None,
        };
        let nodes = space.root.nodes(&sample.0, |_| true);
        let growing: Vec<_> = nodes.into_iter().filter_map(can_grow).collect();
        let (path, lists) = rng.choose(&growing)?.clone();
        let Value::List(items) = sample.0.at_mut(&path)? else { return None };
        let index = if rng.one_in(3) { items.len() } else { rng.below(items.len() + 1) };
        if rng.one_in(2) {
            items.truncate(index.max(lists.min_len));
        }
        space.fit(sample).then_some(Self { path, lists, index })
    }

    fn insert(&mut self, sample: &Sample, sampler: &mut Sampler<'a>) -> Option<Sample> {
        let (space, mut longer) = (sampler.space, sample.clone());
        let Value::List(items) = longer.0.at_mut(&self.path)? else { return None };
        if items.len() >= self.lists.longest(space.max_size) || self.index > items.len() {
            return None;
        }
        items.insert(self.index, self.item(items, sampler)?);
        self.index += 1;
        space.fit(&mut longer).then_some(longer)
    }

    fn item(&self, items: &[Value], sampler: &mut Sampler<'a>) -> Option<Value> {
        // A command or a row that is there already has values that the code accepts.
        if let Some(known @ Value::Variant(..)) = sampler.rng.choose(items)
            && sampler.rng.one_in(2)
        {
            return Some(known.clone());
        }
        // One of a single byte is the same number however the code reads text.
        let printable = char::from(sampler.rng.between(0x21, 0x7e) as u8);
        match self.lists.alphabet().and_then(|alphabet| alphabet.number_of(printable)) {
            Some(number) => Some(Value::Int(number.into())),
            None => sampler.fresh(&self.lists.item),
        }
    }
}

/// `run`'s sample, with a value that it has newly compared set to what it was compared with.
pub(super) fn answer(
    space: &Space,
    before: &Traced,
    run: &Traced,
    rng: &mut Rng,
) -> Option<Sample> {
    let bytes = run.trace.bytes_beyond(&before.trace);
    if !bytes.is_empty() && rng.one_in(2) {
        let texts = strings::of(space, &run.sample);
        let swapped = |_| {
            let (left, right) = rng.choose(&bytes)?;
            let swap = rng.pick(&[(&left[..], &right[..]), (right, left)]);
            strings::replaced(space, &run.sample, &texts, swap).into_iter().next()
        };
        if let Some(swapped) = (0..MOST_TRIES).find_map(swapped) {
            return Some(swapped);
        }
    }
    let mut numbers = run.trace.inequalities_beyond(&before.trace);
    if !rng.one_in(4) {
        numbers.retain(|comparison| comparison.is_own);
    }
    if numbers.is_empty() {
        return None;
    }
    let dials = Dial::all(space, &run.sample);
    let values = dials.iter().filter_map(|dial| {
        let value = dial.get(&run.sample)?;
        (dial.get(&before.sample) != Some(value)).then_some((dial, value))
    });
    let answers: Vec<_> = values
        .flat_map(|(dial, value)| {
            numbers.iter().filter_map(move |it| Some((dial, counterpart(it, value)?)))
        })
        .collect();
    (0..MOST_TRIES).find_map(|_| {
        let (dial, wanted) = rng.choose(&answers)?;
        dial.set(&run.sample, wanted + rng.pick(&[0, 0, 0, 0, 0, 0, 1, -1]))
    })
}

/// The other operand, if one of them is `value`.
fn counterpart(comparison: &Comparison, value: i128) -> Option<i128> {
    let (left, right) = (i128::from(comparison.left), i128::from(comparison.right));
    let signed = (comparison.signed(left), comparison.signed(right));
    [(left, right), signed].into_iter().find_map(|(left, right)| match value {
        _ if value == left => Some(right),
        _ if value == right && !comparison.is_constant => Some(left),
        _ => None,
    })
}
