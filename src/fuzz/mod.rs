//! Implements `--fuzz`, a coverage-guided search for failing samples.
//!
//! The test binary becomes a [`Supervisor`]. It builds an instrumented copy of itself, and runs
//! that in worker processes, since coverage is per process and a sample may crash its process. Each
//! worker runs its property as an ordinary trial, with a [`search`] in place of random sampling. It
//! shrinks and stores the failures that it finds, and reports its result to the supervisor.
//!
//! The `search` module explains how samples are chosen.

mod bounds;
mod build;
mod cargo;
mod corpus_view;
mod crossover;
mod extend;
mod outcome;
mod pace;
mod progress;
mod queue;
mod search;
mod solver;
mod strings;
mod supervisor;
mod terms;
mod tester;
#[cfg(test)]
mod tests;
mod variable;
mod worker;

pub(crate) use supervisor::Supervisor;
pub(crate) use terms::{SearchEnd, SearchTerms, TestTarget};
pub(crate) use worker::search;

use crate::diagnostic::Problem;

/// Fails with the reason if this build cannot fuzz.
pub(crate) fn check_support() -> Result<(), Problem> {
    match gherkin_trials_coverage::IS_SUPPORTED {
        true => Ok(()),
        false => Err(Problem::new("`--fuzz` can instrument only x86-64 and AArch64 code")),
    }
}
