//! `#[derive(World)]` and `#[derive(Parameter)]`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::meta::ParseNestedMeta;
use syn::{DeriveInput, Error, ExprPath, LitStr};

use crate::pattern;

pub fn world(item: &DeriveInput) -> syn::Result<TokenStream> {
    let mut init = quote!(<Self as ::core::default::Default>::default);
    read_settings(item, "world", |setting| {
        if !setting.path.is_ident("init") {
            return Err(setting.error("the only setting is `init = path::to::function`"));
        }
        let function: ExprPath = setting.value()?.parse()?;
        init = quote!(#function);
        Ok(())
    })?;
    let (name, (generics, arguments, bounds)) = (&item.ident, item.generics.split_for_impl());
    Ok(quote! {
        #[automatically_derived]
        impl #generics ::cucumber::World for #name #arguments #bounds {
            type Error = ::cucumber::codegen::anyhow::Error;

            async fn new() -> ::cucumber::codegen::anyhow::Result<Self> {
                ::cucumber::codegen::Init::<Self, _>::into_world(#init()).await
            }
        }
    })
}

pub fn parameter(item: &DeriveInput) -> syn::Result<TokenStream> {
    let (mut name, mut regex) = (item.ident.unraw().to_string().to_lowercase(), None);
    read_settings(item, "param", |setting| {
        if setting.path.is_ident("name") {
            name = setting.value()?.parse::<LitStr>()?.value();
        } else if setting.path.is_ident("regex") {
            regex = Some(setting.value()?.parse::<LitStr>()?);
        } else {
            return Err(setting.error("the settings are `name` and `regex`"));
        }
        Ok(())
    })?;
    let missing = || Error::new(item.ident.span(), "add `#[param(regex = \"...\")]`");
    let regex = regex.ok_or_else(missing)?;
    pattern::groups(&regex)?;
    let (own, (generics, arguments, bounds)) = (&item.ident, item.generics.split_for_impl());
    Ok(quote! {
        #[automatically_derived]
        impl #generics ::cucumber::Parameter for #own #arguments #bounds {
            const REGEX: &'static str = #regex;
            const NAME: &'static str = #name;
        }
    })
}

fn read_settings(
    item: &DeriveInput,
    attribute: &str,
    mut take: impl FnMut(ParseNestedMeta) -> syn::Result<()>,
) -> syn::Result<()> {
    let mut ours = item.attrs.iter().filter(|it| it.path().is_ident(attribute));
    ours.try_for_each(|it| it.parse_nested_meta(&mut take))
}
