//! Headers with independent checks of their values, for the tests of whatever edits a sample.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value as Json;

use super::domain::Ints;
use super::{Builder, Domain, Generators, Guide, Hints, Sample, Space};
use crate::text::json;

/// Checks the text of a value, given the value of the column `<n>`, which is `1..=9`.
pub(crate) type Allows = fn(&str, usize) -> bool;

/// Each header has a check of its values that is written without our own types.
pub(crate) const DOMAINS: &[(&str, Allows)] = &[
    ("18..=120", |text, _| text.parse().is_ok_and(|n: u8| (18..=120).contains(&n))),
    ("-9..-2", |text, _| text.parse().is_ok_and(|n: i8| (-9..-2).contains(&n))),
    ("i128", |text, _| text.parse::<i128>().is_ok()),
    ("u128", |text, _| text.parse::<u128>().is_ok()),
    ("0.25..1.0", |text, _| text.parse().is_ok_and(|n: f32| (0.25..1.0).contains(&n))),
    ("f64::MIN..=f64::MAX", |text, _| text.parse().is_ok_and(f64::is_finite)),
    ("f32", |text, _| text.parse().is_ok_and(f32::is_finite)),
    ("String", |text, _| text.chars().all(|c| c.is_ascii_alphanumeric())),
    ("text(len=2..=<n>)", |text, n| (2..=n).contains(&text.chars().count())),
    ("one_of(kg, lb)", |text, _| matches!(text, "kg" | "lb")),
    ("one_of(0, <n>)", |text, n| text == "0" || text == n.to_string()),
    ("<n>..20", |text, n| text.parse().is_ok_and(|it| (n..20).contains(&it))),
    ("0.5..<n>", |text, n| text.parse().is_ok_and(|it| (0.5..n as f64).contains(&it))),
    ("/[A-C]{3}/", |text, _| matches("[A-C]{3}", text)),
    ("/(ab|c+)?-(?i)k*/", |text, _| matches("(ab|c+)?-[kK]*", text)),
    (r"/\d[\w-]\\d/", |text, _| text.len() == 4 && text.ends_with(r"\d")),
    (r#"either(0..=9, /[a-z]+/, "n/a")"#, |text, _| matches("[0-9]|[a-z]+|n/a", text)),
    (r#"optional(concat("INV-", 0000..=9999))"#, |text, _| matches("(INV-[0-9]{4})?", text)),
    ("decimal(-0.50..=9.99)", |text, _| matches(r"[0-9]\.[0-9]{2}|-0\.(50|[0-4][0-9])", text)),
    ("date(2024-02-27..=2024-03-01)", |text, _| matches("2024-(02-2[789]|03-01)", text)),
    ("datetime(1969-12-31..1970-01-01)", |text, _| matches("1969-12-31T..:..:..Z", text)),
    ("list(list(1..=9), len=2..=3)", |text, _| {
        serde_json::from_str(text).is_ok_and(|lists: Vec<Vec<u8>>| {
            (2..=3).contains(&lists.len()) && lists.concat().iter().all(|n| (1..=9).contains(n))
        })
    }),
    ("either(9: 0..=5, 1: 100..=200)", |text, _| matches("[0-5]|1[0-9][0-9]|200", text)),
    ("except(1..=9, <n>, 5)", |text, n| matches("[1-46-9]", text) && text != n.to_string()),
    (r#"except(/[ab]{0,2}/, "", /a+/)"#, |text, _| matches("b|ab|ba|bb", text)),
    ("except(-1.0..=1.0, 0)", |text, _| {
        text.parse().is_ok_and(|it: f64| it != 0.0 && it.abs() <= 1.0)
    }),
    ("list(except(1..=9, <n>), unique=true, len=3..)", |text, n| {
        serde_json::from_str(text).is_ok_and(|all: Vec<usize>| {
            all.len() >= 3 && BTreeSet::from_iter(&all).len() == all.len() && !all.contains(&n)
        })
    }),
    ("rows(sku: /[A-C]/, qty: 1..=2, unique=sku)", |text, _| {
        serde_json::from_str(text).is_ok_and(|rows: Vec<Json>| {
            BTreeSet::from_iter(rows.iter().map(|row| row["sku"].as_str())).len() == rows.len()
        })
    }),
    (r#"object("a b": tuple(bool, null), c: object())"#, |text, _| {
        matches(r#"\{"a b":\[(true|false),null\],"c":\{\}\}"#, text)
    }),
    ("map(0..=3, text, len=2..=9)", |text, _| {
        let keys = json::entries(text).unwrap_or_default().len();
        serde_json::from_str(text)
            .is_ok_and(|map: BTreeMap<u8, String>| map.len() >= 2 && map.len() == keys)
    }),
    ("bytes(len=1..=9)", |text, _| {
        serde_json::from_str(text).is_ok_and(|it: Vec<u8>| (1..=9).contains(&it.len()))
    }),
    ("bytes", |text, _| serde_json::from_str::<Vec<u8>>(text).is_ok()),
    ("text(len=<n>..)", |text, n| text.chars().count() >= n),
    (r#"join(", ", list(0..=9))"#, |text, _| matches("([0-9](, [0-9])*)?", text)),
    ("json", |text, _| text.parse::<Json>().is_ok()),
    ("json(optional(text))", |text, _| serde_json::from_str::<Option<String>>(text).is_ok()),
    ("time(09:00..10:00)", |text, _| matches("09:[0-5][0-9]:[0-5][0-9]", text)),
    ("datetime(2024-02-29..=2024-02-29, offsets=true)", |text, _| {
        text.parse::<chrono::DateTime<chrono::Utc>>()
            .is_ok_and(|it| it.to_string().starts_with("2024-02-29"))
    }),
    ("<n> - 1..<n> + 2", |text, n| text.parse().is_ok_and(|it| (n - 1..n + 2).contains(&it))),
    ("object(a: object(b: 0..=9), c: <a.b> + 1)", |text, _| {
        text.parse().is_ok_and(|it: Json| it["a"]["b"].as_u64().map(|b| b + 1) == it["c"].as_u64())
    }),
    (r#"either(0..=<n>, concat("(", self, "+", self, ")"))"#, |text, n| {
        let sums = text.matches('+').count();
        let leaves =
            text.split(['(', '+', ')']).filter(|leaf| leaf.parse().is_ok_and(|it: usize| it <= n));
        leaves.count() == sums + 1 && text.len() == 4 * sums + 1
    }),
    ("object(low: 0..=9, below: list(self, len=0..=3), same: <low>)", |text, _| {
        fn holds(node: &Json) -> bool {
            node["low"] == node["same"]
                && node["below"].as_array().is_some_and(|it| it.iter().all(holds))
        }
        text.parse().is_ok_and(|tree| holds(&tree))
    }),
    ("rows(a: list(text, len=1..=3), b: element_of(<a>), len=<n>)", |text, n| {
        let holds = |row: &Json| row["a"].as_array().is_some_and(|a| a.contains(&row["b"]));
        serde_json::from_str(text)
            .is_ok_and(|rows: Vec<Json>| rows.len() == n && rows.iter().all(holds))
    }),
];

fn matches(regex: &str, text: &str) -> bool {
    thread_local! {
        static KNOWN: std::cell::RefCell<Vec<(String, regex::Regex)>> = Default::default();
    }
    KNOWN.with_borrow_mut(|known| {
        if !known.iter().any(|(source, _)| source == regex) {
            known.push((regex.into(), regex::Regex::new(&format!("^({regex})$")).unwrap()));
        }
        known.iter().any(|(source, compiled)| source == regex && compiled.is_match(text))
    })
}

/// Builds `n: 1..=9` and then the columns `nn`, `nnn` and so on, unless a header is refused.
/// In a header, `self` stands for the name of its own column.
pub(crate) fn space(headers: &[&str]) -> Option<Space> {
    let names: Vec<_> = (0..=headers.len()).map(|column| "n".repeat(column + 1)).collect();
    let generators = Generators::default();
    let mut builder = Builder::new(&generators, &names, 10);
    for (column, header) in ["1..=9"].iter().chain(headers).enumerate() {
        let built = builder.build(&header.replace("self", &names[column])).ok()?;
        builder.define(column, built);
    }
    let header = builder.finish().ok()?;
    Some(Space::new(header.columns.into_iter().map(|column| column.field).collect(), 10))
}

pub(super) fn domain_of(header: &str) -> Domain {
    space(&[header]).unwrap().fields()[1].domain.clone()
}

pub(super) fn ints_of(header: &str) -> Ints {
    let Domain::Int(ints) = domain_of(header) else { panic!("`{header}` gives no integers") };
    ints
}

pub(crate) fn guide() -> Guide {
    let ints = vec![7, 100, -5, i128::MAX, i128::MIN];
    let hints = Hints::new(ints, vec![0.3, 1e300], vec!["abc".into(), "2024-02-29".into()]);
    Guide { near: hints.into(), ..Guide::default() }
}

/// Returns the texts of `sample`, each of which its header must allow.
pub(crate) fn texts_within(
    columns: &[(&str, Allows)],
    space: &Space,
    sample: &Sample,
) -> Vec<String> {
    let values = space.fields().iter().zip(sample.values());
    let texts: Vec<_> = values.map(|(field, value)| field.domain.text(value)).collect();
    for ((header, allows), text) in columns.iter().zip(&texts[1..]) {
        let n = texts[0].parse().unwrap();
        assert!(allows(text, n), "`{text}` is not of `{header}` with n={n}");
    }
    texts
}
