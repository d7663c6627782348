//! The code under test: a shop's till.

use std::collections::BTreeMap;

#[derive(Clone, Copy, Default)]
pub enum Rounding {
    Bankers,
    #[default]
    HalfUp,
}

#[derive(Default)]
pub struct Till {
    pub rounding: Rounding,
    pub prices: BTreeMap<String, u64>,
    pub discount_percent: u64,
    pub cash: i64,
    basket: Vec<(u64, String)>,
}

impl Till {
    pub fn scan(&mut self, count: u64, item: &str) -> Result<(), String> {
        if !self.prices.contains_key(item) {
            return Err(format!("{item} is not on the price list"));
        }
        self.basket.push((count, item.to_owned()));
        Ok(())
    }

    pub fn full_price(&self) -> u64 {
        self.basket.iter().map(|(count, item)| count * self.prices[item]).sum()
    }

    pub fn total(&self) -> u64 {
        let hundredths = self.full_price() * (100 - self.discount_percent);
        let (cents, rest) = (hundredths / 100, hundredths % 100);
        match self.rounding {
            Rounding::Bankers if rest == 50 => cents + cents % 2,
            _ => cents + u64::from(rest >= 50),
        }
    }

    pub fn receipt(&self) -> String {
        let line = |(count, item): &(u64, String)| {
            format!("{count} x {item} {}\n", count * self.prices[item])
        };
        format!("{}total {}", self.basket.iter().map(line).collect::<String>(), self.total())
    }

    /// Pays out only what the drawer holds.
    pub fn refund(&mut self, cents: u32) {
        self.cash -= self.cash.min(cents.into());
    }
}

/// Wrong on purpose: it loses the cents that do not divide.
pub fn split(cents: u64, guests: usize) -> Vec<u64> {
    vec![cents / guests as u64; guests]
}

/// Wrong on purpose: the two discounts add up to more than half.
pub fn members_price(cents: u64, years_a_member: u32) -> u64 {
    let for_loyalty = if years_a_member >= 5 { 30 } else { 0 };
    let for_size = if cents >= 10_000 { 25 } else { 0 };
    cents - cents * (for_loyalty + for_size) / 100
}
