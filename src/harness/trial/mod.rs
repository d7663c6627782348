//! Takes one trial to its result, as its tags and the options ask.

mod commentary;
mod expected_failure;
mod file_locks;
mod live;
mod prepare;
mod property;
mod rerun;
#[cfg(feature = "__drop-in")]
mod unbound;
mod undefined;
mod warnings;
pub(super) mod workers;

use std::sync::Arc;
use std::time::Duration;

use self::expected_failure::expect_failure;
use self::file_locks::FileLocks;
use self::live::LiveSteps;
use self::prepare::Prepared;
use self::property::PropertyRun;
use self::warnings::{apply_strict, unused_arguments};
use super::invocation::Invocation;
use super::reports::describe;
use crate::diagnostic::Problem;
use crate::fuzz::Supervisor;
use crate::plan::{Case, Directives, Shape};
use crate::report::text;
use crate::result::{Status, TrialInfo, TrialResult, WARNINGS_TRIAL};
use crate::run::{Activity, Engine, FeatureTier, RunSettings, Runner, Script};
use crate::run::{catch_own, take_unowned_panics};
use crate::sample::Generators;
use crate::select::{Subject, TrialEntry};
use crate::text::one_line;

pub(super) struct Executor {
    pub engine: Arc<Engine>,
    pub generators: Generators,
    /// It holds for the scenarios without a `@timeout`.
    pub default_timeout: Option<Duration>,
    pub invocation: Arc<Invocation>,
    /// Under `--fuzz`, this has other processes run the properties.
    pub supervisor: Option<Supervisor>,
    pub manner: Manner,
}

/// What the reports and the console need of each trial.
pub(super) struct Manner {
    /// The steps of a pass are kept and timed.
    pub is_detailed: bool,
    /// The name of the test target, if a report documents the suite.
    pub owner: Option<String>,
    /// One trial runs at a time, while the line with its name waits for its verdict.
    pub has_open_line: bool,
    pub is_alone: bool,
}

impl Executor {
    /// Returns what the reporters are told before the trial runs.
    pub fn describe(&self, number: usize, entry: &TrialEntry) -> TrialInfo {
        let project = &self.invocation.project;
        let mut info = describe::trial(number, entry, self.manner.is_detailed, project);
        if let Some(owner) = &self.manner.owner {
            info.owner.clone_from(owner);
            info.pickle = entry.case().map(|case| describe::pickle(case, &self.engine, None));
        }
        info
    }

    /// Runs a trial up to the teardown of its feature. A case that is to run has a `tier`.
    pub fn run(
        &self,
        entry: &TrialEntry,
        tier: Option<&FeatureTier>,
        activity: &Activity,
        mut trial: TrialResult,
    ) -> TrialResult {
        let run = || match (&entry.subject, tier) {
            (Subject::Case { case, .. }, tier) => self.run_case(case, tier, activity, &mut trial),
            (Subject::BrokenFile { problem, .. }, _) => Err(vec![problem.clone()]),
            (Subject::Problems(problems), _) => Err(problems.clone()),
            (Subject::NothingFailed, _) => Ok(Status::Passed),
            (Subject::StaleIndex(index), _) => {
                index.rewrite().map(|()| Status::Passed).map_err(|problem| vec![problem])
            }
        };
        let outcome = catch_own(run).unwrap_or_else(|panic| {
            let help = "unless your own code raised it, please report it with the feature file";
            Err(vec![Problem::new(panic.summary()).help(help)])
        });
        match outcome {
            Ok(status) => trial.status = status,
            Err(problems) => trial.reject(problems),
        }
        if let (Some(case), Some(_)) = (entry.case(), tier) {
            self.apply_skip_or_expectation(case, &mut trial);
            #[cfg(feature = "__drop-in")]
            unbound::fail_if_reached(&mut trial, case, &self.engine.registry);
        }
        trial
    }

    /// Adds what happened to `trial`, and returns its status.
    fn run_case(
        &self,
        case: &Case,
        tier: Option<&FeatureTier>,
        activity: &Activity,
        trial: &mut TrialResult,
    ) -> Result<Status, Vec<Problem>> {
        let Invocation { options, project, terminal, .. } = &*self.invocation;
        let Prepared { directives, bound, property } =
            Prepared::new(case, &self.engine.registry, &self.generators, options.dry_run)?;
        trial.warnings.extend(unused_arguments(&bound, &self.engine.registry));
        trial.warnings.extend(property.iter().flat_map(|it| it.warnings.iter().cloned()));
        let property =
            property.map(|property| PropertyRun { executor: self, property, directives });

        let Some(tier) = tier.filter(|_| !options.dry_run) else {
            let preview = property.map(|property| property.preview()).transpose();
            trial.property = preview.map_err(|problem| vec![problem])?;
            return Ok(Status::Passed);
        };
        if let (Some(supervisor), Some(property)) = (&self.supervisor, &property) {
            return property.supervise(supervisor, trial).map_err(|problem| vec![problem]);
        }
        let locks = FileLocks::of_trial(directives, &options.host, project);
        activity.hold(locks.map_err(|problem| vec![problem])?);
        if !tier.open(&mut trial.set_up) {
            return Ok(Status::Error);
        }
        let live = || LiveSteps::begin(&trial.info.name, self.manner.is_alone, *terminal);
        let observer = options.live.then(|| Arc::new(live()) as _);
        let settings = self.run_settings(directives);
        let runner = Runner::new(case, Arc::clone(&bound), tier, settings, observer);
        if let Some(property) = property {
            return property.run(runner, trial).map_err(|problem| vec![problem]);
        }
        let script = Script::straight(&bound);
        let run = runner.run(&script);
        let status = run.trace.status();
        let is_plain_pass =
            status == Status::Passed && run.attempts == 1 && !directives.expects_failure;
        if self.manner.is_detailed || !is_plain_pass {
            trial.attempts = run.results(&bound, &script);
        }
        Ok(status)
    }

