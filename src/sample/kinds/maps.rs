//! A JSON object whose keys are drawn too: `map(G, G, len=0..=5)`.
//!
//! It is a list of pairs, no two of which have the same key.

use super::{Function, Kind, items_of_a_tuple, lists, tuples};
use crate::sample::domain::{
    Domain, Field, Form, Layout, ListForm, Lists, Reader, Unique, Value, Writer,
};
use crate::sample::header::{Builder, Building, Call};
use crate::text::json;

pub(super) const KIND: Kind = Kind {
    names: &[],
    functions: &[
        Function::new("map", "map(/[a-z]+/, 0..=9, len=0..=5)", map).with_options(&["len"])
    ],
};

/// The row holds only the list of pairs.
static MAP: Layout = Layout { name: "map", is_json: true, write, read };

fn map(builder: &mut Builder, call: &Call) -> Building {
    let [key, value] = call.exactly()?;
    let pairs = pairs(builder.domain(key)?, builder.domain(value)?);
    let pairs = lists::with_length(pairs, builder, call)?;
    Ok(of(lists::without_repeats(pairs, Unique::Field(0))?))
}

pub(super) fn pairs(key: Domain, value: Domain) -> Lists {
    Lists { unique: Some(Unique::Field(0)), ..Lists::new(ListForm::Json, tuples::of([key, value])) }
}

pub(super) fn of(pairs: Lists) -> Domain {
    Domain::sequence(Form::Laid(&MAP), [pairs.into()])
}

fn key_and_value(fields: &[Field]) -> Option<(&Domain, &Domain)> {
    let Domain::List(pairs) = &fields[0].domain else { return None };
    let [key, value] = items_of_a_tuple(&pairs.item)? else { return None };
    Some((&key.domain, &value.domain))
}

fn write(writer: &mut Writer, fields: &[Field], values: &[Value]) {
    let Some((keys, of_values)) = key_and_value(fields) else { return };
    writer.push("{");
    writer.separated(",", values[0].children(), |writer, pair| {
        let [key, value] = pair.children() else { return };
        // In JSON even a number needs quotes to be a key.
        writer.quoted(|writer| writer.text(keys, key));
        writer.push(":");
        writer.json(of_values, value);
    });
    writer.push("}");
}

fn read(reader: &mut Reader, fields: &[Field], text: &str) -> Option<Vec<Value>> {
    let (keys, values) = key_and_value(fields)?;
    let pair = |(key, value): (String, &str)| {
        Some(Value::Variant(0, vec![reader.text(keys, &key)?, reader.json(values, value)?]))
    };
    Some(vec![Value::List(json::entries(text)?.into_iter().map(pair).collect::<Option<_>>()?)])
}
