//! Text: `String`, `text(len=1..=20)`, `unicode`, and `concat(G, G)`.

use super::{Function, Kind, Name, lists};
use crate::sample::domain::{Alphabet, Domain, Form, ListForm, Lists};
use crate::sample::header::{Builder, Building, Call};

pub(super) const KIND: Kind = Kind {
    names: &[
        Name::of_type::<char>("char", || Domain::chars(Alphabet::of_chars(ALPHANUMERIC))),
        Name::of_type::<String>("String", || texts_of(Alphabet::of_chars(ALPHANUMERIC)).into()),
        Name::new("text", || texts_of(Alphabet::any()).into()),
        Name::new("unicode", || texts_of(Alphabet::of_chars(AWKWARD)).into()),
        Name::new("unicode_char", || Domain::chars(Alphabet::of_chars(AWKWARD))),
    ],
    functions: &[
        Function::new("text", "text(len=1..=20)", text).with_options(&["len"]),
        Function::new("concat", "concat(\"INV-\", 0000..=9999)", concat),
    ],
};

const ALPHANUMERIC: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

/// This has every UTF-8 length, case maps that change the length, combining marks, and invisible
/// and right-to-left characters. It has no space, quote or backslash, so any step can hold it.
pub(in crate::sample) const AWKWARD: &str = "aZ0-_%<&é\u{df}\u{130}\u{1c5}\u{3c2}\u{fb03}\u{301}\
    \u{200b}\u{200d}\u{200f}\u{feff}\u{5d0}\u{663}\u{4e2d}\u{ff21}\u{fffd}\u{1f600}\u{1f1f3}\
    \u{10ffff}";

fn texts_of(alphabet: Alphabet) -> Lists {
    Lists::new(ListForm::Text, Domain::chars(alphabet))
}

fn text(builder: &mut Builder, call: &Call) -> Building {
    let [] = call.exactly()?;
    Ok(lists::with_length(texts_of(Alphabet::any()), builder, call)?.into())
}

fn concat(builder: &mut Builder, call: &Call) -> Building {
    Ok(Domain::sequence(Form::Joined, builder.domains(call.some()?)?))
}
