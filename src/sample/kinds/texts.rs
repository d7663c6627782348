//! Text: `String`, `text(len=1..=20)`, `unicode`, `concat(G, G)` and `join(",", list(G))`.

use std::sync::LazyLock;

use super::{Function, Kind, Name, items_of_a_tuple, lists};
use crate::sample::domain::{
    Alphabet, Domain, Field, Form, Layout, ListForm, Lists, Reader, Value, Writer,
};
use crate::sample::header::{Builder, Building, Call, Syntax};
use crate::text::json;

pub(super) const KIND: Kind = Kind {
    names: &[
        Name::of_type::<char>("char", || Domain::chars(Alphabet::of_chars(ALPHANUMERIC))),
        Name::of_type::<String>("String", || texts_of(Alphabet::of_chars(ALPHANUMERIC)).into()),
        Name::new("text", || any_text().into()),
        Name::new("unicode", || texts_of(Alphabet::of_chars(AWKWARD)).into()),
        Name::new("unicode_char", || Domain::chars(Alphabet::of_chars(AWKWARD))),
    ],
    functions: &[
        Function::new("text", "text(len=1..=20)", text).with_options(&["len"]),
        Function::new("concat", "concat(\"INV-\", 0000..=9999)", concat),
        Function::new("join", "join(\",\", list(1..=9))", join),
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

pub(super) fn any_text() -> Lists {
    // All texts share one alphabet, which makes them quick to compare.
    static ANY_CHAR: LazyLock<Domain> = LazyLock::new(|| Domain::chars(Alphabet::any()));
    Lists::new(ListForm::Text, ANY_CHAR.clone())
}

fn text(builder: &mut Builder, call: &Call) -> Building {
    let [] = call.exactly()?;
    Ok(lists::with_length(any_text(), builder, call)?.into())
}

fn concat(builder: &mut Builder, call: &Call) -> Building {
    Ok(Domain::sequence(Form::Joined, builder.domains(call.some()?)?))
}

fn join(builder: &mut Builder, call: &Call) -> Building {
    let [separator, list] = call.exactly()?;
    let Syntax::Quoted(separator) = separator.syntax else {
        return Err(format!("the separator `{}` needs quotes", separator.text).into());
    };
    let items = builder.domain(list)?;
    if !lists::may_be_a_list(&items, builder) {
        return Err(format!("`{}` is not a list, so it cannot be joined", list.text).into());
    }
    Ok(Domain::sequence(Form::Laid(&JOINED), [Domain::fixed(separator, false), items]))
}

/// The row holds the separator and the list.
static JOINED: Layout =
    Layout { name: "join", is_json: false, write: write_joined, read: read_joined };

fn write_joined(writer: &mut Writer, fields: &[Field], values: &[Value]) {
    let separator = fields[0].domain.text(&values[0]);
    let (domain, list) = (fields[1].domain.resolved(), &values[1]);
    if matches!(domain, Domain::List(_)) || items_of_a_tuple(domain).is_some() {
        let items = list.children().iter().enumerate();
        let items = items.filter_map(|(index, item)| Some((domain.child(list, index)?, item)));
        return writer.separated(&separator, items, |writer, (of, item)| writer.text(of, item));
    }
    // The items of another column, or of a strategy, are known only from its JSON.
    let text = domain.text(list);
    match json::items(&text) {
        Some(items) => {
            writer.separated(&separator, items, |it, item| it.push(&json::cell_text(item)))
        }
        None => writer.push(&text),
    }
}

fn read_joined(reader: &mut Reader, fields: &[Field], text: &str) -> Option<Vec<Value>> {
    let separator = fields[0].domain.simplest()?;
    let between = Some(fields[0].domain.text(&separator)).filter(|it| !it.is_empty())?;
    let Domain::List(lists) = fields[1].domain.resolved() else { return None };
    let items = text.split(&between).filter(|_| !text.is_empty());
    let items = items.map(|item| reader.text(&lists.item, item)).collect::<Option<_>>()?;
    Some(vec![separator, Value::List(items)])
}
