//! Seeded properties of the header's grammar, of drawing, of shrinking and of the codec.

use std::ops::ControlFlow;

use proptest::prelude::*;
use proptest::sample::select;

use super::testing::{DOMAINS, guide, space, texts_within};
use super::{Codec, Purpose, Sample, SampleId, Sampler, shrink};
use crate::result::Shrinking;
use crate::testing::seeded;
use crate::text::StableHash;

/// Blanks separate the pieces of which headers are made up.
const PIECES: &str = r#"list( one_of( either( optional( concat( rows(a: decimal( date( text( datetime(
    element_of( pick( except( object( object(a: tuple( map( bytes( bytes join(",", json json( time(
    ) ) ) , , len= len=1.. unique=true unique=a offsets=true .. ..= 0 9 2: - + .5 e99 i8 u128 f64
    ::MAX / " <n> <a> <a.a> <n.0> < é 2024-02-29 09:00 text 99999999999999999999 b: [ * self self n"#;

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn drawing_changing_and_shrinking_keep_to_the_header(
        columns in proptest::collection::vec(select(DOMAINS), 1..4),
        seed: u64,
        index in 0..100_u64,
    ) {
        let space = space(&columns.iter().map(|(header, _)| *header).collect::<Vec<_>>()).unwrap();
        let checked_texts = |sample: &Sample| texts_within(&columns, &space, sample);
        let mut sampler = Sampler::new(&space, guide());
        let id = SampleId { seed, index, samples: 100 };
        let others = (0..20).map(|index| sampler.draw(SampleId { index, ..id }).unwrap());
        let others: Vec<_> = others.collect();
        let sample = sampler.draw(id).unwrap();
        prop_assert_eq!(&sample, &Sampler::new(&space, guide()).draw(id).unwrap());
        for other in &others {
            checked_texts(other);
            checked_texts(&sampler.mutate(other));
        }
        // An erratic failure leads the passes down every branch.
        let mut runs = 0;
        let ending = shrink(&space, sample, 150, &mut |sample, _| {
            runs += 1;
            let hash = StableHash::of(checked_texts(sample)).hex();
            ControlFlow::Continue(hash.ends_with(['0', '1', '2', '3']))
        });
        let endings = [Shrinking::Finished { runs }, Shrinking::Capped { runs }];
        prop_assert!(runs <= 150 && endings.contains(&ending));
    }
}

proptest! {
    #![proptest_config(seeded(20_000))]

    #[test]
    fn any_header_is_refused_or_can_be_drawn(
        parts in proptest::collection::vec(select(Vec::from_iter(PIECES.split_whitespace().chain([" "]))), 0..8),
        closes in 0..3_usize,
    ) {
        let Some(space) = space(&[&(parts.concat() + &")".repeat(closes))]) else { return Ok(()) };
        let mut sampler = Sampler::new(&space, guide());
        for index in 0..40 {
            let Ok(drawn) = sampler.draw(SampleId { seed: 1, index, samples: 40 }) else { break };
            let mut fitted = drawn.clone();
            prop_assert!(space.fit(&mut fitted));
            prop_assert_eq!(space.root.text(&fitted.0), space.root.text(&drawn.0));
        }
    }
}

#[test]
fn at_least_a_third_of_the_samples_are_uniform() {
    let space = space(&["0..=1000000000000"]).unwrap();
    let mut sampler = Sampler::new(&space, guide());
    let samples =
        (0..3_000).map(|index| sampler.draw(SampleId { seed: 1, index, samples: 3_000 }).unwrap());
    let texts = samples.map(|sample| space.fields()[1].domain.text(&sample.values()[1]));
    let mut tenths = [0; 10];
    for text in texts.filter(|text| !text.contains("000") && !text.contains("999")) {
        tenths[text.parse::<usize>().unwrap() / 100_000_000_000] += 1;
    }
    assert!(tenths.iter().all(|count| *count >= 90), "{tenths:?}");
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_stored_sample_gives_the_same_texts(
        columns in proptest::collection::vec(select(DOMAINS), 1..3),
        seed: u64,
        index in 0..100_u64,
    ) {
        let space = space(&columns.iter().map(|(header, _)| *header).collect::<Vec<_>>()).unwrap();
        let id = SampleId { seed, index, samples: 100 };
        let sample = Sampler::new(&space, guide()).draw(id).unwrap();
        for purpose in [Purpose::Record, Purpose::Corpus, Purpose::Journal] {
            let mut codec = Codec::new(&space, purpose);
            let json = serde_json::to_string(&codec.encode(&sample)).unwrap();
            let read = codec.decode(&serde_json::from_str(&json).unwrap()).unwrap();
            let texts_of = |sample| texts_within(&columns, &space, sample);
            prop_assert_eq!(texts_of(&read), texts_of(&sample));
        }
    }
}
