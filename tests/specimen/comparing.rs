//! Steps that compare their tables and doc strings with fixed data.

use gherkin_trials::{DocString, Steps, Table};
use rust_decimal::Decimal;
use serde::Serialize;

use crate::general::World;

#[derive(Serialize)]
struct Account {
    name: &'static str,
    balance: Decimal,
    rate: f32,
    postcode: Option<&'static str>,
    tags: Vec<u128>,
}

fn accounts() -> Vec<Account> {
    let account = |name, cents, postcode| Account {
        name,
        balance: Decimal::new(cents, 2),
        rate: 0.1,
        postcode,
        tags: vec![u128::MAX],
    };
    vec![account("Ann Lee", 1050, Some("01234")), account("Bob", 0, None), account("Cy", 700, None)]
}

pub fn steps() -> Steps<World> {
    Steps::new()
        .step("the accounts are:", |_: &mut World, table: Table| table.compare(accounts()))
        .step("the accounts are, in any order:", |_: &mut World, table: Table| {
            table.compare_unordered(accounts())
        })
        .step("the squares up to {int} are:", |_: &mut World, last: u32, table: Table| {
            table.compare((1..=last).map(|n| (n, n * n)).collect::<Vec<_>>())
        })
        .step("the text {json} is:", |_: &mut World, json: String, doc: DocString| {
            doc.compare(serde_json::from_str::<String>(&json).unwrap_or(json))
        })
}
