//! `--fuzz`. The test binary supervises processes of an instrumented copy of itself.
//!
//! Coverage is a process's, and a sample may end its process, so each worker is one. It runs its
//! property as an ordinary trial, shrinks and stores what it finds, and hands the result over.

mod assignment;
mod build;
mod child;
mod progress;
mod supervisor;

use std::os::unix::process::parent_id;

use self::assignment::Assignment;
use self::supervisor::Supervisor;
use super::discovery::{Entry, Subject};
use super::execute::Executor;
use super::exit_guard;
use super::options::{Ignored, Options};
use super::project::Project;
use super::selection::Selection;
use crate::diagnostic::Problem;
use crate::fuzz::Journal;
use crate::plan::{Directives, Shape};
use crate::property::{Driver, PreparedProperty};
use crate::report::Reporter;
use crate::result::{Status, TrialResult};

/// This process's part in a search.
pub(super) enum Fuzzing {
    Supervisor(Supervisor),
    Worker(Assignment),
}

impl Fuzzing {
    /// In a worker, leaves of the supervisor's options what concerns one trial.
    pub fn narrow(options: &mut Options) {
        Assignment::of_this_process().inspect(|assignment| assignment.narrow(options));
    }

    /// Builds the copy, and leaves only the properties in `selection`. `None` without `--fuzz`.
    pub fn start(
        options: &mut Options,
        project: &Project,
        selection: &mut Selection,
    ) -> Result<Option<Self>, Problem> {
        let Some(time) = options.fuzz else { return Ok(None) };
        if let Some(assignment) = Assignment::of_this_process() {
            return Ok(Some(Self::Worker(assignment)));
        }
        if !gherkin_trials_coverage::IS_SUPPORTED {
            return Err(Problem::new("`--fuzz` can instrument only x86-64 and AArch64 code"));
        }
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
        let copy = build::instrumented_copy(project)?;
        Ok(Some(Self::Supervisor(Supervisor::new(copy, time, properties, workers))))
    }

    /// How a worker hands over its result.
    pub fn reporter(&self) -> Option<Box<dyn Reporter>> {
        match self {
            Self::Supervisor(_) => None,
            Self::Worker(assignment) => Some(Box::new(assignment.clone())),
        }
    }

    /// Says whether this is the supervisor, which runs no step, hook or fixture itself.
    pub fn supervise(
        &self,
        executor: &Executor,
        property: &PreparedProperty,
        directives: &Directives,
        trial: &mut TrialResult,
    ) -> bool {
        let Self::Supervisor(supervisor) = self else { return false };
        supervisor.search(executor, property, directives, trial);
        true
    }

    /// What a worker does in place of sampling.
    pub fn work(&self, driver: &Driver, trial: &mut TrialResult) {
        let Self::Worker(Assignment { folder, worker, time, own_crates, only, .. }) = self else {
            return;
        };
        if let (Some(own_crates), None) = (own_crates, only) {
            gherkin_trials_coverage::map_code(own_crates);
        }
        let supervisor = parent_id();
        match (Journal::create(folder, *worker, *time, move || parent_id() != supervisor), only) {
            (Ok(mut journal), None) => driver.fuzz(&mut journal, *worker, trial),
            (Ok(mut journal), Some(sample)) => {
                exit_guard::never_wait();
                driver.try_alone(sample, &mut journal);
                trial.status = Status::Passed;
            }
            (Err(error), _) => {
                trial.reject([Problem::new(format!(
                    "cannot write in {}: {error}",
                    folder.display()
                ))]);
            }
        }
    }
}

fn is_property(entry: &Entry) -> bool {
    entry.case().is_some_and(|case| matches!(case.shape, Shape::Property { .. }))
}
