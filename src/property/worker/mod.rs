//! Worker processes, which run samples that may end a process or never return.
//!
//! A worker is a test binary that gets its parent's command line, and an [`Assignment`] in a file.
//! It runs one property as an ordinary trial, with fixtures of its own. The parent follows it
//! through its journal, and so knows the sample to blame when the worker dies or hangs.

mod assignment;
mod group;
mod process;

pub(crate) use assignment::{Assignment, SampleTask, SearchTask, Task};
pub(crate) use process::{Ending, Launcher};
#[cfg(all(feature = "fuzz", target_os = "linux"))]
pub(crate) use process::{WorkerExit, WorkerProcess};
