//! Lists every sample of a space that has few.
//!
//! The values of a domain can be counted and numbered, if its columns are taken at their widest and
//! no rule between them is heeded. Each numbered value is then fitted to the space, and those that
//! the steps could not tell apart count once.

use std::collections::HashSet;

use super::domain::{Domain, Field, Sample, Value};
use super::space::Space;

/// Listing must stay cheap beside running the samples, however many those are.
const MAX_CASES: u64 = 20_000;
/// Rules between columns may leave few cases of many candidates. This many are tried for each.
const MAX_CANDIDATES_FOR_A_CASE: u64 = 50;

impl Space {
    /// Returns each different sample, or `None` if there are more than `limit`.
    pub fn all_cases(&self, limit: u64) -> Option<Vec<Sample>> {
        let limit = limit.min(MAX_CASES);
        let counter = Counter { limit: limit * MAX_CANDIDATES_FOR_A_CASE, space: self };
        let mut seen = HashSet::new();
        let mut cases = Vec::new();
        for number in 0..counter.count(&self.root)? {
            let mut sample = Sample(counter.value(&self.root, number)?);
            let texts = |sample: &Sample| -> Vec<_> {
                let columns = self.fields().iter().zip(sample.values());
                columns.map(|(field, value)| field.domain.text(value)).collect()
            };
            if self.fit(&mut sample) && seen.insert(texts(&sample)) {
                cases.push(sample);
            }
            if cases.len() as u64 > limit {
                return None;
            }
        }
        Some(cases).filter(|cases| !cases.is_empty())
    }
}

struct Counter<'a> {
    space: &'a Space,
    /// A domain with more values than this is not counted.
    limit: u64,
}

impl Counter<'_> {
    fn count(&self, domain: &Domain) -> Option<u64> {
        let count = match domain {
            Domain::Int(ints) if ints.pool().is_none() => {
                u64::try_from(ints.max.abs_diff(ints.min)).ok()?.checked_add(1)?
            }
            Domain::List(lists) => {
                let items = self.count(&lists.item)?;
                let lengths = lists.min_len..=lists.max_len?;
                self.sum(lengths.map(|length| items.checked_pow(length.try_into().ok()?)))?
            }
            Domain::Variant(variants) => {
                self.sum(variants.rows.iter().map(|row| self.of_row(row)))?
            }
            Domain::Copy(reference) if reference.is_element => {
                // Only a column is known here. A field of a row is not, and leaves the space uncounted.
                let list = self.space.fields().iter().find(|it| it.slot == reference.slot)?;
                let Domain::List(lists) = &list.domain else { return None };
                lists.max_len? as u64
            }
            Domain::Copy(_) => 1,
            Domain::Except(except) => self.count(&except.of)?,
            _ => return None,
        };
        (count <= self.limit).then_some(count)
    }

    fn sum(&self, mut counts: impl Iterator<Item = Option<u64>>) -> Option<u64> {
        counts.try_fold(0_u64, |sum, count| sum.checked_add(count?).filter(|it| *it <= self.limit))
    }

    fn of_row(&self, row: &[Field]) -> Option<u64> {
        row.iter().try_fold(1_u64, |product, field| product.checked_mul(self.count(&field.domain)?))
    }

    /// Returns the value of `domain` that has this `number`, counted from 0.
    fn value(&self, domain: &Domain, mut number: u64) -> Option<Value> {
        match domain {
            Domain::Int(ints) => return Some(Value::Int(ints.min + i128::from(number))),
            Domain::List(lists) => {
                for length in lists.min_len..=lists.max_len? {
                    match number.checked_sub(self.count(&lists.item)?.pow(length as u32)) {
                        Some(rest) => number = rest,
                        None => {
                            let items = std::iter::repeat_n(&lists.item, length);
                            return self.digits(items, number).map(Value::List);
                        }
                    }
                }
            }
            Domain::Variant(variants) => {
                for (index, row) in variants.rows.iter().enumerate() {
                    match number.checked_sub(self.of_row(row)?) {
                        Some(rest) => number = rest,
                        None => {
                            let fields = row.iter().map(|field| &field.domain);
                            return Some(Value::Variant(index, self.digits(fields, number)?));
                        }
                    }
                }
            }
            Domain::Copy(_) => return Some(Value::item_of_a_column(number as usize)),
            Domain::Except(except) => return self.value(&except.of, number),
            _ => {}
        }
        None
    }

    /// Reads `number` as digits, of which each has as many values as one of `domains`.
    fn digits<'d>(
        &self,
        domains: impl Iterator<Item = &'d Domain>,
        mut number: u64,
    ) -> Option<Vec<Value>> {
        let digit = |domain| {
            let base = self.count(domain)?;
            let digit = number.checked_rem(base)?;
            number /= base;
            self.value(domain, digit)
        };
        domains.map(digit).collect()
    }
}

#[cfg(test)]
mod tests {
    use crate::sample::testing::space;

    /// A test's space has the column `n: 1..=9` before those of its headers.
    #[test]
    fn cases_are_counted_as_the_steps_see_them() {
        for (header, cases) in [
            ("bool", Some(9 * 2)),
            ("1..=<n>", Some(45)),
            ("either(0..=2, 1..=3)", Some(9 * 4)),
            ("optional(/[ab]{1,2}/)", Some(9 * 7)),
            ("list(bool, len=0..=2)", Some(9 * 7)),
            ("date(2024-02-28..=2024-03-01)", Some(9 * 3)),
            ("except(1..=9, <n>)", Some(9 * 8)),
            ("list(0..=2, unique=true, len=2)", Some(9 * 6)),
            ("0..=99", None),
            ("list(bool)", None),
            ("0.0..1.0", None),
        ] {
            let listed = space(&[header]).unwrap().all_cases(100).map(|cases| cases.len());
            assert_eq!(listed, cases, "{header}");
        }
    }
}
