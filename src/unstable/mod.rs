//! What the attributes and `gherkin-trials-cucumber` need of this crate.
//!
//! **Unstable.** Nothing here is public API, and any release may change it. Those two crates
//! depend on this one's exact version.

mod tree;

#[cfg(feature = "macros")]
pub use inventory::submit;

pub use self::tree::{gherkin_feature, gherkin_scenario};
pub use crate::harness::{BY_NAME, Counts, FrontEnd, Tally, Terms, host_test};
pub use crate::plan::Role;
pub use crate::step::executor::block_on;
pub use crate::step::{Argument, CallError, Function, Inputs, Place};
#[cfg(feature = "macros")]
pub use crate::step::{Attribute, PatternSyntax};

use crate::feature::{Conventions, Dialect};
use crate::{Cleanup, StepFn, Suite};

/// Whether a step function takes this many parameters, and then only its table and doc string.
pub const fn takes<W, M, F: StepFn<W, M>>(_: &F, parameters: usize) -> bool {
    let mut index = 0;
    while index < F::ARE_PARAMETERS.len() {
        if F::ARE_PARAMETERS[index] != (index < parameters) {
            return false;
        }
        index += 1;
    }
    parameters <= index
}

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
    let (engine, settings) = suite.into_parts(Conventions::CUCUMBER_RS);
    front_end.run(engine, settings).await
}
