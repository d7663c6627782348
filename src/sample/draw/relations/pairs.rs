//! Relations between two numbers.

use super::{MAX_TRIES, groups};
use crate::sample::domain::{Domain, Floats, Ints, Sample};
use crate::sample::draw::chooser::Chooser;
use crate::sample::parts::Part;
use crate::sample::rng::Weighted;

/// Makes the number `to` depend on the number `from`.
pub(super) fn relate(
    chooser: &mut Chooser,
    from: Part,
    to: Part,
    sample: &mut Sample,
) -> Option<()> {
    match (from.domain, to.domain) {
        (Domain::Int(source), Domain::Int(target)) => {
            let (from, to) = (from.into_int()?, to.into_int()?);
            let first = from.get(sample)?;
            let fits = |&(a, b): &(i128, i128)| source.contains(a) && target.contains(b);
            let related = |_| related(chooser, first, source, target).filter(fits);
            let (a, b) = (0..MAX_TRIES).find_map(related)?;
            from.set(sample, a).and(to.set(sample, b))
        }
        (Domain::Float(_), Domain::Float(floats)) => {
            let related = related_float(chooser, from.into_float()?.get(sample)?, floats);
            to.into_float()?.set(sample, related)
        }
        (Domain::Int(_), _) => make_equal(from.into_int()?, to.into_float()?, sample),
        _ => make_equal(to.into_int()?, from.into_float()?, sample),
    }
}

fn make_equal(int: Part<Ints>, float: Part<Floats>, sample: &mut Sample) -> Option<()> {
    float.set(sample, int.get(sample)? as f64 / int.domain.notation().unit() as f64)
}

fn related_float(chooser: &mut Chooser, a: f64, floats: &Floats) -> f64 {
    let factor = chooser.rng.between(2, 10) as f64;
    let (up, down) = (floats.next(a, true), floats.next(a, false));
    chooser.rng.pick(&[a, a, a, up, down, a + 1.0, -a, a * factor, a / 2.0, floats.max - a])
}

/// The first number of a pair, and the range of the second.
struct Pair<'a> {
    first: i128,
    /// This is the first number converted to the unit of the second, such as days to seconds.
    same: i128,
    /// This is 1 or -1, for a relation that can go either way.
    sign: i128,
    target: &'a Ints,
}

impl Pair<'_> {
    fn unit(&self) -> i128 {
        self.target.notation().unit()
    }

    fn apart(&self, distance: i128) -> Option<(i128, i128)> {
        Some((self.first, self.same.checked_add(self.sign * distance)?))
    }
}

/// Returns both numbers, since some relations have to lower the first.
type Relation = fn(&mut Chooser, Pair) -> Option<(i128, i128)>;

const RELATIONS: Weighted<Relation> = &[
    (9, equal),
    (3, adjacent),
    (3, near),
    (6, opposite),
    (6, multiple),
    (3, a_hint_apart),
    (3, adding_up),
    (1, square),
    (2, multiplying_up),
    (3, in_a_hinted_ratio),
    (3, equal_when_cast),
];

fn related(
    chooser: &mut Chooser,
    first: i128,
    source: &Ints,
    target: &Ints,
) -> Option<(i128, i128)> {
    let (own_unit, unit) = (source.notation().unit(), target.notation().unit());
    let same = if own_unit == unit { first } else { first.checked_mul(unit)? / own_unit };
    let sign = chooser.rng.sign();
    chooser.rng.weighted(RELATIONS)(chooser, Pair { first, same, sign, target })
}

fn equal(_: &mut Chooser, pair: Pair) -> Option<(i128, i128)> {
    pair.apart(0)
}

fn adjacent(_: &mut Chooser, pair: Pair) -> Option<(i128, i128)> {
    pair.apart(1)
}

fn near(chooser: &mut Chooser, pair: Pair) -> Option<(i128, i128)> {
    pair.apart(chooser.rng.between(1, 4) * chooser.rng.pick(&[1, pair.unit()]))
}

