//! Reads text as a value of a domain. That is how a typed row or a hint becomes part of a sample.

use super::{Domain, Field, Form, Ints, Lists, Spelling, Value, Variants};
use crate::text::json::{self, cell_text};

/// Splitting a text among parts backtracks. This bounds its time, and so its depth.
const MAX_STEPS: usize = 1_500;

impl Domain {
    /// Returns the value whose text is `text`, if a short search finds one.
    pub fn read(&self, text: &str) -> Option<Value> {
        Reader { steps_left: MAX_STEPS }.whole(self, text, false)
    }

    /// Returns the most bytes at the start of `text` that a value could cover.
    fn reach(&self, text: &str) -> usize {
        match self {
            Self::Int(Ints { spelling: Spelling::Char(_), .. }) => {
                text.chars().next().map_or(0, char::len_utf8)
            }
            Self::Int(Ints { spelling: Spelling::Words { words, .. }, .. }) => {
                let fitting = words.iter().filter(|word| text.starts_with(word.as_str()));
                fitting.map(String::len).max().unwrap_or(0)
            }
            Self::List(lists) => lists.alphabet().map_or(text.len(), |alphabet| {
                let chars = text.chars().take(lists.max_len.unwrap_or(usize::MAX));
                chars.take_while(|c| alphabet.number_of(*c).is_some()).map(char::len_utf8).sum()
            }),
            _ => text.len(),
        }
    }
}

struct Reader {
    steps_left: usize,
}

impl Reader {
    /// Reads all of `text`. With `is_exact` it must be spelled just as we would write it, since it
    /// is a part of a longer text: `07` is then no way to write 7.
    fn whole(&mut self, domain: &Domain, text: &str, is_exact: bool) -> Option<Value> {
        self.steps_left = self.steps_left.checked_sub(1)?;
        let value = match domain {
            Domain::Int(ints) => Value::Int(ints.spelling.read(text)?),
            Domain::Float(floats) => Value::Float(floats.read(text)?),
            Domain::List(lists) => Value::List(self.list(lists, text)?),
            Domain::Variant(variants) => return self.variant(variants, text, is_exact),
            Domain::Copy(_) | Domain::Opaque(_) => return None,
        };
        let is_as_written = || !is_exact || domain.is_text() || domain.text(&value) == text;
        (domain.contains(&value) && is_as_written()).then_some(value)
    }

    fn list(&mut self, lists: &Lists, text: &str) -> Option<Vec<Value>> {
        if let Some(alphabet) = lists.alphabet() {
            return text.chars().map(|c| Some(Value::Int(alphabet.number_of(c)?.into()))).collect();
        }
        if lists.is_text() {
            let mut items = Vec::new();
            return self.repeats(lists, text, &mut items).then_some(items);
        }
        json::items(text)?.into_iter().map(|item| lists.item.read(&cell_text(item))).collect()
    }

    fn variant(&mut self, variants: &Variants, text: &str, is_exact: bool) -> Option<Value> {
        variants.rows.iter().enumerate().find_map(|(row, fields)| {
            let values = match (variants.form, &fields[..]) {
                (Form::Object, _) => {
                    let read =
                        |it: &Field| it.domain.read(&cell_text(json::field(text, &it.name)?));
                    fields.iter().map(read).collect::<Option<_>>()?
                }
                (Form::Either, [field]) => vec![self.whole(&field.domain, text, is_exact)?],
                _ => {
                    let mut values = Vec::new();
                    self.parts(fields, text, &mut values).then_some(values)?
                }
            };
            Some(Value::Variant(row, values))
        })
    }

    fn parts(&mut self, fields: &[Field], text: &str, values: &mut Vec<Value>) -> bool {
        let Some((first, others)) = fields.split_first() else { return text.is_empty() };
        let least = if others.is_empty() { text.len() } else { 0 };
        self.split(&first.domain, text, least, values, |reader, rest, values| {
            reader.parts(others, rest, values)
        })
    }

    fn repeats(&mut self, lists: &Lists, text: &str, items: &mut Vec<Value>) -> bool {
        let is_enough = items.len() >= lists.min_len;
        if (is_enough && text.is_empty()) || lists.max_len == Some(items.len()) {
            return text.is_empty();
        }
        self.split(&lists.item, text, usize::from(is_enough), items, |reader, rest, items| {
            reader.repeats(lists, rest, items)
        })
    }

    /// Reads a value of at least `least` bytes off `text`, longest first, and the rest by `then`.
    fn split(
        &mut self,
        domain: &Domain,
        text: &str,
        least: usize,
        values: &mut Vec<Value>,
        then: impl Fn(&mut Self, &str, &mut Vec<Value>) -> bool,
    ) -> bool {
        for end in (least..=domain.reach(text)).rev() {
            if self.steps_left == 0 {
                break;
            }
            let Some((head, rest)) = text.split_at_checked(end) else { continue };
            let Some(value) = self.whole(domain, head, true) else { continue };
            values.push(value);
            if then(self, rest, values) {
                return true;
            }
            values.pop();
        }
        false
    }
}
