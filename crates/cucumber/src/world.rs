//! The traits that a suite's own types derive.

use std::fmt::{Debug, Display};
use std::path::Path;

use gherkin::{Feature, Rule, Scenario};

use crate::Builder;

/// The state that the steps of one scenario share. Each scenario and each sample gets a fresh one.
pub trait World: Sized + 'static {
    /// Why a world could not be made.
    type Error: Display;

    /// Makes a world.
    fn new() -> impl Future<Output = Result<Self, Self::Error>>;

    /// A run of this world's steps, to be set up further.
    fn cucumber<I: AsRef<Path>>() -> Builder<Self, I>
    where
        Self: Debug,
    {
        Builder::new()
    }

    /// Runs the feature files under `input`, as [`Builder::run_and_exit`] does.
    fn run<I: AsRef<Path>>(input: I) -> impl Future<Output = ()>
    where
        Self: Debug,
    {
        Self::cucumber().run_and_exit(input)
    }

    /// Runs the scenarios that `filter` accepts, as [`Builder::filter_run_and_exit`] does.
    fn filter_run<I, F>(input: I, filter: F) -> impl Future<Output = ()>
    where
        Self: Debug,
        I: AsRef<Path>,
        F: Fn(&Feature, Option<&Rule>, &Scenario) -> bool + 'static,
    {
        Self::cucumber().filter_run_and_exit(input, filter)
    }
}

/// A type that an expression takes as `{name}`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` fills a custom parameter of the expression, but is no `Parameter`",
    note = "derive `Parameter` for it, or use a built-in parameter such as `{{word}}`"
)]
pub trait Parameter {
    /// What it matches. If this has groups, the first that is not empty is the value.
    const REGEX: &'static str;
    /// What stands between the braces.
    const NAME: &'static str;
}
