//! Seeded properties of drawing and shrinking.

use proptest::prelude::*;
use proptest::sample::select;

use super::commands::serial_orders::{advance, count_orders};
use super::generate::domain::{Domain, Value};
use super::generate::draw::{Sampler, Slot};
use super::generate::generator::Generators;
use super::generate::header::Header;
use super::result::Shrinking;
use super::shrink::{Judgement, shrink};
use crate::plan::StableHash;
use crate::testing::seeded;

/// Headers, each with a test of the text of a value that is written without our own types.
#[allow(clippy::type_complexity)]
const DOMAINS: &[(&str, fn(&str) -> bool)] = &[
    ("18..=120", |text| text.parse().is_ok_and(|n: u8| (18..=120).contains(&n))),
    ("-9..-2", |text| text.parse().is_ok_and(|n: i8| (-9..-2).contains(&n))),
    ("i128", |text| text.parse::<i128>().is_ok()),
    ("u128", |text| text.parse::<u128>().is_ok()),
    ("0.25..1.0", |text| text.parse().is_ok_and(|n: f64| (0.25..1.0).contains(&n))),
    ("f32", |text| text.parse().is_ok_and(f32::is_finite)),
    ("String", |text| text.chars().all(|c| c.is_ascii_alphanumeric())),
    ("one_of(kg, lb)", |text| matches!(text, "kg" | "lb")),
    ("/[A-C]{3}/", |text| text.len() == 3 && text.chars().all(|c| matches!(c, 'A'..='C'))),
    (r"/\d[\w-]\\d/", |text| text.len() == 4 && text.ends_with(r"\d")),
    ("list(list(1..=9), len=2..=3)", |text| {
        serde_json::from_str(text).is_ok_and(|lists: Vec<Vec<u8>>| {
            (2..=3).contains(&lists.len()) && lists.concat().iter().all(|n| (1..=9).contains(n))
        })
    }),
];

fn domain(header: &str) -> Result<Domain, String> {
    Header { generators: &Generators::default(), is_single: false }.domain(header)
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn drawing_and_shrinking_keep_to_the_header(
        columns in proptest::collection::vec(select(DOMAINS), 1..4),
        seed: u64,
        index in 0..100_u64,
    ) {
        let domains: Vec<_> = columns.iter().map(|(header, _)| domain(header).unwrap()).collect();
        let checked_texts = |values: &[Value]| -> Vec<_> {
            let texts: Vec<_> = domains.iter().zip(values).map(|(domain, value)| domain.text(value)).collect();
            for ((header, allows), text) in columns.iter().zip(&texts) {
                assert!(allows(text), "`{text}` is not of `{header}`");
            }
            texts
        };
        let slot = Slot { seed, index, samples: 100, max_size: 10 };
        let values = Sampler::new().sample(&domains, slot).unwrap();
        let drawn = checked_texts(&values);
        prop_assert_eq!(drawn, checked_texts(&Sampler::new().sample(&domains, slot).unwrap()));
        // An erratic failure leads the passes down every branch.
        let mut runs = 0;
        let ending = shrink(&domains, values, 150, &mut |values, _| {
            runs += 1;
            match StableHash::of(checked_texts(values)).hex().ends_with(['0', '1', '2', '3']) {
                true => Judgement::Fails,
                false => Judgement::Other,
            }
        });
        let is_counted = ending == Shrinking::Finished { runs } || ending == Shrinking::Capped { runs: 150 };
        prop_assert!(runs <= 150 && is_counted);
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_header_is_refused_or_can_be_drawn(
        parts in proptest::collection::vec(
            select(&["list(", "one_of(", ")", ",", "len=", "..", "..=", "0", "9", "-", ".5", "e9", "i8", "::MAX", "/", "\"", " "][..]),
            0..8,
        ),
    ) {
        if let Ok(domain) = domain(&parts.concat()) {
            let slot = Slot { seed: 1, index: 50, samples: 100, max_size: 5 };
            let values = Sampler::new().sample(std::slice::from_ref(&domain), slot).unwrap();
            prop_assert!(domain.contains(&values[0]));
        }
    }
}

#[test]
fn every_serial_order_is_visited_once() {
    let (mut order, mut seen) = (vec![0, 0, 1, 1, 1, 2], std::collections::HashSet::new());
    while seen.insert(order.clone()) && advance(&mut order) {}
    assert_eq!((seen.len(), count_orders([2, 3, 1].into_iter())), (60, 60));
}
