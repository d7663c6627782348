//! Gherkin scenarios as ordinary Rust tests, with property scenarios that shrink and replay.
//!
//! A test target with `harness = false` hands a [`Suite`] its feature files and its steps:
//!
//! ```
//! use gherkin_trials::Suite;
//!
//! fn main() -> std::process::ExitCode {
//! #   let package = tempfile::tempdir().unwrap();
//! #   std::fs::write(package.path().join("a.feature"), "Feature: F\nScenario: S\n\
//! #       Given a bill of 9 cents\nThen 3 equal shares add up to it").unwrap();
//! #   let features = package.path();
//!     Suite::<u32>::new(features)
//!         .capture_output()
//!         .given("a bill of {int} cents", |bill: &mut u32, cents: u32| *bill = cents)
//!         .then("{int} equal shares add up to it", |bill: &mut u32, guests: u32| {
//!             assert_eq!(*bill / guests * guests, *bill);
//!         })
//!         .run()
//! }
//! ```
//!
//! Each scenario and each Examples row is one test for `cargo test` and cargo-nextest. So is an
//! outline tagged `@property`, which generates its rows:
//!
//! ```gherkin
//! @property(seed=42)
//! Scenario Outline: A split bill adds up
//!   Given a bill of <cents> cents
//!   Then <guests> equal shares add up to it
//!
//!   Examples:
//!     | cents: 100..=50000 | guests: 2..=12 |
//! ```
//!
//! ```text
//! Falsified after 1 sample (seed=42)
//! Minimal counterexample, after 2 shrink runs:
//!   column  minimal  original  generator
//!   cents   100      104       100..=50000
//!   guests  3        3         2..=12
//!
//! ✓ Given a bill of 100 cents
//! ✗ Then 3 equal shares add up to it  tests/features/bill.feature:6
//!     assertion `left == right` failed
//!       left: 99
//!      right: 100
//! ```
//!
//! The [manual] teaches all of this, and its [tutorial](manual::tutorial) takes ten minutes.
//!
//! No cargo feature is on by default:
//!
//! | feature | adds |
//! |---|---|
//! | `macros` | the attributes `#[given]`, `#[when]`, `#[then]` and `#[step]` |
//! | `tokio` | a tokio runtime for steps, hooks and fixtures |
//! | `tracing` | each step's logs in its report |
//! | `fuzz` | `--fuzz`, a coverage-guided search on any property |

#![deny(unsafe_code)]
#![warn(missing_docs)]

// A module imports only from those above it, and `.ci/import-order` holds that. The blank lines
// keep rustfmt from sorting the list.
mod atomic_file;
mod interrupt;
mod sync;

#[cfg(unix)]
mod pipe;

mod diagnostic;
mod text;

mod feature;

mod plan;

mod step;

mod result;

mod run;

mod sample;

mod property;

#[cfg_attr(not(all(feature = "fuzz", target_os = "linux")), path = "fuzz/unavailable.rs")]
mod fuzz;

mod report;

mod cli;

mod select;

mod harness;

mod suite;

/// The version of proptest whose strategies the generators take.
pub use proptest;

#[cfg(feature = "tracing")]
pub use run::tracing_layer;
pub use run::{Cleanup, Factory, Feature, GlobalFixtures, Hook, Outcome, Scenario, Step};
pub use run::{Current, current};
pub use run::{
    assume, attach, classify, collect, cover, defer, note, observe, pending, produce, skip,
};
pub use sample::sized;
pub use step::{DocString, Error, Json, Pattern, Rows, Steps, Table, regex};
pub use step::{StepArgument, StepFn, StepResult};
pub use suite::Suite;

/// Defines a `Given` step for every suite of its world, from any module or crate of the binary.
///
/// The pattern is a Cucumber Expression, as `"..."` or `expr = "..."`, or `regex = r"..."`. The
/// function is any that [`Suite::given`] takes. Both are checked at compile time.
///
/// ```standalone_crate
/// #[gherkin_trials::given("a bill of {int} cents")]
/// fn a_bill(bill: &mut u32, cents: u32) {
///     *bill = cents;
/// }
/// ```
#[cfg(feature = "macros")]
pub use gherkin_trials_macros::given;
/// Defines a step for any keyword, as [`given`] does.
#[cfg(feature = "macros")]
pub use gherkin_trials_macros::step;
/// Defines a `Then` step, as [`given`] does.
#[cfg(feature = "macros")]
pub use gherkin_trials_macros::then;
/// Defines a `When` step, as [`given`] does.
#[cfg(feature = "macros")]
pub use gherkin_trials_macros::when;

#[doc(hidden)]
pub mod unstable;

#[cfg(test)]
mod testing;

#[cfg(any(doc, doctest))]
pub mod manual;

/// Compiles the README's examples.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
