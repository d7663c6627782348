//! Runs one scenario: its world, fixtures, hooks, retries and panics. Returns plain result data.

mod activity;
mod attempt;
mod attempt_state;
mod context;
mod declared_hooks;
mod evidence;
mod factory;
mod fixture;
mod hook;
mod logs;
mod metadata;
mod panic;
mod pools;
mod race;
mod results;
mod runner;
mod runtime;
mod script;
mod threads;
mod tier;
mod trace;
mod watchdog;

pub use context::{assume, classify, collect, cover, defer, note, observe, produce};
pub use evidence::{attach, pending, skip};
pub use factory::Factory;
pub use fixture::GlobalFixtures;
pub use hook::{Cleanup, Hook};
#[cfg(feature = "tracing")]
pub use logs::tracing_layer;
pub use metadata::{Feature, Outcome, Scenario, Step};

pub(crate) use activity::{Activity, Running, SampleUnderWay, SampleWitness};
pub(crate) use factory::{WorldFactory, world_factory};
pub(crate) use fixture::Fixtures;
pub(crate) use hook::{Hooks, Registered};
#[cfg(feature = "tracing")]
pub(crate) use logs::{LogLevel, capture_logs};
pub(crate) use panic::{catch, catch_own, catch_runner, install_panic_hook};
pub(crate) use pools::{Pick, PoolUse, escaped};
pub(crate) use runner::{Engine, RunSettings, Runner};
pub(crate) use script::{BoundScenario, Position, Race, Script, SerialOrder, StepGroup};
pub(crate) use threads::thread_builder;
pub(crate) use tier::{FeatureTier, GlobalTier};
pub(crate) use trace::{Run, Stage, Trace};
