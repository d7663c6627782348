//! Values as the text that a step gets.

use std::fmt::Write;

use serde::de::IgnoredAny;

use super::{Domain, Floats, Form, Ints, Spelling, Value, Variants, Written};
use crate::run::{Pick, PoolUse, escaped};

impl Domain {
    pub fn written(&self, value: &Value) -> Written {
        let mut writer = Writer::default();
        writer.text(self, value);
        writer.written
    }

    pub fn text(&self, value: &Value) -> String {
        self.written(value).text
    }

    /// `value` as an item of a list.
    pub fn json(&self, value: &Value) -> String {
        let mut writer = Writer::default();
        writer.json(self, value);
        writer.written.text
    }

    /// Replaces `text` with that of `value`, in the same memory.
    pub fn overwrite(&self, value: &Value, text: &mut String) {
        text.clear();
        if let (Self::Int(ints), Value::Int(int)) = (self, value) {
            return ints.spelling.write(*int, text);
        }
        let mut writer = Writer::default();
        writer.written.text = std::mem::take(text);
        writer.text(self, value);
        *text = writer.written.text;
    }

    fn pool(&self) -> Option<&PoolUse> {
        let Self::Int(Ints { spelling: Spelling::Pool(pool), .. }) = self else { return None };
        Some(pool)
    }
}

#[derive(Default)]
struct Writer {
    written: Written,
    /// The number of JSON strings that are open.
    escapes: u8,
}

impl Writer {
    fn push(&mut self, text: &str) {
        match self.escapes {
            0 => self.written.text.push_str(text),
            depth => self.written.text.push_str(&escaped(text, depth)),
        }
    }

    fn text(&mut self, domain: &Domain, value: &Value) {
        match (domain, value) {
            (_, Value::Written(written)) => self.written.clone_from(written),
            (Domain::Int(Ints { spelling: Spelling::Pool(pool), .. }), &Value::Int(index)) => {
                let (at, escapes) = (self.written.text.len(), self.escapes);
                let (from, index) = (vec![PoolUse::clone(pool)], index as i64);
                self.written.picks.push(Pick { at, from, index, is_json: false, escapes });
            }
            (Domain::Int(ints), &Value::Int(int)) if self.escapes == 0 => {
                ints.spelling.write(int, &mut self.written.text);
            }
            (Domain::Int(ints), &Value::Int(int)) => {
                let mut text = String::new();
                ints.spelling.write(int, &mut text);
                self.push(&text);
            }
            // `Debug` gives `1e300` where `Display` gives three hundred digits.
            (Domain::Float(Floats { is_single: true, .. }), &Value::Float(float)) => {
                write!(self.written.text, "{:?}", float as f32).ok();
            }
            (_, Value::Float(float)) => {
                write!(self.written.text, "{float:?}").ok();
            }
            (Domain::List(lists), Value::List(items)) if lists.is_text() => {
                items.iter().for_each(|item| self.text(&lists.item, item));
            }
            (Domain::List(lists), Value::List(items)) => {
                self.push("[");
                for (index, item) in items.iter().enumerate() {
                    if index > 0 {
                        self.push(",");
                    }
                    self.json(&lists.item, item);
                }
                self.push("]");
            }
            (Domain::Variant(variants), Value::Variant(row, values)) => match variants.form {
                Form::Object => self.object(variants, values),
                _ => self.row(variants, *row, values, Self::text),
            },
            (_, Value::Copy(copied)) => self.push(&copied.text),
            (_, Value::Opaque(drawn)) => self.push(&drawn.text),
            _ => {}
        }
    }

    fn row(
        &mut self,
        variants: &Variants,
        row: usize,
        values: &[Value],
        write: fn(&mut Self, &Domain, &Value),
    ) {
        let fields = &variants.rows[row];
        fields.iter().zip(values).for_each(|(field, value)| write(self, &field.domain, value));
        // A choice between pools falls back on the others when its own is empty.
        if let (Form::Either, [chosen]) = (variants.form, &fields[..])
            && chosen.domain.is_pool()
            && let Some(pick) = self.written.picks.last_mut()
        {
            let others = variants.rows.iter().flatten().filter(|other| *other != chosen);
            pick.from.extend(others.filter_map(|other| other.domain.pool()).cloned());
        }
    }

    fn object(&mut self, variants: &Variants, values: &[Value]) {
        for (index, (field, value)) in variants.rows[0].iter().zip(values).enumerate() {
            self.push(if index == 0 { "{" } else { "," });
            self.quoted(|writer| writer.push(&field.name));
            self.push(":");
            self.json(&field.domain, value);
        }
        self.push("}");
    }

    fn json(&mut self, domain: &Domain, value: &Value) {
        let is_json_already = match (domain, value) {
            (Domain::Int(ints), _) => match ints.spelling {
                Spelling::Plain | Spelling::Unsigned => true,
                Spelling::Decimal { is_quoted, .. } => !is_quoted,
                Spelling::Words { are_json, .. } => are_json,
                Spelling::Pool(_) => {
                    self.text(domain, value);
                    self.written.picks.last_mut().into_iter().for_each(|it| it.is_json = true);
                    return;
                }
                _ => false,
            },
            (Domain::List(lists), _) => !lists.is_text(),
            (Domain::Variant(variants), Value::Variant(row, values)) => match variants.form {
                Form::Either if values.is_empty() => return self.push("null"),
                Form::Either => return self.row(variants, *row, values, Self::json),
                form => form == Form::Object,
            },
            (_, Value::Float(float)) => float.is_finite(),
            (_, Value::Copy(copied)) => return self.push(&copied.json),
            (Domain::Opaque(generator), Value::Opaque(drawn)) => {
                !generator.gives_strings && is_json(&drawn.text)
            }
            _ => false,
        };
        if is_json_already {
            self.text(domain, value);
        } else {
            self.quoted(|writer| writer.text(domain, value));
        }
    }

    fn quoted(&mut self, write: impl FnOnce(&mut Self)) {
        self.push("\"");
        self.escapes += 1;
        write(self);
        self.escapes -= 1;
        self.push("\"");
    }
}

pub(crate) fn is_json(text: &str) -> bool {
    serde_json::from_str::<IgnoredAny>(text).is_ok()
}
