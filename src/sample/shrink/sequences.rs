//! A last pass for command sequences.

use super::{Path, Shrinker};
use crate::sample::domain::{Domain, ListForm, Value};

/// How many runs without a gain end the pass.
const PATIENCE: u64 = 400;
/// Small domains have few candidates; this ends the search for new ones.
const MOST_PROPOSALS: usize = 3_000;

/// Removes commands and changes something else at once, at random.
///
/// A shorter sequence often needs another key or a smaller capacity to fail, so no single edit
/// leads to it.
pub(super) fn shorten_and_vary(shrinker: &mut Shrinker) {
    let is_sequence =
        |domain: &Domain| matches!(domain, Domain::List(it) if it.form == ListForm::Commands);
    let nodes = shrinker.nodes();
    let Some((path, Domain::List(lists))) = nodes.iter().find(|(_, domain)| is_sequence(domain))
    else {
        return;
    };
    let is_scalar = |domain: &Domain| !matches!(domain, Domain::Variant(_)) && !is_sequence(domain);
    let scalars: Vec<_> = nodes.iter().filter(|(_, domain)| is_scalar(domain)).cloned().collect();
    let last_run = shrinker.runs + PATIENCE;
    for _ in 0..MOST_PROPOSALS {
        if !shrinker.may_search(last_run) {
            return;
        }
        let candidate = propose(shrinker, path, &lists.item, &scalars);
        if candidate.is_some_and(|candidate| shrinker.attempt(candidate)) {
            return;
        }
    }
}

fn propose<'a>(
    shrinker: &mut Shrinker<'a, '_>,
    sequence: &[usize],
    command: &'a Domain,
    scalars: &[(Path, &'a Domain)],
) -> Option<Value> {
    let mut candidate = shrinker.best.clone();
    for _ in 0..shrinker.sampler.rng.below(3).min(scalars.len()) {
        let (path, domain) = &scalars[shrinker.sampler.rng.below(scalars.len())];
        *candidate.at_mut(path)? = vary(shrinker, path, domain, scalars)?;
    }
    let Value::List(commands) = candidate.at_mut(sequence)? else { return None };
    let sampler = &mut shrinker.sampler;
    for _ in 0..1 + sampler.rng.below(1 + commands.len() / 2) {
        commands.remove((!commands.is_empty()).then(|| sampler.rng.below(commands.len()))?);
    }
    if !commands.is_empty() {
        let (from, to) = (sampler.rng.below(commands.len()), sampler.rng.below(commands.len()));
        match sampler.rng.below(4) {
            0 => commands[to] = sampler.fresh(command)?,
            1 => {
                let moved = commands.remove(from);
                commands.insert(to, moved);
            }
            _ => {}
        }
    }
    Some(candidate)
}

/// A step down, another value of the sample, or a fresh one.
fn vary<'a>(
    shrinker: &mut Shrinker<'a, '_>,
    path: &[usize],
    domain: &'a Domain,
    scalars: &[(Path, &'a Domain)],
) -> Option<Value> {
    let (other, its_domain) = &scalars[shrinker.sampler.rng.below(scalars.len())];
    match (shrinker.sampler.rng.below(3), shrinker.at(path)?, domain) {
        (0, &Value::Int(value), Domain::Int(ints)) => {
            Some(Value::Int(super::numbers::toward(value, ints.origin, 1)))
        }
        (1, ..) if *its_domain == domain => shrinker.at(other).cloned(),
        _ => shrinker.sampler.fresh(domain),
    }
}
