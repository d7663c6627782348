//! Seeded properties of the fuzzer's own changes, and of the corpus.

use proptest::prelude::*;
use proptest::sample::select;

use super::crossover::{reword, splice};
use super::strings;
use super::variable::Variable;
use crate::property::Corpus;
use crate::sample::testing::{DOMAINS, guide, space, texts_within};
use crate::sample::{SampleId, Sampler};
use crate::testing::seeded;

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_change_keeps_to_the_header_and_comes_back_from_the_corpus(
        columns in proptest::collection::vec(select(DOMAINS), 1..3),
        seed: u64,
        wanted in prop_oneof![-9..200_i128, any::<i128>()],
    ) {
        let space = space(&columns.iter().map(|(header, _)| *header).collect::<Vec<_>>()).unwrap();
        let mut sampler = Sampler::new(&space, guide());
        let [sample, donor] =
            [10, 11].map(|index| sampler.draw(SampleId { seed, index, samples: 100 }).unwrap());
        let variables = Variable::all(&space, &sample);
        let mut changed: Vec<_> = variables.iter().filter_map(|it| it.set(&sample, wanted)).collect();
        changed.extend(splice(&space, &sample, &donor, &mut sampler.rng));
        changed.extend(reword(&sample, &donor, &mut sampler));
        let texts = strings::of(&space, &sample);
        changed.extend(strings::replaced(&space, &sample, &texts, (b"a", "é0".as_bytes())));
        changed.iter().for_each(|sample| drop(texts_within(&columns, &space, sample)));

        let package = tempfile::tempdir().unwrap();
        let corpus = Corpus::of_trial(package.path(), "bdd::a::b");
        let file = corpus.write(&sample, &space).unwrap().unwrap();
        let read = corpus.read(&file, &space).unwrap();
        let texts_of = |sample| texts_within(&columns, &space, sample);
        prop_assert_eq!(texts_of(&read), texts_of(&sample));
    }
}
