//! A JSON array whose items each have their own generator: `tuple(G, G)`.

use super::{Function, Kind};
use crate::sample::domain::{Domain, Field, Form, Layout, Reader, Value, Writer};
use crate::sample::header::{Builder, Building, Call};
use crate::text::json;

pub(super) const KIND: Kind =
    Kind { names: &[], functions: &[Function::new("tuple", "tuple(0..=9, text)", tuple)] };

static TUPLE: Layout = Layout { name: "tuple", is_json: true, write, read };

fn tuple(builder: &mut Builder, call: &Call) -> Building {
    Ok(of(builder.domains(&call.arguments)?))
}

pub(super) fn of(items: impl IntoIterator<Item = Domain>) -> Domain {
    Domain::sequence(Form::Laid(&TUPLE), items)
}

pub(in crate::sample) fn items_of_a_tuple(domain: &Domain) -> Option<&[Field]> {
    match domain {
        Domain::Variant(variants) if variants.form == Form::Laid(&TUPLE) => Some(&variants.rows[0]),
        _ => None,
    }
}

fn write(writer: &mut Writer, fields: &[Field], values: &[Value]) {
    writer.push("[");
    writer.separated(",", fields.iter().zip(values), |it, (field, value)| {
        it.json(&field.domain, value)
    });
    writer.push("]");
}

fn read(reader: &mut Reader, fields: &[Field], text: &str) -> Option<Vec<Value>> {
    let items = json::items(text).filter(|items| items.len() == fields.len())?;
    fields.iter().zip(items).map(|(field, item)| reader.json(&field.domain, item)).collect()
}
