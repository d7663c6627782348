//! An attribute's pattern, checked at compile time.

use cucumber_expressions::{Expression, SingleExpression};
use syn::parse::{Parse, ParseStream};
use syn::{Error, Ident, LitStr, Token};

const USAGE: &str = r#"write the pattern as `"text"`, `expr = "text"` or `regex = r"text"`"#;

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// An expression for us, and a literal for cucumber-rs.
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

/// The name of each parameter of an expression.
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

/// The number of capture groups of a regular expression.
pub fn groups(regex: &LitStr) -> syn::Result<usize> {
    let hir = regex_syntax::parse(&regex.value());
    let hir = hir.map_err(|error| Error::new(regex.span(), error))?;
    Ok(hir.properties().explicit_captures_len())
}

pub const REGEX_HINT: &str = "\nif it is a regular expression, write `regex = r\"...\"`";

pub fn looks_like_a_regex(source: &str) -> bool {
    source.starts_with('^') || ["\\d", "\\w", "(.", "(["].iter().any(|sign| source.contains(sign))
}
