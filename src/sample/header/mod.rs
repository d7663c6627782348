//! Builds a domain from the generator after the colon in an Examples header: `age: 18..=120`.
//!
//! [`syntax`] reads the text into a tree. The [`Builder`] looks each name up in the table of
//! [`kinds`], whose functions call it back for their arguments.

mod grammar;
mod ranges;
mod slots;
mod syntax;

pub(crate) use grammar::Header;
pub(super) use ranges::{End, Range};
pub(super) use syntax::{Argument, Call, MAX_DEPTH, Node, Syntax, placeholder};

use self::slots::Slots;
use super::domain::{Domain, MAX_WEIGHT, Rule};
use super::generator::Generators;
use super::kinds;
use crate::diagnostic::nearest;
use crate::text::json::is_json;

/// Names the float type that a step reads a column as. It decides the last value of `a..b`.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Precision {
    Single,
    Double,
    #[default]
    Unknown,
}

/// Describes why a generator could not be built.
#[derive(Debug)]
pub(crate) enum Unbuilt {
    Mistake(Remark),
    /// The generator refers to this column, which must be built first.
    Needs(usize),
}

/// Holds the text of an error or of a warning about a generator.
#[derive(Debug)]
pub(crate) struct Remark {
    pub cause: String,
    pub help: Option<String>,
}

impl Remark {
    pub fn new(cause: impl Into<String>, help: impl Into<String>) -> Self {
        Self { cause: cause.into(), help: Some(help.into()) }
    }
}

impl From<String> for Unbuilt {
    fn from(cause: String) -> Self {
        Self::Mistake(Remark { cause, help: None })
    }
}

impl Unbuilt {
    /// Adds `help` to a mistake that has none yet, so that the innermost function's help stays.
    fn or_help(mut self, help: impl FnOnce() -> Option<String>) -> Self {
        if let Self::Mistake(remark) = &mut self {
            remark.help = remark.help.take().or_else(help);
        }
        self
    }
}

pub(super) type Building = Result<Domain, Unbuilt>;

/// A column's domain, and what was learned while it was built.
pub(crate) struct Built {
    pub domain: Domain,
    /// The generator refers to these columns.
    pub needs: Vec<usize>,
    pub warnings: Vec<Remark>,
}

impl From<Domain> for Built {
    fn from(domain: Domain) -> Self {
        Self { domain, needs: Vec::new(), warnings: Vec::new() }
    }
}

/// Builds the columns of one header.
pub(crate) struct Builder<'a> {
    generators: &'a Generators,
    pub(super) slots: Slots<'a>,
    /// The steps read the floats of the column that is being built with this precision.
    pub precision: Precision,
    /// Inside JSON a decimal is a string, which keeps it exact, unless this is turned off.
    pub quotes_decimals: bool,
    pub(super) warnings: Vec<Remark>,
    /// A column has a rule once a generator has named it.
    rules: Vec<Option<Rule>>,
    /// These are the columns that are defined so far, each with those that it refers to.
    defined: Vec<(usize, Vec<usize>)>,
}

impl<'a> Builder<'a> {
    pub fn new(generators: &'a Generators, columns: &'a [String], max_size: usize) -> Self {
        Self {
            generators,
            slots: Slots::new(columns, max_size),
            precision: Precision::Unknown,
            quotes_decimals: true,
            warnings: Vec::new(),
            rules: vec![None; columns.len()],
            defined: Vec::new(),
        }
    }

    /// Builds the generator `text` of a column.
    pub fn build(&mut self, text: &str) -> Result<Built, Unbuilt> {
        self.slots.start_column();
        self.warnings.clear();
        // A user may give a generator any name, so the whole text is tried as a name first.
        let domain = match self.of_user(text) {
            Some(domain) => Ok(domain),
            None => syntax::parse(text).map_err(Unbuilt::from).and_then(|it| self.domain(&it)),
        };
        let called = text.split_once('(').map(|(name, _)| name.trim());
        let help = || called.and_then(form_of).or_else(|| Some(all_forms()));
        let domain = domain.map_err(|unbuilt| unbuilt.or_help(help))?;
        if matches!(domain, Domain::Int(_) | Domain::Float(_)) {
            self.warn_of_optional_bounds(text);
        }
        Ok(self.built(domain))
    }

    /// Builds a column that stands for a field of another one, as `line.sku` does.
    pub fn build_field(&mut self, name: &str) -> Result<Built, Unbuilt> {
        self.slots.start_column();
        let reference = self.slots.refer_to_field(name)?;
        Ok(self.built(Domain::Copy(reference)))
    }

    fn built(&mut self, domain: Domain) -> Built {
        let needs = std::mem::take(&mut self.slots.needs);
        Built { domain, needs, warnings: std::mem::take(&mut self.warnings) }
    }

    /// Warns of a range that is bounded by an optional column. The range is empty whenever that
    /// column is absent, so all such samples are redrawn.
    fn warn_of_optional_bounds(&mut self, range: &str) {
        for field in self.slots.needs.iter().filter_map(|column| self.slots.field(*column)) {
            let name = &field.name;
            if matches!(&field.domain, Domain::Variant(variants) if variants.is_optional()) {
                self.warnings.push(Remark::new(
                    format!(
                        "the optional column `{name}` is never absent, since `{range}` needs it"
                    ),
                    format!("write `optional({range})`, or make `{name}` not optional"),
                ));
            }
        }
    }

