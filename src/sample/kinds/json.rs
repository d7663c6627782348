//! JSON itself: any value, `json`; a value as JSON writes it, `json(G)`; and its three constants.

use std::sync::LazyLock;

use super::{Function, Kind, Name, choices, maps, texts};
use crate::sample::domain::{Domain, Floats, Form, Ints, Layout, ListForm, Lists, Rule};
use crate::sample::header::{Builder, Building, Call};

pub(super) const KIND: Kind = Kind {
    names: &[
        Name::new("json", || as_json(Domain::Rule(ANY_VALUE.clone()))),
        Name::new("null", || Domain::fixed("null", true)),
        Name::new("true", || Domain::fixed("true", true)),
        Name::new("false", || Domain::fixed("false", true)),
    ],
    functions: &[Function::new("json", "json(text)", json)],
};

/// The row holds one value, which is written as it would be inside JSON.
static AS_JSON: Layout = Layout {
    name: "json",
    is_json: true,
    write: |writer, fields, values| writer.json(&fields[0].domain, &values[0]),
    read: |reader, fields, text| Some(vec![reader.json(&fields[0].domain, text.trim())?]),
};

static ANY_VALUE: LazyLock<Rule> = LazyLock::new(|| {
    let rule = Rule::default();
    let any = || Domain::Rule(rule.clone());
    let body = Domain::either([
        Domain::fixed("null", true),
        choices::booleans(),
        Domain::Int(Ints::between(i64::MIN.into(), u64::MAX.into())),
        Domain::Float(Floats::finite(false)),
        texts::any_text().into(),
        Lists::new(ListForm::Json, any()).into(),
        maps::of(maps::pairs(texts::any_text().into(), any())),
    ]);
    Rule::define_all(vec![(rule.clone(), body)]).expect("`null` ends the recursion");
    rule
});

fn json(builder: &mut Builder, call: &Call) -> Building {
    let [value] = call.exactly()?;
    Ok(as_json(builder.domain(value)?))
}

fn as_json(domain: Domain) -> Domain {
    Domain::sequence(Form::Laid(&AS_JSON), [domain])
}
