//! Runs users' proptest strategies. Each value comes from a seed of its own, so that its tree can
//! be built again for shrinking, and a panic in a strategy becomes an error.

use proptest::prelude::{BoxedStrategy, Strategy};
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use super::domain::Drawn;
use super::generator::{Generator, SIZE};
use super::rng::Rng;
use crate::run::catch;
use crate::step::CallError;

/// Holds each strategy that this thread has built.
#[derive(Default)]
pub(super) struct Strategies {
    built: Vec<(Generator, BoxedStrategy<String>)>,
}

impl Strategies {
    pub fn draw(&mut self, generator: &Generator, seed: u64, size: usize) -> Result<Drawn, String> {
        let tree = self.tree(generator, seed, size)?;
        Ok(Drawn { text: guarded(|| Ok(tree.current()))?, seed, size, is_shrunk: false })
    }

    pub fn tree(
        &mut self,
        generator: &Generator,
        seed: u64,
        size: usize,
    ) -> Result<Box<dyn ValueTree<Value = String>>, String> {
        let known = self.built.iter().position(|(known, _)| known == generator);
        if known.is_none() {
            self.built.push((generator.clone(), guarded(|| Ok((generator.factory)()))?));
        }
        let (_, strategy) = &self.built[known.unwrap_or(self.built.len() - 1)];
        SIZE.set(size);
        // Each tree gets a new runner, since a runner counts rejections over its whole life.
        guarded(|| strategy.new_tree(&mut runner(seed)).map_err(CallError::returned))
    }
}

/// Calls into a user's strategy, and returns the message of its panic or its error.
pub(super) fn guarded<T>(work: impl FnOnce() -> Result<T, CallError>) -> Result<T, String> {
    catch(false, work).map_err(|failure| failure.summary())
}

fn runner(seed: u64) -> TestRunner {
    // These are all the settings that a strategy reads, so no `PROPTEST_*` variable has an effect.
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
