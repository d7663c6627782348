//! The step attributes as cucumber-rs has them.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Error, Ident, LitStr, Type};

use crate::function::{Function, ungrouped};
use crate::pattern::{self, Form, Pattern};

const BUILT_IN: [&str; 5] = ["int", "float", "word", "string", ""];

/// An argument after the world. No reference is `FromStr`, so the type tells which it is.
enum Argument<'a> {
    Capture(&'a Type),
    /// A slice of this type takes all captures that are left.
    AllCaptures(&'a Type),
    Step,
}

impl<'a> Argument<'a> {
    fn of(rust_type: &'a Type) -> syn::Result<Self> {
        let Type::Reference(reference) = rust_type else { return Ok(Self::Capture(rust_type)) };
        match ungrouped(&reference.elem) {
            Type::Slice(slice) => Ok(Self::AllCaptures(&slice.elem)),
            Type::Path(it) if it.path.is_ident("str") => {
                Err(Error::new_spanned(rust_type, "an argument is `FromStr`; take a `String`"))
            }
            _ => Ok(Self::Step),
        }
    }
}

pub fn register(role: &str, pattern: Pattern, function: &Function) -> syn::Result<TokenStream> {
    let (world, arguments) = function.inputs()?;
    let arguments = arguments.into_iter().map(Argument::of).collect::<syn::Result<Vec<_>>>()?;
    let skeleton = pattern.skeleton();
    let Pattern { form, mut text } = pattern;
    let names = match form {
        Form::Bare => Vec::new(),
        Form::Expression => pattern::parameters(&text)?,
        Form::Regex => vec![String::new(); pattern::groups(&text)?],
    };
    if form == Form::Bare {
        if arguments.iter().any(|argument| matches!(argument, Argument::Capture(_))) {
            let message =
                "a literal gives no arguments; write `expr = \"...\"` or `regex = \"...\"`";
            return Err(Error::new(text.span(), message));
        }
        text = LitStr::new(&as_expression(&text.value()), text.span());
    }
    let mut captures = Vec::new();
    let mut parameter_types = Vec::new();
    for (index, name) in names.iter().enumerate() {
        let taker = type_of_capture(&arguments, index);
        if !BUILT_IN.contains(&name.as_str()) {
            let message = format!("`{{{name}}}` needs an argument that derives `Parameter`");
            let taker = taker.ok_or_else(|| Error::new(text.span(), message))?;
            parameter_types.push(quote!((#name, <#taker as ::cucumber::Parameter>::REGEX)));
        }
        let taker = taker.map_or_else(|| quote!(::std::string::String), |it| quote!(#it));
        captures.push(quote!(::cucumber::codegen::Argument::parsed::<#taker>));
    }
    let world = function.outside(&world.elem);
    let role = format_ident!("{role}");
    let call = call(function, &arguments);
    let takes_step = arguments.iter().any(|argument| matches!(argument, Argument::Step));
    Ok(quote! {
        ::cucumber::codegen::submit! {
            ::cucumber::codegen::Attribute {
                world: ::cucumber::codegen::world_id::<#world>,
                role: ::cucumber::codegen::Role::#role,
                pattern: #text,
                skeleton: #skeleton,
                syntax: ::cucumber::codegen::PatternSyntax::CucumberRs,
                parameter_types: &[#(#parameter_types),*],
                place: ::core::panic::Location::caller(),
                function: || ::cucumber::codegen::function::<#world>(
                    &[#(#captures),*],
                    #takes_step,
                    #call,
                ),
            }
        }
    })
}

/// Returns the type that takes the capture `index`, unless the function leaves it out.
fn type_of_capture<'a>(arguments: &[Argument<'a>], index: usize) -> Option<&'a Type> {
    let mut left = index;
    for argument in arguments {
        match *argument {
            Argument::Capture(_) if left > 0 => left -= 1,
            Argument::Capture(taker) | Argument::AllCaptures(taker) => return Some(taker),
            Argument::Step => {}
        }
    }
    None
}

/// Returns a closure that calls the function with the world and a matched step.
fn call(function: &Function, arguments: &[Argument]) -> TokenStream {
    // These cannot hide a function of the same name.
    let [world, inputs] = ["world", "inputs"].map(|name| Ident::new(name, Span::mixed_site()));
    let mut next = 0_usize;
    let values = arguments.iter().map(|argument| match argument {
        Argument::Capture(_) => {
            let index = next;
            next += 1;
            quote!(#inputs.parse(#index)?)
        }
        Argument::AllCaptures(_) => quote!(&#inputs.parse_from(#next)?),
        Argument::Step => quote!(&#inputs.gherkin_step()),
    });
    let name = &function.signature.ident;
    let mut output = quote!(#name(#world, #(#values),*));
    if function.signature.asyncness.is_some() {
        output = quote!(::cucumber::codegen::wait(::core::pin::pin!(#output))?);
    }
    let step_result =
        quote_spanned!(function.signature.output.span()=> ::cucumber::codegen::step_result);
    quote!(|#world, #inputs| #step_result(#output))
}

/// Returns the Cucumber Expression that matches `literal` alone.
fn as_expression(literal: &str) -> String {
    let escape = |c| "\\(){}/".contains(c).then_some('\\').into_iter().chain([c]);
    literal.chars().flat_map(escape).collect()
}
