//! The generator after the colon in an Examples header: `age: 18..=120`.
//!
//! [`syntax`] reads the text. [`Builder`] gives its names their meaning.

mod ranges;
mod regex;
mod syntax;

use std::sync::Arc;

use self::syntax::{Argument, Kind, Node};
use super::builtin;
use super::domain::{Domain, Field, Form, Ints, ListForm, Source, Spelling, is_json};
use super::generator::Generators;
use crate::diagnostic::nearest;
use crate::plan::unquoted;
use crate::run::PoolUse;

/// The most values and characters that one column may hold.
const MAX_WEIGHT: usize = 1_000_000;
/// An index into a pool wraps around, so -1 is its newest value.
const POOL_INDEXES: (i128, i128) = (-1, 9_999);

const FORMS: &str = "a generator is a name, `1..=9`, `0.0..1.0`, `/regex/`, `\"quoted text\"` or \
    one of one_of, either, optional, concat, list, rows, element_of, decimal, date, datetime, \
    text, pick and take";

/// Each function, with its right form.
const FUNCTIONS: [(&str, &str); 13] = [
    ("one_of", "one_of(kg, lb)"),
    ("either", "either(0..=9, /[a-z]+/, \"n/a\")"),
    ("optional", "optional(1..=9)"),
    ("concat", "concat(\"INV-\", 0000..=9999)"),
    ("list", "list(1..=9, len=0..=20)"),
    ("rows", "rows(sku: /[A-Z]{3}/, qty: 1..=9, len=0..=20)"),
    ("element_of", "element_of(<basket>)"),
    ("decimal", "decimal(0.01..=999.99)"),
    ("date", "date(2020-01-01..=2030-12-31)"),
    ("datetime", "datetime(2020-01-01..=2030-12-31)"),
    ("text", "text(len=1..=20)"),
    ("pick", "pick(account)"),
    ("take", "take(account)"),
];

/// What a step reads a column's floats as, which decides the last value below an open end.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Precision {
    Single,
    Double,
    #[default]
    Unknown,
}

/// Why a generator has no domain.
#[derive(Debug)]
pub(crate) enum Unbuilt {
    Mistake {
        cause: String,
        help: String,
    },
    /// It refers to this column, which must be built first.
    Needs(usize),
}

/// A column, or a field of a generated table.
pub(crate) struct Slot {
    pub domain: Domain,
    pub weight: usize,
    pub is_built: bool,
    pub is_referred_to: bool,
}

pub(crate) struct Builder<'a> {
    generators: &'a Generators,
    columns: &'a [String],
    max_size: usize,
    /// The columns, then the fields.
    pub slots: Vec<Slot>,
    pub precision: Precision,
    pub quotes_decimals: bool,
    /// The columns that the last generator refers to.
    pub referred_to: Vec<usize>,
    pub warnings: Vec<(String, String)>,
    /// The fields that are in sight, with their slots.
    fields: Vec<(String, usize)>,
    /// The right form of the innermost function that is being read.
    form: Option<&'static str>,
    needed: Option<usize>,
}

impl<'a> Builder<'a> {
    pub fn new(generators: &'a Generators, columns: &'a [String], max_size: usize) -> Self {
        let unbuilt = |_| Slot {
            domain: Domain::fixed("", false),
            weight: 0,
            is_built: false,
            is_referred_to: false,
        };
        Self {
            generators,
            columns,
            max_size,
            slots: columns.iter().map(unbuilt).collect(),
            precision: Precision::Unknown,
            quotes_decimals: true,
            referred_to: Vec::new(),
            warnings: Vec::new(),
            fields: Vec::new(),
            form: None,
            needed: None,
        }
    }

