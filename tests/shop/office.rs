//! The code under test: a shop's back office. With `has_bug`, each part is wrong on purpose.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};

use chrono::{Datelike, Months, NaiveDate};
use rust_decimal::Decimal;

#[derive(Clone, serde::Deserialize)]
pub struct Line {
    pub sku: String,
    pub qty: u32,
    pub price: Decimal,
}

#[derive(Default)]
pub struct Office {
    pub has_bug: bool,
    orders: Vec<String>,
    places: HashMap<String, usize>,
}

impl Office {
    /// Lines of one article are billed as one. The bug joins them even if their prices differ.
    pub fn invoice(&self, lines: &[Line]) -> Decimal {
        let mut joined: Vec<Line> = Vec::new();
        for line in lines {
            let is_same =
                |it: &&mut Line| it.sku == line.sku && (self.has_bug || it.price == line.price);
            match joined.iter_mut().find(is_same) {
                Some(same) => same.qty += line.qty,
                None => joined.push(line.clone()),
            }
        }
        joined.iter().map(|line| line.price * Decimal::from(line.qty)).sum()
    }

    /// The bug forgets a large payment that is refunded in full.
    pub fn kept(&self, paid: Decimal, refund: Decimal) -> Decimal {
        let is_forgotten = self.has_bug && refund == paid && paid >= Decimal::from(250);
        if is_forgotten { -refund } else { paid - refund }
    }

    /// The bug looks for the same day in the next year.
    pub fn end_of_warranty(&self, bought: NaiveDate) -> Option<NaiveDate> {
        match self.has_bug {
            true => bought.with_year(bought.year() + 1),
            false => bought.checked_add_months(Months::new(12)),
        }
    }

    /// Makes up the order's id.
    pub fn place(&mut self) -> String {
        let id = format!("ORD-{:016X}", RandomState::new().hash_one(()));
        self.places.insert(id.clone(), self.orders.len());
        self.orders.push(id.clone());
        id
    }

    pub fn pay(&self, id: &str) -> Result<(), String> {
        let order = self.places.get(id).and_then(|place| self.orders.get(*place));
        order.filter(|order| *order == id).map(drop).ok_or_else(|| format!("{id} is not open"))
    }

    /// The bug does not note the new place of the order that fills the gap.
    pub fn cancel(&mut self, id: &str) {
        let Some(place) = self.places.remove(id).filter(|it| *it < self.orders.len()) else {
            return;
        };
        self.orders.swap_remove(place);
        if let Some(moved) = self.orders.get(place).filter(|_| !self.has_bug) {
            self.places.insert(moved.clone(), place);
        }
    }
}
