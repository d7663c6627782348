//! Lists, tables and command sequences: their lengths and their shapes.

use std::cmp::Ordering;

use super::ints::ranked;
use super::{Drawing, Sampler, Theme};
use crate::sample::domain::{Domain, Ints, ListForm, Lists, Value, Variants};

impl<'a> Sampler<'a> {
    pub(super) fn list(&mut self, lists: &'a Lists) -> Drawing<Vec<Value>> {
        let (min_len, max_len) = self.scope.lengths(lists).ok_or_else(|| self.empty())?;
        let longest = max_len.unwrap_or_else(|| lists.longest(self.size));
        if let (ListForm::Commands, Domain::Variant(commands)) = (lists.form, &lists.item) {
            return self.commands(commands, longest);
        }
        let length = self.length(lists, min_len, longest);
        let (theme, size, turn) = (self.theme, self.size, self.turn.take());
        let is_leaning = theme != Theme::Plain;
        self.size = lists.inner_size(size);
        if is_leaning && !lists.is_text() && self.rng.one_in(2) {
            // A shape should also be seen with nothing else that is special.
            self.theme = Theme::Plain;
        }
        let mut items = Vec::with_capacity(length);
        let drawn = (0..length).try_for_each(|_| self.value(&lists.item).map(|it| items.push(it)));
        (self.theme, self.size, self.turn) = (theme, size, turn);
        drawn?;
        if is_leaning && length > 1 && self.rng.one_in(if lists.is_text() { 5 } else { 2 }) {
            self.shape(&lists.item, &mut items);
        }
        Ok(items)
    }

    fn length(&mut self, lists: &Lists, least: usize, longest: usize) -> usize {
        let (lengths, extra) = (Ints::between(least as i128, longest as i128), longest - least);
        // Text has its own hints to go through first.
        let skipped = if lists.is_text() { self.ranked_texts() } else { 0 };
        let turn = self.turn.and_then(|turn| turn.checked_sub(skipped));
        if let Some(length) = turn.and_then(|turn| ranked(&self.guide.near, &lengths, turn)) {
            self.turn = None;
            return length as usize;
        }
        let special = match (self.theme, self.rng.below(8)) {
            (Theme::Plain, _) => None,
            (Theme::Least, _) | (_, 0) => Some(lengths.min),
            (Theme::Greatest, _) | (_, 1) => Some((least + self.grown(extra)) as i128),
            (_, 2 | 3) => Some(self.rng.between(lengths.min, lengths.min + 8)),
            (Theme::Round, 4..=6) => self.round(&lengths),
            (Theme::Hinted | Theme::Literal | Theme::Ranked, 4 | 5) => self.hinted_int(&lengths),
            _ => None,
        };
        match special.filter(|length| lengths.contains(*length)) {
            Some(length) => length as usize,
            None => least + self.rng.below(self.grown(extra) + 1),
        }
    }

    /// Gives `items` an order or a pattern that chance would hardly give them.
    pub(super) fn shape(&mut self, item: &Domain, items: &mut [Value]) {
        let length = items.len();
        let (here, there) = (self.rng.below(length), self.rng.below(length));
        match self.rng.below(12) {
            0 | 1 => items.sort_by(compare),
            2 => items.sort_by(|a, b| compare(b, a)),
            3 => {
                items.sort_by(compare);
                items.swap(here, there);
            }
            4 => repeat(items, |_| 0),
            // One odd item among equal ones.
            5 => repeat(items, |index| if index == here { index } else { 0 }),
            6 => repeat(items, |index| index.min(length - 1 - index)),
            7 => {
                let period = 2 + self.rng.below(3);
                repeat(items, |index| index % period);
            }
            8 => {
                let distinct = 2 + self.rng.below(4);
                repeat(items, |index| self.rng.below(distinct).min(index));
            }
            9 => repeat(items, |index| index.saturating_sub(usize::from(self.rng.one_in(2)))),
            10 => {
                let (from, to) = if self.rng.one_in(2) { (0, length - 1) } else { (here, there) };
                items[to] = items[from].clone();
            }
            _ => self.count_on(item, items),
        }
    }