    /// The domain of the generator `text`.
    pub fn build(&mut self, text: &str) -> Result<Domain, Unbuilt> {
        (self.referred_to, self.warnings, self.fields) = Default::default();
        self.form = None;
        let built = match self.of_user(text) {
            Some(domain) => Ok(domain),
            None => syntax::parse(text).and_then(|node| self.domain(&node)),
        };
        if let Ok(Domain::Int(_) | Domain::Float(_)) = built {
            self.warn_of_optional_bounds(text);
        }
        built.map_err(|cause| {
            let called = text.split_once('(').and_then(|(name, _)| form_of(name.trim()));
            let help = self.form.or(called).map(|form| format!("the form is `{form}`"));
            let mistake = Unbuilt::Mistake { cause, help: help.unwrap_or_else(|| FORMS.into()) };
            self.needed.take().map_or(mistake, Unbuilt::Needs)
        })
    }

    /// Without its bound a range is empty, so every sample that lacks one is drawn again.
    fn warn_of_optional_bounds(&mut self, range: &str) {
        for &column in self.referred_to.iter().filter(|it| self.slots[**it].domain.is_optional()) {
            let name = &self.columns[column];
            self.warnings.push((
                format!("the optional column `{name}` is never absent, since `{range}` needs it"),
                format!("write `optional({range})`, or make `{name}` not optional"),
            ));
        }
    }

    /// Makes `domain` that of a column, for others to refer to.
    pub fn define(&mut self, column: usize, domain: Domain) {
        let weight = self.weight(&domain);
        self.slots[column] = Slot { domain, weight, is_built: true, is_referred_to: false };
    }

    fn weight(&self, domain: &Domain) -> usize {
        domain.weight(self.max_size, &|slot| self.slots[slot].weight)
    }

    fn domain(&mut self, node: &Node) -> Result<Domain, String> {
        let domain = match &node.kind {
            Kind::Word => self.word(node.text)?,
            Kind::Quoted(text) => Domain::fixed(text, false),
            Kind::Regex(typed) => regex::matching(typed)?,
            Kind::OneOf(words) => self.one_of(words)?,
            Kind::Call { name, arguments, len } => {
                let outer = std::mem::replace(&mut self.form, form_of(name));
                let domain = self.call(name, arguments, *len)?;
                self.form = outer;
                domain
            }
        };
        match (self.weight(&domain) > MAX_WEIGHT, &node.kind) {
            (false, _) => Ok(domain),
            (true, Kind::Regex(_)) => {
                Err(format!("`{}` can give more than {MAX_WEIGHT} characters", node.text))
            }
            (true, _) => Err(format!(
                "a column may hold {MAX_WEIGHT} items and characters in all, and `{}` can give \
                 more; lower a `len`, or `maxSize`",
                node.text
            )),
        }
    }

    fn of_user(&self, name: &str) -> Option<Domain> {
        let users = self.generators.by_name().find(|(known, _)| known == name);
        users.map(|(_, generator)| Domain::Opaque(generator.clone()))
    }

    fn word(&mut self, word: &str) -> Result<Domain, String> {
        if let Some(domain) = self.of_user(word).or_else(|| builtin::named(word)) {
            Ok(domain)
        } else if word.contains("..") || word.contains("::") {
            self.bare_range(word)
        } else if let Some(name) = column_name(word) {
            Ok(Domain::Copy(Source { slot: self.refer_to(name)?, is_element: false }))
        } else if word.replace('_', "").parse::<f64>().is_ok_and(f64::is_finite) {
            Ok(Domain::fixed(&word.replace('_', ""), is_json(&word.replace('_', ""))))
        } else {
            Err(self.unknown(word))
        }
    }

    fn unknown(&mut self, name: &str) -> String {
        if self.columns.iter().any(|column| column == name) && form_of(name).is_none() {
            return format!("no generator is named `{name}`; did you mean the column `<{name}>`?");
        }
        let users = self.generators.by_name().map(|(name, _)| name);
        let known: Vec<_> = users.chain(builtin::names().map(String::from)).collect();
        let functions = FUNCTIONS.iter().map(|(name, _)| *name);
        let Some(near) = nearest(name, known.iter().map(String::as_str).chain(functions)) else {
            return format!(
                "no generator is named `{name}`; add it with `.named_generator`, put it in quotes \
                 if it is text, or use one of {}",
                known.join(", ")
            );
        };
        self.form = form_of(near);
        match near == name {
            true => format!("`{name}` needs its arguments"),
            false => format!("no generator is named `{name}`; did you mean `{near}`?"),
        }
    }

