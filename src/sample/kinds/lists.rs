//! Lists and their items: `list(G, len=0..=20)` and `element_of(<basket>)`.

use super::{Function, Kind, integers};
use crate::sample::domain::{Domain, Ints, ListForm, Lists, Reference};
use crate::sample::header::{Builder, Building, Call, End, Range, Unbuilt, placeholder};

pub(super) const KIND: Kind = Kind {
    names: &[],
    functions: &[
        Function::new("list", "list(1..=9, len=0..=20)", list).with_options(&["len"]),
        Function::new("element_of", "element_of(<basket>)", element_of),
    ],
};

/// A length is at most this if it is a column whose greatest value we do not know.
const MAX_UNKNOWN_LENGTH: i128 = 1_000;

fn list(builder: &mut Builder, call: &Call) -> Building {
    let [item] = call.exactly()?;
    let lists = Lists::new(ListForm::Json, builder.domain(item)?);
    Ok(with_length(lists, builder, call)?.into())
}

/// Gives `lists` the lengths that the option `len` of `call` states.
pub(super) fn with_length(
    lists: Lists,
    builder: &mut Builder,
    call: &Call,
) -> Result<Lists, Unbuilt> {
    let Some(len) = call.option("len") else { return Ok(lists) };
    let range = Range::read(len, &mut builder.slots)?;
    let Ints { min, max, bounds, .. } = integers::of_range(&range)?;
    let min = if matches!(range.ends[0], End::Column { .. }) { min.max(0) } else { min };
    let is_unknown = matches!(range.ends[1], End::Column { numbers: None, .. });
    let max = if is_unknown { MAX_UNKNOWN_LENGTH.max(min) } else { max };
    let length = |bound: i128| match usize::try_from(bound) {
        Err(_) if bound < 0 => Err(format!("{bound} is not a length")),
        length => Ok(length.unwrap_or(usize::MAX)),
    };
    Ok(Lists { min_len: length(min)?, max_len: Some(length(max)?), bounds, ..lists })
}

fn element_of(builder: &mut Builder, call: &Call) -> Building {
    let word = call.word()?;
    let slot = builder.slots.refer_to(placeholder(word).ok_or_else(|| call.misused())?)?;
    let may_be_list = |domain: &Domain| match domain {
        Domain::List(lists) => !lists.is_text(),
        other => matches!(other, Domain::Opaque(_) | Domain::Copy(_)),
    };
    if !builder.slots.field(slot).is_some_and(|field| field.domain.has(&may_be_list)) {
        return Err(format!("`{word}` is not a list, so it has no elements").into());
    }
    Ok(Domain::Copy(Reference { slot, is_element: true }))
}
