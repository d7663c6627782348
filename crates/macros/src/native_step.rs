//! The attributes of gherkin-trials' own API, which take the functions that its builder takes.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};

use crate::function::Function;
use crate::pattern::{self, Form, Pattern, REGEX_HINT, looks_like_a_regex};

pub fn register(role: &str, pattern: Pattern, function: &Function) -> syn::Result<TokenStream> {
    let skeleton = pattern.skeleton();
    let Pattern { form, text } = pattern;
    let role = format_ident!("{role}");
    let is_regex = form == Form::Regex;
    let (count, noun) = match is_regex {
        true => (pattern::groups(&text)?, "capture group(s)"),
        false => (pattern::parameters(&text)?.len(), "parameter(s)"),
    };
    let name = &function.signature.ident;
    let (world, _) = function.inputs()?;
    let world = function.outside(&world.elem);
    let mut message = format!(
        "this pattern has {count} {noun}, so `{name}` must take the world and {count} argument(s), \
         and then at most its table and doc string"
    );
    if !is_regex && looks_like_a_regex(&text.value()) {
        message.push_str(REGEX_HINT);
    }
    // Only types tell a table from a parameter, so the compiler does the counting.
    let refusal = quote_spanned!(text.span()=> ::core::panic!(#message));
    Ok(quote! {
        const _: () = if !::gherkin_trials::unstable::takes::<#world, _, _>(&#name, #count) {
            #refusal
        };
        ::gherkin_trials::unstable::submit! {
            ::gherkin_trials::unstable::Attribute {
                world: ::core::any::TypeId::of::<#world>,
                role: ::gherkin_trials::unstable::Role::#role,
                pattern: #text,
                skeleton: #skeleton,
                syntax: ::gherkin_trials::unstable::PatternSyntax::Native,
                parameter_types: &[],
                place: ::core::panic::Location::caller(),
                function: || ::gherkin_trials::StepFn::<#world, _>::erase(#name),
            }
        }
    })
}
