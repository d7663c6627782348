//! Small changes to a sample, as typed values within their generators.

use super::{Sampler, Theme};
use crate::sample::domain::{Domain, Floats, Ints, Lists, Sample, Value};

/// A change may leave a dependent column with no value. After this many, the sample stays.
const TRIES: usize = 8;

impl<'a> Sampler<'a> {
    /// `sample` with one to three edits, some of which splice in the guide's hints.
    ///
    /// `sample` must fit the space, and so does the result.
    pub fn mutate(&mut self, sample: &Sample) -> Sample {
        for _ in 0..TRIES {
            let mut changed = sample.clone();
            for _ in 0..self.rng.pick(&[1, 1, 1, 2, 3]) {
                self.begin(Theme::Mixed);
                if self.rng.one_in(10) {
                    self.relate(&mut changed);
                } else {
                    self.edit(&self.space.root, &mut changed.0);
                }
            }
            if self.space.fit(&mut changed) && changed != *sample {
                return changed;
            }
        }
        sample.clone()
    }

    fn edit(&mut self, domain: &'a Domain, value: &mut Value) -> Option<()> {
        match (domain, &mut *value) {
            _ if domain.is_text() && self.rng.one_in(3) => {
                *value = self.spliced(domain, value.clone());
            }
            (Domain::Int(ints), Value::Int(int)) => {
                *int = self.edited_int(ints, *int).unwrap_or_else(|| self.int(ints));
            }
            (Domain::Float(floats), Value::Float(float)) => {
                *float = self.edited_float(floats, *float)
            }
            (Domain::List(lists), Value::List(items)) => self.edit_list(lists, items)?,
            (Domain::Variant(variants), Value::Variant(row, values))
                if !values.is_empty() && (variants.rows.len() == 1 || !self.rng.one_in(3)) =>
            {
                let index = self.rng.below(values.len());
                self.edit(&variants.rows[*row][index].domain, &mut values[index])?;
            }
            (Domain::Copy(_), Value::Copy(copied)) => {
                copied.index = self.rng.below(2 * copied.index + 4);
                copied.json.clear();
            }
            _ => *value = self.fresh(domain)?,
        }
        Some(())
    }

    fn edited_int(&mut self, ints: &Ints, int: i128) -> Option<i128> {
        let sign = self.rng.pick(&[1, -1]);
        let width = 128 - ints.max.abs_diff(ints.min).leading_zeros() as usize;
        let edited = match self.rng.below(10) {
            0 | 1 => int.checked_add(sign),
            2 => int.checked_add(sign * self.rng.between(1, 16)),
            _ if !ints.is_number() => None,
            3 => int.checked_add(sign * ints.spelling.unit().max(10)),
            4 => self.rng.pick(&[int.checked_mul(2), Some(int / 2), int.checked_neg()]),
            5 => Some(int ^ 1 << self.rng.below(width)),
            6..=8 => self.hinted_int(ints),
            _ => None,
        };
        edited.filter(|edited| ints.contains(*edited))
    }

    fn edited_float(&mut self, floats: &Floats, float: f64) -> f64 {
        let (next, step) = (floats.next(float, self.rng.one_in(2)), self.rng.pick(&[1.0, -1.0]));
        let edits = [next, float + step, float + step / 100.0, float * 2.0, float / 2.0, -float];
        let edited = floats.narrow(self.rng.pick(&edits));
        if floats.contains(edited) && self.rng.one_in(2) { edited } else { self.float(floats) }
    }

    fn edit_list(&mut self, lists: &'a Lists, items: &mut Vec<Value>) -> Option<()> {
        let length = items.len();
        let room = lists.longest(self.size).saturating_sub(length);
        let spare = length.saturating_sub(lists.min_len);
        self.size = lists.inner_size(self.size);
        let (here, there) = (self.rng.below(length), self.rng.below(length));
        let run = here..(here + self.rng.pick(&[1, 1, 2, 4, 16])).min(length);
        match self.rng.below(12) {
            0 | 1 if room > 0 => items.push(self.fresh(&lists.item)?),
            2 if room > 0 => items.insert(here, self.fresh(&lists.item)?),
            _ if length == 0 && room > 0 => items.push(self.fresh(&lists.item)?),
            3 if run.len() <= room => drop(items.splice(there..there, items[run].to_vec())),
            4 | 5 if run.len() <= spare => drop(items.drain(run)),
            6 if length > 1 => items.swap(here, there),
            7 if length > 1 => self.shape(&lists.item, items),
            _ => self.edit(&lists.item, items.get_mut(here)?)?,
        }
        Some(())
    }
}
