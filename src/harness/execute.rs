//! Runs one case, as its tags and the options ask.

use std::sync::Arc;
use std::time::Duration;

use super::discovery::Entry;
use super::options::Options;
use super::progress::Commentary;
use super::project::Project;
use super::streams::Console;
use crate::diagnostic::Problem;
use crate::plan::{Case, Directives, Shape};
use crate::property::{Driver, Generators, PreparedProperty, Record};
use crate::report::Finding;
use crate::run::{BoundScenario, Engine, FeatureTier, Runner, Script, SerialLock};

pub(super) struct Executor {
    pub engine: Arc<Engine>,
    pub generators: Generators,
    /// For scenarios without a `@timeout`.
    pub timeout: Option<Duration>,
    pub options: Options,
    pub project: Project,
    pub console: Console,
}

/// A case that has been checked, and of which nothing has run.
pub(super) struct Prepared<'a> {
    case: &'a Case,
    directives: &'a Directives,
    program: Arc<BoundScenario>,
    property: Option<PreparedProperty>,
}

impl Prepared<'_> {
    pub fn exclude_others(&self) -> Result<SerialLock, Problem> {
        SerialLock::acquire(&self.directives.serial)
    }
}

impl Executor {
    pub fn prepare<'a>(&self, case: &'a Case) -> Result<Prepared<'a>, Vec<Problem>> {
        let registry = &self.engine.registry;
        let directives = (*case.directives).as_ref().map_err(|problem| vec![problem.clone()])?;
        if let Some(problem) = case.emptiness() {
            return Err(vec![problem]);
        }
        if let Shape::Property { .. } = case.shape {
            let property =
                PreparedProperty::prepare(case, directives.commands, registry, &self.generators)?;
            let program = Arc::clone(&property.program);
            return Ok(Prepared { case, directives, program, property: Some(property) });
        }
        let program = BoundScenario::literal(case, registry)?;
        if self.options.dry_run {
            let checks = (0..program.steps.len()).map(|step| program.check(step, &[], registry));
            let problems: Vec<_> = checks.filter_map(Result::err).collect();
            if !problems.is_empty() {
                return Err(problems);
            }
        }
        Ok(Prepared { case, directives, program, property: None })
    }

    pub fn run(
        &self,
        prepared: Prepared,
        name: &str,
        tier: &FeatureTier,
        is_alone: bool,
    ) -> Finding {
        let Prepared { case, directives, program, property } = prepared;
        let mut runner = match Runner::open(case, Arc::clone(&program), tier) {
            Ok(runner) => runner,
            Err(failure) => return Finding::Unopened(failure),
        };
        runner.attempts = directives.attempts;
        runner.timeout = self.options.timeout.or(directives.timeout).or(self.timeout);
        let Some(property) = property else {
            runner.wants_times = self.options.verbose;
            let script = Script::straight(&program);
            return Finding::Scenario { run: runner.run(&script), program, script };
        };
        let mut settings = directives.property.clone();
        settings.seed = self.options.seed.or(settings.seed);
        settings.samples = self.options.samples.unwrap_or(settings.samples);
        // A failure that is expected is nothing to come back to.
        settings.shrink &= !directives.expects_failure;
        settings.replay &= !directives.expects_failure && !self.options.no_replay;
        let Project { package, target, .. } = &self.project;
        let commentary = Commentary::new(name, settings.samples, self.console, is_alone);
        let on_progress = |progress| commentary.progress(progress);
        let driver = Driver {
            property: Arc::new(property),
            runner,
            settings: &settings,
            record: settings.replay.then(|| Record::of_trial(package, target, name)),
            on_seed: &|seed| commentary.seed(seed),
            on_progress: if commentary.is_watched() { Some(&on_progress) } else { None },
        };
        Finding::Property(driver.run())
    }

    /// The command that runs `entry` again as it ran now.
    pub fn rerun(&self, entry: &Entry, finding: &Finding) -> String {
        let options = &self.options;
        let mut arguments = vec!["--exact".to_owned(), entry.name.clone()];
        let mut add = |flag: &str, value: Option<String>| {
            arguments.extend(value.into_iter().flat_map(|value| [flag.to_owned(), value]));
        };
        for path in &options.features {
            add("--features", Some(path.display().to_string()));
        }
        add("--timeout", options.timeout.map(|it| humantime::format_duration(it).to_string()));
        if let Finding::Property(result) = finding {
            add("--seed", Some(result.seed.to_string()));
            add("--samples", options.samples.map(|samples| samples.to_string()));
        }
        // An option that is not repeated here may be what let it in.
        let may_be_ignored = entry.reason_to_ignore.is_some() || options.criteria.is_set();
        let switches = [
            (may_be_ignored, "--include-ignored"),
            (options.no_replay, "--no-replay"),
            (options.dry_run, "--dry-run"),
        ];
        arguments.extend(switches.iter().filter(|(is_on, _)| *is_on).map(|(_, it)| it.to_string()));
        self.project.command(&arguments)
    }
}
