//! A checked pattern, which finds the arguments in a step's text.

use std::sync::{Arc, OnceLock};

use regex_syntax::hir::{Hir, HirKind};

use super::expression::{self, NamedParameter};
use super::lazy_regex::{LazyRegex, Spans, anchored, group, parse, rewrite};
use super::parameter::{Holes, Parameter};

#[derive(Debug)]
pub(super) struct Matcher {
    regex: LazyRegex,
    /// A pattern that is a regular expression has groups, but no parameters.
    parameters: Vec<NamedParameter>,
    with_whole_holes: OnceLock<LazyRegex>,
    with_partial_holes: OnceLock<LazyRegex>,
}

impl Matcher {
    pub fn of_expression(
        source: &str,
        parameter_named: impl Fn(&str) -> Result<Arc<Parameter>, String>,
    ) -> Result<Self, String> {
        let (hir, parameters) = expression::expand(source, parameter_named)?;
        Ok(Self::new(hir, parameters))
    }

    /// Unless `is_anchored`, the regular expression matches anywhere in a step.
    pub fn of_regex(source: &str, is_anchored: bool) -> Result<Self, String> {
        let hir = parse(source)?;
        Ok(Self::new(if is_anchored { anchored(vec![hir]) } else { hir }, Vec::new()))
    }

    fn new(hir: Hir, parameters: Vec<NamedParameter>) -> Self {
        Self {
            regex: LazyRegex::new(hir),
            parameters,
            with_whole_holes: OnceLock::new(),
            with_partial_holes: OnceLock::new(),
        }
    }

    pub fn arguments(&self) -> usize {
        self.regex.groups
    }

    pub fn parameter(&self, index: usize) -> Option<&Arc<Parameter>> {
        self.parameters.get(index).map(|(_, parameter)| parameter)
    }

    pub fn parameter_name(&self, index: usize) -> Option<&str> {
        self.parameters.get(index).map(|(name, _)| name.as_str())
    }

    pub fn describe_parameter(&self, index: usize) -> String {
        match self.parameter_name(index) {
            Some(name) => format!("parameter {} `{{{name}}}`", index + 1),
            None => format!("group {}", index + 1),
        }
    }

    /// Returns where each argument lies in `text`. Earlier arguments choose first.
    pub fn spans(&self, text: &str, holes: Holes) -> Option<Spans> {
        let regex = match holes {
            Holes::None => &self.regex,
            Holes::Whole => self.with_whole_holes.get_or_init(|| self.with(holes)),
            Holes::Part => self.with_partial_holes.get_or_init(|| self.with(holes)),
        };
        regex.checked_spans(text, &|index, argument| {
            self.parameter(index).is_none_or(|parameter| parameter.is_well_formed(argument, holes))
        })
    }

    /// Returns the pattern in which each argument also takes a property's placeholders.
    fn with(&self, holes: Holes) -> LazyRegex {
        LazyRegex::new(rewrite(&self.regex.hir, &|node| {
            let HirKind::Capture(argument) = node.kind() else { return node };
            let widened = match self.parameter(argument.index as usize - 1) {
                Some(parameter) => parameter.with(holes),
                None => holes.or(Hir::clone(&argument.sub)),
            };
            group(argument.index, widened)
        }))
    }
}
