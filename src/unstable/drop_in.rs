//! What only `gherkin-trials-cucumber` needs.

pub use super::tree::{gherkin_feature, gherkin_scenario};
use crate::feature::{Conventions, Dialect};
pub use crate::harness::{BY_NAME, Counts, FrontEnd, Tally, Terms, host_test};
pub use crate::run::block_on;
use crate::step::CallError;
use crate::{Cleanup, Suite};

pub fn is_language(code: &str) -> bool {
    Dialect::named(code).is_some()
}

pub fn clean_up<M>(cleanup: impl Cleanup<M>) -> Result<(), String> {
    cleanup.call().map_err(|error| match error {
        CallError::Returned(message) | CallError::Unfit(message) => message,
        CallError::TimedOut => "timed out".into(),
    })
}

/// Selects the trials on this thread, and leaves it free while they run.
pub async fn run<W: 'static>(suite: Suite<W>, front_end: FrontEnd<'_>) -> Tally {
    let (engine, settings) = suite.into_parts(Conventions::CUCUMBER_RS, front_end.world_type);
    front_end.run(engine, settings).await
}
