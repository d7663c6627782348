//! The values of options, as flags and variables give them, and how each kind is read.

use std::collections::BTreeMap;
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use anstream::ColorChoice;

use super::options::Format;
use crate::feature::TagExpression;

/// What one option was given. A flag without a value counts as the value `1`.
pub(super) struct Given {
    /// The flag or the variable, as the user typed it.
    pub name: String,
    /// There is one for each time that the flag appears, and always at least one.
    pub values: Vec<OsString>,
}

impl Given {
    pub fn is_from_flag(&self) -> bool {
        self.name.starts_with('-')
    }

    /// A repeated flag is accepted only if it repeats its value too.
    pub fn only(&self) -> Result<&OsStr, String> {
        match &self.values[..] {
            [first, others @ ..] if others.iter().all(|other| other == first) => Ok(first),
            _ => Err("it is given twice".to_owned()),
        }
    }

    pub fn text(&self) -> Result<&str, String> {
        text(self.only()?)
    }

    /// Editors append libtest's flags to those that the user set, so the last of them wins.
    pub fn last(&self) -> Result<&str, String> {
        self.values.last().map_or(Ok(""), |value| text(value))
    }

    pub fn texts(&self) -> Result<Vec<String>, String> {
        self.values.iter().map(|value| text(value).map(String::from)).collect()
    }

    /// A variable cannot be repeated, so it holds its paths as `PATH` does.
    pub fn paths(&self) -> Vec<PathBuf> {
        if self.is_from_flag() {
            return self.values.iter().map(PathBuf::from).collect();
        }
        self.values.iter().flat_map(env::split_paths).collect()
    }

    /// Reads `KEY=VALUE` pairs. A variable cannot be repeated, so commas separate its pairs.
    pub fn pairs(&self) -> Result<BTreeMap<String, String>, String> {
        let texts = self.texts()?;
        let separators: &[char] = if self.is_from_flag() { &[] } else { &[',', '\n'] };
        let typed = texts.iter().flat_map(|text| text.split(separators));
        let mut pairs = BTreeMap::new();
        for pair in typed.filter(|pair| self.is_from_flag() || !pair.trim().is_empty()) {
            let parts = pair.split_once('=').map(|(key, value)| (key.trim(), value.trim()));
            let Some((key, value)) = parts.filter(|(key, _)| !key.is_empty()) else {
                return Err(format!("`{pair}` is not KEY=VALUE"));
            };
            if pairs.insert(key.to_owned(), value.to_owned()).is_some_and(|old| old != value) {
                return Err(format!("`{key}` is given two values"));
            }
        }
        Ok(pairs)
    }

    pub fn switch(&self) -> Result<bool, String> {
        switch(self.only()?)
    }

    /// libtest takes any value but `0` to turn a switch on.
    pub fn is_not_zero(&self) -> bool {
        self.values.iter().any(|value| value != "0")
    }
}

/// An empty variable counts as unset, since CI systems set those that have no value.
pub(crate) fn variable(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}

pub(crate) fn variable_text(name: &str) -> Option<String> {
    variable(name).map(|value| value.to_string_lossy().into_owned())
}

pub(crate) fn is_ci() -> bool {
    variable("CI").is_some_and(|value| switch(&value) != Ok(false))
}

pub(super) fn text(value: &OsStr) -> Result<&str, String> {
    value.to_str().ok_or_else(|| format!("{value:?} is not UTF-8"))
}

fn switch(value: &OsStr) -> Result<bool, String> {
    match text(value)?.to_ascii_lowercase().as_str() {
        "1" | "true" | "yes" | "on" => Ok(true),
        "0" | "false" | "no" | "off" => Ok(false),
        other => Err(format!("`{other}` is neither `1` nor `0`")),
    }
}

pub(super) fn format(name: &str) -> Result<Format, String> {
    match name {
        "pretty" => Ok(Format::Pretty),
        "terse" => Ok(Format::Terse),
        "json" => Ok(Format::Json),
        "junit" => Ok(Format::Junit),
        _ => Err(format!("`{name}` is not `pretty`, `terse`, `json` or `junit`")),
    }
}

pub(super) fn color(name: &str) -> Result<ColorChoice, String> {
    match name {
        "auto" => Ok(ColorChoice::Auto),
        "always" => Ok(ColorChoice::Always),
        "never" => Ok(ColorChoice::Never),
        _ => Err(format!("`{name}` is not `auto`, `always` or `never`")),
    }
}

pub(super) fn unstable_options(given: &Given) -> Result<(), String> {
    if given.values.iter().any(|value| value != "unstable-options") {
        return Err("it takes `unstable-options`".into());
    }
    Ok(())
}

/// Someone who takes a report's option for a switch gives it the next argument by mistake, and the
/// report would overwrite that file.
pub(super) fn report_path(value: &OsStr) -> Result<PathBuf, String> {
    let shown = value.to_string_lossy();
    if shown.starts_with("--") {
        return Err(format!("it needs a path, but `{shown}` follows"));
    }
    let without_line = shown.trim_end_matches(|c: char| c == ':' || c.is_ascii_digit());
    if without_line.ends_with(".feature") || shown.ends_with(".rs") {
        return Err(format!("it would overwrite {shown}; give it the path of a report"));
    }
    let path = PathBuf::from(value);
    match source_behind(&path) {
        Some(source) => Err(format!("it is a link, and would overwrite {}", source.display())),
        None => Ok(path),
    }
}

/// Returns the feature file or the Rust file that `path` leads to, through any links.
pub(crate) fn source_behind(path: &Path) -> Option<PathBuf> {
    let is_source =
        |file: &PathBuf| file.extension().is_some_and(|it| it == "feature" || it == "rs");
    path.canonicalize().ok().filter(|file| is_source(file) && file.is_file())
}

/// Joins tag expressions with `and`.
pub(super) fn all_of(expressions: &[String]) -> Result<TagExpression, String> {
    let parse = |text: &str| TagExpression::parse(text).map_err(|problem| problem.message);
    if let [only] = expressions {
        return parse(only);
    }
    // Each is parsed alone first, so that an error quotes what was typed.
    expressions.iter().try_for_each(|text| parse(text).map(drop))?;
    let filled = expressions.iter().filter(|text| !text.trim().is_empty());
    parse(&filled.map(|text| format!("({text})")).collect::<Vec<_>>().join(" and "))
}

/// Splits lists of tags at commas and spaces, except between a tag's parentheses.
pub(super) fn tag_list(lists: &[String]) -> Vec<String> {
    let mut depth = 0;
    let is_separator = |c: char| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0 && (c == ',' || c.is_whitespace())
    };
    lists.join(",").split(is_separator).filter(|tag| !tag.is_empty()).map(String::from).collect()
}
