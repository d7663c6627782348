//! Ties a run to the fuzzer and to worker processes.

use std::io;
use std::sync::Arc;

use super::discovery::{Entry, Subject};
use super::execute::Executor;
use super::exit_guard;
use super::options::{Format, Ignored, Options};
use super::project::Project;
use super::report_paths::ReportPaths;
use super::selection::Selection;
use crate::diagnostic::Problem;
use crate::fuzz::{self, SearchEnd, SearchTerms, Supervisor, TestTarget};
use crate::plan::{Directives, Shape};
use crate::property::{Assignment, Driver, PreparedProperty, PropertyTrial, Task, Verdict};
use crate::report::Reporter;
use crate::result::{RunResult, TrialResult};
use crate::run::Runner;
use crate::sample::Literals;

/// The part that this process has in a run of several.
pub(super) enum Fuzzing {
    Supervisor(Supervisor),
    Worker(&'static Assignment),
}

impl Fuzzing {
    /// A worker has its parent's options. Of those it runs one trial, and it writes no report.
    pub fn narrow(options: &mut Options) {
        let Some(assignment) = Assignment::of_this_process() else { return };
        options.filters = vec![assignment.trial.clone()];
        options.exact = true;
        options.skips = Vec::new();
        options.ignored = Ignored::Include;
        options.reports = ReportPaths::default();
        options.format = Format::Terse;
    }

    /// Under `--fuzz`, builds the instrumented copy and leaves only the properties in `selection`.
    pub fn start(
        options: &mut Options,
        project: &Project,
        selection: &mut Selection,
    ) -> Result<Option<Self>, Problem> {
        if let Some(assignment) = Assignment::of_this_process() {
            if assignment.is_single_sample() {
                exit_guard::never_wait();
            }
            return Ok(Some(Self::Worker(assignment)));
        }
        let Some(time) = options.fuzz else { return Ok(None) };
        fuzz::check_support()?;
        let selected = selection.entries.len();
        selection
            .entries
            .retain(|it| is_property(it) || !matches!(it.subject, Subject::Case { .. }));
        selection.filtered_out += selected - selection.entries.len();
        let will_run =
            |it: &&Entry| it.reason_to_ignore.is_none() || options.ignored != Ignored::Skip;
        let properties =
            selection.entries.iter().filter(will_run).filter(|it| is_property(it)).count();
        if properties == 0 || options.benchmarks_only {
            let problem = Problem::new("`--fuzz` has no property to search");
            return Err(problem.help("select a scenario with `@property` that is not ignored"));
        }
        // Properties take turns, and the threads that were asked for go to each as workers.
        let workers = options.threads.replace(1).unwrap_or(1);
        let test = TestTarget {
            package: project.package.clone(),
            name: project.target_as_declared(),
            fuzz_command: project.command(&["--fuzz".into(), "60s".into()]),
        };
        Ok(Some(Self::Supervisor(Supervisor::build(&test, time, properties, workers)?)))
    }

    /// Returns the reporter by which a worker hands over its result.
    pub fn reporter(&self) -> Option<Box<dyn Reporter>> {
        match self {
            Self::Supervisor(_) => None,
            Self::Worker(assignment) => Some(Box::new(Handover(assignment))),
        }
    }

    /// Has workers search `property`, if this is the supervisor, and says whether it is.
    pub fn supervise(
        &self,
        executor: &Executor,
        property: &Arc<PreparedProperty>,
        directives: &Directives,
        result: &mut TrialResult,
    ) -> bool {
        let Self::Supervisor(supervisor) = self else { return false };
        let trial = executor.property_trial(property, directives, &result.info.name, false);
        let terms = SearchTerms {
            runs_alone: directives.is_exclusive || !directives.serial.is_empty(),
            has_timeout: executor.timeout_of(directives).is_some(),
            print: &|line| executor.terminal.err(line),
        };
        match supervisor.search(&trial, &terms) {
            SearchEnd::Reported(theirs) => {
                *result =
                    TrialResult { info: result.info.clone(), timing: result.timing, ..*theirs };
            }
            SearchEnd::Crashed(verdict) => executor.accept(*verdict, property, directives, result),
            SearchEnd::Failed(problem) => result.reject([problem]),
        }
        true
    }
}

/// Does what a worker process is asked to do in place of sampling.
pub(super) fn work(
    assignment: &'static Assignment,
    trial: PropertyTrial,
    runner: Runner,
    literals: Option<&Literals>,
) -> io::Result<Verdict> {
    let driver = Driver::new(trial, runner, assignment.begin()?, literals);
    Ok(match &assignment.task {
        Task::Search(task) => fuzz::search(&driver, assignment, task),
        Task::RunSample(sample) => driver.run_one(sample),
    })
}

struct Handover(&'static Assignment);

impl Reporter for Handover {
    fn wants_details(&self) -> bool {
        true
    }

    fn trial_ended(&mut self, trial: &TrialResult) {
        if trial.info.name == self.0.trial {
            self.0.hand_over(trial);
        }
    }

    fn run_ended(&mut self, _: &RunResult) -> Result<(), Problem> {
        Ok(())
    }
}

fn is_property(entry: &Entry) -> bool {
    entry.case().is_some_and(|case| matches!(case.shape, Shape::Property { .. }))
}
