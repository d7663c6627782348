//! Bytes, as a JSON list for `Json<Vec<u8>>`: `bytes` and `bytes(len=0..=64)`.
//!
//! This is `list(u8)` with an open length. Drawing treats any list of `u8` as encoded text.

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