/// Negates a number. A date has no opposite, so it moves by a week, a month or a year.
fn opposite(chooser: &mut Chooser, pair: Pair) -> Option<(i128, i128)> {
    match pair.target.notation().cycles() {
        Some(cycles) => pair.apart(cycles.period(chooser.rng)),
        None => Some((pair.first, pair.same.checked_neg()?)),
    }
}

fn multiple(chooser: &mut Chooser, Pair { first, same, target, .. }: Pair) -> Option<(i128, i128)> {
    let hint = chooser.hints().int_between(2, 1_000).unwrap_or(10);
    let any = chooser.rng.between(2, 12);
    let factor = chooser.rng.pick(&[2, any, any, hint]);
    match same.checked_mul(factor).filter(|multiple| target.contains(*multiple)) {
        Some(multiple) => Some((first, multiple)),
        // A number that is too large for a multiple gets a divisor.
        None => Some((first - first % factor, same / factor)),
    }
}

fn a_hint_apart(chooser: &mut Chooser, pair: Pair) -> Option<(i128, i128)> {
    let reach = pair.target.max.saturating_sub(pair.target.min) / pair.unit();
    let (first, second) = pair.apart(chooser.hints().int_between(1, reach)? * pair.unit())?;
    Some((first, second.checked_add(chooser.rng.pick(&[0, 0, 1, -1]))?))
}

/// Makes their sum a bound, a hint or a round number.
fn adding_up(chooser: &mut Chooser, pair: Pair) -> Option<(i128, i128)> {
    Some((pair.first, groups::total(chooser, pair.target, 2)?.checked_sub(pair.same)?))
}

fn square(_: &mut Chooser, pair: Pair) -> Option<(i128, i128)> {
    let root = pair.first.checked_isqrt()?;
    Some((root, root * root))
}

/// Makes their product just reach or just miss a bound, a hint or a round number.
fn multiplying_up(chooser: &mut Chooser, pair: Pair) -> Option<(i128, i128)> {
    let factor = groups::total(chooser, pair.target, i128::MAX)?.checked_div(pair.same)?;
    Some((pair.first, factor.checked_add(pair.sign.max(0))?))
}

fn in_a_hinted_ratio(
    chooser: &mut Chooser,
    Pair { first, same, .. }: Pair,
) -> Option<(i128, i128)> {
    let mut term = || chooser.hints().int_between(2, 100);
    let (own, other) = (term()?, term()?);
    Some((first - first % own, (same / own).checked_mul(other)?))
}

/// Makes them differ only in a bit that a cast to a narrower type drops.
fn equal_when_cast(chooser: &mut Chooser, pair: Pair) -> Option<(i128, i128)> {
    Some((pair.first, pair.same ^ 1 << chooser.rng.pick(&[8, 16, 32])))
}

#[test]
fn each_relation_is_what_it_names() {
    use std::collections::BTreeSet;
    let target = &Ints::between(-1_000, 1_000);
    let pairs = |relation: Relation| {
        let pair = || Pair { first: 50, same: 50, sign: 1, target };
        let all = crate::sample::draw::chooser::draws(|chooser| relation(chooser, pair()));
        Vec::from_iter(BTreeSet::from_iter(all))
    };
    assert_eq!(pairs(equal), [(50, 50)]);
    assert_eq!(pairs(adjacent), [(50, 51)]);
    assert_eq!(pairs(near), [(50, 51), (50, 52), (50, 53), (50, 54)]);
    assert_eq!(pairs(opposite), [(50, -50)]);
    assert!(pairs(multiple).iter().all(|&(a, b)| b % 50 == 0 || (a, b) == (40, 1)));
    assert_eq!(pairs(a_hint_apart), [89, 90, 91, 749, 750, 751].map(|b| (50, b)));
    assert!([950, 650, -50].iter().all(|b| pairs(adding_up).contains(&(50, *b))));
    assert_eq!(pairs(square), [(7, 49)]);
    assert!(pairs(multiplying_up).contains(&(50, 21)));
    assert_eq!(pairs(in_a_hinted_ratio), [(40, 40)]);
    assert!(pairs(equal_when_cast).iter().all(|&(a, b)| a != b && a as u8 == b as u8));
}
