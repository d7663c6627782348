//! Turns result data into text, JUnit XML and JSON events. It formats, and never decides.
//!
//! Text always carries its colours. Whoever prints it strips them where they are not wanted.

pub(crate) mod events;
mod junit;
mod page;
mod paste;
mod problem;
mod property;
mod result;
mod steps;
mod tree;
mod trial;

pub(crate) use junit::{Junit, JunitCase};
pub(crate) use page::seconds;
pub(crate) use problem::{errors, warning};
pub(crate) use property::progress;
pub(crate) use result::{Finding, TrialResult, Verdict};
pub(crate) use steps::{Usage, usage};
