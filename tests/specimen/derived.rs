//! Steps whose arguments take their generators from `Deserialize`, and types that cannot give one.

// The fields are read only by `Debug`.
#![allow(dead_code)]

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::net::Ipv4Addr;
use std::num::NonZeroU8;

use gherkin_trials::proptest::prelude::*;
use gherkin_trials::{DocString, Json, Rows, Suite};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::general::say;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Order {
    #[serde(alias = "number")]
    order_id: Id,
    lines: Vec<Line>,
    tags: BTreeSet<bool>,
    stock: BTreeMap<u8, (i8, f32)>,
    note: Option<String>,
}

#[derive(Debug, Deserialize)]
struct Id(u16);

#[derive(Debug, Deserialize)]
struct Line {
    sku: Sku,
    qty: NonZeroU8,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(try_from = "String")]
struct Sku(String);

#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
struct Email(String);

impl TryFrom<String> for Sku {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.starts_with("S-").then_some(Self(text)).ok_or("no article has that number")
    }
}

impl TryFrom<String> for Email {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.contains('@').then_some(Self(text)).ok_or("it has no @")
    }
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Shape {
    NoShape,
    Circle(u8),
    Box(u8, u8),
    Label { text: char },
}

#[derive(Debug, Deserialize)]
enum Tree {
    Leaf(u8),
    Branch(Vec<Tree>),
}

impl Tree {
    fn depth(&self) -> usize {
        match self {
            Self::Leaf(_) => 0,
            Self::Branch(trees) => 1 + trees.iter().map(Self::depth).max().unwrap_or(0),
        }
    }
}

#[derive(Debug, Deserialize)]
struct Receipt {
    day: chrono::NaiveDate,
    paid_at: chrono::DateTime<chrono::FixedOffset>,
    total: rust_decimal::Decimal,
    till: Ipv4Addr,
}

#[derive(Debug, Deserialize)]
struct Holder<T> {
    items: Vec<T>,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "kind", content = "of")]
enum Adjacent {
    Number(u8),
    Switch { is_on: bool },
}

#[derive(Debug, Deserialize)]
#[serde(untagged)]
enum Untagged {
    Number(u8),
    Text(String),
}

#[derive(Debug, Deserialize)]
#[serde(tag = "kind")]
enum Tagged {
    Circle { radius: u8 },
}

#[derive(Debug, Deserialize)]
struct Flat {
    #[serde(flatten)]
    line: Line,
}

#[derive(Debug, Deserialize)]
struct Endless {
    next: Box<Endless>,
}

fn shown<T: DeserializeOwned + Debug>(_: &mut (), Json(value): Json<T>) {
    say(format!("{value:?}"));
}

pub fn suite() -> Suite<()> {
    Suite::new("features")
        .step("the order {json}", shown::<Order>)
        .step("the shape {json}", shown::<Shape>)
        .step("the tree {json}", shown::<Tree>)
        .step("the receipt {json}", shown::<Receipt>)
        .step("two holders {json}", shown::<(Holder<bool>, Holder<()>)>)
        .step("adjacent {json}", shown::<Holder<Adjacent>>)
        .step("untagged {json}", shown::<Holder<Untagged>>)
        .step("tagged {json}", shown::<Holder<Tagged>>)
        .step("flat {json}", shown::<Holder<Flat>>)
        .step("validated {json}", shown::<Holder<Option<Email>>>)
        .step("endless {json}", shown::<Endless>)
        .step("the lines:", |_: &mut (), Rows(lines): Rows<Line>| say(format!("{lines:?}")))
        .step("{json} is less than {int} deep", |_: &mut (), tree: Json<Tree>, depth: usize| {
            assert!(tree.0.depth() < depth, "it is too deep");
        })
        .step("I send:", |_: &mut (), body: DocString| {
            body.parse::<serde_json::Value>().map(drop).map_err(|_| "400 Bad Request")
        })
        .generator(|| (1..=3).prop_map(|number| Json(Sku(format!("S-{number}")))))
}
