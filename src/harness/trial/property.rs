//! Runs a property as its tags and the options ask.

use std::sync::{Arc, OnceLock};

use super::commentary::Commentary;
use super::{Executor, workers};
use crate::cli::Project;
use crate::diagnostic::Problem;
use crate::fuzz::{SearchEnd, SearchTerms, Supervisor};
use crate::harness::invocation::Invocation;
use crate::plan::{Directives, PropertySettings, Seed};
use crate::property::{Driver, Journal, PreparedProperty, PropertyTrial, Verdict};
use crate::result::{PropertyResult, Status, TrialResult};
use crate::run::Runner;
use crate::sample::Literals;

pub(super) struct PropertyRun<'a> {
    pub executor: &'a Executor,
    pub property: Arc<PreparedProperty>,
    pub directives: &'a Directives,
}

impl PropertyRun<'_> {
    /// Draws a few samples for a dry run, and runs none.
    pub fn preview(&self) -> Result<PropertyResult, Problem> {
        self.property.preview(self.settings().seed.unwrap_or_else(Seed::random))
    }

    /// Runs the samples in this process, adds what happened to `result`, and returns the status.
    pub fn run(&self, runner: Runner, result: &mut TrialResult) -> Result<Status, Problem> {
        let Invocation { options, project, .. } = &*self.executor.invocation;
        let trial = self.trial(&result.info.name, self.executor.manner.has_open_line);
        let literals = if trial.settings.literals { literals(project) } else { None };
        let verdict = match options.host.assignment() {
            Some(assignment) => workers::work(assignment, trial, runner, literals),
            None => {
                let package = project.package.display().to_string();
                let path =
                    project.temporary_file(&[&package, &project.target, &trial.name], "journal");
                Journal::open(&path).map(|(journal, killed)| {
                    Driver::new(trial, runner, journal, literals).run(killed)
                })
            }
        };
        let verdict = verdict
            .map_err(|error| Problem::new(format!("cannot keep a journal of samples: {error}")))?;
        Ok(self.accept(verdict, result))
    }

    /// As [`run`](Self::run), but has worker processes search the property under `--fuzz`.
    pub fn supervise(
        &self,
        supervisor: &Supervisor,
        result: &mut TrialResult,
    ) -> Result<Status, Problem> {
        let Self { executor, directives, .. } = *self;
        let terms = SearchTerms {
            runs_alone: directives.is_exclusive || !directives.serial.is_empty(),
            has_timeout: executor.timeout_of(directives).is_some(),
            print: &|line| executor.invocation.terminal.err(line),
        };
        match supervisor.search(&self.trial(&result.info.name, false), &terms) {
            SearchEnd::Reported(theirs) => {
                *result =
                    TrialResult { info: result.info.clone(), timing: result.timing, ..*theirs };
                Ok(result.status)
            }
            SearchEnd::Crashed(verdict) => Ok(self.accept(*verdict, result)),
            SearchEnd::Failed(problem) => Err(problem),
        }
    }

    /// `has_open_line` says that the trial's name has just been printed, with no line end.
    fn trial(&self, name: &str, has_open_line: bool) -> PropertyTrial {
        let Invocation { project, terminal, .. } = &*self.executor.invocation;
        let settings = self.settings();
        let commentary = Commentary::new(name, settings.samples, *terminal, has_open_line);
        PropertyTrial::new(
            name.to_owned(),
            Arc::clone(&self.property),
            settings,
            Arc::clone(&self.executor.engine),
            project.store(),
            Box::new(commentary),
        )
    }

    /// Adds `verdict` to `result`, and blesses its counterexample if the options ask for that.
    fn accept(&self, mut verdict: Verdict, result: &mut TrialResult) -> Status {
        if self.executor.invocation.options.bless && !self.directives.expects_failure {
            verdict.bless(&self.property.case);
        }
        result.attempts = verdict.attempts;
        result.property = Some(verdict.result);
        result.problems.extend(verdict.problems);
        result.warnings.extend(verdict.warnings);
        verdict.status
    }

    fn settings(&self) -> PropertySettings {
        let options = &self.executor.invocation.options;
        let mut settings = self.directives.property.clone();
        settings.seed = options.seed.or(settings.seed);
        settings.samples = options.samples.unwrap_or(settings.samples);
        settings.keeps_going = options.keep_going && !self.directives.expects_failure;
        // An expected failure is not worth shrinking or storing.
        settings.shrink &= !self.directives.expects_failure;
        settings.replay &= !self.directives.expects_failure && !options.no_replay;
        settings
    }
}

/// Reads the literals when the first property runs. Returns `None` without the package's source.
fn literals(project: &Project) -> Option<&'static Literals> {
    static LITERALS: OnceLock<Option<Literals>> = OnceLock::new();
    let read = || {
        let package = project.package.display().to_string();
        let cache = project.temporary_file(&[&package, &project.target], "literals");
        let is_at_hand = project.package.join("Cargo.toml").exists();
        is_at_hand.then(|| Literals::read(&project.workspace(), &cache))
    };
    LITERALS.get_or_init(read).as_ref()
}
