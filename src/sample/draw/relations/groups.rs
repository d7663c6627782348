//! Relations among several numbers: all are equal, one is the result of others, or they add up.

use crate::sample::domain::{Ints, Sample};
use crate::sample::draw::chooser::Chooser;
use crate::sample::draw::ints;
use crate::sample::parts::Part;
use crate::sample::rng::Weighted;

type Group<'a> = [Part<'a, Ints>];
type Relation = fn(&mut Chooser, &Group, &mut Sample) -> Option<()>;

const RELATIONS: Weighted<Relation> = &[(1, all_equal), (1, result_of_two), (2, adding_up)];

pub(super) fn relate(
    chooser: &mut Chooser,
    mut group: Vec<Part<Ints>>,
    sample: &mut Sample,
) -> Option<()> {
    // Where one column is the total of the others, it mostly comes last.
    if group.len() > 2 && chooser.rng.one_in(5) {
        let total = group.pop()?.get(sample)?;
        return share_out(chooser, total, &group, sample);
    }
    chooser.rng.shuffle(&mut group);
    let unit = group.first()?.domain.notation().unit();
    group.retain(|number| number.domain.notation().unit() == unit);
    if group.len() > 3 && chooser.rng.one_in(3) {
        group.truncate(2 + chooser.rng.below(group.len() - 2));
    }
    chooser.rng.weighted(RELATIONS)(chooser, &group, sample)
}

fn all_equal(_: &mut Chooser, group: &Group, sample: &mut Sample) -> Option<()> {
    let first = group.first()?.get(sample)?;
    for number in group {
        // A number whose range lacks the value keeps its own.
        number.set(sample, first);
    }
    Some(())
}

/// Makes the third number the sum, the difference, the mean or the product of the first two.
fn result_of_two(chooser: &mut Chooser, group: &Group, sample: &mut Sample) -> Option<()> {
    let [a, b, result, ..] = group else { return adding_up(chooser, group, sample) };
    let (a, b) = (a.get(sample)?, b.get(sample)?);
    let sum = a.checked_add(b);
    let results = [sum, sum, a.checked_sub(b), Some(a.midpoint(b)), a.checked_mul(b)];
    result.set(sample, chooser.rng.pick(&results)?)
}

fn adding_up(chooser: &mut Chooser, group: &Group, sample: &mut Sample) -> Option<()> {
    let total = total(chooser, group.first()?.domain, group.len() as i128)?;
    share_out(chooser, total, group, sample)
}

/// Draws a total, given the range of each number and that of their sum.
type Total = fn(&mut Chooser, &Ints, &Ints) -> Option<i128>;

const TOTALS: Weighted<Total> = &[(2, upper_bound), (1, zero_or_round), (3, hinted)];

/// Draws a sum for `count` numbers that is likely to expose a bug, such as a bound or a hint.
pub(super) fn total(chooser: &mut Chooser, each: &Ints, count: i128) -> Option<i128> {
    let (min, max) = (each.min.min(0), each.max.saturating_mul(count).max(0));
    let sums = Ints::spelled(each.spelling.clone(), min, max);
    chooser.rng.weighted(TOTALS)(chooser, each, &sums)
}

fn upper_bound(chooser: &mut Chooser, each: &Ints, _: &Ints) -> Option<i128> {
    each.max.checked_add(chooser.rng.pick(&[0, 0, 0, 1]))
}

fn zero_or_round(chooser: &mut Chooser, _: &Ints, sums: &Ints) -> Option<i128> {
    if sums.min < 0 { Some(0) } else { ints::round(chooser.rng, sums) }
}

fn hinted(chooser: &mut Chooser, _: &Ints, sums: &Ints) -> Option<i128> {
    ints::hinted(chooser, sums)
}

/// Makes the numbers add up to `total`, and fails if their ranges do not allow that.
fn share_out(chooser: &mut Chooser, total: i128, group: &Group, sample: &mut Sample) -> Option<()> {
    let mut left = total;
    for (index, number) in group.iter().enumerate() {
        let &Ints { min, max, .. } = number.domain;
        let later = (group.len() - index - 1) as i128;
        // Each takes up to twice its share of what is left, and the last takes it all.
        let limit = (left / (later + 1)).saturating_mul(2);
        let wanted = if later == 0 {
            left
        } else if min < 0 && (left == 0 || chooser.rng.one_in(2)) {
            number.get(sample)? / group.len() as i128
        } else {
            chooser.rng.between(limit.min(0), limit.max(0))
        };
        let share = wanted.clamp(min, max);
        number.set(sample, share)?;
        left = left.checked_sub(share)?;
    }
    (left == 0).then_some(())
}

#[test]
fn each_relation_is_what_it_names() {
    use crate::sample::domain::Value;
    let ints = Ints::between(0, 999);
    let group = [0, 1, 2].map(|index| Part { path: vec![index], domain: &ints });
    let related = |relation: Relation| {
        crate::sample::draw::chooser::draws(|chooser| {
            let mut sample = Sample::of([30, 20, 7].map(Value::Int).into());
            relation(chooser, &group, &mut sample)?;
            Some(group.each_ref().map(|number| number.get(&sample).unwrap()))
        })
    };
    assert!(related(all_equal).iter().all(|numbers| *numbers == [30; 3]));
    assert!(related(result_of_two).iter().all(|it| matches!(it, [30, 20, 50 | 10 | 25 | 600])));
    let sums: Vec<i128> = related(adding_up).iter().map(|numbers| numbers.iter().sum()).collect();
    assert!([40, 700, 999, 1_000].iter().all(|total| sums.contains(total)));
}
