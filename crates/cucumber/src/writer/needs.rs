//! What a writer asks of the engine.
//!
//! Under cucumber-rs a writer only reacts to events. Here the engine prints the console and judges
//! each trial, so it has to know some of a writer's choices before the run.

use gherkin::{Feature, Rule, Scenario};
use gherkin_trials::unstable::WriterFormat;

use super::Coloring;

type Question<'a> = &'a dyn Fn(&Feature, Option<&Rule>, &Scenario) -> bool;

#[derive(Default)]
pub struct Needs<'a> {
    /// Some writer shows the run by itself: one of the user's, or a `Basic` with its own output.
    pub(crate) has_own_text: bool,
    /// Some writer has one of the engine's reports to write.
    pub(crate) has_report: bool,
    /// Some writer is a `Summarize`, which itself warns if nothing reads that the run has failed.
    pub(crate) has_summary: bool,
    /// Some writer may show a step that passed again.
    pub(crate) repeats_any_event: bool,
    pub(crate) format_of_stdout: Option<WriterFormat>,
    pub(crate) coloring: Coloring,
    pub(crate) shows_passes: bool,
    pub(crate) shows_world: bool,
    /// An undefined step fails the scenarios for which one of these holds.
    pub(crate) fails_if_skipped: Vec<Question<'a>>,
}

/// Whether a writer's output is the stream that the engine prints to.
pub(super) fn is_stdout<Out>() -> bool {
    // The output type may borrow, and the standard `TypeId` requires `'static`.
    let streams = [typeid::of::<std::io::Stdout>(), typeid::of::<std::io::StdoutLock>()];
    streams.contains(&typeid::of::<Out>())
}
