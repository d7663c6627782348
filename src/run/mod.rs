//! Runs one scenario, with its world, fixtures, hooks, retries and panics.
//!
//! A [`Runner`] makes one or more attempts at a [`Script`] of steps. Each attempt has a fresh world
//! and leaves a [`Trace`], which becomes result data only if a report needs it.

mod activity;
mod attempt;
mod attempt_state;
mod backtrace;
mod context;
mod current;
mod deadline;
mod declared_hooks;
mod evidence;
mod executor;
mod factory;
mod fixture;
mod hook;
mod logs;
mod metadata;
#[cfg(unix)]
mod output;
mod panic;
mod pools;
mod race;
mod references;
mod results;
mod runner;
mod runtime;
mod script;
mod stray;
mod this_thread;
mod thread_facts;
mod threads;
mod tier;
mod trace;
mod watchdog;

pub use context::{assume, classify, collect, cover, defer, observe, produce};
pub use current::{Current, current};
pub use evidence::{attach, note, pending, skip};
#[cfg(feature = "__drop-in")]
pub use executor::block_on;
pub use factory::Factory;
pub use fixture::GlobalFixtures;
pub use hook::{Cleanup, Hook};
#[cfg(all(feature = "tracing", feature = "__drop-in"))]
pub use logs::record_log;
#[cfg(feature = "tracing")]
pub use logs::tracing_layer;
pub use metadata::{Feature, Outcome, Scenario, Step};

pub(crate) use activity::{Activity, Running, SampleUnderWay, SampleWitness, ShrinkCrash};
pub(crate) use factory::{WorldFactory, world_factory};
pub(crate) use fixture::Fixtures;
pub(crate) use hook::{Hooks, Registered};
#[cfg(feature = "tracing")]
pub(crate) use logs::{LogLevel, capture_logs};
#[cfg(unix)]
pub(crate) use output::capture_pipe;
pub(crate) use panic::{PanicHook, catch, catch_own, catch_runner};
pub(crate) use pools::{Pick, PoolUse, escaped};
pub(crate) use runner::{Engine, FirstAttempt, RunSettings, Runner, StepObserver};
pub(crate) use script::{BoundScenario, Position, Race, Script, SerialOrder, StepGroup};
pub(crate) use stray::take_unowned_panics;
pub(crate) use this_thread::{Permit, while_waiting};
pub(crate) use thread_facts::TrialTag;
pub(crate) use threads::thread_builder;
pub(crate) use tier::{FeatureTier, GlobalTier};
pub(crate) use trace::{Run, Stage, Trace};
pub(crate) use watchdog::Watch;
