//! Adds to a text or a list item by item, each time with a value that the code compares it with.
//!
//! A parser or a state machine takes several right items in a row before it reaches new code.

use gherkin_trials_coverage::Comparison;

use super::strings;
use super::tester::{Searching, Tester, Traced, Tracer};
use super::variable::Variable;
use crate::sample::{Lists, Part, Rng, Sample, Sampler, Space, Value};

const MAX_STEPS: usize = 8;
const MAX_TRIES: usize = 8;

/// Marks the position in a list at which the next item is inserted.
struct Cursor<'a> {
    list: Part<'a, Lists>,
    index: usize,
}

pub(super) fn extend(mut sample: Sample, sampler: &mut Sampler, tester: &mut Tester) -> Searching {
    let space = sampler.space;
    let Some(mut cursor) = Cursor::within(space, &mut sample, &mut sampler.rng) else {
        return Ok(());
    };
    let mut before = tester.trace(sample)?;
    for _ in 0..=sampler.rng.below(MAX_STEPS) {
        let Some(longer) = cursor.insert(&before.sample, sampler) else { break };
        let run = tester.trace(longer)?;
        before = match satisfy_new_comparison(space, &before, &run, &mut sampler.rng) {
            Some(satisfied) => tester.trace(satisfied)?,
            None => run,
        };
    }
    Ok(())
}

impl<'a> Cursor<'a> {
    /// Picks the end of one of the lists, or a place inside it. What comes after may be cut off.
    fn within(space: &'a Space, sample: &mut Sample, rng: &mut Rng) -> Option<Self> {
        let lists = Part::root(space).all(sample).into_iter().filter_map(Part::into_list);
        let can_grow = |list: &Part<Lists>| list.domain.max_len != Some(list.domain.min_len);
        let list = rng.choose(&lists.filter(can_grow).collect::<Vec<_>>())?.clone();
        let items = list.items_mut(sample)?;
        let index = if rng.one_in(3) { items.len() } else { rng.below(items.len() + 1) };
        if rng.one_in(2) {
            items.truncate(index.max(list.domain.min_len));
        }
        space.fit(sample).then_some(Self { list, index })
    }

    fn insert(&mut self, sample: &Sample, sampler: &mut Sampler<'a>) -> Option<Sample> {
        let space = sampler.space;
        let longer = space.edited(sample, |copy| {
            let items = self.list.items_mut(copy)?;
            let has_room = items.len() < self.list.domain.longest(space.max_size);
            let item = self.item(items, sampler).filter(|_| has_room && self.index <= items.len());
            item.map(|item| items.insert(self.index, item))
        });
        self.index += 1;
        longer
    }

    fn item(&self, items: &[Value], sampler: &mut Sampler<'a>) -> Option<Value> {
        // A command or a row that is already in the list has values that the code accepts.
        if let Some(known @ Value::Variant(..)) = sampler.rng.choose(items)
            && sampler.rng.one_in(2)
        {
            return Some(known.clone());
        }
        // An ASCII character has the same value whether the code reads bytes or characters.
        let printable = char::from(sampler.rng.between(0x21, 0x7e) as u8);
        match self.list.domain.alphabet().and_then(|alphabet| alphabet.number_of(printable)) {
            Some(number) => Some(Value::Int(number.into())),
            None => sampler.fresh(&self.list.domain.item),
        }
    }
}

/// Finds a value that `run` compared and the run `before` did not, and returns the sample of `run`
/// with that value set to what it was compared with.
fn satisfy_new_comparison(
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
        if let Some(swapped) = (0..MAX_TRIES).find_map(swapped) {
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
    let variables = Variable::all(space, &run.sample);
    let values = variables.iter().filter_map(|variable| {
        let value = variable.get(&run.sample)?;
        (variable.get(&before.sample) != Some(value)).then_some((variable, value))
    });
    let answers: Vec<_> = values
        .flat_map(|(variable, value)| {
            numbers.iter().filter_map(move |it| Some((variable, counterpart(it, value)?)))
        })
        .collect();
    (0..MAX_TRIES).find_map(|_| {
        let (variable, wanted) = rng.choose(&answers)?;
        // The value is sometimes off by one, since the comparison may be `<` or `>`.
        variable.set(&run.sample, wanted + rng.pick(&[0, 0, 0, 0, 0, 0, 1, -1]))
    })
}

/// Returns the other operand, if one of them is `value`.
fn counterpart(comparison: &Comparison, value: i128) -> Option<i128> {
    let [left, right] = [comparison.left, comparison.right].map(i128::from);
    let signed = (comparison.signed(left), comparison.signed(right));
    [(left, right), signed].into_iter().find_map(|(left, right)| match value {
        _ if value == left => Some(right),
        _ if value == right && !comparison.is_constant => Some(left),
        _ => None,
    })
}
