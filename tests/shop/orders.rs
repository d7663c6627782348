//! The steps of `orders.feature`. None of its properties needs a strategy in Rust.

use chrono::NaiveDate;
use gherkin_trials::{Rows, Steps, produce};
use rust_decimal::Decimal;

use crate::Shop;
use crate::office::Line;

pub fn steps() -> Steps<Shop> {
    Steps::new()
        .given("an order of these lines:", |shop: &mut Shop, Rows(lines): Rows<Line>| {
            shop.lines = lines;
        })
        .then("its invoice is their sum", |shop: &mut Shop| {
            let sum: Decimal = shop.lines.iter().map(|it| it.price * Decimal::from(it.qty)).sum();
            let invoice = shop.office.invoice(&shop.lines);
            assert!(invoice == sum, "the invoice is {invoice}, but the lines add up to {sum}");
        })
        .when(
            "I pay {float} and get {float} back",
            |shop: &mut Shop, paid: Decimal, refund: Decimal| {
                shop.payment = (paid, refund);
            },
        )
        .then("the shop keeps the difference", |shop: &mut Shop| {
            let (paid, refund) = shop.payment;
            let kept = shop.office.kept(paid, refund);
            assert!(kept + refund == paid, "the shop keeps {kept}, not {}", paid - refund);
        })
        .then("a purchase on {word} is covered for a year", |shop: &mut Shop, day: NaiveDate| {
            let days = shop.office.end_of_warranty(day).map(|end| (end - day).num_days());
            let days = days.unwrap_or(0);
            assert!(matches!(days, 365 | 366), "it is covered for {days} days");
        })
        .when("I place an order", |shop: &mut Shop| produce("order", shop.office.place()))
        .when("I pay the order {word}", |shop: &mut Shop, id: String| shop.office.pay(&id))
        .when("I cancel the order {word}", |shop: &mut Shop, id: String| shop.office.cancel(&id))
}
