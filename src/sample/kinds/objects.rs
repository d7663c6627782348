//! Values with named fields: `object(name: G, age: G)`, and lists of them, `rows(sku: G, qty: G)`.

use super::{Function, Kind, Takes, lists};
use crate::sample::domain::{Domain, Form, ListForm, Lists};
use crate::sample::header::{Argument, Builder, Building, Call};

pub(super) const KIND: Kind = Kind {
    names: &[],
    functions: &[
        Function::new("object", "object(name: text, age: 0..=120)", object).taking(Takes::Labelled),
        Function::new("rows", "rows(sku: /[A-Z]{3}/, qty: 1..=9, len=0..=20)", rows)
            .taking(Takes::Labelled)
            .with_options(&["len", "unique"]),
    ],
};

fn object(builder: &mut Builder, call: &Call) -> Building {
    with_fields(builder, &call.arguments)
}

fn rows(builder: &mut Builder, call: &Call) -> Building {
    let lists = Lists::new(ListForm::Json, with_fields(builder, call.some()?)?);
    lists::with_options(lists, builder, call)
}

fn with_fields(builder: &mut Builder, fields: &[Argument]) -> Building {
    builder.slots.open_object();
    for Argument { label, node } in fields {
        let name = label.ok_or_else(|| format!("the field `{}` has no name", node.text))?;
        let domain = builder.domain(node)?;
        builder.slots.add_field(name, domain)?;
    }
    Ok(Domain::variant(Form::Object, vec![builder.slots.close_object()]))
}
