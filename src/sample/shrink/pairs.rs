//! Passes that change two numbers at once, for a failure that depends on how they relate.

use super::ints::{Int, largest_amount_if_any, toward};
use super::{MAX_COMPARED, SHORT, Shrinker};
use crate::sample::domain::{Ints, Value};
use crate::sample::parts::Part;

fn numbers<'a>(shrinker: &Shrinker<'a, '_>) -> impl Iterator<Item = Part<'a, Ints>> + use<'a> {
    shrinker.parts().into_iter().filter_map(Part::into_number)
}

/// Calls `pass` on two numbers at a time, of which the earlier is not yet at its origin. Among
/// many numbers, each is paired only with the next two.
fn for_each(shrinker: &mut Shrinker, mut pass: impl FnMut(&mut Shrinker, Int, Int)) {
    let numbers: Vec<_> = numbers(shrinker).take(MAX_COMPARED).collect();
    let reach = if numbers.len() > 2 * SHORT { 2 } else { numbers.len() };
    for (index, first) in numbers.iter().enumerate() {
        for second in numbers[index + 1..].iter().take(reach) {
            if let Some(a) = Int::of(shrinker, first).filter(|a| a.distance() > 0)
                && let Some(b) = Int::of(shrinker, second)
            {
                pass(shrinker, a, b);
            }
        }
    }
}

/// Lowers two distances from their origins together by some steps, and returns the new distances.
type Descent = fn((u128, u128), u128) -> Option<(u128, u128)>;

const DESCENTS: [Descent; 4] =
    [digit_for_digit::<10>, digit_for_digit::<2>, digit_for_digit::<16>, in_proportion];

/// The second counts the digits of the first, as from (10^18, 19) to (10^9, 10).
fn digit_for_digit<const BASE: u128>((a, b): (u128, u128), steps: u128) -> Option<(u128, u128)> {
    Some((a / BASE.checked_pow(steps.try_into().ok()?)?, b.checked_sub(steps)?))
}

/// The first is about a multiple of the second, as from (701, 100) to (71, 10).
fn in_proportion((a, b): (u128, u128), steps: u128) -> Option<(u128, u128)> {
    let factor = a.saturating_add(b / 2).checked_div(b)?;
    Some((a.checked_sub(factor.checked_mul(steps)?)?, b.checked_sub(steps)?))
}

/// Lowers a number together with a much smaller one that bounds it.
pub(super) fn scale_both(shrinker: &mut Shrinker) {
    if numbers(shrinker).count() > SHORT {
        return;
    }
    for_each(shrinker, |shrinker, a, b| {
        let (a, b) = if a.distance() > b.distance() { (a, b) } else { (b, a) };
        let before = shrinker.improvements();
        let is_much_larger = a.distance() / 2 >= b.distance();
        for descent in DESCENTS.into_iter().filter(|_| is_much_larger) {
            let max_steps = if shrinker.improvements() == before { b.distance() } else { 0 };
            largest_amount_if_any(max_steps, |steps| {
                descent((a.distance(), b.distance()), steps).is_some_and(|(of_a, of_b)| {
                    shrinker.attempt(|it| {
                        a.lower(it, a.distance() - of_a).and(b.lower(it, b.distance() - of_b))
                    })
                })
            });
        }
    });
}

/// Lowers two numbers by the same amount, for a failure that depends on their difference.
pub(super) fn lower_both(shrinker: &mut Shrinker) {
    for_each(shrinker, |shrinker, a, b| {
        largest_amount_if_any(a.distance().min(b.distance()), |amount| {
            shrinker.attempt(|sample| a.lower(sample, amount).and(b.lower(sample, amount)))
        });
    });
}

/// Moves an amount from one number to a later one, for a failure that depends on their sum.
pub(super) fn move_amounts(shrinker: &mut Shrinker) {
    for_each(shrinker, |shrinker, from, to| {
        let &Ints { min, max, .. } = to.part.domain;
        let bound = if from.value > from.origin() { max } else { min };
        largest_amount_if_any(from.distance().min(to.value.abs_diff(bound)), |amount| {
            shrinker.attempt(|sample| {
                from.lower(sample, amount)?;
                to.part.set(sample, toward(to.value, bound, amount))
            })
        });
    });
}

/// Deletes a number from a list and adds it to another, for a failure that depends on a total.
pub(super) fn merge_items(shrinker: &mut Shrinker) {
    let is_item = |part: &Part<Ints>| part.is_item(shrinker.best());
    let items: Vec<_> = numbers(shrinker).filter(is_item).take(MAX_COMPARED).collect();
    // Going backwards keeps the remaining paths valid after a deletion.
    for (index, gone) in items.iter().enumerate().rev() {
        items[..index].iter().rev().take(SHORT).any(|kept| {
            shrinker.attempt(|sample| {
                let sum = wrapping_sum(kept.get(sample)?, gone.get(sample)?, kept.domain)?;
                kept.set(sample, sum)?;
                gone.remove(sample).map(drop)
            })
        });
    }
}

/// Adds two numbers, and wraps within their range as machine integers do.
fn wrapping_sum(a: i128, b: i128, ints: &Ints) -> Option<i128> {
    let sum = a.checked_add(b)?;
    if ints.contains(sum) {
        return Some(sum);
    }
    let size = ints.max.checked_sub(ints.min)?.checked_add(1)?;
    Some(sum.checked_sub(ints.min)?.rem_euclid(size) + ints.min)
}

/// Exchanges two values wherever they stand, as from `b, a, b` to `a, b, a`. That suits a failure
/// which depends on which values are equal, and not on what they are.
pub(super) fn exchange_values(shrinker: &mut Shrinker) {
    let mut ints = shrinker.ints();
    ints.truncate(MAX_COMPARED);
    for (index, first) in ints.iter().enumerate() {
        let is_alike = |other: &&Part<Ints>| other.domain == first.domain;
        for second in ints[index + 1..].iter().filter(is_alike) {
            let pair = Int::of(shrinker, first).zip(Int::of(shrinker, second));
            let Some((a, b)) = pair.filter(|(a, b)| a.distance() > b.distance()) else { continue };
            shrinker.attempt(|sample| {
                for part in ints.iter().filter(is_alike) {
                    match part.get(sample) {
                        Some(int) if int == a.value => {
                            part.set_value(sample, Value::Int(b.value))?
                        }
                        Some(int) if int == b.value => {
                            part.set_value(sample, Value::Int(a.value))?
                        }
                        _ => {}
                    }
                }
                Some(())
            });
        }
    }
}
