//! The function under a step attribute. Its body is left unparsed, which keeps rebuilds short.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Error, FnArg, GenericParam, Signature, Type, TypeReference, Visibility};

pub struct Function {
    attributes: Vec<Attribute>,
    visibility: Visibility,
    pub signature: Signature,
    body: TokenStream,
}

impl Parse for Function {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let (attributes, visibility) = (input.call(Attribute::parse_outer)?, input.parse()?);
        let signature = input.parse().map_err(|error: Error| {
            Error::new(error.span(), "a step attribute belongs on a function")
        })?;
        Ok(Self { attributes, visibility, signature, body: input.parse()? })
    }
}

impl Function {
    /// The reference to the world, and the types of the other arguments.
    pub fn inputs(&self) -> syn::Result<(&TypeReference, Vec<&Type>)> {
        let Signature { inputs, generics, ident, .. } = &self.signature;
        let is_lifetime = |it: &&GenericParam| matches!(it, GenericParam::Lifetime(_));
        if let Some(generic) = generics.params.iter().find(|it| !is_lifetime(it)) {
            let message = "a step with an attribute cannot be generic; name the world's type";
            return Err(Error::new_spanned(generic, message));
        }
        let types = inputs.iter().map(|input| match input {
            FnArg::Typed(typed) => Ok(ungrouped(&typed.ty)),
            FnArg::Receiver(_) => {
                Err(Error::new_spanned(input, "a step is a free function; move it out of `impl`"))
            }
        });
        let types = types.collect::<syn::Result<Vec<_>>>()?;
        let message = "a step takes the world first: `world: &mut MyWorld`";
        match types.split_first() {
            Some((Type::Reference(world), others)) => Ok((world, others.to_vec())),
            Some((first, _)) => Err(Error::new_spanned(first, message)),
            None => Err(Error::new_spanned(ident, message)),
        }
    }

    /// The function without the `#[step]` on an argument, if one has it.
    pub fn without_marks(mut self) -> Option<TokenStream> {
        let mut has_marks = false;
        for input in &mut self.signature.inputs {
            if let FnArg::Typed(typed) = input {
                let before = typed.attrs.len();
                typed.attrs.retain(|attribute| !attribute.path().is_ident("step"));
                has_marks |= typed.attrs.len() < before;
            }
        }
        let Self { attributes, visibility, signature, body } = self;
        has_marks.then(|| quote!(#(#attributes)* #visibility #signature #body))
    }

    /// `rust_type` as it is written outside the function, whose lifetimes are unknown there.
    pub fn outside(&self, rust_type: &Type) -> TokenStream {
        let lifetimes = self.signature.generics.lifetimes();
        let own: Vec<_> = lifetimes.map(|it| &it.lifetime.ident).collect();
        made_static(rust_type.to_token_stream(), &own)
    }
}

fn made_static(tokens: TokenStream, lifetimes: &[&Ident]) -> TokenStream {
    let mut follows_quote = false;
    let replace = |token: TokenTree| {
        let is_quote = matches!(&token, TokenTree::Punct(sign) if sign.as_char() == '\'');
        match (std::mem::replace(&mut follows_quote, is_quote), token) {
            (true, TokenTree::Ident(name)) if lifetimes.contains(&&name) => {
                Ident::new("static", name.span()).into()
            }
            (_, token) => token,
        }
    };
    tokens.into_iter().map(replace).collect()
}

/// `macro_rules!` wraps the types that it passes on.
pub fn ungrouped(mut rust_type: &Type) -> &Type {
    while let Type::Group(syn::TypeGroup { elem, .. }) | Type::Paren(syn::TypeParen { elem, .. }) =
        rust_type
    {
        rust_type = elem;
    }
    rust_type
}
