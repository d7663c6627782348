//! Alternatives, commands and the rows of a table: which one, and which values they repeat.

use super::ints::NARROW;
use super::{Drawing, MOST_REDRAWS_OF_A_ROW, Sampler, Theme};
use crate::sample::domain::{Domain, Field, Form, Value, Variants};

impl<'a> Sampler<'a> {
    /// One of `count` choices, of those that this sample's swarm has.
    pub(super) fn in_swarm(&mut self, count: usize) -> usize {
        let mut choice = self.rng.below(count);
        // A bug among few choices often needs them all.
        let tries = if count <= 4 && self.swarm >> 63 == 1 { 0 } else { 8 };
        for _ in 0..tries {
            if self.swarm >> (choice.wrapping_add(7 * self.column) % 64) & 1 == 1 {
                break;
            }
            choice = self.rng.below(count);
        }
        choice
    }

    pub(super) fn alternative(&mut self, variants: &Variants) -> usize {
        match &variants.rows[..] {
            [_] => 0,
            // An optional value is mostly there.
            [nothing, _] if nothing.is_empty() && variants.form == Form::Either => {
                usize::from(self.in_swarm(4) > 0)
            }
            rows => self.in_swarm(rows.len()),
        }
    }

    pub(super) fn variant(&mut self, variants: &'a Variants, row: usize) -> Drawing<Value> {
        let is_record = matches!(variants.form, Form::Columns | Form::Object);
        let mut redraws = 0;
        loop {
            let field = |field: &'a Field| {
                if variants.form == Form::Columns {
                    self.column = field.slot;
                }
                if is_record { self.field(field) } else { self.value(&field.domain) }
            };
            match variants.rows[row].iter().map(field).collect::<Drawing<_>>() {
                Err(it) if is_record && it.failure.is_none() && redraws < MOST_REDRAWS_OF_A_ROW => {
                    redraws += 1;
                    if self.theme != Theme::Plain {
                        self.theme = Theme::Mixed;
                    }
                }
                values => return Ok(Value::Variant(row, values?)),
            }
        }
    }

    /// A column of a command, or a cell of a table: often one that an earlier one had.
    fn field(&mut self, field: &'a Field) -> Drawing<Value> {
        // Chance repeats the values of a narrow range often enough.
        let is_narrow =
            matches!(&field.domain, Domain::Int(it) if it.max.abs_diff(it.min) <= NARROW);
        let is_reused = !is_narrow && self.rng.below(4) < self.reuse;
        let alike = |_| {
            let (domain, value) = self.rng.choose(&self.earlier)?;
            (**domain == field.domain).then(|| value.clone())
        };
        let value = match (0..if is_reused { 8 } else { 0 }).find_map(alike) {
            Some(value) => value,
            None => self.value(&field.domain)?,
        };
        if self.reuse > 0 {
            self.earlier.push((&field.domain, value.clone()));
        }
        if field.is_referred_to {
            self.scope.remember(field, &value);
        }
        Ok(value)
    }
}
