//! An example suite: scenarios, rows, flags and properties of a shop's till and its orders.

mod office;
mod orders;
mod scenarios;
mod till;

use std::process::ExitCode;

use gherkin_trials::{DocString, Rows, Scenario, Steps, Suite, classify, regex};
use office::{Line, Office};
use rust_decimal::Decimal;
use till::{Rounding, Till};

#[derive(Default)]
struct Shop {
    till: Till,
    refusal: Option<String>,
    bill: u64,
    shares: Vec<u64>,
    years_a_member: u32,
    office: Office,
    lines: Vec<Line>,
    payment: (Decimal, Decimal),
}

#[derive(serde::Deserialize)]
struct Price {
    item: String,
    cents: u64,
}

fn main() -> ExitCode {
    Suite::<Shop>::with_world("fixtures/shop", open_shop)
        .steps(checkout_steps())
        .steps(till_steps())
        .steps(orders::steps())
        .named_generator("small", || 0u32..=500)
        .ide_index("tests/shop/scenarios.rs")
        .run()
}

fn open_shop(scenario: &Scenario) -> Result<Shop, String> {
    let mut shop = Shop::default();
    shop.office.has_bug = scenario.flag("bug").is_some();
    shop.till.rounding = match scenario.flag("rounding") {
        Some("bankers") => Rounding::Bankers,
        Some("half_up") | None => Rounding::HalfUp,
        Some(other) => return Err(format!("no rounding is called {other}")),
    };
    Ok(shop)
}

fn checkout_steps() -> Steps<Shop> {
    Steps::new()
        .given("the price list:", |shop: &mut Shop, Rows(prices): Rows<Price>| {
            shop.till.prices.extend(prices.into_iter().map(|price| (price.item, price.cents)));
        })
        .when("I scan {int} {word}", |shop: &mut Shop, count: u64, item: String| {
            shop.till.scan(count, item.trim_end_matches('s'))
        })
        .when("I try to scan {string}", |shop: &mut Shop, item: String| {
            shop.refusal = shop.till.scan(1, &item).err();
        })
        .when(regex(r"I give a discount of (\d+)%"), |shop: &mut Shop, percent: u64| {
            shop.till.discount_percent = percent;
        })
        .then("the total is {int} cent(s)", |shop: &mut Shop, cents: u64| {
            let total = shop.till.total();
            assert!(total == cents, "the till asks for {total} cents, not {cents}");
        })
        .then("the total is at most the full price", |shop: &mut Shop| {
            classify(shop.till.total() == 0, "free");
            classify(shop.till.total() == shop.till.full_price(), "full price");
            let extra = shop.till.total().saturating_sub(shop.till.full_price());
            assert!(extra == 0, "the till asks for {extra} cents more than the full price");
        })
        .then("the receipt reads:", |shop: &mut Shop, receipt: DocString| {
            let printed = shop.till.receipt();
            assert!(printed == *receipt, "the till prints another receipt:\n{printed}");
        })
        .then("the till says {string}", |shop: &mut Shop, message: String| {
            let said = shop.refusal.as_deref().unwrap_or("nothing");
            assert!(said == message, "the till says {said}");
        })
}

fn till_steps() -> Steps<Shop> {
    Steps::new()
        .given("a till holding {int} cents", |shop: &mut Shop, cents: u32| {
            shop.till.cash = cents.into();
        })
        .when("I refund {int} cents", |shop: &mut Shop, cents: u32| shop.till.refund(cents))
        .then("the till is not short", async |shop: &mut Shop| {
            assert!(shop.till.cash >= 0, "the till is {} cents short", -shop.till.cash);
        })
        .given("a bill of {int} cents", |shop: &mut Shop, cents: u64| shop.bill = cents)
        .when("{int} guests split it", |shop: &mut Shop, guests: usize| {
            shop.shares = till::split(shop.bill, guests);
        })
        .then("the shares add up to the bill", |shop: &mut Shop| {
            let paid: u64 = shop.shares.iter().sum();
            assert!(paid == shop.bill, "the guests paid {paid} of {} cents", shop.bill);
        })
        .given("a member of {int} years", |shop: &mut Shop, years: u32| shop.years_a_member = years)
        .when("she buys {int} books for {int} cents", |shop: &mut Shop, _: u32, cents: u64| {
            shop.bill = cents;
        })
        .then("she pays at least half", |shop: &mut Shop| {
            let paid = till::members_price(shop.bill, shop.years_a_member);
            assert!(2 * paid >= shop.bill, "she paid {paid} of {} cents", shop.bill);
        })
}
