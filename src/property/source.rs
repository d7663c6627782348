//! Supplies the samples of a batch.
//!
//! Random drawing would miss some cases of even a small property. So if a batch has room for all of
//! them, they are enumerated first. Every other sample is drawn.

use super::driver::Driver;
use crate::sample::{Guide, Rng, Sample, SampleId, Sampler, Space, Undrawn};

pub(super) struct SampleSource {
    guide: Guide,
    seed: u64,
    samples: u64,
    /// Each case of the property, if there are no more of them than samples.
    cases: Option<Vec<Sample>>,
}

impl SampleSource {
    /// The same `seed` and number of `samples` give the same samples, in any process.
    pub fn new(driver: &Driver, seed: u64, samples: u64) -> Self {
        let property = &driver.trial.property;
        let space = &property.space;
        let entries = (samples as usize).div_ceil(Guide::SAMPLES_FOR_AN_ENTRY);
        let corpus = driver.corpus.some(entries, seed, space).into();
        let mut cases = property.machine.is_none().then(|| space.all_cases(samples)).flatten();
        cases.iter_mut().for_each(|cases| Rng::new(seed, 0).shuffle(cases));
        Self { guide: Guide { corpus, ..driver.guide.clone() }, seed, samples, cases }
    }

    /// Returns how many cases the property has, if each is among the samples.
    pub fn all_cases(&self) -> Option<u64> {
        self.cases.as_ref().map(|cases| cases.len() as u64)
    }

    /// Each thread needs a sampler of its own.
    pub fn sampler<'a>(&self, space: &'a Space) -> Sampler<'a> {
        Sampler::new(space, self.guide.clone())
    }

    pub fn sample(&self, index: u64, sampler: &mut Sampler) -> Result<Sample, Box<Undrawn>> {
        match self.cases.as_ref().and_then(|cases| cases.get(index as usize)) {
            Some(case) => Ok(case.clone()),
            None => sampler.draw(SampleId { seed: self.seed, index, samples: self.samples }),
        }
    }
}