    /// Defines `column` as `built`, so that other columns can refer to it. Returns its warnings.
    pub fn define(&mut self, column: usize, built: Built) -> Vec<Remark> {
        self.slots.define_column(column, built.domain);
        self.defined.push((column, built.needs));
        built.warnings
    }

    pub fn is_defined(&self, column: usize) -> bool {
        self.slots.field(column).is_some()
    }

    /// Ties the columns into a grammar, once all are defined. An error names its column.
    pub fn finish(self) -> Result<Header, (usize, Remark)> {
        grammar::tie(&self.slots, &self.rules, self.defined)
    }

    pub(super) fn domain(&mut self, node: &Node) -> Building {
        let domain = match &node.syntax {
            Syntax::Word => self.word(node.text)?,
            Syntax::Quoted(text) => Domain::fixed(text, false),
            Syntax::Regex(typed) => kinds::matching(typed)?,
            Syntax::Call(call) => self.call(call)?,
        };
        if self.slots.weight(&domain) <= MAX_WEIGHT {
            return Ok(domain);
        }
        let text = node.text;
        Err(Unbuilt::from(match node.syntax {
            Syntax::Regex(_) => format!("`{text}` can give more than {MAX_WEIGHT} characters"),
            _ => too_heavy(&format!("`{text}`")),
        }))
    }

    pub(super) fn domains(&mut self, arguments: &[Argument]) -> Result<Vec<Domain>, Unbuilt> {
        arguments.iter().map(|argument| self.domain(&argument.node)).collect()
    }

    fn of_user(&self, name: &str) -> Option<Domain> {
        let users = self.generators.by_name().find(|(known, _)| known == name);
        users.map(|(_, generator)| Domain::Opaque(generator.clone()))
    }

    pub(super) fn word(&mut self, word: &str) -> Building {
        let number = word.replace('_', "");
        if let Some(domain) = self.of_user(word).or_else(|| kinds::named(word)) {
            Ok(domain)
        } else if word.contains("..") || word.contains("::") {
            kinds::bare_range(self, word)
        } else if let Some(name) = placeholder(word) {
            self.slots.copy_of(name)
        } else if word.starts_with('<') {
            kinds::bare_range(self, word)
        } else if number.parse::<f64>().is_ok_and(f64::is_finite) {
            Ok(Domain::fixed(&number, is_json(&number)))
        } else if let Some(column) = self.slots.column_named(word) {
            Ok(Domain::Rule(self.rules[column].get_or_insert_default().clone()))
        } else {
            Err(self.unknown_name(word))
        }
    }

    fn unknown_name(&self, name: &str) -> Unbuilt {
        let unknown = format!("no generator is named `{name}`");
        let users = self.generators.by_name().map(|(name, _)| name);
        let known: Vec<_> = users.chain(kinds::names().map(String::from)).collect();
        let names = known.iter().chain(self.slots.columns).map(String::as_str);
        let near = nearest(name, names.chain(function_names()));
        let cause = match near {
            Some(near) if near == name => format!("`{name}` needs its arguments"),
            Some(near) => format!("{unknown}; did you mean `{near}`?"),
            None => format!(
                "{unknown}; add it with `.named_generator`, put it in quotes if it is text, or \
                 use one of {}",
                known.join(", ")
            ),
        };
        Unbuilt::Mistake(Remark { cause, help: near.and_then(form_of) })
    }

    fn call(&mut self, call: &Call) -> Building {
        let function = kinds::function(call.name).ok_or_else(|| unknown_function(call.name))?;
        let built = match call.options.iter().find(|(name, _)| !function.options.contains(name)) {
            Some((option, _)) => Err(format!("`{}` has no option `{option}=`", call.name).into()),
            None => (function.build)(self, call),
        };
        built.map_err(|unbuilt| unbuilt.or_help(|| form_of(call.name)))
    }
}

fn too_heavy(subject: &str) -> String {
    format!(
        "a column may hold {MAX_WEIGHT} items and characters in all, and {subject} can give more; \
         lower a `len`, or `maxSize`"
    )
}

fn unknown_function(name: &str) -> Unbuilt {
    let near = nearest(name, function_names());
    let cause = match near {
        Some(near) => format!("no generator is named `{name}`; did you mean `{near}`?"),
        None => format!("no generator named `{name}` takes arguments"),
    };
    Unbuilt::Mistake(Remark { cause, help: near.and_then(form_of) })
}

fn function_names<'a>() -> impl Iterator<Item = &'a str> {
    kinds::functions().map(|function| function.name)
}

fn form_of(function: &str) -> Option<String> {
    Some(format!("the form is `{}`", kinds::function(function)?.example))
}

fn all_forms() -> String {
    format!(
        "a generator is a name, `1..=9`, `0.0..1.0`, `/regex/`, `\"quoted text\"` or one of {}",
        function_names().collect::<Vec<_>>().join(", ")
    )
}
