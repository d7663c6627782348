//! Makes some values of a sample depend on others: equal, near, a multiple, a sum, a part.
//!
//! Each edit stays within the bounds that are stated as numbers. Those that are other columns are
//! left to [`Space::fit`](crate::sample::space::Space::fit).

use super::Sampler;
use crate::sample::domain::{Domain, Floats, Ints, Sample, Value};

/// A number somewhere in a sample.
enum Number<'s> {
    Int(&'s Ints, &'s mut i128),
    Float(&'s Floats, &'s mut f64),
}

const TRIES: usize = 6;

impl Sampler<'_> {
    pub(super) fn relate(&mut self, sample: &mut Sample) {
        let Value::Variant(_, values) = &mut sample.0 else { return };
        for _ in 0..TRIES {
            let (from, to) = self.two_of(values.len());
            if self.relate_columns(values, from, to).is_some() && !self.rng.one_in(4) {
                return;
            }
        }
    }

    /// Two indexes below `count`, which differ if they can.
    fn two_of(&mut self, count: usize) -> (usize, usize) {
        let first = self.rng.below(count);
        (first, (first + 1 + self.rng.below(count.saturating_sub(1))) % count.max(1))
    }

    fn relate_columns(&mut self, values: &mut [Value], from: usize, to: usize) -> Option<()> {
        let fields = self.space.fields();
        let (source, target) = (&fields.get(from)?.domain, &fields[to].domain);
        match (source, target) {
            (Domain::Int(_) | Domain::Float(_), Domain::Int(_) | Domain::Float(_))
                if from != to && is_number(source) && is_number(target) =>
            {
                if self.rng.one_in(if values.len() > 2 { 2 } else { 6 }) {
                    let mut all = Vec::with_capacity(values.len());
                    for (field, value) in fields.iter().zip(values) {
                        if let (Domain::Int(ints), Value::Int(int)) = (&field.domain, value)
                            && ints.is_number()
                        {
                            all.push((ints, int));
                        }
                    }
                    return self.relate_group(all);
                }
                let [a, b] = values.get_disjoint_mut([from, to]).ok()?;
                self.relate_pair(number(source, a)?, number(target, b)?)
            }
            (Domain::List(_), Domain::Int(ints)) if ints.is_number() && self.rng.one_in(2) => {
                values[to] =
                    Value::Int(self.measure(&values[from]).filter(|it| ints.contains(*it))?);
                Some(())
            }
            _ if from != to && are_alike(source, target) && !self.rng.one_in(8) => {
                values[to] = self.derived(source, &values[from], target)?;
                Some(())
            }
            _ if from != to && self.rng.one_in(2) => {
                let [a, b] = values.get_disjoint_mut([from, to]).ok()?;
                let (a, b) = (self.any_number(source, a)?, self.any_number(target, b)?);
                self.relate_pair(a, b)
            }
            _ => self.relate_within(target, &mut values[to]),
        }
    }

    fn any_number<'s>(&mut self, domain: &'s Domain, value: &'s mut Value) -> Option<Number<'s>> {
        let mut all = Vec::new();
        numbers(domain, value, &mut all);
        (!all.is_empty()).then(|| all.swap_remove(self.rng.below(all.len())))
    }

    /// Two numbers of one list, table or sequence; or all those of one field.
    fn relate_within(&mut self, domain: &Domain, value: &mut Value) -> Option<()> {
        let mut all = Vec::new();
        numbers(domain, value, &mut all);
        if all.len() < 2 {
            return None;
        }
        let first = self.rng.below(all.len() - 1);
        if self.rng.one_in(2) {
            let Number::Int(chosen, _) = all[first] else { return None };
            let of_that_field = all.into_iter().filter_map(|number| match number {
                Number::Int(ints, int) if std::ptr::eq(ints, chosen) => Some((ints, int)),
                _ => None,
            });
            return self.relate_group(of_that_field.collect());
        }
        let reach = if self.rng.one_in(2) { 1 } else { all.len() - 1 - first };
        let second = all.swap_remove(first + 1 + self.rng.below(reach));
        self.relate_pair(all.swap_remove(first), second)
    }

    fn relate_pair(&mut self, from: Number, to: Number) -> Option<()> {
        match (from, to) {
            (Number::Int(source, a), Number::Int(target, b)) => {
                let fits = |&(a, b): &(i128, i128)| source.contains(a) && target.contains(b);
                (*a, *b) =
                    (0..TRIES).find_map(|_| self.related(*a, source, target).filter(fits))?;
            }
            (Number::Float(_, &mut a), Number::Float(floats, b)) => {
                let factor = self.rng.between(2, 10) as f64;
                let (up, down) = (floats.next(a, true), floats.next(a, false));
                let related = [a, a, a, up, down, a + 1.0, -a, a * factor, a / 2.0, floats.max - a];
                *b =
                    Some(floats.narrow(self.rng.pick(&related))).filter(|b| floats.contains(*b))?;
            }
            (Number::Int(ints, &mut int), Number::Float(floats, float))
            | (Number::Float(floats, float), Number::Int(ints, &mut int)) => {
                let equal = floats.narrow(int as f64 / ints.spelling.unit() as f64);
                *float = Some(equal).filter(|equal| floats.contains(*equal))?;
            }
        }
        Some(())
    }

    /// `a`, or a smaller number in its place, and a number of `target` that is related to it.
    fn related(&mut self, a: i128, source: &Ints, target: &Ints) -> Option<(i128, i128)> {
        let (own, unit) = (source.spelling.unit(), target.spelling.unit());
        let same = if own == unit { a } else { a.checked_mul(unit)? / own };
        let sign = self.rng.pick(&[1, -1]);
        let b = match self.rng.below(14) {
            0..=2 => same,
            3 => same.checked_add(sign)?,
            4 => same.checked_add(sign * self.rng.between(1, 4) * self.rng.pick(&[1, unit]))?,
            5 | 6 if target.spelling.is_time() => {
                let days = self.rng.pick(&[1, 7, 28, 29, 30, 31, 365, 366]);
                same.checked_add(sign * days * unit)?
            }
            5 | 6 => same.checked_neg()?,
            7 | 8 => {
                let hint = self.hinted(|hints, rng| hints.int_between(2, 1_000, rng));
                let (any, hint) = (self.rng.between(2, 12), hint.unwrap_or(10));
                let factor = self.rng.pick(&[2, any, any, hint]);
                let multiple = same.checked_mul(factor).filter(|it| target.contains(*it));
                // A number that is too large for a multiple gets a divisor.
                return Some(multiple.map_or((a - a % factor, same / factor), |it| (a, it)));
            }
            9 => {
                let reach = target.max.saturating_sub(target.min) / unit;
                let apart = self.hinted(|hints, rng| hints.int_between(1, reach, rng))?;
                same.checked_add(sign * apart * unit)?.checked_add(self.rng.pick(&[0, 0, 1, -1]))?
            }
            10 => self.total(target, 2)?.checked_sub(same)?,
            11 if self.rng.one_in(3) => return Some((a.checked_isqrt()?, a.isqrt().pow(2))),
            // In the ratio of two hints.
            12 => {
                let mut term = || self.hinted(|hints, rng| hints.int_between(2, 100, rng));
                let (own, other) = (term()?, term()?);
                return Some((a - a % own, (same / own).checked_mul(other)?));
            }
            // Equal once both are cast to a narrower type.
            13 => same ^ 1 << self.rng.pick(&[8, 16, 32]),
            _ => self.total(target, i128::MAX)?.checked_div(same)?.checked_add(sign.max(0))?,
        };
        Some((a, b))
    }

    /// What `count` numbers might be wrong to add up to: a bound, a hint or a round number.
    fn total(&mut self, ints: &Ints, count: i128) -> Option<i128> {
        let (min, max) = (ints.min.min(0), ints.max.saturating_mul(count).max(0));
        let totals = Ints::spelled(ints.spelling.clone(), min, max);
        match self.rng.below(6) {
            0 | 1 => ints.max.checked_add(self.rng.pick(&[0, 0, 0, 1])),
            2 if min < 0 => Some(0),
            2 => self.round(&totals),
            _ => self.hinted_int(&totals),
        }
    }

    /// Makes the numbers all equal, one the result of others, or their sum a total.
    fn relate_group(&mut self, mut group: Vec<(&Ints, &mut i128)>) -> Option<()> {
        // A total mostly comes last.
        let last = if group.len() > 2 && self.rng.one_in(5) { group.pop() } else { None };
        if let Some((_, total)) = last {
            return self.share_out(*total, group);
        }
        self.rng.shuffle(&mut group);
        let (ints, first) = group.first().map(|(ints, int)| (*ints, **int))?;
        group.retain(|(other, _)| other.spelling.unit() == ints.spelling.unit());
        if group.len() > 3 && self.rng.one_in(3) {
            group.truncate(2 + self.rng.below(group.len() - 2));
        }
        if self.rng.one_in(4) {
            group.iter_mut().filter(|(ints, _)| ints.contains(first)).for_each(|it| *it.1 = first);
            return Some(());
        }
        if let [(_, a), (_, b), (target, c), ..] = &mut group[..]
            && self.rng.one_in(3)
        {
            let (sum, product) = (a.checked_add(**b), a.checked_mul(**b));
            let results = [sum, sum, a.checked_sub(**b), Some(a.midpoint(**b)), product];
            **c = self.rng.pick(&results).filter(|result| target.contains(*result))?;
            return Some(());
        }
        let total = self.total(ints, group.len() as i128)?;
        self.share_out(total, group)
    }

    /// Makes the numbers add up to `left`.
    fn share_out(&mut self, mut left: i128, group: Vec<(&Ints, &mut i128)>) -> Option<()> {
        let count = group.len();
        for (index, (ints, int)) in group.into_iter().enumerate() {
            // Up to twice its share of what is left; the last takes it all.
            let others = (count - index - 1) as i128;
            let share = (left / (others + 1)).saturating_mul(2);
            let wanted = match (others, ints.min < 0) {
                (0, _) => left,
                (_, true) if left == 0 || self.rng.one_in(2) => *int / count as i128,
                _ => self.rng.between(share.min(0), share.max(0)),
            };
            *int = wanted.clamp(ints.min, ints.max);
            left = left.checked_sub(*int)?;
        }
        (left == 0).then_some(())
    }

    /// A list's length or last index, or the sum of its numbers.
    fn measure(&mut self, list: &Value) -> Option<i128> {
        let (items, apart) = (list.children(), self.rng.pick(&[0, 0, -1, -1, 1]));
        let add = |sum: i128, item: &Value| match item {
            Value::Int(int) => sum.checked_add(*int),
            _ => None,
        };
        match self.rng.below(4) {
            0 => items.iter().try_fold(apart, add),
            1 => Some(self.rng.below(items.len()) as i128),
            _ => Some(items.len() as i128 + apart),
        }
    }

    /// A copy of `value`; of a list or a text, also a permutation, a part or a near copy.
    fn derived(&mut self, source: &Domain, value: &Value, target: &Domain) -> Option<Value> {
        let mut copy = value.clone();
        if let Value::List(items) = &mut copy {
            let (here, there) = (self.rng.below(items.len() + 1), self.rng.below(items.len() + 1));
            match self.rng.below(12) {
                0 | 1 => self.rng.shuffle(items),
                2 => items.reverse(),
                3 => items.rotate_left(here),
                4 => items.truncate(here),
                5 => drop(items.drain(..here)),
                6 => *items = items[here.min(there)..here.max(there)].to_vec(),
                7 => items.retain(|_| self.rng.one_in(2)),
                8 if here < items.len() => drop(items.remove(here)),
                9 if here.max(there) < items.len() => items[here] = items[there].clone(),
                _ => {}
            }
        }
        if !source.is_text() {
            return target.contains(&copy).then_some(copy);
        }
        let text = source.text(&copy);
        target.read(&if self.rng.one_in(8) { text.to_uppercase() } else { text })
    }
}

