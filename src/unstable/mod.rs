//! What the attributes and `gherkin-trials-cucumber` need of this crate.
//!
//! **Unstable.** Nothing here is public API, and any release may change it. Those two crates
//! depend on this one's exact version.

#[cfg(feature = "__drop-in")]
mod drop_in;
#[cfg(feature = "__drop-in")]
mod tree;

#[cfg(feature = "macros")]
pub use inventory::submit;

#[cfg(feature = "__drop-in")]
pub use self::drop_in::*;
pub use crate::plan::Role;
pub use crate::step::{Argument, CallError, Function, Inputs, Place};
#[cfg(feature = "macros")]
pub use crate::step::{Attribute, PatternSyntax};

use crate::StepFn;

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
