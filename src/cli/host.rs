//! Who started the test binary, which decides what a run may print, write and leave to others.

use super::values::variable;
use crate::property::Assignment;

#[derive(Clone, Default)]
pub(crate) enum Host {
    /// `cargo test`, an editor or a person. One process runs all the selected trials.
    #[default]
    Cargo,
    /// cargo-nextest lists the trials and then starts a process for each. It reads nothing of that
    /// process but its exit status.
    Nextest,
    /// The run is part of a `#[test]` function, so libtest owns the command line and the process.
    #[cfg_attr(not(feature = "__drop-in"), expect(dead_code))]
    TestFunction { name: String, is_under_nextest: bool },
    /// A process of this suite started this one to search or shrink one property.
    Worker(&'static Assignment),
}

impl Host {
    /// Finds the host of a run that a `main` function starts.
    pub fn of_main() -> Self {
        match Assignment::of_this_process() {
            Some(assignment) => Self::Worker(assignment),
            None if is_nextest_process() => Self::Nextest,
            None => Self::Cargo,
        }
    }

    #[cfg(feature = "__drop-in")]
    pub fn of_test_function(name: String) -> Self {
        Self::TestFunction { name, is_under_nextest: is_nextest_process() }
    }

    /// Says whether nextest knows our trials as its tests.
    pub fn is_nextest(&self) -> bool {
        matches!(self, Self::Nextest)
    }

    /// Says whether this is one of many processes of a nextest run, even if its test is a function.
    pub fn is_one_of_many_processes(&self) -> bool {
        matches!(self, Self::Nextest | Self::TestFunction { is_under_nextest: true, .. })
    }

    pub fn test_function(&self) -> Option<&str> {
        let Self::TestFunction { name, .. } = self else { return None };
        Some(name)
    }

    pub fn assignment(&self) -> Option<&'static Assignment> {
        let Self::Worker(assignment) = self else { return None };
        Some(assignment)
    }
}

fn is_nextest_process() -> bool {
    variable("NEXTEST").is_some_and(|value| value == "1")
}