    fn call(
        &mut self,
        name: &str,
        arguments: &[Argument],
        len: Option<&str>,
    ) -> Result<Domain, String> {
        let nodes: Vec<_> = arguments.iter().map(|argument| &argument.node).collect();
        let mut all = || nodes.iter().map(|node| self.domain(node)).collect::<Result<Vec<_>, _>>();
        match (name, &nodes[..], len) {
            ("either", [_, ..], None) => Ok(Domain::either(all()?)),
            ("concat", [_, ..], None) => Ok(Domain::sequence(Form::Joined, all()?)),
            ("optional", [_], None) => {
                let present = all()?.into_iter().map(Field::from).collect();
                Ok(Domain::variant(Form::Either, vec![Vec::new(), present]))
            }
            ("list", [item], _) => {
                let item = self.domain(item)?;
                self.list(ListForm::Json, item, len)
            }
            ("rows", [_, ..], _) => {
                let row = self.row(arguments)?;
                self.list(ListForm::Json, row, len)
            }
            ("text", [], _) => self.list(ListForm::Text, builtin::any_char(), len),
            (_, [Node { text, kind: Kind::Word }], None) => self.of_word(name, text),
            _ => Err(self.misused(name)),
        }
    }

    /// The functions whose one argument is no generator.
    fn of_word(&mut self, name: &str, word: &str) -> Result<Domain, String> {
        match (name, column_name(word)) {
            ("decimal", _) => self.range(word)?.decimal(self.quotes_decimals),
            ("date", _) => self.range(word)?.time(&Spelling::Date),
            ("datetime", _) => self.range(word)?.time(&Spelling::DateTime),
            ("element_of", Some(column)) => {
                let slot = self.refer_to(column)?;
                let may_be_list = |domain: &Domain| match domain {
                    Domain::List(lists) => !lists.is_text(),
                    other => matches!(other, Domain::Opaque(_) | Domain::Copy(_)),
                };
                if !self.slots[slot].domain.has(&may_be_list) {
                    return Err(format!("`{word}` is not a list, so it has no elements"));
                }
                Ok(Domain::Copy(Source { slot, is_element: true }))
            }
            ("pick" | "take", None) => {
                let pool = Arc::new(PoolUse { pool: word.to_owned(), takes: name == "take" });
                let (min, max) = POOL_INDEXES;
                Ok(Domain::Int(Ints::spelled(Spelling::Pool(pool), min, max)))
            }
            _ => Err(self.misused(name)),
        }
    }

    fn misused(&mut self, name: &str) -> String {
        if form_of(name).is_some() {
            return format!("`{name}` does not take these arguments");
        }
        let near = nearest(name, FUNCTIONS.iter().map(|(name, _)| *name));
        self.form = near.and_then(form_of);
        match near {
            Some(near) => format!("no generator is named `{name}`; did you mean `{near}`?"),
            None => format!("no generator named `{name}` takes arguments"),
        }
    }

    fn row(&mut self, arguments: &[Argument]) -> Result<Domain, String> {
        let outer = self.fields.len();
        for Argument { field, node } in arguments {
            let name = field.ok_or_else(|| format!("the field `{}` has no name", node.text))?;
            if self.fields[outer..].iter().any(|(known, _)| known == name) {
                return Err(format!("the field `{name}` is there twice"));
            }
            let domain = self.domain(node)?;
            let weight = self.weight(&domain);
            self.fields.push((name.to_owned(), self.slots.len()));
            self.slots.push(Slot { domain, weight, is_built: true, is_referred_to: false });
        }
        let field = |(name, slot): (String, usize)| {
            let Slot { domain, is_referred_to, .. } = &self.slots[slot];
            Field { domain: domain.clone(), name, slot, is_referred_to: *is_referred_to }
        };
        let fields = self.fields.split_off(outer).into_iter().map(field).collect();
        Ok(Domain::variant(Form::Object, vec![fields]))
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().map(|(name, _)| name).chain(self.columns).map(String::as_str)
    }

