//! Writes a value as the text that a step gets, or as JSON.

use super::{Domain, Form, Ints, Spelling, Value, Variants, Written};
use crate::run::{Pick, PoolUse, escaped};
use crate::text::json::is_json;

impl Domain {
    pub fn written(&self, value: &Value) -> Written {
        let mut writer = Writer::default();
        writer.text(self, value);
        writer.written
    }

    pub fn text(&self, value: &Value) -> String {
        self.written(value).text
    }

    /// Writes `value` as it stands inside JSON, where text has quotes.
    pub fn json(&self, value: &Value) -> String {
        let mut writer = Writer::default();
        writer.json(self, value);
        writer.written.text
    }
}

#[derive(Default)]
pub(in crate::sample) struct Writer {
    written: Written,
    /// This counts the JSON strings that are open. Each escapes what is written once more.
    escapes: u8,
}

impl Writer {
    pub fn push(&mut self, text: &str) {
        match self.escapes {
            0 => self.written.text.push_str(text),
            depth => self.written.text.push_str(&escaped(text, depth)),
        }
    }

    pub fn text(&mut self, domain: &Domain, value: &Value) {
        match (domain.resolved(), value) {
            (_, Value::Written(written)) => self.written.clone_from(written),
            (Domain::Int(Ints { spelling: Spelling::Pool(pool), .. }), &Value::Int(index)) => {
                self.written.picks.push(Pick {
                    at: self.written.text.len(),
                    from: vec![PoolUse::clone(pool)],
                    index: index as i64,
                    is_json: false,
                    escapes: self.escapes,
                });
            }
            (Domain::Int(ints), &Value::Int(int)) if self.escapes == 0 => {
                ints.spelling.write(int, &mut self.written.text);
            }
            (Domain::Int(ints), &Value::Int(int)) => {
                let mut text = String::new();
                ints.spelling.write(int, &mut text);
                self.push(&text);
            }
            (Domain::Float(floats), &Value::Float(float)) => self.push(&floats.text(float)),
            (Domain::List(lists), Value::List(items)) if lists.is_text() => {
                items.iter().for_each(|item| self.text(&lists.item, item));
            }
            (Domain::List(lists), Value::List(items)) => {
                self.push("[");
                self.separated(",", items, |writer, item| writer.json(&lists.item, item));
                self.push("]");
            }
            (Domain::Variant(variants), Value::Variant(row, values)) => match variants.form {
                Form::Object => self.object(variants, values),
                Form::Laid(layout) => (layout.write)(self, &variants.rows[*row], values),
                _ => self.row(variants, *row, values, Self::text),
            },
            (_, Value::Copy(copied)) => self.push(&copied.text),
            (_, Value::Opaque(drawn)) => self.push(&drawn.text),
            _ => {}
        }
    }

    /// Calls `write` on each of `items`, with `separator` between them.
    pub fn separated<T>(
        &mut self,
        separator: &str,
        items: impl IntoIterator<Item = T>,
        write: impl Fn(&mut Self, T),
    ) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.push(separator);
            }
            write(self, item);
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
            pick.from.extend(others.filter_map(|other| match &other.domain {
                Domain::Int(ints) => ints.pool().cloned(),
                _ => None,
            }));
        }
    }

    fn object(&mut self, variants: &Variants, values: &[Value]) {
        self.push("{");
        self.separated(",", variants.rows[0].iter().zip(values), |writer, (field, value)| {
            writer.quoted(|writer| writer.push(&field.name));
            writer.push(":");
            writer.json(&field.domain, value);
        });
        self.push("}");
    }

    pub fn json(&mut self, domain: &Domain, value: &Value) {
        let domain = domain.resolved();
        let is_json_already = match (domain, value) {
            _ if domain.is_pool() => {
                self.text(domain, value);
                self.written.picks.last_mut().into_iter().for_each(|pick| pick.is_json = true);
                return;
            }
            (Domain::Variant(it), Value::Variant(row, values)) if it.form == Form::Either => {
                if values.is_empty() {
                    self.push("null");
                }
                return self.row(it, *row, values, Self::json);
            }
            (_, Value::Float(float)) => float.is_finite(),
            (_, Value::Copy(copied)) => return self.push(&copied.json),
            (Domain::Opaque(generator), Value::Opaque(drawn)) => {
                !generator.gives_strings && is_json(&drawn.text)
            }
            _ => domain.is_json(),
        };
        if is_json_already {
            self.text(domain, value);
        } else {
            self.quoted(|writer| writer.text(domain, value));
        }
    }

    pub fn quoted(&mut self, write: impl FnOnce(&mut Self)) {
        self.push("\"");
        self.escapes += 1;
        write(self);
        self.escapes -= 1;
        self.push("\"");
    }
}