    fn run_settings(&self, directives: &Directives) -> RunSettings {
        RunSettings {
            attempts: directives.attempts,
            retry_delay: directives.retry_delay,
            timeout: self.timeout_of(directives),
            is_detailed: self.manner.is_detailed,
            has_backtraces: true,
        }
    }

    fn timeout_of(&self, directives: &Directives) -> Option<Duration> {
        self.invocation.options.timeout.or(directives.timeout).or(self.default_timeout)
    }

    /// Lets a call of `skip`, or else `@expectedFailure`, change the status of a case that ran.
    fn apply_skip_or_expectation(&self, case: &Case, trial: &mut TrialResult) {
        let steps = trial.attempts.last().map_or(&[][..], |attempt| &attempt.steps);
        let has_failure = trial.set_up.iter().chain(steps).any(|step| step.status.is_failure());
        let is_searched = self.supervisor.is_some() && matches!(case.shape, Shape::Property { .. });
        if self.invocation.options.dry_run || is_searched {
            // Nothing ran in this process. A worker has applied both to its own result.
        } else if let (Some(reason), false) = (trial.skip_at_run_time(), has_failure) {
            trial.skip(one_line(reason));
        } else if matches!(&*case.directives, Ok(directives) if directives.expects_failure) {
            expect_failure(case, trial);
        }
    }

    /// Collects the warnings of the trial's run, and under `--strict` makes them failures.
    pub fn judge_warnings(&self, activity: &Activity, trial: &mut TrialResult) {
        trial.warnings.extend(activity.take_warnings());
        trial.warnings.extend(activity.take_stray_panics());
        if self.invocation.options.is_strict {
            apply_strict(trial);
        }
    }

    /// Warns of the stray panics that belong to no trial. Under `--strict` it returns a further
    /// trial that fails with them, so that they are in every report.
    pub fn judge_unowned_panics(&self, number: usize) -> Option<TrialResult> {
        let Invocation { options, terminal, .. } = &*self.invocation;
        let warnings = take_unowned_panics();
        // Inside a `#[test]` they may as well be the panics of other tests.
        if warnings.is_empty() || options.host.test_function().is_some() {
            return None;
        }
        if !options.is_strict {
            warnings.iter().for_each(|warning| terminal.err(&text::warning(warning)));
            return None;
        }
        let owner = self.manner.owner.clone().unwrap_or_default();
        let info = TrialInfo { name: WARNINGS_TRIAL.into(), owner, ..TrialInfo::new(number) };
        let mut trial = TrialResult { warnings, ..TrialResult::new(info) };
        apply_strict(&mut trial);
        terminal.err(&text::errors(&trial.problems));
        Some(trial)
    }

    /// Adds what only a failure or a sample needs, and removes the logs that are not shown.
    pub fn complete(&self, entry: &TrialEntry, trial: &mut TrialResult) {
        trial.cut_long_texts();
        if let Some(case) = entry.case() {
            undefined::add_snippets(trial, case, &self.engine.registry, &self.invocation.project);
        }
        if trial.status.is_failure() {
            if !self.manner.is_detailed {
                describe::add_details(&mut trial.info, entry, &self.invocation.project);
            }
            let seed = trial.property.as_ref().map(|property| property.seed.as_str());
            trial.rerun.get_or_insert_with(|| self.rerun(entry, seed));
        } else if !self.invocation.options.verbose || trial.property.is_some() {
            trial.drop_logs();
        }
        if let (Some(case), Some(_)) = (entry.case(), &trial.property)
            && let Some(pickle) = &mut trial.info.pickle
        {
            *pickle = describe::pickle(case, &self.engine, trial.attempts.last());
        }
    }

    /// Returns the command that runs `entry` again. A property has a `seed`.
    pub fn rerun(&self, entry: &TrialEntry, seed: Option<&str>) -> String {
        rerun::command(entry, seed, &self.invocation)
    }

    pub fn text_of_failure(&self, trial: &TrialResult) -> Option<String> {
        trial.status.is_failure().then(|| text::report(trial, self.invocation.options.verbose))
    }
}
