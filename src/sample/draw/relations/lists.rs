//! Relations between a list or a text and another value.

use crate::sample::domain::{Domain, Value};
use crate::sample::rng::{Rng, Weighted};

/// Derives a number from a list, such as its length. The last argument is an offset of -1, 0 or 1.
type Measure = fn(&mut Rng, &[Value], i128) -> Option<i128>;

const MEASURES: Weighted<Measure> = &[(1, sum), (1, any_index), (2, length)];

pub(super) fn measure(rng: &mut Rng, items: &[Value]) -> Option<i128> {
    let slip = rng.pick(&[0, 0, -1, -1, 1]);
    rng.weighted(MEASURES)(rng, items, slip)
}

fn sum(_: &mut Rng, items: &[Value], slip: i128) -> Option<i128> {
    items.iter().try_fold(slip, |sum, item| match item {
        Value::Int(int) => sum.checked_add(*int),
        _ => None,
    })
}

fn any_index(rng: &mut Rng, items: &[Value], _: i128) -> Option<i128> {
    Some(rng.below(items.len()) as i128)
}

fn length(_: &mut Rng, items: &[Value], slip: i128) -> Option<i128> {
    Some(items.len() as i128 + slip)
}

/// The copy of a list, and two places in it or at its end that were drawn for its change.
struct Duplicate<'l> {
    items: &'l mut Vec<Value>,
    here: usize,
    there: usize,
}

impl<'l> Duplicate<'l> {
    fn new(rng: &mut Rng, items: &'l mut Vec<Value>) -> Self {
        Self { here: rng.below(items.len() + 1), there: rng.below(items.len() + 1), items }
    }
}

type Kinship = fn(&mut Rng, Duplicate);

const KINSHIPS: Weighted<Kinship> = &[
    (2, shuffled),
    (1, reversed),
    (1, rotated),
    (1, prefix),
    (1, suffix),
    (1, stretch),
    (1, subsequence),
    (1, one_removed),
    (1, one_replaced),
    (2, |_, _| {}),
];

/// Returns a copy of `value` for `target`. Of a list or a text, it may also be a permutation, a
/// part or a near copy.
pub(super) fn relative(
    rng: &mut Rng,
    source: &Domain,
    value: &Value,
    target: &Domain,
) -> Option<Value> {
    let mut copy = value.clone();
    if let Value::List(items) = &mut copy {
        let duplicate = Duplicate::new(rng, items);
        rng.weighted(KINSHIPS)(rng, duplicate);
    }
    if !source.is_text() {
        return target.contains(&copy).then_some(copy);
    }
    let text = source.text(&copy);
    target.read(&if rng.one_in(8) { text.to_uppercase() } else { text })
}

fn shuffled(rng: &mut Rng, list: Duplicate) {
    rng.shuffle(list.items);
}

fn reversed(_: &mut Rng, list: Duplicate) {
    list.items.reverse();
}

fn rotated(_: &mut Rng, list: Duplicate) {
    list.items.rotate_left(list.here);
}

fn prefix(_: &mut Rng, list: Duplicate) {
    list.items.truncate(list.here);
}

fn suffix(_: &mut Rng, list: Duplicate) {
    list.items.drain(..list.here);
}

fn stretch(_: &mut Rng, Duplicate { items, here, there }: Duplicate) {
    items.truncate(here.max(there));
    items.drain(..here.min(there));
}

fn subsequence(rng: &mut Rng, list: Duplicate) {
    list.items.retain(|_| rng.one_in(2));
}

fn one_removed(_: &mut Rng, Duplicate { items, here, .. }: Duplicate) {
    if here < items.len() {
        items.remove(here);
    }
}

fn one_replaced(_: &mut Rng, Duplicate { items, here, there }: Duplicate) {
    if here.max(there) < items.len() {
        items[here] = items[there].clone();
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::sample::draw::chooser::draws;
    use crate::sample::testing::domain_of;

    #[test]
    fn each_measure_is_what_it_names() {
        let measured = |measure: Measure| {
            let all = draws(|chooser| measure(chooser.rng, &[10, 20, 30].map(Value::Int), -1));
            Vec::from_iter(BTreeSet::from_iter(all))
        };
        assert_eq!(measured(sum), [59]);
        assert_eq!(measured(any_index), [0, 1, 2]);
        assert_eq!(measured(length), [2]);
    }

    #[test]
    fn each_kinship_is_what_it_names() {
        let text = domain_of("String");
        let kin = |kinship: Kinship| {
            let all = draws(|chooser| {
                let mut items = text.read("abc")?.children().to_vec();
                let duplicate = Duplicate::new(chooser.rng, &mut items);
                kinship(chooser.rng, duplicate);
                Some(text.text(&Value::List(items)))
            });
            Vec::from_iter(BTreeSet::from_iter(all)).join(" ")
        };
        assert_eq!(kin(shuffled), "abc acb bac bca cab cba");
        assert_eq!(kin(reversed), "cba");
        assert_eq!(kin(rotated), "abc bca cab");
        assert_eq!(kin(prefix), " a ab abc");
        assert_eq!(kin(suffix), " abc bc c");
        assert_eq!(kin(stretch), " a ab abc b bc c");
        assert_eq!(kin(subsequence), " a ab abc ac b bc c");
        assert_eq!(kin(one_removed), "ab abc ac bc");
        assert_eq!(kin(one_replaced), "aac aba abb abc acc bbc cbc");
    }
}