    fn refer_to(&mut self, name: &str) -> Result<usize, String> {
        let field = self.fields.iter().rfind(|(known, _)| known == name).map(|(_, slot)| *slot);
        let column = || self.columns.iter().position(|known| known == name);
        let Some(slot) = field.or_else(column) else {
            let what = if self.form == form_of("rows") || !self.fields.is_empty() {
                "no column and no earlier field"
            } else {
                "no column"
            };
            let near =
                nearest(name, self.names()).map(|near| format!("; did you mean `<{near}>`?"));
            return Err(format!("`<{name}>` names {what}{}", near.unwrap_or_default()));
        };
        if !self.slots[slot].is_built {
            self.needed = Some(slot);
            return Err(format!("`<{name}>` is not built yet"));
        }
        if self.slots[slot].domain.has(&Domain::is_pool) {
            return Err(format!("`<{name}>` comes from a pool, so nothing can depend on it"));
        }
        self.slots[slot].is_referred_to = true;
        self.referred_to.extend(field.is_none().then_some(slot));
        Ok(slot)
    }

    fn one_of(&mut self, typed: &[&str]) -> Result<Domain, String> {
        if typed.is_empty() || typed.contains(&"") {
            return Err("`one_of` has an empty choice; write the empty text as `\"\"`".into());
        }
        // A word such as `<br>` stays a word, unless it is a column or nearly one.
        let is_column = |word: &&str| {
            column_name(word).is_some_and(|name| nearest(name, self.names()).is_some())
        };
        let (columns, words): (Vec<&str>, Vec<_>) = typed.iter().copied().partition(is_column);
        if let Some(word) = words.iter().find(|word| looks_generated(word)) {
            self.warnings.push((
                format!("`one_of` takes words, so the step gets `{word}` just as it is typed"),
                "choose among generators with `either(...)`, or put the word in quotes".into(),
            ));
        }
        let are_json = words.iter().all(|word| !word.starts_with('"') && is_json(word));
        let text = |word: &str| unquoted(word).unwrap_or(word).to_owned();
        if columns.is_empty() {
            return Ok(Domain::Int(Ints::words(words.into_iter().map(text).collect(), are_json)));
        }
        let choice = |word: &&str| match columns.contains(word) {
            true => self.word(word),
            false => Ok(Domain::fixed(&text(word), are_json)),
        };
        Ok(Domain::either(typed.iter().map(choice).collect::<Result<Vec<_>, _>>()?))
    }
}

fn form_of(function: &str) -> Option<&'static str> {
    FUNCTIONS.iter().find(|(name, _)| *name == function).map(|(_, form)| *form)
}

fn column_name(word: &str) -> Option<&str> {
    word.strip_prefix('<')?.strip_suffix('>').filter(|name| !name.contains('<'))
}

fn looks_generated(word: &str) -> bool {
    let is_bound = |end: &str| end.parse::<f64>().is_ok() || end.contains(['<', ':']);
    let is_range = |(start, end): (&str, &str)| is_bound(start) && is_bound(&end.replace('=', ""));
    let regex = word.strip_prefix('/').and_then(|rest| rest.strip_suffix('/'));
    regex.is_some_and(|regex| regex.contains(regex_syntax::is_meta_character))
        || word.split_once("..").is_some_and(is_range)
        || word.split_once('(').is_some_and(|(name, _)| form_of(name).is_some())
        || column_name(word).is_some()
}