    /// `7, 8, 9`, `30, 20, 10` and the like, as far as they stay in range.
    fn count_on(&mut self, item: &Domain, items: &mut [Value]) {
        let (Domain::Int(ints), Some(&Value::Int(first))) = (item, items.first()) else { return };
        let any = self.rng.between(-10, 10);
        let step = self.rng.pick(&[1, 1, -1, any]);
        let first = if self.rng.one_in(4) { ints.origin } else { first };
        for (index, item) in items.iter_mut().enumerate() {
            let next = first.checked_add(step * index as i128).filter(|it| ints.contains(*it));
            let Some(next) = next else { return };
            *item = Value::Int(next);
        }
    }

    fn commands(&mut self, commands: &'a Variants, max: usize) -> Drawing<Vec<Value>> {
        let (count, longest) = (commands.rows.len(), self.grown(max));
        let length = longest - self.rng.below(longest.div_ceil(2)) * self.rng.pick(&[0, 1, 1]);
        // In some, commands come in bursts or phases: fill it up, then empty it.
        let (burst, phases) = match self.rng.below(8) {
            _ if self.theme == Theme::Plain || self.progress.0 == 1 => (1, 1),
            0 => (2 + length / 4, 1),
            1 | 2 => (1, self.rng.pick(&[2, 2, 2, 3, 4])),
            _ => (1, 1),
        };
        let mut sequence = Vec::with_capacity(length);
        for phase in 1..=phases {
            let mix = self.mix(count, phases > 1);
            let mut command = self.rng.pick(&mix);
            while sequence.len() < length * phase / phases {
                sequence.push(self.variant(commands, command)?);
                if self.rng.one_in(burst) {
                    command = self.rng.pick(&mix);
                }
            }
        }
        if matches!(self.theme, Theme::Hinted | Theme::Literal | Theme::Ranked)
            && self.rng.one_in(2)
        {
            self.add_streak(commands, &mut sequence)?;
        }
        Ok(sequence)
    }

    /// One command as many times in a row as a hint says, since code counts tries and slots.
    fn add_streak(&mut self, commands: &'a Variants, sequence: &mut [Value]) -> Drawing<()> {
        let room = sequence.len() as i128 - 1;
        let Some(hint) = self.hinted(|hints, rng| hints.int_between(3, room, rng)) else {
            return Ok(());
        };
        let (length, command) =
            (hint as usize + self.rng.below(2), self.rng.below(commands.rows.len()));
        let start = self.rng.below(sequence.len() - length + 1) / self.rng.pick(&[1, 4]);
        for place in &mut sequence[start..start + length] {
            *place = self.variant(commands, command)?;
        }
        Ok(())
    }

    /// The commands of a sequence, each as often as its weight. Those of a phase are one or two.
    fn mix(&mut self, count: usize, is_phase: bool) -> Vec<usize> {
        if is_phase {
            let (most, other) = (self.rng.below(count), self.rng.below(count));
            return vec![most, most, most, self.rng.pick(&[most, most, other])];
        }
        let (mut mix, is_even) = (Vec::new(), self.rng.one_in(2));
        for command in (0..count).filter(|command| self.swarm >> (command % 64) & 1 == 1) {
            let weight = if is_even { 1 } else { self.rng.pick(&[1, 1, 2, 3, 6]) };
            mix.extend(std::iter::repeat_n(command, weight));
        }
        if mix.is_empty() { (0..count).collect() } else { mix }
    }
}

/// Makes each item a copy of the one at `source` of its index.
fn repeat(items: &mut [Value], mut source: impl FnMut(usize) -> usize) {
    for index in 0..items.len() {
        items[index] = items[source(index)].clone();
    }
}

/// The order of numbers; of rows, by their first field.
fn compare(a: &Value, b: &Value) -> Ordering {
    let kind = |value: &Value| if let Value::Variant(row, _) = value { *row } else { 0 };
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => a.cmp(b),
        (Value::Float(a), Value::Float(b)) => a.total_cmp(b),
        (Value::Opaque(a), Value::Opaque(b)) => a.text.cmp(&b.text),
        _ => kind(a).cmp(&kind(b)).then_with(|| {
            let mut orders = a.children().iter().zip(b.children()).map(|(a, b)| compare(a, b));
            let by_length = a.children().len().cmp(&b.children().len());
            orders.find(|order| order.is_ne()).unwrap_or(by_length)
        }),
    }
}
