//! Runs one scenario: its world, fixtures, hooks, retries and panics. Returns plain result data.

mod attempt;
mod attempt_state;
mod context;
mod fixture;
mod hook;
mod metadata;
mod panic;
mod race;
mod results;
mod runner;
mod script;
mod serial;
mod tier;
mod trace;
mod watchdog;

pub use context::{assume, classify, collect, cover, defer, note, observe};
pub use fixture::Factory;
pub use hook::{Cleanup, Hook};
pub use metadata::{Feature, Outcome, Scenario, Step};

pub(crate) use fixture::{Fixtures, WorldFactory, world_factory};
pub(crate) use hook::{Hooks, Registered};
pub(crate) use panic::{catch, install_panic_hook};
pub(crate) use runner::{Engine, RunSettings, Runner};
pub(crate) use script::{BoundScenario, Position, Race, Script, StepGroup};
pub(crate) use serial::SerialLock;
pub(crate) use tier::{FeatureTier, GlobalTier};
pub(crate) use trace::{Run, Stage, Trace};
