//! Property scenarios: runs one outline on many samples, and gives one verdict.
//!
//! [`PreparedProperty`] binds the outline's steps and gives each column its generator. A
//! [`Driver`] then replays the stored failures, and runs a batch of new samples. It examines the
//! first sample that fails: it shrinks it, stores it as a record, and finds out which of its values
//! matter. The result is a [`Verdict`].
//!
//! A sample may also end the process or never return. So each is noted in a [`Journal`] before it
//! runs, where another thread, another process or the next run can find it. Such a sample is
//! shrunk in worker processes.

mod batch;
mod bless;
mod column_types;
mod columns;
mod commands;
mod corpus;
mod describe;
mod distribution;
mod driver;
mod examine;
mod explain;
mod finding;
mod guide;
mod isolate;
mod journal;
mod minimise;
mod prepared;
mod preview;
mod probe;
mod record;
mod regression;
mod replay;
mod run_sample;
mod source;
mod tally;
mod trial;
mod verdict;
mod wave;
mod witness;
#[cfg_attr(not(all(feature = "fuzz", target_os = "linux")), allow(dead_code))]
mod worker;

pub(crate) use driver::Driver;
pub(crate) use journal::Journal;
pub(crate) use prepared::PreparedProperty;
pub(crate) use record::Store;
pub(crate) use trial::{Observer, PropertyTrial};
pub(crate) use verdict::Verdict;
pub(crate) use worker::{Assignment, SearchTask, Task};

/// These are the internals that the fuzzer uses.
#[cfg(all(feature = "fuzz", target_os = "linux"))]
pub(crate) use {
    columns::column_problem,
    corpus::Corpus,
    examine::examine_new,
    finding::Findings,
    isolate::Isolation,
    replay::replay,
    run_sample::{FailingSample, SampleRunner},
    tally::{Survivor, Tally},
    worker::{Ending, Launcher, WorkerExit, WorkerProcess},
};
