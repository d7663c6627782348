//! The properties of `bugs.feature` in plain proptest, on the same domains.

use gherkin_trials::proptest::collection::vec;
use gherkin_trials::proptest::prelude::*;
use gherkin_trials::proptest::test_runner::{Config, RngSeed, TestRunner};

use super::bugs::*;

/// Says whether so many samples of a seed find the bug.
type Search = Box<dyn Fn(u32, u64) -> bool>;

pub fn all() -> Vec<(&'static str, Search)> {
    let (million, share) = (|| 0..=1_000_000_u32, || 0..=100_000_u32);
    let list = || vec(0..=100_000_i32, 0..=100);
    let text = |holds: fn(&str) -> bool| search("(?s).{0,100}", move |text| holds(&text));
    let of_list = |holds: fn(&[i32]) -> bool| search(list(), move |list| holds(&list));
    vec![
        ("delivery", search(million(), delivery)),
        ("port", search(any::<u16>(), port)),
        ("round", search(1..=10_000_000_u32, round)),
        ("buffer", search(million(), buffer)),
        ("leap", search((1..=9999_u32, 1..=12_u32, 1..=31_u32), |(y, m, d)| leap(y, m, d))),
        ("multiple", search((million(), million()), |(a, b)| multiple(a, b))),
        ("shares", search((share(), share(), share()), |(a, b, c)| shares(a, b, c))),
        ("reversal", search(any::<(i64, i64)>(), |(a, b)| reversal(a, b))),
        ("quarter", search(0.0..=1_000_000.0, quarter)),
        ("reserved", text(reserved)),
        ("parent", text(parent)),
        ("quotes", text(quotes)),
        ("line_end", text(line_end)),
        ("capitals", text(capitals)),
        ("rising", of_list(rising)),
        ("constant", of_list(constant)),
        ("batch", of_list(batch)),
        ("reordered", search((list(), list()), |(xs, ys)| reordered(&xs, &ys))),
        ("ring", search(vec(0..3_u8, 0..=40), ring_holds)),
        ("store", search(vec((0..3_u8, million()), 0..=40), store_holds)),
    ]
}

fn ring_holds(commands: Vec<u8>) -> bool {
    let mut length = 0_u32;
    commands.into_iter().all(|command| {
        length = [length + 1, length.saturating_sub(1), 0][usize::from(command)];
        ring(length)
    })
}

fn store_holds(commands: Vec<(u8, u32)>) -> bool {
    let mut store = Store::default();
    commands.into_iter().all(|(command, key)| {
        match command {
            0 => store.put(key),
            1 => store.delete(key),
            _ => return store.reads(key),
        }
        true
    })
}

fn search<S: Strategy + 'static>(
    strategy: S,
    holds: impl Fn(S::Value) -> bool + 'static,
) -> Search {
    Box::new(move |cases, seed| {
        let rng_seed = RngSeed::Fixed(seed);
        let config = Config { cases, rng_seed, max_shrink_iters: 0, ..Config::default() };
        let mut runner = TestRunner::new(Config { failure_persistence: None, ..config });
        let check = |value| if holds(value) { Ok(()) } else { Err(TestCaseError::fail("planted")) };
        runner.run(&strategy, check).is_err()
    })
}
