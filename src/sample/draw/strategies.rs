//! Values of users' proptest strategies.

use proptest::prelude::{BoxedStrategy, Strategy};
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use super::{Drawing, Rng, Sampler, Undrawn};
use crate::run::catch;
use crate::sample::domain::{Drawn, Value};
use crate::sample::generator::{Generator, SIZE};
use crate::step::CallError;

/// The most text that strategies may give for one sample.
const MAX_BYTES: usize = 16_000_000;

/// Each strategy, built once on this thread.
#[derive(Default)]
pub(super) struct Strategies {
    built: Vec<(Generator, BoxedStrategy<String>)>,
    /// Of the sample that is being drawn.
    pub bytes: usize,
}

impl Sampler<'_> {
    pub(super) fn opaque(&mut self, generator: &Generator) -> Drawing<Value> {
        let (done, all) = self.progress;
        let size = (self.size as u128 * done as u128).div_ceil(all as u128) as usize;
        let drawn = self.drawn(generator, size).and_then(|drawn| {
            self.strategies.bytes += drawn.text.len();
            match self.strategies.bytes > MAX_BYTES {
                true => Err(format!("it gave more than {MAX_BYTES} bytes for one sample")),
                false => Ok(Value::Opaque(Box::new(drawn))),
            }
        });
        drawn.map_err(|cause| Box::new(Undrawn { column: self.column, failure: Some(cause) }))
    }

    pub fn drawn(&mut self, generator: &Generator, size: usize) -> Result<Drawn, String> {
        let seed = self.rng.next();
        let tree = self.tree(generator, seed, size)?;
        Ok(Drawn { text: guarded(|| Ok(tree.current()))?, seed, size, is_shrunk: false })
    }

    pub fn tree(
        &mut self,
        generator: &Generator,
        seed: u64,
        size: usize,
    ) -> Result<Box<dyn ValueTree<Value = String>>, String> {
        let built = &mut self.strategies.built;
        let known = built.iter().position(|(known, _)| known == generator);
        if known.is_none() {
            built.push((generator.clone(), guarded(|| Ok((generator.factory)()))?));
        }
        let (_, strategy) = &built[known.unwrap_or(built.len() - 1)];
        SIZE.set(size);
        // A runner of its own, since a runner's allowance of rejections is for its whole life.
        guarded(|| strategy.new_tree(&mut runner(seed)).map_err(CallError::returned))
    }
}

/// Calls into a user's strategy.
pub(crate) fn guarded<T>(work: impl FnOnce() -> Result<T, CallError>) -> Result<T, String> {
    catch(false, work).map_err(|failure| failure.summary())
}

fn runner(seed: u64) -> TestRunner {
    // Each setting that a strategy reads from its runner, so that no `PROPTEST_*` variable counts.
    let config = Config {
        cases: 256,
        max_local_rejects: 65_536,
        max_flat_map_regens: 1_000,
        failure_persistence: None,
        ..Config::default()
    };
    // The seed is spread over all of the state: XorShift gives near-zero values after a sparse one.
    let state = Rng::new(seed, 0).up_to(u128::MAX).to_le_bytes();
    TestRunner::new_with_rng(config, TestRng::from_seed(RngAlgorithm::XorShift, &state))
}
