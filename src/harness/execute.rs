//! Runs one case, as its tags and the options ask.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::discovery::Entry;
use super::fuzzing::Fuzzing;
use super::options::Options;
use super::project::Project;
use super::report_paths::ReportPaths;
use super::shell::Shell;
use super::status::expect_failure;
use super::tally::Tally;
use super::warnings::unused_arguments;
use crate::diagnostic::Problem;
use crate::plan::{Case, Directives, Shape};
use crate::property::PreparedProperty;
use crate::report::Terminal;
use crate::result::{Status, TrialResult};
use crate::run::{BoundScenario, Engine, FeatureTier, RunSettings, Runner, Script};
use crate::sample::generator::Generators;
use crate::text::one_line;

pub(super) struct Executor {
    pub engine: Arc<Engine>,
    pub generators: Generators,
    /// For scenarios without a `@timeout`.
    pub timeout: Option<Duration>,
    pub options: Options,
    pub project: Project,
    pub paths: ReportPaths,
    pub terminal: Terminal,
    pub tally: Option<Arc<Mutex<Tally>>>,
    pub fuzzing: Option<Fuzzing>,
}

/// What the reports and the console need of a trial.
#[derive(Clone, Copy)]
pub(super) struct Manner {
    /// The steps of a pass are kept, and timed.
    pub is_detailed: bool,
    /// Only one trial runs at a time, after its name is printed.
    pub is_alone: bool,
}

/// A case that has been checked, and of which nothing has run.
pub(super) struct Prepared<'a> {
    case: &'a Case,
    directives: &'a Directives,
    bound: Arc<BoundScenario>,
    property: Option<Arc<PreparedProperty>>,
}

impl Executor {
    /// Gives `trial` the warnings of its steps.
    pub fn prepare<'a>(
        &self,
        case: &'a Case,
        trial: &mut TrialResult,
    ) -> Result<Prepared<'a>, Vec<Problem>> {
        let prepared = self.bind(case)?;
        trial.warnings.extend(unused_arguments(&prepared.bound, &self.engine.registry));
        if let Some(property) = &prepared.property {
            trial.warnings.extend(property.warnings.iter().cloned());
            if self.options.dry_run {
                let preview = self.preview_property(property, prepared.directives);
                trial.property = Some(preview.map_err(|problem| vec![problem])?);
            }
        }
        Ok(prepared)
    }

    fn bind<'a>(&self, case: &'a Case) -> Result<Prepared<'a>, Vec<Problem>> {
        let registry = &self.engine.registry;
        let directives = (*case.directives).as_ref().map_err(|problem| vec![problem.clone()])?;
        if let Some(problem) = case.emptiness() {
            return Err(vec![problem]);
        }
        if let Shape::Property { .. } = case.shape {
            let property = PreparedProperty::prepare(case, directives, registry, &self.generators)?;
            let bound = Arc::clone(&property.bound);
            return Ok(Prepared { case, directives, bound, property: Some(property.into()) });
        }
        let bound = BoundScenario::literal(case, registry)?;
        if self.options.dry_run {
            let checks = (0..bound.steps.len()).map(|step| bound.check(step, &[], registry));
            let problems: Vec<_> = checks.filter_map(Result::err).collect();
            if !problems.is_empty() {
                return Err(problems);
            }
        }
        Ok(Prepared { case, directives, bound, property: None })
    }

    pub fn timeout_of(&self, directives: &Directives) -> Option<Duration> {
        self.options.timeout.or(directives.timeout).or(self.timeout)
    }

    /// Says whether other processes have run it, as they do under `--fuzz`.
    pub fn delegate(&self, prepared: &Prepared, trial: &mut TrialResult) -> bool {
        let (Some(fuzzing), Some(property)) = (&self.fuzzing, &prepared.property) else {
            return false;
        };
        fuzzing.supervise(self, property, prepared.directives, trial)
    }

    /// Gives `trial` its status and all that led to it.
    pub fn run(
        &self,
        prepared: Prepared,
        tier: &FeatureTier,
        manner: Manner,
        trial: &mut TrialResult,
    ) {
        let Prepared { case, directives, .. } = prepared;
        if tier.open(&mut trial.set_up) {
            self.run_steps(prepared, tier, manner, trial);
        }
        let steps = trial.attempts.last().map_or(&[][..], |attempt| &attempt.steps);
        let has_failure = trial.set_up.iter().chain(steps).any(|step| step.status.is_failure());
        if let (Some(reason), false) = (trial.skip_at_run_time(), has_failure) {
            trial.skip(one_line(reason));
        } else if directives.expects_failure {
            expect_failure(case, trial);
        }
    }

    fn run_steps(
        &self,
        prepared: Prepared,
        tier: &FeatureTier,
        manner: Manner,
        trial: &mut TrialResult,
    ) {
        let Prepared { case, directives, bound, property } = prepared;
        let settings = RunSettings {
            attempts: directives.attempts,
            retry_delay: directives.retry_delay,
            timeout: self.timeout_of(directives),
            is_detailed: manner.is_detailed,
            has_backtraces: true,
        };
        let runner = Runner::new(case, Arc::clone(&bound), tier, settings);
        if let Some(property) = &property {
            self.run_property(property, directives, runner, manner.is_alone, trial);
        } else {
            let script = Script::straight(&bound);
            let run = runner.run(&script);
            trial.status = run.trace.status();
            let is_plain_pass =
                trial.status == Status::Passed && run.attempts == 1 && !directives.expects_failure;
            if manner.is_detailed || !is_plain_pass {
                trial.attempts = run.results(&bound, &script);
            }
        }
    }

    /// The command that runs `entry` again as it ran now.
    pub fn rerun(&self, entry: &Entry, trial: &TrialResult) -> String {
        let options = &self.options;
        if let Some(test) = &options.host_test {
            let command = ["cargo", "test", "--", "--exact", test].map(String::from);
            return Shell::of_this_system().join(command.iter());
        }
        let mut arguments = vec!["--exact".to_owned(), entry.name.clone()];
        let mut add = |flag: &str, value: Option<String>| {
            arguments.extend(value.into_iter().flat_map(|value| [flag.to_owned(), value]));
        };
        for path in &options.features {
            add("--features", Some(path.display().to_string()));
        }
        add("--timeout", options.timeout.map(|it| humantime::format_duration(it).to_string()));
        if let Some(property) = &trial.property {
            add("--seed", Some(property.seed.clone()));
            add("--samples", options.samples.map(|samples| samples.to_string()));
        }
        // An option that is not repeated here may be what let it in.
        let may_be_ignored = entry.reason_to_ignore.is_some() || options.criteria.is_set();
        let switches = [
            (may_be_ignored, "--include-ignored"),
            (options.no_replay, "--no-replay"),
            (options.dry_run, "--dry-run"),
            (options.is_strict, "--strict"),
        ];
        arguments.extend(switches.iter().filter(|(is_on, _)| *is_on).map(|(_, it)| it.to_string()));
        self.project.command(&arguments)
    }
}
