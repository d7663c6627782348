//! An attribute's pattern, checked at compile time.

use cucumber_expressions::{Expression, SingleExpression};
use proc_macro2::TokenStream;
use quote::quote;
use regex_syntax::ast::AssertionKind::{EndLine, StartLine};
use regex_syntax::ast::Ast;
use regex_syntax::ast::parse::Parser;
use regex_syntax::hir::{Hir, HirKind};
use syn::parse::{Parse, ParseStream};
use syn::{Error, Ident, LitStr, Token};

const USAGE: &str = r#"write the pattern as `"text"`, `expr = "text"` or `regex = r"text"`"#;

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// A bare string is an expression in a native suite, and a literal in a cucumber-rs suite.
    Bare,
    Expression,
    Regex,
}

pub struct Pattern {
    pub form: Form,
    pub text: LitStr,
}

impl Parse for Pattern {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let form = match input.parse::<Option<Ident>>()? {
            None => Form::Bare,
            Some(key) if key == "expr" => Form::Expression,
            Some(key) if key == "regex" => Form::Regex,
            Some(key) => return Err(Error::new(key.span(), USAGE)),
        };
        if form != Form::Bare {
            input.parse::<Token![=]>()?;
        }
        let text = input.parse().map_err(|error: Error| Error::new(error.span(), USAGE))?;
        input.parse::<Option<Token![,]>>()?;
        Ok(Self { form, text })
    }
}

/// Returns the name of each parameter of an expression.
pub fn parameters(expression: &LitStr) -> syn::Result<Vec<String>> {
    let source = expression.value();
    let tree = Expression::parse(&source).map_err(|error| {
        let cause = error.to_string().replace('\n', " ");
        let mut message = format!("this Cucumber Expression goes wrong at {cause}");
        if looks_like_a_regex(&source) {
            message.push_str(REGEX_HINT);
        }
        Error::new(expression.span(), message)
    })?;
    let name = |part: &SingleExpression<_>| match part {
        SingleExpression::Parameter(parameter) => Some(ToString::to_string(&parameter.input)),
        _ => None,
    };
    Ok(tree.0.iter().filter_map(name).collect())
}

/// Returns the number of capture groups of a regular expression, as the `regex` crate counts them.
pub fn groups(regex: &LitStr) -> syn::Result<usize> {
    fn last_group(hir: &Hir) -> usize {
        let own = if let HirKind::Capture(group) = hir.kind() { group.index as usize } else { 0 };
        hir.kind().subs().iter().map(last_group).fold(own, usize::max)
    }
    let hir = regex_syntax::parse(&regex.value());
    Ok(last_group(&hir.map_err(|error| Error::new(regex.span(), error))?))
}

impl Pattern {
    /// Returns the code for the `skeleton` of an `Attribute`: the plain text of a regular
    /// expression, with a space for each anchor and a NUL for each other part.
    ///
    /// With it, the process of one test parses only the regular expressions that could match.
    pub fn skeleton(&self) -> TokenStream {
        if self.form != Form::Regex {
            return quote!(::core::option::Option::None);
        }
        let sign = |part: &Ast| match part {
            Ast::Flags(_) => None,
            Ast::Literal(literal) => Some(literal.c),
            Ast::Assertion(it) if matches!(it.kind, StartLine | EndLine) => Some(' '),
            _ => Some('\0'),
        };
        let skeleton: Option<String> = match &Parser::new().parse(&self.text.value()) {
            Ok(Ast::Concat(sequence)) => sequence.asts.iter().map(sign).collect(),
            _ => None,
        };
        let skeleton = skeleton.unwrap_or_else(|| "\0".into());
        quote!(::core::option::Option::Some(#skeleton))
    }
}

pub const REGEX_HINT: &str = "\nif it is a regular expression, write `regex = r\"...\"`";

pub fn looks_like_a_regex(source: &str) -> bool {
    source.starts_with('^') || ["\\d", "\\w", "(.", "(["].iter().any(|sign| source.contains(sign))
}
