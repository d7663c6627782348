//! Defines the generators `bytes` and `bytes(len=0..=64)`, which give a JSON list for
//! `Json<Vec<u8>>`.
//!
//! Without `len`, this is `list(u8)` with an open length, so some samples are far longer than
//! `maxSize`. Any list of `u8` is often filled with encoded text when it is drawn.

use super::{Function, Kind, Name, lists};
use crate::sample::domain::{Domain, Ints, ListForm, Lists};
use crate::sample::header::{Builder, Building, Call};

pub(super) const KIND: Kind = Kind {
    names: &[Name::new("bytes", || lists::open(list_of_bytes()).into())],
    functions: &[Function::new("bytes", "bytes(len=0..=64)", bytes).with_options(&["len"])],
};

fn list_of_bytes() -> Lists {
    Lists::new(ListForm::Json, Domain::Int(Ints::between(0, 255)))
}

fn bytes(builder: &mut Builder, call: &Call) -> Building {
    let [] = call.exactly()?;
    Ok(match call.option("len") {
        Some(_) => lists::with_length(list_of_bytes(), builder, call)?.into(),
        None => lists::open(list_of_bytes()).into(),
    })
}
