//! Ties a run to the fuzzer and to worker processes.

use std::io;

use crate::cli::{Host, Options};
use crate::diagnostic::Problem;
use crate::fuzz::{self, Supervisor, TestTarget};
use crate::harness::invocation::Invocation;
use crate::harness::process;
use crate::plan::Shape;
use crate::property::{Assignment, Driver, PropertyTrial, Task, Verdict};
use crate::report::{Reporter, Reporters};
use crate::result::{RunResult, TrialResult};
use crate::run::Runner;
use crate::sample::Literals;
use crate::select::{Selection, TrialEntry};

/// Under `--fuzz`, builds the instrumented copy and removes the plain scenarios from `selection`.
pub(in crate::harness) fn supervisor(
    selection: &mut Selection,
    workers: Option<usize>,
    Invocation { options, project, .. }: &Invocation,
) -> Result<Option<Supervisor>, Problem> {
    let Some(time) = options.fuzz.filter(|_| !matches!(options.host, Host::Worker(_))) else {
        return Ok(None);
    };
    fuzz::check_support()?;
    selection.retain(|entry| is_property(entry) || entry.case().is_none());
    let is_searched = |it: &&TrialEntry| is_property(it) && it.reason_to_skip(options).is_none();
    let properties = selection.entries.iter().filter(is_searched).count();
    if properties == 0 {
        let problem = Problem::new("`--fuzz` has no property to search");
        return Err(problem.help("select a scenario with `@property` that is not ignored"));
    }
    let test = TestTarget {
        package: project.package.clone(),
        name: project.target_as_declared(),
        fuzz_command: project.command(&["--fuzz".into(), "60s".into()]),
    };
    Supervisor::build(&test, time, properties, workers.unwrap_or(1)).map(Some)
}

/// In a worker process, arranges for the result to reach the parent.
pub(in crate::harness) fn prepare_worker(options: &Options, reporters: &mut Reporters) {
    let Some(assignment) = options.host.assignment() else { return };
    reporters.add(Handover(assignment));
    if assignment.is_single_sample() {
        process::never_wait();
    }
}

/// Does what a worker process is asked to do in place of sampling.
pub(super) fn work(
    assignment: &'static Assignment,
    mut trial: PropertyTrial,
    runner: Runner,
    literals: Option<&Literals>,
) -> io::Result<Verdict> {
    // Shrinking or explaining a record may be what crashed the last round, and would do so again.
    trial.reexamines_records = !matches!(&assignment.task, Task::Search(task) if task.round > 0);
    let driver = Driver::new(trial, runner, assignment.begin()?, literals);
    Ok(match &assignment.task {
        Task::Search(task) => fuzz::search(&driver, assignment, task),
        Task::RunSample(task) => driver.run_one(task),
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

fn is_property(entry: &TrialEntry) -> bool {
    entry.case().is_some_and(|case| matches!(case.shape, Shape::Property { .. }))
}
