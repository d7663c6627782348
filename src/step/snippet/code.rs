//! Writes a snippet as Rust code.
//!
//! Every path is written in full, so that the code compiles wherever the world's type is known.

use super::{Snippet, StepStyle, StepValue, ValueCrates};
use crate::plan::{Role, UniqueNames};
use crate::step::expression::escape;
use crate::step::set::method;

const MAX_NAME_LENGTH: usize = 60;

pub(super) fn pattern(
    texts: &[String],
    values: &[StepValue],
    style: StepStyle,
    crates: ValueCrates,
) -> String {
    let parameters = values.iter().map(|value| value.kind.parameter(style, crates)).chain([""]);
    texts.iter().zip(parameters).map(|(text, parameter)| escape(text) + parameter).collect()
}

impl Snippet {
    pub(super) fn pattern(&self) -> String {
        pattern(&self.texts, &self.values, self.style, self.crates)
    }

    pub(super) fn function_name(&self) -> String {
        identifier(&format!("{} {}", method(self.role), self.pattern()))
    }

    /// `name` is that of the function, in the styles that have one.
    pub(super) fn code(&self, name: &str) -> String {
        let pattern = self.pattern();
        let arguments = self.arguments();
        let method = method(self.role);
        let pending = r#"pending("not yet written")"#;
        match self.style {
            StepStyle::Builder => {
                format!(
                    ".{method}({pattern:?}, |{arguments}| {{\n    gherkin_trials::{pending}\n}})"
                )
            }
            StepStyle::Attributes => format!(
                "#[gherkin_trials::{method}({pattern:?})]\n\
                 fn {name}({arguments}) {{\n    gherkin_trials::{pending}\n}}"
            ),
            StepStyle::CucumberRs => {
                // cucumber-rs has no attribute for every keyword, and reads `*` as `Given`.
                let method = if self.role == Role::Any { "given" } else { method };
                format!(
                    "#[cucumber::{method}(expr = {pattern:?})]\n\
                     fn {name}({arguments}) {{\n    cucumber::{pending}\n}}"
                )
            }
        }
    }

    /// Each name starts with `_`, since nothing uses it yet. That also keeps it from being a keyword.
    fn arguments(&self) -> String {
        let mut arguments = vec![("world".to_owned(), format!("&mut {}", self.world))];
        for StepValue { kind, column } in &self.values {
            let name = column.as_deref().map(identifier).filter(|name| !name.is_empty());
            let name = name.unwrap_or_else(|| kind.noun().into());
            arguments.push((name, kind.rust_type(self.crates).into()));
        }
        let below: &[_] = match self.style {
            StepStyle::CucumberRs => {
                &[(self.has_table || self.has_doc_string, "step", "&cucumber::gherkin::Step")]
            }
            StepStyle::Builder | StepStyle::Attributes => &[
                (self.has_table, "table", "gherkin_trials::Table"),
                (self.has_doc_string, "doc", "gherkin_trials::DocString"),
            ],
        };
        let taken = below.iter().filter(|(is_there, ..)| *is_there);
        arguments.extend(taken.map(|&(_, name, rust_type)| (name.into(), rust_type.into())));
        let mut names = UniqueNames::default();
        let declared = |(name, rust_type)| format!("_{}: {rust_type}", names.claim(name, numbered));
        arguments.into_iter().map(declared).collect::<Vec<_>>().join(", ")
    }
}

pub(super) fn numbered(name: &str, number: usize) -> String {
    format!("{name}_{number}")
}

/// Returns the words of `text` in snake case and in ASCII.
fn identifier(text: &str) -> String {
    let mut name = String::new();
    let mut previous = ' ';
    for c in deunicode::deunicode(text).chars() {
        let starts_a_word = !previous.is_ascii_alphanumeric()
            || (c.is_ascii_uppercase() && previous.is_ascii_lowercase());
        if c.is_ascii_alphanumeric() {
            if starts_a_word && name.len() >= MAX_NAME_LENGTH {
                break;
            }
            if starts_a_word && !name.is_empty() {
                name.push('_');
            }
            name.push(c.to_ascii_lowercase());
        }
        previous = c;
    }
    name
}
