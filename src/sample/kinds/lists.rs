//! Lists and their items: `list(G, len=0..=20, unique=true)` and `element_of(<basket>)`.

use std::sync::Arc;

use super::{Function, Kind, integers, items_of_a_tuple};
use crate::plan::unquoted;
use crate::sample::domain::{Bounds, Domain, Form, Ints, ListForm, Lists, Reference, Unique};
use crate::sample::header::{Builder, Building, Call, End, Range, Unbuilt, placeholder};

pub(super) const KIND: Kind = Kind {
    names: &[],
    functions: &[
        Function::new("list", "list(1..=9, len=0..=20)", list).with_options(&["len", "unique"]),
        Function::new("element_of", "element_of(<basket>)", element_of),
    ],
};

/// A length is at most this if it is a column whose greatest value we do not know.
const MAX_UNKNOWN_LENGTH: i128 = 1_000;
/// A fuzzer may grow an open length by this much, which is past what 16 bits can count.
pub(crate) const MAX_OPEN_LENGTH: usize = 70_000;

fn list(builder: &mut Builder, call: &Call) -> Building {
    let [item] = call.exactly()?;
    with_options(Lists::new(ListForm::Json, builder.domain(item)?), builder, call)
}

/// Applies the options `len` and `unique` of `call` to `lists`.
pub(super) fn with_options(lists: Lists, builder: &mut Builder, call: &Call) -> Building {
    let lists = with_length(lists, builder, call)?;
    let unique = match call.option("unique") {
        None | Some("false") => return Ok(lists.into()),
        Some("true") => Unique::Items,
        Some(name) => Unique::Field(field_index(&lists.item, unquoted(name).unwrap_or(name))?),
    };
    Ok(without_repeats(lists, unique)?.into())
}

fn field_index(item: &Domain, name: &str) -> Result<usize, String> {
    match item {
        Domain::Variant(object) if object.form == Form::Object => {
            let index = object.rows[0].iter().position(|field| field.name == name);
            index.ok_or_else(|| format!("`unique={name}` names none of the fields"))
        }
        _ => Err(format!("`unique=` is `true`, or a field of an object, not `{name}`")),
    }
}

pub(super) fn without_repeats(lists: Lists, unique: Unique) -> Result<Lists, String> {
    let key = unique.key_domain(&lists.item);
    if key.has(&Domain::is_pool) {
        return Err("values of a pool are not known when they are drawn, so they cannot be kept \
                    apart; `take(...)` gives each once"
            .into());
    }
    let count = usize::try_from(key.count()).unwrap_or(usize::MAX);
    if count < lists.min_len {
        let min_len = lists.min_len;
        return Err(format!("it needs {min_len} different values, and there are only {count}"));
    }
    let max_len = lists.max_len.map(|max_len| max_len.min(count));
    Ok(Lists { unique: Some(unique), max_len, ..lists })
}

/// Gives `lists` the lengths that the option `len` of `call` states.
pub(super) fn with_length(
    lists: Lists,
    builder: &mut Builder,
    call: &Call,
) -> Result<Lists, Unbuilt> {
    let Some(len) = call.option("len") else { return Ok(lists) };
    let open_from = len.strip_suffix("..").filter(|low| !low.is_empty() && !low.ends_with('.'));
    let range = Range::read(open_from.unwrap_or(len), &mut builder.slots)?;
    let Ints { min, max, bounds, .. } = integers::of_range(&range)?;
    let min = if matches!(range.ends[0], End::Column { .. }) { min.max(0) } else { min };
    let is_unknown = matches!(range.ends[1], End::Column { numbers: None, .. });
    let max = if is_unknown { MAX_UNKNOWN_LENGTH.max(min) } else { max };
    let length = |bound: i128| match usize::try_from(bound) {
        Err(_) if bound < 0 => Err(format!("{bound} is not a length")),
        length => Ok(length.unwrap_or(usize::MAX)),
    };
    let lists = Lists { min_len: length(min)?, ..lists };
    if open_from.is_some() {
        let bounds = range.bound(0).map(|low| Arc::new(Bounds { low: Some(low), high: None }));
        return Ok(open(Lists { bounds, ..lists }));
    }
    Ok(Lists { max_len: Some(length(max)?), bounds, ..lists })
}

pub(super) fn open(lists: Lists) -> Lists {
    Lists { max_len: Some(lists.min_len.saturating_add(MAX_OPEN_LENGTH)), is_open: true, ..lists }
}

fn element_of(builder: &mut Builder, call: &Call) -> Building {
    let word = call.word()?;
    let reference = builder.slots.refer_to(placeholder(word).ok_or_else(|| call.misused())?)?;
    if !may_be_a_list(&Domain::Copy(reference.clone()), builder) {
        return Err(format!("`{word}` is not a list, so it has no elements").into());
    }
    Ok(Domain::Copy(Reference { is_element: true, ..reference }))
}

/// Says whether a value of `domain` can be a JSON array, for all that the header shows.
pub(super) fn may_be_a_list(domain: &Domain, builder: &Builder) -> bool {
    match domain.resolved() {
        Domain::Copy(reference) => {
            builder.slots.domain_of(reference).is_none_or(|copied| may_be_a_list(copied, builder))
        }
        domain => domain.has(&|inner| match inner {
            Domain::List(lists) => !lists.is_text(),
            Domain::Opaque(_) | Domain::Copy(_) | Domain::Rule(_) => true,
            other => items_of_a_tuple(other).is_some(),
        }),
    }
}