fn is_number(domain: &Domain) -> bool {
    matches!(domain, Domain::Float(_)) || matches!(domain, Domain::Int(ints) if ints.is_number())
}

fn are_alike(a: &Domain, b: &Domain) -> bool {
    match (a, b) {
        _ if a.is_text() || b.is_text() => a.is_text() && b.is_text(),
        (Domain::List(a), Domain::List(b)) => {
            a.item == b.item || (is_number(&a.item) && is_number(&b.item))
        }
        _ => a == b,
    }
}

fn number<'s>(domain: &'s Domain, value: &'s mut Value) -> Option<Number<'s>> {
    match (domain, value) {
        (Domain::Int(ints), Value::Int(int)) => ints.is_number().then_some(Number::Int(ints, int)),
        (Domain::Float(floats), Value::Float(float)) => Some(Number::Float(floats, float)),
        _ => None,
    }
}

fn numbers<'s>(domain: &'s Domain, value: &'s mut Value, all: &mut Vec<Number<'s>>) {
    match (domain, value) {
        _ if domain.is_text() => {}
        (Domain::List(lists), Value::List(items)) => {
            items.iter_mut().for_each(|item| numbers(&lists.item, item, all));
        }
        (Domain::Variant(variants), Value::Variant(row, values)) => {
            let fields = variants.rows[*row].iter().zip(values);
            fields.for_each(|(field, value)| numbers(&field.domain, value, all));
        }
        (domain, value) => all.extend(number(domain, value)),
    }
}
