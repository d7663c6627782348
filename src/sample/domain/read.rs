//! Reads text as a value of a domain. That is how a typed row or a hint becomes part of a sample.

use super::{Domain, Field, Form, Ints, Lists, MAX_NESTING, Spelling, Value, Variants};
use crate::text::json::{self, cell_text};

/// Splitting a text among parts backtracks. This bounds the time that it takes.
const MAX_STEPS: usize = 1_500;

impl Domain {
    /// Returns the value whose text is `text`, if a short search finds one.
    pub fn read(&self, text: &str) -> Option<Value> {
        let items_left = MAX_STEPS + 8 * text.len();
        Reader { steps_left: MAX_STEPS, items_left, depth: 0 }.whole(self, text, false)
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

    /// Says whether one of its values could be at the start of `text`.
    fn may_start(&self, text: &str) -> bool {
        match self {
            Self::Int(Ints { spelling: Spelling::Words { words, .. }, .. }) => {
                words.iter().any(|word| text.starts_with(word.as_str()))
            }
            _ => true,
        }
    }
}

pub(in crate::sample) struct Reader {
    /// This many more tries are left for the item that is being read.
    steps_left: usize,
    /// This many more items of JSON may be tried, each with steps of its own.
    items_left: usize,
    depth: usize,
}

impl Reader {
    /// Reads an item or a field, whose text has been cut out already.
    pub fn text(&mut self, domain: &Domain, text: &str) -> Option<Value> {
        self.items_left = self.items_left.checked_sub(1)?;
        let outer_steps = std::mem::replace(&mut self.steps_left, MAX_STEPS);
        let value = self.whole(domain, text, false);
        self.steps_left = outer_steps;
        value
    }

    /// Reads a value as it stands inside JSON, where text has quotes.
    pub fn json(&mut self, domain: &Domain, json: &str) -> Option<Value> {
        let domain = domain.resolved();
        if let Domain::Variant(variants) = domain
            && variants.form == Form::Either
        {
            self.items_left = self.items_left.checked_sub(1)?;
            return self.deeper(|reader| {
                variants.rows.iter().enumerate().find_map(|(row, fields)| match &fields[..] {
                    [field] => Some(Value::Variant(row, vec![reader.json(&field.domain, json)?])),
                    _ => (json == "null").then(|| Value::Variant(row, Vec::new())),
                })
            });
        }
        match (domain, json.starts_with('"')) {
            // JSON has no NaN, so that alone stands in quotes.
            (Domain::Float(_), true) => {
                self.text(domain, &cell_text(json)).filter(|value| domain.json(value) == json)
            }
            _ if domain.is_json() => self.text(domain, json),
            (_, true) => self.text(domain, &cell_text(json)),
            // A person may type a decimal without its quotes.
            (_, false) => domain.is_number().then(|| self.text(domain, json))?,
        }
    }

    fn deeper<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += 1;
        let value = if self.depth > MAX_NESTING { None } else { read(self) };
        self.depth -= 1;
        value
    }

    /// Reads all of `text`. With `is_exact` it must be spelled just as we would write it, since it
    /// is a part of a longer text: `07` is then no way to write 7.
    fn whole(&mut self, domain: &Domain, text: &str, is_exact: bool) -> Option<Value> {
        self.steps_left = self.steps_left.checked_sub(1)?;
        let domain = domain.resolved();
        let value = match domain {
            Domain::Int(ints) => Value::Int(ints.spelling.read(text)?),
            Domain::Float(floats) => Value::Float(floats.read(text)?),
            Domain::List(lists) => Value::List(self.deeper(|reader| reader.list(lists, text))?),
            Domain::Variant(variants) => self.deeper(|it| it.variant(variants, text, is_exact))?,
            _ => return None,
        };
        let is_contained = match domain {
            Domain::List(lists) => lists.allows_length(value.children().len()),
            Domain::Variant(variants) if !matches!(variants.form, Form::Laid(_)) => {
                return Some(value);
            }
            _ => domain.contains(&value),
        };
        let is_as_written = || !is_exact || domain.is_text() || domain.text(&value) == text;
        (is_contained && is_as_written()).then_some(value)
    }

    fn list(&mut self, lists: &Lists, text: &str) -> Option<Vec<Value>> {
        if let Some(alphabet) = lists.alphabet() {
            return text.chars().map(|c| Some(Value::Int(alphabet.number_of(c)?.into()))).collect();
        }
        if lists.is_text() {
            let mut items = Vec::new();
            return self.repeats(lists, text, &mut items).then_some(items);
        }
        json::items(text)?.into_iter().map(|item| self.json(&lists.item, item)).collect()
    }

    fn variant(&mut self, variants: &Variants, text: &str, is_exact: bool) -> Option<Value> {
        variants.rows.iter().enumerate().find_map(|(row, fields)| {
            let values = match (variants.form, &fields[..]) {
                (Form::Object, _) => self.object(fields, text)?,
                (Form::Laid(layout), _) => (layout.read)(self, fields, text)?,
                (Form::Either, [field]) => vec![self.whole(&field.domain, text, is_exact)?],
                _ => {
                    let mut values = Vec::new();
                    self.parts(fields, text, &mut values).then_some(values)?
                }
            };
            Some(Value::Variant(row, values))
        })
    }

    fn object(&mut self, fields: &[Field], text: &str) -> Option<Vec<Value>> {
        let entries = json::entries(text).filter(|entries| entries.len() == fields.len())?;
        let value = |field: &Field| {
            let (_, json) = entries.iter().find(|(key, _)| *key == field.name)?;
            self.json(&field.domain, json)
        };
        fields.iter().map(value).collect()
    }

    fn parts(&mut self, fields: &[Field], text: &str, values: &mut Vec<Value>) -> bool {
        let Some((first, others)) = fields.split_first() else { return text.is_empty() };
        // This also keeps a rule such as `concat(sum, "+", sum)` from trying itself on all of it.
        let may_follow =
            |rest: &str| others.first().map_or(rest.is_empty(), |it| it.domain.may_start(rest));
        self.split(&first.domain, text, may_follow, values, |reader, rest, values| {
            reader.parts(others, rest, values)
        })
    }

    fn repeats(&mut self, lists: &Lists, text: &str, items: &mut Vec<Value>) -> bool {
        let is_enough = items.len() >= lists.min_len;
        if (is_enough && text.is_empty()) || lists.max_len == Some(items.len()) {
            return text.is_empty();
        }
        let may_follow = |rest: &str| !is_enough || rest.len() < text.len();
        self.split(&lists.item, text, may_follow, items, |reader, rest, items| {
            reader.repeats(lists, rest, items)
        })
    }

    /// Reads a value off the start of `text`, the longest first, and the rest by `then`.
    fn split(
        &mut self,
        domain: &Domain,
        text: &str,
        may_follow: impl Fn(&str) -> bool,
        values: &mut Vec<Value>,
        then: impl Fn(&mut Self, &str, &mut Vec<Value>) -> bool,
    ) -> bool {
        let cuts = (0..=domain.reach(text)).rev().filter_map(|end| text.split_at_checked(end));
        for (head, rest) in cuts.filter(|(_, rest)| may_follow(rest)) {
            if self.steps_left == 0 {
                break;
            }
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
