//! What only `gherkin-trials-cucumber` needs.

use gherkin::tagexpr::TagOperation;

pub use super::tree::{gherkin_feature, gherkin_scenario};
use crate::cli;
use crate::feature::{Conventions, Dialect, TagExpression};
pub use crate::harness::{
    AttemptOutline, BY_NAME, Census, EndedTrial, FrontEnd, StartedRun, StepEnding, StepOutline,
    Terms, WriterFormat, host_test, is_stdout_for_programs,
};
pub use crate::run::block_on;
#[cfg(feature = "tracing")]
pub use crate::run::record_log;
use crate::step::CallError;
use crate::{Cleanup, Scenario, Suite};

pub fn is_language(code: &str) -> bool {
    Dialect::named(code).is_some() && gherkin::is_language_supported(code)
}

/// What the engine makes of a flag.
#[derive(Clone, Copy)]
pub struct EngineFlag {
    pub takes_a_value: bool,
    pub is_of_libtest: bool,
}

pub fn engine_flag(flag: &str) -> Option<EngineFlag> {
    let (takes_a_value, is_of_libtest) = cli::describe_flag(flag)?;
    Some(EngineFlag { takes_a_value, is_of_libtest })
}

pub fn engine_help() -> String {
    cli::help()
}

/// Reads a tag expression as `--tags` does, which takes more than the `gherkin` crate. An empty
/// one is `None`.
pub fn tag_operation(text: &str) -> Result<Option<TagOperation>, String> {
    Ok(TagExpression::parse(text).map_err(|problem| problem.message)?.with_names())
}

/// Whether some step of the scenario is undefined or ambiguous.
pub fn has_unbound_step(scenario: &Scenario) -> bool {
    scenario.case.unbound_step().is_some()
}

pub fn clean_up<M>(cleanup: impl Cleanup<M>) -> Result<(), String> {
    cleanup.call().map_err(|error| match error {
        CallError::Returned(message) | CallError::Unfit(message) => message,
        CallError::TimedOut => "timed out".into(),
    })
}

/// Selects the trials on this thread, and starts them on others.
pub fn start<W: 'static>(suite: Suite<W>, front_end: FrontEnd<'_>) -> StartedRun {
    let (engine, settings) = suite.into_parts(Conventions::CUCUMBER_RS, front_end.world_type);
    front_end.start(engine, settings)
}
