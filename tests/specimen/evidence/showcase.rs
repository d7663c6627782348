//! A small café whose run, on `fixtures/showcase`, has one of all that the page can show.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};

use gherkin_trials::{DocString, Scenario, Suite, Table, attach, classify, note, pending, skip};

#[derive(Default)]
pub struct Till {
    menu: HashMap<String, u32>,
    order: Vec<(String, u32)>,
    bill: u32,
    rounds: bool,
}

impl Till {
    fn open(scenario: &Scenario) -> Self {
        let mut flags = scenario.flags().iter();
        Self { rounds: flags.any(|(_, value)| value == "cash"), ..Self::default() }
    }

    fn total(&self) -> u32 {
        let total = self.order.iter().map(|(_, cents)| cents).sum::<u32>();
        if self.rounds { total / 5 * 5 } else { total }
    }

    fn receipt(&self) -> String {
        let lines = self.order.iter().cloned().chain([("total".to_owned(), self.total())]);
        lines.map(|(item, cents)| format!("{item:<10}{cents:>5}")).collect::<Vec<_>>().join("\n")
    }

    fn display(&self) -> String {
        format!(
            "<svg xmlns='http://www.w3.org/2000/svg' width='220' height='56'>\
             <rect width='220' height='56' fill='#14281d'/>\
             <text x='18' y='36' fill='#8ff0a4' font-family='monospace' font-size='22'>\
             TOTAL {:.2}</text></svg>",
            f64::from(self.total()) / 100.0
        )
    }
}

pub fn suite() -> Suite<Till> {
    static IS_AWAKE: AtomicBool = AtomicBool::new(false);
    Suite::with_world("features", Till::open)
        .given("the menu:", |till: &mut Till, menu: Table| {
            let item = |row: &Vec<String>| (row[0].clone(), row[1].parse().unwrap());
            till.menu = menu.rows().iter().skip(1).map(item).collect();
        })
        .when("I order {int} {word}", |till: &mut Till, count: u32, item: String| {
            let cents = till.menu[&item] * count;
            till.order.push((item, cents));
        })
        .then("I owe {int} cents", |till: &mut Till, cents: u32| {
            let total = till.total();
            assert!(total == cents, "the till asks for {total} cents, not {cents}");
        })
        .then("the display shows the total", |till: &mut Till| {
            attach("display", "image/svg+xml", till.display());
        })
        .then("the receipt reads:", |till: &mut Till, text: DocString| {
            let receipt = till.receipt();
            assert!(receipt == text.to_string(), "the receipt differs; it reads:\n{receipt}");
        })
        .when("I pay by card", |_: &mut Till| {
            #[cfg(feature = "tracing")]
            tracing::info!(target: "cafe::card", terminal = 2, "asking for approval");
            note("terminal 2 is in use");
            assert!(IS_AWAKE.swap(true, Ordering::SeqCst), "the terminal did not answer");
        })
        .when("I pay with a voucher", |_: &mut Till| -> () { skip("no voucher service here") })
        .when("I ask for a refund", |_: &mut Till| -> () { pending("refunds are not built") })
        .given("a bill of {int} cents", |till: &mut Till, cents: u32| till.bill = cents)
        .then("{int} equal shares add up to it", |till: &mut Till, guests: u32| {
            let (bill, paid) = (till.bill, till.bill / guests * guests);
            assert!(paid == bill, "a cent is lost: the shares add up to {paid} of {bill} cents");
        })
        .then("a tip of {int}% is at most the bill", |till: &mut Till, percent: u32| {
            classify(percent == 0, "no tip");
            classify((1..=15).contains(&percent), "usual tip");
            classify(percent > 15, "generous tip");
            let tip = till.bill * percent / 100;
            assert!(tip <= till.bill, "the tip is {tip} cents, which is more than the bill");
        })
}
