//! Values of users' proptest strategies.

use proptest::strategy::ValueTree;

use super::{Drawing, Sampler, Undrawn};
use crate::sample::domain::{Drawn, Value};
use crate::sample::generator::Generator;

/// The most text that strategies may give for one sample.
const MAX_BYTES: usize = 16_000_000;

impl Sampler<'_> {
    pub(super) fn opaque(&mut self, generator: &Generator) -> Drawing<Value> {
        let (done, all) = self.progress;
        let size = (self.size as u128 * done as u128).div_ceil(all as u128) as usize;
        let drawn = self.drawn(generator, size).and_then(|drawn| {
            self.strategy_bytes += drawn.text.len();
            match self.strategy_bytes > MAX_BYTES {
                true => Err(format!("it gave more than {MAX_BYTES} bytes for one sample")),
                false => Ok(Value::Opaque(Box::new(drawn))),
            }
        });
        drawn.map_err(|cause| Box::new(Undrawn { column: self.column, failure: Some(cause) }))
    }

    pub fn drawn(&mut self, generator: &Generator, size: usize) -> Result<Drawn, String> {
        self.strategies.draw(generator, self.rng.next(), size)
    }

    pub fn tree(
        &mut self,
        generator: &Generator,
        seed: u64,
        size: usize,
    ) -> Result<Box<dyn ValueTree<Value = String>>, String> {
        self.strategies.tree(generator, seed, size)
    }
}
