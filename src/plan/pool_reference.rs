//! `<order#2>` stands for the second value that the running attempt gave to `produce("order", …)`.

use std::fmt;
use std::num::NonZeroUsize;

use super::placeholder::{in_brackets, texts_of};
use crate::feature::Step;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PoolReference {
    pub pool: String,
    /// It counts every value that was produced, so `take` does not change it.
    pub number: NonZeroUsize,
}

impl PoolReference {
    /// Reads what stands between the angle brackets. Markup such as `<a href=#1>` is no reference.
    pub fn parse(name: &str) -> Option<Self> {
        let (pool, digits) = name.split_once('#')?;
        let is_in_name = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-' | '.' | ' ');
        let is_name = pool.trim() == pool && !pool.is_empty() && pool.chars().all(is_in_name);
        let is_number = digits.starts_with(|c| matches!(c, '1'..='9'));
        let number = digits.parse().ok().filter(|_| is_name && is_number)?;
        Some(Self { pool: pool.to_owned(), number })
    }

    /// Returns each reference in the line, the table and the doc string of `step`, once.
    pub fn all_in(step: &Step) -> Vec<Self> {
        let mut all = Vec::new();
        let texts = texts_of(step).filter(|text| text.contains('#'));
        for reference in texts.flat_map(|text| in_brackets(text)).filter_map(Self::parse) {
            if !all.contains(&reference) {
                all.push(reference);
            }
        }
        all
    }

    /// Returns it without its brackets, as the name of a column is.
    pub fn name(&self) -> String {
        format!("{}#{}", self.pool, self.number)
    }
}

impl fmt::Display for PoolReference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{}>", self.name())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn markup_and_prose_are_no_references() {
        for name in ["a href=#1", "see issue #12", "#1", "a#", "a#0", "a#01", "a#+1", "a#1#2"] {
            assert_eq!(PoolReference::parse(name), None, "{name}");
        }
        assert_eq!(PoolReference::parse("open order#12").unwrap().number.get(), 12);
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn a_reference_is_written_as_it_was_typed(name in "[aé _#]{0,3}#[0-9+]{0,3}") {
            if let Some(reference) = PoolReference::parse(&name) {
                prop_assert_eq!(reference.name(), name);
            }
        }
    }
}
