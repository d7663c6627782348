//! The samples that a dry run shows.

use super::prepared::PreparedProperty;
use super::tally::Tally;
use crate::diagnostic::Problem;
use crate::plan::Seed;
use crate::result::{Conclusion, PropertyResult};
use crate::sample::draw::{Guide, Sampler, Slot};

/// Early samples of a default run, which are short enough to read. The first two are uniform.
const SHOWN: [u64; 3] = [1, 4, 9];
const SAMPLES: u64 = 100;

impl PreparedProperty {
    /// Runs no step.
    pub fn preview(&self, seed: Seed) -> Result<PropertyResult, Problem> {
        let mut sampler = Sampler::new(&self.space, Guide::default());
        let mut previews = Vec::new();
        for index in SHOWN {
            let sample = sampler.draw(Slot { seed: seed.bits(), index, samples: SAMPLES });
            previews.push(self.describe(&sample.map_err(|undrawn| undrawn.problem(&self.case))?));
        }
        Ok(PropertyResult { previews, ..self.result(seed, Tally::of(0), Conclusion::Passed) })
    }
}
