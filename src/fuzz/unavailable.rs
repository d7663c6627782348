//! Stubs out the fuzzer when the cargo feature is off, or on a system other than Linux.

#[allow(dead_code)]
#[path = "terms.rs"]
mod terms;

use std::time::Duration;

pub(crate) use terms::{SearchEnd, SearchTerms, TestTarget};

use crate::diagnostic::Problem;
use crate::property::{Assignment, Driver, PropertyTrial, SearchTask, Verdict};

pub(crate) fn check_support() -> Result<(), Problem> {
    Err(unavailable())
}

fn unavailable() -> Problem {
    if !cfg!(target_os = "linux") {
        return Problem::new("`--fuzz` can instrument code only on Linux");
    }
    Problem::new("`--fuzz` needs the cargo feature `fuzz`")
        .help("add `features = [\"fuzz\"]` to the dependency in Cargo.toml")
}

pub(crate) enum Supervisor {}

impl Supervisor {
    pub fn build(_: &TestTarget, _: Duration, _: usize, _: usize) -> Result<Self, Problem> {
        Err(unavailable())
    }

    pub fn search(&self, _: &PropertyTrial, _: &SearchTerms) -> SearchEnd {
        match *self {}
    }
}

pub(crate) fn search(driver: &Driver, _: &Assignment, _: &SearchTask) -> Verdict {
    Verdict::unsound(
        &driver.trial,
        Default::default(),
        crate::result::Status::Error,
        vec![unavailable()],
    )
}
