//! The samples that a dry run shows.

use super::prepared::PreparedProperty;
use super::tally::Tally;
use crate::diagnostic::Problem;
use crate::plan::Seed;
use crate::result::{Conclusion, PropertyResult};
use crate::sample::{Guide, SampleId, Sampler};

impl PreparedProperty {
    /// Draws a few samples, and runs no step.
    pub fn preview(&self, seed: Seed) -> Result<PropertyResult, Problem> {
        let mut sampler = Sampler::new(&self.space, Guide::default());
        let mut previews = Vec::new();
        for id in SampleId::previews(seed.bits()) {
            let sample = sampler.draw(id).map_err(|undrawn| undrawn.problem(&self.case))?;
            previews.push(self.describe(&sample));
        }
        let mut result = self.result(seed, Tally::default(), Conclusion::Passed);
        for (info, column) in result.columns.iter_mut().zip(&self.columns) {
            info.derived.clone_from(&column.derived);
        }
        Ok(PropertyResult { previews, ..result })
    }
}
