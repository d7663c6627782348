//! What is known of a run before any feature file is read. Nothing changes it afterwards.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::cli::{Options, Project};
use crate::report::Terminal;
use crate::select::FailureLog;

pub(super) struct Invocation {
    pub options: Options,
    pub project: Project,
    pub terminal: Terminal,
    /// A `main` may run several suites, and the first has the number 1.
    pub suite_number: usize,
}

impl Invocation {
    pub fn new(options: Options) -> Self {
        static SUITES: AtomicUsize = AtomicUsize::new(1);
        Self {
            project: Project::current(),
            terminal: Terminal(options.color),
            suite_number: SUITES.fetch_add(1, Ordering::Relaxed),
            options,
        }
    }

    pub fn failure_log(&self) -> FailureLog {
        FailureLog::of(&self.suite_name(), &self.project)
    }

    /// Names this suite among all those of its package.
    pub fn suite_name(&self) -> String {
        let target = &self.project.target;
        match (self.options.host.test_function(), self.suite_number) {
            (Some(test), _) => format!("{target}::{test}"),
            (None, 1) => target.clone(),
            (None, number) => format!("{target} (suite {number})"),
        }
    }
}
