//! Passes for sequences of commands or operations, in which removing one changes what later ones do.

use super::Shrinker;
use super::ints::toward;
use super::lists::sweep;
use crate::sample::domain::{Domain, Ints, ListForm, Lists, Sample, Value};
use crate::sample::draw::Sampler;
use crate::sample::parts::Part;
use crate::sample::rng::Weighted;

/// The random search ends after this many runs without a gain.
const PATIENCE: u64 = 400;
/// Small domains have few candidates, so the search for new ones needs a bound of its own.
const MAX_PROPOSALS: usize = 3_000;

/// Deletes a command, and lowers the later indexes into pools in case it produced a value.
pub(super) fn delete_a_producer(shrinker: &mut Shrinker) {
    for list in shrinker.lists().iter().filter(|list| list.domain.item.has(&Domain::is_pool)) {
        sweep(shrinker, list, 1, 1, |shrinker, index| {
            let is_later_pick = |pick: &Part<Ints>| {
                pick.domain.pool().is_some()
                    && pick.is_within(list)
                    && pick.path[list.path.len()] > index
            };
            let picks: Vec<_> = shrinker.ints().into_iter().filter(is_later_pick).collect();
            // The deleted command's value may have had any of the first three indexes in its pool.
            (0..3).any(|place| {
                shrinker.attempt(|sample| {
                    let mut is_renumbered = false;
                    for pick in &picks {
                        let Some(int) = pick.get(sample).filter(|it| *it > place) else { continue };
                        is_renumbered = pick.set(sample, int - 1).is_some();
                    }
                    list.items_mut(sample)?.remove(index);
                    is_renumbered.then_some(())
                })
            })
        });
    }
}

/// Removes commands and changes something else at once, at random.
///
/// A shorter sequence often needs another key or a smaller capacity to fail, so no single edit
/// leads to it.
pub(super) fn shorten_and_vary(shrinker: &mut Shrinker) {
    let is_sequence = |part: &Part| match part.domain {
        Domain::List(lists) => lists.form == ListForm::Commands || lists.operations().is_some(),
        _ => false,
    };
    let (sequences, mut scalars): (Vec<_>, Vec<_>) =
        shrinker.parts().into_iter().partition(is_sequence);
    let Some(sequence) = sequences.into_iter().find_map(Part::into_list) else { return };
    scalars.retain(|part| !matches!(part.domain, Domain::Variant(_)));
    let last_run = shrinker.runs() + PATIENCE;
    for _ in 0..MAX_PROPOSALS {
        if !shrinker.may_search(last_run) {
            return;
        }
        let best = shrinker.best().clone();
        let proposal = propose(&mut shrinker.sampler, &best, &sequence, &scalars);
        if proposal.is_some_and(|it| shrinker.replace(&Part::root(shrinker.space), it.0)) {
            return;
        }
    }
}

/// What happens to one of the commands that are left.
#[derive(Clone, Copy)]
enum Change {
    Redrawn,
    Moved,
    None,
}

const CHANGES: Weighted<Change> = &[(1, Change::Redrawn), (1, Change::Moved), (2, Change::None)];

/// What a varied value becomes. Where that is impossible, it is a fresh value.
#[derive(Clone, Copy)]
enum Variation {
    OneStepDown,
    AnotherOfTheSample,
    Fresh,
}

fn propose<'a>(
    sampler: &mut Sampler<'a>,
    best: &Sample,
    sequence: &Part<'a, Lists>,
    scalars: &[Part<'a>],
) -> Option<Sample> {
    let mut sample = best.clone();
    for _ in 0..sampler.rng.below(3).min(scalars.len()) {
        let part = sampler.rng.choose(scalars)?;
        part.set_value(&mut sample, varied(sampler, best, part, scalars)?)?;
    }
    let commands = sequence.items_mut(&mut sample)?;
    for _ in 0..1 + sampler.rng.below(1 + commands.len() / 2) {
        commands.remove((!commands.is_empty()).then(|| sampler.rng.below(commands.len()))?);
    }
    if !commands.is_empty() {
        let (from, to) = (sampler.rng.below(commands.len()), sampler.rng.below(commands.len()));
        match sampler.rng.weighted(CHANGES) {
            Change::Redrawn => commands[to] = sampler.fresh(&sequence.domain.item)?,
            Change::Moved => {
                let moved = commands.remove(from);
                commands.insert(to, moved);
            }
            Change::None => {}
        }
    }
    Some(sample)
}

fn varied<'a>(
    sampler: &mut Sampler<'a>,
    best: &Sample,
    part: &Part<'a>,
    scalars: &[Part<'a>],
) -> Option<Value> {
    use Variation::*;
    let other = sampler.rng.choose(scalars)?;
    let variation = sampler.rng.pick(&[OneStepDown, AnotherOfTheSample, Fresh]);
    match (variation, part.domain, part.value(best)?) {
        (OneStepDown, Domain::Int(ints), &Value::Int(int)) => {
            Some(Value::Int(toward(int, ints.origin, 1)))
        }
        (AnotherOfTheSample, domain, _) if other.domain == domain => other.value(best).cloned(),
        (_, domain, _) => sampler.fresh(domain),
    }
}
